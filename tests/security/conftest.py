import pytest

from tests.servers import DATABASE_URL, REDIS_URL, Site


@pytest.fixture(scope="module")
def webs(request, tmp_path_factory):
    """A site, and the addresses of two of its web processes. An embedded site has only the one."""
    if not (DATABASE_URL and REDIS_URL):
        site = request.getfixturevalue("site")
        yield site, site.url, site.url
        return
    with Site(tmp_path_factory.mktemp("webs")) as site:
        site.start(roles={"web": ["web"], "web-2": ["web"]})
        yield site, *site.urls.values()
    assert "Traceback" not in site.log, site.log
