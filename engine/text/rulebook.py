"""Writes the rules out in plain words. Each sentence is built from a `Rules` value, so it matches what is played."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.actions import MAX_BID
from engine.cards import PIPS, RANK_NAMES, RANKS
from engine.phases.turn_up import RUN_CARDS
from engine.rules import Rules
from engine.scoring import peg_value

_NUMBERS = {2: "two", 3: "three", 4: "four", 6: "six", 9: "nine", 13: "thirteen"}


class Clause(NamedTuple):
    text: str
    #: Whether the clause is this project's reading of a point on which the published rules are silent or unclear.
    own_reading: bool = False
    #: The term of the game that the clause explains, such as "Eldest", or "" if there is none.
    term: str = ""


class Section(NamedTuple):
    title: str
    clauses: tuple[Clause, ...]


def rulebook(rules: Rules, to_the_right: bool = False) -> list[Section]:
    making_trumps = {"turn-up": _turn_up, "auction": _auction, "first-lead": _first_lead}[rules.trumps_by]
    parts = {
        "The deal": _deal(rules, "right" if to_the_right else "left"),
        "Making trumps": making_trumps(rules),
        "Playing the cards": _play(rules),
        "Scoring": _pegging(rules) if rules.scoring == "pegging" else _count(rules),
        "Winning": _winning(rules),
    }
    return [Section(title, tuple(clauses)) for title, clauses in parts.items()]


def _points(count: int) -> str:
    return f"{count} point{'s' * (count != 1)}"


def _list_rank_values(values: Iterable[tuple[str, int]]) -> str:
    """List ranks and their values with the most valuable first, as in "Ten 10, Ace 4"."""
    ranked = sorted(values, key=lambda pair: -pair[1])
    return ", ".join(f"{RANK_NAMES[rank]} {value}" for rank, value in ranked if value)


def _side_noun(rules: Rules) -> str:
    return "pair" if rules.partnerships else "player"


def _deal(rules: Rules, way: str) -> Iterator[Clause]:
    sides = "in two pairs, with partners opposite" if rules.partnerships else "each for themselves"
    yield Clause(f"{_NUMBERS[rules.players].capitalize()} play, {sides}, with a pack of 52. Aces are high.")
    who = "who is not dealing" if rules.players == 2 else "after the dealer"
    direction = "" if rules.players == 2 else f"Play goes to the {way}. "
    yield Clause(f"{direction}The player {who} is called eldest, and deals the next hand.", term="Eldest")
    yield Clause(f"Each player is dealt {_NUMBERS[rules.hand_size]} cards, one at a time, starting with eldest.")


def _turn_up(rules: Rules) -> Iterator[Clause]:
    yield Clause("The dealer turns up the next card, which offers its suit as trumps.", term="The kick")
    if rules.kick_points:
        kicks = _list_rank_values(rules.kick_points)
        yield Clause(f"Some cards score for the dealer’s side as soon as they are turned: {kicks}.")
    needs = " Eldest may stand only when holding a card of that suit." if rules.stand_needs_trump else ""
    yield Clause(f"Eldest may accept the suit, or beg for another.{needs}", term="Stand or beg")
    if rules.take_turn_up:
        text = "After a stand the dealer may take the turned card and discard one. It then counts as dealt to them."
        yield Clause(text, own_reading=True, term="Take")

    needs = " The dealer may give only when holding a card of that suit." if rules.gift_needs_trump else ""
    yield Clause(f"After a beg the dealer may keep the suit by giving the beggar a point.{needs}", term="Give")
    if rules.sides > 2:
        others = "Every other opponent gets one too." if rules.gift_to == "opponents" else "Nobody else gets one."
        yield Clause(f"The beggar gets the point of a gift. {others}", own_reading=True)
    if not rules.hands:
        yield Clause("The dealer may not give a point that would win the game.", own_reading=True)
    yield from _run(rules)
    yield Clause("Eldest leads to the first trick.")


def _run(rules: Rules) -> Iterator[Clause]:
    yield Clause(
        f"Or the dealer deals {_NUMBERS[RUN_CARDS]} more cards each and turns up the next. If it is of the same suit, "
        "the cards are run again. The first new suit is trumps, and nobody may beg twice.",
        term="Run the cards",
    )
    if rules.kick_points:
        which = "Every card turned in a run" if rules.repeat_kicks_score else "In a run, only a card of a new suit"
        yield Clause(f"{which} can score for the dealer.")
    yield Clause("If too few cards are left for a whole run, no more are dealt.", own_reading=True)
    last_card = "The bottom card of the pack is then turned. " if rules.kick_last_card else ""
    dealer = "the same dealer deals again" if rules.redeal_by == "same" else "eldest deals"
    yield Clause(f"{last_card}With no new suit the hand is thrown in, points already scored stand, and {dealer}.")
    if rules.after_run == "discard":
        text = f"After a run each player discards face down to {_NUMBERS[rules.hand_size]} cards. Any card may go."
        yield Clause(text, own_reading=True, term="Discards")
    else:
        yield Clause("After a run all the cards are kept and played.")


def _auction(rules: Rules) -> Iterator[Clause]:
    yield Clause(
        f"Starting with eldest, each player speaks once: to pass, or to bid from {rules.min_bid} to {MAX_BID} points, "
        "above any bid already made.",
        own_reading=True,
        term="Bidding",
    )
    if rules.dealer_may_match != "never":
        bid = "any bid" if rules.dealer_may_match == "any" else f"a bid of {MAX_BID}"
        yield Clause(f"The dealer, who speaks last, may take {bid} by equalling it.")
    passed = "If all the others pass, the dealer must bid." if rules.stick_the_dealer else "If all pass, eldest deals."
    yield Clause(passed)
    yield Clause("The high bidder leads, and the suit led is trumps.", term="The pitch")


def _first_lead(rules: Rules) -> Iterator[Clause]:
    yield Clause("Eldest leads at once, and the suit led is trumps.")


def _play(rules: Rules) -> Iterator[Clause]:
    follow = "must play that suit" if rules.follow == "strict" else "must play that suit or a trump"
    yield Clause(f"Any card may be led. A player who holds the suit led {follow}. Otherwise any card may be played.")
    if not rules.undertrump:
        text = "Once another suit has been trumped, only someone with nothing but trumps may play a lower trump."
        yield Clause(text, term="No undertrumping")
    yield Clause("The highest trump wins the trick, or else the highest card of the suit led. Its winner leads next.")


def _count(rules: Rules) -> Iterator[Clause]:
    side = _side_noun(rules)
    discards = rules.trumps_by == "turn-up" and (rules.take_turn_up or rules.after_run == "discard")
    even = ", even if it was discarded" if discards else ""
    yield Clause(f"1 point to the {side} dealt the highest trump that was dealt{even}.", term="High")
    low = f"dealt the lowest trump that was dealt{even}"
    if rules.low_to == "capturer":
        low = "that wins, in a trick, the lowest trump that was dealt"
    yield Clause(f"1 point to the {side} {low}.", term="Low")
    yield Clause(f"1 point to the {side} that wins the Jack of trumps in a trick, if it is played.", term="Jack")
    worth = "still scores 1 point" if rules.hang_jack == 1 else f"scores {_points(rules.hang_jack)} instead of 1"
    yield Clause(f"Winning it from an opponent {worth}.", term="Hang jack")
    yield from _game(rules)
    if rules.don == "second-highest":
        text = f"1 point to the {side} that wins, in a trick, the second-highest trump that was dealt."
        yield Clause(text, own_reading=True, term="Don")
    elif rules.don:
        text = f"When a run has changed trumps, 1 point to the {side} that wins the highest trump in a trick."
        yield Clause(text, own_reading=True, term="Don")
    if rules.trumps_by == "turn-up":
        yield Clause("A turned card that was not taken is nobody’s, and is never High, Low or Jack.")


def _pegging(rules: Rules) -> Iterator[Clause]:
    trumps = _list_rank_values((rank, peg_value(f"{rank}S", "S")) for rank in RANKS)
    others = _list_rank_values((rank, peg_value(f"{rank}H", "S")) for rank in RANKS)
    text = f"The winner of a trick scores at once for the cards in it. In trumps: {trumps}. In other suits: {others}."
    yield Clause(text, term="Pegging")
    yield from _game(rules)


def _game(rules: Rules) -> Iterator[Clause]:
    pips = _list_rank_values((rank, PIPS[f"{rank}S"]) for rank in RANKS)
    points, side = _points(rules.game_points), _side_noun(rules)
    yield Clause(f"{points} to the {side} with most pips in the tricks won, in any suit: {pips}.", term="Game")
    if rules.game_tie == "nobody":
        yield Clause("A tie for Game scores for nobody.")
    else:
        only = ", if there is just one" if rules.sides > 2 else ""
        yield Clause(f"A tie for Game goes to the tied {side} that did not deal{only}.")


def _winning(rules: Rules) -> Iterator[Clause]:
    if rules.hands:
        length = "one hand" if rules.hands == 1 else f"{rules.hands} hands"
        yield Clause(f"The game is {length}, with no target. The {_side_noun(rules)} with most points then wins.")
        if rules.trumps_by != "first-lead":
            yield Clause("Every deal counts as a hand, even if it is thrown in.")
        level = "more hands are played until one side is ahead" if rules.extra_hands else "the game is drawn"
        yield Clause(f"If the lead is shared at the end, {level}.")
    else:
        yield Clause(f"The first {_side_noun(rules)} to reach {_points(rules.target)} wins.")
        yield Clause("Points are added in the order above, and the game ends the moment that the target is reached.")
    if rules.trumps_by == "auction":
        yield Clause(
            "The bidder’s side is counted first. If it falls short of its bid it scores nothing, and the bid is "
            "taken off its score, which may go below nil.",
            own_reading=True,
            term="Set back",
        )
