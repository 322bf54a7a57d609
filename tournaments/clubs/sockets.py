"""Tells open pages that a club has changed. They fetch what they show by HTTP, under its permissions."""

import re
from typing import Any

from django.db.models import Sum

from tournaments.clubs import private_links
from tournaments.clubs.changes import group_of
from tournaments.clubs.permissions import visible_clubs
from tournaments.models import Club
from tournaments.realtime.sockets import Socket, in_database

MAX_CLUBS = 50


class ChangesSocket(Socket):
    """`/ws/changes?clubs=1,2`. Any message is a heartbeat, and is answered with the sum of the clubs' revisions."""

    async def opened(self) -> None:
        asked = [int(pk) for pk in re.findall(rb"\d{1,15}", self.scope["query_string"])[:MAX_CLUBS]]
        linked = await in_database(private_links.in_session, self.session)
        self.clubs = (visible_clubs(self.user) | Club.objects.filter(pk=linked.club_id if linked else 0)).filter(
            pk__in=asked
        )
        for club_id in await in_database(lambda: list(self.clubs.values_list("pk", flat=True))):
            await self.join(group_of(club_id))
        await self.heard("")

    async def heard(self, text: str) -> None:
        totals = await in_database(self.clubs.aggregate, revision=Sum("revision", default=0))
        await self.send_json({"type": "revision", "revision": int(totals["revision"])})

    async def club_changed(self, message: dict[str, Any]) -> None:
        await self.send_json({"type": "changed"})
