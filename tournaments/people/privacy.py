"""A person's rights over their record: a copy of it, and having their name taken off it."""

import re
from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from tournaments.clubs import erased, players, roles
from tournaments.clubs.changes import audit
from tournaments.clubs.jobs import check_no_import
from tournaments.clubs.mentions import mention
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict
from tournaments.live_play import live_play
from tournaments.models import AuditEntry, Club, Honour, Player, Report, Result, Role, User
from tournaments.models.clubs import Mention
from tournaments.ratings.score_lines import score_lines
from tournaments.realtime.credentials import recheck


def data_of(actor: User, player: Player) -> dict[str, Any]:
    """All that the club holds about a player. Of other people it gives only their names in shared results."""
    club = players.require_own_or_organiser(actor, player).club
    results = Result.objects.filter(sides__appearances__player=player).exclude(status=Result.Status.STAGED)
    about = {row[0]: row[1:] for row in results.values_list("pk", "status", "match__stage__competition__name")}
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
                **dict(zip(("status", "competition"), about.get(line.id, ()), strict=False)),
                "sides": [
                    {"players": list(map(names.get, ids)), "games": games, "points": points, "hang_jacks": hang_jacks}
                    for ids, games, points, hang_jacks, _ in line.sides
                ],
            }
            for line in score_lines(results)
        ],
        "live_figures": live_play().figures(player)._asdict(),
        "live_games": live_play().games_of(player),
        "log": [
            {"at": each.at, "action": each.action, **each.in_words._asdict()}
            for each in club.audit_entries.filter(logged)
        ],
    }


def anonymise(actor: User, player: Player) -> Player:
    """Erase a player's name and details, and take their account out of the club. No result or rating changes."""
    club = players.require_own_or_organiser(actor, player).club
    with up_to_date(club):
        player = players.find_player(player.pk)
        if player.bot or player.anonymous:
            raise Conflict(f"{player} is {'a bot' if player.bot else 'already anonymous'}.")
        check_no_import(club)
        names, account = [player.name, *player.former_names], player.user
        live_play().forget(player)
        if account:
            names.append(str(account))
            _leave(actor, club, account)
        erased.remember(player, names=names, number=player.number, email=player.email)
        player.name, player.former_names, player.email, player.number = f"Former player {player.pk}", [], "", ""
        player.user, player.anonymous, player.link_version = None, True, player.link_version + 1
        player.private_link_version += 1
        player.save()
        recheck(player, account)
        _rewrite_log(club, names, player.name, account)
        player.log_mentions.update(name=player.name)
        if account:
            Mention.objects.filter(entry__club=club, user=account).update(name=player.name, user=None, player=player)
        mentions = Q(*(("text__contains", name) for name in names), _connector=Q.OR)
        club.notices.filter(mentions | Q(user=account)).update(
            text="This notice named someone who has left", mail_due_at=None
        )
        for job in club.imports.filter(changes__players__has_key=str(player.pk)):
            del job.changes["players"][str(player.pk)]
            job.save(update_fields=["changes"])
        audit(
            club, None if actor == account else actor, "player.anonymised", player, f"Made {mention(player)} anonymous"
        )
    return player


def _leave(actor: User, club: Club, account: User) -> None:
    """What someone did as a scorer or an organiser stays theirs in the log, which is the club's own record."""
    membership = club.memberships.get(user=account)
    if membership.role == Role.MEMBER:
        club.audit_entries.filter(actor=account).update(actor=None)
    elif actor != account:
        require(actor, club, Power.OWN)
    roles.keep_an_owner(membership)
    membership.delete()
    club.results.filter(entered_by=account).update(entered_by=None)
    Report.objects.filter(match__stage__competition__club=club, reported_by=account).update(reported_by=None)


def _rewrite_log(club: Club, names: Sequence[str], instead: str, account: User | None) -> None:
    """Other players' longer names are matched too, so that erasing "Ann" leaves "Ann Lee" whole."""
    longer = {other for other in club.players.values_list("name", flat=True) if any(name in other for name in names)}
    choices = "|".join(map(re.escape, sorted({*names, *longer}, key=len, reverse=True)))
    pattern, texts = re.compile(rf"(?<!\w)(?:{choices})(?!\w)"), ("summary", "before", "after")
    mentions = Q(*((f"{text}__contains", name) for text in texts for name in names), _connector=Q.OR)
    for entry in AuditEntry.objects.filter(mentions, club=club):
        had = [getattr(entry, text) for text in texts]
        now = [pattern.sub(lambda found: instead if found[0] in names else found[0], each) for each in had]
        if now != had:
            entry.summary, entry.before, entry.after = now
            entry.actor_id = None if account and entry.actor_id == account.pk else entry.actor_id
            entry.save()
