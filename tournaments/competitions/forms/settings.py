"""Forms for a competition's settings."""

from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.http import QueryDict

import engine
from core.stale_pages import EditForm
from tournaments.competitions.details import DETAILS
from tournaments.competitions.forms.clock_field import ClockField
from tournaments.competitions.forms.fields import NaiveDateTimeField, checkbox_field, number_field
from tournaments.competitions.forms.occasions import EDITING, Occasion
from tournaments.competitions.forms.questions import QUESTIONS, Question
from tournaments.competitions.other_game import GameForm
from tournaments.competitions.setup import CompetitionSettings, Kind
from tournaments.models import Competition
from tournaments.models.competitions import DESCRIPTION_LENGTH, VENUE_LENGTH
from tournaments.names import NameField
from tournaments.pairing.formats import KNOCKOUTS, MAX_ENTRIES, TABLE_ROUNDS, Options, reset_ignored_options
from tournaments.pairing.match_rules import MATCH_KINDS, MAX_LENGTH, MatchRule
from tournaments.pairing.ranking.schemes import READY_MADE, Scheme
from tournaments.pairing.ranking.tie_breaks import BY_HANG_JACKS, CRITERIA

_ALWAYS_ASKED = ("name", "starts_at", "venue")
_BY_DIFFERENCE = ("game_point_difference", "game_points_for", "wins")


def closing_time_field(competition: Competition) -> forms.Field:
    stored = competition.closes_at and competition.closes_at.astimezone(competition.zone).replace(tzinfo=None)
    help_text = "In the club’s time zone. With no time, it closes when every entry has played."
    return NaiveDateTimeField(label="Play closes", help_text=help_text, initial=stored, required=False)


class TurnoutForm(forms.Form):
    """Asks for a number that is not stored. It only feeds the sentence that says what will happen."""

    expected = number_field("Entries expected", least=2, most=MAX_ENTRIES)


class AmendmentForm(EditForm):
    """The settings that can still be changed after the draw."""

    name = NameField()
    starts_at = NaiveDateTimeField(label="Date and time", required=False)
    venue = forms.CharField(max_length=VENUE_LENGTH, required=False)
    description = forms.CharField(
        help_text=f"What to bring, prizes, parking. Up to {DESCRIPTION_LENGTH:,} characters.",
        widget=forms.Textarea({"rows": 4, "maxlength": DESCRIPTION_LENGTH}),
        required=False,
    )
    confirm_hours = number_field("Hours before an unanswered report stands", most=720, initial=Options.confirm_hours)

    def __init__(self, data: QueryDict | None, competition: Competition) -> None:
        initial = {name: getattr(competition, name) for name in ("name", *DETAILS)}
        for name in ("starts_at", "entries_close_at"):
            initial[name] = initial[name] and initial[name].astimezone(competition.zone).replace(tzinfo=None)
        super().__init__(data, initial=initial | {"confirm_hours": competition.options.confirm_hours})
        self.fields["starts_at"].help_text = f"In the club’s time zone, {competition.time_zone.replace('_', ' ')}."
        self.fields["clock"] = ClockField(competition.options.clock, "Clock for online games")
        if competition.state != Competition.State.DRAFT:
            self.fields["clock"].help_text = "Games that have already started keep their clock."
        if competition.season_id:
            self.fields = {name: field for name, field in self.fields.items() if name not in DETAILS}
        if competition.is_duplicate and competition.state != Competition.State.DRAFT:
            del self.fields["confirm_hours"]
            if competition.is_against_bots:
                del self.fields["clock"]
            if competition.is_against_bots and competition.state == Competition.State.RUNNING:
                self.fields["closes_at"] = closing_time_field(competition)

    def details(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in (*DETAILS, "closes_at") if name in self.fields}

    def amended_options(self) -> dict[str, Any]:
        hours, clock = self.cleaned_data.get("confirm_hours") or Options.confirm_hours, self.cleaned_data.get("clock")
        return {"confirm_hours": hours, **({} if clock is None else asdict(clock))}


