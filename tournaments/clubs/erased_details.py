"""Recognises a name, number or e-mail address that was erased from a player, by storing only its hash.

An old spreadsheet still holds the erased details, and importing it must not bring the person back.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.utils.crypto import salted_hmac

from tournaments.clubs.players import number_key
from tournaments.models import Club, Player
from tournaments.models.clubs import ErasedDetail
from tournaments.names import name_key


class ErasedDetails:
    """Finds a club's players by an erased detail. Each method returns their ids, in the order of erasure."""

    def __init__(self, club: Club) -> None:
        self._club_id = club.pk
        self._owners: dict[str, list[int]] = defaultdict(list)
        for digest, player_id in ErasedDetail.objects.filter(player__club=club).values_list("digest", "player"):
            self._owners[digest].append(player_id)

    def by_name(self, name: str) -> list[int]:
        return self._find("name", name)

    def by_number(self, number: str) -> list[int]:
        return self._find("number", number)

    def by_email(self, email: str) -> list[int]:
        return self._find("email", email)

    def _find(self, kind: str, value: str) -> list[int]:
        return self._owners.get(_digest(self._club_id, kind, value), []) if self._owners and value else []


def record_erased_details(player: Player, *, names: Iterable[str] = (), number: str = "", email: str = "") -> None:
    """Store the hashes of details that this player is about to lose."""
    details = [*(("name", name) for name in names), ("number", number), ("email", email)]
    digests = {_digest(player.club_id, kind, value) for kind, value in details if value}
    digests -= set(player.erased_details.values_list("digest", flat=True))
    ErasedDetail.objects.bulk_create(ErasedDetail(player=player, digest=digest) for digest in sorted(digests))


def _digest(club_id: int, kind: str, value: str) -> str:
    key = number_key(value) if kind == "number" else name_key(value)
    return salted_hmac("allfours.erased", f"{club_id} {kind} {key}", algorithm="sha256").hexdigest()
