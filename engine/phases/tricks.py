"""Playing the cards: what may be played, and who wins the trick."""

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
    """Whether `card` takes a trick from the card that is winning it."""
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
    cards = _following(rules, held, led, trumps)
    if not rules.undertrump and led != trumps and any(card[1] != trumps for card in held):
        best = winning_play(trick, trumps).card
        return [card for card in cards if card[1] != trumps or beats(card, best, trumps)]
    return cards


def why_unplayable(rules: Rules, held: Sequence[Card], trick: Sequence[Play], trumps: Suit | None, card: Card) -> str:
    """The reason that a held card is not among the `playable_cards` ones."""
    led = trick[0].card[1]
    if card in _following(rules, held, led, trumps):
        return "You may not undertrump while you hold another suit."
    or_trump = " or play a trump" if rules.follow == "or-trump" and led != trumps else ""
    return f"You must follow {SUIT_NAMES[led]}{or_trump}."


def play(step: Transition, action: Action) -> None:
    hand, seat, card = step.hand, step.hand.turn, action.card
    hand.give_up(seat, card)
    hand.trick += (Play(seat, card),)
    step.events.append(Played(seat, card))
    if hand.trumps is None:
        step.make_trumps(card[1])
    if len(hand.trick) < step.rules.players:
        hand.turn = step.rules.after(seat)
    else:
        _gather(step)


def _following(rules: Rules, held: Sequence[Card], led: Suit, trumps: Suit | None) -> Sequence[Card]:
    of_the_suit = [card for card in held if card[1] == led]
    if of_the_suit and rules.follow == "or-trump":
        return [card for card in held if card[1] in (led, trumps)]
    return of_the_suit or held


def _gather(step: Transition) -> None:
    rules, hand, plays = step.rules, step.hand, step.hand.trick
    winner, winning_card = winning_play(plays, hand.trumps)
    hand.tricks += (Trick(plays, winner),)
    hand.trick, hand.turn = (), winner
    step.events.append(TrickWon(winner, winning_card))
    if rules.scoring == "pegging" and (award := scoring.peg(rules, hand.tricks[-1], hand.trumps)):
        step.score([award])
    if step.winner is None and not hand.held[winner]:
        _count(step)


def _count(step: Transition) -> None:
    rules, bid = step.rules, step.hand.bid
    step.hand.taken = scoring.count(rules, step.hand)
    step.score(step.hand.taken, Contract(rules.side_of(bid.seat), bid.points) if bid else None)
    if step.winner is None:
        step.end_hand("counted", step.eldest)
