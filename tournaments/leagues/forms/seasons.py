import re
from dataclasses import asdict, replace
from datetime import date
from itertools import islice
from typing import Any

from django import forms
from django.http import QueryDict

import engine
from core.errors import Invalid
from core.forms import DayField
from core.stale_pages import EditForm
from tournaments.clubs.forms import TimeZoneField
from tournaments.competitions.forms.clock_field import ClockField
from tournaments.competitions.other_game import GameForm
from tournaments.competitions.setup import CompetitionSettings, Kind, current_settings
from tournaments.competitions.standings.promotion import Finisher
from tournaments.leagues import seasons
from tournaments.leagues.seasons import SETTING_RANGES, ListedEntry
from tournaments.models import Club, Competition, Season
from tournaments.models.leagues import WEEKDAYS
from tournaments.names import NameField
from tournaments.pairing.fixture_lists import match_nights
from tournaments.pairing.match_rules import MATCH_KINDS, MAX_LENGTH, MatchRule
from tournaments.pairing.ranking.schemes import READY_MADE

_WEEKS_OFFERED = 52


def _bounded_field(name: str, label: str, help_text: str = "", required: bool = True) -> forms.IntegerField:
    least, most = SETTING_RANGES[name]
    return forms.IntegerField(label=label, help_text=help_text, min_value=least, max_value=most, required=required)


class LeagueRulesForm(EditForm):
    """Edits the season's settings that can change at any time."""

    name = NameField(label="Season", help_text="Such as 2026–27, or Winter.", max_length=40)
    movers = _bounded_field("movers", "Promoted and relegated", "Between each division and the next.")
    window_days = _bounded_field("window_days", "Days to play each round")
    grace_minutes = _bounded_field("grace_minutes", "Minutes before a no-show can be claimed")
    at_deadline = forms.ChoiceField(
        label="If a match is unplayed at the deadline", choices=Season.Deadline, widget=forms.RadioSelect
    )
    squad_limit = _bounded_field("squad_limit", "Most players in a squad", required=False)
    rating_cap = _bounded_field(
        "rating_cap", "Highest rating at a table", "The mean, on the season’s first day.", False
    )
    transfers = forms.BooleanField(label="A player may turn out for a second team in one season", required=False)
    approves_players = forms.BooleanField(label="An organiser approves each player whom a captain adds", required=False)
    reminds_captains = forms.BooleanField(label="Remind the captains when a result has not come in", required=False)
    result_days = _bounded_field("result_days", "Days to send in a result", required=False)
    late_deduction = _bounded_field(
        "late_deduction",
        "Deduction for a late result",
        "It counts against what the table ranks by. Leave it empty for none.",
        False,
    )
    result_from = forms.ChoiceField(
        label="Who must send it", choices=Season.Sender, widget=forms.RadioSelect, required=False
    )

    def __init__(self, data: QueryDict | None, season: Season | None) -> None:
        source = season or Season()
        super().__init__(data, initial={name: getattr(source, name) for name in ("name", *seasons.LEAGUE_RULES)})

    def clean(self) -> dict[str, Any]:
        """Keep the present value of a setting for late results that was left empty."""
        unchanged = {name: self.initial[name] for name in ("result_days", "result_from")}
        return self.cleaned_data | {name: self.cleaned_data.get(name) or value for name, value in unchanged.items()}

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("name", *seasons.LEAGUE_RULES)}


