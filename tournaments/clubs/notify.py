"""Stores and erases notices. `tournaments.notices.finders` explains how to add one."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from core.after_commit import queue_task
from tournaments.clubs.locking import broadcast_change
from tournaments.models import Club, Match, Notice, Player, Role, User

_ERASED = "This notice named someone who has left"


class NewNotice(NamedTuple):
    user: User
    club_id: int | None
    kind: str
    #: Identifies what the notice is about, such as "friendly:12". A user gets only one notice with each key.
    key: str
    #: A sentence without its full stop.
    text: str
    #: The page that the notice links to.
    path: str
    #: The ids of the players whom the text names, so that it can be erased if one is made anonymous.
    naming: Collection[int] = ()


def send(new_notices: Iterable[NewNotice]) -> None:
    """Store notices and queue their mail, skipping repeats and muted kinds. Never call this under a table's lock."""
    wanted = {(new.user.pk, new.key): new for new in new_notices if new.kind not in new.user.muted_notices}
    stored = Notice.objects.filter(user__in={user for user, _ in wanted}, key__in={key for _, key in wanted})
    for user_and_key in stored.values_list("user", "key"):
        wanted.pop(user_and_key, None)
    if not wanted:
        return
    notices = list(map(_build_notice, wanted.values()))
    through = Notice.players.through
    with transaction.atomic():
        Notice.objects.bulk_create(notices, ignore_conflicts=True, batch_size=200)
        links = [
            through(notice_id=pk, player_id=player)
            for pk, user, key in stored.values_list("pk", "user", "key")
            if (user, key) in wanted
            for player in wanted[user, key].naming
        ]
        through.objects.bulk_create(links, ignore_conflicts=True, batch_size=200)
        if any(notice.mail_to for notice in notices):
            queue_task("notices.mail")
    for club_id in sorted({notice.club_id for notice in notices if notice.club_id}):
        broadcast_change(club_id)


def list_organisers(club: Club) -> list[User]:
    return list(User.objects.filter(memberships__club=club, memberships__role__in=[Role.ORGANISER, Role.OWNER]))


def send_to_organisers(club: Club, kind: str, key: str, text: str, path: str, naming: Iterable[Player] = ()) -> None:
    ids = [player.pk for player in naming]
    send(NewNotice(user, club.pk, kind, key, text, path, ids) for user in list_organisers(club))


def match_notice(match: Match, user: User, kind: str, key: str, text: str, path: str = "") -> NewNotice:
    """Return a notice whose text starts with the match's sides. It links to `path`, or else to the match's page."""
    competition, sides = match.stage.competition, match.sides.all()
    return NewNotice(
        user,
        competition.club_id,
        kind,
        f"{key}:{match.pk}",
        f"{' v '.join(map(str, sides))}: {text} ({competition})",
        path or match.get_absolute_url(),
        [player.pk for side in sides for entry in side.entries if not entry.team_id for player in entry.players.all()],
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
    player.mentions.update(text=_ERASED, mail_due_at=None)
    player.mentions.clear()


def merge_players(kept: Player, gone: Player) -> None:
    kept.mentions.add(*gone.mentions.all())


def _build_notice(new: NewNotice) -> Notice:
    user = new.user
    notice = Notice(user=user, club_id=new.club_id, kind=new.kind, key=new.key, text=new.text, path=new.path)
    if settings.MAIL_IS_ON and user.email and user.wants_mail:
        notice.mail_to, notice.mail_due_at = user.email, timezone.now()
    return notice
