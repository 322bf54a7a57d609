"""The form for a duplicate's settings, which have little in common with those of an event that has matches."""

from datetime import timedelta

from django import forms
from django.http import QueryDict
from django.utils import timezone

import engine
from tournaments.competitions.duplicate import FEWEST_TO_MEET, USUAL_DEALS
from tournaments.competitions.forms.fields import number_field
from tournaments.competitions.forms.questions import Question
from tournaments.competitions.forms.settings import AmendmentForm, closing_time_field
from tournaments.competitions.house_rules import RulesForm
from tournaments.competitions.setup import CompetitionSettings, Kind
from tournaments.models import Competition
from tournaments.pairing.formats import MAX_DEALS, Options

_BOTS, _ENTRIES = ("against=bots",), ("against=entries",)
_ASKED = (
    Question("name"),
    Question("against"),
    Question("closes_at", _BOTS),
    Question("starts_at", _ENTRIES),
    Question("entry_kind"),
    Question("game"),
    Question("deals"),
)
_MORE = (Question("description"), Question("cap"), Question("clock", _ENTRIES), Question("house_rules"))


class DealRulesForm(RulesForm):
    """Chooses a duplicate's game. Each deal is one hand, so there is no target."""

    is_for_deals = True

    def __init__(self, data: QueryDict | None, preset: str = "", rules: engine.Rules | None = None) -> None:
        super().__init__(data, preset, rules)
        self.fields["preset"].help_text = self.preset.summary
        del self.fields["target"]


class DuplicateForm(AmendmentForm):
    """`competition` is unsaved for a new event."""

    against = forms.ChoiceField(
        label="Played against",
        choices=[("bots", "Bots, whenever each entry likes"), ("entries", "Each other, all at once")],
        widget=forms.RadioSelect,
        help_text=f"Playing each other needs at least {FEWEST_TO_MEET} entries. An odd one out plays bots.",
    )
    entry_kind = forms.ChoiceField(
        label="Who plays",
        choices=[(kind.value, kind.label) for kind in (Kind.PLAYER, Kind.PAIR)],
        widget=forms.RadioSelect,
        help_text="In a game that needs partners, a player who enters alone has a bot as partner.",
    )
    deals = number_field(
        "Deals", "Each takes a minute or two, or longer with thirteen cards.", most=MAX_DEALS, required=True
    )
    cap = number_field("Most entries", "Further entries go on a waiting list.", least=2)

    def __init__(self, data: QueryDict | None, competition: Competition) -> None:
        super().__init__(data, competition)
        self.competition, options = competition, competition.options
        self.fields["closes_at"] = closing_time_field(competition)
        del self.fields["venue"], self.fields["confirm_hours"]
        initial = {"against": options.against or "bots", "deals": options.deals or USUAL_DEALS, "cap": options.cap}
        self.initial = {**self.initial, **initial, "entry_kind": competition.entry_kind or Kind.PLAYER}
        if competition.pk:
            self.rules = DealRulesForm(data, competition.preset, competition.game_rules)
            # The game is in a separate form. This hidden field adds it to the fingerprint that detects a stale page.
            stored = (competition.preset, competition.rules)
            self.fields["stored_rules"] = forms.Field(initial=stored, required=False, widget=forms.HiddenInput)
        else:
            last = competition.club.competitions.exclude(preset="other").first()
            self.rules = DealRulesForm(data, last.preset if last else "")
            next_week = timezone.localtime(timezone=competition.zone) + timedelta(days=7)
            self.initial["closes_at"] = next_week.replace(hour=21, minute=0, second=0, microsecond=0, tzinfo=None)

    @property
    def asked(self) -> list[tuple[Question, forms.BoundField | None]]:
        return [(each, self[each.name] if each.name in self.fields else None) for each in _ASKED]

    @property
    def more(self) -> list[tuple[Question, forms.BoundField | None]]:
        return [(each, self[each.name] if each.name in self.fields else None) for each in _MORE]

    @property
    def more_has_errors(self) -> bool:
        return bool(set(self.rules.errors) - {"preset"}) or any(field.errors for _, field in self.more if field)

    def is_valid(self) -> bool:
        return super().is_valid() and self.rules.is_valid()

    def plan(self) -> CompetitionSettings:
        chosen, stored = self.cleaned_data, self.competition
        is_live, clock = chosen["against"] == "entries", chosen["clock"]
        return CompetitionSettings(
            **{name: chosen[name] for name in ("name", "description", "entry_kind")},
            format=Competition.Format.DUPLICATE,
            preset=self.rules.name,
            house_rules=self.rules.house_rules(),
            options=Options(
                **{name: chosen[name] for name in ("deals", "against", "cap")},
                turn_seconds=clock.turn_seconds,
                reserve_seconds=clock.reserve_seconds,
            ),
            starts_at=chosen["starts_at"] if is_live else None,
            closes_at=None if is_live else chosen["closes_at"],
            venue=stored.venue,
            entries_close_at=stored.entries_close_at,
        )
