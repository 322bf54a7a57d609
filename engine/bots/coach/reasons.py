"""Explains in plain words why one choice beats another. Every figure in a sentence comes from the search."""

from collections.abc import Iterator

from engine.actions import BEG, GIVE, LEAVE, PASS, RUN, STAND, TAKE, Action
from engine.bots.club import best_suit
from engine.bots.coach.comparison import SMALLEST_COST, Comparison
from engine.bots.estimates import capture_value
from engine.bots.search.card_values import BIG
from engine.cards import SUIT_NAMES, Card, label
from engine.phases.tricks import best_play
from engine.seat_view import View
from engine.text.words import join_with_and

#: Each call, worded as an instruction and as a noun.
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
#: The smallest difference in how often an award is won that is worth mentioning.
_NOTABLE = 0.04


def describe_action(view: View, action: Action) -> str:
    """Word an action as an instruction, such as "lead the A♠"."""
    if action.verb in ("play", "discard"):
        return f"{'lead' if action.verb == 'play' and not view.trick else action.verb} the {label(action.card)}"
    if action.verb == "trumps":
        return f"name {SUIT_NAMES[action.suit]}"
    return _CALLS[action][0] if action in _CALLS else str(action)


def list_cards(cards: tuple[Card, ...]) -> str:
    """List cards in reverse order, as in "the A♠, 9♠ and 2♠"."""
    return f"the {join_with_and(map(label, reversed(cards)))}"


def explain_action(view: View, action: Action) -> str:
    """Return a reason for an action that needs no search, such as "It draws trumps"."""
    if action.verb == "discard":
        return "It is the card that is least needed."
    if action.verb == "play":
        return _explain_follow(view, action.card) if view.trick else _explain_lead(view, action.card)
    if view.phase == "bid":
        suit = best_suit(view)
        return f"The best suit is {SUIT_NAMES[suit]}: {list_cards(_of_suit(view, suit))}."
    if view.phase == "take-or-leave":
        return f"The {label(view.turned[0])} is a trump."
    suit = action.suit if view.phase == "name-trumps" else view.turned[0][1]
    held = _of_suit(view, suit)
    holding = f"{'only ' * (len(held) == 1)}{list_cards(held)}" if held else "none"
    return f"With {SUIT_NAMES[suit]} as trumps, this hand has {holding}."


def explain_gain(comparison: Comparison) -> str:
    """Return a sentence that says what the better choice gains, such as how much more often it wins the Jack."""
    view, side, other = comparison.view, comparison.side, _noun(comparison.other)
    differences = [(ours - theirs, words, ours, theirs) for words, ours, theirs in _result_rates(comparison)]
    size, words, ours, theirs = max(differences)
    margin, other_margin = comparison.averages(lambda outcome: _margin(outcome.scores, side))
    gain = margin - other_margin
    # A call changes the trumps or the stakes, so no single award explains it. Where tricks peg, Game is the reason
    # only if it makes half of the gain. Winning Game in place of the other side moves the margin by twice its value.
    is_minor = view.rules.scoring == "pegging" and size * 2 * view.rules.game_points < gain / 2
    if size >= _NOTABLE and view.phase in ("play", "discard") and not is_minor:
        playing = "playing " * (view.phase == "play")
        return f"{words} {ours:.0%} of the time, against {theirs:.0%} after {playing}{other}."
    if round(gain, 1) > 0:
        return f"On average it gains {gain:.1f} points over {other}."
    ours, theirs = comparison.chances(side)
    return f"At this score it wins the game {ours:.0%} of the time, against {theirs:.0%} after {other}."


def explain_close_call(comparison: Comparison) -> str:
    mean, error = comparison.gap
    if mean + 2 * error < SMALLEST_COST:
        return f"There is little to choose between that and {_noun(comparison.other)}."
    return f"It is too close to be sure that this beats {_noun(comparison.other)}."


