import pytest

from games.duplicate import coach, tables


@pytest.fixture(autouse=True)
def quick_bots(monkeypatch):
    """Seat bots that do not search, and have the coach search only a little."""
    monkeypatch.setattr(tables, "BOT_LEVEL", "club")
    monkeypatch.setattr(coach, "BOT_LEVEL", "club")
    monkeypatch.setattr(coach, "_SECONDS", 0.002)