class SeasonForm(LeagueRulesForm):
    """Edits every setting of a season that has no fixtures yet."""

    league = NameField(label="League", help_text="Seasons of one league share a roll of honour.")
    ready_made = forms.ChoiceField(choices=[(key, key) for key in READY_MADE], required=False, widget=forms.HiddenInput)
    entry_kind = forms.ChoiceField(label="Who plays", choices=Kind, initial=Kind.TEAM, widget=forms.RadioSelect)
    tables = forms.IntegerField(label="Tables at once in a match", min_value=1, max_value=12, initial=1)
    match_kind = forms.ChoiceField(label="A match is", choices=list(MATCH_KINDS.items()), initial="games")
    length = forms.IntegerField(label="How many", min_value=1, max_value=MAX_LENGTH, initial=5)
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
    starts_on = DayField(label="Starts on or after")
    weekday = forms.TypedChoiceField(label="Match night", choices=list(enumerate(WEEKDAYS)), coerce=int, initial=1)
    match_time = forms.TimeField(label="At", initial="20:00", widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    time_zone = TimeZoneField()
    weeks = _bounded_field(
        "weeks", "Weeks available", "Not counting blank weeks. Leave it empty for as many as it takes.", False
    )

    _DATES = ("starts_on", "weekday", "match_time", "time_zone", "weeks", "has_cup")

    def __init__(self, data: QueryDict | None, club: Club, season: Season | None = None, ready_made: str = "") -> None:
        super().__init__(data, season)
        self.current = current_settings(season.divisions[0]) if season else CompetitionSettings(name="")
        self.fields["clock"] = ClockField(self.current.options.clock)
        self.initial = {**self.initial, "time_zone": club.time_zone, "league": str(club.leagues.first() or "")}
        self.rules = GameForm(data)
        if season:
            del self.fields["league"]
            self._fill_from(season)
            # This field is never shown. It makes the form stale if someone else changes the house rules meanwhile.
            self.fields["game"] = forms.Field(disabled=True, initial=[self.current.preset, season.divisions[0].rules])
            self.rules = GameForm.for_competition(data, season.divisions[0])
        elif ready := READY_MADE.get(ready_made):
            self.rules = GameForm(data, ready.preset, engine.preset(ready.preset, target=ready.target))
            rule = ready.match_rule
            self.initial |= {"ready_made": ready_made, "match_kind": rule.kind, "length": rule.length}

    def is_valid(self) -> bool:
        return super().is_valid() and self.rules.is_valid()

    def settings(self) -> dict[str, Any]:
        return super().settings() | {name: self.cleaned_data[name] for name in self._DATES}

    def plan(self) -> CompetitionSettings:
        data, ready = self.cleaned_data, READY_MADE.get(self.cleaned_data["ready_made"])
        try:
            rule = MatchRule(data["match_kind"], 1 if data["match_kind"] == "timed" else data["length"])
        except Invalid as refusal:
            raise Invalid(refusal.message, "length") from refusal
        options = replace(
            self.current.options,
            legs=2 if data["home_and_away"] else 1,
            qualifiers=data["play_offs"] or None,
            tables=data["tables"],
            **asdict(data["clock"]),
        )
        return CompetitionSettings(
            **{name: data[name] for name in ("name", "entry_kind", "online", "rated")},
            preset=self.rules.name,
            game_name=self.rules.chosen_game_name(),
            house_rules=self.rules.house_rules(),
            match_rule=rule,
            options=options,
            scheme=ready.scheme if ready else self.current.scheme,
        )

    def _fill_from(self, season: Season) -> None:
        rule, options = self.current.match_rule, self.current.options
        self.initial = {**self.initial, **{name: getattr(season, name) for name in self._DATES}}
        self.initial |= {name: getattr(self.current, name) for name in ("entry_kind", "online", "rated")}
        self.initial |= {"match_kind": rule.kind, "length": rule.length, "tables": options.tables}
        self.initial |= {"home_and_away": options.legs == 2, "play_offs": options.qualifiers or 0}


class DivisionsForm(EditForm):
    """Edits each division's name and its entries, which are typed or pasted one to a line."""

    def __init__(self, data: QueryDict | None, season: Season) -> None:
        super().__init__(data)
        self.divisions = [row for row in season.divisions if row.state != Competition.State.FINISHED]
        self.initial_lines: dict[tuple[int, str], ListedEntry] = {}
        for division in self.divisions:
            listed = seasons.list_entries(division)
            lines = [" @ ".join(filter(None, [" & ".join(names), venue])) for names, venue in listed]
            self.initial_lines |= {(division.pk, line): entry for line, entry in zip(lines, listed, strict=True)}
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
        return [(row, self[f"name_{row.pk}"], self[f"entries_{row.pk}"]) for row in self.divisions]

    def listed(self, division: Competition) -> list[ListedEntry]:
        """Parse a division's lines, in which a tab (as pasted from a spreadsheet) or an @ comes before the venue."""
        entries = []
        for line in filter(None, map(str.strip, self.cleaned_data[f"entries_{division.pk}"].splitlines())):
            name, venue = [*re.split(r"@|\t", line, maxsplit=1), ""][:2]
            names = [name] if division.entry_kind == Kind.TEAM else name.split("&")
            # An unchanged line is not parsed again, because its names may themselves contain @ or &.
            unchanged = self.initial_lines.get((division.pk, line))
            entries.append(unchanged or ListedEntry(list(map(str.strip, names)), venue))
        return entries


class BlankWeeksForm(EditForm):
    def __init__(self, data: QueryDict | None, season: Season) -> None:
        super().__init__(data)
        nights = match_nights(season.starts_on, season.weekday, [])
        blank = {day.isocalendar()[:2] for day in season.blank_dates}
        offered = list(islice(nights, max(_WEEKS_OFFERED, (season.weeks or 0) + len(blank))))
        #: Blank weeks after the last night that the form offers. The view must keep them when it saves.
        self.beyond = [day for day in season.blank_dates if day.isocalendar()[:2] > offered[-1].isocalendar()[:2]]
        self.fields["blank_weeks"] = forms.TypedMultipleChoiceField(
            label="Nights with no matches",
            choices=[(night.isoformat(), f"{night.day} {night:%b %Y}") for night in offered],
            initial=[night.isoformat() for night in offered if night.isocalendar()[:2] in blank],
            coerce=date.fromisoformat,
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )


class ClosingForm(EditForm):
    next_name = NameField(
        label="Next season", help_text="Leave it empty if there is to be none.", max_length=40, required=False
    )
    starts_on = DayField(label="Starts on or after", required=False)

    def __init__(self, data: QueryDict | None, season: Season, finishers: list[Finisher], starts_on: date) -> None:
        super().__init__(data, initial={"next_name": _next_season_name(season.name), "starts_on": starts_on})
        self.finishers = finishers
        choices = [*((division.level, division.division) for division in season.divisions), (0, "Leaves")]
        for finisher in finishers:
            self.fields[f"entry_{finisher.entry.id}"] = forms.TypedChoiceField(
                choices=[("", "Choose…"), *choices] if finisher.level_with else choices,
                coerce=int,
                initial="" if finisher.level_with else finisher.level or 0,
                required=False,
                widget=forms.Select({"aria-label": f"Next season, {finisher.entry}"}),
            )

    @property
    def rows(self) -> list[tuple[Finisher, forms.BoundField]]:
        return [(finisher, self[f"entry_{finisher.entry.id}"]) for finisher in self.finishers]

    def moves(self) -> dict[int, int | None]:
        chosen = {finisher.entry.id: self.cleaned_data[f"entry_{finisher.entry.id}"] for finisher in self.finishers}
        return {entry: level or None for entry, level in chosen.items() if level != ""}


def _next_season_name(name: str) -> str:
    """Suggest the next season's name: "2026–27" gives "2027–28", and "Season 4" gives "Season 5"."""
    following = re.sub(r"\d{1,4}", lambda number: f"{int(number[0]) + 1:0{len(number[0])}}", name)
    return following if following != name else f"{name} 2"
