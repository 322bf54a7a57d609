"""Making trumps by auction: each seat speaks once, and the high bidder leads."""

from engine.actions import MAX_BID, PASS, Action
from engine.hand import Bid, Hand
from engine.phases.transition import Transition
from engine.rules import Rules


def begin(step: Transition) -> None:
    step.ask(step.eldest, "bid")


def objection(rules: Rules, hand: Hand, call: Action) -> str | None:
    """Why the seat to act may not make this bid or pass, if it may not."""
    dealing = hand.turn == hand.dealer
    if call == PASS:
        stuck = dealing and rules.stick_the_dealer and hand.bid is None
        return "Everyone else has passed, so the dealer must bid." if stuck else None
    if hand.bid is None:
        return f"The lowest bid is {rules.min_bid}." if call.points < rules.min_bid else None
    standing = hand.bid.points
    may_match = dealing and (
        rules.dealer_may_match == "any" or (rules.dealer_may_match == "four" and standing == MAX_BID)
    )
    if call.points > standing or (call.points == standing and may_match):
        return None
    return f"You must {'match or beat' if may_match else 'beat'} the bid of {standing}, or pass."


def call(step: Transition, action: Action) -> None:
    step.say(action)
    seat = step.hand.turn
    if action != PASS:
        step.hand.bid = Bid(seat, action.points)
    if seat != step.hand.dealer:
        step.ask(step.rules.after(seat), "bid")
    elif step.hand.bid is None:
        step.end_hand("passed-out", step.eldest)
    else:
        step.ask(step.hand.bid.seat, "play")
