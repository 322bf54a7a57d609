"""Filling a competition from a plan, and taking that back. The caller holds the club's lock."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.db.models import F, Q, RestrictedError
from django.utils import timezone

from tournaments.competitions import advancement, draws, entries
from tournaments.competitions.consequences import ChoiceNeeded, carry_through
from tournaments.competitions.drawing import Part, save_plan
from tournaments.competitions.match_state import decide, has_begun
from tournaments.errors import Conflict
from tournaments.leagues.venues import venue_key
from tournaments.models import Competition, Import, Match, Player, Result, ResultSide, Side, User, Venue
from tournaments.models.bulk import stored_time, update_rows
from tournaments.pairing.plans import plan_round
from tournaments.spreadsheets.fixture_plan import FixturePlan, entry_ids
from tournaments.spreadsheets.fixture_rows import Fixture, Kind, Party
from tournaments.spreadsheets.plan import NewResult, NewSide
from tournaments.spreadsheets.reading.dates import When
from tournaments.spreadsheets.staging import write_players, write_results

_MOVED = {"sequence": F("sequence") + 1, "told": False}


def fill(actor: User, job: Import, competition: Competition, plan: FixturePlan) -> dict[str, Any]:
    """Gives what `take_back` will need."""
    club = competition.club
    teams, venues = (list(rows.values_list("pk", flat=True)) for rows in (club.teams, club.venues))
    changes: dict[str, Any] = {"moved": [_placing(each.match) for each in plan.moved if each.match]}
    if competition.state == Competition.State.DRAFT:
        changes["seeds"] = list(competition.entries.exclude(seed=None).values_list("seed", "pk"))
    write_players(job, plan.players, staged=False)
    for party in plan.entries:
        _enter(actor, competition, party, plan.kind)
    if "seeds" in changes:
        draws.start(actor, competition)

    new = sorted(plan.new, key=lambda each: each.round or 0)
    for fixture, match in zip(new, save_plan(competition.stages.get(number=1), list(map(_part, new))), strict=True):
        fixture.match = match
    _place(competition, [*new, *plan.moved])
    Match.objects.filter(pk__in=[each.match.pk for each in plan.moved if each.match]).update(**_MOVED, postponed=False)
    _settle(actor, job, competition, plan)
    return changes | {
        "matches": [each.match.pk for each in new if each.match],
        "settled": [each.match.pk for each in plan.settled if each.match],
        "entries": [party.entry.pk for party in plan.entries if party.entry],
        "teams": list(club.teams.exclude(pk__in=teams).values_list("pk", flat=True)),
        "venues": list(club.venues.exclude(pk__in=venues).values_list("pk", flat=True)),
    }


def take_back(actor: User, job: Import, competition: Competition) -> None:
    """The import's results must already be hidden."""
    changes, matches = (
        job.changes["competitions"][str(competition.pk)],
        Match.objects.filter(stage__competition=competition),
    )
    made, settled = matches.filter(pk__in=changes["matches"]), matches.filter(pk__in=changes["settled"])
    others = Result.objects.filter(match__in=made | settled, status=Result.Status.STANDS)
    unplayed = made.exclude(pk__in=settled).prefetch_related("sides")
    if others.exists() or any(has_begun(match, list(match.sides.all())) for match in unplayed):
        raise Conflict("Some of this import’s matches have been played or scored since. Clear those results first.")
    gone = Result.objects.filter(Q(imported_by=job, match__in=matches) | Q(match__in=made))
    ResultSide.objects.filter(result__in=gone).update(entry=None)
    gone.update(match=None, attempt=None)
    try:
        made.delete()
    except RestrictedError as error:
        raise Conflict("Some of this import’s matches have had a live table, so they must stay.") from error
    for pk, starts_at, venue in changes["moved"]:
        at, place = starts_at and datetime.fromisoformat(starts_at), Venue.objects.filter(pk=venue).first()
        matches.filter(pk=pk).update(starts_at=at, venue=place, **_MOVED)
    for match in (reopened := list(settled)):
        advancement.restart(match)
    try:
        carry_through(actor, competition, reopened)
    except ChoiceNeeded as error:
        raise Conflict(
            "Later matches have begun with entries that this import put through. Clear them first."
        ) from error

    if "seeds" in changes and not matches.filter(stage__number=1).exists():
        competition.stages.all().delete()
        competition.entries.update(seed=None)
        for seed, pk in changes["seeds"]:
            competition.entries.filter(pk=pk).update(seed=seed)
        competition.state, competition.started_at = Competition.State.DRAFT, None
        competition.save(update_fields=["state", "started_at"])
    # A knockout that follows was drawn for this many entries.
    if competition.state == Competition.State.DRAFT or not competition.options.has_finals:
        for entry in competition.entries.filter(pk__in=changes["entries"], sides=None):
            with suppress(RestrictedError):
                entry.delete()
    competition.club.teams.filter(pk__in=changes["teams"], entries=None, squad=None).delete()
    competition.club.venues.filter(pk__in=changes["venues"], matches=None).delete()


