"""Plays the cards: decides which may be played and who wins each trick, and counts the hand after the last."""

from collections.abc import Sequence
from functools import cache

from engine import scoring
from engine.actions import Action
from engine.awards import Contract
from engine.cards import SUIT_NAMES, Card, Suit, label
from engine.events import Carried, PassedOver, Played, TrickWon
from engine.hand import Play, Trick
from engine.phases.transition import Transition
from engine.ranking import Ranking
from engine.rules import Rules

# These values are few and immutable, and finding one again is several times quicker than making it.
_play, _played, _passed_over, _trick_won = cache(Play), cache(Played), cache(PassedOver), cache(TrickWon)


def best_play(trick: Sequence[Play], ranking: Ranking) -> Play:
    """Return the play that is winning a trick."""
    best = trick[0]
    for other in trick[1:]:
        if ranking.beats(other.card, best.card):
            best = other
    return best


def playable_cards(rules: Rules, held: Sequence[Card], trick: Sequence[Play], trumps: Suit | None) -> Sequence[Card]:
    if rules.only_trumps:
        return rules.ranking(trumps).trumps_in(held)
    if not trick:
        return held
    ranking = rules.ranking(trumps)
    suit, led = ranking.suit, ranking.suit[trick[0].card]
    cards = _cards_that_follow(rules, held, led, ranking)
    if not rules.undertrump and led != trumps and any(suit[card] != trumps for card in held):
        best = best_play(trick, ranking).card
        return [card for card in cards if suit[card] != trumps or ranking.beats(card, best)]
    return cards


def why_unplayable(rules: Rules, held: Sequence[Card], trick: Sequence[Play], trumps: Suit | None, card: Card) -> str:
    """Return the reason that a card which the seat holds may not be played to this trick."""
    if rules.only_trumps:
        return "Only trumps are played in this game."
    ranking = rules.ranking(trumps)
    led, off = ranking.suit[trick[0].card], ranking.off_card
    allowed = _cards_that_follow(rules, held, led, ranking)
    if card in allowed:
        return "You may not undertrump while you hold another suit."
    or_trump = " or play a trump" if rules.follow == "or-trump" and led != trumps else ""
    # The off card is mentioned only where its printed suit would mislead.
    misleads = off in (trick[0].card, card) or (led == trumps and list(allowed) == [off])
    note = f" The {label(off)} is a trump." if off and misleads else ""
    return f"You must follow {SUIT_NAMES[led]}{or_trump}.{note}"


def start_trick(transition: Transition, leader: int) -> None:
    """Ask a seat to lead, or count the hand if there is nothing left to play."""
    rules, hand = transition.rules, transition.hand
    if not rules.only_trumps:
        if hand.held[leader]:
            transition.ask(leader, "play")
        else:
            _finish_hand(transition)
    elif not all(map(rules.ranking(hand.trumps).lacks_trumps, hand.held)):
        _ask_first_with_a_trump(transition, leader, rules.players)
    else:
        _finish_hand(transition)


def apply_play(transition: Transition, action: Action) -> None:
    rules, hand, seat, card = transition.rules, transition.hand, transition.hand.turn, action.card
    hand.remove_card(seat, card)
    hand.trick += (_play(seat, card),)
    transition.events.append(_played(seat, card))
    if hand.trumps is None:
        transition.make_trumps(card[1])
    if rules.only_trumps:
        if not _ask_first_with_a_trump(transition, seat + 1, (hand.trick[0].seat - seat - 1) % rules.players):
            _finish_trick(transition)
    elif len(hand.trick) < rules.players:
        hand.turn = rules.after(seat)
    else:
        _finish_trick(transition)


def _ask_first_with_a_trump(transition: Transition, first: int, seats: int) -> bool:
    """Go round this many seats from `first`, passing over those with no trump. Return whether one was asked to play."""
    rules, hand = transition.rules, transition.hand
    for place in range(first, first + seats):
        if (seat := place % rules.players) in hand.out:
            continue
        if not rules.ranking(hand.trumps).lacks_trumps(hand.held[seat]):
            transition.ask(seat, "play")
            return True
        hand.out += (seat,)
        transition.events.append(_passed_over(seat))
    return False


def _cards_that_follow(rules: Rules, held: Sequence[Card], led: Suit, ranking: Ranking) -> Sequence[Card]:
    suit = ranking.suit
    of_the_suit = [card for card in held if suit[card] == led]
    if of_the_suit and rules.follow == "or-trump":
        allowed = (led, ranking.trumps)
        return [card for card in held if suit[card] in allowed]
    return of_the_suit or held


def _finish_trick(transition: Transition) -> None:
    rules, hand, plays = transition.rules, transition.hand, transition.hand.trick
    winner, winning_card = best_play(plays, rules.ranking(hand.trumps))
    hand.tricks += (Trick(plays, winner),)
    hand.trick, hand.turn = (), winner
    transition.events.append(_trick_won(winner, winning_card))
    if rules.scoring == "pegging" and (award := scoring.peg_trick(rules, hand.tricks[-1], hand.trumps)):
        transition.score([award])
    if transition.winner is None:
        start_trick(transition, winner)


def _finish_hand(transition: Transition) -> None:
    rules, bid = transition.rules, transition.hand.bid
    transition.hand.taken = taken = scoring.count_hand(rules, transition.hand, transition.carried)
    transition.score(taken, Contract(rules.side_of(bid.seat), bid.points) if bid else None)
    transition.carried = scoring.carried_after(rules, transition.carried, taken)
    if transition.winner is None:
        if transition.carried:
            transition.events.append(Carried(transition.carried))
        transition.end_hand("counted", transition.eldest)
