"""Servers for the fault tests."""

import pytest

from tests.support import services


@pytest.fixture(scope="package")
def servers():
    """Run a PostgreSQL and a Redis that these tests may kill, pause or fill."""
    if services.missing():
        pytest.skip("needs PostgreSQL and Redis to be installed")
    with services.Services(fsync=False) as running:
        yield running
