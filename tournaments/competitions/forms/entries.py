"""Forms about who is in a competition, and where."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from core.forms import row_checkboxes_field, row_choice_field
from core.stale_pages import EditForm
from tournaments.clubs.forms import NameField
from tournaments.clubs.namesakes import labels
from tournaments.competitions.entries import teams
from tournaments.competitions.progress.organiser_changes import MAX_ROUND
from tournaments.models import Competition, Entry, Player, Side, Team
from tournaments.pairing.ranking.schemes import CRITERIA, DEFAULT_ORDER, MAX_POINTS, Scheme


class EntryForm(forms.Form):
    def entries(self) -> list[dict[str, Any]]:
        """The keyword arguments of each `enter`."""
        raise NotImplementedError


class PlayersEntryForm(EntryForm):
    def __init__(self, data: QueryDict | None, free: Sequence[Player]) -> None:
        super().__init__(data)
        self.fields["players"] = row_checkboxes_field(
            free, label="Who is playing?", error_messages={"required": "Tick a name."}
        )

    def entries(self) -> list[dict[str, Any]]:
        return [{"players": [player]} for player in self.cleaned_data["players"]]


class PairEntryForm(EntryForm):
    def __init__(self, data: QueryDict | None, firsts: Sequence[Player], free: Sequence[Player]) -> None:
        super().__init__(data)
        self.fields["first"] = row_choice_field(firsts, label="Player", blank="Choose…" if len(firsts) > 1 else None)
        self.fields["players"] = row_choice_field([each for each in free if [each] != firsts], label="Partner")
        self.fields["title"] = NameField(label="Name of the pair", required=False, help_text="If they have one.")

    def entries(self) -> list[dict[str, Any]]:
        chosen = self.cleaned_data
        return [{"players": [chosen["first"], chosen["players"]], "title": chosen["title"]}]


class TeamsEntryForm(EntryForm):
    def __init__(self, data: QueryDict | None, free: Sequence[Team], may_name: bool) -> None:
        super().__init__(data)
        if free:
            self.fields["team"] = row_checkboxes_field(free, label="Teams", required=not may_name)
        if may_name:
            self.fields["name"] = forms.CharField(
                label="New teams",
                help_text="One name a line. Their squads can follow later.",
                widget=forms.Textarea({"rows": 3}),
                required=not free,
            )

    def clean(self) -> None:
        if not self.errors and not self.entries():
            self.add_error(None, "Tick a team, or type a new one.")

    def entries(self) -> list[dict[str, Any]]:
        named = [{"title": line} for line in self.cleaned_data.get("name", "").splitlines() if line.strip()]
        return [*({"team": team} for team in self.cleaned_data.get("team", [])), *named]


class SeedingForm(EditForm):
    seeding = forms.ChoiceField(label="Order the rest", choices=Competition.Seeding, widget=forms.RadioSelect)

    def __init__(self, data: QueryDict | None, competition: Competition, entries: Sequence[Entry]) -> None:
        super().__init__(data, initial={"seeding": competition.seeding})
        self.entries = entries
        for entry, label in zip(entries, labels(entries), strict=True):
            self.fields[f"seed_{entry.pk}"] = forms.IntegerField(
                label=label, initial=entry.seed, min_value=1, max_value=len(entries), required=False
            )

    @property
    def seed_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "seeding"]

    def seeds(self) -> dict[int, Any]:
        return {entry.pk: self.cleaned_data[f"seed_{entry.pk}"] for entry in self.entries}


class SwapForm(forms.Form):
    def __init__(self, data: QueryDict | None, entries: Sequence[Entry]) -> None:
        super().__init__(data)
        self.fields["one"] = row_choice_field(entries, label="Swap")
        self.fields["other"] = row_choice_field(entries, label="With")


class FixtureForm(forms.Form):
    round = forms.IntegerField(min_value=1, max_value=MAX_ROUND)

    def __init__(self, data: QueryDict | None, entries: Sequence[Entry], number: int) -> None:
        super().__init__(data, initial={"round": number})
        self.fields["home"] = row_choice_field(entries)
        self.fields["entries"] = row_choice_field(entries, label="Away", blank="Nobody: a bye", required=False)
        self.fields["starts_at"] = forms.DateTimeField(
            label="When", required=False, widget=forms.DateTimeInput({"type": "datetime-local"})
        )
        self.fields["anyway"] = forms.BooleanField(label="Add it anyway", required=False, widget=forms.HiddenInput)

    def offer_to_add_anyway(self) -> None:
        self.fields["anyway"].widget = forms.CheckboxInput()


class DeductionForm(forms.Form):
    points = forms.IntegerField(min_value=1, max_value=MAX_POINTS)
    reason = NameField(help_text="It is shown under the table.")

    def __init__(self, data: QueryDict | None, scheme: Scheme) -> None:
        super().__init__(data)
        words, first = scheme.deduction(), CRITERIA[(scheme.rank_by or DEFAULT_ORDER)[0]]
        self.fields["points"].label = words[0].upper() + words[1:]
        self.fields["points"].help_text = f"A deduction counts against what the table ranks by first: {first}."


class RenameForm(EditForm):
    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        super().__init__(data, initial={"name": entry.title})
        hint = "The team is renamed in every event." if entry.team_id else "Leave it empty to go by the players’ names."
        self.fields["name"] = NameField(label="Name of the entry", required=bool(entry.team_id), help_text=hint)


class ReplacementForm(forms.Form):
    """Who takes an entry's place. Anyone who is waiting or absent can, and so can one of a pair who stays on."""

    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        super().__init__(data, auto_id="new_%s")
        competition = entry.competition
        drawn = competition.entries.filter(waiting=False)
        if entry.team_id:
            free = competition.club.teams.exclude(entries__in=drawn)
            self.fields["team"] = row_choice_field(free, label="A team of the club", required=False)
            self.fields["name"] = NameField(label="Or a new team", required=False)
            return
        is_pair = competition.entry_kind == Competition.EntryKind.PAIR
        players = list(competition.club.players.exclude(entries__in=drawn.exclude(pk=entry.pk) if is_pair else drawn))
        self.fields["first"] = row_choice_field(players, label="Player")
        if is_pair:
            self.fields["players"] = row_choice_field(players, label="Partner")

    def newcomer(self) -> dict[str, Any]:
        """Return the keyword arguments of `replace` that say who it is."""
        chosen = self.cleaned_data
        players = [chosen[name] for name in ("first", "players") if name in chosen]
        return {"players": players, "title": chosen.get("name", ""), "team": chosen.get("team")}


