"""The formats of a competition, the options that shape it, and the checks on both."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from math import ceil, comb
from typing import Any

from core.errors import Conflict, Invalid
from tournaments.pairing import round_robin, swiss, table_rounds
from tournaments.pairing.clocks import DEFAULT_CLOCK, Clock
from tournaments.pairing.match_rules import MatchRule
from tournaments.pairing.ranking.schemes import Scheme
from tournaments.pairing.ranking.tie_breaks import DEFAULT_ORDER, HANDS_ORDER, SWISS_ORDER
from tournaments.pairing.seeding import seed_qualifiers, snake

KNOCKOUTS = ("knockout", "double-knockout")
TABLE_ROUNDS = {
    "three-handed": table_rounds.THREE_HANDED,
    "drive": table_rounds.DRIVE,
    "progressive-drive": table_rounds.DRIVE,
}
#: The formats in which the winners move up a table after each round.
PROGRESSIVE = ("progressive", "progressive-drive")
#: The formats in which each round is paired only when the round before it has finished.
PAIRED_BY_ROUND = ("swiss", "progressive", *TABLE_ROUNDS)
MAX_ENTRIES = 1024
#: The most matches in a first stage. More would hold the club's lock too long and slow its pages.
MAX_MATCHES = 6000
MAX_DEALS = 48
_USUAL_TABLE_ROUNDS = 5

_RANGES = {
    "legs": (1, 2),
    "rounds": (1, 99),
    "groups": (1, 256),
    "qualifiers": (1, MAX_ENTRIES),
    "tables": (1, 12),
    "cap": (2, MAX_ENTRIES),
    "deals": (1, MAX_DEALS),
    "confirm_hours": (1, 720),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """A competition's options, stored as JSON. `check_options` refuses any that do not apply to the format."""

    third_place: bool = False
    plate: bool = False
    #: How many times each pair meets in a round robin: 2 is home and away.
    legs: int = 1
    #: The number of rounds, in any format but a knockout. In a round robin, everyone plays exactly this many matches.
    rounds: int | None = None

    groups: int = 1
    #: If set, this many entries from the top of each group go through to a knockout.
    qualifiers: int | None = None
    #: If set instead of `qualifiers`, the first and last places of one overall table that go through to a knockout.
    places: tuple[int, int] | None = None
    #: Whether the entries below the qualifiers play a knockout of their own.
    consolation: bool = False

    #: How many deals a duplicate has, and whether its entries play against "bots" or other "entries".
    deals: int | None = None
    against: str | None = None

    #: How many tables play at once in a team match.
    tables: int = 1
    #: Entries beyond this number go on a waiting list.
    cap: int | None = None
    #: A reported score is accepted if nobody has answered it after this many hours.
    confirm_hours: int = 24
    #: The clock of the competition's online games.
    turn_seconds: int = DEFAULT_CLOCK.turn_seconds
    reserve_seconds: int = DEFAULT_CLOCK.reserve_seconds

    @property
    def clock(self) -> Clock:
        return Clock(self.turn_seconds, self.reserve_seconds if self.turn_seconds else 0)

    def __post_init__(self) -> None:
        Clock(self.turn_seconds, self.reserve_seconds)
        for name, (least, most) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise Invalid(f"Give a number from {least} to {most}.", name)
        if self.places and (self.qualifiers or not 1 <= self.places[0] < self.places[1] <= MAX_ENTRIES):
            raise Invalid("Give a first and a later last place, or qualifiers from each group, but not both.", "places")
        if (self.consolation or self.groups > 1) and not self.has_finals:
            raise Invalid("Say how many go through to the knockout.", "qualifiers")
        if self.qualifiers and self.qualifiers * self.groups < 2:
            raise Invalid("A knockout needs at least two qualifiers.", "qualifiers")

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Options":
        known = {field.name: values[field.name] for field in fields(cls) if field.name in values}
        known["places"] = tuple(values["places"]) if values.get("places") else None
        return cls(**known)

    @property
    def has_finals(self) -> bool:
        """Whether a knockout follows the first stage."""
        return bool(self.qualifiers or self.places)

    @property
    def qualifying_cuts(self) -> tuple[int, ...]:
        """The places after which a table is cut: (2,) if the top two qualify, or (2, 6) if places 3 to 6 do."""
        return (self.places[0] - 1, self.places[1]) if self.places else (self.qualifiers or 0,)


def table_size(format: str) -> int:
    return TABLE_ROUNDS[format].seats if format in TABLE_ROUNDS else 2


def find_ignored_options(format: str, options: Options, entry_kind: str) -> dict[str, str]:
    """Return each option that is set but could have no effect, with the reason. `entry_kind` is "" if unknown."""
    no_knockout = format != "knockout" and not options.has_finals
    needs_knockout = "This needs a single knockout, as the format or after the first stage."
    no_rematch = "A set number of rounds has no rematch, so it cannot be played home and away."
    faults = [
        ("third_place", no_knockout, needs_knockout),
        ("plate", no_knockout, needs_knockout),
        ("legs", format not in ("round-robin", "own-fixtures"), "Only a round robin or a season is home and away."),
        ("rounds", format in KNOCKOUTS, "A knockout has as many rounds as its entries need."),
        ("rounds", format == "round-robin" and options.legs > 1, no_rematch),
        *((name, format != "duplicate", "This is only for a duplicate.") for name in ("deals", "against")),
        *(
            (name, format == "duplicate", "A duplicate has one ranking, and its own movement.")
            for name in ("rounds", "groups", "qualifiers", "places", "tables")
        ),
        ("tables", entry_kind not in ("", "team"), "Only teams play on several tables at once."),
    ]
    return {name: why for name, applies, why in faults if applies and getattr(options, name) != getattr(Options, name)}


