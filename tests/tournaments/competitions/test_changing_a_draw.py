"""Changing a published draw: matches in play, late entries, replacements and taking it back."""

import re

import pytest

from core.errors import Conflict
from tests.support.cast import describe_match, entry_named, match_between, matches_of, placings_of, state_and_champion
from tournaments.competitions.draw import drafts, taking_back
from tournaments.competitions.entries import late_entries, registration, replacement, withdrawals
from tournaments.competitions.matches import change_notices
from tournaments.competitions.matches.in_play import InPlay, is_in_play
from tournaments.competitions.matches.online_matches import set_online
from tournaments.competitions.progress import organiser_changes
from tournaments.competitions.progress.later_matches import ChoiceNeeded
from tournaments.hall import desk
from tournaments.models import Competition, Match, Notice, Pad
from tournaments.results import entry, reports
from tournaments.results.match_score import Score


def lines(competition, **filters):
    return [describe_match(match) for match in matches_of(competition, **filters)]


def seen_on(browser, address):
    return re.search(r'name="seen" value="([^"]+)"', browser.get(address).text)[1]


def called(cast, match):
    desk.set_up_hall(cast.owner, match.stage.competition, 1, None)
    cast.tasks.run()


def on_a_pad(cast, match):
    Pad.objects.create(match=match, attempt=match.attempt, taps=[{"id": "1", "point": {"side": 0, "kind": "gift"}}])


def reported(cast, match):
    reports.report_score(cast.member, match, Score(games=[1, 0]))


CHANGES = {
    "withdrawal": lambda cast, cup, **answer: withdrawals.withdraw(cast.owner, entry_named(cup, "B"), **answer),
    "moved-online": lambda cast, cup, **answer: set_online(cast.owner, matches_of(cup)[0], True, **answer),
    "called-off": lambda cast, cup, **answer: organiser_changes.end_stage(cast.owner, cup, **answer),
    "taken-back": lambda cast, cup, **answer: taking_back.take_back_draw(cast.owner, cup, **answer),
    "redrawn": lambda cast, cup, **answer: replacement.replace_entry(
        cast.owner, entry_named(cup, "B"), cast.players("Z"), **answer
    ),
}


class TestInPlay:
    @pytest.mark.parametrize(
        ("start", "reason"),
        [*((on_a_pad, reason) for reason in CHANGES), (called, "withdrawal"), (reported, "redrawn")],
    )
    def test_no_change_stops_a_match_unasked_and_its_players_are_told(self, cast, start, reason):
        member = cast.player_of(cast.member)
        cup = cast.started([member, *cast.players("B")])
        (final,) = matches_of(cup)
        assert not is_in_play(final)
        start(cast, final)
        with pytest.raises(InPlay) as question:
            CHANGES[reason](cast, cup)
        assert (question.value.affected, is_in_play(final), list(change_notices.recent_changes(member))) == (
            [final.pk],
            True,
            [],
        )
        CHANGES[reason](cast, cup, interrupt=True)
        (change,) = change_notices.recent_changes(member)
        assert change.reason == reason
        assert Notice.objects.filter(user=cast.member, text__contains=change.get_reason_display()).count() == 1

    def test_a_late_entry_passes_over_a_bye_whose_holder_is_on_a_pad_and_then_asks(self, cast):
        *field, first, second = cast.players("ABCDEFG")
        cup, browser = cast.started(field), cast.browser(cast.owner)
        on_a_pad(cast, semi := match_between(cup, "B", "C"))
        registration.enter(cast.owner, cup, [first])
        assert lines(cup, state="ready") == ["A v F", "D v E", "B v C"]
        address, form = f"/competitions/{cup.pk}/?view=entries", {"players": [second.pk]}
        asked = browser.post(address, form).text
        assert ("A match is in play" in asked, "B v C" in asked, is_in_play(semi), cup.entries.count()) == (
            True,
        ) * 3 + (6,)
        browser.post(address, form | {"interrupt": "yes"})
        assert lines(cup, state="ready") == ["A v F", "D v E", "C v G"]
        assert [each.reason for each in change_notices.recent_changes(field[1])] == ["redrawn"]

    def test_reversing_the_result_that_feeds_a_match_on_a_pad_asks(self, cast):
        a, b, c = cast.players("ABC")
        cup = cast.started([a, b, c])
        semi = cast.beat(cup, "B", "C")
        on_a_pad(cast, match_between(cup, "A", "B"))
        with pytest.raises(ChoiceNeeded):
            cast.enter(semi, [0, 1])
        cast.enter(semi, [0, 1], later="void")
        assert [change_notices.recent_changes(each).count() for each in (a, b, c)] == [1, 1, 0]


