"""Calling matches to tables, and what the board says about them."""

import random
import re
from datetime import timedelta

import pytest
from django.db.models import F

from tests.support.cast import entry_named, state_and_champion
from tests.support.concurrency import run_concurrently
from tests.tournaments.hall.scenes import at_tables, floor_of, in_a_hall, under_way
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import withdrawals
from tournaments.hall import delays, desk, table_calls
from tournaments.models import Call
from tournaments.results import reports
from tournaments.results.match_score import Score


def notes(found):
    return [text for _, text in found]


def wind_back(minutes):
    Call.objects.filter(ended_at=None).update(called_at=F("called_at") - timedelta(minutes=minutes))


def report(cast, match, games=(1, 0)):
    reports.report_score(match.sides.all()[0].players[0], match, Score(games=list(games)))
    cast.tasks.run()


def page_of(cast, competition, name="board"):
    return cast.browser(cast.owner).get(f"/competitions/{competition.pk}/{name}/").text


@pytest.mark.parametrize(
    "plan", [{"format": "double-knockout"}, {"format": "round-robin"}, {"format": "drive", "rounds": 3}], ids=str
)
def test_nothing_is_double_booked_and_no_table_stands_idle_while_a_match_could_use_it(cast, plan):
    chance, competition = random.Random(7), under_way(cast, cast.players(8 if "rounds" in plan else 6), 2, **plan)
    announced = {}
    while state_and_champion(competition)[0] != "finished":
        floor = floor_of(competition)
        if floor.next_round:
            drafts.pair_round(cast.owner, competition, floor.next_round)
        else:
            playing = [entry for each in floor.seated for side in each.match.sides.all() for entry in side.entries]
            assert len(playing) == len(set(playing))
            could_play = [
                match
                for match in floor.queue
                if not {e for side in match.sides.all() for e in side.entries} & set(playing)
            ]
            assert not (floor.free_tables and could_play)
            assert all(announced.setdefault(each.match.pk, each.call.table) == each.call.table for each in floor.seated)
            cast.enter(chance.choice(floor.seated).match, chance.choice([[1, 0], [0, 1]]))
        # Sometimes the task is lost, and the sweep must do it.
        if chance.random() < 0.2:
            cast.tasks.lose()
            cast.tasks.sweep()
        else:
            cast.tasks.run(times=2)
    assert not Call.objects.filter(ended_at=None).exists()


def test_two_workers_at_once_call_each_match_once(cast):
    competition = in_a_hall(cast, cast.players(8), 3)
    drafts.publish_draw(cast.owner, competition)
    assert run_concurrently(*[lambda: table_calls.call_matches(competition.pk)] * 2) == [None, None]
    assert sorted(Call.objects.values_list("table", flat=True)) == [1, 2, 3]


def test_a_pinned_entry_always_has_its_table_and_a_correction_does_not_move_a_call(cast):
    competition = in_a_hall(cast, cast.players("ABCD"), 3)
    table_calls.pin_entry(cast.owner, entry_named(competition, "C"), 1)
    drafts.publish_draw(cast.owner, competition)
    cast.tasks.run()
    assert at_tables(competition) == {1: "B v C", 2: "A v D"}
    first = cast.beat(competition, "A", "D")
    cast.beat(competition, "C", "B")
    cast.tasks.run()
    table_calls.pin_entry(cast.owner, entry_named(competition, "C"), None)
    cast.enter(first, [0, 1], later="void")
    cast.tasks.run()
    assert (at_tables(competition), Call.objects.count()) == ({1: "D v C"}, 3)


def test_the_board_says_who_is_kept_waiting_and_a_hold_or_a_withdrawal_changes_the_calls(cast):
    competition = under_way(cast, cast.players("ABCDE"), 1)
    table_calls.hold_calls(cast.owner, competition, True)
    withdrawals.withdraw(cast.owner, entry_named(competition, "E"), interrupt=True)
    cast.tasks.run()
    assert at_tables(competition) == {}
    table_calls.hold_calls(cast.owner, competition, False)
    cast.tasks.run()
    cast.beat(competition, "A", "D")
    cast.tasks.run()
    assert notes(delays.find_delays(floor_of(competition))) == []
    wind_back(31)
    assert notes(delays.find_delays(floor_of(competition))) == ["A cannot play until table 1 ends"]


def test_a_table_holds_things_up_only_once_another_has_finished_or_its_time_is_up(cast):
    competition = under_way(cast, cast.players("ABCDEF"), 3, format="swiss", rounds=2)
    desk.set_up_hall(cast.owner, competition, 3, 40)
    floor = floor_of(competition)
    assert (delays.find_delays(floor), delays.next_slow_time(floor)) == ([], floor.seated[0].call.ends_at)
    for each in floor.seated[:2]:
        cast.enter(each.match, [1, 0])
    cast.tasks.run()
    assert notes(delays.find_delays(floor_of(competition))) == ["The next round cannot be paired until table 3 ends"]
    wind_back(41)
    floor = floor_of(competition)
    assert (notes(delays.find_delays(floor)), delays.next_slow_time(floor)) == (["Table 3 is over time"], None)


