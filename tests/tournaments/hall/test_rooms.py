"""Blocks of tables for team matches, events that share a room, and an organiser's changes by hand."""

import pytest

from core.errors import Conflict, Invalid
from tests.support.cast import entry_named, match_between, matches_of
from tests.support.concurrency import run_concurrently
from tests.tournaments.competitions.scenes import enter_together
from tests.tournaments.hall.scenes import at_tables, floor_of, in_a_hall, under_way
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration, team_line_ups
from tournaments.hall import delays, desk, sharing, table_calls, table_changes
from tournaments.models import Call, Hall
from tournaments.pairing.match_rules import MatchRule


def team_event(cast, names, room, **plan):
    """Start an event whose matches take two tables. Each team has four players, such as A1 to A4."""
    event = cast.draft(entry_kind="team", preset="trinidad", tables=2, rated=False, **plan)
    for seed, name in enumerate(names, 1):
        registration.enter(cast.owner, event, cast.players([f"{name}{n}" for n in "1234"]), title=name, seed=seed)
    desk.set_up_hall(cast.owner, event, room, None)
    drafts.publish_draw(cast.owner, event)
    cast.tasks.run()
    return event


def sharing_with(cast, host, field, **plan):
    guest = cast.draft(field, name="Plate", **plan)
    sharing.share_tables(cast.owner, guest, host.pk)
    drafts.publish_draw(cast.owner, guest)
    cast.tasks.run()
    return guest


def page_of(cast, event, name):
    return cast.browser(cast.owner).get(f"/competitions/{event.pk}/{name}/").text


def reasons(event):
    return [text for _, text in delays.queue_with_reasons(floor_of(event))]


class TestBlocks:
    def test_a_team_match_is_called_to_a_block_and_every_page_says_so(self, cast):
        event = team_event(cast, "ABCDEF", 5, format="round-robin", rounds=1)
        assert (at_tables(event), reasons(event)) == ({1: "A v F", 3: "B v E"}, ["Waits for 2 free tables in a row"])
        for name in ("board", "screen", "print/tables", "print/slips", "print/names"):
            assert "3–4" in page_of(cast, event, name), name
        match, team = match_between(event, "B", "E"), entry_named(event, "B")
        squad = list(team.players.order_by("name"))
        team_line_ups.set_line_ups(cast.owner, match, team.pk, {1: squad[2:], 2: squad[:2]})
        tables = {place.player.name: place.table and place.table.numbers for place in floor_of(event).whereabouts}
        assert [tables[name] for name in ("B1", "B3", "E1", "C1")] == ["4", "3", "3–4", None]
        cast.beat(event, "A", "F")
        cast.tasks.run()
        assert at_tables(event) == {1: "C v D", 3: "B v E"}

    def test_too_few_tables_are_refused_and_a_room_that_was_stored_with_too_few_still_plays(self, cast):
        event = team_event(cast, "ABCD", 2)
        with pytest.raises(Invalid, match="played at 2 tables, so the room needs at least 2"):
            desk.set_up_hall(cast.owner, event, 1, None)
        Hall.objects.update(tables=1)
        cast.beat(event, "A", "D")
        cast.tasks.run()
        assert at_tables(event) == {1: "B v C"}
        assert "A match is played at 2 tables, but the room has only 1." in page_of(cast, event, "board")

    def test_a_match_moves_swaps_and_keeps_its_timer(self, cast):
        event, browser = team_event(cast, "ABCD", 7), cast.browser(cast.owner)
        match, started = match_between(event, "A", "D"), list(Call.objects.values_list("pk", "called_at"))
        address = f"/matches/{match.pk}/hall-table/"
        shown = browser.get(address).context
        assert list(map(str, shown["places"])) == ["Tables 5–6", "Tables 6–7", "Tables 3–4: swap with B v C"]
        browser.post(address, {"table": 3, "swaps": "3", "seen": shown["seen"]})
        assert at_tables(event) == {1: "B v C", 3: "A v D"}
        assert "changed while you had the page open" in browser.post(address, {"table": 5, "seen": shown["seen"]}).text
        for table, why in (
            (2, "Another match is at tables 1–2"),
            (1, "Another match"),
            (7, "from 1 to 6"),
            (0, "to 6"),
        ):
            with pytest.raises((Conflict, Invalid), match=why):
                table_changes.place_match(cast.owner, match, table, swap=table == 2)
        table_changes.place_match(cast.owner, match, 4)
        assert (at_tables(event), floor_of(event).free_tables) == ({1: "B v C", 4: "A v D"}, [3, 6, 7])
        assert list(Call.objects.values_list("pk", "called_at")) == started


def test_a_match_can_be_called_by_hand_during_a_break_unless_a_player_is_busy(cast):
    event = in_a_hall(cast, cast.players("ABCD"), 3, format="round-robin")
    table_calls.hold_calls(cast.owner, event, True)
    drafts.publish_draw(cast.owner, event)
    table_changes.place_match(cast.owner, match_between(event, "A", "B"), 3)
    with pytest.raises(Conflict, match="A cannot be called while playing"):
        table_changes.place_match(cast.owner, match_between(event, "A", "C"), 1)
    cast.tasks.run()
    assert at_tables(event) == {3: "A v B"}


