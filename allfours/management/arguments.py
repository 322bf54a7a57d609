"""Looks up the club or competition that a command's arguments name."""

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from allfours.runtime import server
from tournaments.models import Club, Competition


def get_club(slug: str) -> Club:
    server.check_database()
    migrated = Club._meta.db_table in connection.introspection.table_names()
    club = Club.objects.filter(slug=slug).first() if migrated and slug.isprintable() else None
    if club is None:
        raise CommandError(f"There is no club {slug!r} in the site whose data folder is {settings.DATA_DIR}.")
    return club


def get_competition(club: Club, competition_id: int | None, *, needed: bool) -> Competition | None:
    if needed != (competition_id is not None):
        raise CommandError("Give --competition ID for fixtures and standings, and only for those.")
    competition = club.competitions.filter(pk=competition_id).first() if competition_id is not None else None
    if needed and competition is None:
        raise CommandError(f"{club} has no competition {competition_id}. The id is in the address of its page.")
    return competition
