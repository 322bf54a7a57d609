"""A clock for the league tests."""

import pytest

from tests.tournaments.leagues.scenes import london


@pytest.fixture(autouse=True)
def clock(time_machine):
    """Return a function that sets the time in London. Each test starts on 1 October 2026."""

    def move_to(text):
        time_machine.move_to(london(text).timestamp())

    move_to("2026-10-01 12:00")
    return move_to