def _result_rates(comparison: Comparison) -> Iterator[tuple[str, float, float]]:
    """Yield (words, rate after the better choice, rate after the other) for each result that is good for the side."""
    side, bid, rules = comparison.side, comparison.view.bid, comparison.view.rules

    def how_often(kind: str, ours: bool) -> tuple[float, float]:
        return comparison.averages(
            lambda outcome: any(award.kind.endswith(kind) and (award.side == side) == ours for award in outcome.added)
        )

    def how_often_ours(card: Card) -> tuple[float, float]:
        return comparison.averages(
            lambda outcome: any(award.card == card and award.side == side for award in outcome.added)
        )

    for kind, title in (_AWARDS | {"game": "the muck"} if rules.carry_game else _AWARDS).items():
        yield (f"This side then scores {title}", *how_often(kind, ours=True))
    if rules.scoring == "counters":
        for card in rules.counters(comparison.view.trumps):
            yield (f"This side then scores the {label(card)}", *how_often_ours(card))
    if bid and comparison.view.phase == "play":
        if rules.side_of(bid.seat) == side:
            better, other = how_often("set", ours=True)
            yield "The bid is then made", 1 - better, 1 - other
        else:
            yield ("The bidder is then set back", *how_often("set", ours=False))


def _margin(scores: tuple[int, ...], side: int) -> float:
    return scores[side] - (sum(scores) - scores[side]) / (len(scores) - 1)


def _noun(action: Action) -> str:
    if action.verb in ("play", "discard"):
        return f"{'discarding ' * (action.verb == 'discard')}the {label(action.card)}"
    if action.verb == "trumps":
        return f"naming {SUIT_NAMES[action.suit]}"
    return _CALLS[action][1] if action in _CALLS else f"a bid of {action.points}"


def _of_suit(view: View, suit: str) -> tuple[Card, ...]:
    """Return the seat's cards that would be trumps if this suit were, from low to high."""
    ranking = view.rules.ranking(suit)
    return ranking.sort(ranking.trumps_in(view.cards))


def _is_prize(view: View, card: Card) -> bool:
    """Return whether winning a card is worth remarking on."""
    worth = capture_value(view.rules, card, view.trumps)
    return worth >= BIG or bool(worth and view.rules.scoring == "counters")


def _is_top_trump(view: View, card: Card) -> bool:
    """Return whether the seat can tell that nobody else holds a higher trump."""
    gone = {played for plays in (*view.plays_by_trick, view.shown_discards) for _, played in plays}
    ranking = view.ranking
    return ranking.is_trump(card) and gone.union(view.cards) >= set(ranking.trump_cards[ranking.height[card] :])


def _plays_last(view: View, seat: int) -> bool:
    players, leader = view.rules.players, view.trick[0].seat
    return all((seat + step) % players in view.out for step in range(1, (leader - seat) % players))


def _explain_lead(view: View, card: Card) -> str:
    if view.trumps is None:
        return f"It makes {SUIT_NAMES[card[1]]} trumps, and this hand has {list_cards(_of_suit(view, card[1]))}."
    if view.rules.scoring != "all-fours" and _is_top_trump(view, card):
        return "No trump can beat it, so it wins any points that fall to it."
    if view.ranking.is_trump(card) and not view.rules.only_trumps:
        return "It draws trumps."
    if card[0] in "AK" and not view.ranking.is_trump(card):
        return "It should win the trick unless it is trumped."
    if _is_prize(view, card):
        return "It is worth the risk."
    return "It risks little." if capture_value(view.rules, card, view.trumps) else "It gives nothing away."


def _explain_follow(view: View, card: Card) -> str:
    assert view.seat is not None
    rules, beats, best = view.rules, view.ranking.beats, best_play(view.trick, view.ranking)
    last, worth = _plays_last(view, view.seat), capture_value(rules, card, view.trumps)
    if rules.side_of(best.seat) == rules.side_of(view.seat) and not beats(card, best.card):
        return "It goes to partner, who is winning the trick." if worth else "Partner is winning the trick."
    if not beats(card, best.card):
        if any(beats(action.card, best.card) for action in view.legal):
            return "It lets this trick go, and keeps a winner for later."
        return "This hand cannot win the trick."
    takes = "It wins the trick" if last else "It heads the trick"
    if prizes := tuple(played for _, played in view.trick if _is_prize(view, played)):
        return f"{takes}, with {list_cards(prizes)} in it."
    return f"{takes}, which makes it safe." if last and _is_prize(view, card) else f"{takes}."
