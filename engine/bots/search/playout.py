"""Plays out and counts a hand on bit sets. tests/engine/test_search.py checks that it agrees with the engine."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.awards import Award, AwardKind, Contract, Tally, add_awards
from engine.bots.search.bitsets import SUIT_AT, Cards, highest
from engine.bots.search.card_values import BYTE, WORTH_SHIFT, CardValues
from engine.bots.search.tactics import Tactics
from engine.rules import Rules


class Position(NamedTuple):
    """A position holds everything that affects the rest of a hand, except the cards that each seat holds."""

    values: CardValues
    scores: tuple[int, ...]
    dealer: int
    turn: int
    #: The cards that nobody has seen played or turned up.
    live: Cards
    #: For each side: the cards in its tricks, their pips, and the cards that it has played or discarded.
    won: tuple[Cards, ...]
    pips: tuple[int, ...]
    spent: tuple[Cards, ...]
    trick: tuple[Cards, ...] = ()
    after_run: bool = False


class PlayoutCount(NamedTuple):
    """A playout ends with these scores, and with the side that took each award, or None where no side did."""

    scores: tuple[int, ...]
    game: int | None = None
    high: int | None = None
    low: int | None = None
    jack: int | None = None
    hung: bool = False
    don: int | None = None


def play_out(
    position: Position, held: list[Cards], tactics: Sequence[Tactics], first: Cards = 0, log: list[Cards] | None = None
) -> PlayoutCount:
    """Play the hand to its end by each seat's tactics, starting with the card `first` if it is given.

    Each card played is appended to `log`. The search spends most of its time in this loop, so it is written for speed.
    """
    values, scores, _, seat, live, won_before, pips_before, spent, trick, _ = position
    rules, trumps, beaten_by, tallies = values.rules, values.trumps, values.beaten_by, values.tallies
    players, sides, undertrump = rules.players, len(scores), rules.undertrump
    may_trump = trumps if rules.follow == "or-trump" else 0
    hands, won, pips = held.copy(), list(won_before), list(pips_before)
    # Cards already in the trick go back to their hands and are replayed, so that the loop always starts at a lead.
    forced = [first] if first else []
    for card in reversed(trick):
        seat = (seat - 1) % players
        hands[seat] |= card
        forced.append(card)
    followers = range(players - 2, -1, -1)

    while hand := hands[seat]:
        if forced:
            pot = best = forced.pop()
        else:
            pot = best = tactics[seat].choose_lead(hand, live & ~hand) if hand & hand - 1 else hand
        hands[seat] = hand ^ best
        winner, at = seat, best.bit_length()
        led, beating, tally = SUIT_AT[at], beaten_by[at], tallies[at]
        if log is not None:
            log.append(best)
        for seats_to_come in followers:
            seat = (seat + 1) % players
            hand = hands[seat]
            if forced:
                card = forced.pop()
            else:
                card = hand & (led | may_trump) if hand & led else hand
                if not undertrump and led != trumps and hand & ~trumps:
                    card &= beating | ~trumps
                if card & card - 1:  # More than one card is legal.
                    ours, stake = (seat - winner) % sides == 0, tally >> WORTH_SHIFT
                    if seats_to_come:
                        card = tactics[seat].choose_early_card(card, best, led, ours, stake, live & ~(hand | pot))
                    else:
                        card = tactics[seat].choose_last_card(card, card & beating, ours, stake)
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

    dealt = list(spent)
    for seat, hand in enumerate(held):
        dealt[seat % sides] |= hand
    return _count(position, scores, pips, won, dealt)


def settle(rules: Rules, count: PlayoutCount, contract: Contract | None) -> Tally:
    """Add a count's awards to its scores with the engine's `add_awards`, unless a kick has already won the game."""
    if max(count.scores) >= rules.winning_score:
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
    if not trumps:
        return PlayoutCount(scores, game)
    top = highest(trumps)
    jack = _side_with(values.jack, won) if trumps & values.jack else None
    don = None
    if rules.don == "second-highest":
        don = _side_with(highest(trumps ^ top), won)
    elif rules.don and position.after_run:
        don = _side_with(top, won)
    low = _side_with(trumps & -trumps, dealt if rules.low_to == "holder" else won)
    hung = jack is not None and not dealt[jack] & values.jack
    return PlayoutCount(scores, game, _side_with(top, dealt), low, jack, hung, don)


def _side_with(card: Cards, by_side: list[Cards]) -> int | None:
    for side, cards in enumerate(by_side):
        if cards & card:
            return side
    return None
