"""No one row can fail a sweep again and again, or hold up the others."""

import sqlite3
from datetime import timedelta

import pytest
from django.utils import timezone

from core import retries
from tests.support.cast import matches_of
from tournaments.competitions.progress import processing
from tournaments.models import Club, Report, Result
from tournaments.ratings import elo, rebuilding
from tournaments.results import entry, reports
from tournaments.results.match_score import Score

pytestmark = pytest.mark.usefixtures("failing_rows")


def logged(caplog):
    """Return, for each failure in the log, whether it has a traceback."""
    return [bool(each.exc_info) for each in caplog.records if each.name == retries.logger.name]


def test_a_report_that_cannot_stand_is_tried_less_and_less_and_the_next_one_stands(cast, caplog, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    players = cast.players("ABCD")
    cup = cast.started(players)
    for match, player in zip(matches_of(cup), players[:2], strict=False):
        reports.report_score(player, match, Score(games=[1, 0]))
    Report.objects.update(reported_at=timezone.now() - timedelta(days=2))
    broken = Report.objects.filter(match=matches_of(cup)[0])
    broken.update(score={"games": [7, 7]})
    for _ in range(5):
        cast.tasks.sweep()
        time_machine.shift(5)
    assert ([match.state for match in matches_of(cup)[:2]], logged(caplog)) == (
        ["reported", "done"],
        [True, False, False],
    )
    broken.update(score={"games": [1, 0]})
    time_machine.shift(60)
    cast.tasks.sweep()
    assert matches_of(cup)[0].state == "done"


def test_a_result_that_cannot_be_processed_does_not_block_its_club(cast, caplog, monkeypatch, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    a, b, c, d = cast.players("ABCD")
    cup = cast.started([a, b])
    with monkeypatch.context() as patch:
        patch.setattr(processing, "continue_automatically", lambda competition: 1 / 0)
        cast.enter(matches_of(cup)[0], [1, 0])
        cast.friendly(c, d)
        revision = Club.objects.get(pk=cast.club.pk).revision
        cast.tasks.sweep()
    assert (matches_of(cup)[0].state, sorted(cast.ratings()), logged(caplog)) == ("ready", ["C", "D"], [True])
    assert Club.objects.get(pk=cast.club.pk).revision == revision

    entry.enter_result(cast.owner, matches_of(cup)[0], Score(games=[0, 1]))
    cast.tasks.run()
    assert (matches_of(cup)[0].games, Result.objects.count(), cast.ratings()["B"]) == ([0, 1], 2, 1517.5)


def test_ratings_that_cannot_be_worked_out_do_not_stop_a_bracket(cast, monkeypatch, time_machine):
    cup = cast.started(cast.players("ABCD"))
    with monkeypatch.context() as patch:
        patch.setattr(elo, "rate", lambda *_: 1 / 0)
        cast.favourites_win(cup)
        cast.tasks.sweep()
    assert (matches_of(cup)[2].state, cast.ratings(), rebuilding.progress(cast.club)) == ("done", {}, 0)
    time_machine.move_to(timezone.now() + timedelta(minutes=5))
    cast.tasks.sweep()
    assert (sorted(cast.ratings()), rebuilding.progress(cast.club)) == (list("ABCD"), None)


def test_an_outage_is_raised_and_is_held_against_no_row(tasks):
    def work(row):
        error = sqlite3.OperationalError("database is locked")
        error.sqlite_errorname = "SQLITE_BUSY"
        raise error

    with pytest.raises(sqlite3.OperationalError):
        retries.run_each("job", [1, 2], work)
    assert retries.filter_due("job", [1, 2]) == [1, 2]
