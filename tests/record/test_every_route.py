"""Every page and API route: who may use it, and that nothing sent to it is a server error."""

import re

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import URLResolver, get_resolver

from allfours.api import api
from tests.cast import matches_of
from tests.leagues.scenes import drafted, published
from tests.live.scenes import hosted
from tournaments.clubs import private_links
from tournaments.competitions import course, draws, entries
from tournaments.hall import desk
from tournaments.models import Club, Series
from tournaments.pairing.match_rules import MatchRule
from tournaments.results import friendlies

pytestmark = pytest.mark.slow

JUNK = [" ", "\0", "-1", "9" * 30, "nan", "é" * 500]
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
QUERIED = ["page", "pool", "preset", "layout", "view", "part", "why", "on", "active", "duplicate", "event", "name"]
#: Each needs a link, or acts only on the person who asks.
PERSONAL = re.compile(
    r"account/|join/|welcome/|found-a-club/|play/|lobby/|my-matches/|calendars/|me/|rules/|healthz|house-rules/|$"
)


class Scene:
    """One of everything in the Red Lion, and so an address for every route."""

    def __init__(self, cast):
        self.cast, players = cast, cast.players("ABCDE")
        self.draft, self.running = cast.draft(players[:2]), cast.started(players[:4])
        self.done, self.ready, _ = matches_of(self.running)
        cast.enter(self.done, [1, 0])
        sides = [[player.pk] for player in players[:2]]
        friendly = friendlies.record_friendly(cast.owner, cast.club, sides, [1, 0])
        table = hosted(cast.owner, ["open"], club=cast.club)
        league = cast.draft(format="own-fixtures", entry_kind="team", match_rule=MatchRule("games", 1))
        sides_of = [entries.enter(cast.owner, league, players[at : at + 2], title=f"Team {at}") for at in (0, 2)]
        draws.start(cast.owner, league)
        fixture = course.add_fixture(cast.owner, league, 1, [entry.pk for entry in sides_of])
        deduction = course.deduct(cast.owner, sides_of[0], 1, "Late")
        draws.make_draft(cast.owner, self.draft)
        rows = "date,side a,side b,score\n2024-01-02,A,G,3-1\n"
        imports = [cast.imported("results", rows), cast.upload("results", rows.replace("G", "H"))]
        season = published(cast, "S@Lion T")
        division, race = season.divisions[0], Series.objects.create(club=cast.club, name="Winter", attendance=1)
        for competition in (self.draft, self.running):
            desk.set_up(cast.owner, competition, 2, 30)
        cast.tasks.run()
        self.values = {
            "me": [private_links.token_of(players[0])],
            "seasons": [season.pk, drafted(cast, "U V").pk],
            "divisions": [division.pk],
            "series": [race.pk],
            "imports": [job.pk for job in imports],
            "teams": [sides_of[0].team_id],
            "deductions": [deduction.pk],
            "slug": [cast.club.slug],
            "competitions": [self.draft.pk, self.running.pk, league.pk],
            "matches": [self.done.pk, fixture.pk, matches_of(division)[0].pk],
            "entries": [self.draft.entries.first().pk, sides_of[0].pk],
            "players": [players[4].pk],
            "members": [cast.organiser.memberships.get().pk],
            "results": [friendly.pk],
            "code": [table.code],
        }
        self.bodies = {
            "clubs": {"name": "New", "slug": "new", "k_factor": 20},
            "players": {"name": "F", "rating": 1500, "bot": "easy"},
            "competitions": {
                "name": "Cup",
                "format": "knockout",
                "preset": "don",
                "house_rules": {},
                "best_of": 3,
                "places": [1, 2],
            },
            "entries": {"players": [players[4].pk], "name": "Us", "seed": 5},
            "result": {"games": [0, 1], "hang_jacks": [0, 0], "later": "void"},
            "preview": {"by_game": [{"points": [11, 3], "line_ups": sides}]},
            "reports": {"absent": [sides_of[0].pk]},
            "confirm": {"entry": sides_of[0].pk},
            "rounds": {"number": 2, "at_dead_end": "finish"},
            "scheme": {"points": {"win": 3}, "rank_by": ["wins"], "rounds": 3},
            "matches": {"round": 2, "entries": [sides_of[0].pk], "starts_at": "2027-01-01T20:00"},
            "deductions": {"points": 1, "reason": "Late"},
            "line-ups": {"entry": sides_of[0].pk, "tables": [[players[0].pk, players[1].pk]]},
            "teams": {"name": "New", "squad": [players[4].pk], "captain": players[4].pk},
            "seasons": {"league": "L", "name": "S", "preset": "don", "starts_on": "2027-01-01", "divisions": ["One"]},
            "/seasons/{id}": {
                "name": "S",
                "starts_on": "2027-01-01",
                "match_time": "19:00",
                "time_zone": "UTC",
                "weeks": 9,
                "blank_weeks": ["2027-02-02"],
                "at_deadline": "forfeit",
            },
            "divisions": {"name": "Second"},
            "close": {"next_name": "Next", "starts_on": "2028-01-01", "moves": []},
            "venue": {"venue": "Crown"},
            "date": {"starts_at": "2027-01-01T20:00", "venue": "Crown"},
            "proposals": {"times": ["2099-01-01T20:00"]},
            "series": {"name": "S", "competitions": [self.running.pk], "place_points": [3], "best": 1},
            "merge": {"duplicate": players[0].pk},
            "k-factor": {"k_factor": 20},
            "/players/{id}": {"name": "G", "email": "g@example.org", "number": "7", "rating": 1400},
            "results": {"sides": sides, "games": [0, 1], "played_at": "2025-01-01T10:00:00Z"},
        }

    def addresses(self, route):
        """The route with each of its blanks filled in every way."""
        blank = re.search(r"([\w-]+)/[<{](?:\w+:)?(\w+)[>}]", route)
        if blank is None:
            return [route]
        values = self.values.get(blank[2]) or self.values.get(blank[1]) or [1]
        return [
            address
            for value in values
            for address in self.addresses(f"{route[: blank.end(1)]}/{value}{route[blank.end() :]}")
        ]

    def pages(self, patterns=None, prefix=""):
        for pattern in get_resolver().url_patterns if patterns is None else patterns:
            route = prefix + str(pattern.pattern)
            if route.endswith(".xlsx"):
                continue  # Its view is that of the CSV beside it.
            if not isinstance(pattern, URLResolver):
                yield from self.addresses(route)
            elif not route.startswith("api/"):
                yield from self.pages(pattern.url_patterns, route)

    def routes(self):
        for route, methods in api.get_openapi_schema()["paths"].items():
            for method, operation in methods.items():
                path = route.removeprefix("/api/v1")
                noun = path if path in self.bodies else path.removesuffix("/{id}").rsplit("/", 1)[1]
                for address in self.addresses(path):
                    yield method.upper(), address, self.bodies[noun] if "requestBody" in operation else None


