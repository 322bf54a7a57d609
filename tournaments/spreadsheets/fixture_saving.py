"""Fills a competition from a plan. The caller holds the club's lock."""

import uuid
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django.db.models import Q
from django.utils import timezone

from core.errors import Conflict
from tournaments.competitions.draw import drafts
from tournaments.competitions.draw.saving import GroupPlan, save_plan
from tournaments.competitions.entries import registration
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.matches.match_state import update_state
from tournaments.competitions.progress.later_matches import ChoiceNeeded, apply_change
from tournaments.leagues.venues import venue_key
from tournaments.live_play import live_play
from tournaments.models import Competition, Import, Match, Player, Proposal, Result, Side, User, Venue
from tournaments.models.bulk import adapt_datetime, update_rows
from tournaments.models.results import start_of_day
from tournaments.pairing.plans import plan_round
from tournaments.results import scores
from tournaments.results.score import Score
from tournaments.results.store import store_result
from tournaments.spreadsheets.fixture_dates import match_dates
from tournaments.spreadsheets.fixture_plan import FixturePlan
from tournaments.spreadsheets.fixture_rows import FixtureRow, Kind, PlannedEntry
from tournaments.spreadsheets.fixture_scores import serialize_outcome, stored_outcome
from tournaments.spreadsheets.plan import NewResult, NewSide
from tournaments.spreadsheets.reading.dates import RowTime
from tournaments.spreadsheets.reading.rounds import numbered_round
from tournaments.spreadsheets.staging import write_players, write_results

_TIMES = ("starts_at", "opens_at", "due_by")
_PLACING = (*_TIMES, "venue", "postponed", "round", "label", "bracket")


def save_fixtures(actor: User, job: Import, competition: Competition, plan: FixturePlan) -> dict[str, Any]:
    """Return what undoing it will need."""
    club = competition.club
    teams, venues = (list(rows.values_list("pk", flat=True)) for rows in (club.teams, club.venues))
    changes: dict[str, Any] = {
        "moved": [_placing(each.match) for each in plan.moved if each.match],
        "corrected": {each.match.pk: _scoring(each.match) for each in plan.corrected if each.match},
    }
    if competition.state == Competition.State.DRAFT:
        changes["seeds"] = list(competition.entries.exclude(seed=None).values_list("seed", "pk"))
    write_players(job, plan.players, staged=False)
    for party in plan.entries:
        _enter(actor, competition, party, plan.kind)
    if "seeds" in changes:
        drafts.publish_draw(actor, competition)

    new = sorted(plan.new, key=lambda each: each.number or 0)
    for fixture, match in zip(new, save_plan(competition.stages.get(number=1), list(map(_part, new))), strict=True):
        fixture.match = match
    _place(competition, dict.fromkeys(new, ("date", "venue", "postponed")) | dict(plan.moved))
    mark_as_moved([each.match.pk for each in plan.moved if each.match])
    _settle(actor, job, competition, plan)
    for fixture in plan.corrected:
        played = fixture.when and _played(competition, fixture.when).isoformat()
        correct_match(actor, fixture.match, serialize_outcome(fixture.outcome), played, job.pk)
    return changes | {
        "matches": [each.match.pk for each in new if each.match],
        "settled": [each.match.pk for each in plan.settled if each.match],
        "said": {
            each.match.pk: serialize_outcome(each.outcome) for each in (*plan.settled, *plan.corrected) if each.match
        },
        "entries": [party.entry.pk for party in plan.entries if party.entry],
        "teams": list(club.teams.exclude(pk__in=teams).values_list("pk", flat=True)),
        "venues": list(club.venues.exclude(pk__in=venues).values_list("pk", flat=True)),
    }


def correct_match(
    actor: User, match: Match | None, outcome: Sequence[Any], played: str | None, import_id: int | None
) -> None:
    """Give a finished match another score, as `fixture_scores.serialize_outcome` has it.

    A score that replaces a walkover is a new result, which is given this date and this import.
    """
    assert match is not None
    match, (games, points, hang_jacks, absent) = reload_match(match), outcome
    was_a_walkover = match.outcome != Match.Outcome.PLAYED
    away = [side.entry_id for side, missed in zip(match.sides.all(), absent, strict=False) if missed and side.entry_id]
    score = Score(games=games or None, points=points or None, hang_jacks=hang_jacks or None, absent=away or None)
    try:
        scores.save_result(actor, match, score)
    except ChoiceNeeded as error:
        raise Conflict(
            f"Changing {match} would change who is in matches that have begun. Correct it on its page."
        ) from error
    if was_a_walkover:
        match.results.counted().update(imported_by=Import.objects.filter(pk=import_id or 0).first())
        set_played_time(match.pk, played)


def mark_as_moved(ids: Sequence[int]) -> None:
    """Tell calendars, players and live tables that these matches have moved."""
    matches = Match.objects.filter(pk__in=ids)
    matches.update(**Match.revision())
    Proposal.objects.filter(match__in=matches).update(is_open=False)
    for pk in matches.filter(online=True).values_list("pk", flat=True):
        live_play().align(pk)


def set_played_time(match_id: int, played: str | None) -> None:
    """Move a match's result to another date or time, which is in ISO form."""
    for result in Result.objects.counted().filter(match=match_id) if played else ():
        result.played = (datetime if "T" in (played or "") else date).fromisoformat(played or "")
        store_result(result)


