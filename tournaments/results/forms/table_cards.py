"""Forms for the cards of a team match's tables: totals typed from paper, and the correction of one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple

from django import forms
from django.http import QueryDict

from core.errors import Invalid
from tournaments.clubs.choice_fields import row_choice_field
from tournaments.competitions.entries.team_line_ups import side_size
from tournaments.models import CardLine, Side
from tournaments.models.collation import by_name
from tournaments.results.match_score import format_score
from tournaments.results.table_cards import changes, lines, pairs
from tournaments.results.table_cards.changes import TableTotals
from tournaments.results.table_cards.lines import TableScore
from tournaments.results.table_cards.tally import MatchCards, TableCard

#: The most empty rows that one table can be given, each for another change of pairs.
_MAX_NEW_ROWS = 12


class SideFields(NamedTuple):
    side: Side
    figures: list[forms.BoundField]
    players: list[forms.BoundField]
    errors: list[object]


class Row(NamedTuple):
    """The fields of one line of a card."""

    sides: list[SideFields]
    errors: list[str]


class TableSection(NamedTuple):
    card: TableCard
    rows: list[Row]
    new_rows: int
    #: The question of what becomes of the games that the table's phone has marked, if it has marked any.
    marked: forms.BoundField | None


class _LinesForm(forms.Form):
    def __init__(self, data: QueryDict | None, cards: MatchCards, with_points: bool) -> None:
        super().__init__(data)
        self.cards, self.sent_seen = cards, data.get("seen") if data else None
        wanted = {"games": True, "hang_jacks": cards.competition.counts_hang_jacks, "points": with_points}
        self.figures = [name for name, is_wanted in wanted.items() if is_wanted]
        self.pickers = [
            row_choice_field(by_name(squad.values()), blank="Not known", required=False) if squad else None
            for squad in changes.allowed_players(cards)
        ]
        self.row_errors: dict[str, list[str]] = {}

    @property
    def headings(self) -> list[str]:
        return [name.replace("_", " ").capitalize() for name in self.figures]

    def _add_row(self, key: str, title: str, line: CardLine | None, seated: list[list[int]]) -> None:
        for at, (side, picker) in enumerate(zip(self.cards.sides, self.pickers, strict=True)):
            for name, heading in zip(self.figures, self.headings, strict=True):
                stored = getattr(line, name, None)
                field = self.fields[f"{name}_{key}_{at}"] = forms.IntegerField(
                    min_value=-9999 if name == "points" else 0, max_value=9999, required=False
                )
                field.initial = stored[at] if stored and (any(stored) or name == "games") else None
                field.widget.attrs["aria-label"] = f"{title}, {side}, {heading.lower()}"
            chosen = line.line_up_ids[at] if line else seated[at]
            if picker is None:
                continue
            for seat in range(side_size(self.cards.competition)):
                player = self.fields[f"player_{key}_{at}_{seat}"] = deepcopy(picker)
                player.initial = chosen[seat] if seat < len(chosen) else None
                player.widget.attrs["aria-label"] = f"{title}, {side}, player {seat + 1}"

    def _row(self, key: str) -> Row:
        sides = []
        for at, side in enumerate(self.cards.sides):
            figures, players = [self[f"{name}_{key}_{at}"] for name in self.figures], self._player_fields(key, at)
            sides.append(SideFields(side, figures, players, [e for field in figures + players for e in field.errors]))
        return Row(sides, self.row_errors.get(key, []))

    def _player_fields(self, key: str, position: int) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(f"player_{key}_{position}_")]

    def _read_row(self, key: str, line: CardLine | None) -> TableScore | None:
        """Return what a row gives, or None if its figures were all left empty."""
        positions, figures = range(len(self.cards.sides)), {}
        for name in self.figures:
            given = [self.cleaned_data[f"{name}_{key}_{at}"] for at in positions]
            if any(figure is not None for figure in given):
                figures[name] = [figure or 0 for figure in given]
        if not figures:
            return None
        chosen = [[self.cleaned_data[field.name] for field in self._player_fields(key, at)] for at in positions]
        games, points = figures.get("games", [0 for _ in positions]), figures.get("points")
        if "points" not in self.figures and line and line.games == games:
            points = line.points
        line_ups = [[player.pk for player in side if player] for side in chosen]
        return TableScore(games=games, hang_jacks=figures.get("hang_jacks"), points=points, line_ups=line_ups)


class CardLineForm(_LinesForm):
    """Corrects one line of a table's card."""

    def __init__(self, data: QueryDict | None, cards: MatchCards, line: CardLine) -> None:
        super().__init__(data, cards, with_points=bool(line.points) or lines.needs_points(cards.match))
        self.line, self.seen = line, changes.line_fingerprint(line)
        self.card = cards.tables[line.table - 1]
        self.title = lines.label_lines(self.card.lines)[self.card.lines.index(line)]
        self._add_row("line", self.title, line, [])

    @property
    def row(self) -> Row:
        return self._row("line")

    def score(self) -> TableScore:
        if score := self._read_row("line", self.line):
            return score
        raise Invalid("Give the games that each side won, or remove the line.")


