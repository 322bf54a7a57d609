"""The three ways to give a score: totals, game by game, or who was absent."""

from collections.abc import Sequence
from functools import cached_property

from django import forms
from django.http import QueryDict

from tournaments.competitions import teams
from tournaments.errors import Invalid
from tournaments.models import Match, Player, Result, Side
from tournaments.results.score import GameScore, Score
from tournaments.results.seen import fingerprint, has_same_sides
from tournaments.web.forms import choose_row
from tournaments.web.stale import Stale

#: Up to this many games to win, every possible score is offered as a button.
_MOST_AS_BUTTONS = 4
_ROWS_AT_A_TIME = 7
_MOST_ROWS = 200


class ScoreForm(forms.Form):
    def __init__(self, data: QueryDict | None, match: Match) -> None:
        self.match, self.competition, self.sides = match, match.stage.competition, list(match.sides.all())
        #: What the page showed when it was filled in. Pass it on to whatever takes the score.
        self.sent_seen = data.get("seen") if data else None
        super().__init__(data)

    @cached_property
    def seen(self) -> str:
        """The hidden field's value, which `forms/errors.html` renders."""
        return fingerprint(self.match)

    def full_clean(self) -> None:
        """Refuse and empty a form that was filled in for other entries, so that it cannot be sent again unread."""
        if has_same_sides(self.sent_seen, self.match):
            super().full_clean()
            return
        self.is_bound, self.cleaned_data = False, {}
        super().full_clean()
        self.add_error(None, Stale("Who is in this match").message)

    def score(self) -> Score:
        raise NotImplementedError

    def _figures(self, prefix: str) -> list[int] | None:
        """One for each side, or None if none was given."""
        figures = [self.cleaned_data[f"{prefix}_{side.position}"] for side in self.sides]
        return None if all(figure is None for figure in figures) else [figure or 0 for figure in figures]

    def _add_figures(self, prefix: str, initial: Sequence[int | None], least: int = 0, required: bool = False) -> None:
        for side, value in zip(self.sides, initial, strict=True):
            self.fields[f"{prefix}_{side.position}"] = forms.IntegerField(
                label=str(side), initial=value, min_value=least, max_value=9999, required=required
            )

    def _fields_of(self, prefix: str) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(f"{prefix}_")]


class TotalsForm(ScoreForm):
    def __init__(self, data: QueryDict | None, match: Match) -> None:
        super().__init__(data, match)
        rule, games = self.competition.match_rule, match.games
        self.as_buttons = rule.is_race and rule.full_score <= _MOST_AS_BUTTONS and len(self.sides) == 2
        if self.as_buttons:
            top = rule.full_score
            #: For each side, the scores by which it can win: (value, what the button says).
            self.wins = [
                (
                    side,
                    [(f"{lost}-{top}" if side.position else f"{top}-{lost}", f"{top}–{lost}") for lost in range(top)],
                )
                for side in self.sides
            ]
            self.fields["games"] = forms.ChoiceField(
                choices=[choice for _, choices in self.wins for choice in choices],
                initial="-".join(map(str, games or ())),
                error_messages={"required": "Choose who won."},
            )
        else:
            self._add_figures("games", [side.games for side in self.sides], required=True)
        # Figures from a live match that is not over would not be the whole of it.
        done = match.state == Match.State.DONE
        self._add_figures("hang_jacks", [side.hang_jacks if done else None for side in self.sides])
        self._add_figures("points", [side.points if done else None for side in self.sides], least=-9999)

    @property
    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {name: self._fields_of(name) for name in ("games", "hang_jacks", "points")}

    def score(self) -> Score:
        games = (
            [int(won) for won in self.cleaned_data["games"].split("-")] if self.as_buttons else self._figures("games")
        )
        return Score(games=games, hang_jacks=self._figures("hang_jacks"), points=self._figures("points"))


