import pytest

from tests.games.scenes import SHORT, current_state, host_casual_table, seated_match, sit


@pytest.fixture
def two_people(cast):
    """A dealt casual table, with the user to act and the other one."""
    table = host_casual_table(cast.owner, ["open"])
    sit(table, cast.member, 1)
    cast.tasks.run()
    sitting = current_state(table)
    return table, sitting.to_act.user, sitting.seats[1 - sitting.to_act.number].user


@pytest.fixture
def online_match(cast):
    return seated_match(cast, best_of=3, house_rules=SHORT)
