import pytest
from django.template import Template

from core.sockets import threads
from tests.security.sockets import open_in_process
from tests.support.sites import DATABASE_URL, REDIS_URL, Site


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


@pytest.fixture
def wire(tasks, settings):
    """Opens sockets in this process. Their threads' connections end with the test."""
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": "core.sockets.layers.InProcessLayer"}}
    yield open_in_process
    threads.crew.dismiss()


@pytest.fixture(autouse=True)
def plain_rendering(monkeypatch):
    """Django's test client would keep a copy of each template's context, of which a form has hundreds."""
    monkeypatch.setattr(Template, "_render", lambda self, context: self.nodelist.render(context))
