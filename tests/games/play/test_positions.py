"""Tests of the cache of each table's game."""

from collections import OrderedDict

import engine
from games.play import positions


def test_a_cached_game_is_used_only_as_far_as_it_matches_the_position(monkeypatch):
    monkeypatch.setattr(positions, "_MAX_TABLES", 2)
    monkeypatch.setattr(positions, "_cache", OrderedDict())
    start = engine.new_game(engine.preset("all-fours"))
    dealt, other_deck = start.deal(engine.PACK), start.deal(engine.PACK[::-1])
    stood, begged = dealt.apply("stand"), dealt.apply("beg")
    led = stood.apply(stood.legal_actions()[0])
    for table_id in range(3):
        for game in (start, dealt, led, stood, begged, begged.apply("run"), other_deck.apply("beg"), led):
            found = positions.game_at(table_id, engine.record(game))
            assert (found.view(0), found.view(1), found.events) == (game.view(0), game.view(1), game.events)
    assert list(positions._cache) == [1, 2]
