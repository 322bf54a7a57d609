"""Running the cards, on bits. A property test holds this form of the rules to the engine."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.bots.search.bitsets import Cards, text
from engine.cards import PACK, Suit
from engine.phases.turn_up import RUN_CARDS
from engine.rules import Rules


class RunOutcome(NamedTuple):
    hands: list[Cards]
    scores: tuple[int, ...]
    turned: Cards
    #: None if the pack ran out, or a kick won the game.
    trumps: Suit | None


def most_rounds(rules: Rules) -> int:
    """How many times the cards can be run before the pack is too short."""
    return (len(PACK) - 1 - rules.hand_size * rules.players) // (RUN_CARDS * rules.players + 1)


def run(
    rules: Rules, dealer: int, scores: tuple[int, ...], held: list[Cards], refused: Suit, stock: Iterator[Cards]
) -> RunOutcome:
    hands, totals, turned, side = held.copy(), list(scores), 0, rules.side_of(dealer)
    rounds = most_rounds(rules)
    for done in range(rounds + rules.kick_last_card):
        if done < rounds:
            for place in range(dealer + 1, dealer + 1 + RUN_CARDS * rules.players):
                hands[place % rules.players] |= next(stock)
        if not (card := next(stock, 0)):
            break
        turned |= card
        suit = text(card)[1]
        if rules.kick_points and (rules.repeat_kicks_score or suit != refused):
            totals[side] += rules.kick_value(text(card))
        if totals[side] >= rules.target:
            break
        if suit != refused:
            return RunOutcome(hands, tuple(totals), turned, suit)
    return RunOutcome(hands, tuple(totals), turned, None)
