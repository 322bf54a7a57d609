from typing import Any

from django import forms
from django.http import QueryDict

from games.forms import GuestForm
from games.matchmaking.challenges import Terms
from games.play.participants import Person
from tournaments.competitions.forms.clock_field import ClockField
from tournaments.competitions.game_choices import game_choices
from tournaments.models import Player
from tournaments.pairing.clocks import DEFAULT_CLOCK, Clock


class ChallengeForm(forms.Form):
    def __init__(self, data: QueryDict | None, opponent: Player, **options: Any) -> None:
        super().__init__(data, **options)
        games = game_choices(lambda game: game.title if 2 in game.players else f"{game.title}, with bots as partners")
        self.fields["preset"] = forms.ChoiceField(label="Game", choices=games)
        self.fields["clock"] = ClockField(Clock() if opponent.bot else DEFAULT_CLOCK)
        if not opponent.bot:
            self.fields["clock"].help_text = "If you choose days for a move, you need not be online together."
            self.fields["rated"] = forms.BooleanField(label="Rated", required=False)

    def terms(self) -> Terms:
        return Terms(**self.cleaned_data)


class SeekForm(GuestForm):
    def __init__(self, data: QueryDict | None, person: Person, **options: Any) -> None:
        super().__init__(data, person, required=not person.guest_name, **options)
        games = game_choices(lambda game: f"{game.title}, for {game.rules.players}")
        self.fields["preset"] = forms.ChoiceField(label="Game", choices=games)
