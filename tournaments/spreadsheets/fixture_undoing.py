"""Takes back what an import did to a competition. The caller holds the club's lock."""

from contextlib import suppress
from typing import Any

from django.db.models import Q, QuerySet, RestrictedError

from core.errors import Conflict
from tournaments.competitions.matches.in_play import filter_begun
from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.later_matches import ChoiceNeeded, apply_change
from tournaments.models import Competition, Import, Match, Result, ResultSide, User, Venue
from tournaments.spreadsheets import fixture_saving
from tournaments.spreadsheets.fixture_scores import serialize_outcome, stored_outcome


def undo_fixtures(actor: User, job: Import, competition: Competition) -> None:
    """The import's results must already be hidden."""
    changes = job.changes["competitions"][str(competition.pk)]
    matches = Match.objects.filter(stage__competition=competition)
    made, settled = matches.filter(pk__in=changes["matches"]), matches.filter(pk__in=changes["settled"])
    others = Result.objects.filter(match__in=made | settled, status=Result.Status.STANDS)
    if others.exists() or filter_begun(made.exclude(pk__in=settled)).exists():
        raise Conflict("Some of this import’s matches have been played or scored since. Clear those results first.")
    gone = Result.objects.filter(Q(imported_by=job, match__in=matches) | Q(match__in=made))
    ResultSide.objects.filter(result__in=gone).update(entry=None)
    gone.update(match=None, attempt=None)
    try:
        made.delete()
    except RestrictedError as error:
        raise Conflict("Some of this import’s matches have had a live table, so they must stay.") from error
    _move_back(matches, changes["moved"])
    corrected = changes.get("corrected", {})
    for match in matches.filter(pk__in=corrected, state=Match.State.DONE).prefetch_related("sides"):
        if serialize_outcome(stored_outcome(match)) == changes["said"][str(match.pk)]:
            fixture_saving.correct_match(actor, match, *corrected[str(match.pk)])
    for match in (reopened := list(settled)):
        advancement.restart_match(match)
    try:
        apply_change(actor, competition, reopened)
    except ChoiceNeeded as error:
        raise Conflict(
            "Later matches have begun with entries that this import put through. Clear them first."
        ) from error
    _remove_what_was_made(competition, changes)


def _move_back(matches: QuerySet[Match], placings: list[Any]) -> None:
    """A match that has since been rearranged on the site stays where it is."""
    movable = set(matches.filter(rearranged=False).values_list("pk", flat=True))
    placings = [each for each in placings if each[0] in movable]
    for pk, starts_at, venue, *more in placings:
        others, played = more or ({}, None)
        matches.filter(pk=pk).update(starts_at=starts_at, venue=Venue.objects.filter(pk=venue).first(), **others)
        fixture_saving.set_played_time(pk, played)
    fixture_saving.mark_as_moved([each[0] for each in placings])


def _remove_what_was_made(competition: Competition, changes: dict[str, Any]) -> None:
    if "seeds" in changes and not Match.objects.filter(stage__competition=competition, stage__number=1).exists():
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