def _placing(match: Match) -> list[object]:
    return [match.pk, match.starts_at and match.starts_at.isoformat(), match.venue_id]


def _enter(actor: User, competition: Competition, party: Party, kind: str) -> None:
    if kind == Kind.TEAM:
        party.entry = entries.enter(actor, competition, title=party.members[0].name)
    else:
        players = list(Player.objects.filter(pk__in=[each.pk or 0 for each in party.members]))
        party.entry = entries.enter(actor, competition, players)
    if party.entry.waiting:
        entries.admit(actor, party.entry)


def _part(fixture: Fixture) -> Part:
    ids, home = entry_ids(fixture), fixture.parties[0].entry
    plan = plan_round(fixture.round or 1, [[[each] for each in ids]])
    return Part(home.group if home else 1, plan, {each: each for each in ids})


def _place(competition: Competition, fixtures: Sequence[Fixture]) -> None:
    venues, rows = {venue_key(venue.name): venue for venue in competition.club.venues.all()}, []
    for fixture in fixtures:
        if (name := fixture.venue) and venue_key(name) not in venues:
            venues[venue_key(name)] = Venue.objects.create(club=competition.club, name=name)
        if (match := fixture.match) and (name or fixture.when):
            at = _start(competition, fixture.when, match) if fixture.when else match.starts_at
            rows.append((at and stored_time(at), venues[venue_key(name)].pk if name else match.venue_id, match.pk))
    update_rows(Match, ("starts_at", "venue"), rows)


def _start(competition: Competition, when: When, match: Match) -> datetime:
    """In a season, a date with no time is at the season's usual one."""
    if when.timed or when.at == match.starts_at or competition.season is None:
        return when.at
    return datetime.combine(
        when.at.astimezone(competition.zone).date(), competition.season.match_time, competition.zone
    )


def _settle(actor: User, job: Import, competition: Competition, plan: FixturePlan) -> None:
    """Matches are decided in memory. Only those that lead somewhere take the usual, slower way as well."""
    fixtures = {each.match.pk: each for each in plan.settled if each.match}
    matches = Match.objects.filter(pk__in=fixtures)
    loaded, results, now = matches.prefetch_related("sides").in_bulk(), [], timezone.now()
    for pk, fixture in fixtures.items():
        match, scores = loaded[pk], []
        for at, side in enumerate(sides := list(match.sides.all())):
            figures = (each[at] if each else None for each in (fixture.games, fixture.points, fixture.hang_jacks))
            side.games, side.points, side.hang_jacks = figures
            side.absence = Side.Absence.NO_SHOW.value if fixture.absent[at] else ""
            players = [] if plan.kind == Kind.TEAM else fixture.parties[at].members
            scores.append(NewSide(players, side.games or 0, side.points, side.hang_jacks, side.entry_id))
        decide(match, sides, played_out=bool(fixture.games))
        if fixture.games:
            played_at = fixture.when.at if fixture.when else min(match.starts_at or now, now)
            results.append(NewResult(str(uuid.uuid4()), played_at, competition.rated, scores, pk, match.attempt))
    write_results(job, results, Result.Status.STANDS)
    rows = [(str(each.state), str(each.outcome), each.winner_id, each.pk) for each in loaded.values()]
    update_rows(Match, ("state", "outcome", "winner"), rows)
    totals = [(s.games, s.points, s.hang_jacks, s.absence, s.pk) for each in loaded.values() for s in each.sides.all()]
    update_rows(Side, ("games", "points", "hang_jacks", "absence"), totals)
    carry_through(actor, competition, list(matches.filter(Q(online=True) | Q(feeds__isnull=False)).distinct()))
