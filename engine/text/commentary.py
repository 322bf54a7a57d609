"""Describes events and a hand's count in plain words. A `names` argument always holds one name for each seat."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

from engine import events
from engine.actions import Action
from engine.awards import Award, AwardKind
from engine.cards import PIPS, SUIT_NAMES, Card, Suit, label
from engine.rules import Rules
from engine.scoring import pips_won
from engine.seat_view import View
from engine.text.words import counter_title, game_title, join_with_and

AWARD_TITLES = {kind: kind.replace("-", " ").capitalize() for kind in get_args(AwardKind)}
AWARD_TITLES |= {"peg": "Pegged", "set": "Set back"}
_LINE_ORDER = {"High": 1, "Low": 2, "Jack": 3, "Hang jack": 3, "Game": 4, "Muck": 4, "Don": 5, "Set back": 6}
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
            return f"{names[seat]} {_describe_call(action)}"
        case events.TrumpsMade(suit):
            return _describe_trumps(view.rules, suit)
        case events.Drew(robber, kept, held):
            return _describe_draw(robber, kept, held, names)
        case events.Discarded(seat, card):
            return f"{names[seat]} discards the {label(card)}" if card else f"{names[seat]} discards"
        case events.PassedOver(seat):
            return f"{names[seat]} has no trumps, and is out of this hand"
        case events.Played(seat, card):
            return f"{names[seat]} plays the {label(card)}"
        case events.TrickWon(seat, card):
            return f"{names[seat]} wins the trick with the {label(card)}"
        case events.Scored(award):
            return f"{_title(award, view)}: {_describe_award(award, view, names)}"
        case events.Carried(points):
            return f"The muck is tied, so the next is worth {view.rules.game_points + points}"
        case events.HandEnded(how, next_dealer):
            return f"{_ENDINGS.get(how, '')}{names[next_dealer]} deals next"
        case events.GameWon(side, scores):
            ranked = [scores[side], *sorted(scores[:side] + scores[side + 1 :], reverse=True)]
            verb = "win" if view.rules.partnerships else "wins"
            return f"{side_name(view.rules, side, names)} {verb} the game, {_scoreline(ranked)}"
        case events.GameDrawn(scores):
            return f"The game ends level, {_scoreline(sorted(scores, reverse=True))}"
    raise TypeError(f"{event!r} is not an event")


def _describe_call(call: Action) -> str:
    if call.verb == "trumps":
        return f"names {SUIT_NAMES[call.suit]}"
    return f"bids {call.points}" if call.verb == "bid" else _CALL_VERBS[call]


def _describe_trumps(rules: Rules, suit: Suit) -> str:
    off_card = rules.ranking(suit).off_card
    extras = ([f"the {label(off_card)}"] if off_card else []) + ["both Jokers"] * rules.jokers
    return f"{SUIT_NAMES[suit]} are trumps" + (f", with {join_with_and(extras)}" if extras else "")


def _describe_draw(robber: int, kept: Sequence[int], held: Sequence[int], names: Sequence[str]) -> str:
    counts = ", ".join(f"{name} {count}" for name, count in zip(names, kept, strict=True))
    holds = f"{held[robber]} card{'s' * (held[robber] != 1)}"
    return f"Trumps kept: {counts}. The others draw, then {names[robber]} takes any trumps left and holds {holds}"


def _scoreline(scores: Sequence[int]) -> str:
    return (" to " if min(scores) < 0 else "–").join(str(score).replace("-", "−") for score in scores)


def count_lines(view: View, names: Sequence[str]) -> list[CountLine]:
    """Return a hand's count as lines: points scored in play, then those of the count, and any failed bid."""
    lines = list(_peg_lines(view, names))
    lines += [_award_line(award, view, names) for award in view.awards if award.kind != "peg"]
    if view.taken is None:
        return lines
    bidders = view.rules.side_of(view.bid.seat) if view.bid else None
    for award in view.taken:
        if award not in view.awards:
            line = _award_line(award, view, names)
            lines.append(line._replace(detail=f"{line.detail} ({_why_uncounted(award, view, bidders)})", points=0))
    lines += _untaken_lines(view, view.taken)
    if view.rules.scoring != "counters":
        return sorted(lines, key=lambda line: _LINE_ORDER.get(line.title, 0))
    places: dict[Card | None, int] = {card: place for place, card in enumerate(view.rules.counters(view.trumps))}
    lines.sort(key=lambda line: (line.card is None, line.side != bidders, places.get(line.card, 0)))
    return [*lines, *_made_bid_lines(view, view.taken, names)]


def _why_uncounted(award: Award, view: View, bidders: int | None) -> str:
    if any(each.kind == "set" and each.side == award.side for each in view.awards):
        return "lost with the bid"
    return "too late: the bid counts first" if award.side != bidders == view.winner else "too late to count"


