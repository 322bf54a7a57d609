"""Which card a player would pick at a glance. It sees its own hand and the table, never another hand."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from engine.bots.search.bitsets import HONOURS, OF_RANK, SUIT_AT, Cards, lowest
from engine.bots.search.card_values import BIG, CardValues


class Style(NamedTuple):
    """Where reasonable players differ. The defaults did best in self-play on duplicate deals."""

    #: How many more pips it wants in a trick before it will spend a trump.
    thrift: int = 0
    #: The lowest plain card that it leads in the hope of winning.
    leads_from: str = "J"
    #: It wins with a high card to bank its pips, leads low from long trumps, and discards a Ten sooner than lose it.
    crafty: bool = True


#: The search's own side plays in the first. Opponents get any, so that it does not count on one way of playing.
STYLES = tuple(Style(*traits) for traits in product((0, 1, 3), "JKK", (True, False, False)))


class Tactics:
    """`out` is always the cards that might yet be in another hand, and `stake` the worth of the trick so far."""

    def __init__(self, values: CardValues, style: Style) -> None:
        rules, self.values = values.rules, values
        pegging, strict = rules.scoring == "pegging", rules.follow == "strict"
        self._crafty, self._leads_low_trumps = style.crafty, style.crafty and not pegging
        self._hopeful = -lowest(OF_RANK[style.leads_from])
        self._ruffs_last_for = 1 + style.thrift + (rules.players > 2) + 3 * (pegging or not strict)
        #: A partner's plain card is trusted to hold while fewer than this many higher ones are out.
        self._trusts = 0 if not strict else 1 if pegging else 3
        self._ruffs_with_prizes = strict and not pegging

    def kept(self, hand: Cards) -> Cards:
        """The hand cut down to its size. Low cards go before high ones, and trumps last."""
        values = self.values
        for _ in range(hand.bit_count() - values.rules.hand_size):
            plain = hand & values.plain
            spare = plain & (values.big if self._crafty else ~values.big) or plain or hand & values.blank or hand
            hand ^= spare & -spare
        return hand

    def lead(self, hand: Cards, out: Cards) -> Cards:
        values = self.values
        if trumps := hand & values.trumps:
            at = trumps.bit_length()
            if 1 << at - 1 & HONOURS and not values.beaten_by[at] & out and out & values.trumps & values.big:
                return 1 << at - 1
            if trumps.bit_count() >= 3 and self._leads_low_trumps and (small := trumps & values.blank):
                return small & -small
        if spare := hand & values.plain & ~values.big:
            return 1 << spare.bit_length() - 1 if spare & self._hopeful else spare & -spare
        return values.cheapest(hand)

    def early(self, legal: Cards, best: Cards, led: Cards, ours: bool, stake: int, out: Cards) -> Cards:
        """A card with another player still to come. `best` is winning the trick, for this side if `ours`."""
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

    def last(self, legal: Cards, wins: Cards, ours: bool, stake: int) -> Cards:
        """The last card of a trick. `wins` are the legal cards that would take it."""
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
def line_ups(values: CardValues, own_seat: int) -> list[list[Tactics]]:
    """For each of the opponents' styles, the tactics of each seat."""
    rules, picks = values.rules, [Tactics(values, style) for style in STYLES]
    ours = [rules.side_of(seat) == rules.side_of(own_seat) for seat in range(rules.players)]
    return [[picks[0] if on_our_side else theirs for on_our_side in ours] for theirs in picks]
