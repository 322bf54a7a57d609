"""Deletes an account. Its results stay with its clubs, because other people's ratings and tables depend on them."""

from contextlib import ExitStack
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.urls import reverse

from core.errors import Conflict
from games.history import player_data
from games.tables import former_members
from overview.hand_over import handed_over_players
from overview.players.privacy import erase_player
from tournaments.accounts import hosts
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs import notify, roles
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.job_leases import require_no_running_import
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import AuditEntry, Club, Competition, Entry, Membership, Notice, Player, Role, User
from tournaments.models.accounts import Revocation
from tournaments.models.clubs import FormerMember, Mention

_NAMELESS = "a deleted account"


class Obstacle(NamedTuple):
    """Something that a user must settle before their account can go."""

    text: str
    #: The label and the address of each page on which it can be settled.
    links: list[tuple[str, str]]


def find_obstacles(user: User) -> list[Obstacle]:
    obstacles = []
    if hosts.is_last_host(user):
        text = "You are this site’s only host. Make someone else a host first."
        obstacles.append(Obstacle(text, [("Choose a host", reverse("hosting:accounts"))]))
    for club in solely_owned_clubs(user).filter(purge_at=None):
        links = [("Choose an owner", reverse("clubs:members", args=[club.slug]))] * (not club.is_closed)
        links.append(("Delete the club", reverse("deletion:club", args=[club.slug])))
        text = f"You are the only owner of {club}. Make someone else an owner, or delete the club."
        obstacles.append(Obstacle(text, links))
    for table in former_members.tables_to_finish(user):
        text = f"You are in the middle of {table}, which counts. Finish it or resign."
        obstacles.append(Obstacle(text, [("Go to the table", table.get_absolute_url())]))
    return obstacles


def solely_owned_clubs(user: User) -> QuerySet[Club]:
    others = Membership.objects.filter(club=OuterRef("pk"), role=Role.OWNER, user__is_active=True).exclude(user=user)
    return Club.objects.filter(~Exists(others), memberships__user=user, memberships__role=Role.OWNER)


def own_players(user: User) -> QuerySet[Player]:
    """Return a user's players, with those that they left behind in former clubs and that nobody has had since."""
    later = FormerMember.objects.filter(player=OuterRef("player"), pk__gt=OuterRef("pk"))
    left = user.former_members.filter(~Exists(later)).values("player")
    left_behind = Q(pk__in=left, user=None, anonymous=False) & ~Q(pk__in=handed_over_players(user))
    return Player.objects.filter(Q(user=user) | left_behind).select_related("club")


def unfinished_competitions(user: User) -> QuerySet[Competition]:
    entered = Competition.objects.filter(entries__players__user=user, club__purge_at=None)
    return entered.exclude(state=Competition.State.FINISHED).distinct()


def delete_account(user: User, *, erase_name: bool = True) -> None:
    """Delete an account, and with `erase_name` make its players anonymous. No result or rating changes."""
    _require_no_obstacle(user)
    for club in _clubs_of(user):
        require_no_running_import(club)
    # A table is never locked under a club's lock, so the seats are given up first.
    former_members.free_seats(user)
    with transaction.atomic(), ExitStack() as locks:
        for club in _clubs_of(user):
            locks.enter_context(lock_and_process_results(club))
        hosts.lock_hosts(user)
        _require_no_obstacle(user)
        if former_members.open_seats(user).exists():
            raise Conflict("You have just sat down at a table. Close that page, and try again.")
        _tell_organisers(user)
        _tell_partners(user)
        for membership in user.memberships.all():
            player = membership.club.players.filter(user=user).first()
            summary = f"{mention(player) if player else 'A member'} left, by deleting their account"
            audit(membership.club, None, "member.deleted", membership, summary)
        remove_account(user, erase_name=erase_name)


def remove_account(user: User, *, erase_name: bool) -> None:
    """Delete an account without asking whether it may go. The caller holds the locks of its clubs."""
    players = list(own_players(user))
    for membership in user.memberships.all():
        roles.end_membership(membership, barred=False)
    roles.delete_join_requests(user.join_requests.all())
    for player in players:
        player.refresh_from_db()
        player.club.audit_entries.filter(actor=user).update(actor=None, anonymous_actor=player)
        if erase_name:
            erase_player(player)
    # A line with no actor would otherwise read as the site's own doing.
    by_nobody = Concat(Value(f"By {_NAMELESS}: "), "summary", output_field=TextField())
    AuditEntry.objects.filter(actor=user).update(actor=None, summary=by_nobody)
    Mention.objects.filter(user=user, player=None).update(name=_NAMELESS)
    player_data.erase_account(user)
    hosts.end_links_made_by(user)
    Revocation.record(Revocation.Kind.ACCOUNT, user.pk)
    recheck_sockets(user)
    User.objects.filter(pk=user.pk).delete()


def _require_no_obstacle(user: User) -> None:
    if obstacles := find_obstacles(user):
        raise Conflict(obstacles[0].text)


def _clubs_of(user: User) -> QuerySet[Club]:
    """Return the clubs that deleting an account changes, in the order in which to lock them."""
    mine = Q(pk__in=user.memberships.values("club")) | Q(pk__in=own_players(user).values("club"))
    return Club.objects.filter(mine).order_by("pk")


def _tell_organisers(user: User) -> None:
    """Tell organisers of each unfinished event that has the user in it, since the entry stays until they act."""
    for competition in unfinished_competitions(user).select_related("club"):
        text = f"A player in {competition} has deleted their account. They are still entered"
        key, path = f"deleted:{user.pk}:{competition.pk}", competition.get_absolute_url()
        notify.send_to_organisers(competition.club, Notice.Kind.MEMBER, key, text, path)


def _tell_partners(user: User) -> None:
    """Tell the other half of each of the user's pairs, who would otherwise arrive to play and find no partner."""
    events = unfinished_competitions(user).filter(entry_kind=Competition.EntryKind.PAIR)
    pairs = Entry.objects.filter(competition__in=events, players__user=user, withdrew_in=None)
    for pair in pairs.select_related("competition"):
        event, key = pair.competition, f"partner-deleted:{pair.pk}:{user.pk}"
        text = f"Your partner in {event} has deleted their account. If they will not be playing, tell an organiser"
        partners = User.objects.filter(players__entries=pair).exclude(pk=user.pk)
        path = event.get_absolute_url()
        notify.send(notify.NewNotice(each, event.club_id, Notice.Kind.MEMBER, key, text, path) for each in partners)
