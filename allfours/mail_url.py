"""Parses `ALLFOURS_MAIL_URL`."""

from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+insecure": 25}
_USAGE = "ALLFOURS_MAIL_URL: give an address such as smtp+tls://user:secret@mail.example.org, or smtps:// or smtp://."


class MailServer(NamedTuple):
    host: str
    port: int
    user: str
    password: str
    starttls: bool
    implicit_tls: bool


def parse(url: str) -> MailServer:
    """Return the server that a URL names. Only `smtp+insecure://` lets a password be sent unencrypted."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        # The original error is hidden, because its text can hold part of the password.
        raise ImproperlyConfigured(f"{_USAGE} Percent-encode any / ? # or [ in the password.") from None
    if parts.scheme not in _PORTS or not parts.hostname:
        raise ImproperlyConfigured(_USAGE)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    starttls = parts.scheme == "smtp+tls" or (parts.scheme == "smtp" and bool(password))
    return MailServer(parts.hostname, port or _PORTS[parts.scheme], user, password, starttls, parts.scheme == "smtps")
