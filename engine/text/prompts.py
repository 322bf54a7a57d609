"""Short prompts that tell a newcomer what a decision is and what each call would do."""

from engine.actions import PASS, Action
from engine.cards import RANK_NAMES, SUIT_NAMES
from engine.hand import Phase
from engine.rules import Rules
from engine.seat_view import View
from engine.text.words import join_with_and, list_counters, number_word

#: What the seat to act must do in each phase, worded to complete "It is time to…".
PHASE_PROMPTS: dict[Phase, str] = {
    "stand-or-beg": "stand or beg",
    "take-or-leave": "take the turned card or leave it",
    "give-or-run": "give a point or run the cards",
    "discard": "discard",
    "bid": "bid or pass",
    "name-trumps": "name trumps",
    "play": "play a card",
    "over": "deal",
}


def turn_advice(view: View) -> str | None:
    """Return what a newcomer needs to know for the decision in hand, or None if the prompt says it all."""
    rules = view.rules
    if view.phase == "name-trumps":
        return _naming_advice(rules)
    if view.phase == "discard" and view.draw:
        return (
            f"Discard face up, down to {number_word(rules.cards_kept)}. A card that scores goes only if no other can."
        )
    if view.phase == "play" and view.trumps is None and rules.scoring == "pegging":
        return f"The suit that you lead is trumps. Trumps peg: {list_counters(rules, in_trumps=True)}."
    return _bidding_advice(rules) if view.phase == "bid" else None


def _bidding_advice(rules: Rules) -> str:
    then = "The top bid names trumps." if rules.name_trumps else "The top bidder leads, and that suit is trumps."
    if rules.scoring == "all-fours":
        points = "High, Low, Jack, Game and Don" if rules.don else "High, Low, Jack and Game"
        return f"Bid the points that you will win from {points}. {then}"
    total = sum(rules.counters("S").values())
    off = " “Off” is the other suit of that colour." if rules.off_rank else ""
    return f"Bid your side’s share of {total} points in trumps: {list_counters(rules, in_trumps=True)}.{off} {then}"


def _naming_advice(rules: Rules) -> str:
    extras = [f"the other {RANK_NAMES[rules.off_rank]} of that colour"] if rules.off_rank else []
    extras += ["both Jokers"] * rules.jokers
    also = f" Trumps include {join_with_and(extras)}." if extras else ""
    draw = " Everyone then keeps only trumps, and draws." if rules.robber else ""
    return f"Choose your best suit.{also}{draw}"


def describe_call(call: Action, view: View) -> str | None:
    """Return what a call would do, in a few words for a newcomer."""
    if call.verb == "bid":
        return f"win {call.points} or lose {call.points}"
    if call.verb == "trumps":
        return f"you hold {len(view.rules.ranking(call.suit).trumps_in(view.cards)) or 'none'}"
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
