import pytest

pytest.register_assert_rewrite("tests.faults.clients", "tests.faults.tournament")
