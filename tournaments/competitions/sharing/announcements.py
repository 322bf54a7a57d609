"""Words that tell people when and where an event is, and whether they can enter it."""

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format

from tournaments.models import Competition


def format_time(moment: datetime, competition: Competition) -> str:
    """Format a time in the event's zone. An online event also names the zone, since its players may be anywhere."""
    pattern = r"l j F Y \a\t H:i" + (" T" if competition.online else "")
    return date_format(moment.astimezone(competition.zone), pattern)


def when_and_where(competition: Competition) -> list[str]:
    when = format_time(competition.starts_at, competition) if competition.starts_at else ""
    return list(filter(None, [when, competition.venue or ("Online" if competition.online else "")]))


def coming_start(competition: Competition) -> str:
    """Return when an event starts, if that is still to come. Its matches have no dates, so they show this instead."""
    start = competition.starts_at
    return format_time(start, competition) if start and start > timezone.now() else ""


def describe_play(competition: Competition) -> str:
    """Return words such as "Trinidad · Knockout for pairs"."""
    who = f" for {competition.get_entry_kind_display().lower()}" if competition.entry_kind in ("pair", "team") else ""
    return f"{competition.preset_title}{who} · {competition.format_title}"


def describe_state(competition: Competition) -> str:
    """Return a sentence that says whether an event is taking entries, is being played or has been won."""
    if competition.state == Competition.State.FINISHED:
        return f"Won by {competition.champion}." if competition.champion else "It has finished."
    if competition.state == Competition.State.RUNNING:
        return "The draw has been made."
    if not competition.takes_entries:
        return "Entries have closed."
    closes_at = competition.entries_close_at
    return f"Entries close on {format_time(closes_at, competition)}." if closes_at else "Entries are open."
