"""Forms for a competition's settings and for the scoring of its table."""

from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.http import QueryDict

import engine
from core.errors import Invalid
from core.stale_pages import EditForm
from tournaments.competitions.forms.clock_field import ClockField
from tournaments.competitions.house_rules import RulesForm
from tournaments.competitions.setup import CompetitionSettings, Kind
from tournaments.models import Competition
from tournaments.names import NameField
from tournaments.pairing.formats import KNOCKOUTS, PAIRED_BY_ROUND, TABLE_ROUNDS, Options, reset_ignored_options
from tournaments.pairing.match_rules import MATCH_KINDS, MAX_LENGTH, MatchRule
from tournaments.pairing.ranking.schemes import MAX_POINTS, READY_MADE, Scheme
from tournaments.pairing.ranking.tie_breaks import CRITERIA

_MOST_CRITERIA = 6


def _number(label: str, help_text: str = "", least: int = 1, most: int = 1024, **options: Any) -> forms.IntegerField:
    options.setdefault("required", False)
    return forms.IntegerField(label=label, help_text=help_text, min_value=least, max_value=most, **options)


def _checkbox(label: str, help_text: str = "", initial: bool = False) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, initial=initial, required=False)


class AmendmentForm(EditForm):
    """The settings that can still be changed after the draw."""

    name = NameField()
    confirm_hours = _number("Hours before an unanswered report stands", most=720, initial=Options.confirm_hours)

    def __init__(self, data: QueryDict | None, competition: Competition | None = None) -> None:
        options = competition.options if competition else Options()
        name = competition and competition.name
        super().__init__(data, initial={"name": name, "confirm_hours": options.confirm_hours})
        self.fields["clock"] = ClockField(options.clock, "Clock for online games")
        if competition and competition.state != Competition.State.DRAFT:
            self.fields["clock"].help_text = "Games that have already started keep their clock."

    def amended_options(self) -> dict[str, Any]:
        hours = self.cleaned_data["confirm_hours"] or Options.confirm_hours
        return {"confirm_hours": hours, **asdict(self.cleaned_data["clock"])}


class CompetitionForm(AmendmentForm):
    """All of a competition's settings. Fields that do not apply are hidden on the page, and ignored here."""

    ready_made = forms.ChoiceField(choices=[(key, key) for key in READY_MADE], widget=forms.HiddenInput, required=False)
    format = forms.ChoiceField(choices=Competition.Format, initial=Competition.Format.KNOCKOUT)
    third_place = _checkbox("A match for third place")
    plate = _checkbox("A plate", "A second knockout, for those who lose their first match.")
    home_and_away = _checkbox("Home and away")
    rounds = _number("Rounds", "Leave it empty for the usual number: in a round robin, all play all.", most=99)
    then = forms.ChoiceField(
        label="Then a knockout of",
        choices=[("", "No knockout follows"), ("groups", "The top of each group"), ("places", "Places in the table")],
        required=False,
    )
    groups = _number("Groups", most=256, initial=1)
    qualifiers = _number("Through from each group", initial=2)
    first_place = _number("From place", initial=1)
    places = _number("To place", least=2, initial=8)
    consolation = _checkbox("A consolation knockout for the rest")

    entry_kind = forms.ChoiceField(label="Who plays", choices=Kind, initial=Kind.PLAYER, widget=forms.RadioSelect)
    tables = _number("Tables at once in a match", "Each team fields a pair at each table.", most=12, initial=1)
    match_kind = forms.ChoiceField(label="A match is", choices=list(MATCH_KINDS.items()), initial="best-of")
    length = _number("Games", most=MAX_LENGTH, initial=1)
    online = forms.TypedChoiceField(
        label="Where",
        choices=[(False, "With real cards"), (True, "Online")],
        coerce=lambda value: value == "True",
        initial=False,
        widget=forms.RadioSelect,
        help_text="You can change this later for any single match.",
    )
    rated = _checkbox("Results move ratings", initial=True)
    cap = _number("Most entries", "Further entries go on a waiting list.", least=2)

    def __init__(self, data: QueryDict | None, competition: Competition | None = None, ready_made: str = "") -> None:
        super().__init__(data, competition)
        self.competition = competition
        if competition:
            self.rules = RulesForm(data, competition.preset, competition.game_rules)
            self._set_initial(competition)
            # The rules are in a separate form. This hidden field adds them to the fingerprint that detects a stale
            # page.
            stored = (competition.preset, competition.rules)
            self.fields["stored_rules"] = forms.Field(initial=stored, required=False, widget=forms.HiddenInput)
        elif ready := READY_MADE.get(ready_made):
            self.rules = RulesForm(data, ready.preset, engine.preset(ready.preset, target=ready.target))
            self.initial = {"ready_made": ready_made, "format": "round-robin", "entry_kind": Kind.TEAM}
            self.initial |= {"match_kind": ready.match_rule.kind, "length": ready.match_rule.length}
        else:
            self.rules = RulesForm(data)

    def clean(self) -> None:
        needed = {"groups": "qualifiers", "places": "places"}.get(self.cleaned_data.get("then", ""))
        if needed and self.cleaned_data.get("format") not in TABLE_ROUNDS and self.cleaned_data.get(needed, 0) is None:
            self.add_error(needed, "Say how many go through to the knockout.")

    def is_valid(self) -> bool:
        return super().is_valid() and self.rules.is_valid()

    def plan(self) -> CompetitionSettings:
        chosen, ready = self.cleaned_data, READY_MADE.get(self.cleaned_data["ready_made"])
        try:
            rule = MatchRule(chosen["match_kind"], 1 if chosen["match_kind"] == "timed" else chosen["length"] or 1)
        except Invalid as refusal:
            raise Invalid(refusal.message, "length") from refusal
        kept = self.competition or Competition()
        entry_kind = Kind.PLAYER if chosen["format"] in TABLE_ROUNDS else chosen["entry_kind"]
        return CompetitionSettings(
            **{name: chosen[name] for name in ("name", "format", "online", "rated")},
            preset=self.rules.name,
            house_rules=self.rules.house_rules(),
            entry_kind=entry_kind,
            match_rule=rule,
            options=self._options(entry_kind),
            scheme=ready.scheme if ready else Scheme.from_dict(kept.scheme_values),
            seeding=kept.seeding,
        )

    def _options(self, entry_kind: str) -> Options:
        chosen = self.cleaned_data
        then = "" if chosen["format"] in TABLE_ROUNDS else chosen["then"]
        options = Options(
            **{name: chosen[name] for name in ("third_place", "plate", "cap")},
            legs=2 if chosen["home_and_away"] and chosen["format"] == Competition.Format.ROUND_ROBIN else 1,
            rounds=None if chosen["format"] in KNOCKOUTS else chosen["rounds"],
            groups=chosen["groups"] or 1 if then else 1,
            qualifiers=chosen["qualifiers"] if then == "groups" else None,
            places=(chosen["first_place"] or 1, chosen["places"]) if then == "places" else None,
            consolation=bool(then) and chosen["consolation"],
            tables=chosen["tables"] or 1,
            **self.amended_options(),
        )
        # Options that do not apply are dropped silently, except `rounds`. The page shows "Rounds" beside "Home and
        # away", so an organiser who sets both should get an error.
        return reset_ignored_options(chosen["format"], options, entry_kind, keep={"rounds"})

    def _set_initial(self, competition: Competition) -> None:
        options = competition.options
        names = ("name", "format", "entry_kind", "match_kind", "online", "rated")
        self.initial = {name: getattr(competition, name) for name in names} | asdict(options)
        self.initial |= dict(zip(("first_place", "places"), options.places or (1, 8), strict=True))
        self.initial |= {
            "length": competition.match_length,
            "qualifiers": options.qualifiers or self.fields["qualifiers"].initial,
            "home_and_away": options.legs == 2,
            "then": "groups" if options.qualifiers else "places" if options.places else "",
        }


