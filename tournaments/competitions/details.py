"""An event's details: when and where it is held, its description, and when its entries close."""

from collections.abc import Mapping
from datetime import UTC
from typing import Any

from core.errors import Invalid
from tournaments.clubs.time_zones import make_aware
from tournaments.clubs.typed_text import clean_line, clean_paragraphs
from tournaments.models import Competition
from tournaments.models.competitions import DESCRIPTION_LENGTH, VENUE_LENGTH

DETAILS = ("starts_at", "venue", "description", "entries_close_at")


def apply_details(competition: Competition, name: str, changes: Mapping[str, Any]) -> None:
    """Validate and set the name and any of `DETAILS`, without saving. A time with no zone is in the club's zone."""
    before = {field: getattr(competition, field) for field in DETAILS}
    given = before | dict(changes)
    times = (make_aware(competition.time_zone, given[field], field) for field in ("starts_at", "entries_close_at"))
    starts_at, closes_at = (time and time.astimezone(UTC) for time in times)
    after = {
        "starts_at": starts_at,
        "venue": clean_line(given["venue"], VENUE_LENGTH, "venue"),
        "description": clean_paragraphs(given["description"], DESCRIPTION_LENGTH, "description"),
        "entries_close_at": closes_at,
    }
    if competition.season_id and (field := next((field for field in DETAILS if after[field]), None)):
        raise Invalid("This is part of a season, whose matches have their own nights and venues.", field)
    if competition.state == Competition.State.DRAFT and starts_at and closes_at and closes_at > starts_at:
        raise Invalid("Entries must close by the time that the event starts.", "entries_close_at")
    if competition.pk and (name, after) != (competition.name, before):
        competition.sequence += 1
    competition.name = name
    for field, value in after.items():
        setattr(competition, field, value)