class TestTakingBack:
    def test_a_draw_goes_back_to_its_entries_and_hand_seeds_until_a_match_has_a_result(self, cast):
        top, *rest = cast.players("ABCD")
        cup, api = cast.draft([top], format="round-robin", groups=2, qualifiers=1), cast.api(cast.owner)
        for player in rest:
            registration.enter(cast.owner, cup, [player])
        drafts.publish_draw(cast.owner, cup)
        withdrawals.withdraw(cast.owner, entry_named(cup, "D"))
        match = cast.beat(cup, "B", "C")
        assert "has a result" in api("DELETE", f"/competitions/{cup.pk}/draw").json()["detail"]
        entry.clear_result(cast.owner, match)
        assert api.ok("DELETE", f"/competitions/{cup.pk}/draw")["state"] == "draft"
        rows = api.ok("GET", f"/competitions/{cup.pk}/entries")["items"]
        assert [(row["seed"], row["group"], row["absent"], row["waiting"], row["withdrawn"]) for row in rows] == [
            (1, 1, False, False, False),
            (None, 1, False, False, False),
            (None, 1, False, False, False),
            (None, 1, True, False, False),
        ]
        registration.admit(cast.owner, entry_named(cup, "D"))
        drafts.publish_draw(cast.owner, cup)
        cast.favourites_win(cup)
        assert state_and_champion(cup) == ("finished", "A")

    def test_an_online_draw_with_open_tables_can_be_deleted_but_not_from_a_page_that_never_saw_it(self, cast):
        cup, browser = cast.started(cast.players("AB"), online=True), cast.browser(cast.owner)
        cast.tasks.run()
        table = matches_of(cup)[0].tables.get()
        assert browser.post(f"/competitions/{cup.pk}/delete/").status_code == 409
        browser.post(f"/competitions/{cup.pk}/delete/", {"drawn": "yes"})
        table.refresh_from_db()
        assert (Competition.objects.count(), table.state) == (0, "closed")

    def test_a_later_round_can_be_unpaired_once(self, cast):
        swiss, browser = cast.started(cast.players("ABCD"), format="swiss"), cast.browser(cast.owner)
        cast.favourites_win(swiss)
        drafts.pair_round(cast.owner, swiss, 2)
        assert "Take round 2 back" in browser.get(f"/competitions/{swiss.pk}/settings/").text
        answers = [browser.post(f"/competitions/{swiss.pk}/take-back/", {"round": 2}).status_code for _ in range(2)]
        assert (answers, Match.objects.count(), len(drafts.pair_round(cast.owner, swiss, 2))) == ([302, 409], 2, 2)


class TestReplacing:
    def test_an_entry_from_the_waiting_list_takes_the_place_of_one_that_withdrew(self, cast):
        *_, waiting = field = cast.players("ABCDE")
        cup = cast.started(field, cap=4)
        cup.entries.filter(waiting=True).update(paid=True)
        leaver = entry_named(cup, "A")
        withdrawals.withdraw(cast.owner, leaver)
        answer = cast.api(cast.owner).ok("POST", f"/entries/{leaver.pk}/replace", {"players": [waiting.pk]})
        assert (answer["name"], answer["seed"], lines(cup, state="ready")) == ("E", 1, ["E v D", "B v C"])
        assert (entry_named(cup, "E").paid, entry_named(cup, "A").absent, cup.entries.count()) == (True, True, 5)
        cast.beat(cup, "D", "E")
        with pytest.raises(Conflict, match="has a result"):
            replacement.replace_entry(cast.owner, leaver, field[:1])

    def test_one_of_a_pair_can_stay_on_and_the_pair_can_be_renamed(self, cast):
        a, b, c, d, e = cast.players("ABCDE")
        cup, browser = cast.started([[a, b], [c, d]]), cast.browser(cast.owner)
        address = f"/entries/{entry_named(cup, 'A & B').pk}/change/"
        browser.post(address, {"first": a.pk, "players": e.pk})
        assert (lines(cup), cup.entries.count()) == (["A & E v C & D"], 2)
        browser.post(address, {"renaming": "yes", "name": "Aces"})
        assert lines(cup) == ["Aces v C & D"]

    def test_a_team_is_renamed_or_replaced(self, cast):
        league, api = cast.draft(format="round-robin", entry_kind="team"), cast.api(cast.owner)
        kings, queens = (registration.enter(cast.owner, league, title=name) for name in ("Kings", "Queens"))
        drafts.publish_draw(cast.owner, league)
        api.ok("PATCH", f"/entries/{kings.pk}", {"name": "Knaves"})
        assert api("POST", f"/entries/{queens.pk}/replace", {"name": "Knaves"}).status_code == 409
        api.ok("POST", f"/entries/{queens.pk}/replace", {"name": "Tens"})
        assert (lines(league), [str(team) for team in cast.club.teams.all()]) == (
            ["Knaves v Tens"],
            ["Knaves", "Queens", "Tens"],
        )


