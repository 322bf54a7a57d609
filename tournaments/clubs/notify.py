"""Stores and erases notices. `tournaments.notices.finders` explains how to add one."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core.after_commit import queue_task
from tournaments.clubs.locking import broadcast_change
from tournaments.clubs.permissions import Actor
from tournaments.models import Club, Match, Notice, Player, PushMessage, PushSubscription, Role, User

_ERASED = "This notice named someone who has left"
#: A notice of a table is pushed for this long, and is deleted once it is this old and the user gets another.
_TABLE_PUSH_TIME, _TABLE_NOTICE_TIME = timedelta(minutes=30), timedelta(days=1)


class NewNotice(NamedTuple):
    #: An account, or a player's private link. A link has no list of notices, so it can only be told by web push.
    recipient: Actor
    club_id: int | None
    kind: str
    #: Identifies what the notice is about, such as "friendly:12". A recipient gets only one notice with each key.
    key: str
    #: A sentence without its full stop.
    text: str
    #: The page that the notice links to. A private link's notice always links to the link's own page.
    path: str
    #: The ids of the players whom the text names, so that it can be erased if one is made anonymous.
    naming: Collection[int] = ()
    #: How long it is worth trying to push the notice to a phone.
    push_for: timedelta = timedelta(days=1)


def send(new_notices: Iterable[NewNotice]) -> None:
    """Store notices and queue their mail and pushes, skipping repeats and muted kinds.

    Never call this under a table's lock.
    """
    to_users, to_links = {}, defaultdict(list)
    for new in new_notices:
        if isinstance(new.recipient, Player):
            to_links[new.recipient.pk].append(new)
        elif new.kind not in new.recipient.muted_notices:
            to_users[new.recipient.pk, new.key] = new
    _send_to_users(to_users)
    _send_to_links(to_links)


def withdraw(club_id: int, key: str) -> None:
    """Delete the notices with this key, which are no longer true, and any mail and pushes that have not gone yet."""
    Notice.objects.filter(club=club_id, key=key).delete()
    PushMessage.objects.filter(subscription__player__club=club_id, key=key).delete()


def list_recipients(players: Iterable[Player]) -> list[Actor]:
    """Return every way to reach these players: their accounts, and their private links."""
    return [recipient for player in players if not player.bot for recipient in (player.user, player) if recipient]


def list_named_players(match: Match) -> list[int]:
    """Return the ids of the players whom the names of a match's sides may spell out."""
    entries = [entry for side in match.sides.all() for entry in side.entries if not entry.team_id]
    return [player.pk for entry in entries for player in entry.players.all()]


def table_notice(to: Actor, club_id: int, key: str, text: str, path: str, naming: Collection[int] = ()) -> NewNotice:
    """Return a notice that a table is ready. It matters for only minutes, so it is never mailed or counted as new."""
    return NewNotice(to, club_id, Notice.Kind.TABLE, key, text, path, naming, _TABLE_PUSH_TIME)


def list_organisers(club: Club) -> list[User]:
    return list(User.objects.filter(memberships__club=club, memberships__role__in=[Role.ORGANISER, Role.OWNER]))


def send_to_organisers(club: Club, kind: str, key: str, text: str, path: str, naming: Iterable[Player] = ()) -> None:
    ids = [player.pk for player in naming]
    send(NewNotice(user, club.pk, kind, key, text, path, ids) for user in list_organisers(club))


def match_notice(match: Match, to: Actor, kind: str, key: str, text: str, path: str = "") -> NewNotice:
    """Return a notice whose text starts with the match's sides. It links to `path`, or else to the match's page."""
    competition, sides = match.stage.competition, match.sides.all()
    return NewNotice(
        to,
        competition.club_id,
        kind,
        f"{key}:{match.pk}",
        f"{' v '.join(map(str, sides))}: {text} ({competition})",
        path or match.get_absolute_url(),
        list_named_players(match),
    )


def send_to_players(match: Match, key: str, text: str, path: str = "") -> None:
    """Notify a match's players of a change to it, using `match.sides` as already loaded. `text` must name no player."""
    users = User.objects.filter(players__in=[player for side in match.sides.all() for player in side.players])
    send(match_notice(match, user, Notice.Kind.FIXTURE, key, text, path) for user in users)


