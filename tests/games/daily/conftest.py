from datetime import UTC, datetime

import pytest
from django.utils import timezone

from games.daily.schedules import Schedule
from games.duplicate import coach, tables


@pytest.fixture(autouse=True)
def short_sets(monkeypatch):
    """Deal two hands, against bots that do not search."""
    monkeypatch.setattr(Schedule, "deal_count", 2)
    monkeypatch.setattr(tables, "BOT_LEVEL", "club")
    monkeypatch.setattr(coach, "BOT_LEVEL", "club")
    monkeypatch.setattr(coach.play_out, "__defaults__", (0.002,))
    monkeypatch.setattr(coach, "_SECONDS", 0.002)


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    """Return a function that moves the clock to a day and a time of March 2027, in UTC. It starts on Monday the 1st."""

    def move_to(day, hour=12, minute=0):
        offset = datetime(2027, 3, day, hour, minute, tzinfo=UTC) - datetime.now(UTC)
        monkeypatch.setattr(timezone, "now", lambda: datetime.now(UTC) + offset)

    move_to(1)
    return move_to
