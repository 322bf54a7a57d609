import pytest

from tests import services
from tests.servers import PRODUCTION, Site

pytest.register_assert_rewrite("tests.faults.tournament")

from tests.faults.tournament import SETTINGS  # noqa: E402


@pytest.fixture(scope="module")
def servers():
    """Its own PostgreSQL and Redis, since they are to be killed."""
    if services.missing():
        pytest.skip("needs PostgreSQL and Redis to be installed")
    with services.Services() as running:
        yield running


@pytest.fixture(scope="module")
def stack(servers, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("production"), services=servers, **SETTINGS) as site:
        site.start(roles=PRODUCTION)
        yield site


@pytest.fixture
def production(stack, servers):
    """Two web processes, two workers and beat. Whatever a test that failed has left dead is started again."""
    yield stack
    for server in (servers.postgres, servers.redis):
        if server.process.poll() is not None:
            server.start()
    stack.revive(*PRODUCTION.keys() - stack.processes.keys())
