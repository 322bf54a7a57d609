"""Hints tell a player what to do next, and why."""

import random
from typing import NamedTuple

from engine.actions import DISCARD, Action, IllegalAction
from engine.bots.coach import reasons
from engine.bots.coach.comparison import Comparison
from engine.bots.search.candidates import candidate_actions
from engine.bots.search.race import ChoiceRace
from engine.cards import Card
from engine.hand import Play
from engine.phases.discards import discardable_cards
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
    return bool(view.legal or view.to_discard)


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
    assert view.seat is not None
    chosen, due, own_seat = [], view.to_discard, view.seat
    for _ in range(due):
        allowed = discardable_cards(view.rules, view.cards, view.trumps)
        view = view._replace(to_act=own_seat, legal=tuple(DISCARD[card] for card in allowed))
        race = ChoiceRace(view, candidate_actions(view), rng)
        race.run(2 * _EFFORT / due)
        chosen.append(card := race.leader.card)
        view = view._replace(
            cards=tuple(kept for kept in view.cards if kept != card),
            discards=(*view.discards, card),
            shown_discards=(*view.shown_discards, Play(own_seat, card)) if view.draw else (),
            hand_sizes=tuple(size - (seat == own_seat) for seat, size in enumerate(view.hand_sizes)),
        )
    advice = f"Discard {reasons.list_cards(view.ranking.sort(chosen))}."
    return Hint(tuple(DISCARD[card] for card in chosen), advice, _explain_discards(view, chosen))


def _explain_discards(view: View, discards: list[Card]) -> str:
    """Return the reason for some discards. `view` is the seat's view once they have been made."""
    if view.draw:
        if any(card in view.rules.counters(view.trumps) for card in discards):
            return "There are too many cards that score to keep them all, so the least needed must go."
        return "That keeps every card that scores, and the highest trumps."
    trumps = len(view.ranking.trumps_in(view.cards))
    if trumps and not view.ranking.trumps_in(discards):
        return f"That keeps {'the one' if trumps == 1 else 'every'} trump, and the cards most likely to bring in Game."
    return "That keeps the cards most likely to win tricks."
