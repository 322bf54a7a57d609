"""The kinds of occasion that New event offers: what each one asks, and what it assumes."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Occasion(NamedTuple):
    title: str
    summary: str
    #: The fields that come after the name, the date and the venue. Every other field is under "More options".
    asks: tuple[str, ...]
    initial: Mapping[str, Any]
    #: A usual number of entries.
    expected: int = 16
    #: A key of `READY_MADE`.
    ready_made: str = ""
    #: If this is empty, the game is the one that the club played last.
    preset: str = ""
    labels: Mapping[str, str] = MappingProxyType({})
    #: The formats on offer, in this occasion's words. If this is empty, they are all offered.
    formats: Mapping[str, str] = MappingProxyType({})
    #: The fields that are not offered at all.
    omits: tuple[str, ...] = ()


OCCASIONS = {
    "club-night": Occasion(
        "A club night",
        "Everyone plays every round, against others on a similar score.",
        ("entry_kind", "game", "rounds", "tables"),
        {"format": "swiss", "entry_kind": "pair", "rounds": 3},
        expected=8,
    ),
    "knockout": Occasion(
        "A knockout",
        "Winners go through, until one is left.",
        ("entry_kind", "game", "best_of", "tables"),
        {"format": "knockout"},
    ),
    "caribbean-day": Occasion(
        "A Caribbean day",
        "Teams in groups race to 17, and the best go on to a knockout.",
        ("groups", "rounds", "tables", "places"),
        {"groups": 4, "rounds": 3, "tables": 4, "then": "places", "places": 8},
        expected=18,
        ready_made="caribbean",
        labels={"places": "Teams that go on"},
        omits=("first_place",),
    ),
    "setback-night": Occasion(
        "A Setback night",
        "A set number of hands at each table, and the most points win.",
        ("format", "rounds", "hands"),
        {"format": "round-robin", "entry_kind": "pair", "match_kind": "hands", "rounds": 4},
        expected=12,
        preset="setback",
        labels={"format": "Partners"},
        formats={
            "round-robin": "Fixed pairs",
            "progressive": "Fixed pairs, and winners move up",
            "drive": "New partners each round",
            "progressive-drive": "New partners, and winners move up",
        },
    ),
    # A duplicate has a form of its own, so that it adds nothing to the others'.
    "duplicate": Occasion("A duplicate", "Everyone plays the same deals online, which takes the luck out.", (), {}),
    "other": Occasion(
        "Something else",
        "A round robin, a drive, your own fixtures, or another game.",
        ("format", "rounds", "entry_kind", "tables", "game"),
        {},
    ),
}
#: The settings page of an event that has no draw yet.
EDITING = Occasion("Settings", "", ("description", "entries_close_at", *OCCASIONS["other"].asks), {})
