"""An organiser's changes to a running competition: fixtures, ending a stage, scoring and deductions."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.time_zones import make_aware
from tournaments.competitions.draw.byes import reassign_byes
from tournaments.competitions.draw.saving import delete_matches, plan_one_match, save_plan
from tournaments.competitions.matches.bookings import require_free
from tournaments.competitions.matches.change_notices import Reason, notify_players
from tournaments.competitions.matches.in_play import filter_with_result, require_idle
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.later_matches import Later, apply_change
from tournaments.competitions.progress.processing import lock_and_process_results, lock_as_organiser
from tournaments.competitions.setup import reload_competition, require_drawn
from tournaments.models import Competition, Deduction, Entry, Match, Side, Stage, User
from tournaments.names import clean_name
from tournaments.pairing.formats import check_entry_count, find_ignored_options
from tournaments.pairing.ranking.schemes import MAX_POINTS, Scheme

MAX_ROUND = 999


def add_fixture(
    actor: User,
    competition: Competition,
    number: int,
    entry_ids: Sequence[int],
    starts_at: datetime | None = None,
    *,
    anyway: bool = False,
) -> Match:
    """Add a match between two entries, home first, or a bye for one entry. `anyway` allows a double booking."""
    with lock_as_organiser(actor, competition.club):
        stage = _own_fixtures_stage(competition)
        last = MAX_ROUND if competition.season_id else stage.rounds or MAX_ROUND
        if not 1 <= number <= last:
            raise Invalid(f"Give a round from 1 to {last}.", "round")
        entries = competition.entries.filter(waiting=False, withdrew_in=None).in_bulk(entry_ids)
        groups = {pk: entry.group for pk, entry in entries.items()}
        if len(entries) != len(entry_ids) or len(entries) > 2 or len(set(groups.values())) != 1:
            raise Invalid("Give two different entries from one group of this event, or one for a bye.", "entries")
        if busy := Side.objects.filter(match__stage=stage, match__round=number, entry__in=entries).first():
            raise Conflict(f"{busy.entry} already has a match in round {number}.", "entries")
        label = stage.matches.filter(round=number).values_list("label", flat=True).first()
        (match,) = save_plan(stage, [plan_one_match(number, [[pk] for pk in entry_ids], groups)])
        match.label, match.starts_at = label or match.label, make_aware(competition.time_zone, starts_at, "starts_at")
        if competition.season_id and len(entries) == 2 and not match.online:
            match.venue = entries[entry_ids[0]].venue
        match.save(update_fields=["label", "starts_at", "venue"])
        match = reload_match(match)
        if match.starts_at and not anyway:
            require_free(match, match.starts_at, match.venue)
        audit(competition.club, actor, "fixture.added", match, f"Added the fixture {mention(match)}")
        apply_change(actor, competition, [])
    return match


def remove_fixture(actor: User, match: Match, *, interrupt: bool = False) -> None:
    competition = match.stage.competition
    with lock_as_organiser(actor, competition.club):
        match, row = reload_match(match), Match.objects.filter(pk=match.pk)
        if match.stage != _own_fixtures_stage(competition) or filter_with_result(row).exists():
            raise Conflict("Only a fixture that has no result can be removed.")
        expected = [match.pk] if match.announced and match.is_open else []
        notify_players(require_idle(row, interrupt=interrupt) or expected, Reason.CALLED_OFF)
        audit(competition.club, actor, "fixture.removed", match, f"Removed the fixture {mention(match)}")
        delete_matches(row)
        apply_change(actor, competition, [])


def stage_in_progress(competition: Competition) -> Stage | None:
    """Return the first unfinished stage. A play-off comes before the knockout that waits for it."""
    stages = sorted(competition.stages.all(), key=lambda stage: stage.number > 1 and not stage.is_play_off)
    return next((stage for stage in stages if not advancement.is_complete(stage)), None)


def stage_fingerprint(competition: Competition) -> str:
    """Return a fingerprint of the stages that the End and Reopen buttons would act on."""
    return fingerprint(stage_in_progress(competition), competition.stages.filter(closed=True).last())


def end_stage(actor: User, competition: Competition, *, interrupt: bool = False, seen: str | None = None) -> None:
    """End the stage in progress, voiding its unplayed matches and filling any knockout that follows it."""
    with lock_as_organiser(actor, competition.club):
        require_drawn(competition)
        require_unchanged(seen, stage_fingerprint(competition), str(competition))
        if (stage := stage_in_progress(competition)) is None:
            raise Conflict(f"{competition} has finished.")
        require_idle(stage.matches.all(), interrupt=interrupt)
        _set_closed(actor, stage, True, None)


def reopen_stage(actor: User, competition: Competition, later: Later | None = None, *, seen: str | None = None) -> None:
    with lock_as_organiser(actor, competition.club):
        require_unchanged(seen, stage_fingerprint(competition), str(competition))
        if competition.is_duplicate:
            raise Conflict(f"The deals of {competition} are public once it ends, so it cannot be reopened.")
        stage = competition.stages.filter(closed=True).last()
        if stage is None:
            raise Conflict(f"Nothing in {competition} was ended early.")
        _set_closed(actor, stage, False, later)


def set_scheme(
    actor: User, competition: Competition, scheme: Scheme, rounds: int | None = None, later: Later | None = None
) -> None:
    """Change how the table is scored, and the number of rounds. Either can change who qualifies."""
    with lock_as_organiser(actor, competition.club):
        reload_competition(competition)
        _require_table(competition)
        before, had_byes = _describe_scheme(competition.scheme), competition.lists_weeks_off_as_byes
        competition.scheme_values, stage = asdict(scheme), competition.stages.first()
        if rounds is not None and rounds != (stage.rounds if stage else competition.options.rounds):
            _set_rounds(competition, stage, rounds)
        competition.save(update_fields=["scheme_values", "option_values", "draft"])
        summary, after = f"Changed the table of {competition}", _describe_scheme(competition.scheme)
        audit(competition.club, actor, "scheme.changed", competition, summary, before, after)
        if stage:
            byes = _update_byes(stage) if competition.lists_weeks_off_as_byes != had_byes else []
            apply_change(actor, competition, byes, later)


def deduct_points(actor: User, entry: Entry, points: int, reason: str, later: Later | None = None) -> Deduction:
    """Deduct from an entry's figure for the criterion that the table ranks by first."""
    competition = entry.competition
    require(actor, competition.club, Power.ORGANISE)
    if not 1 <= points <= MAX_POINTS:
        raise Invalid(f"Give a number from 1 to {MAX_POINTS}.", "points")
    with lock_and_process_results(competition.club):
        require_drawn(competition)
        _require_table(competition)
        if not competition.entries.filter(pk=entry.pk, waiting=False, struck_out=False).exists():
            raise Conflict(f"{entry} is not in the table.")
        deduction = Deduction.objects.create(entry=entry, points=points, reason=clean_name(reason, "reason"))
        audit(competition.club, actor, "points.deducted", competition, f"Deducted {_describe_deduction(deduction)}")
        apply_change(actor, competition, [], later)
    return deduction