class CompetitionForm(AmendmentForm):
    """All of a competition's settings. Fields that do not apply are hidden on the page, and ignored here.

    `competition` is unsaved for a new event. `occasion` gives its first values, and says which fields come first.
    """

    entries_close_at = NaiveDateTimeField(
        label="Entries close", help_text="After this, only organisers can add entries.", required=False
    )
    cap = number_field("Most entries", "Further entries go on a waiting list.", least=2)
    has_fee = checkbox_field("There is an entry fee, or prize money", "The next page asks for the amounts.")
    ready_made = forms.ChoiceField(choices=[(key, key) for key in READY_MADE], widget=forms.HiddenInput, required=False)
    format = forms.ChoiceField(
        choices=[choice for choice in Competition.Format.choices if choice[0] != Competition.Format.DUPLICATE],
        initial=Competition.Format.KNOCKOUT,
    )
    third_place = checkbox_field("A match for third place")
    plate = checkbox_field("A plate", "A second knockout, for those who lose their first match.")
    home_and_away = checkbox_field("Home and away")
    rounds = number_field("Rounds", most=99, widget=forms.NumberInput({"placeholder": "As usual"}))
    then = forms.ChoiceField(
        label="Then a knockout of",
        choices=[("", "No knockout follows"), ("groups", "The top of each group"), ("places", "Places in the table")],
        required=False,
    )
    groups = number_field("Groups", most=256, initial=1)
    qualifiers = number_field("Through from each group", initial=2)
    first_place = number_field("From place", initial=1)
    places = number_field("To place", least=2, initial=8)
    consolation = checkbox_field("A consolation knockout for the rest")

    entry_kind = forms.ChoiceField(label="Who plays", choices=Kind, initial=Kind.PLAYER, widget=forms.RadioSelect)
    tables = number_field("Tables in a match", most=12, initial=1)
    match_kind = forms.ChoiceField(label="A match is", choices=list(MATCH_KINDS.items()), initial="best-of")
    best_of = number_field("Best of", most=MAX_LENGTH, initial=1)
    race_to = number_field("Race to", most=MAX_LENGTH, initial=3)
    games = number_field("Games in a match", most=MAX_LENGTH, initial=4)
    hands = number_field("Hands in a match", most=MAX_LENGTH, initial=8)
    ranked_by = forms.ChoiceField(
        choices=[("", CRITERIA["game_points_for"].label), ("difference", CRITERIA["game_point_difference"].label)],
        required=False,
    )
    online = forms.TypedChoiceField(
        label="Played",
        choices=[(False, "With real cards"), (True, "Online")],
        coerce=lambda value: value == "True",
        initial=False,
        widget=forms.RadioSelect,
        help_text="You can change this later for any single match.",
    )
    rated = checkbox_field("Results move ratings", initial=True)

    def __init__(self, data: QueryDict | None, competition: Competition, occasion: Occasion = EDITING) -> None:
        super().__init__(data, competition)
        self.competition, self.occasion = competition, occasion
        entered = competition.entries.count() if competition.pk else 0
        self.turnout = TurnoutForm(data, initial={"expected": entered if entered > 1 else occasion.expected})
        if competition.pk:
            self._start_from_stored(data)
        else:
            self._start_from_occasion(data)

    @property
    def asked(self) -> list[tuple[Question, forms.BoundField | None]]:
        return self._questions([*_ALWAYS_ASKED, *self.occasion.asks])

    @property
    def more(self) -> list[tuple[Question, forms.BoundField | None]]:
        return self._questions([name for name in QUESTIONS if name not in (*_ALWAYS_ASKED, *self.occasion.asks)])

    @property
    def more_has_errors(self) -> bool:
        in_rules = set(self.rules.errors) - ({"preset", "game_name"} if "game" in self.occasion.asks else set())
        return bool(in_rules or self.non_field_errors()) or any(field.errors for _, field in self.more if field)

    def clean(self) -> None:
        needed = {"groups": "qualifiers", "places": "places"}.get(self.cleaned_data.get("then", ""))
        if needed and self.cleaned_data.get("format") not in TABLE_ROUNDS and self.cleaned_data.get(needed, 0) is None:
            self.add_error(needed, "Say how many go through to the knockout.")

    def is_valid(self) -> bool:
        return super().is_valid() and self.rules.is_valid()

    def plan(self) -> CompetitionSettings:
        chosen, kind = self.cleaned_data, self.cleaned_data["match_kind"]
        length = kind.replace("-", "_")
        rule = MatchRule(kind, chosen[length] or self.fields[length].initial) if length in chosen else MatchRule(kind)
        entry_kind = Kind.PLAYER if chosen["format"] in TABLE_ROUNDS else chosen["entry_kind"]
        return CompetitionSettings(
            **{name: chosen[name] for name in ("name", "format", "rated")},
            **self.details(),
            preset=self.rules.name,
            game_name=self.rules.chosen_game_name(),
            house_rules=self.rules.house_rules(),
            entry_kind=entry_kind,
            match_rule=rule,
            options=self._options(entry_kind, rule),
            scheme=self._scheme(rule),
            seeding=self.competition.seeding,
            online=chosen["online"] and not self.rules.is_other,
        )

    def _questions(self, names: list[str]) -> list[tuple[Question, forms.BoundField | None]]:
        offered = (name for name in names if name in self.fields or name in ("game", "house_rules"))
        return [(QUESTIONS[name], self[name] if name in self.fields else None) for name in offered]

    def _options(self, entry_kind: str, rule: MatchRule) -> Options:
        chosen = self.cleaned_data
        then = "" if chosen["format"] in TABLE_ROUNDS else chosen["then"]
        options = Options(
            **{name: chosen[name] for name in ("third_place", "plate", "cap")},
            legs=2 if chosen["home_and_away"] and chosen["format"] == Competition.Format.ROUND_ROBIN else 1,
            rounds=None if chosen["format"] in KNOCKOUTS else chosen["rounds"],
            groups=chosen["groups"] or 1 if then else 1,
            qualifiers=chosen["qualifiers"] if then == "groups" else None,
            places=(chosen.get("first_place") or 1, chosen["places"]) if then == "places" else None,
            consolation=bool(then) and chosen["consolation"],
            tables=1 if rule.is_hands else chosen["tables"] or 1,
            **self.amended_options(),
        )
        # Options that do not apply are dropped silently, except `rounds`. The page shows both "Rounds" and "Home and
        # away", so an organiser who sets both should get an error.
        return reset_ignored_options(chosen["format"], options, entry_kind, keep={"rounds"})

    def _scheme(self, rule: MatchRule) -> Scheme:
        """Return the stored or ready-made scheme, less whatever the chosen game and kind of match have no use for."""
        ready, was_hands = READY_MADE.get(self.cleaned_data["ready_made"]), self.competition.match_rule.is_hands
        if rule.is_hands != was_hands:
            by_difference = rule.is_hands and self.cleaned_data.get("ranked_by")
            return Scheme(rank_by=_BY_DIFFERENCE if by_difference else None)
        scheme = ready.scheme if ready else Scheme.from_dict(self.competition.scheme_values)
        is_new_game = self.rules.name != (ready.preset if ready else self.competition.preset)
        if is_new_game and (self.rules.is_other or not self.rules.preset.rules.has_hang_jacks):
            return replace(scheme, rank_by=tuple(n for n in scheme.rank_by or () if n not in BY_HANG_JACKS) or None)
        return scheme

    def _start_from_occasion(self, data: QueryDict | None) -> None:
        occasion, held = self.occasion, self.competition.club.competitions.filter(season=None)
        initial: dict[str, Any] = {"venue": held.exclude(venue="").values_list("venue", flat=True).first()}
        self.rules = GameForm(data, occasion.preset)
        if ready := READY_MADE.get(occasion.ready_made):
            self.rules = GameForm(data, ready.preset, engine.preset(ready.preset, target=ready.target))
            initial |= {"ready_made": occasion.ready_made, "format": "round-robin", "entry_kind": Kind.TEAM}
            initial |= _match_values(ready.match_rule)
        initial |= occasion.initial
        if not (ready or occasion.preset) and (last := held.exclude(entry_kind=Kind.TEAM).first()):
            self.rules = GameForm(data, last.preset, game_name=last.game_name)
            initial["entry_kind"] = Kind.PAIR if last.rules["partnerships"] else Kind.PLAYER
        self.initial = {**self.initial, **initial}
        if occasion.formats:
            self.fields["format"] = forms.ChoiceField(choices=list(occasion.formats.items()), widget=forms.RadioSelect)
        for name, label in occasion.labels.items():
            self.fields[name].label = label
        for name in occasion.omits:
            del self.fields[name]

    def _start_from_stored(self, data: QueryDict | None) -> None:
        competition, options = self.competition, self.competition.options
        self.rules = GameForm.for_competition(data, competition)
        # The game is in a separate form. This hidden field adds it to the fingerprint that detects a stale page.
        stored = (competition.preset, competition.game_name, competition.rules)
        self.fields["stored_rules"] = forms.Field(initial=stored, required=False, widget=forms.HiddenInput)
        del self.fields["ranked_by"], self.fields["has_fee"]
        self.initial = {
            **self.initial,
            **{name: getattr(competition, name) for name in ("format", "entry_kind", "online", "rated")},
            **asdict(options),
            **dict(zip(("first_place", "places"), options.places or (1, 8), strict=True)),
            **_match_values(competition.match_rule),
            "qualifiers": options.qualifiers or self.fields["qualifiers"].initial,
            "home_and_away": options.legs == 2,
            "then": "groups" if options.qualifiers else "places" if options.places else "",
        }


def _match_values(rule: MatchRule) -> dict[str, Any]:
    return {"match_kind": rule.kind, rule.kind.replace("-", "_"): rule.length}
