"""The number of queries that pages and results take does not depend on the number of entries."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tournaments.competitions import layout
from tournaments.competitions.snapshots import Snapshot

PLANS = [
    {"format": "double-knockout", "online": True},
    {"format": "swiss"},
    {"format": "round-robin", "groups": 2, "qualifiers": 2, "consolation": True},
]


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan["format"])
def test_a_pages_queries_do_not_grow_with_the_entries(cast, plan):
    cast.players(["Spare"])

    def queries(size):
        competition = cast.started([cast.player_of(cast.owner), *cast.players(size - 1)], **plan)
        cast.favourites_win(competition, round=1, stage__number=1, bracket="main")
        cast.tasks.run()
        browser, api, counts = cast.browser(cast.owner), cast.api(cast.owner), {}
        for name in (
            *(f"?view={tab.key}" for tab in layout.list_tabs(Snapshot(competition))),
            "matches",
            "standings",
            "entries",
        ):
            with CaptureQueriesContext(connection) as made:
                route = f"/competitions/{competition.pk}/{name}"
                assert (browser.get(route) if "?" in name else api("GET", route)).status_code == 200
            counts[name] = len(made)
        return counts

    assert queries(8) == queries(12)
