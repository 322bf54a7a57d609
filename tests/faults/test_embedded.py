"""The embedded server is killed in the middle of a tournament, for longer than a turn's clock."""

import pytest

from tests.faults.tournament import SETTINGS, tournament_in_play
from tests.support.sites import Site

pytestmark = pytest.mark.slow


def test_the_embedded_server_dies(tmp_path):
    with Site(tmp_path, embedded=True, **SETTINGS) as site:
        site.start()
        with tournament_in_play(site) as tournament:
            site.kill("serve")
            tournament.outlast_the_clock()
            site.revive("serve")
