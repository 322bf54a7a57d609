"""What a player can see and do through their private link."""

import re
from datetime import UTC, datetime

import pytest

from games.models import Table
from games.play.participants import Person
from games.tables import seats
from tests.games.scenes import frame_seen_by
from tests.support.cast import matches_of
from tests.tournaments.hall.scenes import at_tables, floor_of, in_a_hall, under_way
from tournaments.clubs import players, private_links
from tournaments.competitions.entries import registration
from tournaments.hall import table_calls
from tournaments.models import Club, Match, Pad, Report, Result, User
from tournaments.results.fingerprints import match_fingerprint


class TestPrivateLinks:
    def attempts(self, cast, token, match):
        phone, path = cast.browser(None), f"/me/{token}/matches/{match.pk}/"
        taps = {"seen": match_fingerprint(match), "taps": [{"id": "1", "point": {"kind": "penalty", "side": 0}}]}
        return {
            phone.post(path, {"games": "1-0"}).status_code,
            phone.post(f"{path}confirm/{match.sides.all()[1].entry_id}/").status_code,
            phone.post(f"{path}scorepad/taps/", taps, "application/json").status_code,
            phone.post(f"{path}withdraw/").status_code,
            phone.get(f"{path}scorepad/").status_code,
        }

    def test_a_revoked_forged_or_foreign_link_changes_nothing(self, cast):
        people = cast.players("ABCD")
        match = matches_of(under_way(cast, people, 2))[0]
        (stranger,) = players.add_players(cast.outsider, Club.objects.get(slug="elsewhere"), ["A"])
        revoked = private_links.token_for(people[0])
        private_links.revoke(cast.organiser, people[0])
        tokens = [revoked, revoked.replace("-0.", "-1."), *map(private_links.token_for, (people[1], stranger))]
        assert [self.attempts(cast, token, match) for token in tokens] == [{404}] * 4
        assert (Report.objects.count(), Result.objects.count(), Pad.objects.count()) == (0, 0, 0)

    def test_an_organisers_own_link_only_reports_and_opens_nothing_else_of_a_private_club(self, cast):
        own = cast.player_of(cast.owner)
        (match,) = matches_of(competition := under_way(cast, [own, *cast.players("B")], 1))
        Club.objects.update(is_public=False)
        phone = cast.browser(None)
        assert b"Table 1" in phone.get(private_links.path_for(own)).content
        assert phone.get(f"/matches/{match.pk}/slip/").url == f"{private_links.path_for(own)}matches/{match.pk}/"
        phone.post(f"{private_links.path_for(own)}matches/{match.pk}/", {"games": "1-0"})
        assert (matches_of(competition)[0].state, Result.objects.count()) == ("reported", 0)
        pages = [phone.get(f"/competitions/{competition.pk}/{page}") for page in ("", "desk/", "print/links/")]
        assert [page.status_code for page in pages] == [404, 302, 302]

    def test_it_takes_a_seat_online_until_it_is_replaced(self, cast):
        ann, bo = cast.players("AB")
        cast.started([ann, bo], online=True)
        cast.tasks.run()
        table = Table.objects.get()
        assert table.get_absolute_url().encode() in cast.browser(None).get(private_links.path_for(ann)).content
        for player in (ann, bo):
            seats.arrive(table.pk, Person(linked=player))
        cast.tasks.run()

        def own(player):
            return frame_seen_by(Person(linked=player), table)["you"]

        assert (own(ann)["seat"], own(bo)["seat"], len(own(ann)["cards"])) == (0, 1, 6)
        private_links.revoke(cast.owner, ann)
        assert (own(ann), own(players.find_player(ann.pk))["seat"]) == (None, 0)


@pytest.mark.parametrize(
    ("plan", "told"), [({"format": "swiss", "rounds": 2}, "You have a bye"), ({}, "You are still in")], ids=str
)
def test_whoever_sits_a_round_out_is_told_so(cast, client, plan, told):
    competition = under_way(cast, cast.players("ABC"), 2, **plan)
    (resting,) = (each for each in floor_of(competition).whereabouts if not each.table)
    assert told in client.get(private_links.path_for(resting.player)).text
    table_calls.hold_calls(cast.owner, competition, True)
    client.force_login(cast.owner)
    assert "There is a break" in client.get(f"/competitions/{competition.pk}/screen/").text


def opened(cast, player):
    """Return a phone that has opened the player's link, and the link's path."""
    phone, path = cast.browser(None), private_links.path_for(player)
    phone.get(path)
    return phone, path


def seen_on(page):
    return re.search(r'name="seen" value="([^"]+)"', page.text)[1]


def test_both_partners_in_a_drive_reach_the_report_by_the_slip_and_see_its_result(cast):
    people = cast.players("ABCD")
    cast.favourites_win(cast.started(people, name="Last Week"))
    (match,) = matches_of(under_way(cast, people, 1, name="Drive", format="drive", preset="trinidad", rounds=1))
    for player in people:
        phone, path = opened(cast, player)
        assert "Send the report" in phone.get(f"/matches/{match.pk}/slip/", follow=True).text
    for side in match.sides.all():
        phone, path = opened(cast, side.partner.players.get())
        phone.post(f"{path}matches/{match.pk}/", {"games": "1-0"})
    cast.tasks.run()
    assert all("Last result · Drive" in cast.browser(None).get(private_links.path_for(each)).text for each in people)