def test_time_is_called_on_the_matches_that_the_board_showed_and_can_be_taken_back(cast):
    event, browser = under_way(cast, cast.players("ABCD"), 2, match_rule=MatchRule("timed")), cast.browser(cast.owner)
    browser.post(f"/competitions/{event.pk}/hall/call-time/", {"matches": f"{match_between(event, 'B', 'C').pk} "})
    assert [text for _, text in delays.find_delays(floor_of(event))] == ["Table 2 is over time"]
    browser.post(f"/competitions/{event.pk}/hall/play-on/")
    assert [table.call.ends_at for table in floor_of(event).seated] == [None, None]
    with pytest.raises(Conflict, match="not timed"):
        table_changes.call_time(cast.owner, under_way(cast, cast.players("EF"), 1))


def test_a_consolation_does_not_wait_for_the_final(cast):
    event = under_way(
        cast,
        cast.players(6),
        1,
        format="round-robin",
        rounds=1,
        places=(1, 4),
        consolation=True,
        match_rule=MatchRule("race-to", 3),
    )
    enter_together(cast, {match: [3, lost] for lost, match in enumerate(matches_of(event, stage__number=1))})
    enter_together(cast, {match: [3, 0] for match in matches_of(event, stage__number=2, round=1)})
    cast.tasks.run()
    assert [table.match.stage.number for table in floor_of(event).seated] == [3]


class TestSharing:
    def test_two_events_take_turns_at_one_table(self, cast):
        main = under_way(cast, cast.players("ABC"), 1, format="round-robin")
        plate, turns = sharing_with(cast, main, cast.players("XYZ"), format="round-robin"), []
        for _ in range(4):
            (call,) = Call.objects.filter(ended_at=None)
            turns.append(call.hall_id)
            cast.enter(call.match, [1, 0])
            cast.tasks.run()
        assert turns == [main.pk, plate.pk] * 2

    def test_a_team_player_is_not_called_to_a_second_table(self, cast):
        main = team_event(cast, "AB", 4)
        plate = sharing_with(cast, main, [cast.club.players.get(name="A1"), *cast.players("XYZ")])
        assert (at_tables(plate), reasons(plate)) == ({3: "X v Y"}, ["Waits for A1 to finish at tables 1–2"])
        assert "In use there: tables 1–2." in page_of(cast, plate, "board")
        with pytest.raises(Conflict, match="A1 cannot be called"):
            table_changes.place_match(cast.owner, match_between(plate, "A1", "Z"), 4)
        cast.beat(main, "A", "B")
        cast.tasks.run()
        assert at_tables(plate) == {1: "A1 v Z", 3: "X v Y"}

    def test_sharing_after_both_have_begun_calls_the_clashing_matches_again_and_can_be_ended(self, cast):
        main, plate = under_way(cast, cast.players("AB"), 2), under_way(cast, cast.players("WXYZ"), 5, name="Plate")
        browser = cast.browser(cast.owner)
        browser.post(f"/competitions/{plate.pk}/hall/share/", {"event": main.pk})
        cast.tasks.run()
        assert (at_tables(main), at_tables(plate)) == ({1: "A v B"}, {2: "X v Y"})
        desk.set_up_hall(cast.owner, main, 3, None)
        cast.tasks.run()
        assert (at_tables(plate), desk.get_hall(plate).tables) == ({2: "X v Y", 3: "W v Z"}, 3)
        assert "Shared with Plate" in page_of(cast, main, "hall")
        browser.post(f"/competitions/{plate.pk}/hall/stop-sharing/")
        assert (floor_of(plate).free_tables, floor_of(main).free_tables) == ([1], [2, 3])
        assert list(Hall.objects.values_list("room", flat=True)) == [None, None]

    def test_a_room_must_suit_every_event_in_it(self, cast):
        teams, small = team_event(cast, "AB", 2), in_a_hall(cast, cast.players("XY"), 1)
        with pytest.raises(Invalid, match="needs at least 2"):
            sharing.share_tables(cast.owner, teams, small.pk)
        with pytest.raises(Invalid, match="another of this club’s events"):
            sharing.share_tables(cast.owner, teams, teams.pk)
        sharing.share_tables(cast.owner, small, teams.pk)
        with pytest.raises(Invalid, match="needs at least 2"):
            desk.set_up_hall(cast.owner, small, 1, None)

    def test_two_workers_at_once_give_each_table_once(self, cast):
        main, plate = in_a_hall(cast, cast.players("ABCD"), 3), cast.draft(cast.players("WXYZ"))
        sharing.share_tables(cast.owner, plate, main.pk)
        for event in (main, plate):
            drafts.publish_draw(cast.owner, event)
        run_concurrently(lambda: table_calls.call_matches(main.pk), lambda: table_calls.call_matches(plate.pk))
        assert sorted(Call.objects.values_list("table", flat=True)) == [1, 2, 3]
