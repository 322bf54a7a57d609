"""Runs the cards after a beg, on bit sets. tests/engine/test_search.py checks that it agrees with the engine."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.bots.search.bitsets import Cards, to_card
from engine.cards import PACK, Suit
from engine.phases.turn_up import RUN_CARDS
from engine.rules import Rules


class RunOutcome(NamedTuple):
    hands: list[Cards]
    scores: tuple[int, ...]
    turned: Cards
    #: The new trump suit, or None if the pack ran out, or a kick won the game.
    trumps: Suit | None


def max_runs(rules: Rules) -> int:
    """Return how many times the cards can be run before the pack is too short."""
    return (len(PACK) - 1 - rules.hand_size * rules.players) // (RUN_CARDS * rules.players + 1)


def simulate_run(
    rules: Rules, dealer: int, scores: tuple[int, ...], held: list[Cards], refused: Suit, stock: Iterator[Cards]
) -> RunOutcome:
    hands, totals, turned, side = held.copy(), list(scores), 0, rules.side_of(dealer)
    rounds = max_runs(rules)
    for done in range(rounds + rules.kick_last_card):
        if done < rounds:
            for place in range(dealer + 1, dealer + 1 + RUN_CARDS * rules.players):
                hands[place % rules.players] |= next(stock)
        if not (card := next(stock, 0)):
            break
        turned |= card
        suit = to_card(card)[1]
        if rules.kick_points and (rules.repeat_kicks_score or suit != refused):
            totals[side] += rules.kick_value(to_card(card))
        if totals[side] >= rules.winning_score:
            break
        if suit != refused:
            return RunOutcome(hands, tuple(totals), turned, suit)
    return RunOutcome(hands, tuple(totals), turned, None)
