"""No input to a page or an API route causes a server error, becomes markup, or changes another club's data."""

import copy
import re

import pytest
from django.apps import apps
from networkx import Graph, node_connected_component

from tests.security.routes import declared_routes
from tests.security.scene import TYPED, Scene
from tournaments.models import Club, User

pytestmark = pytest.mark.slow

HUGE = "9" * 30
JUNK = [" ", "\0", "-1", HUGE, "nan", "é" * 500]
JSON_JUNK = [
    None,
    True,
    -1,
    10**30,
    1.5,
    "",
    "\0",
    "\ud800",
    "x" * 500,
    "0001-01-01",
    [],
    [[]],
    [0],
    [[1], [1]],
    {"": []},
]
PRESSED = [*TYPED, "seen", "later", "player", "preset", "checked_in"]
QUERIED = ["page", "pool", "preset", "layout", "view", "part", "why", "on", "active", "duplicate", "event", "name"]


def insider(route, method):
    """Return the name of a person who may use the route."""
    return "owner" if route.admits(method, "owner", True) else "captain"


def test_no_page_answers_500(cast):
    scene, answered = Scene(cast), set()
    for route in declared_routes("page"):
        if route.path == "/readyz" or route.path.endswith(".xlsx"):
            continue  # /readyz is 503 without workers, and a workbook shares its view with a CSV route.
        method = "POST" if "POST" in route.methods else "GET"
        address, person = scene.address(route), insider(route, method)
        tries = [(method, re.sub(r"(?<=/)\d+", HUGE, address), None)] if re.search(r"/\d", address) else []
        if method == "POST":
            tries += [(method, other, scene.body(route, method, other)) for other in scene.addresses(route)[1:]]
        if "GET" in route.methods:
            tries += [("GET", address, dict.fromkeys(QUERIED, junk)) for junk in ("\0", HUGE)]
        if len(route.methods) == 2:
            form = scene.body(route, method)
            forms = [{}, *(dict.fromkeys([*form, "seen"], junk) for junk in JUNK)]
            # Only a quarter of the fields are spoilt at once, so that the rest pass the form's validation.
            own = [name for name in form if name not in TYPED]
            forms += [form | dict.fromkeys(own[at::4], JUNK[1 + at % 2 * 2]) for at in range(min(4, len(own)))]
            tries += [(method, address, fields) for fields in forms]
        elif method == "POST":
            tries += [(method, address, dict.fromkeys(PRESSED, junk)) for junk in ("\0", HUGE)]
        answered |= {scene.ask(person, *attempt).status_code for attempt in tries}
    assert answered >= {200, 302, 404}
    assert max(answered) < 500


def test_no_route_answers_500(cast):
    """Send what Schemathesis does not generate: broken JSON, lone surrogates, and numbers too large for any column."""
    scene, answered = Scene(cast), set()
    for route in declared_routes("api"):
        for method in route.methods:
            address, body = scene.address(route), scene.body(route, method)
            tries = [(re.sub(r"(?<=/)\d+", HUGE, address), body)]
            if method == "GET":
                tries += [(f"{address}?offset={junk}&group={junk}", None) for junk in (HUGE, "%00")]
            if body:
                tries += [(address, whole) for whole in ("", "null", b"\xff", "[" * 5000)]
                tries += [(address, body | {name: junk}) for name in body for junk in JSON_JUNK]
            for attempt in tries:
                answer = scene.ask(insider(route, method), method, *attempt)
                answered.add(answer.status_code)
                assert answer.status_code < 400 or (isinstance(answer.json()["detail"], str) and not answer.stored), (
                    attempt
                )
    assert answered >= {200, 201, 404, 422}
    assert max(answered) < 500


def test_what_people_type_stays_text(cast):
    scene = Scene(cast)
    for model in ("Club", "Player", "Competition", "User", "Team", "Venue", "League", "Season", "Series"):
        apps.get_model("tournaments", model).objects.update(name='"><script>alert(1)</script>')
    pages = [
        (insider(route, "GET"), address)
        for route in declared_routes("page")
        if "GET" in route.methods
        for address in scene.addresses(route)
    ]
    views = ("table", "cross-table", "entries")
    pages += [("owner", f"/competitions/{scene.rows['competition']}/?view={view}") for view in views]
    escaped = 0
    for person, page in pages:
        answer = scene.ask(person, "GET", page)
        assert b"<script>alert" not in answer.content or "html" not in answer["Content-Type"], page
        assert "default-src 'self'" in answer["Content-Security-Policy"].split("; ")
        assert answer["X-Content-Type-Options"] == "nosniff"
        escaped += b"&lt;script&gt;alert" in answer.content
    assert escaped > len(pages) / 2


def rows_of(club):
    """Return every row that foreign keys connect to a club, however distantly, except accounts, which clubs share."""
    graph, rows = Graph(), {}
    for app in ("tournaments", "games"):
        for model in apps.get_app_config(app).get_models(include_auto_created=True):
            keys = [field for field in model._meta.concrete_fields if field.related_model not in (None, User)]
            for row in model._base_manager.values():
                rows[node := (model, row[model._meta.pk.attname])] = row
                graph.add_edges_from((node, (key.related_model, row[key.attname])) for key in keys if row[key.attname])
    return {node: rows[node] for node in node_connected_component(graph, (Club, club.pk))}


def test_an_organiser_cannot_reach_another_clubs_rows_through_their_own(cast):
    theirs, elsewhere = Scene(cast), copy.copy(cast)
    elsewhere.club, elsewhere.owner = Club.objects.get(slug="elsewhere"), cast.outsider
    ours, before, accepted = Scene(elsewhere), rows_of(cast.club), []

    def inspect():
        accepted.append(True)
        assert rows_of(cast.club) == before, f"{method} {route.path}"

    for route in (*declared_routes("page"), *declared_routes("api")):
        for method in sorted(set(route.methods) - {"GET"}) if "{" in route.path else ():
            own, body, foreign = ours.address(route), ours.body(route, method), theirs.body(route, method)
            tries = [(own, body | {name: value}) for name, value in (foreign or {}).items() if body.get(name) != value]
            first = ours.blanks(route)[0]
            if (mixed := theirs.address(route, **{first: ours.rows[first]})) != own:
                tries.append((mixed, body))
            for attempt in tries:
                ours.ask(insider(route, method), method, *attempt, inspect=inspect)
    assert accepted
