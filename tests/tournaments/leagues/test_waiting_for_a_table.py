"""Nobody loses a season's match because the site was full."""

import pytest

from core.errors import Conflict
from games.play.participants import Person
from games.play.table_state import open_tables
from games.tables import seats
from tests.tournaments.leagues.scenes import london, member_v_scorer
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.leagues.scheduling import arranging, rescheduling


@pytest.fixture
def kept_waiting(cast, clock, settings):
    """Queue a match for a table at 19:00, and return a function that frees a table at a later time."""
    match, home, _ = member_v_scorer(cast, online=True, at_deadline="forfeit")
    rescheduling.move_match(cast.organiser, match, london("2026-10-23 19:00"))
    settings.MAX_TABLES = 0
    clock("2026-10-23 19:00")
    cast.tasks.sweep()

    def until(time):
        clock(time)
        cast.tasks.sweep()
        assert (reload_match(match).waiting_for_table, reload_match(match).state) == (True, "ready")
        settings.MAX_TABLES = 1
        cast.tasks.sweep()
        seats.arrive(open_tables().get().pk, Person(home))
        return match, home

    return until


def test_the_grace_period_starts_when_the_table_opens(clock, kept_waiting):
    match, home = kept_waiting("2026-10-23 19:10")
    clock("2026-10-23 19:24")
    with pytest.raises(Conflict, match="19:25"):
        arranging.claim_no_show(home, match)
    clock("2026-10-23 19:26")
    arranging.claim_no_show(home, match)


def test_after_a_long_wait_nobody_can_claim_and_the_deadline_only_postpones(cast, clock, kept_waiting):
    match, home = kept_waiting("2026-10-28 12:00")
    clock("2026-10-28 12:14")
    cast.tasks.sweep()
    assert not reload_match(match).postponed
    with pytest.raises(Conflict, match="The site was full"):
        arranging.claim_no_show(home, match)
    clock("2026-10-28 12:16")
    cast.tasks.sweep()
    assert (reload_match(match).state, reload_match(match).postponed) == ("ready", True)