@pytest.fixture
def scene(cast):
    return Scene(cast)


def everything_stored():
    models = [model for app in ("tournaments", "games") for model in apps.get_app_config(app).get_models()]
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


def undone(request, *arguments):
    with transaction.atomic():
        response = request(*arguments)
        transaction.set_rollback(True)
    return response


def form_of(page):
    """Every named field on a page, with a value that the page itself offers."""
    html = page.content.decode(errors="replace")
    fields = dict.fromkeys(re.findall(r'<(?:input|select|textarea|button)[^>]* name="([\w-]+)"', html), "1")
    fields |= re.findall(r'<select name="([\w-]+)"[^>]*>\s*<option value="([^"]+)"', html)
    return fields | dict(reversed(re.findall(r' name="([\w-]+)" value="([^"]*)"', html)))


@pytest.mark.parametrize("who", [None, "outsider", "member"])
def test_nobody_without_a_role_can_change_the_club(scene, cast, who):
    user, owner = who and getattr(cast, who), cast.browser(cast.owner)
    browser, client = cast.browser(user), cast.api(user)
    own_right = re.compile(r"clubs/.*/(play|players/me)/" if who == "member" else r"(?!)")
    forms = {page: form_of(owner.get(f"/{page}")) for page in scene.pages() if not PERSONAL.match(page)}
    before = everything_stored()
    for page, form in forms.items():
        if not own_right.match(page):
            browser.post(f"/{page}", form | {"role": "owner", "to": "online", "seen": "1:[1, 0]:played"})
            assert everything_stored() == before, page
    for method, address, body in scene.routes():
        if method != "GET" and address != "/clubs":
            assert client(method, address, body).status_code in (401, 403), address
    assert everything_stored() == before