class AbsenceForm(ScoreForm):
    def __init__(self, data: QueryDict | None, match: Match) -> None:
        super().__init__(data, match)
        self.fields["absent"] = forms.TypedMultipleChoiceField(
            label="Who was absent?",
            choices=[(side.entry_id, str(side)) for side in self.sides],
            coerce=int,
            initial=[side.entry_id for side in self.sides if side.absence],
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Tick whoever did not turn up."},
        )

    def score(self) -> Score:
        return Score(absent=self.cleaned_data["absent"])


def _as_given(result: Result) -> GameScore:
    sides = result.sides.all()
    hang_jacks = [side.hang_jacks for side in sides if side.hang_jacks is not None]
    return GameScore(
        points=[side.points or 0 for side in sides], line_ups=result.line_ups, hang_jacks=hang_jacks or None
    )


class GamesForm(ScoreForm):
    """A row a game. Rows left empty are passed over."""

    def __init__(self, data: QueryDict | None, match: Match, sent: Sequence[GameScore] | None = None) -> None:
        super().__init__(data, match)
        counted = match.results.filter(attempt=match.attempt, status=Result.Status.STANDS)
        known = sent or [_as_given(each) for each in counted.prefetch_related("sides__line_up") if each.is_one_game]
        rule, asked = self.competition.match_rule, self.data.get("rows", "")
        longest = (rule.full_score - 1) * len(self.sides) + 1 if rule.is_race else rule.length + match.stage.is_knockout
        self.most = _MOST_ROWS if rule.kind == "timed" else min(longest, _MOST_ROWS)
        rows = next((count for count in range(self.most + 1) if str(count) == asked), max(len(known), _ROWS_AT_A_TIME))
        self.count = min(self.most, rows + _ROWS_AT_A_TIME * ("more" in self.data))
        self.for_teams = self.competition.entry_kind == "team" and all(side.players for side in self.sides)
        named = [list(teams.line_ups(self.competition, side).values()) for side in self.sides]
        for number in range(self.count):
            self._add_row(number, known[number] if number < len(known) else None, named)

    def _add_row(self, number: int, game: GameScore | None, named: Sequence[Sequence[Sequence[Player]]]) -> None:
        blank = [None] * len(self.sides)
        self._add_figures(f"points_{number}", game.points if game else blank, least=-9999)
        self._add_figures(f"hang_jacks_{number}", (game and game.hang_jacks) or blank)
        for side, tables in zip(self.sides, named, strict=True):
            usual = [player.pk for player in tables[number % len(tables)]] if tables else []
            chosen = (game.line_ups[side.position] if game.line_ups else []) if game else usual
            for seat in range(teams.side_size(self.competition) if self.for_teams else 0):
                self.fields[f"player_{number}_{side.position}_{seat}"] = choose_row(
                    side.players, blank="Not known", initial=chosen[seat] if chosen else None, required=False
                )

    @property
    def rows(self) -> list[list[tuple[Side, forms.BoundField, forms.BoundField, list[forms.BoundField]]]]:
        rows = []
        for number in range(self.count):
            row = []
            for side in self.sides:
                points, jacks = (self[f"{name}_{number}_{side.position}"] for name in ("points", "hang_jacks"))
                players = self._fields_of(f"player_{number}_{side.position}")
                for what, field in (("points", points), ("hang jacks", jacks), *(("player", each) for each in players)):
                    field.field.widget.attrs["aria-label"] = f"Game {number + 1}, {side}, {what}"
                row.append((side, points, jacks, players))
            rows.append(row)
        return rows

    def score(self) -> Score:
        games = []
        for number in range(self.count):
            if points := self._figures(f"points_{number}"):
                seats = [self._fields_of(f"player_{number}_{side.position}") for side in self.sides]
                players = [[self.cleaned_data[field.name] for field in fields] for fields in seats]
                known = self.for_teams and all(map(all, players))
                line_ups = [[player.pk for player in side] for side in players] if known else None
                games.append(
                    GameScore(points=points, hang_jacks=self._figures(f"hang_jacks_{number}"), line_ups=line_ups)
                )
        if not games:
            raise Invalid("Give the score of each game.")
        return Score(by_game=games)
