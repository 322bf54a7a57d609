"""Matches the names in a file to the club's players or teams."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from core.errors import Invalid
from tournaments.clubs.erased_details import ErasedDetails
from tournaments.models import Club
from tournaments.names import clean_name, find_near_duplicates, name_key
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import PAIR_SEPARATOR, clean_cell, split_names
from tournaments.spreadsheets.reading.wording import format_count, quote

#: "John Smith [2]" means the second player of that name to be added to the club.
_NTH = re.compile(r"(.+?) ?\[([1-9]\d{0,3})\]")
_MAX_COMPARED = 20_000
STAYS_ERASED = "The old name is not restored. If it belongs to someone else, add them under Players first."
_clean_name = lru_cache(16384)(clean_name)


@dataclass(slots=True, eq=False)
class Competitor:
    """A player or a team. `pk` is None until a new competitor is saved."""

    name: str
    pk: int | None = None
    #: The values of a player's other fields, such as `email`.
    details: dict[str, Any] = field(default_factory=dict)
    nth: int = 0
    #: The competitor that the organiser has said this new name really means.
    same_as: "Competitor | None" = None

    @property
    def resolved(self) -> "Competitor":
        return self.same_as.resolved if self.same_as else self


@lru_cache(16384)
def read_name(text: str) -> str:
    return clean_name(clean_cell(text))


def split_nth(name: str) -> tuple[str, int]:
    parts = _NTH.fullmatch(name)
    return (parts[1], int(parts[2])) if parts else (name, 0)


class Roster:
    def __init__(
        self, report: ImportReport, noun: str, known: Iterable[Competitor], erased: ErasedDetails | None = None
    ) -> None:
        self.report, self.noun, self.known, self.erased = report, noun, list(known), erased
        self.by_id = {competitor.pk: competitor for competitor in self.known if competitor.pk}
        self._by_name: dict[str, list[Competitor]] = defaultdict(list)
        self._by_former_name: dict[str, list[Competitor]] = defaultdict(list)
        for competitor in self.known:
            self._by_name[name_key(competitor.name)].append(competitor)
            for former in competitor.details.get("former_names", ()):
                self._by_former_name[name_key(former)].append(competitor)
        self._any_joined = any(PAIR_SEPARATOR.search(competitor.name) for competitor in self.known)
        self._new: list[Competitor] = []
        self._by_key: dict[str, Competitor] = {}
        self._by_spelling: dict[str, Competitor] = {}
        self._sides: dict[str, tuple[str, ...]] = {}

    @classmethod
    def for_players(cls, club: Club, report: ImportReport) -> "Roster":
        fields = ("email", "phone", "number", "start_rating", "bot", "former_names", "anonymous", "imported_by")
        rows = club.players.order_by("pk").values_list("name", "pk", *fields)
        known = (Competitor(row[0], row[1], dict(zip(fields, row[2:], strict=True))) for row in rows)
        return cls(report, "player", known, ErasedDetails(club))

    def with_name(self, name: str) -> list[Competitor]:
        """Return the existing competitors that a name could mean: by current name, or failing that by former name."""
        if namesakes := self._by_name.get(name_key(name)) or self.with_former_name(name):
            return namesakes
        base, nth = split_nth(name)
        return [*self._by_name.get(name_key(base), []), *self.with_former_name(base)][nth - 1 : nth] if nth else []

    def with_former_name(self, name: str) -> list[Competitor]:
        """Return the competitors who lost this name by being renamed, merged or made anonymous."""
        erased = [self.by_id[pk] for pk in (self.erased.by_name(name) if self.erased else ()) if pk in self.by_id]
        return list(dict.fromkeys([*self._by_former_name.get(name_key(name), ()), *erased]))

    def add(self, name: str) -> Competitor:
        base, nth = split_nth(name)
        self._new.append(Competitor(base, nth=nth))
        return self._new[-1]

    def find(self, name: str, line: SheetLine, column: str) -> Competitor:
        """Return the competitor that a name means, adding a new competitor if the club has nobody of that name."""
        if name not in self._by_spelling:
            if (key := name_key(name)) not in self._by_key:
                self._by_key[key] = self.choose(self.with_name(name), name, line, column) or self.add(name)
            competitor = self._by_spelling[name] = self._by_key[key]
            has_one_case = competitor.name.islower() or competitor.name.isupper()
            if competitor.pk is None and has_one_case and name != name.lower():
                competitor.name = split_nth(name)[0]
        return self._by_spelling[name]

    def choose(self, namesakes: Sequence[Competitor], name: str, line: SheetLine, column: str) -> Competitor | None:
        if len(namesakes) < 2:
            return next(iter(namesakes), None)
        options = [(str(namesake.pk), self._describe(namesake)) for namesake in namesakes]
        text = (
            f"{line.where(column)}: {len(namesakes)} {self.noun}s are called {quote(name)}. Which is meant? "
            f"If the file has more than one of them, write {quote(name + ' [1]')} and {quote(name + ' [2]')} in it."
        )
        answer = self.report.ask(f"who-{name_key(name)}", text, options)
        return next((namesake for namesake in namesakes if str(namesake.pk) == answer), namesakes[0])

    def read_side(self, line: SheetLine, side: str) -> tuple[str, ...]:
        """Return the names on one side of a row. Record a fault if there are none, or more than two."""
        column, partner = f"side_{side}", f"partner_{side}"
        names = self._sides.get(text := line[column]) or line.read(column, self._parse_side) or ()
        if line.has(partner) and not marks.is_blank(line[partner]):
            names = (*names, *filter(None, [line.read(partner, read_name)]))
        if not text:
            line.fault(column, "nobody is named.")
        elif len(names) > 2:
            line.fault(column, "a side is one player or a pair. Put a name that has “&” in double quotes.")
        return names

    def ask_about_near_duplicates(self) -> None:
        """Ask about new names that resemble other names. Call this after the last `find`, and then use `resolved`."""
        if not self._new:
            return
        everyone = [*self.known, *self._new]
        if len(everyone) > _MAX_COMPARED:
            self.report.notes.append(f"With over {_MAX_COMPARED:,} names, near-duplicates are not looked for.")
            return
        for index, other in find_near_duplicates([competitor.name for competitor in everyone], len(self.known)):
            new, like = everyone[index], everyone[other]
            if name_key(new.name) != name_key(like.name):
                text = f"{quote(new.name)} is new, and looks like {quote(like.name)}."
                options = [("new", f"A different {self.noun}"), ("same", f"The same as {like.name}")]
                if self.report.ask(f"like-{name_key(new.name)}", text, options, "new") == "same":
                    new.same_as = like

    def collect_new(self, used: Iterable[Competitor]) -> list[Competitor]:
        """Return the competitors in `used` who must be created, in order, and count them in the report."""
        wanted = set(used)
        new = sorted(filter(wanted.__contains__, self._new), key=lambda competitor: competitor.nth)
        self.report.add_count(len(new), f"new {self.noun}")
        if new:
            more = f" and {format_count(len(new) - 20, 'other')}" if len(new) > 20 else ""
            self.report.notes.append(
                f"New {self.noun}s: {', '.join(competitor.name for competitor in new[:20])}{more}."
            )
        if anonymous := sum(competitor.details.get("anonymous", False) for competitor in wanted):
            count = format_count(anonymous, "player")
            self.report.notes.append(f"The file names {count} since made anonymous. {STAYS_ERASED}")
        return new

    def _parse_side(self, text: str) -> tuple[str, ...]:
        names = split_names(cleaned := clean_cell(text))
        if len(names) > 1 and self._any_joined and self.with_name(cleaned):
            names = [cleaned]
        if not all(names):
            raise Invalid(f"{quote(text)} lacks one of its names.")
        return self._sides.setdefault(text, tuple(map(_clean_name, names)))

    def _describe(self, competitor: Competitor) -> str:
        nth = self._by_name[name_key(competitor.name)].index(competitor) + 1
        number, email = competitor.details.get("number"), competitor.details.get("email")
        return ", ".join(filter(None, [f"{competitor.name} [{nth}]", number and f"number {number}", email]))


def export_names(names: Iterable[tuple[int, str]], *, in_a_side: bool = False) -> dict[int, str]:
    """Return the text to export for each id, such that an import finds the same player. Pass the names in id order."""
    namesakes = defaultdict(list)
    for pk, name in names:
        namesakes[name_key(name)].append((pk, name))
    written = {
        pk: f"{name} [{nth}]" if len(group) > 1 or split_nth(name)[1] else name
        for group in namesakes.values()
        for nth, (pk, name) in enumerate(group, 1)
    }
    return {pk: f'"{name}"' if in_a_side and _needs_quotes(name) else name for pk, name in written.items()}


def _needs_quotes(name: str) -> bool:
    """Return whether an import would misread a name as a pair or a mark, or would strip its quotation marks."""
    is_mark = marks.is_bye(name) or marks.is_undecided(name)
    return is_mark or bool(PAIR_SEPARATOR.search(name) or re.fullmatch(r'".+"', name))
