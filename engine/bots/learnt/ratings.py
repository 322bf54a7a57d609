"""Rates the actions in a seat's view, in the games that the networks were trained on."""

from dataclasses import replace
from functools import lru_cache

from engine.actions import BEG, DISCARD, GIVE, PLAY, RUN, STAND, TAKE, Action
from engine.bots.learnt.features import KEEP, REFUSE, Kind, describe_option, describe_position, find_surroundings
from engine.bots.learnt.knowledge import LONGEST_NEED, Knowledge, Trail, TrickSoFar, discard_options, extend_trail
from engine.bots.learnt.network import load_networks
from engine.bots.search.bitsets import ALL, BIT, OF_SUIT, Cards, split_bits, to_bits, to_card
from engine.cards import PIPS
from engine.hand import Play
from engine.phases.tricks import best_play
from engine.rules import Rules
from engine.scoring import pips_won
from engine.seat_view import View

_TRAINED_ON = (Rules(), Rules(players=4, partnerships=True))
#: These rules may differ from those of training. The networks are told of them, or they hardly change what is best.
_FREE = (
    "target",
    "hands",
    "extra_hands",
    "take_turn_up",
    "stand_needs_trump",
    "gift_needs_trump",
    "gift_to",
    "redeal_by",
)
_CALLS = {STAND: KEEP, GIVE: KEEP, BEG: REFUSE, RUN: REFUSE}


@lru_cache(maxsize=64)
def is_trained_for(rules: Rules) -> bool:
    return replace(rules, **{name: getattr(_TRAINED_ON[0], name) for name in _FREE}) in _TRAINED_ON


def rate_actions(view: View) -> dict[Action, float]:
    """Return the actions that are worth considering, each with a rating in points."""
    if view.phase == "take-or-leave":
        # A taken card counts for High and Low even if it is then discarded, so taking it never does harm.
        return {TAKE: 0}
    known = read_view(view)
    kind: Kind
    if view.phase == "discard":
        kind = "discard"
        options = {DISCARD[to_card(card)]: card for card in split_bits(discard_options(known.hand, known.trumps))}
    elif view.phase == "play":
        kind, options = "play", {PLAY[action.card]: BIT[action.card] for action in view.legal}
    else:
        kind, options = "call", {action: _CALLS[action] for action in view.legal}
    around = find_surroundings(kind, known)
    ratings = load_networks(view.rules.players)[kind].rate(
        describe_position(kind, known, int.bit_count),
        (describe_option(kind, option, around, int.bit_count) for option in options.values()),
    )
    return dict(zip(options, ratings, strict=True))


def read_view(view: View) -> Knowledge:
    assert view.seat is not None
    rules, seat, side = view.rules, view.seat, view.rules.side_of(view.seat)
    trumps, calls = OF_SUIT[view.turned[-1][1]], [action for _, action in view.calls]
    trails = _read_trails(view, trumps)
    seen = to_bits({*view.cards, *view.discards, *view.turned}) | sum(trail.played for trail in trails)
    needs = [min(rules.winning_score - score, LONGEST_NEED) for score in view.scores]
    pips, taken = pips_won(rules, view.tricks), TAKE in calls or (rules.take_turn_up and not calls)
    return Knowledge(
        hand=to_bits(view.cards),
        discards=to_bits(view.discards),
        unseen=ALL & ~seen,
        trumps=trumps,
        place=(seat - view.dealer - 1) % rules.players,
        our_need=needs[side],
        their_need=needs[1 - side],
        given=GIVE in calls,
        runs=len(view.turned) - 1,
        refused=OF_SUIT[view.turned[0][1]] if RUN in calls else 0,
        taken=BIT[view.turned[0]] if taken else 0,
        our_pips=pips[side],
        their_pips=pips[1 - side],
        won=to_bits(card for plays, winner in view.tricks if rules.side_of(winner) == side for _, card in plays),
        trick=_read_trick(view, view.trick, seat),
        trails=trails[seat:] + trails[:seat],
    )


def _read_trails(view: View, trumps: Cards) -> list[Trail]:
    trails = [Trail()] * view.rules.players
    for plays in view.plays_by_trick:
        for place, (seat, card) in enumerate(plays):
            trick = _read_trick(view, plays[:place], seat)
            trails[seat] = extend_trail(trails[seat], BIT[card], trick, trumps, len(trails))
    return trails


def _read_trick(view: View, plays: tuple[Play, ...], seat: int) -> TrickSoFar:
    if not plays:
        return TrickSoFar()
    best, cards = best_play(plays, view.ranking), [card for _, card in plays]
    ours = view.rules.side_of(best.seat) == view.rules.side_of(seat)
    pips = sum(PIPS[card] for card in cards)
    return TrickSoFar(len(plays), to_bits(cards), pips, OF_SUIT[cards[0][1]], BIT[best.card], ours)
