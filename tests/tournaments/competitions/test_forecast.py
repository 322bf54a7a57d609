"""The sentence that says what an event will come to agrees with what the draw then gives."""

import random

import pytest

import engine
import engine.bots
from core.errors import Conflict
from tests.support.cast import matches_of
from tournaments.competitions.forecast import describe_event, hands_in_a_game, plan_schedule
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MatchRule


@pytest.mark.parametrize(
    ("format", "options", "entries", "rounds"),
    [
        ("knockout", {}, 2, [1]),
        ("knockout", {}, 40, [16, 8, 8, 4, 2, 1]),
        ("knockout", {"third_place": True}, 3, [1, 1]),
        ("knockout", {"third_place": True, "plate": True}, 8, [4, 4, 3]),
        ("double-knockout", {}, 4, [2, 2, 1, 1]),
        ("round-robin", {}, 7, [3] * 7),
        ("round-robin", {"legs": 2}, 4, [2] * 6),
        ("round-robin", {"groups": 2, "qualifiers": 2}, 7, [3, 3, 3, 2, 1]),
        ("round-robin", {"groups": 5, "rounds": 3, "places": (1, 8)}, 18, [9, 9, 9, 4, 2, 1]),
        ("swiss", {}, 9, [4] * 4),
        ("swiss", {"rounds": 2, "places": (1, 2), "consolation": True}, 6, [3, 3, 3, 1]),
        ("drive", {"rounds": 2}, 14, [3, 3]),
        ("three-handed", {"rounds": 1}, 10, [3]),
        ("progressive", {}, 4, [2] * 5),
    ],
)
def test_the_matches_in_each_round(format, options, entries, rounds):
    assert plan_schedule(format, Options(**options), entries).rounds == rounds


@pytest.mark.parametrize(
    ("format", "options"),
    [("double-knockout", {}), ("round-robin", {"rounds": 1, "groups": 2, "qualifiers": 1, "consolation": True})],
)
def test_a_real_event_plays_as_many_matches(cast, format, options):
    event = cast.started(cast.players(4), format=format, **options)
    cast.favourites_win(event)
    assert len(matches_of(event, outcome="played")) == sum(plan_schedule(format, event.options, 4).rounds)


def test_the_sentences():
    caribbean = Options(groups=4, rounds=3, places=(1, 8), tables=4), MatchRule("race-to", 17)
    setback, one_game = engine.preset("setback"), MatchRule()
    assert [
        describe_event("round-robin", *caribbean, engine.preset("trinidad-tournament"), 18, "team", False),
        describe_event("drive", Options(rounds=4), MatchRule("hands", 8), setback, 18, "player", False),
        describe_event("knockout", Options(), one_game, None, 2, "pair", False),
        describe_event("knockout", Options(), MatchRule("timed"), setback, 4, "pair", False),
        describe_event("swiss", Options(turn_seconds=86_400), one_game, setback, 8, "player", True),
        describe_event("own-fixtures", Options(), MatchRule("games", 4), setback, 6, "team", False),
    ] == [
        "18 teams in 4 groups play 3 rounds, and then 8 go on to 3 knockout rounds: "
        "34 matches (race to 17 each) on 36 tables, in about 14 hours, of which the knockout takes 7 hours.",
        "18 players play 4 rounds: 16 matches (8 hands each) on 4 tables, in about 2 hours.",
        "2 pairs play 1 round: 1 match (one game each) on 1 table, in about 20 minutes.",
        "4 pairs play 2 rounds: 3 matches (timed) on 2 tables.",
        "8 players play 3 rounds: 12 matches (one game each) online.",
        "6 teams play the matches that you type or import (4 games each), and a round takes about 1 hour.",
    ]


@pytest.mark.parametrize(
    ("format", "options", "reason"),
    [("swiss", {"rounds": 4}, "3 rounds"), ("swiss", {"groups": 3, "qualifiers": 1}, "at least 6 entries")],
)
def test_a_draw_that_four_could_not_have_is_refused(format, options, reason):
    with pytest.raises(Conflict, match=reason):
        plan_schedule(format, Options(**options), 4)


@pytest.mark.parametrize(
    "preset", ["seven-up", "don", "trinidad-tournament", "nine-card-don", "irish-don", "phat", "pedro", "pitch-ten"]
)
def test_a_games_length_is_near_what_bots_take(preset):
    rules, rng, bot = engine.preset(preset, players=4), random.Random(1), engine.bots.create("easy", seed=1)
    pack, hands = rules.pack, 0
    for _ in range(12):
        game = engine.new_game(rules)
        while game.winner is None:
            if game.to_act is None:
                game, hands = game.deal(rng.sample(pack, len(pack))), hands + 1
            else:
                game = game.apply(bot.choose(game.view(game.to_act)))
    assert hands_in_a_game(rules) == pytest.approx(hands / 12, rel=0.25)
