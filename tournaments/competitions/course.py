"""An organiser steering a competition that is under way: fixtures, its length, its table points."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime

from django.db.models import RestrictedError

from tournaments.clubs.changes import audit
from tournaments.clubs.clock import local_time
from tournaments.clubs.names import clean_name
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import advancement
from tournaments.competitions.consequences import Later, carry_through
from tournaments.competitions.drawing import Part, save_plan
from tournaments.competitions.match_state import has_begun
from tournaments.competitions.matches import describe, fresh
from tournaments.competitions.processing import up_to_date
from tournaments.competitions.setup import reload, require_drawn
from tournaments.errors import Conflict, Invalid
from tournaments.models import Competition, Deduction, Entry, Match, Side, Stage, User
from tournaments.pairing.plans import plan_round
from tournaments.pairing.schemes import MAX_POINTS, Scheme

MAX_ROUND = 999


def add_fixture(
    actor: User, competition: Competition, number: int, entry_ids: Sequence[int], starts_at: datetime | None = None
) -> Match:
    """Two entries, home first, or one for a bye."""
    require(actor, competition.club, Power.ORGANISE)
    with up_to_date(competition.club):
        stage = _own_fixtures(competition)
        if not 1 <= number <= MAX_ROUND:
            raise Invalid(f"Give a round from 1 to {MAX_ROUND}.", "round")
        entries = list(competition.entries.filter(pk__in=entry_ids, waiting=False, withdrew_in=None))
        if len(entries) != len(entry_ids) or len(entries) not in (1, 2) or entries[0].group != entries[-1].group:
            raise Invalid("Give two different entries from one group of this event, or one for a bye.", "entries")
        if busy := Side.objects.filter(match__stage=stage, match__round=number, entry__in=entries).first():
            raise Conflict(f"{busy.entry} already has a match in round {number}.", "entries")
        plan = plan_round(number, [[[entry_id] for entry_id in entry_ids]])
        (match,) = save_plan(stage, [Part(entries[0].group, plan, {entry_id: entry_id for entry_id in entry_ids})])
        match.starts_at = local_time(competition.time_zone, starts_at, "starts_at")
        match.save(update_fields=["starts_at"])
        match = fresh(match)
        audit(competition.club, actor, "fixture.added", match, f"Added the fixture {describe(match)}")
        carry_through(actor, competition, [])
    return match


def remove_fixture(actor: User, match: Match) -> None:
    competition = match.stage.competition
    require(actor, competition.club, Power.ORGANISE)
    with up_to_date(competition.club):
        match = fresh(match)
        if match.stage != _own_fixtures(competition) or has_begun(match, list(match.sides.all())):
            raise Conflict("Only a fixture that has no result can be removed.")
        audit(competition.club, actor, "fixture.removed", match, f"Removed the fixture {describe(match)}")
        match.results.filter(status="cleared").update(match=None, attempt=None)
        try:
            match.delete()
        except RestrictedError as error:
            raise Conflict("This match has had a live table, so it must stay. Give a walkover instead.") from error
        carry_through(actor, competition, [])


def end_stage(actor: User, competition: Competition) -> None:
    """End the stage in progress. Its unplayed matches are void, and any knockout after it is filled."""
    require(actor, competition.club, Power.ORGANISE)
    with up_to_date(competition.club):
        require_drawn(competition)
        stage = next((each for each in competition.stages.all() if not advancement.is_complete(each)), None)
        if stage is None:
            raise Conflict(f"{competition} has finished.")
        _set_closed(actor, stage, True, None)


def reopen_stage(actor: User, competition: Competition, later: Later | None = None) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with up_to_date(competition.club):
        stage = competition.stages.filter(closed=True).last()
        if stage is None:
            raise Conflict(f"Nothing in {competition} was ended early.")
        _set_closed(actor, stage, False, later)


def set_scheme(
    actor: User, competition: Competition, scheme: Scheme, rounds: int | None = None, later: Later | None = None
) -> None:
    """Change how the table is scored, and how many rounds it runs to. Both can change who goes through."""
    require(actor, competition.club, Power.ORGANISE)
    with up_to_date(competition.club):
        reload(competition)
        before, competition.scheme_values = _in_words(competition.scheme), asdict(scheme)
        stage = competition.stages.first()
        if stage and rounds and rounds != stage.rounds:
            if rounds < advancement.rounds_made(stage):
                raise Invalid("That many rounds have already been paired.", "rounds")
            competition.option_values = asdict(replace(competition.options, rounds=rounds))
            competition.stages.filter(number=1).update(rounds=rounds)
        competition.save(update_fields=["scheme_values", "option_values"])
        summary = f"Changed the table of {competition}"
        audit(competition.club, actor, "scheme.changed", competition, summary, before, _in_words(competition.scheme))
        if stage:
            carry_through(actor, competition, [], later)


def deduct(actor: User, entry: Entry, points: int, reason: str, later: Later | None = None) -> Deduction:
    competition = entry.competition
    require(actor, competition.club, Power.ORGANISE)
    if not 1 <= points <= MAX_POINTS:
        raise Invalid(f"Give from 1 to {MAX_POINTS} points.", "points")
    with up_to_date(competition.club):
        require_drawn(competition)
        deduction = Deduction.objects.create(entry=entry, points=points, reason=clean_name(reason, "reason"))
        audit(competition.club, actor, "points.deducted", competition, f"Deducted {deduction}")
        carry_through(actor, competition, [], later)
    return deduction


def restore_points(actor: User, deduction: Deduction, later: Later | None = None) -> None:
    competition = deduction.entry.competition
    require(actor, competition.club, Power.ORGANISE)
    with up_to_date(competition.club):
        audit(competition.club, actor, "points.restored", competition, f"Took back the deduction of {deduction}")
        Deduction.objects.filter(pk=deduction.pk).delete()
        carry_through(actor, competition, [], later)


def _set_closed(actor: User, stage: Stage, closed: bool, later: Later | None) -> None:
    competition, stage.closed = stage.competition, closed
    stage.save(update_fields=["closed"])
    what = f"{competition}, {str(stage).lower()}" if competition.options.has_finals else competition
    audit(
        competition.club,
        actor,
        f"stage.{'ended' if closed else 'reopened'}",
        competition,
        f"{'Ended' if closed else 'Reopened'} {what}",
    )
    carry_through(actor, competition, list(stage.matches.exclude(state=Match.State.DONE)), later)


def _own_fixtures(competition: Competition) -> Stage:
    require_drawn(competition)
    stage = competition.stages.get(number=1)
    if stage.format != Competition.Format.OWN_FIXTURES:
        raise Conflict(f"The fixtures of {competition} are made by its draw.")
    if stage.closed:
        raise Conflict(f"{competition} has been ended. Reopen it first.")
    return stage


def _in_words(scheme: Scheme) -> str:
    for_a_match = f"{scheme.win}, {scheme.draw} and {scheme.loss} a match"
    order = ", ".join(scheme.rank_by or ()).replace("_", " ")
    return f"{for_a_match}, {scheme.per_game} a game, bonus {scheme.aggregate_bonus}; by {order}"
