"""Works out who took each award of a finished hand, and what a trick pegs."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from engine.awards import Award, AwardKind
from engine.cards import PIPS, SUITS, Card, Suit
from engine.hand import Hand, Play, Trick
from engine.rules import Rules

# Finding an award again is several times quicker than making it.
_award = lru_cache(maxsize=4096)(Award)


def points_in_count(rules: Rules) -> int:
    """Return the most points that the tricks of one hand can give to all the sides together, with no muck carried."""
    game = rules.game_points * rules.has_game
    if rules.scoring == "all-fours":
        return 2 + rules.hang_jack + game + bool(rules.don)
    return sum(rules.counters("S").values()) + game


def points_in_hand(rules: Rules) -> int:
    """Return a number of points that all the sides together cannot exceed in one hand, with any kicks and gift."""
    if rules.trumps_by != "turn-up":
        return points_in_count(rules)
    kicks = sum(len(SUITS) * points for _, points in rules.kick_points)
    return points_in_count(rules) + kicks + (rules.sides - 1 if rules.gift_to == "opponents" else 1)


def peg_trick(rules: Rules, trick: Trick, trumps: Suit | None) -> Award | None:
    """Return the award that a trick pegs for its winner, or None if no card in it scores."""
    counters = rules.counters(trumps)
    values = {card: counters[card] for _, card in trick.plays if card in counters}
    if not values:
        return None
    cards = tuple(sorted(values, key=values.__getitem__, reverse=True))
    return Award("peg", rules.side_of(trick.winner), sum(values.values()), trick.winner, cards[0], cards)


def pips_won(rules: Rules, tricks: Iterable[Trick]) -> tuple[int, ...]:
    """Return the pips that each side has won towards Game."""
    pips = [0] * rules.sides
    for plays, winner in tricks:
        side = rules.side_of(winner)
        for _, card in plays:
            pips[side] += PIPS[card]
    return tuple(pips)


def find_hung_jack(rules: Rules, trick: Trick, trumps: Suit | None) -> Play | None:
    """Return the play of the Jack of trumps if another side captured it in this trick and the rules score a Jack."""
    jack = next((play for play in trick.plays if play.card == f"J{trumps}"), None)
    lost = jack is not None and rules.side_of(jack.seat) != rules.side_of(trick.winner)
    return jack if lost and rules.scoring == "all-fours" else None


def count_hand(rules: Rules, hand: Hand, carried: int = 0) -> tuple[Award, ...]:
    """Return the awards of a finished hand in counting order, leaving out any that nobody took."""
    game = tuple(_game_award(rules, hand, carried)) if rules.has_game else ()
    if rules.scoring == "pegging":
        return game
    dealt_to = {card: seat for seat, card in hand.discards}
    won_by: dict[Card, int] = {}
    for plays, winner in hand.tricks:
        for seat, card in plays:
            dealt_to[card], won_by[card] = seat, winner
    order = rules.ranking(hand.trumps).trump_cards
    low_goes_to = dealt_to if rules.low_to == "holder" else won_by

    def award(kind: AwardKind, card: Card | None, seats: dict[Card, int], points: int = 1) -> Iterator[Award]:
        if card in seats:
            yield _award(kind, rules.side_of(seats[card]), points, seats[card], card)

    if rules.scoring == "counters":
        counted = [
            _award("counter", rules.side_of(taker), points, taker, card)
            for card, points in rules.counters(hand.trumps).items()
            if (taker := (low_goes_to if card == order[0] else won_by).get(card)) is not None
        ]
        return (*counted, *game)
    if not (trumps := tuple([card for card in order if card in dealt_to])):
        return game
    jack = f"J{hand.trumps}"
    hung = jack in won_by and rules.side_of(won_by[jack]) != rules.side_of(dealt_to[jack])
    return (
        *award("high", trumps[-1], dealt_to),
        *award("low", trumps[0], low_goes_to),
        *(award("hang-jack", jack, won_by, rules.hang_jack) if hung else award("jack", jack, won_by)),
        *game,
        *award("don", _don_card(rules, hand, trumps), won_by),
    )


def carried_after(rules: Rules, carried: int, taken: Iterable[Award]) -> int:
    """Return the points that are carried to the next hand's muck, after a hand in which these awards were taken."""
    if not rules.carry_game or any(award.kind == "game" for award in taken):
        return 0
    return carried + rules.game_points


def _game_award(rules: Rules, hand: Hand, carried: int) -> Iterator[Award]:
    pips = pips_won(rules, hand.tricks)
    leaders = [side for side, total in enumerate(pips) if total == max(pips)]
    if len(leaders) > 1 and rules.game_tie == "non-dealer":
        leaders = [side for side in leaders if side != rules.side_of(hand.dealer)]
    if len(leaders) == 1:
        yield Award("game", leaders[0], rules.game_points + carried)


def _don_card(rules: Rules, hand: Hand, trumps_dealt: tuple[Card, ...]) -> Card | None:
    if rules.don == "second-highest" and len(trumps_dealt) > 1:
        return trumps_dealt[-2]
    if rules.don == "high-after-run" and hand.trumps != hand.turned[0][1]:
        return trumps_dealt[-1]
    return None
