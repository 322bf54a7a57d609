"""Nobody outside a private club can tell its addresses from addresses at which there is nothing."""

import re
from urllib.parse import quote

import pytest
from django.test import Client

from tests.security.routes import declared_routes
from tests.security.scene import Scene
from tournaments.models import Club

UNKNOWN = {"slug": "no-such-club", "code": "nosuchtable"}


def test_a_signed_out_member_signs_in_and_arrives(cast):
    Club.objects.update(is_public=False)
    cast.member.set_password("a long phrase")
    cast.member.save()
    browser, path = Client(), "/clubs/red-lion/players/?name=a&page=1"
    page = browser.get(path)
    assert page.status_code == 404
    sign_in = re.search(r'class="button primary" href="([^"]+)">Sign in', page.text)[1]
    arrived = browser.post(sign_in, {"login": "member", "password": "a long phrase"}, follow=True)
    assert (arrived.status_code, arrived.redirect_chain) == (200, [(path, 302)])
    assert "Sign in" not in cast.browser(cast.outsider).get(path).text


def test_a_script_that_has_lost_its_sign_in_is_told_so(cast):
    Club.objects.update(is_public=False)
    script = Client(headers={"X-Requested-With": "fetch"})
    private, unknown = (script.get(f"/clubs/{slug}/") for slug in ("red-lion", "nowhere"))
    assert (private.status_code, private.json()) == (unknown.status_code, unknown.json())
    assert private.status_code == 401


def what_is_told(scene, person, route, method, address):
    """Return all of an answer but the address itself and the tokens that differ each time."""
    answer = scene.ask(person, method, address, scene.bodies.get(f"{method} {route.path.removeprefix('/api/v1')}"))
    told = f"{answer.status_code} {answer.get('Location')} {answer.text}"
    return re.sub(r'value="[\w-]{20,}"', "", told.replace(quote(address), "").replace(address, ""))


@pytest.mark.slow
def test_every_route_answers_for_a_private_club_as_it_does_for_nothing(cast):
    scene, leaks, tried = Scene(cast), [], 0
    Club.objects.update(is_public=False)
    for route in (*declared_routes("page"), *declared_routes("api")):
        if (
            not (blanks := scene.blanks(route))
            or blanks[0] == "name"
            or set(route.methods.values()) & {"link", "nobody"}
        ):
            continue
        first = re.search(r"\{(\w+)}", route.path)[1]
        addresses = scene.address(route), scene.address(route, **{blanks[0]: UNKNOWN.get(first, 987654)})
        for method in route.methods:
            for person in ("visitor", "other organiser") if route.kind == "page" else ("other organiser",):
                tried += 1
                if len({what_is_told(scene, person, route, method, address) for address in addresses}) > 1:
                    leaks.append(f"{method} {route.path} as {person}")
    assert tried > 300
    assert not leaks, "\n".join(leaks)
