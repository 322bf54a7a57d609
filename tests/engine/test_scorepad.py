"""Checks that the scorepad keeps the same score as a live game, and refuses impossible entries."""

import random

import pytest

import engine
import engine.bots
from engine.counters import table_key
from engine.scorepad import Count, Point, Scorepad
from tests.engine.positions import every_preset_and_size, shuffled_deck


def entries_for(game):
    """Yield the scorepad entries that someone watching the latest deal or action would make."""
    hand, rules = game.hand, game.rules
    for award in (event.award for event in game.events if event.kind == "scored"):
        if award.kind in ("kick", "gift"):
            yield Point(award.kind, award.side, (award.card or " ")[0])
        elif award.kind == "peg":
            yield from (Point("peg", award.side, points=rules.counters(hand.trumps)[card]) for card in award.cards)
    if hand.taken is not None:
        taken = {award.kind.removeprefix("hang-"): award.side for award in hand.taken}
        if rules.scoring == "counters":
            taken = {
                "counters": {table_key(rules.ranking(hand.trumps), award.card): award.side for award in hand.taken}
            }
        bid = {"bidder": rules.side_of(hand.bid.seat), "bid": hand.bid.points} if hand.bid else {}
        yield Count(**taken, **bid, hung=any(award.kind == "hang-jack" for award in hand.taken))


@pytest.mark.parametrize(("name", "players"), every_preset_and_size())
def test_the_pad_keeps_the_same_score_as_the_table(name, players):
    for seed in range(3):
        game, bot, rng = (
            engine.new_game(engine.preset(name, players=players)),
            engine.bots.create("club"),
            random.Random(seed),
        )
        pad = Scorepad.blank(game.rules)
        while game.winner is None:
            assert (pad.scores, pad.games) == (game.scores, ())
            game = (
                game.deal(shuffled_deck(rng.random(), game.rules.pack))
                if game.to_act is None
                else game.apply(bot.choose(game.view(game.to_act)))
            )
            for entry in entries_for(game):
                pad = pad if pad.games else pad.enter(entry)
        assert pad.games[0].winner == game.winner
        # The table pegs a trick whole, and the pad a card at a time, so it may stop short of the table's last total.
        assert pad.games[0].scores == game.scores or game.rules.scoring == "pegging"


@pytest.mark.parametrize(
    ("name", "entry", "reason"),
    [
        ("all-fours", Point("gift", 0), "would win the game"),
        ("all-fours", Point("kick", 0, "J"), "does not score"),
        ("all-fours", Point("penalty", 2), "no side 2"),
        ("all-fours", Count(jack=0), "somebody had High"),
        ("all-fours", Count(high=0, low=0, don=1), "does not score one of those awards"),
        ("all-fours", Count(high=0, game=1), "somebody had Low"),
        ("all-fours", Count(high=0, low=0, hung=True), "who hung the Jack"),
        ("pitch", Count(high=0, low=0), "who had the bid"),
        ("pitch", Count(high=0, bidder=0, bid=2), "somebody had Low"),
        ("pitch", Count(game=0, bidder=0, bid=2), "somebody had High"),
    ],
)
def test_what_could_not_have_happened_is_refused(name, entry, reason):
    with pytest.raises(ValueError, match=reason):
        Scorepad.blank(engine.preset(name, target=1)).enter(entry)
