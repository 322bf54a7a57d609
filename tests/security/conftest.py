"""Fixtures for the tests of permissions, bad input and limits."""

import pytest
from django.template import Template

from core.sockets import threads
from tests.security.sockets import open_in_process
from tests.support.sites import FAST, ONE_PROCESS, Site


@pytest.fixture(scope="module")
def webs(tmp_path_factory, either_database):
    """Yield a site and the addresses of two web processes. An embedded site has one process, so the two are equal."""
    with Site(tmp_path_factory.mktemp("webs"), **FAST) as site:
        site.start(roles={"web": ["web"], "web-2": ["web"]} if site.split else ONE_PROCESS)
        yield site, site.url, site.urls.get("web-2", site.url)
    assert "Traceback" not in site.log, site.log


@pytest.fixture
def wire(tasks, settings):
    """Return a function that opens a socket in this process. Afterwards, close the sockets' database connections."""
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "core.sockets.layers.InProcessLayer"}}
    yield open_in_process
    threads.close_pools()


@pytest.fixture(autouse=True)
def plain_rendering(monkeypatch):
    """Stop Django's test client from copying each template's context. A form renders hundreds of templates."""
    monkeypatch.setattr(Template, "_render", lambda self, context: self.nodelist.render(context))
