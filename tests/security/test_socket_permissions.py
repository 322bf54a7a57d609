"""Who may open each socket and send each message, according to permissions.txt, and the limits on connecting."""

import json
import re

import pytest

from core import rate_limits
from tests.games.scenes import current_state, host_casual_table
from tests.security.routes import PEOPLE, declared_routes
from tests.security.scene import Scene, rows_in
from tests.security.test_rate_limits import lower
from tournaments.accounts import credentials, socket_access
from tournaments.models import Club, Membership

FORBIDDEN = re.compile("Sign in|Only members|do not have a seat")
SOCKETS = {route.path: route for route in declared_routes("socket")}


def table_and_message(scene, kind):
    """Create a table of the captain's where this kind of message is valid. Return it, with the message's fields."""
    if kind in ("sit", "seat-bot", "leave"):
        return scene.table(["open"]), {"sit": {"seat": 1}}.get(kind, {})
    table = scene.table(["easy"])
    scene.cast.tasks.run(only=["games.take_turn"])
    state = current_state(table)
    number, action = state.table.move_number, str(state.game.legal_actions()[0])
    fields = {"move": {"move": number, "action": action}, "ready": {"move": number}, "resign": {"game": 1}}
    return table, (fields | {"hint": {"move": number}, "chat": {"text": "Hello"}}).get(kind, {})


def stored():
    return [rows_in(f"games_{table}") for table in ("seat", "move", "game", "chatline")]


@pytest.mark.slow
@pytest.mark.parametrize("public", [True, False], ids=["public", "private"])
def test_each_person_may_open_and_send_what_is_stated_and_no_more(cast, wire, public):
    scene, route = Scene(cast), SOCKETS["/ws/tables/{code}"]
    Club.objects.update(is_public=public)
    watchers = [person for person in PEOPLE if route.admits("OPEN", person, public)]
    for person in PEOPLE:
        with wire(scene.address(route), scene.client(person)) as socket:
            first = socket.frame()
            assert first["type"] == ("table" if person in watchers else "refused"), person
            assert bool(first.get("you")) == (person == "captain")
            assert person in watchers or socket.frame()["code"] in (4403, 4404)
        with wire(f"/ws/changes?clubs={cast.club.pk}", scene.client(person)) as socket:
            # A private link's page updates live too. Its socket learns only that something has changed.
            may = SOCKETS["/ws/changes"].admits("OPEN", person, public) or person == "link holder"
            assert (socket.frame()["revision"] > 0) == may, person

    for kind in sorted(set(route.methods) - {"OPEN"}):
        table, fields = table_and_message(scene, kind)
        for person in sorted(watchers, key=lambda who: (route.admits(kind, who, public), who == "captain")):
            before = stored()
            with wire(f"/ws/tables/{table.code}", scene.client(person)) as socket:
                reason = socket.refusal(json.dumps({"type": kind, **fields}))
            if route.admits(kind, person, public):
                assert reason is None or (kind, reason) == ("sit", "The game has begun."), (kind, person)
            else:
                assert FORBIDDEN.search(reason or ""), (kind, person)
                assert stored() == before, (kind, person)


def test_a_socket_that_missed_a_revocation_is_closed_when_its_access_is_next_checked(cast, wire, monkeypatch):
    table = host_casual_table(cast.owner, ["open"], club=cast.club)
    Club.objects.update(is_public=False)
    monkeypatch.setattr(socket_access, "TRUST_SECONDS", 0)
    with wire(f"/ws/tables/{table.code}", cast.browser(cast.member)) as socket:
        assert socket.refusal('{"type": "chat", "text": "Hello"}') is None
        Membership.objects.filter(user=cast.member).delete()
        socket.send('{"type": "chat", "text": "Still here"}')
        while (frame := socket.frame())["type"] != "closed":
            assert frame.get("text") != "Still here"
        assert frame["code"] == 4401
    assert table.chat.count() == 1


def test_connections_are_limited_by_account_or_else_by_address(cast, wire, monkeypatch):
    def first_frame(user):
        headers = {"Authorization": f"Bearer {credentials.issue_token(user)}"} if user else {}
        with wire("/ws/changes", **headers) as socket:
            frame = socket.frame()
            assert frame["type"] != "refused" or (socket.frame()["code"], frame["retry_after"] > 0) == (4429, True)
        return frame["type"]

    lower(monkeypatch, rate_limits, "CONNECTIONS", 1)
    lower(monkeypatch, rate_limits, "ANONYMOUS_CONNECTIONS", 1)
    people = (None, None, cast.member, cast.member, cast.scorer)
    assert [first_frame(who) for who in people] == ["revision", "refused", "revision", "refused", "revision"]