def delete_for_member(user: User, club: Club) -> None:
    """Delete a club's notices to someone who is leaving it, with any mail that has not gone yet."""
    club.notices.filter(user=user).delete()


def erase_player(player: Player) -> None:
    """Erase the text of every notice that names a player. The rows stay, so that no notice is sent again."""
    # A private link's pushes do not record whom they name, so all of the club's that are still waiting are dropped.
    waiting = PushMessage.objects.exclude(due_at=None)
    waiting.filter(Q(notice__players=player) | Q(subscription__player__club=player.club_id)).update(
        text="", due_at=None
    )
    player.push_subscriptions.all().delete()
    player.mentions.update(text=_ERASED, mail_due_at=None)
    player.mentions.clear()


def merge_players(kept: Player, gone: Player) -> None:
    kept.mentions.add(*gone.mentions.all())


def _send_to_users(wanted: dict[tuple[int, str], NewNotice]) -> None:
    """Store the notices, which are keyed by user id and key, unless they are already stored."""
    stored = Notice.objects.filter(user__in={user for user, _ in wanted}, key__in={key for _, key in wanted})
    for user_and_key in stored.values_list("user", "key"):
        wanted.pop(user_and_key, None)
    if not wanted:
        return
    notices = [_build_notice(new.recipient, new) for new in wanted.values() if isinstance(new.recipient, User)]
    through = Notice.players.through
    with transaction.atomic():
        if called := [notice.user_id for notice in notices if notice.kind == Notice.Kind.TABLE]:
            long_ago = timezone.now() - _TABLE_NOTICE_TIME
            Notice.objects.filter(user__in=called, kind=Notice.Kind.TABLE, created_at__lt=long_ago).delete()
        Notice.objects.bulk_create(notices, ignore_conflicts=True, batch_size=200)
        saved = {
            pk: wanted[user, key] for pk, user, key in stored.values_list("pk", "user", "key") if (user, key) in wanted
        }
        links = [through(notice_id=pk, player_id=player) for pk, new in saved.items() for player in new.naming]
        through.objects.bulk_create(links, ignore_conflicts=True, batch_size=200)
        if any(notice.mail_to for notice in notices):
            queue_task("notices.mail")
        browsers = defaultdict(list)
        for pk, user in PushSubscription.objects.filter(user__in={user for user, _ in wanted}).values_list(
            "pk", "user"
        ):
            browsers[user].append(pk)
        _queue_pushes([_build_push(each, new, pk) for pk, new in saved.items() for each in browsers[new.recipient.pk]])
    for club_id in sorted({notice.club_id for notice in notices if notice.club_id and not notice.read_at}):
        broadcast_change(club_id)


def _send_to_links(wanted: dict[int, list[NewNotice]]) -> None:
    """Queue pushes of the notices, which are keyed by player id, unless they have already been queued."""
    subscribed = PushSubscription.objects.filter(player__in=wanted).values_list("pk", "player")
    messages = {(pk, new.key): new for pk, player in subscribed for new in wanted[player]}
    known = PushMessage.objects.filter(
        subscription__in={pk for pk, _ in messages}, key__in={key for _, key in messages}
    )
    for subscription_and_key in known.values_list("subscription", "key"):
        messages.pop(subscription_and_key, None)
    _queue_pushes([_build_push(pk, new) for (pk, _), new in messages.items()])


def _queue_pushes(messages: list[PushMessage]) -> None:
    if messages:
        PushMessage.objects.bulk_create(messages, ignore_conflicts=True, batch_size=200)
        queue_task("notices.push")


def _build_push(subscription_id: int, new: NewNotice, notice_id: int | None = None) -> PushMessage:
    now = timezone.now()
    return PushMessage(
        subscription_id=subscription_id,
        notice_id=notice_id,
        kind=new.kind,
        key=new.key,
        text="" if notice_id else new.text,
        due_at=now,
        expires_at=now + new.push_for,
    )


def _build_notice(user: User, new: NewNotice) -> Notice:
    notice = Notice(user=user, club_id=new.club_id, kind=new.kind, key=new.key, text=new.text, path=new.path)
    if new.kind == Notice.Kind.TABLE:
        notice.read_at = timezone.now()
    elif settings.MAIL_IS_ON and user.email and user.wants_mail:
        notice.mail_to, notice.mail_due_at = user.email, timezone.now()
    return notice
