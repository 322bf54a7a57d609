"""Decides which addresses the site may send a push to. A browser supplies the address, so it could be anywhere."""

import re
from fnmatch import fnmatchcase

from django.conf import settings

#: The pattern allows no user name, backslash or white space, which URL parsers read in different ways.
_ENDPOINT = re.compile(r"https://(?P<host>[a-z0-9.-]+(:[0-9]+)?)/[\w\-.~%/:?=&+]*", re.ASCII)


def find_service(endpoint: str) -> str | None:
    """Return the entry of `settings.PUSH_SERVICES` that an endpoint belongs to, or None if it belongs to none."""
    if url := _ENDPOINT.fullmatch(endpoint):
        return next((service for service in settings.PUSH_SERVICES if fnmatchcase(url["host"], service)), None)
    return None