class TeamForm(EditForm):
    name = NameField(label="Name of the team")

    def __init__(self, data: QueryDict | None, team: Team, players: Sequence[Player], captain: Player | None) -> None:
        squad = [player.pk for player in team.squad.all()] if team.pk else []
        super().__init__(data, initial={"name": team.name, "captain": captain and captain.pk, "squad": squad})
        self.fields["captain"] = row_choice_field(players, blank="Nobody", required=False)
        self.fields["squad"] = row_checkboxes_field(players, required=False)


class LineUpForm(EditForm):
    def __init__(self, data: QueryDict | None, competition: Competition, side: Side) -> None:
        super().__init__(data)
        # Only a live table seats a squad in its order. On paper, that would pass for a line-up on the match card.
        named = teams.line_ups_by_table(competition, side) if side.match.online or side.picks.exists() else {}
        self.size = teams.side_size(competition)
        self.boards = range(1, competition.options.tables + 1)
        for board in self.boards:
            for seat in range(self.size):
                self.fields[f"table_{board}_{seat}"] = row_choice_field(
                    side.players,
                    label=f"Table {board}{', partner' if seat else ''}",
                    blank="Nobody",
                    initial=named[board][seat].pk if board in named else None,
                    required=False,
                )

    def tables(self) -> dict[int, list[Player]]:
        seats = {
            board: [self.cleaned_data[f"table_{board}_{seat}"] for seat in range(self.size)] for board in self.boards
        }
        return {board: list(filter(None, players)) for board, players in seats.items() if any(players)}
