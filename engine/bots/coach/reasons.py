"""Why one choice beats another, in plain words. Every figure is one that the search counted."""

from collections.abc import Callable, Iterator

from engine.actions import BEG, GIVE, LEAVE, PASS, RUN, STAND, TAKE, Action
from engine.bots.coach.comparison import SMALLEST_COST, Comparison
from engine.bots.estimates import prize
from engine.bots.search.bitsets import bits
from engine.bots.search.call_model import habits
from engine.bots.search.card_values import BIG
from engine.bots.search.lookahead import HandOutcome
from engine.cards import SUIT_NAMES, Card, label
from engine.phases.tricks import beats, winning_play
from engine.seat_view import View

#: Each call as an order, and as a noun.
_CALLS = {
    STAND: ("stand", "standing"),
    BEG: ("beg", "begging"),
    TAKE: ("take the turned card", "taking it"),
    LEAVE: ("leave the turned card", "leaving it"),
    GIVE: ("give a point", "giving a point"),
    RUN: ("run the cards", "running the cards"),
    PASS: ("pass", "passing"),
}
_AWARDS = {"high": "High", "low": "Low", "jack": "the Jack", "game": "Game", "don": "Don"}
#: A difference in how often something happens is worth a mention from this size.
_NOTABLE = 0.04


def describe_action(view: View, action: Action) -> str:
    """Such as "lead the A♠"."""
    if action.verb in ("play", "discard"):
        return f"{'lead' if action.verb == 'play' and not view.trick else action.verb} the {label(action.card)}"
    return _CALLS[action][0] if action in _CALLS else str(action)


def listed(cards: tuple[Card, ...]) -> str:
    """From high to low, such as "the A♠, 9♠ and 2♠"."""
    *others, last = map(label, reversed(cards))
    return f"the {', '.join(others)} and {last}" if others else f"the {last}"


def what_it_does(view: View, action: Action) -> str:
    """What anyone could see from the seat, without a search."""
    if action.verb == "discard":
        return "It is the card that is least needed."
    if action.verb == "play":
        return _following(view, action.card) if view.trick else _leading(view, action.card)
    if view.phase == "bid":
        suit = habits(view.rules).best_suit(bits(view.cards))[1]
        return f"The best suit is {SUIT_NAMES[suit]}: {listed(_of_suit(view, suit))}."
    if view.phase == "take-or-leave":
        return f"The {label(view.turned[0])} is a trump."
    suit = view.turned[0][1]
    held = _of_suit(view, suit)
    holding = f"{'only ' * (len(held) == 1)}{listed(held)}" if held else "none"
    return f"With {SUIT_NAMES[suit]} as trumps, this hand has {holding}."


def what_follows(comparison: Comparison) -> str:
    """The largest difference that the choice makes to the hand."""
    view, side, other = comparison.view, comparison.side, _noun(comparison.other)
    differences = [(ours - theirs, words, ours, theirs) for words, ours, theirs in _events(comparison)]
    size, words, ours, theirs = max(differences)
    # A call changes the trumps or the stakes, so no single award tells its story.
    if size >= _NOTABLE and view.phase in ("play", "discard"):
        return f"{words} {ours:.0%} of the time, against {theirs:.0%} after {other}."
    gain = _gain(comparison, lambda ending: _margin(ending.scores, side))
    if round(gain, 1) > 0:
        return f"On average it gains {gain:.1f} points over {other}."
    ours, theirs = comparison.chances(side)
    return f"At this score it wins the game {ours:.0%} of the time, against {theirs:.0%} after {other}."


def no_difference(comparison: Comparison) -> str:
    mean, error = comparison.gap
    if mean + 2 * error < SMALLEST_COST:
        return f"There is little to choose between that and {_noun(comparison.other)}."
    return f"It is too close to be sure that this beats {_noun(comparison.other)}."


def _events(comparison: Comparison) -> Iterator[tuple[str, float, float]]:
    """Good things that may happen, with how often each does after either choice."""
    side, bid, rules = comparison.side, comparison.view.bid, comparison.view.rules

    def how_often(kind: str, ours: bool) -> tuple[float, float]:
        return comparison.averages(
            lambda ending: any(each.kind.endswith(kind) and (each.side == side) == ours for each in ending.added)
        )

    for kind, title in _AWARDS.items():
        yield (f"This side then scores {title}", *how_often(kind, ours=True))
    if bid and comparison.view.phase == "play":
        if rules.side_of(bid.seat) == side:
            better, other = how_often("set", ours=True)
            yield "The bid is then made", 1 - better, 1 - other
        else:
            yield ("The bidder is then set back", *how_often("set", ours=False))


def _gain(comparison: Comparison, measure: Callable[[HandOutcome], float]) -> float:
    better, other = comparison.averages(measure)
    return better - other


def _margin(scores: tuple[int, ...], side: int) -> float:
    return scores[side] - (sum(scores) - scores[side]) / (len(scores) - 1)


def _noun(action: Action) -> str:
    if action.verb in ("play", "discard"):
        return f"{'discarding ' * (action.verb == 'discard')}the {label(action.card)}"
    return _CALLS[action][1] if action in _CALLS else f"a bid of {action.points}"


def _of_suit(view: View, suit: str) -> tuple[Card, ...]:
    return tuple(card for card in view.cards if card[1] == suit)


def _leading(view: View, card: Card) -> str:
    if view.trumps is None:
        return f"It makes {SUIT_NAMES[card[1]]} trumps, and this hand has {listed(_of_suit(view, card[1]))}."
    if card[1] == view.trumps:
        return "It draws trumps."
    if card[0] in "AK":
        return "It should win the trick unless it is trumped."
    worth = prize(view.rules, card, view.trumps)
    return "It gives nothing away." if not worth else "It risks little." if worth < BIG else "It is worth the risk."


def _following(view: View, card: Card) -> str:
    assert view.seat is not None
    rules, best = view.rules, winning_play(view.trick, view.trumps)
    last, worth = len(view.trick) == rules.players - 1, prize(rules, card, view.trumps)
    if rules.side_of(best.seat) == rules.side_of(view.seat) and not beats(card, best.card, view.trumps):
        return "It goes to partner, who is winning the trick." if worth else "Partner is winning the trick."
    if not beats(card, best.card, view.trumps):
        if any(beats(action.card, best.card, view.trumps) for action in view.legal):
            return "It lets this trick go, and keeps a winner for later."
        return "This hand cannot win the trick."
    takes = "It wins the trick" if last else "It heads the trick"
    if prizes := tuple(played for _, played in view.trick if prize(rules, played, view.trumps) >= BIG):
        return f"{takes}, with {listed(prizes)} in it."
    return f"{takes}, which makes it safe." if last and worth >= BIG else f"{takes}."
