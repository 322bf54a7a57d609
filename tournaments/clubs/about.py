"""Changes what a club says about itself, and whether strangers may ask to join it."""

from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.typed_text import clean_line, clean_paragraphs
from tournaments.models import Club, User
from tournaments.models.clubs import ABOUT_LENGTH, LINE_LENGTH


def change_about(
    actor: User,
    club: Club,
    *,
    about: str | None = None,
    meets: str | None = None,
    contact: str | None = None,
    takes_requests: bool | None = None,
) -> Club:
    """Change each value that is not None. The log does not keep the texts, because they may name people."""
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        before = (club.about, club.meets, club.contact)
        if about is not None:
            club.about = clean_paragraphs(about, ABOUT_LENGTH, "about")
        if meets is not None:
            club.meets = clean_line(meets, LINE_LENGTH, "meets")
        if contact is not None:
            club.contact = clean_line(contact, LINE_LENGTH, "contact")
        if before != (club.about, club.meets, club.contact):
            audit(club, actor, "club.changed", club, "Changed the club’s About")
        if takes_requests is not None and takes_requests != club.takes_requests:
            club.takes_requests = takes_requests
            summary = f"{'Started' if takes_requests else 'Stopped'} taking requests to join"
            audit(club, actor, "club.changed", club, summary)
        club.save(update_fields=["about", "meets", "contact", "takes_requests"])
    return club
