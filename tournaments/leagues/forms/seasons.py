import re
from dataclasses import asdict, replace
from datetime import date
from itertools import islice
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

import engine
from core.errors import Invalid
from core.stale_pages import EditForm
from tournaments.clubs.forms import TimeZoneField
from tournaments.competitions.forms.clock_field import ClockField
from tournaments.competitions.house_rules import RulesForm
from tournaments.competitions.setup import CompetitionSettings, Kind, current_settings
from tournaments.competitions.standings.promotion import Finisher
from tournaments.leagues import seasons
from tournaments.leagues.seasons import SETTING_RANGES, ListedEntry
from tournaments.models import Club, Competition, Season
from tournaments.models.leagues import WEEKDAYS
from tournaments.names import NameField
from tournaments.pairing.fixture_lists import match_nights
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MATCH_KINDS, MAX_LENGTH, MatchRule
from tournaments.pairing.ranking.schemes import READY_MADE, Scheme

_RULES = ("movers", "window_days", "grace_minutes", "at_deadline", "squad_limit", "rating_cap", "transfers")
_WEEKS_OFFERED = 52


def day_field(label: str, **options: Any) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


def _setting(name: str, label: str, help_text: str = "", required: bool = True) -> forms.IntegerField:
    least, most = SETTING_RANGES[name]
    return forms.IntegerField(label=label, help_text=help_text, min_value=least, max_value=most, required=required)


class LeagueRulesForm(EditForm):
    """What can change at any time."""

    name = NameField(label="Season", help_text="Such as 2026–27, or Winter.", max_length=40)
    movers = _setting("movers", "Promoted and relegated", "Between each division and the next.")
    window_days = _setting("window_days", "Days to play each round")
    grace_minutes = _setting("grace_minutes", "Minutes before a no-show can be claimed")
    at_deadline = forms.ChoiceField(
        label="If a match is unplayed at the deadline", choices=Season.Deadline, widget=forms.RadioSelect
    )
    squad_limit = _setting("squad_limit", "Most players in a squad", required=False)
    rating_cap = _setting("rating_cap", "Highest rating at a table", "The mean, on the season’s first day.", False)
    transfers = forms.BooleanField(label="A player may turn out for a second team in one season", required=False)

    def __init__(self, data: QueryDict | None, season: Season | None) -> None:
        shown = season or Season()
        super().__init__(data, initial={name: getattr(shown, name) for name in ("name", *_RULES)})

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("name", *_RULES)}


