"""Plays the cards: decides which may be played and who wins each trick, and counts the hand after the last."""

from collections.abc import Sequence

from engine import scoring
from engine.actions import Action
from engine.awards import Contract
from engine.cards import HEIGHT, SUIT_NAMES, Card, Suit
from engine.events import Played, TrickWon
from engine.hand import Play, Trick
from engine.phases.transition import Transition
from engine.rules import Rules


def beats(card: Card, best: Card, trumps: Suit | None) -> bool:
    """Return whether `card` beats `best`, the card that is winning the trick so far."""
    return HEIGHT[card] > HEIGHT[best] if card[1] == best[1] else card[1] == trumps


def winning_play(trick: Sequence[Play], trumps: Suit | None) -> Play:
    best = trick[0]
    for other in trick[1:]:
        if beats(other.card, best.card, trumps):
            best = other
    return best


def playable_cards(rules: Rules, held: Sequence[Card], trick: Sequence[Play], trumps: Suit | None) -> Sequence[Card]:
    if not trick:
        return held
    led = trick[0].card[1]
    cards = _cards_that_follow(rules, held, led, trumps)
    if not rules.undertrump and led != trumps and any(card[1] != trumps for card in held):
        best = winning_play(trick, trumps).card
        return [card for card in cards if card[1] != trumps or beats(card, best, trumps)]
    return cards


def why_unplayable(rules: Rules, held: Sequence[Card], trick: Sequence[Play], trumps: Suit | None, card: Card) -> str:
    """Return the reason that a card which the seat holds may not be played to this trick."""
    led = trick[0].card[1]
    if card in _cards_that_follow(rules, held, led, trumps):
        return "You may not undertrump while you hold another suit."
    or_trump = " or play a trump" if rules.follow == "or-trump" and led != trumps else ""
    return f"You must follow {SUIT_NAMES[led]}{or_trump}."


def apply_play(transition: Transition, action: Action) -> None:
    hand, seat, card = transition.hand, transition.hand.turn, action.card
    hand.remove_card(seat, card)
    hand.trick += (Play(seat, card),)
    transition.events.append(Played(seat, card))
    if hand.trumps is None:
        transition.make_trumps(card[1])
    if len(hand.trick) < transition.rules.players:
        hand.turn = transition.rules.after(seat)
    else:
        _finish_trick(transition)


def _cards_that_follow(rules: Rules, held: Sequence[Card], led: Suit, trumps: Suit | None) -> Sequence[Card]:
    of_the_suit = [card for card in held if card[1] == led]
    if of_the_suit and rules.follow == "or-trump":
        return [card for card in held if card[1] in (led, trumps)]
    return of_the_suit or held


def _finish_trick(transition: Transition) -> None:
    rules, hand, plays = transition.rules, transition.hand, transition.hand.trick
    winner, winning_card = winning_play(plays, hand.trumps)
    hand.tricks += (Trick(plays, winner),)
    hand.trick, hand.turn = (), winner
    transition.events.append(TrickWon(winner, winning_card))
    if rules.scoring == "pegging" and (award := scoring.peg_trick(rules, hand.tricks[-1], hand.trumps)):
        transition.score([award])
    if transition.winner is None and not hand.held[winner]:
        _finish_hand(transition)


def _finish_hand(transition: Transition) -> None:
    rules, bid = transition.rules, transition.hand.bid
    transition.hand.taken = scoring.count_hand(rules, transition.hand)
    transition.score(transition.hand.taken, Contract(rules.side_of(bid.seat), bid.points) if bid else None)
    if transition.winner is None:
        transition.end_hand("counted", transition.eldest)
