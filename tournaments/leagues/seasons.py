"""Creates and changes a season, its divisions and their entries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Conflict, Invalid
from tournaments.clubs import players
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.clubs.time_zones import time_zone_names
from tournaments.competitions import setup
from tournaments.competitions.entries import registration
from tournaments.competitions.progress import organiser_changes
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.competitions.setup import CompetitionSettings
from tournaments.leagues import mid_season
from tournaments.leagues.scheduling import rescheduling
from tournaments.leagues.venues import get_or_create_venue
from tournaments.models import Club, Competition, Entry, League, Match, Payment, Season, User
from tournaments.models.accounts import NAME_LENGTH
from tournaments.names import clean_name, name_key
from tournaments.pairing.ranking.schemes import MAX_POINTS, Scheme

MAX_DIVISIONS = 12
SETTING_RANGES = {
    "weekday": (0, 6),
    "weeks": (1, 200),
    "movers": (0, 8),
    "window_days": (1, 60),
    "grace_minutes": (1, 240),
    "squad_limit": (1, 50),
    "rating_cap": (100, 4000),
    "result_days": (1, 28),
    "late_deduction": (1, MAX_POINTS),
}
#: These settings can change at any time.
LEAGUE_RULES = (
    *("movers", "window_days", "grace_minutes", "at_deadline"),
    *("squad_limit", "rating_cap", "transfers", "approves_players"),
    *("reminds_captains", "result_days", "result_from", "late_deduction"),
)
_DEDUCTION_RULES = ("result_days", "result_from", "late_deduction")
#: These settings cannot change once the fixtures are published.
_DATE_SETTINGS = ("time_zone", "starts_on", "weekday", "match_time", "weeks", "blank_weeks", "has_cup")


class ListedEntry(NamedTuple):
    """An entry as an organiser types it: a team's name or its players' names, and a home venue."""

    names: Sequence[str]
    venue: str = ""


def with_competitions() -> QuerySet[Season]:
    return Season.objects.select_related("league__club").prefetch_related("competitions")


def open_season(user: User | None, season_id: int, power: Power = Power.SEE) -> tuple[Access, Season]:
    season = find(with_competitions(), pk=season_id)
    return require(user, season.club, power), season


def reload_season(season: Season) -> Season:
    return find(with_competitions(), pk=season.pk)


def has_fixtures(season: Season) -> bool:
    return Match.objects.filter(stage__competition__season=season).exists()


def create_season(
    actor: User, club: Club, league: str, plan: CompetitionSettings, settings: Mapping[str, Any]
) -> Season:
    """Create a season with one empty division. `plan` gives the season's name and how its matches are played."""
    require(actor, club, Power.ORGANISE)
    with lock_club(club):
        name = clean_name(league, "league")
        known = next((row for row in club.leagues.all() if name_key(row.name) == name_key(name)), None)
        season = Season(league=known or League.objects.create(club=club, name=name), time_zone=club.time_zone)
        season.weekday = settings["starts_on"].weekday()
        _save_settings(season, {"name": plan.name, **settings})
        audit(club, actor, "season.created", season, f"Created {season}")
        create_division(actor, season, plan, 1, "Division 1")
    return reload_season(season)


def change_season(
    actor: User, season: Season, settings: Mapping[str, Any], plan: CompetitionSettings | None = None
) -> None:
    require(actor, season.club, Power.ORGANISE)
    with lock_club(season.club):
        season = reload_season(season)
        before = {name: getattr(season, name) for name in _DATE_SETTINGS}
        window_days = season.window_days
        _save_settings(season, settings)
        if season.window_days != window_days:
            rescheduling.resize_windows(season)
        if has_fixtures(season) and (changed := [name for name in before if before[name] != getattr(season, name)]):
            raise Conflict(
                "The season’s dates cannot change once it has fixtures. Move matches one by one.", changed[0]
            )
        for competition in season.competitions.all():
            if plan and competition.level:
                setup.change_competition(actor, competition, _as_division(plan, competition.name))
            Competition.objects.filter(pk=competition.pk).update(name=competition_name(season, competition.division))
        audit(season.club, actor, "season.changed", season, f"Changed the settings of {season}")


def set_scheme(actor: User, season: Season, scheme: Scheme, later: Later | None = None) -> None:
    with lock_club(season.club):
        for division in reload_season(season).divisions:
            organiser_changes.set_scheme(actor, division, scheme, later=later)


def delete_season(actor: User, season: Season) -> None:
    require(actor, season.club, Power.ORGANISE)
    with lock_club(season.club):
        season = reload_season(season)
        for competition in season.competitions.all():
            setup.require_draft(competition)
        if Payment.objects.filter(pot__season=season).received():
            raise Conflict(f"{season} holds payments. Record their refunds first, under Who owes.")
        audit(season.club, actor, "season.deleted", season, f"Deleted {season}")
        season.delete()
        League.objects.filter(pk=season.league_id, seasons=None).delete()


def add_division(actor: User, season: Season, name: str = "") -> Competition:
    """Add a bottom division with the same match settings as the division above it."""
    require(actor, season.club, Power.ORGANISE)
    with lock_club(season.club):
        season = reload_season(season)
        last, count = season.divisions[-1], len(season.divisions)
        if season.closed_at or count >= MAX_DIVISIONS:
            raise Conflict(f"{season} is closed." if season.closed_at else f"A season has up to {count} divisions.")
        name = name or f"Division {count + 1}"
        return create_division(actor, season, setup.current_settings(last), (last.level or 0) + 1, name)


