"""The form for the scoring of a competition's table."""

from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.http import QueryDict

from core.stale_pages import EditForm
from tournaments.competitions.forms.fields import checkbox_field, number_field
from tournaments.models import Competition
from tournaments.pairing.formats import PAIRED_BY_ROUND
from tournaments.pairing.ranking.schemes import MAX_POINTS, Scheme
from tournaments.pairing.ranking.tie_breaks import BY_HANG_JACKS, CRITERIA

_MOST_CRITERIA = 6
#: Maps each of a scheme's scores for an unplayed match to its label. A match of hands has points instead of games.
_UNPLAYED_GAMES = {"bye_games": "A bye: games", "walkover_games": "A walkover: games"}
_UNPLAYED_GAMES |= {"double_forfeit_games": "A double forfeit: games"}
_UNPLAYED_POINTS = {"bye_points": "A bye: points", "walkover_points": "A walkover: points"}


def criteria_on_offer(competition: Competition) -> list[str]:
    """Return the criteria that mean something in a competition's format and game, with any that it already uses."""
    unsuited: set[str] = set()
    if competition.format != Competition.Format.SWISS:
        unsuited |= {"buchholz", "sonneborn_berger"}
    if competition.match_rule.is_hands:
        unsuited |= {"games_for", "games_against", "game_difference"}
    if not competition.counts_hang_jacks:
        unsuited |= BY_HANG_JACKS
    return [name for name in CRITERIA if name not in unsuited or name in (competition.scheme.rank_by or ())]


class SchemeForm(EditForm):
    rounds = number_field("Rounds", most=99)
    win = number_field("A match won", least=0, most=MAX_POINTS, required=True)
    draw = number_field("A match drawn", least=0, most=MAX_POINTS, required=True)
    loss = number_field("A match lost", least=0, most=MAX_POINTS, required=True)
    per_game = number_field("Each game won", least=0, most=MAX_POINTS, required=True)
    aggregate_bonus = number_field("More points scored over a match’s games", least=0, most=MAX_POINTS, required=True)
    bye_counts_as = forms.ChoiceField(
        label="A bye counts as",
        choices=[("", "The usual"), ("win", "A win"), ("draw", "A draw"), ("loss", "A loss")],
        help_text="The usual is a win, but a draw when sitting out table rounds, and nothing where all play all.",
        required=False,
    )
    bye_averages = checkbox_field("A bye takes the entry’s own averages for games against and hang jacks")

    def __init__(self, data: QueryDict | None, competition: Competition) -> None:
        self.stored, self.usual = Scheme.from_dict(competition.scheme_values), competition.scheme
        stage = competition.stages.first()
        super().__init__(data, initial=asdict(self.stored) | {"rounds": stage and stage.rounds})
        has_rounds = competition.format in (*PAIRED_BY_ROUND, Competition.Format.OWN_FIXTURES)
        if stage and has_rounds and not competition.season_id:
            self.fields["rounds"].required = stage.rounds is not None
        else:
            del self.fields["rounds"]
        order = [*(self.usual.rank_by or ()), *[""] * _MOST_CRITERIA]
        criteria = [("", "–"), *((name, CRITERIA[name].label) for name in criteria_on_offer(competition))]
        for index in range(max(_MOST_CRITERIA, order.index(""))):
            label, required = "Then by" if index else "First by", not index
            field = forms.ChoiceField(label=label, choices=criteria, initial=order[index], required=required)
            self.fields[f"rank_{index}"] = field
        self._add_unplayed_scores(competition.match_rule.is_hands)
        if competition.match_rule.is_hands:
            del self.fields["per_game"], self.fields["aggregate_bonus"], self.fields["bye_averages"]
        elif not competition.counts_hang_jacks:
            self.fields["bye_averages"].label = "A bye takes the entry’s own average for games against"

    @property
    def sections(self) -> dict[str, list[forms.BoundField]]:
        points = ("win", "draw", "loss", "per_game", "aggregate_bonus")
        return {
            "points": [field for field in self if field.name in points],
            "order": [field for field in self if field.name.startswith("rank_")],
            "unplayed": [field for field in self if field.name.endswith(("_for", "_against"))],
        }

    def clean(self) -> None:
        for name in self.unplayed:
            empty = [way for way in ("for", "against") if self.cleaned_data.get(f"{name}_{way}", 0) is None]
            if len(empty) == 1:
                self.add_error(f"{name}_{empty[0]}", "Give both the points for and against, or neither.")

    def scheme(self) -> Scheme:
        """Return the scheme. A value left at its default stays unset, so that it keeps following the format."""
        chosen = self.cleaned_data
        scores = {name: (chosen[f"{name}_for"], chosen[f"{name}_against"]) for name in self.unplayed}
        values: dict[str, Any] = {name: None if None in score else score for name, score in scores.items()}
        values["rank_by"] = tuple(filter(None, (chosen[field.name] for field in self.sections["order"])))
        return replace(
            self.stored,
            **{name: value for name, value in values.items() if value != getattr(self.usual, name)},
            **{field.name: chosen[field.name] for field in self.sections["points"]},
            bye_counts_as=chosen["bye_counts_as"] or None,
            bye_averages=chosen.get("bye_averages", False),
        )

    def _add_unplayed_scores(self, is_hands: bool) -> None:
        self.is_hands, self.unplayed = is_hands, _UNPLAYED_POINTS if is_hands else _UNPLAYED_GAMES
        for name, label in self.unplayed.items():
            for way, score in zip(("for", "against"), getattr(self.usual, name) or (None, None), strict=True):
                least, most = (-MAX_POINTS, MAX_POINTS) if is_hands else (0, 1024)
                field = number_field(f"{label} {way}", least=least, most=most, initial=score, required=not is_hands)
                self.fields[f"{name}_{way}"] = field