def _scoring(match: Match) -> list[object]:
    """Return a match's score as JSON, in the order of the arguments that `correct_match` takes."""
    result = match.results.counted().first()
    return [
        serialize_outcome(stored_outcome(match)),
        result and result.played.isoformat(),
        result and result.imported_by_id,
    ]


def _placing(match: Match) -> list[object]:
    """Return where and when a match is, as JSON: its id, start and venue, and then its other fields."""
    start, opens_at, due_by = (at and at.isoformat() for at in (match.starts_at, match.opens_at, match.due_by))
    result = match.results.counted().first() if match.state == Match.State.DONE else None
    others = {name: getattr(match, name) for name in ("postponed", "round", "label", "bracket")}
    return [
        match.pk,
        start,
        match.venue_id,
        {"opens_at": opens_at, "due_by": due_by, **others},
        result and result.played.isoformat(),
    ]


def _enter(actor: User, competition: Competition, party: PlannedEntry, kind: str) -> None:
    if kind == Kind.TEAM:
        party.entry = registration.enter(actor, competition, title=party.members[0].name)
    else:
        players = Player.objects.in_bulk([each.pk for each in party.members])
        party.entry = registration.enter(actor, competition, [players[each.pk] for each in party.members])
    if party.entry.waiting:
        registration.admit(actor, party.entry)


def _part(fixture: FixtureRow) -> GroupPlan:
    ids, home, own = fixture.entry_ids, fixture.parties[0].entry, fixture.round or numbered_round(1)
    (planned,) = plan_round(own.number or 1, [[[each] for each in ids]])
    planned = planned._replace(label=own.label, bracket=_bracket(fixture))
    return GroupPlan(home.group if home else 1, [planned], {each: each for each in ids})


def _bracket(fixture: FixtureRow) -> str:
    return (Match.Bracket.LOSERS if fixture.round and fixture.round.is_losers else Match.Bracket.MAIN).value


def _place(competition: Competition, fixtures: dict[FixtureRow, Sequence[str]]) -> None:
    """Write the parts of each fixture's place that are named."""
    venues, rows = {venue_key(venue.name): venue for venue in competition.club.venues.all()}, []
    for fixture, parts in fixtures.items():
        match = fixture.match
        assert match is not None
        values = {name: getattr(match, "venue_id" if name == "venue" else name) for name in _PLACING}
        if "venue" in parts and (name := fixture.venue):
            if venue_key(name) not in venues:
                venues[venue_key(name)] = Venue.objects.create(club=competition.club, name=name)
            values["venue"] = venues[venue_key(name)].pk
        if "date" in parts and fixture.when:
            values |= match_dates(competition, fixture.when, match)
            if match.outcome == Match.Outcome.PLAYED:
                set_played_time(match.pk, _played(competition, fixture.when).isoformat())
        if "round" in parts and fixture.round:
            values |= {"round": fixture.number, "label": fixture.round.label, "bracket": _bracket(fixture)}
        if "postponed" in parts:
            values["postponed"] = fixture.is_postponed
        values |= {name: values[name] and adapt_datetime(values[name]) for name in _TIMES}
        rows.append((*values.values(), match.pk))
    update_rows(Match, _PLACING, rows)


def _played(competition: Competition, when: RowTime) -> date | datetime:
    return when.at if when.timed else when.at.astimezone(competition.zone).date()


def _settle(actor: User, job: Import, competition: Competition, plan: FixturePlan) -> None:
    """Matches are decided in memory. Only those that lead somewhere take the usual, slower way as well."""
    fixtures = {each.match.pk: each for each in plan.settled if each.match}
    matches = Match.objects.filter(pk__in=fixtures)
    loaded, results, now = matches.prefetch_related("sides").in_bulk(), [], timezone.now()
    for pk, fixture in fixtures.items():
        match, outcome, new_sides = loaded[pk], fixture.outcome, []
        for at, side in enumerate(sides := list(match.sides.all())):
            side.games, side.points, side.hang_jacks = (each[at] if each else None for each in outcome[:3])
            side.absence = Side.Absence.NO_SHOW.value if outcome.absent and outcome.absent[at] else ""
            players = [] if plan.kind == Kind.TEAM else fixture.parties[at].members
            new_sides.append(NewSide(players, side.games or 0, side.points, side.hang_jacks, side.entry_id))
        update_state(match, sides, played_out=bool(outcome.games))
        if outcome.games:
            played = _played(competition, fixture.when) if fixture.when else min(match.starts_at or now, now)
            day = None if isinstance(played, datetime) else played
            moment = played if isinstance(played, datetime) else start_of_day(played, job.club.time_zone)
            results.append(NewResult(str(uuid.uuid4()), moment, day, competition.rated, new_sides, pk, match.attempt))
    write_results(job, results, Result.Status.STANDS)
    rows = [(str(each.state), str(each.outcome), each.winner_id, False, each.pk) for each in loaded.values()]
    update_rows(Match, ("state", "outcome", "winner", "postponed"), rows)
    totals = [(s.games, s.points, s.hang_jacks, s.absence, s.pk) for each in loaded.values() for s in each.sides.all()]
    update_rows(Side, ("games", "points", "hang_jacks", "absence"), totals)
    apply_change(actor, competition, list(matches.filter(Q(online=True) | Q(feeds__isnull=False)).distinct()))
