"""Hints tell a player what to do next, and why."""

import random
from dataclasses import replace
from typing import NamedTuple

from engine.actions import DISCARD, Action, IllegalAction
from engine.bots.coach import reasons
from engine.bots.coach.comparison import Comparison
from engine.bots.search.candidates import candidate_actions
from engine.bots.search.race import ChoiceRace
from engine.cards import sort_cards
from engine.seat_view import View

#: The search plays this many simulated cards to find the best choice, and as many to compare it with the runner-up.
_EFFORT = 40_000


class Hint(NamedTuple):
    #: One action, or all the discards that are due.
    actions: tuple[Action, ...]
    advice: str
    reason: str


def can_advise(view: View) -> bool:
    """Return whether it is the seat's turn, or the seat has discards to choose. It may choose those out of turn."""
    return bool(view.legal) or (view.phase == "discard" and len(view.cards) > view.rules.hand_size)


def hint(view: View, seed: int | None = None) -> Hint:
    """Return a hint that uses only the view."""
    if not can_advise(view):
        raise IllegalAction("It is not this seat's turn.")
    rng = random.Random(seed)
    if view.phase == "discard":
        return _hint_discards(view, rng)
    race = ChoiceRace(view, candidate_actions(view), rng)
    race.run(_EFFORT)
    best = race.leader
    advice = reasons.describe_action(view, best)
    advice = f"{advice[0].upper()}{advice[1:]}."
    if len(view.legal) == 1:
        return Hint((best,), advice, "The rules allow nothing else.")
    rival = race.runner_up or next(action for action in view.legal if action != best)
    comparison = Comparison(view, best, rival, rng)
    comparison.run(_EFFORT)
    mean, error = comparison.gap
    explain_gap = reasons.explain_gain if mean > max(2 * error, 0.005) else reasons.explain_close_call
    return Hint((best,), advice, f"{reasons.explain_action(view, best)} {explain_gap(comparison)}")


def _hint_discards(view: View, rng: random.Random) -> Hint:
    chosen, due = [], len(view.cards) - view.rules.hand_size
    for _ in range(due):
        view = replace(view, to_act=view.seat, legal=tuple(DISCARD[card] for card in view.cards))
        race = ChoiceRace(view, candidate_actions(view), rng)
        race.run(2 * _EFFORT / due)
        chosen.append(card := race.leader.card)
        view = replace(
            view,
            cards=tuple(kept for kept in view.cards if kept != card),
            discards=(*view.discards, card),
            hand_sizes=tuple(size - (seat == view.seat) for seat, size in enumerate(view.hand_sizes)),
        )
    trumps = sum(card[1] == view.trumps for card in view.cards)
    reason = "That keeps the cards most likely to win tricks"
    if trumps and not any(card[1] == view.trumps for card in chosen):
        reason = f"That keeps {'the one' if trumps == 1 else 'every'} trump, and the cards most likely to bring in Game"
    advice = f"Discard {reasons.list_cards(sort_cards(chosen))}."
    return Hint(tuple(DISCARD[card] for card in chosen), advice, f"{reason}.")
