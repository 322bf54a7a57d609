"""Exports a player's data and makes a player anonymous, across both their results and their live games."""

from typing import Any

from django.db.models import Q

from core.errors import Conflict
from core.stale_pages import fingerprint, require_unchanged
from games.coach.accuracy import export_accuracy
from games.history import player_data, player_stats
from tournaments.clubs import players
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Honour, Player, Pool, Result, Role, User
from tournaments.money.payments import export_payments
from tournaments.people import erasure
from tournaments.ratings.history import player_changes
from tournaments.ratings.result_records import iterate_records

_PLAYER_FIELDS = ("name", "former_names", "email", "phone", "number", "start_rating", "created_at")
_RATING_CHANGE_FIELDS = ("before", "after", "games", "won", "expected", "k")


def export_player_data(actor: User, player: Player) -> dict[str, Any]:
    """Return all that the club holds about a player. Other people appear only by name, in shared results."""
    club, account = players.require_own_or_organiser(actor, player).club, player.user
    honours = Honour.objects.filter(entry__players=player).values_list("title", "entry__competition__name")
    involved = Q(subject_type=Player._meta.label_lower, subject_id=player.pk) | Q(actor=account, actor__isnull=False)
    log = club.audit_entries.filter(involved)
    return {
        "club": club.name,
        "player": {"id": player.pk, **{name: getattr(player, name) for name in _PLAYER_FIELDS}},
        "account": account and {"username": account.username, "name": account.name, "joined_at": account.date_joined},
        "teams": list(player.teams.values_list("name", flat=True)),
        "competitions": list(player.entries.values_list("competition__name", flat=True)),
        "honours": [{"title": title, "competition": competition} for title, competition in honours],
        "ratings": list(player.ratings.values("pool", "value", "games")),
        "rating_changes": _export_rating_changes(player),
        "results": _export_results(player),
        "payments": export_payments(player),
        "live_figures": player_stats.total_player_stats(player)._asdict(),
        "accuracy": export_accuracy(player),
        "live_games": player_data.export_games(player),
        "log": [{"at": entry.at, "action": entry.action, **entry.in_words._asdict()} for entry in log],
    }


def anonymise(actor: User, player: Player, seen: str | None = None) -> Player:
    """Erase a player's name and details, and take their account out of the club. No result or rating changes."""
    club = player.club
    with lock_and_process_results(club):
        player = players.find_player(player.pk)
        players.require_own_or_organiser(actor, player)
        if player.bot or player.anonymous:
            raise Conflict(f"{player} is {'a bot' if player.bot else 'already anonymous'}.")
        require_unchanged(seen, player_fingerprint(player), player.name)
        is_own = player.user == actor
        if not is_own and club.memberships.filter(user=player.user).exclude(role=Role.MEMBER).exists():
            require(actor, club, Power.OWN)
        erase_player(player)
        audit(club, None if is_own else actor, "player.anonymised", player, f"Made {mention(player)} anonymous")
        if is_own:
            club.audit_entries.filter(action="player.anonymised", subject_id=player.pk).update(anonymous_actor=player)
    return player


def player_fingerprint(player: Player) -> str:
    """Return a fingerprint of a player's name and account, so that a stale page cannot erase the wrong person."""
    return fingerprint(player.name, player.user_id)


def erase_player(player: Player) -> None:
    """Make a player anonymous, and update `player` to match. The caller checks permission and holds the club's lock."""
    former_accounts = erasure.revoke_access(player)
    player_data.erase_player(player, former_accounts)
    erasure.erase_details(player, former_accounts)


def _export_rating_changes(player: Player) -> list[dict[str, Any]]:
    changes = sorted((change, pool) for pool in Pool.values for change in player_changes(player, pool))
    return [
        {"result": change.result_id, "pool": pool, **{name: getattr(change, name) for name in _RATING_CHANGE_FIELDS}}
        for change, pool in changes
    ]


def _export_results(player: Player) -> list[dict[str, Any]]:
    results = Result.objects.filter(sides__appearances__player=player).exclude(status=Result.Status.STAGED)
    rows = results.values_list("pk", "played_on", "status", "match__stage__competition__name")
    details = {pk: {"played_on": day, "status": status, "competition": name} for pk, day, status, name in rows}
    names = dict(player.club.players.values_list("pk", "name"))
    return [
        {
            "id": record.id,
            "played_at": record.played_at,
            **details.get(record.id, {}),
            "sides": [
                {"players": list(map(names.get, ids)), "games": games, "points": points, "hang_jacks": hang_jacks}
                for ids, games, points, hang_jacks, _ in record.sides
            ],
        }
        for record in iterate_records(results)
    ]