def reset_ignored_options(format: str, options: Options, entry_kind: str, keep: Collection[str] = ()) -> Options:
    """Return the options, with the default for each one that could have no effect and is not named in `keep`."""
    ignored = find_ignored_options(format, options, entry_kind)
    return replace(options, **{name: getattr(Options, name) for name in ignored if name not in keep})


def check_options(format: str, options: Options, entry_kind: str) -> None:
    for name, reason in find_ignored_options(format, options, entry_kind).items():
        raise Invalid(reason, name)
    if format in TABLE_ROUNDS and options.has_finals:
        raise Invalid("Table rounds end with their table, since a knockout needs two fixed sides.", "qualifiers")


def planned_rounds(format: str, options: Options, entries: int) -> int | None:
    """Return the first stage's number of rounds, or None if that follows from the draw or from typed fixtures."""
    if format in KNOCKOUTS:
        return None
    if options.rounds or format not in PAIRED_BY_ROUND:
        return options.rounds
    return swiss.usual_rounds(ceil(entries / options.groups)) if format == "swiss" else _USUAL_TABLE_ROUNDS


def check_match_count(count: int) -> None:
    if count > MAX_MATCHES:
        raise Conflict(
            f"This would make {count:,} matches, and an event has at most {MAX_MATCHES:,}. "
            "Use smaller groups or fewer rounds, or make a second event."
        )


def check_entry_count(format: str, options: Options, entries: int) -> None:
    """Refuse a draw that has too few entries, too many entries or too many matches."""
    least = max(table_size(format) * options.groups, options.places[0] + 1 if options.places else 0)
    if entries < least:
        raise Conflict(f"This draw needs at least {least} entries, and there are {entries}.")
    if format == "round-robin" and entries > round_robin.MAX_ENTRIES * options.groups:
        raise Conflict(f"A round robin takes at most {round_robin.MAX_ENTRIES} entries. Split them into groups.")
    if format == "round-robin" and options.rounds:
        round_robin.check_rounds(entries, options.rounds)
    if format != "own-fixtures" and (rounds := planned_rounds(format, options, entries)):
        check_match_count(rounds * ceil(entries / table_size(format)))
    elif format == "round-robin":
        check_match_count(options.legs * sum(comb(len(group), 2) for group in snake(range(entries), options.groups)))


def check_group_sizes(format: str, options: Options, sizes: Collection[int]) -> None:
    """Refuse groups that an organiser has made too small or too large."""
    if min(sizes) < (least := table_size(format)):
        raise Conflict(f"Each group needs at least {least} entries, and one would have {min(sizes)}.", "groups")
    if format == "round-robin" and max(sizes) > round_robin.MAX_ENTRIES:
        raise Conflict(f"A group in a round robin takes at most {round_robin.MAX_ENTRIES} entries.", "groups")
    if format == "round-robin" and not options.rounds:
        check_match_count(options.legs * sum(comb(size, 2) for size in sizes))


def later_stage_seeds(options: Options, group_sizes: list[int]) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Return the (group, place) of each seed in the knockout and in the consolation. Group 0 is the overall table."""
    if options.places:
        first, last = options.places
        everyone = [(0, place) for place in range(1, sum(group_sizes) + 1)]
        through, rest = everyone[first - 1 : last], everyone[last:]
    else:
        places = [(group, place) for group, size in enumerate(group_sizes, 1) for place in range(1, size + 1)]
        through = seed_qualifiers([(group, place) for group, place in places if place <= (options.qualifiers or 0)])
        below = [(group, place) for group, place in places if place > (options.qualifiers or 0)]
        rest = seed_qualifiers(below) if options.consolation else []
    return through, rest if options.consolation and len(rest) > 1 else []


def fill_scheme_defaults(scheme: Scheme, format: str, rule: MatchRule) -> Scheme:
    """Return the scheme with a default in every unset field.

    By default a bye counts as a win, but sitting out table rounds or a progressive night counts as a draw.
    """
    sits_out = format in (*TABLE_ROUNDS, *PROGRESSIVE)
    usual_order = HANDS_ORDER if rule.is_hands else SWISS_ORDER if format == "swiss" else DEFAULT_ORDER
    counts_as = scheme.bye_counts_as or ("draw" if sits_out else "win")
    return replace(
        scheme,
        rank_by=scheme.rank_by or usual_order,
        bye_counts_as=counts_as,
        bye_games=scheme.bye_games or (rule.full_score if counts_as == "win" else 0, 0),
        walkover_games=scheme.walkover_games or (rule.full_score, 0),
    )
