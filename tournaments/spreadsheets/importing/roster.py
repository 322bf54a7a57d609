"""Whom the names in a file stand for."""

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

#: "John Smith [2]" is the second player of that name to have been added.
_NTH = re.compile(r"(.+?) ?\[([1-9]\d{0,3})\]")
_MOST_COMPARED = 20_000
STAYS_ERASED = "The name is not brought back. If it is now someone else’s, add them under Players first."
_clean_name = lru_cache(16384)(clean_name)


@dataclass(slots=True, eq=False)
class Competitor:
    """A player or a team. It has no id until it is saved."""

    name: str
    pk: int | None = None
    #: Values of a player's other fields.
    details: dict[str, Any] = field(default_factory=dict)
    nth: int = 0
    same_as: "Competitor | None" = None

    @property
    def real(self) -> "Competitor":
        return self.same_as.real if self.same_as else self


@lru_cache(16384)
def read_name(text: str) -> str:
    return clean_name(clean_cell(text))


def split_nth(name: str) -> tuple[str, int]:
    found = _NTH.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, 0)


class Roster:
    def __init__(
        self, report: ImportReport, noun: str, known: Iterable[Competitor], erased: ErasedDetails | None = None
    ) -> None:
        self.report, self.noun, self.known, self.erased = report, noun, list(known), erased
        self.by_id = {each.pk: each for each in self.known if each.pk}
        self._by_name: dict[str, list[Competitor]] = defaultdict(list)
        self._by_former_name: dict[str, list[Competitor]] = defaultdict(list)
        for each in self.known:
            self._by_name[name_key(each.name)].append(each)
            for former in each.details.get("former_names", ()):
                self._by_former_name[name_key(former)].append(each)
        self._any_joined = any(PAIR_SEPARATOR.search(each.name) for each in self.known)
        self._new: list[Competitor] = []
        self._by_key: dict[str, Competitor] = {}
        self._by_spelling: dict[str, Competitor] = {}
        self._sides: dict[str, list[str]] = {}

    @classmethod
    def of_players(cls, club: Club, report: ImportReport) -> "Roster":
        fields = ("email", "number", "start_rating", "bot", "former_names", "anonymous", "imported_by")
        rows = club.players.order_by("pk").values_list("name", "pk", *fields)
        known = (Competitor(row[0], row[1], dict(zip(fields, row[2:], strict=True))) for row in rows)
        return cls(report, "player", known, ErasedDetails(club))

    def called(self, name: str) -> list[Competitor]:
        """Return those whom the club already has, and whom this name could mean: by their name now, or else before."""
        if found := self._by_name.get(name_key(name)) or self.once_called(name):
            return found
        base, nth = split_nth(name)
        return [*self._by_name.get(name_key(base), []), *self.once_called(base)][nth - 1 : nth] if nth else []

    def once_called(self, name: str) -> list[Competitor]:
        """Return those who lost this name by a renaming, by a merge or by being made anonymous."""
        erased = [self.by_id[pk] for pk in (self.erased.by_name(name) if self.erased else ()) if pk in self.by_id]
        return list(dict.fromkeys([*self._by_former_name.get(name_key(name), ()), *erased]))

    def add(self, name: str) -> Competitor:
        base, nth = split_nth(name)
        self._new.append(Competitor(base, nth=nth))
        return self._new[-1]

    def find(self, name: str, line: SheetLine, column: str) -> Competitor:
        if name not in self._by_spelling:
            if (key := name_key(name)) not in self._by_key:
                self._by_key[key] = self.choose(self.called(name), name, line, column) or self.add(name)
            found = self._by_spelling[name] = self._by_key[key]
            if found.pk is None and (found.name.islower() or found.name.isupper()) and name != name.lower():
                found.name = split_nth(name)[0]
        return self._by_spelling[name]

    def choose(self, namesakes: Sequence[Competitor], name: str, line: SheetLine, column: str) -> Competitor | None:
        if len(namesakes) < 2:
            return next(iter(namesakes), None)
        options = [(str(each.pk), self._described(each)) for each in namesakes]
        text = (
            f"{line.where(column)}: {len(namesakes)} {self.noun}s are called {quote(name)}. Which is meant? "
            f"If the file has more than one of them, write {quote(name + ' [1]')} and {quote(name + ' [2]')} in it."
        )
        answer = self.report.ask(f"who-{name_key(name)}", text, options)
        return next((each for each in namesakes if str(each.pk) == answer), namesakes[0])

    def line_up(self, line: SheetLine, side: str) -> list[str]:
        """Return the names on one side of a row, or none, with a fault, if they cannot be read."""
        column = f"side_{side}"
        names = line.read(column, self._names_in) or []
        if not marks.is_blank(line[f"partner_{side}"]):
            names = [*names, *filter(None, [line.read(f"partner_{side}", read_name)])]
        if not line[column]:
            line.fault(column, "nobody is named.")
        elif len(names) > 2:
            line.fault(column, "a side is one player or a pair. Put a name that has “&” in double quotes.")
        return names

    def point_out_near_duplicates(self) -> None:
        """Ask about new names that resemble others. Call it once every name is found, and then use `real`."""
        everyone = [*self.known, *self._new]
        if self._new and len(everyone) > _MOST_COMPARED:
            self.report.notes.append(f"With over {_MOST_COMPARED:,} names, near-duplicates are not looked for.")
            return
        for index, other in (
            find_near_duplicates([each.name for each in everyone], len(self.known)) if self._new else ()
        ):
            new, like = everyone[index], everyone[other]
            if name_key(new.name) != name_key(like.name):
                text = f"{quote(new.name)} is new, and looks like {quote(like.name)}."
                options = [("new", f"A different {self.noun}"), ("same", f"The same as {like.name}")]
                if self.report.ask(f"like-{name_key(new.name)}", text, options, "new") == "same":
                    new.same_as = like

    def new_among(self, used: Iterable[Competitor]) -> list[Competitor]:
        """Return those who must be added for the rows that are kept, in order, and count them in the report."""
        wanted = set(used)
        new = sorted((each for each in self._new if each in wanted), key=lambda each: each.nth)
        self.report.add(len(new), f"new {self.noun}")
        if new:
            more = f" and {format_count(len(new) - 20, 'other')}" if len(new) > 20 else ""
            self.report.notes.append(f"New {self.noun}s: {', '.join(each.name for each in new[:20])}{more}.")
        if anonymous := sum(each.details.get("anonymous", False) for each in wanted):
            self.report.notes.append(
                f"The file names {format_count(anonymous, 'player')} since made anonymous. {STAYS_ERASED}"
            )
        return new

    def _names_in(self, text: str) -> list[str]:
        if text not in self._sides:
            names = split_names(clean_cell(text))
            if len(names) > 1 and self._any_joined and self.called(clean_cell(text)):
                names = [clean_cell(text)]
            if not all(names):
                raise Invalid(f"{quote(text)} lacks one of its names.")
            self._sides[text] = list(map(_clean_name, names))
        return self._sides[text]

    def _described(self, named: Competitor) -> str:
        nth = self._by_name[name_key(named.name)].index(named) + 1
        number, email = named.details.get("number"), named.details.get("email")
        return ", ".join(filter(None, [f"{named.name} [{nth}]", number and f"number {number}", email]))


def export_names(names: Iterable[tuple[int, str]], *, in_a_side: bool = False) -> dict[int, str]:
    """Return what to write in a file for each id, so that reading it finds the same one. Give them in order of id."""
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
    """Return whether a name would be taken for a pair or for a mark, or would lose quotation marks of its own."""
    is_a_mark = marks.is_bye(name) or marks.is_undecided(name)
    return is_a_mark or bool(PAIR_SEPARATOR.search(name) or re.fullmatch(r'".+"', name))
