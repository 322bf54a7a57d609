"""Makes trumps by auction: each seat bids or passes once, and the high bidder then leads trumps or names them."""

from engine.actions import BID, PASS, Action
from engine.hand import Bid, Hand
from engine.phases.transition import Transition
from engine.rules import Rules

_BIDS = tuple(BID.values())


def least_bid(rules: Rules, high_bid: Bid | None, is_dealer: bool) -> int:
    """Return the smallest bid open to a seat. The result is above `rules.max_bid` if the seat can only pass."""
    if high_bid is None:
        return rules.min_bid
    may_match = rules.dealer_may_match == "any" or (rules.dealer_may_match == "four" and high_bid.points == 4)
    return high_bid.points if is_dealer and may_match else high_bid.points + 1


def legal_calls(rules: Rules, hand: Hand) -> tuple[Action, ...]:
    bids = _BIDS[least_bid(rules, hand.bid, hand.turn == hand.dealer) - 1 : rules.max_bid]
    return bids if _is_stuck(rules, hand) else (PASS, *bids)


def _is_stuck(rules: Rules, hand: Hand) -> bool:
    return hand.bid is None and hand.turn == hand.dealer and rules.stick_the_dealer


def why_illegal(rules: Rules, hand: Hand, call: Action) -> str | None:
    """Return the reason that the seat to act may not make this bid or pass, or None if the call is legal."""
    if call == PASS:
        return "Everyone else has passed, so the dealer must bid." if _is_stuck(rules, hand) else None
    if call.points > rules.max_bid:
        return f"The highest bid is {rules.max_bid}."
    least = least_bid(rules, hand.bid, hand.turn == hand.dealer)
    if call.points >= least:
        return None
    if hand.bid is None:
        return f"The lowest bid is {least}."
    return f"You must {'match or beat' if least == hand.bid.points else 'beat'} the bid of {hand.bid.points}, or pass."


def apply_call(transition: Transition, action: Action) -> None:
    transition.record_call(action)
    seat = transition.hand.turn
    if action != PASS:
        transition.hand.bid = Bid(seat, action.points)
    if seat != transition.hand.dealer:
        transition.ask(transition.rules.after(seat), "bid")
    elif transition.hand.bid is None:
        transition.end_hand("passed-out", transition.eldest)
    else:
        transition.ask(transition.hand.bid.seat, "name-trumps" if transition.rules.name_trumps else "play")
