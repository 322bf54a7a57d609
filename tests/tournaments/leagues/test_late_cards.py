"""A league result that is entered late is dated on the night of its match."""

from datetime import timedelta

import pytest

from tests.tournaments.leagues.scenes import member_v_scorer
from tournaments.models import Result


@pytest.mark.parametrize("days_late", [23, -0.5])
def test_a_result_is_dated_by_its_night_once_that_has_passed(cast, time_machine, days_late):
    time_machine.move_to("2026-10-01")
    match, *_ = member_v_scorer(cast)
    time_machine.move_to(now := match.starts_at + timedelta(days=days_late), tick=False)
    cast.enter(match, [2, 1])
    assert Result.objects.get().played_at == min(match.starts_at, now)
