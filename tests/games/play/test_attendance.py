"""No clock starts, and nothing is forfeited, against someone who had no fair chance to be there."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import Conflict
from games.models import Game, Move, Seat, Table, Visit
from games.play import attendance, endings
from games.play.participants import Person
from games.tables import casual, match_tables, refereeing, seats
from tests.games.scenes import (
    SHORT,
    current_state,
    frame_seen_by,
    host_casual_table,
    move,
    play_game,
    renew_visits,
    seated_match,
    sit,
)
from tests.support.cast import matches_of
from tests.tournaments.leagues.scenes import notice_texts
from tournaments.models import Notice, Outage
from tournaments.pairing.clocks import DAY, DEFAULT_CLOCK, HOUR, Clock

QUICK = {"turn_seconds": 10, "reserve_seconds": 0, "house_rules": {"target": 99}}


@pytest.fixture(autouse=True)
def wait(cast, settings, time_machine):
    """Freeze the time, and return a function that lets some seconds pass and then runs the sweep."""
    settings.PACE = 0
    time_machine.move_to(timezone.now(), tick=False)

    def pass_time(seconds, connected=True):
        time_machine.shift(timedelta(seconds=seconds))
        if connected:
            renew_visits()
        cast.tasks.call("games.sweep", ())
        cast.tasks.run()

    return pass_time


def arrive(table, *users, **options):
    for user in users:
        seats.arrive(table.pk, Person(user), **options)


def leave(table, *users, **options):
    for user in users:
        attendance.check_out(table.pk, Person(user), **options)


def awaited(table):
    return [seat["name"] for seat in frame_seen_by(None, table)["seats"] if seat["awaited"]]


def seconds_left(table):
    return frame_seen_by(None, table)["seconds_left"]


def count_time_outs():
    return Move.objects.filter(made_by="clock").count()


def unopened_match(cast, **plan):
    players = [cast.player_of(user) for user in (cast.member, cast.scorer)]
    (match,) = matches_of(cast.started(players, online=True, **plan))
    cast.tasks.run()
    return match, Table.objects.get()


@pytest.fixture
def in_play(cast):
    """Return a match's dealt table with ten seconds a turn, the user who is to act, and the other user."""
    _, table = seated_match(cast, **QUICK)
    cast.tasks.run()
    to_act = current_state(table).to_act.user
    return table, to_act, cast.member if to_act == cast.scorer else cast.scorer


def let_time_run_out(cast, wait, table, user):
    """Let one of this user's turns run out, while the other plays."""
    while current_state(table).to_act.user != user:
        move(table)
        cast.tasks.run()
    wait(seconds_left(table))


class TestTheFirstDeal:
    @pytest.mark.parametrize("turn_seconds", [0, 30])
    def test_it_waits_for_someone_who_looked_in_and_left(self, cast, wait, turn_seconds):
        match, table = unopened_match(cast, turn_seconds=turn_seconds)
        early = timezone.now()
        arrive(table, cast.member)
        leave(table, cast.member)
        wait(2.5 * DAY)
        arrive(table, cast.scorer)
        wait(HOUR)
        assert (current_state(table).table.state, Move.objects.count(), awaited(table)) == ("waiting", 0, ["Member"])

        arrive(table, cast.member)
        cast.tasks.run()
        assert (Move.objects.count(), awaited(table)) == (1, [])
        assert sorted(match_tables.arrival_times(match).values()) == [early, early + timedelta(days=2.5)]

    def test_a_page_that_is_idle_or_has_fallen_silent_does_not_count(self, cast, wait):
        _, table = unopened_match(cast)
        arrive(table, cast.member)
        wait(Visit.LINGER.seconds, connected=False)
        arrive(table, cast.scorer)
        arrive(table, cast.member, idle=True)
        assert awaited(table) == ["Member"]
        arrive(table, cast.member)
        assert current_state(table).is_running

    def test_closing_one_of_two_tabs_is_not_leaving(self, cast):
        _, table = unopened_match(cast)
        for tab in ("one", "two"):
            arrive(table, cast.member, visit_key=tab)
        leave(table, cast.member, key="one")
        arrive(table, cast.member, visit_key="three")
        leave(table, cast.member, key="three")
        arrive(table, cast.scorer)
        assert (current_state(table).is_running, Visit.objects.count()) == (True, 3)

    def test_a_host_can_give_a_bot_the_seat_of_someone_who_went_away_but_only_after_the_empty_ones(self, cast):
        table = host_casual_table(cast.owner, ["open"] * 3, "partnership")
        for number, user in enumerate((cast.member, cast.scorer), 1):
            sit(table, user, number)
        leave(table, cast.member)
        seats.seat_bots(table.pk, Person(cast.owner))
        assert awaited(table) == ["Member"]
        seats.seat_bots(table.pk, Person(cast.owner))
        assert (current_state(table).names, current_state(table).is_running) == (
            ["Owner", "Kit (bot)", "Scorer", "Pip (bot)"],
            True,
        )

    def test_a_rated_rematch_waits_for_the_person_who_asked_for_it(self, cast, wait):
        cast.player_of(cast.owner)
        table = host_casual_table(
            cast.owner, [cast.player_of(cast.member)], club=cast.club, rated=True, clock=DEFAULT_CLOCK
        )
        arrive(table, cast.member)
        cast.tasks.run()
        endings.resign(table.pk, Person(cast.owner), 1)
        rematch = casual.open_rematch(table.pk, Person(cast.owner))
        arrive(rematch, cast.member)
        wait(HOUR)
        assert (current_state(rematch).table.move_number, awaited(rematch)) == (0, ["Owner"])

    def test_a_match_that_waited_in_the_queue_waits_for_both(self, cast, settings, wait, two_people):
        settings.MAX_TABLES = 1
        cup = cast.started([cast.player_of(cast.member), cast.player_of(cast.scorer)], online=True)
        cast.tasks.run(["games.open_tables", "games.sync_tables"])
        play_game(cast, two_people[0])
        wait(5)
        table = matches_of(cup)[0].tables.get()
        arrive(table, cast.scorer)
        wait(HOUR)
        assert (current_state(table).table.move_number, awaited(table)) == (0, ["Member"])

    @pytest.mark.parametrize(("turn", "first_turn"), [(3 * DAY, 3 * DAY), (HOUR, DAY)])
    def test_a_slow_game_needs_nobody_to_be_there_and_opens_with_at_least_a_day(self, cast, wait, turn, first_turn):
        _, table = unopened_match(cast, turn_seconds=turn, reserve_seconds=0)
        for user in (cast.member, cast.scorer):
            arrive(table, user)
            leave(table, user)
        cast.tasks.run()
        assert seconds_left(table) == first_turn
        while not current_state(table).game.hand.tricks:
            move(table)
            cast.tasks.run()
        assert seconds_left(table) == turn
        wait(turn)
        assert count_time_outs() == 1


