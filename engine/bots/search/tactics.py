"""Quick rules of thumb for playing a card in a simulated hand. They use only what that seat could see."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from engine.bots.search.bitsets import HONOURS, OF_RANK, SUIT_AT, Cards, lowest
from engine.bots.search.card_values import BIG, CardValues


class Style(NamedTuple):
    """A style holds the habits in which reasonable players differ. The defaults did best in self-play."""

    #: How many extra pips the player wants in a trick before spending a trump on it.
    thrift: int = 0
    #: The lowest rank of plain card that the player leads in the hope of winning the trick.
    leads_from: str = "J"
    #: Whether the player adds pips to a trick that is already safe, leads a low trump when holding three or more, and
    #: discards plain Tens.
    crafty: bool = True


#: The bot's own side always plays in the first style. Its opponents change style with each simulated deal, so that the
#: bot's choice does not rely on one style. A value is repeated to make it more common.
STYLES = tuple(Style(*traits) for traits in product((0, 1, 3), "JKK", (True, False, False)))


class Tactics:
    """Tactics choose one seat's cards.

    In each method `out` is the cards that another seat might hold, `stake` is the worth of the trick so far, and `ours`
    says whether the seat's own side is winning the trick.
    """

    def __init__(self, values: CardValues, style: Style) -> None:
        rules, self.values = values.rules, values
        strict = rules.follow == "strict"
        self._crafty = style.crafty
        self._hopeful = -lowest(OF_RANK[style.leads_from])
        self._ruffs_last_for = 1 + style.thrift + (rules.players > 2) + 3 * (not strict)
        #: A partner's plain card is expected to win while fewer than this many higher cards of its suit are unseen.
        self._trusts = 3 if strict else 0
        self._ruffs_with_prizes = strict

    def keep_after_discarding(self, hand: Cards) -> Cards:
        """Return the cards that are kept after discarding to the hand size. Trumps are the last to go."""
        values = self.values
        for _ in range(hand.bit_count() - values.rules.hand_size):
            plain = hand & values.plain
            spare = plain & (values.big if self._crafty else ~values.big) or plain or hand & values.blank or hand
            hand ^= spare & -spare
        return hand

    def choose_lead(self, hand: Cards, out: Cards) -> Cards:
        values = self.values
        if trumps := hand & values.trumps:
            at = trumps.bit_length()
            if 1 << at - 1 & HONOURS and not values.beaten_by[at] & out and out & values.trumps & values.big:
                return 1 << at - 1
            if trumps.bit_count() >= 3 and self._crafty and (small := trumps & values.blank):
                return small & -small
        if spare := hand & values.plain & ~values.big:
            return 1 << spare.bit_length() - 1 if spare & self._hopeful else spare & -spare
        return values.cheapest(hand)

    def choose_early_card(self, legal: Cards, best: Cards, led: Cards, ours: bool, stake: int, out: Cards) -> Cards:
        """Choose a card when another seat has yet to play. `best` is the card that is winning the trick."""
        values, at = self.values, best.bit_length()
        beating, trumps = values.beaten_by[at], values.trumps
        if ours and (beating & out & SUIT_AT[at]).bit_count() < (2 if best & trumps else self._trusts):
            gifts = legal & values.big if best & trumps else legal & values.big & values.plain
            return values.richest(gifts) if gifts else values.cheapest(legal)
        wins = legal & beating
        if following := wins & led & ~values.big:
            top = 1 << following.bit_length() - 1
            if stake >= BIG or (led != trumps and top & HONOURS):
                return top
            if led != trumps and not ours:
                return following & -following
        if led != trumps and (ruffs := wins & trumps):
            if ruffs & values.big and self._ruffs_with_prizes:
                return values.richest(ruffs)
            if stake >= (BIG if ours else 3):
                small = ruffs & ~values.big or ruffs
                return small & -small
        return values.cheapest(legal)

    def choose_last_card(self, legal: Cards, wins: Cards, ours: bool, stake: int) -> Cards:
        """Choose the last card of a trick. `wins` are the legal cards that would take it."""
        values = self.values
        safe = legal if ours else wins
        plain = safe & values.plain
        if big := safe & values.big & (values.plain | values.jack if plain else safe):
            return values.richest(big)
        if plain & ~values.blank and self._crafty:
            return values.richest(plain)
        if plain:
            return plain & -plain
        throw = values.cheapest(legal)
        if ours or not wins:
            return throw
        worth_winning = 1 if throw & values.trumps else self._ruffs_last_for
        return values.cheapest(wins) if stake + values.worth[throw.bit_length()] >= worth_winning else throw


@lru_cache(maxsize=256)
def tactics_by_style(values: CardValues, own_seat: int) -> list[list[Tactics]]:
    """Return every seat's tactics, once for each style that the opponents of `own_seat` might play in."""
    rules, tactics = values.rules, [Tactics(values, style) for style in STYLES]
    ours = [rules.side_of(seat) == rules.side_of(own_seat) for seat in range(rules.players)]
    return [[tactics[0] if on_our_side else theirs for on_our_side in ours] for theirs in tactics]
