import pytest

from tests.live.scenes import SHORT, hosted, now_at, seated_match, sit


@pytest.fixture
def two_people(cast):
    """A dealt casual table, with the user to act and the other one."""
    table = hosted(cast.owner, ["open"])
    sit(table, cast.member, 1)
    cast.tasks.run()
    sitting = now_at(table)
    return table, sitting.to_act.user, sitting.seats[1 - sitting.to_act.number].user


@pytest.fixture
def online_match(cast):
    return seated_match(cast, best_of=3, house_rules=SHORT)
