"""The site's routes, and who may use each of them according to permissions.txt."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import get_args

from django.urls import URLResolver, get_resolver

from allfours import asgi
from allfours.api import api
from games.live import client_messages

#: Roles go from lowest to highest. The captain is also a member. The link holder is a visitor who has opened the
#: owner's private link.
ROLES = ["member", "scorer", "organiser", "owner"]
STRANGERS = ["visitor", "link holder", "other organiser"]
PEOPLE = [*STRANGERS, "captain", *ROLES]


@dataclass(frozen=True)
class Route:
    path: str
    #: Each HTTP method or socket message, with its audience as permissions.txt writes it.
    methods: dict[str, str]
    row: str | None

    @cached_property
    def kind(self):
        return "socket" if self.path.startswith("/ws/") else "api" if self.path in api_methods() else "page"

    def admits(self, method, person, public):
        if self.kind == "api" and person in ("visitor", "link holder"):
            return False
        options = (option.split("&") for option in self.methods[method].split("+"))
        return any(all(person in audience(name, public) for name in option) for option in options)


def audience(name, public):
    members = ["captain", *ROLES]
    return {
        "anyone": PEOPLE,
        "link": PEOPLE,
        "nobody": [],
        "host": ["owner"],
        "account": ["other organiser", *members],
        "viewer": PEOPLE if public else members,
        "public": PEOPLE if public else [],
        "captain": ["captain"],
        **{role: ROLES[at:] for at, role in enumerate(ROLES)},
        "member": members,
    }[name]


def declared_routes(kind=None):
    routes = []
    for line in Path(__file__).with_name("permissions.txt").read_text().splitlines():
        if line.startswith("/"):
            path, *words = line.split()
            row = words.pop()[1:] if words[-1].startswith("@") else None
            pairs = zip(words[::2], words[1::2], strict=True)
            routes.append(Route(path, {method: who for names, who in pairs for method in names.split(",")}, row))
    return [route for route in routes if kind in (None, route.kind)]


def paths(patterns=None, prefix="/"):
    for pattern in [*get_resolver().url_patterns, *asgi.sockets] if patterns is None else patterns:
        path = prefix + re.sub(r"\(\?P<(\w+)>.*?\)|<(?:\w+:)?(\w+)>", r"{\1\2}", str(pattern.pattern).strip("^$"))
        if isinstance(pattern, URLResolver):
            yield from paths(pattern.url_patterns, path)
        elif path != "/api/v1/":  # Ninja's name for its root, which answers 404.
            yield path


@cache
def api_methods():
    return {path: {method.upper() for method in item} for path, item in api.get_openapi_schema()["paths"].items()}


def message_types():
    kinds = get_args(client_messages.HeartbeatMessage | client_messages.ActionMessage)
    return {name for kind in kinds for name in get_args(kind.model_fields["type"].annotation)}
