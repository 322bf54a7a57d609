"""Moving and postponing a season's matches."""

from datetime import datetime, time, timedelta

from django.db.models import Q, QuerySet
from django.utils import formats

from tournaments.clubs.changes import audit
from tournaments.clubs.clock import local_time
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.bookings import require_free
from tournaments.competitions.matches import describe, fresh
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict, Invalid
from tournaments.leagues.venues import venue_named
from tournaments.live_play import live_play
from tournaments.models import Entry, Match, Season, User, Venue

#: A match may be brought forward, but a date this much before the season is a slip of the year.
_WELL_BEFORE = timedelta(days=60)


def season_of(match: Match) -> Season:
    season = match.stage.competition.season
    if season is None:
        raise Conflict("Only a season’s matches have dates to arrange.")
    return season


def in_words(season: Season, moment: datetime | None) -> str:
    return formats.date_format(moment.astimezone(season.zone), "D j M Y, H:i T") if moment else "no date"


def check_not_begun(match: Match) -> None:
    if match.state not in (Match.State.READY, Match.State.WAITING):
        raise Conflict("This match is over." if match.state in Match.OVER else "This match has begun.")


def on_the_night(season: Season, moment: datetime) -> QuerySet[Match]:
    """The club's matches with real cards on that day, as the season counts days."""
    start = datetime.combine(moment.astimezone(season.zone).date(), time(), season.zone)
    matches = Match.objects.filter(stage__competition__club=season.club, online=False, postponed=False)
    return matches.filter(starts_at__gte=start, starts_at__lt=start + timedelta(days=1)).exclude(
        Q(state=Match.State.VOID) | Q(outcome__in=["bye", "walkover", "double-forfeit"])
    )


def matches_of(entry: Entry, among: QuerySet[Match]) -> QuerySet[Match]:
    """In any competition, since a team or a player has an entry in each."""
    own = Q(sides__entry__team=entry.team_id) if entry.team_id else Q(sides__entry__players__in=entry.players.all())
    return among.filter(own)


def move(actor: User, match: Match, starts_at: datetime | None, venue: str | None = None, anyway: bool = False) -> None:
    """An organiser sets the time, the venue or both. Unless `anyway`, a clash is refused."""
    club = match.stage.competition.club
    require(actor, club, Power.ORGANISE)
    with up_to_date(club):
        match = fresh(match)
        check_not_begun(match)
        moment = local_time(season_of(match).time_zone, starts_at, "starts_at") or match.starts_at
        place = match.venue if venue is None else venue_named(club, venue)
        if starts_at and moment and moment.date() < season_of(match).starts_on - _WELL_BEFORE:
            raise Invalid(
                f"That is long before the season’s start, on {season_of(match).starts_on:%d %B %Y}.", "starts_at"
            )
        if moment and not anyway:
            require_free(match, moment, place)
        if starts_at or place != match.venue:
            reschedule(actor, match, moment, place, postponed=match.postponed and starts_at is None)


def postpone(actor: User, match: Match) -> None:
    """It has no date, and no deadline, until it is given or the sides agree another."""
    club = match.stage.competition.club
    require(actor, club, Power.ORGANISE)
    with up_to_date(club):
        match = fresh(match)
        check_not_begun(match)
        if not match.postponed:
            reschedule(actor, match, match.starts_at, match.venue, postponed=True)


def reschedule(actor: User | None, match: Match, moment: datetime | None, venue: Venue | None, postponed: bool) -> None:
    """The caller holds the club's lock."""
    season = season_of(match)

    def arrangement() -> str:
        return (
            "postponed"
            if match.postponed
            else ", ".join(map(str, filter(None, [in_words(season, match.starts_at), match.venue])))
        )

    before, was = arrangement(), (match.starts_at, match.venue, match.postponed)
    match.starts_at, match.venue, match.postponed = moment, venue, postponed
    if was == (moment, venue, postponed):
        return
    if match.due_by and moment and not postponed:
        # There must be time to sit down, and to claim if the other side does not.
        match.due_by = max(match.due_by, moment + timedelta(minutes=season.grace_minutes, hours=1))
    match.sequence, match.told, match.rearranged = match.sequence + 1, False, True
    match.save(update_fields=["starts_at", "venue", "postponed", "due_by", "sequence", "told", "rearranged"])
    match.proposals.update(is_open=False)
    verb = "Postponed" if postponed else "Moved"
    audit(
        season.club,
        actor,
        f"match.{'postponed' if postponed else 'dated'}",
        match,
        f"{verb} {describe(match)}",
        before,
        arrangement(),
    )
    if match.online:
        live_play().align(match.pk)
