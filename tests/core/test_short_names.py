"""Short forms of the names at a table."""

import pytest

from core.short_names import shortest_names


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Ann Lee, Bo King", "Ann, Bo"),
        ("Mr Singh, Mr Ali, Mr Baptiste", "Singh, Ali, Baptiste"),
        ("Mr. Singh, Ann Lee, J. R. Best, Dr Flo Hart", "Singh, Ann, Best, Flo"),
        ("Mr Singh, Mrs Singh", "Mr Singh, Mrs Singh"),
        ("Ann Lee, ann Best, Bo King", "Ann L, ann B, Bo"),
        ("Ann Lee, Ann Long, Ann Best", "Ann Lee, Ann Long, Ann B"),
        ("Ann, Ann Lee", "Ann, Ann L"),
        ("Kit (bot), Kit (guest), Max (bot), Mr (guest)", "Kit (bot), Kit (guest), Max, Mr"),
        ("Ann Lee, Bo King, Ann Lee", "Ann 1, Bo, Ann 2"),
        ("A, B", "A, B"),
    ],
)
def test_each_name_is_cut_to_the_shortest_form_that_differs_from_the_others(names, expected):
    assert shortest_names(names.split(", ")) == expected.split(", ")