def restore_points(actor: User, deduction: Deduction, later: Later | None = None) -> None:
    competition = deduction.entry.competition
    with lock_as_organiser(actor, competition.club):
        if Deduction.objects.filter(pk=deduction.pk).delete()[0]:
            summary = f"Took back the deduction of {_describe_deduction(deduction)}"
            audit(competition.club, actor, "points.restored", competition, summary)
            apply_change(actor, competition, [], later)


def _update_byes(stage: Stage) -> list[Match]:
    """Add or remove an all-play-all's byes to suit its scheme, unless an organiser typed byes in by hand."""
    typed = stage.competition.lists_weeks_off_as_byes and stage.matches.filter(outcome=Match.Outcome.BYE).exists()
    return reassign_byes(stage) if stage.is_all_play_all and stage.matches.exists() and not typed else []


def _describe_deduction(deduction: Deduction) -> str:
    return f"{deduction.points} from {mention(deduction.entry)}: {deduction.reason}"


def _require_table(competition: Competition) -> None:
    if competition.is_duplicate:
        raise Conflict(f"{competition} is a duplicate, so it is ranked by matchpoints alone.")
    if not competition.has_table:
        raise Conflict(f"{competition} is a knockout, so it has no table.")


def _set_rounds(competition: Competition, stage: Stage | None, rounds: int) -> None:
    options = replace(competition.options, rounds=rounds)
    if competition.season_id or (stage and stage.format == Competition.Format.ROUND_ROBIN):
        raise Conflict(f"The rounds of {competition} are set by its fixtures.", "rounds")
    if reason := find_ignored_options(competition.format, options, "").get("rounds"):
        raise Invalid(reason, "rounds")
    if stage:
        if rounds < advancement.last_round_number(stage):
            raise Invalid("More rounds than that have already been paired.", "rounds")
        check_entry_count(competition.format, options, competition.entries.filter(waiting=False).count())
        competition.stages.filter(number=1).update(rounds=rounds)
    competition.option_values, competition.draft = asdict(options), None


def _set_closed(actor: User, stage: Stage, closed: bool, later: Later | None) -> None:
    competition, stage.closed = stage.competition, closed
    stage.save(update_fields=["closed"])
    what = f"{competition}, {str(stage).lower()}" if competition.options.has_finals else competition
    verb = "ended" if closed else "reopened"
    audit(competition.club, actor, f"stage.{verb}", competition, f"{verb.capitalize()} {what}")
    apply_change(actor, competition, list(stage.matches.exclude(state=Match.State.DONE)), later)


def _own_fixtures_stage(competition: Competition) -> Stage:
    """Return the first stage, refusing it unless its fixtures are typed in and it is still open."""
    require_drawn(competition)
    stage = competition.stages.get(number=1)
    if stage.format != Competition.Format.OWN_FIXTURES:
        raise Conflict(f"The fixtures of {competition} are made by its draw.")
    if stage.closed:
        raise Conflict(f"{competition} has been ended. Reopen it first.")
    return stage


def _describe_scheme(scheme: Scheme) -> str:
    for_a_match = f"{scheme.win}, {scheme.draw} and {scheme.loss} a match"
    order = ", ".join(scheme.rank_by or ()).replace("_", " ")
    return f"{for_a_match}, {scheme.per_game} a game, bonus {scheme.aggregate_bonus}; by {order}"
