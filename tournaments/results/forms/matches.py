"""Forms for the three ways to give a match's score: totals, a card of games, or who was absent."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from typing import NamedTuple

from django import forms
from django.http import QueryDict

from core.errors import Invalid
from core.stale_pages import StalePage
from tournaments.clubs.choice_fields import row_choice_field
from tournaments.competitions.entries import eligibility, team_line_ups
from tournaments.models import Competition, Match, Side
from tournaments.models.collation import by_name
from tournaments.results import cards
from tournaments.results.fingerprints import has_same_sides, match_fingerprint
from tournaments.results.match_score import GameScore, Score

#: If a match is won with at most this many games, every possible score is offered as a button.
_MAX_WINS_FOR_BUTTONS = 4
_ROWS_AT_A_TIME = 7
_MAX_ROWS = 200


class SideFields(NamedTuple):
    """One side's fields in one game of a card."""

    side: Side
    points: forms.BoundField
    hang_jacks: forms.BoundField | None
    players: list[forms.BoundField]
    errors: list[object]


class ScoreForm(forms.Form):
    def __init__(self, data: QueryDict | None, match: Match) -> None:
        self.match, self.competition, self.sides = match, match.stage.competition, list(match.sides.all())
        #: The match's fingerprint when the page was shown. Pass it as `seen` to the function that saves the score.
        self.sent_seen = data.get("seen") if data else None
        super().__init__(data)

    @cached_property
    def seen(self) -> str:
        """Return the match's current fingerprint, which `core/forms/errors.html` renders as a hidden field."""
        return match_fingerprint(self.match)

    @cached_property
    def asks_for_hang_jacks(self) -> bool:
        """Whether the game has hang jacks. A match in which some were recorded all the same can still correct them."""
        return self.competition.counts_hang_jacks or any(side.hang_jacks for side in self.sides)

    def full_clean(self) -> None:
        """Refuse the form if the match's entries have changed. Empty it too, so the old score is not simply resent."""
        if has_same_sides(self.sent_seen, self.match):
            super().full_clean()
            return
        self.is_bound, self.cleaned_data = False, {}
        super().full_clean()
        self.add_error(None, StalePage("Who is in this match").message)

    def score(self) -> Score:
        raise NotImplementedError

    def _read_figures(self, prefix: str) -> list[int] | None:
        """Return each side's number from the fields with this prefix, or None if all were left empty."""
        figures = [self.cleaned_data.get(f"{prefix}_{side.position}") for side in self.sides]
        return None if all(figure is None for figure in figures) else [figure or 0 for figure in figures]

    def _add_figures(self, prefix: str, initial: Sequence[int | None], least: int = 0, required: bool = False) -> None:
        for side, value in zip(self.sides, initial, strict=True):
            self.fields[f"{prefix}_{side.position}"] = forms.IntegerField(
                label=str(side), initial=value, min_value=least, max_value=99_999 if least else 9999, required=required
            )

    def _fields_with_prefix(self, prefix: str) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(f"{prefix}_")]


class TotalsForm(ScoreForm):
    def __init__(self, data: QueryDict | None, match: Match) -> None:
        super().__init__(data, match)
        rule, games = self.competition.match_rule, match.games
        self.as_buttons = rule.is_race and rule.full_score <= _MAX_WINS_FOR_BUTTONS and len(self.sides) == 2
        if self.as_buttons:
            top = rule.full_score
            home_wins = [(f"{top}-{lost}", f"{top}–{lost}") for lost in range(top)]
            away_wins = [(f"{lost}-{top}", f"{top}–{lost}") for lost in range(top)]
            #: Each side with its winning scores, as a value (home side first) and a label (winner first).
            self.wins = list(zip(self.sides, (home_wins, away_wins), strict=True))
            self.fields["games"] = forms.ChoiceField(
                choices=home_wins + away_wins,
                initial="-".join(map(str, games or ())),
                error_messages={"required": "Choose who won."},
            )
        elif not rule.is_hands:
            self._add_figures("games", [side.games for side in self.sides], required=True)
        # An unfinished live match has only partial totals, so they are not filled in.
        done = match.state == Match.State.DONE
        if self.asks_for_hang_jacks:
            self._add_figures("hang_jacks", [side.hang_jacks if done else None for side in self.sides])
        points = [side.points if done else None for side in self.sides]
        self._add_figures("points", points, least=-9999, required=rule.is_hands)

    @property
    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {name: self._fields_with_prefix(name) for name in ("games", "hang_jacks", "points")}

    def score(self) -> Score:
        button = self.cleaned_data.get("games")
        games = list(map(int, button.split("-"))) if button else self._read_figures("games")
        score = Score(games=games)
        if self.asks_for_hang_jacks:
            score.hang_jacks = self._read_figures("hang_jacks")
        if any(field.name in self.data for field in self._fields_with_prefix("points")):
            score.points = self._read_figures("points")
        return score


class AbsenceForm(ScoreForm):
    def __init__(self, data: QueryDict | None, match: Match) -> None:
        super().__init__(data, match)
        self.fields["absent"] = forms.TypedMultipleChoiceField(
            label="Who was absent?",
            choices=[(entry.pk, entry.name) for side in self.sides for entry in side.entries],
            coerce=int,
            initial=[entry_id for side in self.sides for entry_id in side.absentees],
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Tick whoever did not turn up."},
        )

    def score(self) -> Score:
        return Score(absent=self.cleaned_data["absent"])


