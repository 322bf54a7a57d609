"""Tells open pages that a club has changed. They fetch what they show by HTTP, under its permissions."""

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
    """`/ws/changes?clubs=1,2`. Any message is a heartbeat, and is answered with the sum of the clubs' revisions."""

    def grounds(self) -> frozenset[str]:
        asked = [int(pk) for pk in re.findall(rb"\d{1,15}", self.scope["query_string"])[:MAX_CLUBS]]
        linked = private_links.player_in_session(self.session)
        seen = visible_clubs(self.user) | Club.objects.filter(pk=linked.club_id if linked else 0)
        clubs = list(seen.filter(pk__in=asked).only("revision"))
        self.revisions = {club.pk: club.revision for club in clubs}
        return socket_access.grants_for(self.user, linked, *clubs)

    async def opened(self) -> None:
        for club_id in self.revisions:
            await self.join(club_group(club_id))
        # Read again once joined, so that no change can fall between the two.
        await self.heard("")

    async def heard(self, text: str) -> None:
        await self.check_credentials()
        await self.send_json({"type": "revision", "revision": sum(self.revisions.values())})

    async def club_changed(self, message: dict[str, Any]) -> None:
        await self.send_json({"type": "changed"})