def _made_bid_lines(view: View, taken: tuple[Award, ...], names: Sequence[str]) -> Iterator[CountLine]:
    if view.bid:
        side = view.rules.side_of(view.bid.seat)
        if (made := sum(award.points for award in taken if award.side == side)) >= view.bid.points:
            yield CountLine("Bid made", f"{side_name(view.rules, side, names)}, bid {view.bid.points} and made {made}")


def _title(award: Award, view: View) -> str:
    if award.kind == "counter" and award.card:
        return counter_title(view.ranking, award.card)
    return game_title(view.rules) if award.kind == "game" else AWARD_TITLES[award.kind]


def _award_line(award: Award, view: View, names: Sequence[str]) -> CountLine:
    tricks = view.tricks if award.kind == "game" else ()
    won = [card for plays, winner in tricks if view.rules.side_of(winner) == award.side for _, card in plays]
    pips = _sort_by_value((card, PIPS[card]) for card in won)
    return CountLine(
        _title(award, view), _describe_award(award, view, names), award.side, award.points, award.card, pips
    )


def _peg_lines(view: View, names: Sequence[str]) -> Iterator[CountLine]:
    values = view.rules.counters(view.trumps)
    for side in range(view.rules.sides):
        won = [card for award in view.awards if award.side == side for card in award.cards]
        if pegs := _sort_by_value((card, values[card]) for card in won):
            who = side_name(view.rules, side, names)
            yield CountLine(AWARD_TITLES["peg"], who, side, sum(value for _, value in pegs), pegs[0][0], pegs)


def _sort_by_value(cards: Iterable[tuple[Card, int]]) -> tuple[tuple[Card, int], ...]:
    return tuple(sorted(((card, value) for card, value in cards if value), key=lambda pair: -pair[1]))


def _untaken_lines(view: View, taken: tuple[Award, ...]) -> Iterator[CountLine]:
    rules = view.rules
    if rules.scoring == "counters":
        won, shown = {award.card for award in taken}, {card for _, card in view.shown_discards}
        for card in rules.counters(view.trumps):
            if card not in won:
                why = f"Nobody, the {label(card)} was {'discarded' if card in shown else 'not played'}"
                yield CountLine(counter_title(view.ranking, card), why, card=card)
    carried = f", so the next is worth {rules.game_points + view.carried}" if view.carried else ""
    # "It was not played" is said of both an undealt card and a discarded one, so that it reveals no discard.
    reasons = {"game": f"tied on {max(pips_won(rules, view.tricks))} pips{carried}"} if rules.has_game else {}
    if rules.scoring == "all-fours":
        no_trump = not any(award.kind == "high" for award in taken)
        reasons = {
            "high": "no trump was dealt",
            "low": "no trump was dealt" if no_trump else "it was not played",
            "jack": "it was not played",
        } | reasons
        if rules.don:
            reasons["don"] = "there was none in play"
    kinds = {award.kind.removeprefix("hang-") for award in taken}
    for kind, reason in reasons.items():
        if kind not in kinds:
            yield CountLine(game_title(rules) if kind == "game" else AWARD_TITLES[kind], f"Nobody, {reason}")


def _describe_award(award: Award, view: View, names: Sequence[str]) -> str:
    rules = view.rules
    who = side_name(rules, award.side, names) if award.seat is None else names[award.seat]
    if award.kind == "game":
        pips = pips_won(rules, view.tricks)
        ours, next_best = pips[award.side], max(pips[: award.side] + pips[award.side + 1 :])
        if ours == next_best:
            return f"{who}, tied on {ours} pips and not dealing"
        carried = f", with {extra} points carried over" if (extra := award.points - rules.game_points) else ""
        return f"{who}, {ours} {'pip' if ours == 1 else 'pips'} to {next_best}{carried}"
    if award.kind == "set":
        if not (made := [taken for taken in view.taken or () if taken.side == award.side]):
            return f"{who}, bid {-award.points} and made nothing"
        short = f"{who}, bid {-award.points} and made only {sum(taken.points for taken in made)}"
        # Each counter has a line of its own, and there are too many to list again.
        if rules.scoring == "counters":
            return short
        return f"{short}, for {join_with_and(_title(taken, view) for taken in made)}"
    if award.kind == "peg":
        values = rules.counters(view.trumps)
        return f"{who}, {join_with_and(f'{values[card]} for the {label(card)}' for card in award.cards)}"
    if award.card is None:
        return who
    if award.kind == "counter" and rules.low_to == "holder" and award.card == view.ranking.trump_cards[0]:
        return f"{who}, held the {label(award.card)}"
    dealt = award.kind == "high" or (award.kind == "low" and rules.low_to == "holder")
    how = "dealt" if dealt else {"kick": "turned", "hang-jack": "captured"}.get(award.kind, "won")
    return f"{who}, {how} the {label(award.card)}"
