"""Events and the count in plain words. `names` always holds one name a seat."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine import events
from engine.awards import Award
from engine.cards import PIPS, SUIT_NAMES, Card, label
from engine.rules import Rules
from engine.scoring import peg_value, pips_won
from engine.seat_view import View

AWARD_TITLES = {
    "kick": "Kick",
    "gift": "Gift",
    "peg": "Pegged",
    "penalty": "Penalty",
    "high": "High",
    "low": "Low",
    "jack": "Jack",
    "hang-jack": "Hang jack",
    "game": "Game",
    "don": "Don",
    "set": "Set back",
}
_CALLED = {"High": 1, "Low": 2, "Jack": 3, "Hang jack": 3, "Game": 4, "Don": 5, "Set back": 6}
_CALLS = {
    "stand": "stands",
    "beg": "begs",
    "take": "takes the turned card",
    "leave": "leaves the turned card",
    "give": "gives a point",
    "run": "runs the cards",
    "pass": "passes",
}
_ENDINGS = {
    "counted": "",
    "passed-out": "Everyone passed. ",
    "pack-ran-out": "The pack ran out without a new suit. ",
}


class CountLine(NamedTuple):
    """One line of a finished hand's count. An award that was taken but not added has no points."""

    title: str
    detail: str
    side: int | None = None
    points: int = 0
    card: Card | None = None
    #: Where several cards earned it, each one with its pegs or its pips, the most valuable first.
    cards: tuple[tuple[Card, int], ...] = ()


def side_name(rules: Rules, side: int, names: Sequence[str]) -> str:
    return " & ".join(names[seat] for seat in rules.seats_of(side))


def explain(event: events.Event, view: View, names: Sequence[str]) -> str:
    """An event as a sentence, such as "Low: Ann, dealt the 3♥". `view` is any view taken just after it."""
    match event:
        case events.Dealt(dealer, cards_each, run):
            return f"{names[dealer]} deals {cards_each} {'more' if run else 'cards'} each"
        case events.Kicked(dealer, card):
            return f"{names[dealer]} turns up the {label(card)}"
        case events.Called(seat, action):
            return f"{names[seat]} {f'bids {action.points}' if action.verb == 'bid' else _CALLS[action]}"
        case events.TrumpsMade(suit):
            return f"{SUIT_NAMES[suit]} are trumps"
        case events.Discarded(seat):
            return f"{names[seat]} discards"
        case events.Played(seat, card):
            return f"{names[seat]} plays the {label(card)}"
        case events.TrickWon(seat, card):
            return f"{names[seat]} wins the trick with the {label(card)}"
        case events.Scored(award):
            return f"{AWARD_TITLES[award.kind]}: {_detail(award, view, names)}"
        case events.HandEnded(how, next_dealer):
            return f"{_ENDINGS[how]}{names[next_dealer]} deals next"
        case events.GameWon(side, scores):
            others = sorted(scores[:side] + scores[side + 1 :], reverse=True)
            verb = "win" if view.rules.partnerships else "wins"
            return f"{side_name(view.rules, side, names)} {verb} the game, {_scoreline([scores[side], *others])}"
    raise TypeError(f"{event!r} is not an event")


def count_lines(view: View, names: Sequence[str]) -> list[CountLine]:
    """What scored during the hand, then High, Low, Jack, Game and Don, whoever took them, and last a lost bid."""
    lines = [_line(award, view, names) for award in view.awards if award.kind != "peg"]
    lines[:0] = _pegged(view, names)
    if view.taken is None:
        return lines
    set_back = {award.side for award in view.awards if award.kind == "set"}
    for award in view.taken:
        if award not in view.awards:
            why = "lost with the bid" if award.side in set_back else "too late to count"
            line = _line(award, view, names)
            lines.append(line._replace(detail=f"{line.detail} ({why})", points=0))
    return sorted([*lines, *_untaken(view, view.taken)], key=lambda line: _CALLED.get(line.title, 0))


def _line(award: Award, view: View, names: Sequence[str]) -> CountLine:
    tricks = view.tricks if award.kind == "game" else ()
    won = [card for plays, winner in tricks if view.rules.side_of(winner) == award.side for _, card in plays]
    pips = _by_value((card, PIPS[card]) for card in won)
    return CountLine(AWARD_TITLES[award.kind], _detail(award, view, names), award.side, award.points, award.card, pips)


def _pegged(view: View, names: Sequence[str]) -> Iterator[CountLine]:
    for side in range(view.rules.sides):
        won = [card for award in view.awards if award.side == side for card in award.cards]
        if pegs := _by_value((card, peg_value(card, view.trumps)) for card in won):
            who = side_name(view.rules, side, names)
            yield CountLine(AWARD_TITLES["peg"], who, side, sum(value for _, value in pegs), pegs[0][0], pegs)


def _by_value(cards: Iterable[tuple[Card, int]]) -> tuple[tuple[Card, int], ...]:
    return tuple(sorted(((card, value) for card, value in cards if value), key=lambda each: -each[1]))


def _untaken(view: View, taken: tuple[Award, ...]) -> Iterator[CountLine]:
    # "Not played" covers both an undealt card and a discarded one: which it was is not public.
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


def _detail(award: Award, view: View, names: Sequence[str]) -> str:
    rules = view.rules
    who = side_name(rules, award.side, names) if award.seat is None else names[award.seat]
    if award.kind == "game":
        pips = pips_won(rules, view.tricks)
        ours, next_best = pips[award.side], max(pips[: award.side] + pips[award.side + 1 :])
        if ours == next_best:
            return f"{who}, tied on {ours} pips and not dealing"
        return f"{who}, {ours} {'pip' if ours == 1 else 'pips'} to {next_best}"
    if award.kind == "set":
        made = [each for each in view.taken or () if each.side == award.side]
        if not made:
            return f"{who}, bid {-award.points} and made nothing"
        titles = _listed(AWARD_TITLES[each.kind] for each in made)
        return f"{who}, bid {-award.points} and made only {sum(each.points for each in made)}, for {titles}"
    if award.kind == "peg":
        return f"{who}, {_listed(f'{peg_value(card, view.trumps)} for the {label(card)}' for card in award.cards)}"
    if award.card is None:
        return who
    dealt = award.kind == "high" or (award.kind == "low" and rules.low_to == "holder")
    how = "dealt" if dealt else {"kick": "turned", "hang-jack": "captured"}.get(award.kind, "won")
    return f"{who}, {how} the {label(award.card)}"


def _listed(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def _scoreline(scores: Sequence[int]) -> str:
    return (" to " if min(scores) < 0 else "–").join(map(str, scores))