class TestJoiningARound:
    def test_a_late_swiss_entry_meets_the_holder_of_the_bye_and_the_next_starts_next_round(self, cast):
        *field, late, later = cast.players("ABCDE")
        swiss = cast.started(field, format="swiss")
        joined = [registration.enter(cast.owner, swiss, [each]) for each in (late, later)]
        assert (lines(swiss), list(map(late_entries.starts_in_round, joined))) == (["A v B", "C v D"], [None, 2])
        assert [each.reason for each in change_notices.recent_changes(field[2])] == ["bye-taken"]

    def test_two_late_swiss_entries_meet_each_other_in_a_round_with_no_bye(self, cast):
        field = cast.players("ABCDEFG")
        swiss = cast.started(field[:4], format="swiss")
        drawn = lines(swiss)
        joined = [registration.enter(cast.owner, swiss, [each]) for each in field[4:]]
        assert lines(swiss) == [*drawn, "E v F"]
        assert list(map(late_entries.starts_in_round, joined)) == [None, None, 2]

    def test_a_late_swiss_entry_does_not_meet_one_that_came_late_and_left(self, cast):
        *field, gone, late = cast.players("ABCDEF")
        swiss = cast.started(field, format="swiss")
        withdrawals.withdraw(cast.owner, registration.enter(cast.owner, swiss, [gone]))
        assert (late_entries.starts_in_round(registration.enter(cast.owner, swiss, [late])), len(lines(swiss))) == (
            2,
            2,
        )

    def test_late_players_make_a_table_with_each_other_and_those_sitting_out(self, cast):
        field = cast.players("ABCDEFGH")
        drive = cast.started(field[:5], format="drive")
        for each in field[5:]:
            registration.enter(cast.owner, drive, [each])
        assert lines(drive) == ["A & B v C & D", "E & F v G & H"]

    def test_a_late_player_makes_a_table_with_three_who_are_sitting_out(self, cast):
        *field, late = cast.players("ABCDEFGH")
        drive = cast.started(field, format="drive")
        registration.enter(cast.owner, drive, [late])
        assert lines(drive) == ["A & B v C & D", "G & F v E & H"]

    def test_a_late_entry_that_could_never_play_is_refused(self, cast):
        *field, late = cast.players("ABC")
        with pytest.raises(Conflict, match="last round has been paired"):
            registration.enter(cast.owner, cast.started(field, format="swiss", rounds=1), [late])


class TestADrive:
    def results(self, drive):
        return {
            each.entry.name: [outing.result for outing in each.ranked.record.matches] for each in placings_of(drive)
        }

    @pytest.mark.parametrize(("absent", "partner"), ["AB", "BA"])
    def test_only_the_absent_player_loses(self, cast, absent, partner):
        drive = cast.started(cast.players("ABCD"), format="drive")
        cast.enter(matches_of(drive)[0], absent=[entry_named(drive, absent).pk])
        assert self.results(drive) == {absent: ["loss"], partner: ["draw"], "C": ["win"], "D": ["win"]}

    def test_a_withdrawal_does_what_its_dialog_says(self, cast):
        drive = cast.started(cast.players("ABCD"), format="drive")
        page = cast.browser(cast.owner).get(f"/competitions/{drive.pk}/?view=entries").text
        assert ("the others at it sit the round out" in page, "walkover" in page) == (True, False)
        for name in "BA":
            withdrawals.withdraw(cast.owner, entry_named(drive, name))
        assert self.results(drive) == {"A": ["draw"], "B": [], "C": ["draw"], "D": ["draw"]}


class TestStalePages:
    def test_remove_does_not_withdraw_an_entry_that_has_since_been_drawn(self, cast):
        cup, browser = cast.draft(cast.players("AB")), cast.browser(cast.owner)
        seen = seen_on(browser, cup.get_absolute_url())
        drafts.publish_draw(cast.owner, cup)
        refused = browser.post(f"/entries/{entry_named(cup, 'A').pk}/withdraw/", {"seen": seen})
        assert (refused.status_code, state_and_champion(cup)) == (409, ("running", None))

    def test_ending_the_groups_from_two_pages_does_not_end_the_knockout(self, cast):
        cup, browser = cast.started(cast.players("AB"), format="round-robin", qualifiers=2), cast.browser(cast.owner)
        form = {"seen": organiser_changes.stage_fingerprint(cup)}
        assert form["seen"] in browser.get(f"/competitions/{cup.pk}/settings/").text
        answers = [browser.post(f"/competitions/{cup.pk}/end/", form).status_code for _ in range(2)]
        assert (answers, lines(cup, state="ready")) == ([302, 409], ["A v B"])

    def test_settings_that_someone_else_has_changed_are_not_overwritten(self, cast):
        cup, browser = cast.started(cast.players("AB")), cast.browser(cast.owner)
        address = f"/competitions/{cup.pk}/settings/"
        seen = seen_on(browser, address)
        assert browser.post(address, {"seen": seen, "name": "Shield"}).status_code == 302
        assert "Someone else changed this to “Shield”" in browser.post(address, {"seen": seen, "name": "Cup"}).text

    def test_house_rules_that_someone_else_has_changed_are_not_overwritten(self, cast):
        cup, browser = cast.draft(entry_kind="player"), cast.browser(cast.owner)
        address = f"/competitions/{cup.pk}/settings/"
        form = {"name": "Cup", "format": "knockout", "preset": "all-fours", "entry_kind": "player", "rated": "on"}
        form |= {"match_kind": "best-of", "online": "False", "seen": seen_on(browser, address)}
        answers = [browser.post(address, form | {"all-fours-target": target}).status_code for target in (9, 11)]
        assert (answers, Competition.objects.get().rules["target"]) == ([302, 200], 9)