class TestNobodyConnected:
    def test_the_game_waits_the_organisers_are_told_once_and_a_return_starts_a_longer_turn(self, cast, wait, in_play):
        table, to_act, other = in_play
        wait(9)
        leave(table, to_act, other, cut_off=True)
        assert (frame_seen_by(None, table)["held"], seconds_left(table), notice_texts(cast.organiser)) == (
            True,
            None,
            [],
        )
        for _ in range(4):
            wait(60)
        assert count_time_outs() == 0
        assert notice_texts(cast.organiser) == [
            "Cup · Final is waiting for its players to come back, with the clock stopped"
        ]

        arrive(table, other)
        assert (frame_seen_by(None, table)["held"], seconds_left(table)) == (False, 25 + 10)

    def test_connections_that_only_look_open_cost_each_side_one_move_at_most(self, cast, wait, in_play):
        table = in_play[0]
        for _ in range(40):
            wait(5, connected=False)
        assert [seat.time_outs for seat in Seat.objects.all()] in ([1, 1], [1, 0], [0, 1])
        assert (Game.objects.get().winner, current_state(table).table.hold) == (None, "deserted")

    @pytest.mark.parametrize("who", [1, 2])
    def test_coming_back_past_a_connection_that_looks_open_times_nobody_out_at_once(self, cast, wait, in_play, who):
        table = in_play[0]
        wait(9, connected=False)
        arrive(table, in_play[who], visit_key="new")
        for seconds, expected in ((2, 0), (20, 0), (5, 1)):
            wait(seconds, connected=False)
            attendance.renew_visits(["new"])
            wait(0, connected=False)
            assert count_time_outs() == expected

    def test_after_a_long_break_it_waits_for_everyone_who_was_cut_off(self, cast, wait, in_play):
        table, to_act, other = in_play
        leave(table, to_act, other, cut_off=True)
        wait(6 * HOUR)
        arrive(table, other)
        wait(HOUR)
        assert (count_time_outs(), awaited(table)) == (0, [to_act.name])
        arrive(table, to_act)
        assert move(table).user == to_act

    def test_the_same_for_a_game_that_was_stored_with_no_visits(self, cast, wait, in_play):
        table, to_act, other = in_play
        Visit.objects.all().delete()
        for seconds in (10, 6 * HOUR):
            wait(seconds)
        arrive(table, other)
        assert (count_time_outs(), awaited(table)) == (0, [to_act.name])

    def test_the_same_when_the_web_process_died_and_recorded_no_departure(self, cast, time_machine, in_play):
        table, to_act, other = in_play
        time_machine.shift(timedelta(hours=6))
        arrive(table, other)
        assert (seconds_left(table), awaited(table)) == (None, [to_act.name])

    def test_the_same_after_a_long_outage_through_which_one_page_stayed_open(self, cast, wait, time_machine, in_play):
        table, to_act, _ = in_play
        leave(table, to_act)
        time_machine.shift(timedelta(hours=6))
        Outage.objects.create(began_at=timezone.now() - timedelta(hours=6), ended_at=timezone.now())
        wait(1)
        assert (seconds_left(table), awaited(table)) == (None, [to_act.name])

    def test_a_later_game_of_a_match_is_not_dealt_to_an_empty_table(self, cast, wait):
        _, table = seated_match(cast, best_of=3, house_rules=SHORT)
        play_game(cast, table)
        leave(table, cast.member, cast.scorer)
        wait(HOUR)
        assert (Game.objects.count(), current_state(table).table.hold) == (1, "deserted")
        arrive(table, cast.member, cast.scorer)
        cast.tasks.run()
        assert Game.objects.count() == 2

    def test_someone_alone_with_bots_finds_the_game_as_they_left_it(self, cast, wait):
        table = host_casual_table(cast.owner, ["club"], clock=Clock(10, 30))
        cast.tasks.run()
        made = Move.objects.count()
        wait(20)
        leave(table, cast.owner)
        wait(HOUR)
        arrive(table, cast.owner)
        assert (Move.objects.count(), seconds_left(table)) == (made, 25 + 10 + 20)

    def test_many_games_that_stop_together_make_one_notice(self, cast, wait):
        cast.player_of(cast.owner)
        rival = cast.player_of(cast.member)
        for _ in range(3):
            table = host_casual_table(cast.owner, [rival], club=cast.club, rated=True, clock=DEFAULT_CLOCK)
            arrive(table, cast.member)
            leave(table, cast.owner, cast.member)
        wait(200)
        wait(5)
        assert notice_texts(cast.organiser) == ["3 games are waiting for their players, with the clocks stopped"]


