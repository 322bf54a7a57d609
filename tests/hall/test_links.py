import json

import pytest

from games import frames, seating
from games.models import Table
from games.people import Person
from tests.cast import matches_of
from tests.hall.scenes import floor_of, under_way
from tests.live.scenes import now_at
from tournaments.clubs import players, private_links
from tournaments.hall import tables
from tournaments.models import Club, Pad, Report, Result


class TestPrivateLinks:
    def attempts(self, cast, token, match):
        phone, path = cast.browser(None), f"/me/{token}/matches/{match.pk}/"
        taps = json.dumps([{"id": "1", "point": {"kind": "penalty", "side": 0}}])
        return {
            phone.post(path, {"games": "1-0"}).status_code,
            phone.post(f"{path}confirm/{match.sides.all()[1].entry_id}/").status_code,
            phone.post(f"{path}scorepad/1/", taps, "application/json").status_code,
            phone.post(f"{path}scorepad/").status_code,
        }

    def test_a_revoked_forged_or_foreign_link_changes_nothing(self, cast):
        people = cast.players("ABCD")
        match = matches_of(under_way(cast, people, 2))[0]
        (stranger,) = players.add_players(cast.outsider, Club.objects.get(slug="elsewhere"), ["A"])
        revoked = private_links.token_of(people[0])
        private_links.revoke(cast.organiser, people[0])
        tokens = [revoked, revoked.replace("-0.", "-1."), *map(private_links.token_of, (people[1], stranger))]
        assert [self.attempts(cast, token, match) for token in tokens] == [{404}] * 4
        assert (Report.objects.count(), Result.objects.count(), Pad.objects.count()) == (0, 0, 0)

    def test_an_organisers_own_link_only_reports_and_opens_nothing_else_of_a_private_club(self, cast):
        own = cast.player_of(cast.owner)
        (match,) = matches_of(competition := under_way(cast, [own, *cast.players("B")], 1))
        Club.objects.update(is_public=False)
        phone = cast.browser(None)
        assert b"Table 1" in phone.get(private_links.path_of(own)).content
        assert phone.get(f"/matches/{match.pk}/slip/").url == f"{private_links.path_of(own)}matches/{match.pk}/"
        phone.post(f"{private_links.path_of(own)}matches/{match.pk}/", {"games": "1-0"})
        assert (matches_of(competition)[0].state, Result.objects.count()) == ("reported", 0)
        assert {
            phone.get(f"/competitions/{competition.pk}/{page}").status_code for page in ("", "desk/", "print/links/")
        } == {302}

    def test_it_takes_a_seat_online_until_it_is_replaced(self, cast):
        ann, bo = cast.players("AB")
        cast.started([ann, bo], online=True)
        cast.tasks.run()
        table = Table.objects.get()
        assert table.get_absolute_url().encode() in cast.browser(None).get(private_links.path_of(ann)).content
        for player in (ann, bo):
            seating.arrive(table.pk, Person(linked=player))
        cast.tasks.run()

        def own(player):
            return frames.frame_for(frames.broadcast(now_at(table)), Person(linked=player))["you"]

        assert (own(ann)["seat"], own(bo)["seat"], len(own(ann)["cards"])) == (0, 1, 6)
        private_links.revoke(cast.owner, ann)
        assert (own(ann), own(players.find_player(ann.pk))["seat"]) == (None, 0)


@pytest.mark.parametrize(
    ("plan", "told"), [({"format": "swiss", "rounds": 2}, "You have a bye"), ({}, "You are still in")], ids=str
)
def test_whoever_sits_a_round_out_is_told_so(cast, client, plan, told):
    competition = under_way(cast, cast.players("ABC"), 2, **plan)
    (resting,) = (each for each in floor_of(competition).whereabouts if not each.table)
    assert told in client.get(private_links.path_of(resting.player)).text
    tables.hold(cast.owner, competition, True)
    client.force_login(cast.owner)
    assert "There is a break" in client.get(f"/competitions/{competition.pk}/screen/").text
