"""Rules of thumb that the bots share: what a hand or a card is worth, and where the unseen cards may be."""

from collections.abc import Sequence
from math import comb

from engine.actions import TAKE
from engine.cards import HEIGHT, PACK, PIPS, Card, Suit
from engine.rules import Rules
from engine.seat_view import View

#: Roughly how many pips towards Game are worth one point of the score.
PIPS_A_POINT = 18
#: The same in a game of counters, where a hand has many more points.
PIPS_A_COUNTER_POINT = 4
#: The `likely_points` that a typical player needs in order to stand, or to give a point, by number of players.
STAND_ON = {2: 1.3, 3: 1.2, 4: 1.1}
GIVE_ON = {2: 1.2, 3: 1.4, 4: 1.5}
#: The same where the dealer may take the turned card after a stand. Eldest then begs on better hands, so the dealer
#: needs more to give a point.
STAND_ON_BEFORE_A_TAKE = {2: 1.8, 3: 1.4, 4: 1.4}
GIVE_ON_INSTEAD_OF_A_TAKE = {2: 1.7, 3: 1.45, 4: 1.55}
#: The points that a bidder hopes for from a partner.
PARTNERS_HELP = 0.5
#: What it costs eldest, in points, to let the dealer take the Jack or the Ten of trumps.
_TAKEN_PRIZES = {"J": 0.5, "T": 0.15}


def chance_of_none(wanted: int, among: int, drawn: int) -> float:
    """Return the chance that `drawn` cards, taken at random from `among` cards, miss all of the `wanted` cards."""
    drawn = min(drawn, among)
    return comb(among - wanted, drawn) / comb(among, drawn)


def likely_points(
    rules: Rules,
    trumps: Sequence[Card],
    out: Sequence[Card],
    unseen: int,
    in_other_hands: int,
    taken: Card | None = None,
) -> float:
    """Estimate how many of High, Low, Jack and Game a player would take with `trumps`, given from low to high.

    `out` holds the trumps that the player cannot see. `unseen` is the number of cards of any suit that the player
    cannot see, and `in_other_hands` is how many of those the other players hold. `taken` is a further trump that an
    opponent is sure to hold.
    """
    if not trumps:
        return 0
    high = chance_of_none(sum(HEIGHT[card] > HEIGHT[trumps[-1]] for card in out), unseen, in_other_hands)
    low = chance_of_none(sum(HEIGHT[card] < HEIGHT[trumps[0]] for card in out), unseen, in_other_hands)
    if taken:
        high, low = high * (HEIGHT[taken] < HEIGHT[trumps[-1]]), low * (HEIGHT[taken] > HEIGHT[trumps[0]])
    if rules.low_to == "capturer":
        low = 0.3 * low + 0.15 * len(trumps)
    if any(card[0] == "J" for card in trumps):
        jack = min(1, 0.45 + 0.18 * len(trumps))
    else:
        jack = 0.08 * sum(card[0] in "AKQ" for card in trumps)
    game = 0.15 + 0.14 * len(trumps) + 0.012 * sum(PIPS[card] for card in trumps) + 0.1 * high
    return high + low + jack + min(game, 0.95) - (_TAKEN_PRIZES.get(taken[0], 0) if taken else 0)


def pegging_strength(rules: Rules, hand: Sequence[Card], suit: Suit) -> float:
    """Estimate how good a suit would be as trumps in a game that pegs. Length counts for most."""
    return sum(24 + HEIGHT[card] + rules.counters(suit).get(card, 0) for card in hand if card[1] == suit)


def capture_value(rules: Rules, card: Card, trumps: Suit | None) -> float:
    """Estimate what winning this card in a trick is worth, in pips."""
    if rules.scoring != "all-fours":
        stays_with_holder = rules.low_to == "holder" and card == f"2{trumps}"
        counted = 0 if stays_with_holder else rules.counters(trumps).get(card, 0)
        return PIPS[card] * rules.has_game + PIPS_A_COUNTER_POINT * counted
    points = 0.0
    if card[1] == trumps:
        if card[0] == "J":
            points += (1 + rules.hang_jack) / 2
        if rules.low_to == "capturer":
            points += 0.6 ** HEIGHT[card]
        if rules.don == "second-highest" and card[0] in "KQJT":
            points += 0.3
    return PIPS[card] + PIPS_A_POINT * points / rules.game_points


class UnseenCards:
    """`cards` lists what one seat cannot see, and `voids` the suits that each player has shown that they lack."""

    def __init__(self, view: View) -> None:
        self.view = view
        seen = {*view.cards, *view.discards, *(card for plays in view.plays_by_trick for _, card in plays)}
        taken = any(call.action == TAKE for call in view.calls)
        #: The turned card, while the dealer is known to hold it.
        self._with_dealer = [card for card in view.turned if taken and card not in seen]
        seen.update(view.turned)
        self.cards = [card for card in PACK if card not in seen]

        self.voids: list[set[Suit]] = [set() for _ in view.hand_sizes]
        for plays in view.plays_by_trick:
            for seat, card in plays[1:]:
                led = plays[0].card[1]
                # If the rules allow trumping at will, playing a trump does not prove a void in the suit led.
                if card[1] != led and (card[1] != view.trumps or view.rules.follow == "strict"):
                    self.voids[seat].add(led)

    def chance_of_beating(self, seat: int, best: Card, led: Suit) -> float:
        """Return the chance that `seat`, which has yet to play, can beat the winning card `best`."""
        view, ranking = self.view, self.view.ranking
        possible = [card for card in self.cards if card[1] not in self.voids[seat]]
        known = [card for card in self._with_dealer if seat == view.dealer and card[1] not in self.voids[seat]]

        def holds_any(cards: list[Card]) -> float:
            if any(card in cards for card in known):
                return 1
            return 1 - chance_of_none(len(cards), len(possible), view.hand_sizes[seat] - len(known))

        better = [card for card in possible + known if ranking.beats(card, best)]
        in_suit = holds_any([card for card in better if card[1] == led])
        by_trumping = holds_any([card for card in better if card[1] != led])
        if view.rules.follow == "strict":
            by_trumping *= 1 - holds_any([card for card in possible + known if card[1] == led])
            return min(1, in_suit + by_trumping)
        return 1 - (1 - in_suit) * (1 - by_trumping)