def test_the_board_says_why_a_match_waits_beside_a_free_table_and_flags_pins_that_clash(cast):
    competition = in_a_hall(cast, cast.players("ABCD"), 3)
    for name, table in (("A", 1), ("B", 1), ("C", 2)):
        table_calls.pin_entry(cast.owner, entry_named(competition, name), table)
    drafts.publish_draw(cast.owner, competition)
    cast.tasks.run()
    page = page_of(cast, competition)
    assert at_tables(competition) == {1: "A v D"}
    assert "Waits for table 1, where B is pinned" in page
    assert "Pinned entries meet at table 1: C must leave table 2." in page


def test_a_withdrawn_report_sends_the_match_back_to_a_table_first_with_the_time_it_had_left(cast):
    competition = in_a_hall(cast, cast.players(8), 2)
    desk.set_up_hall(cast.owner, competition, 2, 40)
    drafts.publish_draw(cast.owner, competition)
    cast.tasks.run()
    wind_back(15)
    other, mistaken = (each.match for each in floor_of(competition).seated)
    report(cast, mistaken)
    assert at_tables(competition) == {1: "P1 v P8", 2: "P2 v P7"}

    page = page_of(cast, competition)
    seen, withdraw = re.search(r'name="seen" value="([^"]+)".*?formaction="([^"]+)"', page, re.DOTALL).groups()
    cast.browser(cast.scorer).post(withdraw, {"seen": seen})
    table_calls.hold_calls(cast.owner, competition, True)
    cast.enter(other, [1, 0])
    cast.tasks.run()
    assert at_tables(competition) == {1: "P4 v P5", 2: "P2 v P7"}
    call = floor_of(competition).seated[0].call
    assert round((call.ends_at - call.called_at) / timedelta(minutes=1)) == 25


def test_those_who_have_reported_are_not_called_again_and_so_can_resume_at_their_own_table(cast):
    competition = under_way(cast, cast.players("ABCD"), 3, format="round-robin")
    before = at_tables(competition)
    first, second = (each.match for each in floor_of(competition).seated)
    cast.enter(first, [1, 0])
    report(cast, second)
    assert at_tables(competition) == {}
    assert all("to be confirmed" in text for text in notes(delays.queue_with_reasons(floor_of(competition))))
    reports.withdraw_report(cast.scorer, second)
    cast.tasks.run()
    assert at_tables(competition) == {2: before[2]}


@pytest.mark.parametrize("name", ["board", "screen"])
def test_a_shared_first_place_names_everyone_who_shares_it(cast, name):
    competition = under_way(cast, cast.players(["Ann", "Bo", "Cy", "Di"]), 2, format="round-robin")
    for winner, loser in ("Ann", "Bo"), ("Bo", "Cy"), ("Cy", "Ann"), ("Ann", "Di"), ("Bo", "Di"), ("Cy", "Di"):
        cast.beat(competition, winner, loser)
    shared = page_of(cast, competition, name).partition("First place is shared by")[2]
    assert re.findall(r'(?:<strong>|"huge">)(\w+)<', shared) == ["Ann", "Bo", "Cy"]


def test_the_board_offers_to_take_the_draw_back_until_there_is_a_result(cast):
    competition = under_way(cast, cast.players("ABCD"), 2, format="swiss", rounds=2)
    action = re.search(
        r'action="([^"]+)"[^>]*>\s*(?:<input[^>]*>)*<button[^>]*>Take the draw', page_of(cast, competition)
    )[1]
    assert "Matches are in play" in cast.browser(cast.owner).post(action).text
    assert (
        cast.browser(cast.owner).post(action, {"interrupt": "yes"}, follow=True).request["PATH_INFO"].endswith("/desk/")
    )
    drafts.publish_draw(cast.owner, competition)
    cast.tasks.run()
    assert len(at_tables(competition)) == 2
    cast.favourites_win(competition)
    assert "back</button>" not in page_of(cast, competition)
    drafts.pair_round(cast.owner, competition, 2)
    assert "Take round 2 back" in page_of(cast, competition)


def test_the_board_says_when_a_tie_keeps_the_knockout_waiting(cast):
    competition = under_way(cast, cast.players("ABC"), 2, format="round-robin", qualifiers=2)
    for winner, loser in ("AB", "BC", "CA"):
        cast.beat(competition, winner, loser)
    assert "A; B; C</b> are level on everything" in page_of(cast, competition)
