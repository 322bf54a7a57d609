"""Carries the end of a duplicate's play over to its competition. Live play calls these functions."""

from datetime import datetime

from tournaments.competitions.progress import advancement
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Competition


def finish(competition: Competition) -> None:
    """Finish a competition whose deals have closed, and work out its champion and honours. Repeats are harmless."""
    with lock_and_process_results(competition.club):
        if current := Competition.objects.filter(pk=competition.pk).exclude(state=Competition.State.DRAFT).first():
            current.stages.update(closed=True)
            advancement.advance(current)


def copy_closing_time(competition_id: int, moment: datetime) -> None:
    """Store a closing time that live play has put back for an outage. The caller holds the club's lock."""
    Competition.objects.filter(pk=competition_id).update(closes_at=moment)
