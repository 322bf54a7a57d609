"""Fixtures for the tests of live play."""

from contextlib import contextmanager

import pytest

from core.sockets import threads
from tests.games.scenes import SHORT, current_state, host_casual_table, seated_match, sit
from tests.security.sockets import open_in_process


@pytest.fixture
def two_people(cast):
    """Return a dealt casual table, the user who is to act, and the other user."""
    table = host_casual_table(cast.owner, ["open"])
    sit(table, cast.member, 1)
    cast.tasks.run()
    state = current_state(table)
    return table, state.to_act.user, state.seats[1 - state.to_act.number].user


@pytest.fixture
def online_match(cast):
    return seated_match(cast, best_of=3, house_rules=SHORT)


@pytest.fixture
def table_socket(cast, settings):
    """Return a context manager that opens a user's socket to a table in this process, and reads its first frames."""
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "core.sockets.layers.InProcessLayer"}}

    @contextmanager
    def open_socket(table, user):
        with open_in_process(f"/ws/tables/{table.code}", cast.browser(user)) as socket:
            socket.first_frame = socket.frame()
            assert socket.refusal("{}")
            yield socket

    yield open_socket
    threads.close_pools()
