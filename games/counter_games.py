"""Describes what only the games with counters have, for a table's page and its frames. All of it is public."""

from collections.abc import Iterator
from typing import Any

import engine
from engine.cards import JOKERS, RANK_NAMES, SUITS, Card
from engine.hand import Trick
from engine.text.words import game_title


def build_card_guide(rules: engine.Rules) -> dict[str, Any] | None:
    """Return what a page needs to sort and mark the cards for each suit of trumps, or None if no card is a counter."""
    if rules.scoring == "all-fours":
        return None
    return {
        "trumps": {suit: rules.ranking(suit).trump_cards[::-1] for suit in SUITS},
        "points": {suit: dict(rules.counters(suit)) for suit in SUITS},
        "jokers": JOKERS if rules.jokers else (),
        "draw": bool(rules.robber),
        "note": _explain_scoring(rules),
    }


def _explain_scoring(rules: engine.Rules) -> str:
    if rules.scoring == "counters":
        lowest = RANK_NAMES[rules.ranking("S").trump_cards[0][0]]
        but = f", but the {lowest} for the side that holds it" if rules.low_to == "holder" else ""
        return f"A card scores for the side that wins it{but}. Bidders who fall short lose their bid instead."
    pegging = "The winner of a trick pegs its points at once."
    if not rules.has_game:
        return pegging
    pips = "Ten 10, Ace 4, King 3, Queen 2, Jack 1"
    game = f"{game_title(rules)}: {rules.game_points} more at the end, for most pips in any suit ({pips})."
    return f"{pegging} {game}" + " A tied muck is added to the next." * rules.carry_game


def frame_fields(view: engine.View) -> dict[str, Any]:
    """Return the fields that a frame has only in a game with a draw or a muck."""
    rules, draw = view.rules, view.draw
    discards = [play._asdict() for play in view.shown_discards]
    return {
        "draw": draw and draw._asdict() | {"discards": discards, "out": view.out},
        "taken": draw and _points_taken(view),
        "muck": rules.game_points + view.carried if view.carried else None,
    }


def _points_taken(view: engine.View) -> list[int]:
    taken = [0] * view.rules.sides
    for trick in view.tricks:
        for seat, _, points in counters_taken(view, trick):
            taken[view.rules.side_of(seat)] += points
    return taken


def counters_taken(view: engine.View, trick: Trick) -> Iterator[tuple[int, Card, int]]:
    """Yield the seat that each counter in a trick will score for at the count, with the card and its points."""
    counters = view.rules.counters(view.trumps)
    kept_by_holder = view.ranking.trump_cards[0] if view.rules.low_to == "holder" else None
    for seat, card in trick.plays:
        if card in counters:
            yield seat if card == kept_by_holder else trick.winner, card, counters[card]
