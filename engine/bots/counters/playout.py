"""Plays out a hand of counters on bit sets. tests/engine/test_counter_search.py checks it against the engine."""

from typing import NamedTuple

from engine.bots.counters.layout import Layout
from engine.bots.counters.tactics import tactics_by_seat
from engine.bots.search.bitsets import Cards


class Position(NamedTuple):
    """A position holds everything that affects the rest of a hand, except the cards that each seat holds."""

    layout: Layout
    scores: tuple[int, ...]
    #: The seat that led to the trick, or is to lead.
    leader: int
    #: The cards that nobody has seen played or discarded, and the cards that each seat has shown that it lacks.
    live: Cards
    voids: tuple[Cards, ...]
    #: The cards in each side's tricks.
    won: tuple[Cards, ...]
    #: The seats that have played to the trick, each with its card.
    trick: tuple[tuple[int, Cards], ...] = ()


def play_out(
    position: Position, held: list[Cards], first: Cards = 0, log: list[Cards] | None = None
) -> tuple[tuple[int, ...], list[Cards]]:
    """Play the hand by each seat's tactics, from the card `first` if it is given, until it ends or pegging wins.

    Return the scores and the cards in each side's tricks. Each card played is appended to `log`. The search spends most
    of its time in this loop, so it is written for speed.
    """
    layout, scores, seat, live, voids_before, won_before, trick = position
    rules, trumps, tactics = layout.rules, layout.trumps, tactics_by_seat(layout)
    suit_at, beaten_by, worth, points = layout.suit_at, layout.beaten_by, layout.worth, layout.points
    players, sides, undertrump, target = rules.players, len(scores), rules.undertrump, rules.winning_score
    may_trump, pegging = trumps if rules.follow == "or-trump" else 0, rules.scoring == "pegging"
    hands = [hand & layout.playable for hand in held]
    voids, won, totals, live = list(voids_before), list(won_before), list(scores), live & layout.playable
    # Cards already in the trick go back to their hands and are replayed, so that the loop always starts at a lead.
    forced = [first] if first else []
    for player, card in reversed(trick):
        hands[player] |= card
        forced.append(card)
    followers = range(players - 2, -1, -1)

    while any(hands):
        while not (hand := hands[seat]):
            voids[seat], seat = trumps, (seat + 1) % players
        if forced:
            pot = best = forced.pop()
        else:
            pot = best = tactics[seat].choose_lead(hand, live & ~hand, voids) if hand & hand - 1 else hand
        hands[seat] = hand ^ best
        winner, at = seat, best.bit_length()
        led, beating, stake, pegs = suit_at[at], beaten_by[at], worth[at], points[at]
        if log is not None:
            log.append(best)
        for to_come in followers:
            seat = (seat + 1) % players
            if not (hand := hands[seat]):
                voids[seat] = trumps
                continue
            if forced:
                card = forced.pop()
            else:
                card = hand & (led | may_trump) if hand & led else hand
                if not undertrump and led != trumps and hand & ~trumps:
                    card &= beating | ~trumps
                if card & card - 1:  # More than one card is legal.
                    ours, out = (seat - winner) % sides == 0, live & ~(hand | pot)
                    card = tactics[seat].choose_follow(card, best, led, ours, stake, to_come, out, voids)
            hands[seat] = hand ^ card
            pot |= card
            at = card.bit_length()
            stake += worth[at]
            pegs += points[at]
            if not card & (led | may_trump):
                voids[seat] |= led
            if card & beating:
                best, winner, beating = card, seat, beaten_by[at]
            if log is not None:
                log.append(card)
        seat, side = winner, winner % sides
        won[side] |= pot
        live &= ~pot
        if pegging:
            totals[side] += pegs
            if totals[side] >= target:
                break
    return tuple(totals), won
