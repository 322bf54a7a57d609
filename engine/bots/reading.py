"""What a careful player can work out from a view: where cards may be, and what they are worth."""

from collections.abc import Iterable
from math import comb

from engine.actions import TAKE
from engine.cards import HEIGHT, PACK, PIPS, Card, Suit
from engine.rules import Rules
from engine.scoring import peg_value
from engine.tricks import beats
from engine.views import View

#: Roughly how many pips towards Game are worth one point on the board.
PIPS_A_POINT = 18


def chance_of_none(wanted: int, among: int, drawn: int) -> float:
    """The chance that `drawn` cards from `among` include none of the `wanted` ones."""
    drawn = min(drawn, among)
    return comb(among - wanted, drawn) / comb(among, drawn)


def prize(rules: Rules, card: Card, trumps: Suit | None) -> float:
    """What winning this card in a trick is worth, in pips."""
    if rules.scoring == "pegging":
        return PIPS[card] + 4 * peg_value(card, trumps)
    points = 0.0
    if card[1] == trumps:
        if card[0] == "J":
            points += (1 + rules.hang_jack) / 2
        if rules.low_to == "capturer":
            points += 0.6 ** HEIGHT[card]
        if rules.don == "second-highest" and card[0] in "KQJT":
            points += 0.3
    return PIPS[card] + PIPS_A_POINT * points / rules.game_points


class Reading:
    """One seat's picture of the cards that it cannot see."""

    def __init__(self, view: View) -> None:
        self.view = view
        tricks = [*(trick.plays for trick in view.tricks), view.trick]
        taken = any(call.action == TAKE for call in view.calls)
        seen = {*view.cards, *view.discards, *(() if taken else view.turned)}
        seen.update(card for plays in tricks for _, card in plays)
        self.unseen = [card for card in PACK if card not in seen]

        self.voids: list[set[Suit]] = [set() for _ in view.hand_sizes]
        for plays in tricks:
            for seat, card in plays[1:]:
                led = plays[0].card[1]
                # Where a player may trump at will, a trump proves nothing.
                if card[1] != led and (card[1] != view.trumps or view.rules.follow == "strict"):
                    self.voids[seat].add(led)

    def chance_of_beating(self, seat: int, best: Card, led: Suit) -> float:
        """The chance that a seat still to play is able to beat the winning card."""
        view = self.view
        possible = [card for card in self.unseen if card[1] not in self.voids[seat]]

        def holds_any(cards: Iterable[Card]) -> float:
            return 1 - chance_of_none(sum(1 for _ in cards), len(possible), view.hand_sizes[seat])

        better = [card for card in possible if beats(card, best, view.trumps)]
        in_suit = holds_any(card for card in better if card[1] == led)
        by_trumping = holds_any(card for card in better if card[1] != led)
        if view.rules.follow == "strict":
            by_trumping *= 1 - holds_any(card for card in possible if card[1] == led)
            return min(1, in_suit + by_trumping)
        return 1 - (1 - in_suit) * (1 - by_trumping)