class SchemeForm(EditForm):
    rounds = _number("Rounds", most=99)
    win = _number("A match won", least=0, most=MAX_POINTS, required=True)
    draw = _number("A match drawn", least=0, most=MAX_POINTS, required=True)
    loss = _number("A match lost", least=0, most=MAX_POINTS, required=True)
    per_game = _number("Each game won", least=0, most=MAX_POINTS, required=True)
    aggregate_bonus = _number("More points scored over a match’s games", least=0, most=MAX_POINTS, required=True)
    bye_counts_as = forms.ChoiceField(
        label="A bye counts as",
        choices=[("", "The usual"), ("win", "A win"), ("draw", "A draw"), ("loss", "A loss")],
        help_text="The usual is a win, but a draw when sitting out table rounds, and nothing where all play all.",
        required=False,
    )
    bye_averages = _checkbox("A bye takes the entry’s own averages for games against and hang jacks")
    _UNPLAYED = {"bye_games": "A bye", "walkover_games": "A walkover", "double_forfeit_games": "A double forfeit"}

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
        criteria = [("", "–"), *((name, criterion.label) for name, criterion in CRITERIA.items())]
        for index in range(max(_MOST_CRITERIA, order.index(""))):
            label, required = "Then by" if index else "First by", not index
            field = forms.ChoiceField(label=label, choices=criteria, initial=order[index], required=required)
            self.fields[f"rank_{index}"] = field
        for name, label in self._UNPLAYED.items():
            for way, games in zip(("for", "against"), getattr(self.usual, name), strict=True):
                self.fields[f"{name}_{way}"] = _number(f"{label}: games {way}", least=0, initial=games, required=True)

    @property
    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {
            "points": [self[name] for name in ("win", "draw", "loss", "per_game", "aggregate_bonus")],
            "order": [field for field in self if field.name.startswith("rank_")],
            "unplayed": [field for field in self if "_games_" in field.name],
        }

    def scheme(self) -> Scheme:
        """Return the scheme. A value left at its default stays unset, so that it keeps following the format."""
        chosen = self.cleaned_data
        values: dict[str, Any] = {name: (chosen[f"{name}_for"], chosen[f"{name}_against"]) for name in self._UNPLAYED}
        values["rank_by"] = tuple(filter(None, (chosen[field.name] for field in self.sections["order"])))
        return replace(
            self.stored,
            **{name: value for name, value in values.items() if value != getattr(self.usual, name)},
            **{field.name: chosen[field.name] for field in self.sections["points"]},
            bye_counts_as=chosen["bye_counts_as"] or None,
            bye_averages=chosen["bye_averages"],
        )
