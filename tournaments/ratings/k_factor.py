"""Changing a club's K."""

from tournaments.clubs.audit_log import audit
from tournaments.clubs.founding import validate_k_factor
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.models import Club, User
from tournaments.ratings import ledger


def set_k_factor(actor: User, club: Club, k_factor: float | None) -> None:
    """None is the K that falls with games played. Every result is replayed."""
    require(actor, club, Power.OWN)
    validate_k_factor(k_factor)
    with lock_club(club):
        if k_factor != club.k_factor:
            before, club.k_factor = club.k_factor, k_factor
            club.save(update_fields=["k_factor"])
            audit(club, actor, "ratings.k", club, "Changed the ratings’ K", _in_words(before), _in_words(k_factor))
            ledger.replay_from(club, ledger.BEGINNING)


def _in_words(k_factor: float | None) -> str:
    return f"fixed at {k_factor:g}" if k_factor else "falling with games played"
