"""Which actions are open to the seat that is to act, and why the others are not."""

from engine.actions import BEG, BID, DISCARD, GIVE, LEAVE, PASS, PLAY, RUN, STAND, TAKE, Action
from engine.cards import label
from engine.hand import Hand, Phase
from engine.phases import auction, tricks, turn_up
from engine.rules import Rules
from engine.text.prompts import PHASE_PROMPTS

_CALLS: dict[Phase, tuple[Action, ...]] = {
    "stand-or-beg": (STAND, BEG),
    "take-or-leave": (TAKE, LEAVE),
    "give-or-run": (GIVE, RUN),
    "bid": (PASS, *BID.values()),
    "over": (),
}


def legal_actions(rules: Rules, hand: Hand, scores: tuple[int, ...]) -> tuple[Action, ...]:
    held = hand.held[hand.turn]
    if hand.phase == "play":
        return tuple([PLAY[card] for card in tricks.playable_cards(rules, held, hand.trick, hand.trumps)])
    if hand.phase == "discard":
        return tuple([DISCARD[card] for card in held])
    return tuple([call for call in _CALLS[hand.phase] if _objection(rules, hand, scores, call) is None])


def why_illegal(rules: Rules, hand: Hand, scores: tuple[int, ...], action: Action) -> str:
    """The reason that an action is not legal. It tells the seat to act nothing that it may not know."""
    if hand.phase in ("play", "discard") and action.verb == hand.phase:
        held = hand.held[hand.turn]
        if action.card not in held:
            return f"You do not hold the {label(action.card)}."
        return tricks.why_unplayable(rules, held, hand.trick, hand.trumps, action.card)
    if action in _CALLS.get(hand.phase, ()) and (objection := _objection(rules, hand, scores, action)):
        return objection
    return f"It is time to {PHASE_PROMPTS[hand.phase]}."


def _objection(rules: Rules, hand: Hand, scores: tuple[int, ...], call: Action) -> str | None:
    if hand.phase == "bid":
        return auction.objection(rules, hand, call)
    return turn_up.objection(rules, hand, scores, call)
