"""The tricks and the count, on bits. A property test holds this form of the rules to the engine."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.awards import Award, AwardKind, Contract, Tally, add_awards
from engine.bots.search.bitsets import SUIT_AT, Cards, highest
from engine.bots.search.card_values import BYTE, PEGS_SHIFT, WORTH_SHIFT, CardValues
from engine.bots.search.tactics import Tactics
from engine.rules import Rules


class Position(NamedTuple):
    """All that bears on the rest of a hand, apart from who holds what."""

    values: CardValues
    scores: tuple[int, ...]
    dealer: int
    turn: int
    #: The cards that nobody has seen played or turned up.
    live: Cards
    #: By side: the cards in its tricks, their pips, and the cards that it has played or discarded.
    won: tuple[Cards, ...]
    pips: tuple[int, ...]
    spent: tuple[Cards, ...]
    trick: tuple[Cards, ...] = ()
    after_run: bool = False


class PlayoutCount(NamedTuple):
    """The scores after the last trick, and the side that took each award, if any did."""

    scores: tuple[int, ...]
    game: int | None = None
    high: int | None = None
    low: int | None = None
    jack: int | None = None
    hung: bool = False
    don: int | None = None


def play_out(
    position: Position, held: list[Cards], picks: Sequence[Tactics], first: Cards = 0, log: list[Cards] | None = None
) -> PlayoutCount:
    """Finish the hand by each seat's tactics, from the card `first` if one is given. `log` gathers the cards played."""
    values, scores, _, seat, live, won_before, pips_before, spent, trick, _ = position
    rules, trumps, beaten_by, tallies = values.rules, values.trumps, values.beaten_by, values.tallies
    players, sides, undertrump = rules.players, len(scores), rules.undertrump
    may_trump = trumps if rules.follow == "or-trump" else 0
    hands, won, pips = held.copy(), list(won_before), list(pips_before)
    # The cards already on the table are played again, which leaves one path through the loop.
    forced = [first] if first else []
    for card in reversed(trick):
        seat = (seat - 1) % players
        hands[seat] |= card
        forced.append(card)
    followers = range(players - 2, -1, -1)

    while hand := hands[seat]:
        pot = best = forced.pop() if forced else picks[seat].lead(hand, live & ~hand) if hand & hand - 1 else hand
        hands[seat] = hand ^ best
        winner, at = seat, best.bit_length()
        led, beating, tally = SUIT_AT[at], beaten_by[at], tallies[at]
        if log is not None:
            log.append(best)
        for left in followers:
            seat = (seat + 1) % players
            hand = hands[seat]
            if forced:
                card = forced.pop()
            else:
                card = hand & (led | may_trump) if hand & led else hand
                if not undertrump and led != trumps and hand & ~trumps:
                    card &= beating | ~trumps
                if card & card - 1:
                    ours, stake = (seat - winner) % sides == 0, tally >> WORTH_SHIFT
                    if left:
                        card = picks[seat].early(card, best, led, ours, stake, live & ~(hand | pot))
                    else:
                        card = picks[seat].last(card, card & beating, ours, stake)
            hands[seat] = hand ^ card
            pot |= card
            at = card.bit_length()
            tally += tallies[at]
            if card & beating:
                best, winner, beating = card, seat, beaten_by[at]
            if log is not None:
                log.append(card)
        seat, side = winner, winner % sides
        won[side] |= pot
        pips[side] += tally & BYTE
        live &= ~pot
        if pegs := tally >> PEGS_SHIFT & BYTE:
            scores = (*scores[:side], scores[side] + pegs, *scores[side + 1 :])
            if scores[side] >= rules.target:
                return PlayoutCount(scores)

    dealt = list(spent)
    for seat, hand in enumerate(held):
        dealt[seat % sides] |= hand
    return _count(position, scores, pips, won, dealt)


def settle(rules: Rules, count: PlayoutCount, contract: Contract | None) -> Tally:
    """Add a count to its scores, by the engine's own order of counting."""
    if max(count.scores) >= rules.target:
        return Tally(count.scores, count.scores.index(max(count.scores)), ())
    taken: tuple[tuple[AwardKind, int | None, int], ...] = (
        ("high", count.high, 1),
        ("low", count.low, 1),
        ("jack", count.jack, rules.hang_jack if count.hung else 1),
        ("game", count.game, rules.game_points),
        ("don", count.don, 1),
    )
    awards = [Award(kind, side, points) for kind, side, points in taken if side is not None]
    return add_awards(rules, count.scores, awards, contract)


def _count(
    position: Position, scores: tuple[int, ...], pips: list[int], won: list[Cards], dealt: list[Cards]
) -> PlayoutCount:
    values, rules = position.values, position.values.rules
    most = max(pips)
    if rules.game_tie == "non-dealer" and pips.count(most) > 1:
        pips[position.dealer % len(pips)] = -1
    game = pips.index(most) if pips.count(most) == 1 else None

    trumps = sum(dealt) & values.trumps
    if not trumps or rules.scoring == "pegging":
        return PlayoutCount(scores, game)
    top = highest(trumps)
    jack = _side_with(values.jack, won) if trumps & values.jack else None
    don = None
    if rules.don == "second-highest":
        don = _side_with(highest(trumps ^ top), won)
    elif rules.don and position.after_run:
        don = _side_with(top, won)
    low = _side_with(trumps & -trumps, dealt if rules.low_to == "holder" else won)
    return PlayoutCount(
        scores, game, _side_with(top, dealt), low, jack, jack is not None and not dealt[jack] & values.jack, don
    )


def _side_with(card: Cards, by_side: list[Cards]) -> int | None:
    for side, cards in enumerate(by_side):
        if cards & card:
            return side
    return None
