"""Adds live play to the sample club. `tournaments.demo` cannot, because it may not import this app."""

from contextlib import suppress

from django.db import transaction

from core.errors import Refusal
from games.coach.demo import add_rated_games
from games.daily import playing
from games.duplicate.demo import add_sample_duplicates
from games.matchmaking import challenges
from games.models import Challenge
from games.play.participants import Person
from games.tables import casual
from tournaments.models import Club, Role
from tournaments.pairing.clocks import DAY, Clock


def add_sample_games(club: Club) -> None:
    """Add a challenge, some games, the weekly deals and two duplicates. A later call does nothing."""
    accounts = club.players.filter(user__memberships__club=club).order_by("user")
    owner = accounts.filter(user__memberships__role=Role.OWNER).first()
    member = accounts.filter(user__memberships__role=Role.MEMBER).first()
    if owner and owner.user and member and member.user and not Challenge.objects.filter(challenger__club=club).exists():
        # The demo must start whatever its visitors have done, such as closing the club or turning challenges off.
        with suppress(Refusal), transaction.atomic():
            challenges.challenge_player(member.user, owner, challenges.Terms("seven-up", Clock(DAY), rated=True))
            casual.play_against_bots(Person(member.user), "all-fours")
            playing.switch_weekly_deals(owner.user, club, True)
            add_rated_games([owner, member])
    add_sample_duplicates(club)
