"""Describes events and a hand's count in plain words. A `names` argument always holds one name for each seat."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

from engine import events
from engine.awards import Award, AwardKind
from engine.cards import PIPS, SUIT_NAMES, Card, label
from engine.rules import Rules
from engine.scoring import peg_value, pips_won
from engine.seat_view import View

AWARD_TITLES = {kind: kind.replace("-", " ").capitalize() for kind in get_args(AwardKind)}
AWARD_TITLES |= {"peg": "Pegged", "set": "Set back"}
_LINE_ORDER = {"High": 1, "Low": 2, "Jack": 3, "Hang jack": 3, "Game": 4, "Don": 5, "Set back": 6}
_CALL_VERBS = {
    "stand": "stands",
    "beg": "begs",
    "take": "takes the turned card",
    "leave": "leaves the turned card",
    "give": "gives a point",
    "run": "runs the cards",
    "pass": "passes",
}
_ENDINGS = {"passed-out": "Everyone passed. ", "pack-ran-out": "The pack ran out without a new suit. "}


class CountLine(NamedTuple):
    """A count line reports one award. `points` is 0 for an award that was won but never added to the score."""

    title: str
    detail: str
    side: int | None = None
    points: int = 0
    card: Card | None = None
    #: For pegs and for Game, each card that counted and its value, with the most valuable first.
    cards: tuple[tuple[Card, int], ...] = ()


def side_name(rules: Rules, side: int, names: Sequence[str]) -> str:
    return " & ".join(names[seat] for seat in rules.seats_of(side))


def explain(event: events.Event, view: View, names: Sequence[str]) -> str:
    """Describe an event, as in "Low: Ann, dealt the 3♥". `view` is anyone's view just after the event."""
    match event:
        case events.Dealt(dealer, cards_each, run):
            return f"{names[dealer]} deals {cards_each} {'more' if run else 'cards'} each"
        case events.Kicked(dealer, card):
            return f"{names[dealer]} turns up the {label(card)}"
        case events.Called(seat, action):
            return f"{names[seat]} {f'bids {action.points}' if action.verb == 'bid' else _CALL_VERBS[action]}"
        case events.TrumpsMade(suit):
            return f"{SUIT_NAMES[suit]} are trumps"
        case events.Discarded(seat):
            return f"{names[seat]} discards"
        case events.Played(seat, card):
            return f"{names[seat]} plays the {label(card)}"
        case events.TrickWon(seat, card):
            return f"{names[seat]} wins the trick with the {label(card)}"
        case events.Scored(award):
            return f"{AWARD_TITLES[award.kind]}: {_describe_award(award, view, names)}"
        case events.HandEnded(how, next_dealer):
            return f"{_ENDINGS.get(how, '')}{names[next_dealer]} deals next"
        case events.GameWon(side, scores):
            ranked = [scores[side], *sorted(scores[:side] + scores[side + 1 :], reverse=True)]
            verb = "win" if view.rules.partnerships else "wins"
            return f"{side_name(view.rules, side, names)} {verb} the game, {_scoreline(ranked)}"
        case events.GameDrawn(scores):
            return f"The game ends level, {_scoreline(sorted(scores, reverse=True))}"
    raise TypeError(f"{event!r} is not an event")


def _scoreline(scores: Sequence[int]) -> str:
    return (" to " if min(scores) < 0 else "–").join(map(str, scores))


def count_lines(view: View, names: Sequence[str]) -> list[CountLine]:
    """Return a hand's count as lines: points scored in play, then High, Low, Jack, Game, Don and any failed bid."""
    lines = list(_peg_lines(view, names))
    lines += [_award_line(award, view, names) for award in view.awards if award.kind != "peg"]
    if view.taken is None:
        return lines
    set_back = {award.side for award in view.awards if award.kind == "set"}
    for award in view.taken:
        if award not in view.awards:
            why = "lost with the bid" if award.side in set_back else "too late to count"
            line = _award_line(award, view, names)
            lines.append(line._replace(detail=f"{line.detail} ({why})", points=0))
    return sorted([*lines, *_untaken_lines(view, view.taken)], key=lambda line: _LINE_ORDER.get(line.title, 0))


def _award_line(award: Award, view: View, names: Sequence[str]) -> CountLine:
    tricks = view.tricks if award.kind == "game" else ()
    won = [card for plays, winner in tricks if view.rules.side_of(winner) == award.side for _, card in plays]
    pips = _sort_by_value((card, PIPS[card]) for card in won)
    return CountLine(
        AWARD_TITLES[award.kind], _describe_award(award, view, names), award.side, award.points, award.card, pips
    )


def _peg_lines(view: View, names: Sequence[str]) -> Iterator[CountLine]:
    for side in range(view.rules.sides):
        won = [card for award in view.awards if award.side == side for card in award.cards]
        if pegs := _sort_by_value((card, peg_value(card, view.trumps)) for card in won):
            who = side_name(view.rules, side, names)
            yield CountLine(AWARD_TITLES["peg"], who, side, sum(value for _, value in pegs), pegs[0][0], pegs)


def _sort_by_value(cards: Iterable[tuple[Card, int]]) -> tuple[tuple[Card, int], ...]:
    return tuple(sorted(((card, value) for card, value in cards if value), key=lambda pair: -pair[1]))


def _untaken_lines(view: View, taken: tuple[Award, ...]) -> Iterator[CountLine]:
    # "It was not played" is said of both an undealt card and a discarded one, so that it reveals no discard.
    reasons = {"game": f"tied on {max(pips_won(view.rules, view.tricks))} pips"}
    if view.rules.scoring == "all-fours":
        no_trump = not any(award.kind == "high" for award in taken)
        reasons = {
            "high": "no trump was dealt",
            "low": "no trump was dealt" if no_trump else "it was not played",
            "jack": "it was not played",
        } | reasons
        if view.rules.don:
            reasons["don"] = "there was none in play"
    kinds = {award.kind.removeprefix("hang-") for award in taken}
    for kind, reason in reasons.items():
        if kind not in kinds:
            yield CountLine(AWARD_TITLES[kind], f"Nobody, {reason}")


def _describe_award(award: Award, view: View, names: Sequence[str]) -> str:
    rules = view.rules
    who = side_name(rules, award.side, names) if award.seat is None else names[award.seat]
    if award.kind == "game":
        pips = pips_won(rules, view.tricks)
        ours, next_best = pips[award.side], max(pips[: award.side] + pips[award.side + 1 :])
        if ours == next_best:
            return f"{who}, tied on {ours} pips and not dealing"
        return f"{who}, {ours} {'pip' if ours == 1 else 'pips'} to {next_best}"
    if award.kind == "set":
        if not (made := [taken for taken in view.taken or () if taken.side == award.side]):
            return f"{who}, bid {-award.points} and made nothing"
        titles = join_with_and(AWARD_TITLES[taken.kind] for taken in made)
        return f"{who}, bid {-award.points} and made only {sum(taken.points for taken in made)}, for {titles}"
    if award.kind == "peg":
        return (
            f"{who}, {join_with_and(f'{peg_value(card, view.trumps)} for the {label(card)}' for card in award.cards)}"
        )
    if award.card is None:
        return who
    dealt = award.kind == "high" or (award.kind == "low" and rules.low_to == "holder")
    how = "dealt" if dealt else {"kick": "turned", "hang-jack": "captured"}.get(award.kind, "won")
    return f"{who}, {how} the {label(award.card)}"


def join_with_and(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
