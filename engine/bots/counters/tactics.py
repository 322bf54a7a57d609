"""Quick rules of thumb for playing a card in a game of counters. They use only what that seat could see."""

from collections.abc import Sequence
from functools import lru_cache

from engine.bots.counters.layout import BIG, Layout, cached_layout
from engine.bots.search.bitsets import Cards, highest, lowest
from engine.cards import Card
from engine.phases.tricks import best_play
from engine.seat_view import View

#: A player expects a plain suit to be trumped once no more than this many of its cards are unseen.
_SHORT_SUIT = 3


class Tactics:
    """Tactics choose one seat's cards.

    In each method `out` is the cards that another seat might hold, and `voids` has the cards that each seat has shown
    that it lacks.
    """

    def __init__(self, layout: Layout, seat: int) -> None:
        self._layout, rules = layout, layout.rules
        others = [(seat + step) % rules.players for step in range(1, rules.players)]
        #: The opponents who have yet to play, by how many seats have.
        self._rivals = [
            [other for other in others[:to_come] if rules.side_of(other) != rules.side_of(seat)]
            for to_come in range(rules.players)
        ]
        self._partner_follows = [to_come > len(rivals) for to_come, rivals in enumerate(self._rivals)]
        self._trumps_at_will = rules.follow == "or-trump"

    def choose_discard(self, hand: Cards) -> Cards:
        layout = self._layout
        return lowest(hand & ~layout.counters) or layout.cheapest(hand)

    def choose_lead(self, hand: Cards, out: Cards, voids: Sequence[Cards]) -> Cards:
        layout = self._layout
        trumps, prizes = layout.trumps, layout.prizes
        theirs = ruffed = 0
        for rival in self._rivals[-1]:
            theirs |= (possible := out & ~voids[rival])
            if possible & trumps:
                ruffed |= layout.plain if self._trumps_at_will else voids[rival]
        masters = hand & trumps & -(1 << theirs.bit_length())
        # Drawing trumps catches the opponents' prizes, lets a partner drop one, or clears the way for the seat's own.
        if masters and theirs & trumps and (out | hand ^ masters) & trumps & prizes:
            return highest(masters)
        quiet = 0
        for suit in layout.suits[:-1]:
            if (held := hand & suit) and not suit & ruffed:
                if held > theirs & suit and (out | held) & suit & prizes:
                    return highest(held)
                if not held & prizes:
                    quiet |= held
        return layout.cheapest(quiet or hand)

    def choose_follow(
        self,
        legal: Cards,
        best: Cards,
        led: Cards,
        ours: bool,
        stake: int,
        to_come: int,
        out: Cards,
        voids: list[Cards],
    ) -> Cards:
        """Choose a card for a trick that `best` is winning and that is worth `stake`, with `to_come` seats to follow.

        `ours` says whether `best` belongs to the seat's own side.
        """
        layout, threats = self._layout, 0
        prizes, beating = layout.prizes, layout.beaten_by[best.bit_length()]
        for rival in self._rivals[to_come]:
            possible = out & ~voids[rival]
            may_trump = self._trumps_at_will or (possible & led).bit_count() <= _SHORT_SUIT
            threats |= possible & beating if may_trump else possible & beating & led
        if ours and not threats:
            # A trump that nothing can beat any longer is kept, to win a trick of its own.
            gifts = legal & prizes & (layout.plain | (1 << out.bit_length()) - 1)
            return layout.richest(gifts) if gifts else layout.cheapest(legal)
        if not (wins := legal & beating):
            return layout.cheapest(legal)
        sure = wins & -(1 << threats.bit_length())
        if sure & prizes:
            return layout.richest(sure & prizes)
        if sure and (stake or sure & layout.plain or (self._partner_follows[to_come] and out & led & prizes)):
            return sure & -sure
        if spare := wins & ~prizes:
            if stake >= BIG:
                return highest(spare)
            # Playing above a prize stops an opponent from winning the trick with it.
            if (exposed := threats & layout.big_prizes) and (covers := spare & -(1 << exposed.bit_length())):
                return covers & -covers
        throw = layout.cheapest(legal)
        return sure & -sure if sure and throw & prizes else throw


@lru_cache(maxsize=256)
def tactics_by_seat(layout: Layout) -> list[Tactics]:
    return [Tactics(layout, seat) for seat in range(layout.rules.players)]


def cards_gone(view: View, layout: Layout) -> Cards:
    """Return the cards that everyone has seen played or discarded."""
    return layout.to_bits(card for plays in (*view.plays_by_trick, view.shown_discards) for _, card in plays)


def shown_voids(view: View, layout: Layout) -> list[Cards]:
    """Return, for each seat, the cards that the rules prove it not to hold."""
    rules, trumps = view.rules, layout.trumps
    voids = [trumps if seat in view.out else 0 for seat in range(rules.players)]
    for plays in filter(None, view.plays_by_trick):
        best = layout.bit[plays[0].card]
        led = layout.suit_at[best.bit_length()]
        for seat, text in plays[1:]:
            card = layout.bit[text]
            if not card & (led | trumps * (rules.follow == "or-trump")):
                voids[seat] |= led
            if card & layout.beaten_by[best.bit_length()]:
                best = card
            elif not rules.undertrump and led != trumps and card & trumps:
                voids[seat] |= layout.plain
    return voids


def usual_card(view: View) -> Card:
    """Return the card that the tactics would play or discard for the seat to act. Trumps must have been made."""
    assert view.to_act is not None
    assert view.trumps is not None
    rules, seat, layout = view.rules, view.to_act, cached_layout(view.rules, view.trumps)
    tactics, legal = tactics_by_seat(layout)[seat], layout.to_bits(action.card for action in view.legal)
    if view.phase == "discard":
        return layout.to_card(tactics.choose_discard(legal))
    out, voids = layout.playable & ~(cards_gone(view, layout) | layout.to_bits(view.cards)), shown_voids(view, layout)
    if not view.trick:
        return layout.to_card(tactics.choose_lead(legal, out, voids))
    best, places = best_play(view.trick, view.ranking), [layout.bit[card].bit_length() for _, card in view.trick]
    ours, to_come = rules.side_of(best.seat) == rules.side_of(seat), (view.trick[0].seat - seat - 1) % rules.players
    led, stake = layout.suit_at[places[0]], sum(layout.worth[at] for at in places)
    return layout.to_card(tactics.choose_follow(legal, layout.bit[best.card], led, ours, stake, to_come, out, voids))