def rename_division(actor: User, division: Competition, name: str) -> None:
    require(actor, division.club, Power.ORGANISE)
    assert division.season is not None
    with lock_club(division.club):
        name = _clean_division_name(division.season, name, division)
        Competition.objects.filter(pk=division.pk).update(division=name, name=competition_name(division.season, name))


def create_division(actor: User, season: Season, plan: CompetitionSettings, level: int, name: str) -> Competition:
    name = _clean_division_name(season, name)
    division = setup.create_competition(actor, season.club, _as_division(plan, competition_name(season, name)))
    division.season, division.level, division.division, division.entry_open = season, level, name, False
    division.save()
    return division


def set_entries(actor: User, division: Competition, listed: Sequence[ListedEntry]) -> None:
    """Make a division's entries match the list, adding any new teams, players and venues to the club.

    Once the fixtures are published, no entry can be left off, and a new entry is given fixtures.
    """
    club = division.club
    require(actor, club, Power.ORGANISE)
    with lock_and_process_results(club):
        setup.reload_competition(division)
        kept, entered = drop_unlisted(actor, division, listed), set()
        for line, existing in zip(listed, kept, strict=True):
            if existing is None and _names_key(line.names) in entered:
                raise Invalid(f"{' & '.join(line.names)} is on the list twice.", "entries")
            entered.add(_names_key(line.names))
            entry = existing or _enter(actor, division, line.names)
            set_venue(actor, entry, line.venue)
            is_late = not (entry.waiting or entry.withdrew_in or entry.sides.exists())
            if division.season and is_late and Match.objects.filter(stage__competition=division).exists():
                mid_season.add_late_fixtures(division.season, entry)


def drop_unlisted(actor: User, division: Competition, listed: Sequence[ListedEntry]) -> list[Entry | None]:
    """Remove the entries that are not in `listed`. For each listed line, return its existing entry, or None if new.

    If several entries have the same name, they are matched to the lines in order.
    """
    unlisted = defaultdict(list)
    for entry in division.entries.prefetch_related("players"):
        unlisted[_names_key(_entry_names(entry))].append(entry)
    kept = [same.pop(0) if (same := unlisted[_names_key(line.names)]) else None for line in listed]
    for entry in chain.from_iterable(unlisted.values()):
        if division.state != Competition.State.DRAFT and not entry.waiting:
            advice = "To rename, replace or withdraw an entry, use its row under Entries."
            raise Conflict(f"{entry} has fixtures, so must stay on this list. {advice}")
        registration.remove_entry(actor, entry)
    return kept


def list_entries(division: Competition) -> list[ListedEntry]:
    rows = division.entries.select_related("venue").prefetch_related("players")
    return [ListedEntry(_entry_names(entry), str(entry.venue or "")) for entry in rows]


def set_venue(actor: User, entry: Entry, name: str) -> None:
    club = entry.competition.club
    require(actor, club, Power.ORGANISE)
    with lock_club(club):
        before, entry.venue = entry.venue, get_or_create_venue(club, name)
        entry.save(update_fields=["venue"])
        if entry.competition.season_id and entry.venue != before:
            mid_season.move_home_matches(entry)


def competition_name(season: Season, division: str) -> str:
    return f"{str(season)[: NAME_LENGTH - len(division) - 2].rstrip()}, {division}"


def _as_division(plan: CompetitionSettings, name: str) -> CompetitionSettings:
    """Return the settings in the own-fixtures format, which lets any fixture be added, moved or removed."""
    if plan.options.groups > 1 or plan.options.places or plan.options.consolation:
        raise Invalid("A season has divisions in place of groups, and `qualifiers` for its play-offs.", "groups")
    return replace(plan, name=name, format=Competition.Format.OWN_FIXTURES)


def _clean_division_name(season: Season, name: str, own: Competition | None = None) -> str:
    name = clean_name(name)
    if len(name) > 30:
        raise Invalid("Keep a division’s name to 30 characters.", "name")
    if any(name_key(other.division) == name_key(name) for other in reload_season(season).divisions if other != own):
        raise Conflict(f"{season} already has a division called {name}.", "name")
    return name


def _save_settings(season: Season, settings: Mapping[str, Any]) -> None:
    if any(name in settings and settings[name] != getattr(season, name) for name in _DEDUCTION_RULES):
        season.deducts_since = timezone.now()
    for name, value in settings.items():
        setattr(season, name, sorted(set(map(date.isoformat, value))) if name == "blank_weeks" else value)
    for name, (least, most) in SETTING_RANGES.items():
        if (value := getattr(season, name)) is not None and not least <= value <= most:
            raise Invalid(f"Give a number from {least} to {most}.", name)
    season.name = clean_name(season.name)
    if len(season.name) > 40:
        raise Invalid("Keep a season’s name to 40 characters.", "name")
    if season.time_zone not in time_zone_names():
        raise Invalid("Give a time zone such as Europe/London.", "time_zone")
    if not 1900 <= season.starts_on.year < 2200:
        raise Invalid("Give a year from 1900 to 2199.", "starts_on")
    if season.match_time.tzinfo:
        raise Invalid("Give a time with no zone: the season has its own.", "match_time")
    season.save()


def _entry_names(entry: Entry) -> list[str]:
    return [entry.title] if entry.team_id else [player.name for player in entry.players.all()]


def _names_key(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(map(name_key, names)))


def _enter(actor: User, division: Competition, names: Sequence[str]) -> Entry:
    if division.entry_kind == Competition.EntryKind.TEAM:
        return registration.enter(actor, division, title=names[0])
    entrants = [players.get_or_add_player(actor, division.club, name, "entries") for name in names]
    return registration.enter(actor, division, entrants)