class TestWalkingOut:
    def test_it_loses_the_game_while_the_opponent_is_there(self, cast, wait, in_play):
        table, leaver, other = in_play
        leave(table, leaver)
        for _ in range(3):
            let_time_run_out(cast, wait, table, leaver)
        game = Game.objects.get()
        assert (game.ending, game.outings.get(number=game.winner).user) == ("forfeited", other)

    def test_it_still_does_if_the_opponent_leaves_later_and_comes_back_next_day(self, cast, wait):
        _, table = seated_match(cast, house_rules={"target": 99})
        cast.tasks.run()
        leave(table, cast.member)
        let_time_run_out(cast, wait, table, cast.member)
        leave(table, cast.scorer)
        wait(DAY)
        arrive(table, cast.scorer)
        for _ in range(2):
            let_time_run_out(cast, wait, table, cast.member)
        assert (Game.objects.get().ending, Game.objects.get().winner) == ("forfeited", 1)

    def test_it_does_not_stop_the_next_game_of_a_match(self, cast):
        _, table = seated_match(cast, best_of=3, house_rules=SHORT)
        play_game(cast, table)
        leave(table, cast.member)
        cast.tasks.run()
        assert (Game.objects.count(), seconds_left(table)) == (2, 150)


class TestAfterAnOrganiserStepsIn:
    def test_a_resume_waits_for_whoever_left_during_the_pause(self, cast, wait, in_play):
        table, to_act, other = in_play
        refereeing.set_paused(cast.organiser, table, True)
        leave(table, other)
        refereeing.set_paused(cast.organiser, table, False)
        wait(HOUR)
        assert (count_time_outs(), awaited(table), len(notice_texts(cast.organiser))) == (0, [other.name], 1)
        with pytest.raises(Conflict, match="until everyone is here"):
            move(table)
        arrive(table, other)
        assert (seconds_left(table), move(table).user) == (10, to_act)

    def test_a_substitutes_arrival_starts_no_clock_against_someone_who_gave_up_waiting(self, cast, wait, in_play):
        table, to_act, other = in_play
        refereeing.seat_substitute(
            cast.organiser, table, current_state(table).seat_of(Person(other)).number, cast.player_of(cast.owner).pk
        )
        leave(table, to_act)
        arrive(table, cast.owner)
        wait(HOUR)
        assert (count_time_outs(), awaited(table)) == (0, [to_act.name])

    def test_a_slow_game_goes_on_at_once_and_tells_whose_turn_it_is_again(self, cast, wait):
        _, table = seated_match(cast, turn_seconds=3 * DAY, reserve_seconds=0)
        cast.tasks.run()
        leave(table, cast.member, cast.scorer)
        wait(HOUR)
        reminders = Notice.objects.filter(kind=Notice.Kind.TURN)
        assert reminders.count() == 1
        for paused in (True, False):
            refereeing.set_paused(cast.organiser, table, paused)
        wait(HOUR)
        assert (seconds_left(table), reminders.count()) == (3 * DAY - HOUR, 2)

    def test_a_friendly_does_not_wait_for_someone_whose_seat_a_bot_is_keeping(self, cast):
        table = host_casual_table(cast.owner, ["open"], club=cast.club, clock=DEFAULT_CLOCK)
        sit(table, cast.member, 1)
        Seat.objects.filter(user=cast.member).update(time_outs=2)
        leave(table, cast.member)
        for paused in (True, False):
            refereeing.set_paused(cast.organiser, table, paused)
        assert current_state(table).is_running