@pytest.mark.parametrize("who", [None, "outsider"])
def test_a_private_club_shows_nothing_to_others(scene, cast, who):
    Club.objects.update(is_public=False)
    user = who and getattr(cast, who)
    browser, client = cast.browser(user), cast.api(user)
    assert b"Red Lion" not in browser.get("/").content
    for page in scene.pages():
        if not PERSONAL.match(page):
            assert browser.get(f"/{page}").status_code in ((404, 405) if user else (302,)), page
    for method, address, body in scene.routes():
        if address != "/clubs":
            assert client(method, address, body).status_code == (404 if user else 401), address


def test_no_form_answers_500(scene, cast):
    answered, browser = set(), cast.browser(cast.owner)
    for page in scene.pages():
        if "sign-out" in page:
            continue
        form = form_of(browser.get(f"/{page}"))
        form.pop("csrfmiddlewaretoken", None)
        attempts = [{}, form, *(dict.fromkeys(form or ["seen", "role", "to"], junk) for junk in JUNK)]
        # One field at a time, or in a long form a few, so that the rest of it gets past the form's own checks.
        attempts += [form | dict.fromkeys(list(form)[at::6], JUNK[1 + at % 2 * 2]) for at in range(min(6, len(form)))]
        answered |= {undone(browser.post, f"/{page}", data).status_code for data in attempts}
        for junk in ("\0", "9" * 30):
            answered.add(browser.get(f"/{page}", dict.fromkeys(QUERIED, junk)).status_code)
        answered.add(browser.get("/" + re.sub(r"\d+", "9" * 30, page)).status_code)
    assert answered >= {200, 302, 404}
    assert max(answered) < 500


def test_no_route_answers_500(scene, cast):
    client, answered = cast.api(cast.owner), set()
    for method, address, body in scene.routes():
        attempts = [(address, body), (re.sub(r"\d+", "9" * 30, address), body)]
        attempts += [(f"{address}?limit={junk}&offset={junk}&pool={junk}", body) for junk in ("-1", "9" * 30, "%00")]
        attempts += [(f"{address}?offset={'9' * 30}", body)]
        if body:
            attempts += [(address, whole) for whole in ("", "[]", "7", "null", b"\xff", "[" * 5000)]
            attempts += [(address, body | {name: junk}) for name in body for junk in JSON_JUNK]
        for path, data in attempts:
            response = undone(client, method, path, data)
            answered.add(response.status_code)
            assert response.status_code < 400 or isinstance(response.json()["detail"], str), (path, data)
    assert answered >= {200, 201, 404, 422}
    assert max(answered) < 500


def test_what_people_type_stays_text(scene, cast):
    for model in ("Club", "Player", "Competition", "User", "Team", "Venue", "League", "Season", "Series"):
        apps.get_model("tournaments", model).objects.update(name='"><script>alert(1)</script>')
    browser = cast.browser(cast.owner)
    views = [
        f"competitions/{scene.values['competitions'][2]}/?view={view}" for view in ("table", "cross-table", "entries")
    ]
    for page in (*scene.pages(), *views):
        response = browser.get(f"/{page}")
        assert b"<script>alert" not in response.content or "attachment" in response["Content-Disposition"], page
        assert "default-src 'self'" in response.headers["Content-Security-Policy"].split("; ")