class TableTotalsForm(_LinesForm):
    """Takes the totals of every table's paper card, with a row for each pair of line-ups. An empty row is left out."""

    def __init__(self, data: QueryDict | None, cards: MatchCards) -> None:
        super().__init__(data, cards, with_points=lines.needs_points(cards.match))
        self.seen, seated = changes.totals_fingerprint(cards), pairs.current_pairs(cards.match)
        #: Each row's table and stored line, by the row's key.
        self.rows: dict[str, tuple[TableCard, CardLine | None]] = {}
        self.new_rows: dict[int, int] = {}
        for card in cards.tables:
            totals, count = [line for line in card.lines if line.is_total], self._count_new_rows(card)
            rows = {f"line{line.pk}": line for line in totals} | {f"{card.number}n{n}": None for n in range(count)}
            for number, (key, line) in enumerate(rows.items(), 1):
                usual = [[player.pk for player in side if number == 1] for side in seated.get(card.number, ())]
                title = f"{card}, line {number}" if number > 1 else str(card)
                self._add_row(key, title, line, usual or [[] for _ in cards.sides])
                self.rows[key] = (card, line)
            self.new_rows[card.number] = count
            if marked := [line.games for line in card.lines if not line.is_total]:
                score = format_score(map(sum, zip(*marked, strict=True)))
                self.fields[f"marked_{card.number}"] = forms.ChoiceField(
                    label=f"A phone has marked {score} at this table. New totals are",
                    choices=[("instead", "In place of those games"), ("besides", "As well as those games")],
                    widget=forms.RadioSelect,
                    required=False,
                )

    def _count_new_rows(self, card: TableCard) -> int:
        usual = int(not any(line.is_total for line in card.lines))
        counts = {str(count): count for count in range(_MAX_NEW_ROWS + 1)}
        count = counts.get(self.data.get(f"rows_{card.number}", ""), usual)
        return min(_MAX_NEW_ROWS, count + (self.data.get("more") == str(card.number)))

    @property
    def sections(self) -> list[TableSection]:
        return [
            TableSection(
                card,
                [self._row(key) for key, (own, _) in self.rows.items() if own.number == card.number],
                self.new_rows[card.number],
                self[name] if (name := f"marked_{card.number}") in self.fields else None,
            )
            for card in self.cards.tables
        ]

    def clean(self) -> None:
        if self.errors or "more" in self.data:
            return
        for table in {row.table for row in self.totals().values() if row.line_id is None}:
            if self.cleaned_data.get(f"marked_{table}") == "":
                self.add_error(f"marked_{table}", "Choose one, so that no game is counted twice.")

    def totals(self) -> dict[str, TableTotals]:
        """Return the rows that are filled in, by their keys."""
        return {
            key: TableTotals(card.number, score, line.pk if line else None)
            for key, (card, line) in self.rows.items()
            if (score := self._read_row(key, line))
        }

    def replacing(self) -> set[int]:
        """Return the tables whose marked games give way to their totals."""
        return {
            row.table for row in self.totals().values() if self.cleaned_data.get(f"marked_{row.table}") == "instead"
        }

    @contextmanager
    def refusals_beside_rows(self) -> Iterator[None]:
        """Catch the refusal of one row's figures, and show it with that row."""
        try:
            yield
        except Invalid as refusal:
            if not isinstance(index := refusal.extra.get("index"), int):
                raise
            self.row_errors[list(self.totals())[index]] = [refusal.message]
            self.add_error(None, "Nothing was saved. Check the line that is marked below.")
