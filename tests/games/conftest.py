import pytest

from tests.games.scenes import SHORT, current_state, host_casual_table, seated_match, sit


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
