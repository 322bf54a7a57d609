"""Tests of turn clocks, reserves and time-outs."""

from datetime import timedelta

import pytest
from django.db.models import F

import engine
from core.errors import Invalid
from games.models import Game, Move, Seat, Table
from games.play import moves
from games.play.participants import Person
from games.tables import refereeing, seats
from tests.games.scenes import (
    current_state,
    frame_seen_by,
    host_casual_table,
    leave_on_clock,
    move,
    renew_visits,
    seated_match,
    sit,
    stack_deck,
)
from tests.support.cast import matches_of
from tests.support.concurrency import run_concurrently
from tests.support.rating_changes import rating_changes
from tests.support.stacked_decks import with_runs
from tournaments.pairing.clocks import DAY, Clock


@pytest.fixture(autouse=True)
def no_time_to_show_moves(settings):
    settings.PACE = 0


@pytest.fixture
def timed(cast):
    """Return a best-of-three match and its dealt table, with the usual clock."""
    match, table = seated_match(cast, best_of=3, house_rules={"target": 99})
    cast.tasks.run()
    return match, table


def seconds_left(table):
    return pytest.approx(frame_seen_by(None, table)["seconds_left"], abs=4)


def until_turn_of(cast, table, user):
    while current_state(table).to_act.user != user:
        move(table)
        cast.tasks.run()


def time_out(cast, table, user):
    until_turn_of(cast, table, user)
    leave_on_clock(-1)
    renew_visits()
    cast.tasks.sweep()


def test_only_time_beyond_the_turn_comes_out_of_the_reserve(cast, timed):
    _, table = timed
    assert seconds_left(table) == 150
    leave_on_clock(125)
    prompt = move(table)
    assert Seat.objects.get(pk=prompt.pk).reserve == 120
    leave_on_clock(50)
    slow = move(table)
    until_turn_of(cast, table, slow.user)
    assert seconds_left(table) == 30 + 50


def test_other_changes_do_not_restart_a_turn(cast, timed):
    _, table = timed
    leave_on_clock(40)
    seats.reclaim_seat(table.pk, Person(current_state(table).to_act.user))
    cast.tasks.sweep()
    assert (seconds_left(table), Move.objects.count()) == (40, 1)


def test_the_sweep_sets_a_task_for_the_deadline_and_an_early_one_does_nothing(cast, timed):
    _, table = timed
    leave_on_clock(5)
    cast.tasks.call("games.sweep", ())
    assert list(cast.tasks.waiting) == [("games.time_out", (table.pk, 1), pytest.approx(3, abs=2))]
    cast.tasks.run()
    assert Move.objects.count() == 1


def test_a_time_out_moves_once_even_against_the_players_own_move(timed):
    _, table = timed
    user = current_state(table).to_act.user
    leave_on_clock(-1)
    run_concurrently(
        *[lambda: moves.time_out(table.pk, 1)] * 2, lambda: moves.make_move(table.pk, 1, "beg", Person(user))
    )
    (made,) = Move.objects.exclude(seat=None).values_list("made_by", "user")
    assert (made, Seat.objects.get(user=user).time_outs) in [(("clock", None), 1), (("account", user.pk), 0)]


def test_three_time_outs_in_a_row_forfeit_the_game_and_coming_back_starts_the_count_again(cast, timed):
    match, table = timed
    until_turn_of(cast, table, cast.member)
    move(table)
    for _ in range(2):
        time_out(cast, table, cast.member)
    assert "Once more and you lose" in frame_seen_by(cast.member, table)["you"]["warning"]
    seats.reclaim_seat(table.pk, Person(cast.member))
    for _ in range(3):
        assert Game.objects.get().winner is None
        time_out(cast, table, cast.member)

    game = Game.objects.first()
    assert (game.ending, game.winner, game.result.sides.get(position=1).points) == ("forfeited", 1, 99)
    assert (matches_of(match.stage.competition)[0].games, cast.ratings()["Member"]) == ([0, 1], 1482.5)


