"""Writing notices down, once each."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import formats, timezone

from tournaments.clubs.changes import announce
from tournaments.models import Notice, User
from tournaments.realtime.after_commit import queue


class News(NamedTuple):
    user: User
    club_id: int | None
    kind: str
    key: str
    text: str
    path: str


def time_for(user: User, usual_zone: str, moment: datetime) -> str:
    with timezone.override(user.time_zone or usual_zone):
        return formats.date_format(timezone.localtime(moment), "D j M, H:i T")


def tell(news: Iterable[News]) -> None:
    """What a person has been told already, or has turned off, is dropped."""
    wanted = {(each.user.pk, each.key): each for each in news if each.kind not in each.user.muted_notices}
    told = Notice.objects.filter(user__in={user for user, _ in wanted}, key__in={key for _, key in wanted})
    for known in told.values_list("user", "key") if wanted else ():
        wanted.pop(known, None)
    if not wanted:
        return
    notices = [Notice(**each._asdict()) for each in wanted.values()]
    for notice in notices:
        if settings.MAIL_IS_ON and notice.user.email and notice.user.wants_mail:
            notice.mail_to, notice.mail_due_at = notice.user.email, timezone.now()
    with transaction.atomic():
        Notice.objects.bulk_create(notices, ignore_conflicts=True, batch_size=200)
        if any(notice.mail_to for notice in notices):
            queue("notices.mail")
    for club_id in sorted({notice.club_id for notice in notices if notice.club_id}):
        announce(club_id)
