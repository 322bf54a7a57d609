"""Short prompts that tell a newcomer what a decision is and what each call would do."""

from engine.actions import PASS, Action
from engine.cards import SUIT_NAMES
from engine.hand import Phase
from engine.seat_view import View

#: What the seat to act must do in each phase, worded to complete "It is time to…".
PHASE_PROMPTS: dict[Phase, str] = {
    "stand-or-beg": "stand or beg",
    "take-or-leave": "take the turned card or leave it",
    "give-or-run": "give a point or run the cards",
    "discard": "discard",
    "bid": "bid or pass",
    "play": "play a card",
    "over": "deal",
}


def bidding_advice(view: View) -> str | None:
    """Return what a newcomer needs to know before bidding, or None outside an auction."""
    if view.phase != "bid":
        return None
    points = "High, Low, Jack, Game and Don" if view.rules.don else "High, Low, Jack and Game"
    return f"Bid the points that you will win from {points}. The top bidder leads, and that suit is trumps."


def describe_call(call: Action, view: View) -> str | None:
    """Return what a call would do, in a few words for a newcomer."""
    if call.verb == "bid":
        return f"win {call.points} or lose {call.points}"
    if call == PASS:
        if view.to_act != view.dealt_by:
            return "make no bid"
        return "let it stand" if view.bid else "deal again"
    suit = SUIT_NAMES[view.turned[0][1]] if view.turned else ""
    meanings = {
        "stand": f"{suit} are trumps",
        "beg": "ask for another suit",
        "give": f"{suit} stay trumps",
        "run": "deal on, for a new suit",
        "take": "then discard one",
        "leave": "keep your hand",
    }
    return meanings.get(call)
