"""Drafts, publishes and takes back a season's fixture list, and draws its cup."""

import random
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from core.errors import Conflict
from core.stale_pages import fingerprint, require_unchanged
from engine.text.words import join_with_and
from tournaments.clubs.audit_log import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import setup
from tournaments.competitions.draw import drafts
from tournaments.competitions.draw.saving import GroupPlan, save_plan
from tournaments.competitions.draw.taking_back import reset_to_draft
from tournaments.competitions.entries import registration
from tournaments.competitions.matches.bookings import Booking, BookingCalendar
from tournaments.competitions.matches.in_play import filter_with_result, require_idle
from tournaments.competitions.matches.round_dates import MatchDates, dates_for
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.leagues import seasons
from tournaments.leagues.late_results import lateness
from tournaments.leagues.nights import iterate_nights, schedule_knockout
from tournaments.models import Competition, Entry, Match, Season, User, Venue
from tournaments.models.bulk import adapt_datetime, update_rows
from tournaments.pairing import fixture_lists
from tournaments.pairing.fixture_lists import MAX_ENTRIES, DivisionEntry, build_fixture_list
from tournaments.pairing.formats import Options
from tournaments.pairing.plans import plan_round


class NotEnoughWeeks(Conflict):
    def __init__(self, season: Season, needed: int, extras: list[str]) -> None:
        including = f", including {join_with_and(extras)}" if extras else ""
        super().__init__(f"These fixtures need {needed} weeks{including}, and the season has {season.weeks}.", "weeks")
        self.extra = {"weeks_needed": needed}


@dataclass(frozen=True)
class Week:
    starts_at: datetime
    #: "league", "cup" or "play-offs".
    kind: str
    round: int
    #: A league week's matches, as (division, home entry, away entry). The away entry is None for a week off.
    meetings: list[tuple[Competition, Entry, Entry | None]]
    #: True if the week was added because venues or sides have other matches in the usual weeks.
    extra: bool = False


class _NightAllocator:
    """Assigns a season's match nights to weeks in order, and checks them against the club's other bookings."""

    def __init__(self, season: Season, fields: list[list[Entry]]) -> None:
        self.fields, self.top, self.nights = fields, season.divisions[0], iterate_nights(season)
        self.bookings = BookingCalendar(season.club, datetime.combine(season.starts_on, season.match_time, season.zone))
        self.weeks: dict[tuple[str, int], datetime] = {}
        self.nights_used = 0

    def night_of(self, kind: str, number: int) -> datetime:
        """Return the night for a round such as ("cup", 2), taking the next unused night if the round has none yet.

        A cup or play-off round skips any night on which an entry is already booked.
        """
        everyone = [] if kind == "league" else [entry for field in self.fields for entry in field]
        while (kind, number) not in self.weeks:
            night, self.nights_used = next(self.nights), self.nights_used + 1
            if not self._clashes(night, None, everyone):
                self.weeks[kind, number] = night
        return self.weeks[kind, number]

    def is_taken(self, week: int, need: Hashable) -> bool:
        venue = need if isinstance(need, Venue) else None
        sides = [self.fields[need.division][need.entry]] if isinstance(need, DivisionEntry) else []
        return self._clashes(self.night_of("league", week), venue, sides)

    def _clashes(self, night: datetime, venue: Venue | None, sides: list[Entry]) -> bool:
        return not self.top.online and self.bookings.clash(Booking(self.top, night, venue, sides)) is not None


def draft_fixtures(season: Season) -> list[Week]:
    """Return the weeks that `publish_fixtures` would save, which depend only on entries, settings and bookings."""
    divisions = season.divisions
    entered = Entry.objects.filter(waiting=False).select_related("venue").prefetch_related("players")
    fields = [list(entered.filter(competition=division)) for division in divisions]
    for division, field in zip(divisions, fields, strict=True):
        if not 2 <= len(field) <= MAX_ENTRIES:
            raise Conflict(f"A division has from 2 to {MAX_ENTRIES} entries, and {division.division} has {len(field)}.")
    options, sizes = divisions[0].options, list(map(len, fields))
    usual = fixture_lists.usual_weeks(sizes, options.legs)
    cup = (sum(sizes) - 1).bit_length() if season.has_cup else 0
    play_offs = (min(options.qualifiers or 1, max(sizes)) - 1).bit_length()

    # Any extra league weeks come before the cup final and the play-offs, so those are dated last.
    calendar, order = _NightAllocator(season, fields), fixture_lists.order_of_weeks(usual, cup, play_offs)
    finals = order.index(("league", usual)) + 1
    for week in order[:finals]:
        calendar.night_of(*week)
    venues = [[None if divisions[0].online else entry.venue for entry in field] for field in fields]
    meetings = defaultdict(list)
    for fixture in build_fixture_list(venues, options.legs, random.Random(season.pk), cache(calendar.is_taken)):
        field = fields[fixture.division]
        away = None if fixture.away is None else field[fixture.away]
        meetings[fixture.round].append((divisions[fixture.division], field[fixture.home], away))
    for week in order[finals:]:
        calendar.night_of(*week)

    if season.weeks and calendar.nights_used > season.weeks:
        extras = {"for the cup": cup, "for the play-offs": play_offs}
        extras["because venues or sides have other matches"] = calendar.nights_used - len(order)
        raise NotEnoughWeeks(season, calendar.nights_used, [f"{weeks} {why}" for why, weeks in extras.items() if weeks])
    # Other bookings can leave a week with no match. Such a week gets no round number.
    rounds = {week: number for number, week in enumerate(sorted(meetings), 1)}
    return [
        Week(night, kind, rounds[number], meetings[number], number > usual)
        if kind == "league"
        else Week(night, kind, number, [])
        for (kind, number), night in calendar.weeks.items()
        if kind != "league" or number in rounds
    ]