class SeasonForm(LeagueRulesForm):
    """All that is chosen before there are fixtures."""

    league = NameField(label="League", help_text="Seasons of one league share a roll of honour.")
    ready_made = forms.ChoiceField(choices=[(key, key) for key in READY_MADE], required=False, widget=forms.HiddenInput)
    entry_kind = forms.ChoiceField(label="Who plays", choices=Kind, initial=Kind.TEAM, widget=forms.RadioSelect)
    tables = forms.IntegerField(label="Tables at once in a match", min_value=1, max_value=12, initial=1)
    match_kind = forms.ChoiceField(label="A match is", choices=list(MATCH_KINDS.items()), initial="games")
    length = forms.IntegerField(label="Games", min_value=1, max_value=MAX_LENGTH, initial=5)
    online = forms.TypedChoiceField(
        label="Where",
        choices=[(False, "With real cards"), (True, "Online")],
        coerce=lambda value: value == "True",
        initial=False,
        widget=forms.RadioSelect,
    )
    home_and_away = forms.BooleanField(label="Home and away", initial=True, required=False)
    has_cup = forms.BooleanField(label="A cup for all the divisions", required=False)
    play_offs = forms.TypedChoiceField(
        label="Play-offs in each division",
        choices=[(0, "None"), *((count, f"The top {count}") for count in (2, 4, 8))],
        coerce=int,
    )
    rated = forms.BooleanField(label="Results move ratings", initial=True, required=False)
    starts_on = day_field("Starts on or after")
    weekday = forms.TypedChoiceField(label="Match night", choices=list(enumerate(WEEKDAYS)), coerce=int, initial=1)
    match_time = forms.TimeField(label="At", initial="20:00", widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    time_zone = TimeZoneField()
    weeks = _setting(
        "weeks", "Weeks available", "Not counting blank weeks. Leave it empty for as many as it takes.", False
    )

    _DATES = ("starts_on", "weekday", "match_time", "time_zone", "weeks", "has_cup")

    def __init__(self, data: QueryDict | None, club: Club, season: Season | None = None, ready_made: str = "") -> None:
        super().__init__(data, season)
        self.kept = current_settings(season.divisions[0]) if season else CompetitionSettings(name="")
        self.fields["clock"] = ClockField(self.kept.options.clock)
        self.initial = {**self.initial, "time_zone": club.time_zone, "league": str(club.leagues.first() or "")}
        self.rules = RulesForm(data)
        if season:
            del self.fields["league"]
            self._start_from(season)
            # This is never shown. It makes the form stale if someone else changes the game, which `rules` edits.
            self.fields["game"] = forms.Field(disabled=True, initial=[self.kept.preset, season.divisions[0].rules])
            self.rules = RulesForm(data, self.kept.preset, season.divisions[0].game_rules)
        elif ready := READY_MADE.get(ready_made):
            self.rules = RulesForm(data, ready.preset, engine.preset(ready.preset, target=ready.target))
            self.initial |= {
                "ready_made": ready_made,
                "match_kind": ready.match_rule.kind,
                "length": ready.match_rule.length,
            }

    def is_valid(self) -> bool:
        return super().is_valid() and self.rules.is_valid()

    def settings(self) -> dict[str, Any]:
        return super().settings() | {name: self.cleaned_data[name] for name in self._DATES}

    def plan(self) -> CompetitionSettings:
        chosen, ready = self.cleaned_data, READY_MADE.get(self.cleaned_data["ready_made"])
        try:
            rule = MatchRule(chosen["match_kind"], 1 if chosen["match_kind"] == "timed" else chosen["length"])
        except Invalid as refusal:
            raise Invalid(refusal.message, "length") from refusal
        options: Options = replace(
            self.kept.options,
            legs=2 if chosen["home_and_away"] else 1,
            qualifiers=chosen["play_offs"] or None,
            tables=chosen["tables"],
            **asdict(chosen["clock"]),
        )
        scheme: Scheme = ready.scheme if ready else self.kept.scheme
        same = {name: chosen[name] for name in ("name", "entry_kind", "online", "rated")}
        return CompetitionSettings(
            **same,
            preset=self.rules.name,
            house_rules=self.rules.house_rules(),
            match_rule=rule,
            options=options,
            scheme=scheme,
        )

    def _start_from(self, season: Season) -> None:
        plan = self.kept
        self.initial = {**self.initial, **{name: getattr(season, name) for name in self._DATES}}
        self.initial |= {name: getattr(plan, name) for name in ("entry_kind", "online", "rated")}
        self.initial |= {
            "match_kind": plan.match_rule.kind,
            "length": plan.match_rule.length,
            "tables": plan.options.tables,
        }
        self.initial |= {"home_and_away": plan.options.legs == 2, "play_offs": plan.options.qualifiers or 0}


class DivisionsForm(EditForm):
    """Every division's name and entries, as lists that can be pasted in."""

    def __init__(self, data: QueryDict | None, season: Season) -> None:
        super().__init__(data)
        self.divisions = [each for each in season.divisions if each.state != Competition.State.FINISHED]
        self.shown: dict[tuple[int, str], ListedEntry] = {}
        for division in self.divisions:
            listed = seasons.list_entries(division)
            lines = [" @ ".join(filter(None, [" & ".join(names), venue])) for names, venue in listed]
            self.shown |= {(division.pk, line): each for line, each in zip(lines, listed, strict=True)}
            self.fields[f"name_{division.pk}"] = NameField(label="Name", initial=division.division, max_length=30)
            self.fields[f"entries_{division.pk}"] = forms.CharField(
                label=f"{division.get_entry_kind_display() or 'Entries'} in {division.division}",
                initial="\n".join(lines),
                required=False,
                max_length=10_000,
                widget=forms.Textarea({"rows": max(6, len(lines) + 1)}),
            )

    @property
    def panels(self) -> list[tuple[Competition, forms.BoundField, forms.BoundField]]:
        return [(each, self[f"name_{each.pk}"], self[f"entries_{each.pk}"]) for each in self.divisions]

    def listed(self, division: Competition) -> list[ListedEntry]:
        """A tab, as pasted from a spreadsheet, serves for the @. An unchanged line may have @ or & in its names."""
        found = []
        for line in filter(str.strip, self.cleaned_data[f"entries_{division.pk}"].splitlines()):
            name, venue = [*re.split(r"@|\t", line.strip(), maxsplit=1), ""][:2]
            names = [name] if division.entry_kind == Kind.TEAM else name.split("&")
            found.append(
                self.shown.get((division.pk, line.strip()), ListedEntry([each.strip() for each in names], venue))
            )
        return found


class BlankWeeksForm(EditForm):
    def __init__(self, data: QueryDict | None, season: Season) -> None:
        super().__init__(data)
        nights = match_nights(season.starts_on, season.weekday, [])
        blank = {day.isocalendar()[:2] for day in season.blank_dates}
        offered = list(islice(nights, max(_WEEKS_OFFERED, (season.weeks or 0) + len(blank))))
        #: Blank weeks that the form does not show, and so must keep.
        self.beyond = [day for day in season.blank_dates if day.isocalendar()[:2] > offered[-1].isocalendar()[:2]]
        self.fields["blank_weeks"] = forms.TypedMultipleChoiceField(
            label="Nights with no matches",
            choices=[(night.isoformat(), f"{night.day} {night:%b %Y}") for night in offered],
            initial=[night.isoformat() for night in offered if night.isocalendar()[:2] in blank],
            coerce=date.fromisoformat,
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )


class ClosingRow(NamedTuple):
    finisher: Finisher
    field: forms.BoundField


class ClosingForm(EditForm):
    next_name = NameField(
        label="Next season", help_text="Leave it empty if there is to be none.", max_length=40, required=False
    )
    starts_on = day_field("Starts on or after", required=False)

    def __init__(self, data: QueryDict | None, season: Season, finishers: list[Finisher], starts_on: date) -> None:
        super().__init__(data, initial={"next_name": _following(season.name), "starts_on": starts_on})
        self.finishers = finishers
        choices = [*((each.level, each.division) for each in season.divisions), (0, "Leaves")]
        for each in finishers:
            self.fields[f"entry_{each.entry.id}"] = forms.TypedChoiceField(
                choices=[("", "Choose…"), *choices] if each.level_with else choices,
                coerce=int,
                initial="" if each.level_with else each.level or 0,
                required=False,
                widget=forms.Select({"aria-label": f"Next season, {each.entry}"}),
            )

    @property
    def rows(self) -> list[ClosingRow]:
        return [ClosingRow(each, self[f"entry_{each.entry.id}"]) for each in self.finishers]

    def moves(self) -> dict[int, int | None]:
        chosen = {each.entry.id: self.cleaned_data[f"entry_{each.entry.id}"] for each in self.finishers}
        return {entry: level or None for entry, level in chosen.items() if level != ""}


def _following(name: str) -> str:
    """2026–27 leads to 2027–28, and Season 4 to Season 5."""
    following = re.sub(r"\d{1,4}", lambda number: f"{int(number[0]) + 1:0{len(number[0])}}", name)
    return following if following != name else f"{name} 2"
