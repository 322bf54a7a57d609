"""Makes trumps by turning up a card: the kick, stand or beg, take or leave, and give or run."""

from engine.actions import BEG, GIVE, RUN, STAND, TAKE, Action
from engine.awards import Award
from engine.cards import SUIT_NAMES, sort_cards
from engine.events import Dealt, Kicked
from engine.hand import Hand
from engine.phases.dealing import deal_round
from engine.phases.discards import discard_or_lead
from engine.phases.transition import Transition
from engine.rules import Rules

#: How many more cards each player gets each time that the dealer runs the cards.
RUN_CARDS = 3


def begin(transition: Transition) -> None:
    transition.ask(transition.eldest, "stand-or-beg")
    _kick(transition)


def why_illegal(rules: Rules, hand: Hand, scores: tuple[int, ...], call: Action) -> str | None:
    """Return the reason that the seat to act may not make this call, or None if the call is legal."""
    suit = hand.turned[0][1]
    needs_trump = (call == STAND and rules.stand_needs_trump) or (call == GIVE and rules.gift_needs_trump)
    if needs_trump and not any(card[1] == suit for card in hand.held[hand.turn]):
        return f"You may {call} only if you hold {SUIT_NAMES[suit]}."
    if call == GIVE and any(scores[side] + 1 >= rules.winning_score for side in gifted_sides(rules, hand.dealer)):
        return "You may not give a point that would win the game."
    return None


def apply_call(transition: Transition, action: Action) -> None:
    transition.record_call(action)
    rules, hand = transition.rules, transition.hand
    if action == BEG:
        transition.ask(hand.dealer, "give-or-run")
    elif action == RUN:
        _run_the_cards(transition)
    elif action in (STAND, GIVE):
        if action == GIVE:
            transition.score(Award("gift", side) for side in gifted_sides(rules, hand.dealer))
        transition.make_trumps(hand.turned[0][1])
        if action == STAND and rules.take_turn_up:
            transition.ask(hand.dealer, "take-or-leave")
        else:
            transition.ask(transition.eldest, "play")
    else:
        if action == TAKE:
            hand.set_cards(hand.dealer, sort_cards(hand.held[hand.dealer] + hand.turned))
        discard_or_lead(transition)


def gifted_sides(rules: Rules, dealer: int) -> list[int]:
    """Return the sides that score when the dealer gives a point, in the order of play from the beggar's side."""
    count = rules.sides - 1 if rules.gift_to == "opponents" else 1
    return [(dealer + 1 + offset) % rules.sides for offset in range(count)]


def _kick(transition: Transition, *, from_bottom: bool = False) -> None:
    rules, hand = transition.rules, transition.hand
    card = hand.stock[-1 if from_bottom else 0]
    repeat = bool(hand.turned) and card[1] == hand.turned[0][1]
    hand.turned += (card,)
    hand.stock = hand.stock[:-1] if from_bottom else hand.stock[1:]
    transition.events.append(Kicked(hand.dealer, card))
    points = rules.kick_value(card)
    if points and (rules.repeat_kicks_score or not repeat):
        transition.score([Award("kick", rules.side_of(hand.dealer), points, hand.dealer, card)])


def _run_the_cards(transition: Transition) -> None:
    rules, dealer = transition.rules, transition.hand.dealer
    refused_suit = transition.hand.turned[0][1]

    def needs_new_suit() -> bool:
        return transition.winner is None and transition.hand.turned[-1][1] == refused_suit

    while needs_new_suit() and len(transition.hand.stock) > RUN_CARDS * rules.players:
        deal_round(transition.hand, RUN_CARDS)
        transition.events.append(Dealt(dealer, RUN_CARDS, run=True))
        _kick(transition)
    if needs_new_suit() and rules.kick_last_card and transition.hand.stock:
        _kick(transition, from_bottom=True)

    if needs_new_suit():
        transition.end_hand("pack-ran-out", dealer if rules.redeal_by == "same" else transition.eldest)
    elif transition.winner is None:
        transition.make_trumps(transition.hand.turned[-1][1])
        if rules.after_run == "discard":
            discard_or_lead(transition)
        else:
            transition.ask(transition.eldest, "play")