def draft_fingerprint(weeks: list[Week]) -> str:
    return fingerprint([(week.starts_at, week.kind, [(*row, row[1].venue) for row in week.meetings]) for week in weeks])


def publish_fixtures(actor: User, season: Season, seen: str | None = None) -> None:
    require(actor, season.club, Power.ORGANISE)
    with lock_and_process_results(season.club):
        season = seasons.reload_season(season)
        if seasons.has_fixtures(season):
            raise Conflict(f"{season} already has its fixtures.")
        weeks = draft_fixtures(season)
        require_unchanged(seen, draft_fingerprint(weeks), "The fixture list")
        for division in season.divisions:
            _save_division_fixtures(actor, division, weeks)
            schedule_knockout(division, 2, [week.starts_at for week in weeks if week.kind == "play-offs"])
        if season.has_cup:
            schedule_knockout(_create_cup(actor, season), 1, [week.starts_at for week in weeks if week.kind == "cup"])
        audit(season.club, actor, "season.drawn", season, f"Published the fixtures of {season}")


def can_take_back(season: Season) -> bool:
    matches = Match.objects.filter(stage__competition__season=season)
    return season.state == "running" and not filter_with_result(matches).exists()


def take_back_fixtures(actor: User, season: Season, *, interrupt: bool = False) -> None:
    """Return a season to draft, deleting its fixtures and its cup. This is refused once any match has a result."""
    require(actor, season.club, Power.ORGANISE)
    with lock_and_process_results(season.club):
        season = seasons.reload_season(season)
        if season.state != "running":
            raise Conflict(f"{season} is closed." if season.closed_at else f"{season} has no fixtures to take back.")
        # Check every division and the cup together, so that the organiser is asked only once about matches in play.
        require_idle(Match.objects.filter(stage__competition__season=season), interrupt=interrupt)
        lateness.forgive(actor, Match.objects.filter(stage__competition__season=season))
        for competition in season.competitions.exclude(state=Competition.State.DRAFT):
            reset_to_draft(competition, interrupt=interrupt)
        season.competitions.filter(level=None).delete()
        audit(season.club, actor, "season.taken-back", season, f"Took back the fixtures of {season}")


def draw_cup(actor: User, season: Season) -> Competition:
    """Add a cup to a running season, such as one with imported fixtures. An organiser then dates its matches."""
    require(actor, season.club, Power.ORGANISE)
    with lock_and_process_results(season.club):
        season = seasons.reload_season(season)
        if season.cup or season.state != "running":
            raise Conflict("A cup can be drawn only in a season that is under way and has no cup yet.")
        Season.objects.filter(pk=season.pk).update(has_cup=True)
        return _create_cup(actor, season)


def _save_division_fixtures(actor: User, division: Competition, weeks: list[Week]) -> None:
    meetings = [
        (week, home, away)
        for week in weeks
        for competition, home, away in week.meetings
        if competition == division and (away or division.lists_weeks_off_as_byes)
    ]
    if division.state == Competition.State.DRAFT:
        drafts.publish_draw(actor, division)
    parts = []
    for week, *sides in meetings:
        ids = [entry.pk for entry in sides if entry]
        parts.append(GroupPlan(1, plan_round(week.round, [[[pk] for pk in ids]]), {pk: pk for pk in ids}))
    matches = save_plan(division.stages.get(number=1), parts)
    rows = []
    for match, (week, home, away) in zip(matches, meetings, strict=True):
        moments = (moment and adapt_datetime(moment) for moment in dates_for(division, week.starts_at))
        rows.append((*moments, home.venue_id if away and not division.online else None, match.pk))
    update_rows(Match, (*MatchDates._fields, "venue"), rows)
    advancement.advance(division)


def _create_cup(actor: User, season: Season) -> Competition:
    """Create the season's cup, a random knockout draw of every entry of every division."""
    league, name = setup.current_settings(season.divisions[0]), seasons.competition_name(season, "Cup")
    kept = ("tables", "confirm_hours", "turn_seconds", "reserve_seconds")
    options = Options(**{option: getattr(league.options, option) for option in kept})
    settings = replace(league, name=name, format="knockout", options=options, seeding="random")
    cup = setup.create_competition(actor, season.club, settings)
    cup.season, cup.division = season, "Cup"
    cup.save()
    for entry in Entry.objects.filter(competition__in=season.divisions, waiting=False, withdrew_in=None):
        copy_entry(actor, entry, cup)
    drafts.publish_draw(actor, cup)
    return cup


def copy_entry(actor: User, entry: Entry, into: Competition) -> None:
    players = [] if entry.team else list(entry.players.all())
    new = registration.enter(actor, into, players, title=entry.title, team=entry.team)
    Entry.objects.filter(pk=new.pk).update(venue=entry.venue)
