"""Every page, API route and socket, used by every kind of person, against permissions.txt."""

import pytest
from django.test import Client
from django.urls import resolve

from tests.security import routes
from tests.security.routes import PEOPLE, STRANGERS, declared_routes
from tests.security.scene import EMAIL, PHONE, STRANGERS_PHONE, Scene
from tournaments.models import Club

USUAL = ["visitor", "other organiser", "member", "captain", "organiser"]


def test_every_route_has_a_stated_permission():
    lines = {route.path: route for route in declared_routes()}
    assert set(routes.paths()) == set(lines), "give it a line in tests/security/permissions.txt"
    assert len(lines) == len(declared_routes())
    assert {route.path: set(route.methods) for route in declared_routes("api")} == routes.api_methods()
    assert set(lines["/ws/tables/{code}"].methods) == {"OPEN", *routes.message_types()}


def is_refusal(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/account/sign-in/")


def who_to_try(route, method, public):
    """Return the people to try on a route, as those it should admit and those it should refuse.

    Rendering a page is slow, so the people outside USUAL are tried as admitted only where the route's line names them.
    A private club differs only for strangers, so one admitted person is enough there.
    """
    admitted = [person for person in PEOPLE if route.admits(method, person, public)]
    refused = [person for person in PEOPLE if person not in admitted]
    if not public:
        return admitted[:1], [person for person in refused if person in STRANGERS]
    return [person for person in admitted if person in USUAL or person in route.methods[method]], refused


def wrong_answers(scene, route, method, public):
    address, body = scene.address(route), scene.body(route, method)
    admitted, refused = who_to_try(route, method, public)
    answers = {person: scene.ask(person, method, address, body) for person in (*admitted, *refused)}
    # Someone who may only read a page can get it back, with 200, after posting its form. That counts as a refusal only
    # if the same form stored something for an admitted person.
    valid_form = route.kind == "page" and "GET" in route.methods and any(answers[who].stored for who in admitted)
    for person, answer in answers.items():
        status = answer.status_code
        if answer.stored and (method == "GET" or person not in admitted):
            yield f"{person} changed {answer.stored}"
        if person in admitted:
            if is_refusal(answer) or status == 405:
                yield f"{person} was refused with {status}"
        elif person == "other organiser" and not public:
            if status != 404:
                yield f"{person} got {status}, and so knows that it is there"
        elif not is_refusal(answer) and not (valid_form and route.admits("GET", person, public)):
            yield f"{person} got {status}"
        if route.methods[method] != "link":
            # A refused form shows the name that was typed into it.
            hidden = [text for text in secrets(scene, person, public) if text != (body or {}).get("name")]
            yield from (f"{person} was shown {text}" for text in hidden if shows(answer, text))


def secrets(scene, person, public):
    if person not in ("organiser", "owner"):
        yield from ("/join/", scene.rows["invitation"], STRANGERS_PHONE)
        if person != "captain":
            yield from (EMAIL, PHONE, scene.rows["token"])
    if person in STRANGERS and not public:
        yield from ("Red Lion", scene.rows["feed"], str(scene.captain))


def shows(response, text):
    return text.encode() in response.content or text in response.get("Location", "")


@pytest.mark.slow
@pytest.mark.parametrize("public", [True, False], ids=["public", "private"])
def test_each_person_may_do_what_is_stated_and_no_more(cast, public):
    scene = Scene(cast)
    Club.objects.update(is_public=public)
    faults = [
        f"{method} {route.path}: {fault}"
        for route in (*declared_routes("page"), *declared_routes("api"))
        for method in route.methods
        for fault in wrong_answers(scene, route, method, public)
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_there_is_no_way_round_what_is_stated(cast):
    """Try undeclared methods, forged links, forms posted from another site, and a cookie in place of a token."""
    scene, faults = Scene(cast), []
    Club.objects.update(is_public=False)
    from_elsewhere = Client(enforce_csrf_checks=True)
    from_elsewhere.force_login(cast.owner)
    for route in declared_routes("page"):
        address = scene.address(route)
        if "GET" not in route.methods and scene.ask("owner", "GET", address).status_code != 405:
            faults.append(f"GET {route.path} is not stated")
        if "POST" not in route.methods:
            if scene.ask("owner", "POST", address, scene.body(route, "POST")).stored:
                faults.append(f"POST {route.path} is not stated")
            if not route.admits("GET", "other organiser", public=False):
                assert scene.ask("other organiser", "POST", address).status_code in (404, 405), route.path
        elif from_elsewhere.post(address).status_code != 403:
            assert resolve(address).url_name == "unsubscribe"
        for method in (method for method, who in route.methods.items() if who == "link"):
            name = scene.blanks(route)[0]
            forged = scene.address(route, **{name: scene.rows[name][:-4] + "AAAA"})
            assert scene.ask("owner", method, forged).status_code == 404, route.path
    assert not faults, "\n".join(faults)
    assert from_elsewhere.get("/api/v1/clubs/red-lion").status_code == 401
