"""Tests how a table's frames and pages show names, the count, ratings and a review's graph."""

from itertools import combinations

import pytest

import engine
from games.coach.review_report import marker_heights
from games.history import replays
from games.models import Move
from games.play import endings, moves
from games.play.participants import Person
from games.tables import refereeing, seats
from tests.engine.positions import deck
from tests.games.scenes import (
    SHORT,
    current_state,
    frame_seen_by,
    host_casual_table,
    move,
    play_game,
    seated_match,
    sit,
    stack_deck,
)
from tournaments.models import Rating
from tournaments.pairing.clocks import DEFAULT_CLOCK


def test_seats_have_the_shortest_names_that_differ(cast):
    table = host_casual_table(cast.owner, ["open"] * 3, "partnership")
    for number, name in enumerate(("Mr Singh", "Mr Ali", "Mr Baptiste"), 1):
        sit(table, Person(guest=name, guest_name=name), number)
    assert [seat["short_name"] for seat in frame_seen_by(None, table)["seats"]] == ["Owner", "Singh", "Ali", "Baptiste"]


def test_a_jack_that_its_own_side_wins_is_announced_at_its_trick(cast, monkeypatch):
    stack_deck(monkeypatch, deck(["2H 3C 4C 5C 6C 7C", "JH 2D 3D 4D 5D 6D"]), dealer=0)
    _, table = seated_match(cast, preset="yorkshire")
    cast.tasks.run()
    moves.make_move(table.pk, 1, "play JH", Person(cast.scorer))
    moves.make_move(table.pk, 2, "play 2H", Person(cast.member))
    assert replays.recent_history(current_state(table))["log"][-1]["text"] == "Scorer wins the J♥, for Jack"


def test_the_count_waits_for_someone_who_is_alone_with_bots(cast):
    table = host_casual_table(
        cast.owner, ["club"], "yorkshire", engine.preset("yorkshire", players=2), clock=DEFAULT_CLOCK
    )
    cast.tasks.run()
    while current_state(table).to_act:
        move(table)
        cast.tasks.run()
    cast.tasks.sweep()
    assert (Move.objects.count(), current_state(table).table.due_at) == (13, None)
    seats.ask_for_next_deal(table.pk, Person(cast.owner), 13)
    cast.tasks.run()
    assert Move.objects.filter(seat=None).count() == 2


class TestRatings:
    def test_a_rated_friendly_shows_the_difference_between_the_rounded_ratings(self, cast):
        cast.player_of(cast.owner)
        table = host_casual_table(
            cast.owner, [cast.player_of(cast.member)], club=cast.club, rated=True, clock=DEFAULT_CLOCK
        )
        seats.arrive(table.pk, Person(cast.member))
        cast.tasks.run()
        endings.resign(table.pk, Person(cast.member), 1)
        pending = frame_seen_by(None, table)
        assert pending["ratings"]["note"] == "The new ratings are being worked out."

        cast.tasks.run(["games.show_ratings"])
        shown = frame_seen_by(None, table)
        assert sorted(Rating.objects.values_list("value", flat=True)) == [1482.5, 1517.5]
        assert (shown["revision"] > pending["revision"], shown["ratings"]["note"]) == (True, "")
        assert shown["ratings"]["changes"] == [
            {"seat": 0, "before": 1500, "after": 1518, "change": 18},
            {"seat": 1, "before": 1500, "after": 1483, "change": -17},
        ]

    def test_a_game_that_moves_no_rating_says_why(self, cast):
        _, table = seated_match(cast)
        cast.tasks.run()
        refereeing.award_game(cast.organiser, table, 1, 0)
        cast.tasks.run()
        expected = {"note": "A game that an organiser awards moves no rating.", "games": 0, "changes": []}
        assert frame_seen_by(None, table)["ratings"] == expected

    def test_an_unrated_match_says_so(self, cast):
        _, table = seated_match(cast, rated=False, house_rules=SHORT)
        play_game(cast, table, only=None)
        assert frame_seen_by(None, table)["ratings"]["note"] == "This game was not rated."


@pytest.mark.parametrize("height", [0, 50, 100])
def test_markers_that_fall_together_on_a_graph_are_drawn_apart(height):
    *together, alone = marker_heights([(40, height), (41, height), (45, height), (80, height)])
    assert (together[0], alone) == (height, height)
    assert all(abs(one - other) >= 13 and 0 <= other <= 100 for one, other in combinations(together, 2))