def test_someone_who_never_comes_back_loses_the_match_quickly_and_unrated(cast, timed):
    match, table = timed
    for _ in range(3):
        time_out(cast, table, cast.member)
    until_turn_of(cast, table, cast.member)
    assert (current_state(table).table.game_number, seconds_left(table)) == (2, 30)
    time_out(cast, table, cast.member)
    assert (matches_of(match.stage.competition)[0].games, len(rating_changes())) == ([0, 2], 0)
    assert frame_seen_by(None, table)["outcome"] == "Scorer wins the game by the clock"


def test_one_time_out_covers_all_of_a_players_discards(cast, monkeypatch):
    stack_deck(monkeypatch, with_runs("2H", "2S"), dealer=1)
    _, table = seated_match(cast)
    cast.tasks.run()
    moves.make_move(table.pk, 1, "beg", Person(cast.member))
    moves.make_move(table.pk, 2, "run", Person(cast.scorer))
    time_out(cast, table, cast.member)
    state = current_state(table)
    assert (len(state.game.view(0).cards), state.seats[0].time_outs, state.to_act.number) == (6, 1, 1)


def test_in_a_friendly_the_bot_keeps_the_seat_until_its_owner_is_back(cast):
    table = host_casual_table(cast.owner, ["open"], rules=engine.preset("all-fours", target=99), clock=Clock(10, 30))
    sit(table, cast.member, 1)
    cast.tasks.run()
    for _ in range(2):
        time_out(cast, table, cast.member)
    for _ in range(20):
        assert move(table).user == cast.owner
        cast.tasks.run()
    assert Move.objects.filter(made_by="clock").count() > 10

    while current_state(table).to_act is None or current_state(table).to_act.user == cast.owner:
        cast.tasks.run() if current_state(table).to_act is None else move(table)
    made = Move.objects.count()
    seats.reclaim_seat(table.pk, Person(cast.member))
    cast.tasks.run()
    assert (Move.objects.count(), seconds_left(table)) == (made, 10)


def test_a_deadline_that_passed_while_the_site_was_down_is_given_again(cast, timed):
    _, table = timed
    leave_on_clock(-600)
    cast.tasks.sweep()
    assert (Move.objects.count(), seconds_left(table)) == (1, 150)


def test_a_pause_stops_the_clock_and_keeps_the_reserve_as_it_stood(cast, timed):
    _, table = timed
    leave_on_clock(70)
    refereeing.set_paused(cast.organiser, table, True)
    assert frame_seen_by(None, table)["seconds_left"] is None
    refereeing.set_paused(cast.organiser, table, False)
    assert seconds_left(table) == 30 + 70


def test_a_slow_game_outlasts_the_time_that_closes_an_idle_table(cast):
    table = host_casual_table(cast.owner, ["club"], clock=Clock(3 * DAY))
    cast.tasks.run()
    assert seconds_left(table) == 3 * DAY
    Table.objects.update(changed_at=F("changed_at") - timedelta(days=2.5))
    cast.tasks.sweep()
    assert current_state(table).table.state == "playing"


def test_a_competition_chooses_its_clock(cast):
    api, route = cast.api(cast.owner), f"/clubs/{cast.club.slug}/competitions"
    plan = {"name": "Cup", "format": "knockout", "preset": "pitch", "online": True}
    assert api("POST", route, plan | {"turn_seconds": 2}).json()["detail"].startswith("turn_seconds: Give 0")
    made = api.ok("POST", route, plan | {"turn_seconds": 2 * DAY, "reserve_seconds": 0})
    assert b"2 days a move" in cast.browser(None).get(f"/competitions/{made['id']}/rules/").content

    match, table = seated_match(cast, turn_seconds=0)
    cast.tasks.run()
    assert current_state(table).table.deadline is None
    competition, owner = match.stage.competition, cast.browser(cast.owner)
    for form, words in (({"clock": "10+30"}, "10 s a turn, 30 s in reserve"), ({}, "10 s a turn, 30 s in reserve")):
        owner.post(f"/competitions/{competition.pk}/settings/", {"name": "Cup"} | form)
        competition.refresh_from_db()
        assert str(competition.options.clock) == words


def test_a_rated_friendly_must_have_a_clock(cast):
    cast.player_of(cast.owner)
    with pytest.raises(Invalid, match="needs a clock"):
        host_casual_table(cast.owner, ["open"], club=cast.club, rated=True)
