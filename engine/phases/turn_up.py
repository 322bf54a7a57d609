"""Making trumps by turn-up: the kick, stand or beg, take or leave, give or run, and the discards."""

from engine.actions import BEG, GIVE, RUN, STAND, TAKE, Action
from engine.awards import Award
from engine.cards import SUIT_NAMES, sort_cards
from engine.events import Dealt, Discarded, Kicked
from engine.hand import Hand, Play
from engine.phases.dealing import deal_round
from engine.phases.transition import Transition
from engine.rules import Rules

RUN_CARDS = 3


def begin(step: Transition) -> None:
    step.ask(step.eldest, "stand-or-beg")
    _kick(step)


def objection(rules: Rules, hand: Hand, scores: tuple[int, ...], call: Action) -> str | None:
    """Why the seat to act may not make this call, if it may not."""
    suit = hand.turned[0][1]
    needs_trump = (call == STAND and rules.stand_needs_trump) or (call == GIVE and rules.gift_needs_trump)
    if needs_trump and not any(card[1] == suit for card in hand.held[hand.turn]):
        return f"You may {call} only if you hold {SUIT_NAMES[suit]}."
    if call == GIVE and any(scores[side] + 1 >= rules.target for side in gifted_sides(rules, hand.dealer)):
        return "You may not give a point that would win the game."
    return None


def call(step: Transition, action: Action) -> None:
    step.say(action)
    rules, hand = step.rules, step.hand
    if action == BEG:
        step.ask(hand.dealer, "give-or-run")
    elif action == RUN:
        _run(step)
    elif action == GIVE:
        step.score(Award("gift", side) for side in gifted_sides(rules, hand.dealer))
        step.make_trumps(hand.turned[0][1])
        step.ask(step.eldest, "play")
    elif action == STAND:
        step.make_trumps(hand.turned[0][1])
        if rules.take_turn_up:
            step.ask(hand.dealer, "take-or-leave")
        else:
            step.ask(step.eldest, "play")
    else:
        if action == TAKE:
            hand.hold(hand.dealer, sort_cards(hand.held[hand.dealer] + hand.turned))
        _discard_or_lead(step)


def discard(step: Transition, action: Action) -> None:
    hand, seat = step.hand, step.hand.turn
    hand.give_up(seat, action.card)
    hand.discards += (Play(seat, action.card),)
    step.events.append(Discarded(seat))
    _discard_or_lead(step)


def gifted_sides(rules: Rules, dealer: int) -> list[int]:
    """The beggar's side first, then any others in the order of play."""
    count = rules.sides - 1 if rules.gift_to == "opponents" else 1
    return [(dealer + 1 + offset) % rules.sides for offset in range(count)]


def _kick(step: Transition, *, from_bottom: bool = False) -> None:
    rules, hand = step.rules, step.hand
    card = hand.stock[-1 if from_bottom else 0]
    repeat = bool(hand.turned) and card[1] == hand.turned[0][1]
    hand.turned += (card,)
    hand.stock = hand.stock[:-1] if from_bottom else hand.stock[1:]
    step.events.append(Kicked(hand.dealer, card))
    points = rules.kick_value(card)
    if points and (rules.repeat_kicks_score or not repeat):
        step.score([Award("kick", rules.side_of(hand.dealer), points, hand.dealer, card)])


def _run(step: Transition) -> None:
    rules, dealer = step.rules, step.hand.dealer
    refused = step.hand.turned[0][1]

    def still_looking() -> bool:
        return step.winner is None and step.hand.turned[-1][1] == refused

    while still_looking() and len(step.hand.stock) > RUN_CARDS * rules.players:
        deal_round(step.hand, RUN_CARDS)
        step.events.append(Dealt(dealer, RUN_CARDS, run=True))
        _kick(step)
    if still_looking() and rules.kick_last_card and step.hand.stock:
        _kick(step, from_bottom=True)

    if still_looking():
        step.end_hand("pack-ran-out", dealer if rules.redeal_by == "same" else step.eldest)
    elif step.winner is None:
        step.make_trumps(step.hand.turned[-1][1])
        if rules.after_run == "discard":
            _discard_or_lead(step)
        else:
            step.ask(step.eldest, "play")


def _discard_or_lead(step: Transition) -> None:
    """Ask the first seat from eldest that holds too many cards. When none does, eldest leads."""
    rules = step.rules
    for offset in range(rules.players):
        seat = (step.eldest + offset) % rules.players
        if len(step.hand.held[seat]) > rules.hand_size:
            step.ask(seat, "discard")
            return
    step.ask(step.eldest, "play")
