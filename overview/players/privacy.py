"""A person's rights over their record: a copy of it, and having their name taken off it."""

from typing import Any

from django.db.models import Q

from core.errors import Conflict
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs import erased_details, players, private_links, roles
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.job_leases import require_no_running_import
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.live_play import live_play
from tournaments.models import Honour, Player, Result, Role, User
from tournaments.models.accounts import Revocation
from tournaments.people.erasure import _forget_account, _forget_names
from tournaments.ratings.result_records import iterate_records


def export_player_data(actor: User, player: Player) -> dict[str, Any]:
    """All that the club holds about a player. Of other people it gives only their names in shared results."""
    club = players.require_own_or_organiser(actor, player).club
    results = Result.objects.filter(sides__appearances__player=player).exclude(status=Result.Status.STAGED)
    about = {row[0]: row[1:] for row in results.values_list("pk", "status", "match__stage__competition__name")}
    days = dict(results.exclude(played_on=None).values_list("pk", "played_on"))
    names, account = dict(club.players.values_list("pk", "name")), player.user
    logged = Q(subject_type=Player._meta.label_lower, subject_id=player.pk) | Q(actor=account, actor__isnull=False)
    fields = ("name", "former_names", "email", "number", "start_rating", "created_at")
    return {
        "club": club.name,
        "player": {"id": player.pk, **{name: getattr(player, name) for name in fields}},
        "account": account and {"username": account.username, "name": account.name, "joined_at": account.date_joined},
        "teams": list(player.teams.values_list("name", flat=True)),
        "competitions": list(player.entries.values_list("competition__name", flat=True)),
        "honours": [
            {"title": title, "competition": name}
            for title, name in Honour.objects.filter(entry__players=player).values_list(
                "title", "entry__competition__name"
            )
        ],
        "ratings": list(player.ratings.values("pool", "value", "games")),
        "rating_changes": list(
            player.rating_changes.values("result", "pool", "before", "after", "games", "won", "expected", "k")
        ),
        "results": [
            {
                "id": line.id,
                "played_at": line.played_at,
                "played_on": days.get(line.id),
                **dict(zip(("status", "competition"), about.get(line.id, ()), strict=False)),
                "sides": [
                    {"players": list(map(names.get, ids)), "games": games, "points": points, "hang_jacks": hang_jacks}
                    for ids, games, points, hang_jacks, _ in line.sides
                ],
            }
            for line in iterate_records(results)
        ],
        "live_figures": live_play().figures(player)._asdict(),
        "live_games": live_play().games_of(player),
        "log": [
            {"at": each.at, "action": each.action, **each.in_words._asdict()}
            for each in club.audit_entries.filter(logged)
        ],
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
    """Return a fingerprint of whose record this is."""
    return fingerprint(player.name, player.user_id)


def erase_player(player: Player) -> None:
    """Make a player anonymous, in memory too. The caller has checked permission, and holds the club's lock."""
    club = player.club
    require_no_running_import(club)
    if membership := club.memberships.filter(user=player.user).first():
        roles.require_another_owner(membership)
        roles.end_membership(membership, barred=False)
    logged = player.log_mentions.filter(user=None).values_list("name", flat=True)
    spellings = {player.name, *player.former_names, *logged}
    erased_details.record_erased_details(player, names=spellings, number=player.number, email=player.email)

    private_links.replace_links(Player.objects.filter(pk=player.pk))
    player.refresh_from_db()
    live_play().forget(player)
    # An account that played as this player has left, unless it has since come back as someone else.
    for account in User.objects.filter(former_members__player=player).exclude(memberships__club=club).distinct():
        _forget_account(player, account)
    player.former_members.update(player=None)

    player.name, player.former_names, player.email, player.number = f"Former player {player.pk}", [], "", ""
    player.user, player.anonymous, player.link_version = None, True, player.link_version + 1
    player.save()
    _forget_names(player, spellings)
    Revocation.record(Revocation.Kind.ERASURE, player.pk)
