"""Tests that kill, pause or fill a part of a real site, and check that nothing is lost."""

import pytest

pytest.register_assert_rewrite("tests.faults.clients", "tests.faults.tournament")
