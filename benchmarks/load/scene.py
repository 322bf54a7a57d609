"""Creates a club of signed-in players, entered in pairs for online competitions that have yet to start.

It runs in the site's own environment. Its arguments are each competition's number of tables, and it prints JSON.
"""

import json
import sys

import django

django.setup()

from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction

from tournaments.accounts import credentials
from tournaments.clubs import founding
from tournaments.competitions import setup
from tournaments.models import Club, Competition, Entrant, Entry, Membership, Player, User
from tournaments.pairing.formats import Options
from tournaments.pairing.match_rules import MatchRule

#: Games are half their usual length, so that a minute's run ends one in about 155 moves, as long play to 14 does.
#: No match ends.
PLAN = setup.CompetitionSettings(
    name="Sample Cup",
    format=Competition.Format.SWISS,
    preset="trinidad",
    entry_kind=Competition.EntryKind.PAIR,
    house_rules={"target": 7},
    match_rule=MatchRule("best-of", 99),
    # A clock runs for every turn, but is too long to run out while other tables are being seated.
    options=Options(rounds=1, turn_seconds=600),
    online=True,
)


def create_session(user: User) -> str | None:
    """Create the session that signing in would, without the cost of hashing a password, and return its key."""
    session = SessionStore()
    session[auth.SESSION_KEY] = str(user.pk)
    session[auth.BACKEND_SESSION_KEY] = "allauth.account.auth_backends.AuthenticationBackend"
    session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.create()
    return session.session_key


def create_competition(owner: User, club: Club, players: list[Player]) -> int:
    competition = setup.create_competition(owner, club, PLAN)
    # Entering the pairs one at a time would take longer than the benchmark itself.
    entries = Entry.objects.bulk_create(Entry(competition=competition) for _ in players[::2])
    Entrant.objects.bulk_create(
        Entrant(competition=competition, entry=entries[number // 2], player=player)
        for number, player in enumerate(players)
    )
    return competition.pk


@transaction.atomic
def main(sizes: list[int]) -> None:
    owner = User.objects.create_user("organiser")
    club = founding.found_club(owner, "Sample League", "sample-league")
    sessions, competitions = dict[int, str | None](), []
    for tables in sizes:
        numbers = range(len(sessions), len(sessions) + 4 * tables)
        users = User.objects.bulk_create(User(username=f"sample-{number}") for number in numbers)
        Membership.objects.bulk_create(Membership(club=club, user=user) for user in users)
        players = Player.objects.bulk_create(Player(club=club, user=user, name=f"Player {user.pk}") for user in users)
        sessions |= {player.pk: create_session(user) for player, user in zip(players, users, strict=True)}
        competitions.append(create_competition(owner, club, players))
    token = credentials.issue_token(owner)
    print(json.dumps({"token": token, "club": club.pk, "competitions": competitions, "sessions": sessions}))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]])
