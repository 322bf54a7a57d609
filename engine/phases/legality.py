"""Lists the actions that are legal for the seat to act, and explains why the others are not."""

from engine.actions import BEG, BID, DISCARD, GIVE, LEAVE, PASS, PLAY, RUN, STAND, TAKE, TRUMPS, Action
from engine.cards import label
from engine.hand import Hand, Phase
from engine.phases import auction, discards, tricks, turn_up
from engine.rules import Rules
from engine.text.prompts import PHASE_PROMPTS

_CALLS: dict[Phase, tuple[Action, ...]] = {
    "stand-or-beg": (STAND, BEG),
    "take-or-leave": (TAKE, LEAVE),
    "give-or-run": (GIVE, RUN),
    "bid": (PASS, *BID.values()),
    "name-trumps": tuple(TRUMPS.values()),
    "over": (),
}


def legal_actions(rules: Rules, hand: Hand, scores: tuple[int, ...]) -> tuple[Action, ...]:
    held = hand.held[hand.turn]
    if hand.phase == "play":
        return tuple(map(PLAY.__getitem__, tricks.playable_cards(rules, held, hand.trick, hand.trumps)))
    if hand.phase == "discard":
        return tuple([DISCARD[card] for card in discards.discardable_cards(rules, held, hand.trumps)])
    if hand.phase == "bid":
        return auction.legal_calls(rules, hand)
    return tuple([call for call in _CALLS[hand.phase] if _why_call_illegal(rules, hand, scores, call) is None])


def why_illegal(rules: Rules, hand: Hand, scores: tuple[int, ...], action: Action) -> str:
    """Return the reason that an action is illegal. The reason reveals nothing that is hidden from the seat to act."""
    if hand.phase in ("play", "discard") and action.verb == hand.phase:
        held = hand.held[hand.turn]
        if action.card not in held:
            return f"You do not hold the {label(action.card)}."
        if hand.phase == "discard":
            return discards.COUNTER_REFUSAL
        return tricks.why_unplayable(rules, held, hand.trick, hand.trumps, action.card)
    if action in _CALLS.get(hand.phase, ()) and (reason := _why_call_illegal(rules, hand, scores, action)):
        return reason
    return f"It is time to {PHASE_PROMPTS[hand.phase]}."


def _why_call_illegal(rules: Rules, hand: Hand, scores: tuple[int, ...], call: Action) -> str | None:
    if hand.phase == "bid":
        return auction.why_illegal(rules, hand, call)
    return None if hand.phase == "name-trumps" else turn_up.why_illegal(rules, hand, scores, call)
