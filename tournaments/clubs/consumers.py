"""Tells open pages that a club has changed. Each page then fetches itself again by HTTP, under its own permissions."""

import re
from typing import Any

from tournaments.accounts import socket_access
from tournaments.accounts.consumers import AuthenticatedConsumer
from tournaments.clubs import private_links
from tournaments.clubs.locking import club_group
from tournaments.clubs.permissions import visible_clubs
from tournaments.models import Club

MAX_CLUBS = 50


class ClubChangesConsumer(AuthenticatedConsumer):
    """Serves `/ws/changes?clubs=1,2`. It answers any message with the sum of the clubs' revisions."""

    def authorize(self) -> frozenset[str]:
        club_ids = [int(pk) for pk in re.findall(rb"\d{1,15}", self.scope["query_string"])[:MAX_CLUBS]]
        linked = private_links.player_in_session(self.session)
        visible = visible_clubs(self.user) | Club.objects.filter(pk=linked.club_id if linked else 0)
        clubs = list(visible.filter(pk__in=club_ids).only("revision"))
        self.revisions = {club.pk: club.revision for club in clubs}
        return socket_access.grants_for(self.user, linked, *clubs)

    async def on_open(self) -> None:
        await super().on_open()
        for club_id in self.revisions:
            await self.join(club_group(club_id))
        # The revisions are read again after joining, so that no change can fall between the two.
        await self.on_message("")

    async def on_message(self, text: str) -> None:
        await self.check_access()
        await self.send_json({"type": "revision", "revision": sum(self.revisions.values())})

    async def club_changed(self, message: dict[str, Any]) -> None:
        await self.send_json({"type": "changed"})