@pytest.mark.parametrize("public", [True, False])
def test_a_scanned_slip_says_what_to_do_and_shows_nothing_of_a_private_club(cast, public):
    ann, bo, cy = cast.players(["Ann Lee", "Bo King", "Cy Best"])
    (match,) = matches_of(under_way(cast, [ann, bo], 1))
    Club.objects.update(is_public=public)
    slip = f"/matches/{match.pk}/slip/"
    for user in (None, cast.outsider):
        page = cast.browser(user).get(slip).text
        assert ("Scan your own code first" in page, "Ann Lee" in page) == (True, public)
    assert "Cy Best, who is not in the match" in opened(cast, cy)[0].get(slip).text
    assert cast.browser(cast.scorer).get(slip).url == match.get_absolute_url()
    cast.enter(match, [1, 0])
    assert "takes no report" in opened(cast, ann)[0].get(slip, follow=True).text


def test_a_report_sent_by_mistake_is_withdrawn_by_its_own_side_and_the_match_resumes(cast):
    ann, bo = cast.players("AB")
    (match,) = matches_of(competition := under_way(cast, [ann, bo], 1))
    (phone, path), (other, others_path) = opened(cast, ann), opened(cast, bo)
    page = phone.post(f"{path}matches/{match.pk}/", {"games": "1-0"}, follow=True)
    cast.tasks.run()
    to_confirm = other.get(others_path)
    assert ("Withdraw this report" in page.text, "Withdraw this report" in to_confirm.text) == (True, False)
    other.post(f"{others_path}matches/{match.pk}/withdraw/")
    assert (Report.objects.count(), at_tables(competition)) == (1, {})

    phone.post(f"{path}matches/{match.pk}/withdraw/", {"seen": seen_on(page)})
    cast.tasks.run()
    assert (Report.objects.count(), at_tables(competition)) == (0, {1: "A v B"})

    phone.post(f"{path}matches/{match.pk}/", {"games": "0-1"})
    confirm = f"{others_path}matches/{match.pk}/confirm/{match.sides.all()[0].entry_id}/"
    assert "changed while you had the page open" in other.post(confirm, {"seen": seen_on(to_confirm)}, follow=True).text
    assert Result.objects.count() == 0


def test_a_report_form_is_refused_once_a_correction_has_changed_the_opponent(cast):
    people = cast.players("ABCD")
    competition = under_way(cast, people, 2)
    semi_final = cast.beat(competition, "A", "D")
    cast.beat(competition, "B", "C")
    phone, path = opened(cast, people[1])
    report = f"{path}matches/{matches_of(competition, state='ready')[0].pk}/"
    form = phone.get(report)
    cast.enter(semi_final, [0, 1], later="void")
    again = phone.post(report, {"games": "1-0", "seen": seen_on(form)}).text
    assert ("Nothing was saved" in again, "D won" in again, Report.objects.count()) == (True, True, 0)


def test_a_replaced_link_says_so_and_a_stale_page_cannot_replace_the_new_one(cast):
    (ann,) = cast.players("A")
    phone, old = opened(cast, ann)
    desk, hand_over = cast.browser(cast.organiser), f"/players/{ann.pk}/link/"
    form = {"seen": seen_on(desk.get(hand_over))}
    assert [desk.post(hand_over, form).status_code for _ in range(2)] == [302, 409]
    page = phone.get(old)
    assert (page.status_code, "has been replaced" in page.text, "Not found" in page.text) == (404, True, False)


def test_a_no_show_is_sent_to_the_desk_and_is_offered_no_check_in(cast):
    people = cast.players("AB")
    registration.set_absent(cast.owner, in_a_hall(cast, people, 1).entries.first())
    page = cast.browser(None).get(private_links.path_for(people[0])).text
    assert ("You were marked absent" in page, "Check in A" in page) == (True, False)


def test_a_late_swiss_entrant_is_told_which_round_they_start_in(cast):
    *people, late = cast.players("ABCDE")
    registration.enter(cast.owner, under_way(cast, people, 2, format="swiss", rounds=3), [late])
    pages = [cast.browser(None).get(private_links.path_for(player)).text for player in (late, people[0])]
    assert ["You start in round 2" in page for page in pages] == [True, False]


def test_an_online_match_is_timed_in_the_players_own_zone(cast):
    User.objects.filter(pk=cast.member.pk).update(time_zone="Asia/Tokyo")
    own = cast.player_of(cast.member)
    cast.started([own, *cast.players("B")], online=True)
    Match.objects.update(starts_at=datetime(2100, 1, 5, 12, tzinfo=UTC))
    assert "Tue 5 Jan, 21:00 JST" in cast.browser(None).get(private_links.path_for(own)).text
