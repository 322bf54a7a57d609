"""A season's fixture list: seen as a draft, then published."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import islice

from tournaments.clubs.changes import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import advancement, draws, entries, setup
from tournaments.competitions.drawing import Part, save_plan
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict
from tournaments.leagues import seasons
from tournaments.models import Competition, Entry, Match, Season, User
from tournaments.pairing.fixture_lists import MAX_ENTRIES, fixture_list, match_nights, order_of_weeks
from tournaments.pairing.formats import Options
from tournaments.pairing.plans import plan_round


class DoesNotFit(Conflict):
    def __init__(self, season: Season, needed: int, extras: list[str]) -> None:
        including = f", including {' and '.join(extras)}" if extras else ""
        super().__init__(f"These fixtures need {needed} weeks{including}, and the season has {season.weeks}.", "weeks")
        self.extra = {"weeks_needed": needed}


@dataclass(frozen=True)
class Week:
    starts_at: datetime
    #: "league", "cup" or "play-offs".
    kind: str
    round: int
    #: In a league week: the division, the home entry, and the away one unless it is a week off.
    meetings: list[tuple[Competition, Entry, Entry | None]]


def draft(season: Season) -> list[Week]:
    """The same entries and settings always give the same list, so what is published is what was seen."""
    divisions = season.divisions
    fields = [
        list(each.entries.filter(waiting=False).select_related("venue").prefetch_related("players"))
        for each in divisions
    ]
    for division, field in zip(divisions, fields, strict=True):
        if not 2 <= len(field) <= MAX_ENTRIES:
            raise Conflict(f"A division has from 2 to {MAX_ENTRIES} entries, and {division.division} has {len(field)}.")
    options, online = divisions[0].options, divisions[0].online
    venues = [[None if online else entry.venue_id for entry in field] for field in fields]
    meetings = defaultdict(list)
    for each in fixture_list(venues, options.legs, random.Random(season.pk)):
        field = fields[each.division]
        meetings[each.round].append(
            (divisions[each.division], field[each.home], None if each.away is None else field[each.away])
        )

    largest = max(map(len, fields))
    cup = (sum(map(len, fields)) - 1).bit_length() if season.has_cup else 0
    play_offs = (min(options.qualifiers or 1, largest) - 1).bit_length()
    order = order_of_weeks(max(meetings), cup, play_offs)
    if season.weeks and len(order) > season.weeks:
        sharing = max(meetings) - options.legs * (largest - 1 + largest % 2)
        extras = {"for the cup": cup, "for the play-offs": play_offs, "because of shared venues": sharing}
        raise DoesNotFit(season, len(order), [f"{weeks} {why}" for why, weeks in extras.items() if weeks])

    # A window longer than a week takes as many weeks as it needs.
    step = -(-season.window_days // 7) if online else 1
    nights = islice(match_nights(season.starts_on, season.weekday, season.blank_dates), 0, None, step)
    return [
        Week(
            datetime.combine(night, season.match_time, season.zone),
            kind,
            number,
            meetings[number] if kind == "league" else [],
        )
        for (kind, number), night in zip(order, nights, strict=False)
    ]


def publish(actor: User, season: Season) -> None:
    require(actor, season.club, Power.ORGANISE)
    with up_to_date(season.club):
        season = seasons.fresh(season)
        if seasons.has_fixtures(season):
            raise Conflict(f"{season} already has its fixtures.")
        weeks = draft(season)
        for division in season.divisions:
            _fill(actor, season, division, weeks)
            _date_rounds(season, division, 2, [week for week in weeks if week.kind == "play-offs"])
        if season.has_cup:
            _date_rounds(season, _cup(actor, season), 1, [week for week in weeks if week.kind == "cup"])
        audit(season.club, actor, "season.drawn", season, f"Published the fixtures of {season}")


def draw_cup(actor: User, season: Season) -> Competition:
    """For a season whose fixtures were imported. Its matches are dated one by one."""
    require(actor, season.club, Power.ORGANISE)
    with up_to_date(season.club):
        season = seasons.fresh(season)
        if season.cup or season.state != "running":
            raise Conflict("A cup is drawn once, in a season that is under way.")
        Season.objects.filter(pk=season.pk).update(has_cup=True)
        return _cup(actor, season)


def window_from(season: Season, opens_at: datetime) -> datetime:
    """When a window closes. Days are the season's own, so a clock change does not shift the hour."""
    return opens_at.astimezone(season.zone) + timedelta(days=season.window_days)


def _fill(actor: User, season: Season, division: Competition, weeks: list[Week]) -> None:
    byes = bool(division.scheme_values.get("bye_counts_as"))
    own = [
        (week, home, away)
        for week in weeks
        for each, home, away in week.meetings
        if each == division and (away or byes)
    ]
    if division.state == Competition.State.DRAFT:
        draws.start(actor, division)
    parts = []
    for week, *sides in own:
        ids = [entry.pk for entry in sides if entry]
        parts.append(Part(1, plan_round(week.round, [[[each] for each in ids]]), {each: each for each in ids}))
    matches = save_plan(division.stages.get(number=1), parts)
    for match, (week, home, away) in zip(matches, own, strict=True):
        _date(season, division, match, week)
        match.venue = home.venue if away and not division.online else None
    Match.objects.bulk_update(matches, ["starts_at", "opens_at", "due_by", "venue"], batch_size=100)
    advancement.settle(division)


def _date_rounds(season: Season, competition: Competition, stage: int, weeks: list[Week]) -> None:
    """The final takes the last week. Venues and deadlines wait until it is known who is playing."""
    matches = list(Match.objects.filter(stage__competition=competition, stage__number=stage))
    last = max((match.round for match in matches), default=0)
    for match in matches:
        _date(season, competition, match, weeks[match.round - last - 1])
    Match.objects.bulk_update(matches, ["starts_at", "opens_at"], batch_size=100)


def _date(season: Season, competition: Competition, match: Match, week: Week) -> None:
    if competition.online:
        match.opens_at, match.due_by = week.starts_at, window_from(season, week.starts_at)
    if not competition.online or competition.options.clock.is_slow:
        match.starts_at = week.starts_at


def _cup(actor: User, season: Season) -> Competition:
    """Every entry of every division, drawn at random."""
    plan = setup.plan_of(season.divisions[0])
    kept = {
        name: getattr(plan.options, name) for name in ("tables", "confirm_hours", "turn_seconds", "reserve_seconds")
    }
    plan = replace(
        plan, name=seasons.title_of(season, "Cup"), format="knockout", options=Options(**kept), seeding="random"
    )
    cup = setup.create_competition(actor, season.club, plan)
    cup.season, cup.division = season, "Cup"
    cup.save()
    for entry in Entry.objects.filter(competition__in=season.divisions, waiting=False, withdrew_in=None):
        carry_over(actor, entry, cup)
    draws.start(actor, cup)
    return cup


def carry_over(actor: User, entry: Entry, into: Competition) -> None:
    players = [] if entry.team else list(entry.players.all())
    new = entries.enter(actor, into, players, title=entry.title, team=entry.team)
    Entry.objects.filter(pk=new.pk).update(venue=entry.venue)
