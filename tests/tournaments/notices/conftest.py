"""A clock and a mail server for the tests of notices."""

import pytest

from tests.support.mail_server import MailServer
from tests.tournaments.leagues.scenes import london
from tournaments.models import User


@pytest.fixture(autouse=True)
def clock(time_machine):
    """Return a function that sets the time in London. Each test starts on 1 October 2026."""

    def move_to(text):
        time_machine.move_to(london(text).timestamp())

    move_to("2026-10-01 12:00")
    return move_to


@pytest.fixture
def mail_server(cast, settings, monkeypatch, tmp_path):
    """Return a mail server that has not been started, and give the member and the scorer addresses."""
    settings.MAIL_IS_ON, settings.SITE_URL = True, "https://cards.example.org"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    for user in (cast.member, cast.scorer):
        User.objects.filter(pk=user.pk).update(email=f"{user.username}@example.org")
    server = MailServer(settings)
    server.authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    yield server
    server.stop()


@pytest.fixture
def smtp(mail_server):
    mail_server.start()
    return mail_server
