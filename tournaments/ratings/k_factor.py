"""Changes a club's K factor, the most that one game can move a rating."""

from tournaments.clubs.audit_log import audit
from tournaments.clubs.founding import validate_k_factor
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.models import Club, User
from tournaments.ratings import ledger


def set_k_factor(actor: User, club: Club, k_factor: float | None) -> None:
    """Set a fixed K, or None for the K that falls with games played, and replay every result."""
    require(actor, club, Power.OWN)
    validate_k_factor(k_factor)
    with lock_club(club):
        if k_factor != club.k_factor:
            before, club.k_factor = club.k_factor, k_factor
            club.save(update_fields=["k_factor"])
            audit(club, actor, "ratings.k", club, "Changed the ratings’ K", _describe(before), _describe(k_factor))
            ledger.replay_from(club, ledger.BEGINNING)


def _describe(k_factor: float | None) -> str:
    return f"fixed at {k_factor:g}" if k_factor else "falling with games played"