class CardForm(ScoreForm):
    """A match card, with a row for each game. Empty rows are ignored.

    The form is filled in from the match's reports or results. `own_side` is the reporting captain's side, or None for a
    scorer.
    """

    def __init__(self, data: QueryDict | None, match: Match, own_side: Side | None = None) -> None:
        super().__init__(data, match)
        reports = cards.load_reports(match)
        # Start from the captain's own card if there is one, or else from another side's card.
        sent = sorted(reports.items(), key=lambda item: own_side is None or item[0] != own_side.position)
        start = next((score for _, score in sent if score.by_game), None)
        card = cards.merge_reports(match, start, reports) if start else cards.build_card(cards.load_results(match))
        known = (card and card.by_game) or []
        others = {position: score for position, score in reports.items() if own_side and position != own_side.position}
        #: The line-ups that the other captain has given for their own side, which this captain cannot change.
        self.locked_line_ups = cards.find_own_line_ups(known, others)
        self.for_teams = self.competition.entry_kind == Competition.EntryKind.TEAM

        rule, asked = self.competition.match_rule, self.data.get("rows", "")
        longest = (rule.full_score - 1) * len(self.sides) + 1 if rule.is_race else rule.length + match.stage.is_knockout
        self.max_rows = _MAX_ROWS if rule.kind == "timed" else 1 if rule.is_hands else min(longest, _MAX_ROWS)
        rows = {str(count): count for count in range(self.max_rows + 1)}.get(asked, max(len(known), _ROWS_AT_A_TIME))
        self.row_count = min(self.max_rows, rows + _ROWS_AT_A_TIME * ("more" in self.data))

        squads = eligibility.eligible_players(match) if self.for_teams else []
        #: A player dropdown for each side that has a squad, by the side's position. Each seat gets a copy.
        self.pickers = {
            position: row_choice_field(by_name(squad.values()), blank="Not known", required=False)
            for position, squad in enumerate(squads)
            if squad
        }
        named = [self._named_line_ups(side) for side in self.sides]
        for number in range(self.row_count):
            usual = [tables[number % len(tables)] for tables in named]
            self._add_row(number, known[number] if number < len(known) else None, usual)
        if card and not start and card.hang_jacks and self.asks_for_hang_jacks:
            self._add_figures("total", card.hang_jacks)

    def _named_line_ups(self, side: Side) -> list[list[int]]:
        """Return the ids of the players whom a team has picked for each table. A table with no picks gets []."""
        picks = list(side.picks.all()) if self.for_teams else []
        boards = range(1, self.competition.options.tables + 1)
        return [[pick.player_id for pick in picks if pick.board == board] for board in boards]

    def _add_row(self, number: int, game: GameScore | None, usual: Sequence[Sequence[int]]) -> None:
        blank = [None] * len(self.sides)
        self._add_figures(f"points_{number}", game.points if game else blank, least=-9999)
        if self.asks_for_hang_jacks:
            self._add_figures(f"hang_jacks_{number}", (game and game.hang_jacks) or blank)
        for position, picker in self.pickers.items():
            chosen = (game.line_ups[position] if game.line_ups else []) if game else usual[position]
            for seat in range(team_line_ups.side_size(self.competition)):
                field = self.fields[f"player_{number}_{position}_{seat}"] = deepcopy(picker)
                field.initial = chosen[seat] if seat < len(chosen) else None
                field.disabled = (number, position) in self.locked_line_ups

    @property
    def rows(self) -> list[list[SideFields]]:
        return [[self._side_fields(number, side) for side in self.sides] for number in range(self.row_count)]

    @property
    def totals(self) -> list[forms.BoundField]:
        """Return the fields for the match's total hang jacks, which exist only if the stored card has such totals."""
        return self._fields_with_prefix("total")

    def _side_fields(self, number: int, side: Side) -> SideFields:
        points = self[f"points_{number}_{side.position}"]
        jacks = self[f"hang_jacks_{number}_{side.position}"] if self.asks_for_hang_jacks else None
        players = self._fields_with_prefix(f"player_{number}_{side.position}")
        labelled = {"points": points} | ({} if jacks is None else {"hang jacks": jacks})
        labelled |= {f"player {seat}": field for seat, field in enumerate(players, 1)}
        for label, field in labelled.items():
            field.field.widget.attrs["aria-label"] = f"Game {number + 1}, {side}, {label}"
        errors: list[object] = [error for field in labelled.values() for error in field.errors]
        return SideFields(side, points, jacks, players, errors)

    def clean(self) -> None:
        for number in range(self.row_count):
            points, jacks = (self._fields_with_prefix(f"{name}_{number}") for name in ("points", "hang_jacks"))
            empty = [field.name for field in points if self.cleaned_data.get(field.name, 0) is None]
            if len(empty) < len(points) or any(self.cleaned_data.get(field.name) for field in jacks):
                for name in empty:
                    self.add_error(name, "Give this side’s points, or 0 for none.")

    def score(self) -> Score:
        games = []
        for number in range(self.row_count):
            if points := self._read_figures(f"points_{number}"):
                game = GameScore(points=points, hang_jacks=self._read_figures(f"hang_jacks_{number}"))
                if self.for_teams:
                    seats = [self._fields_with_prefix(f"player_{number}_{side.position}") for side in self.sides]
                    chosen = [[self.cleaned_data[field.name] for field in fields] for fields in seats]
                    game.line_ups = [[player.pk for player in side if player] for side in chosen]
                games.append(game)
        if not games:
            raise Invalid("Give the score of each game.")
        return Score(by_game=games, hang_jacks=self._read_figures("total") if self.totals else None)
