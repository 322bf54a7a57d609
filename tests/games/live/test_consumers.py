"""Tests of a table's socket on a real server."""

import json
import uuid
from socket import create_connection

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect


class Person:
    """A browser that has signed up through the real form, and keeps its cookies."""

    def __init__(self, site):
        self.site, self.http = site, httpx.Client(base_url=site.url, timeout=60)
        self.post("/account/sign-up/", name="Sam", username=uuid.uuid4().hex[:12], password1="a long phrase")

    def post(self, path, **form):
        self.http.get("/account/sign-in/", follow_redirects=True)
        return self.http.post(path, data=form | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]})

    def socket(self, table, **options):
        cookie = {"Cookie": f"sessionid={self.http.cookies['sessionid']}"}
        return open_socket(self.site, table, **{"origin": self.site.url, "additional_headers": cookie} | options)


def open_socket(site, table, **options):
    return connect(f"{site.url.replace('http', 'ws')}/ws{table.rstrip('/')}", proxy=None, **options)


def until(socket, wanted):
    while not wanted(frame := json.loads(socket.recv(timeout=30))):
        pass
    return frame


def refusal(socket, message):
    socket.send(message if isinstance(message, str | bytes) else json.dumps(message))
    return until(socket, lambda frame: frame["type"] == "refused")["reason"]


def my_turn(frame):
    return frame.get("you") and frame["you"]["legal"]


@pytest.fixture(scope="module")
def host(site):
    return Person(site)


@pytest.fixture
def table(host):
    return host.post("/play/", preset="all-fours", layout="2", seat_1="club").headers["Location"]


def test_bad_messages_get_a_reason_and_the_game_goes_on(host, table):
    with host.socket(table) as socket:
        frame = until(socket, my_turn)
        move = {"type": "move", "move": frame["move"], "action": frame["you"]["legal"][0]}
        for malformed in ("", "[]", b"\xff", {"type": "cheat"}, move | {"move": "1"}, move | {"action": None}):
            assert "not understood" in refusal(socket, malformed)
        assert "It is time to" in refusal(socket, move | {"action": "bid 4"})
        assert "moved on" in refusal(socket, move | {"move": 10**30})
        assert "no such seat" in refusal(socket, {"type": "sit", "seat": -1})
        socket.send(json.dumps({"type": "sync"}))
        assert until(socket, my_turn)["revision"] == frame["revision"]
        socket.send(json.dumps(move))
        assert "moved on" in refusal(socket, move)


def test_others_see_no_hand_and_cannot_act(site, host, table):
    with host.socket(table) as own, Person(site).socket(table) as stranger, open_socket(site, table) as visitor:
        frame = until(own, my_turn)
        move = {"type": "move", "move": frame["move"], "action": frame["you"]["legal"][0]}
        for socket, reason in ((stranger, "do not have a seat"), (visitor, "Sign in first")):
            seen = until(socket, lambda other: "you" in other and other["move"] == frame["move"])
            assert seen["you"] is None
            assert not any(f'"{card}"' in json.dumps(seen) for card in set(frame["you"]["cards"]) - {*seen["turned"]})
            assert reason in refusal(socket, move)


def test_cookies_count_only_from_the_sites_own_origin(host, table):
    for origin in ("http://127.0.0.1:1", "https://elsewhere.example", "null"):
        with pytest.raises(InvalidStatus):
            host.socket(table, origin=origin)
    with host.socket(table, origin=None) as socket:
        assert json.loads(socket.recv(timeout=30))["you"] is None


def test_a_socket_is_refused_under_a_name_that_is_not_the_sites(site, table):
    def open_as(name):
        line = create_connection(("127.0.0.1", httpx.URL(site.url).port))
        return connect(f"ws://{name}/ws{table.rstrip('/')}", sock=line, origin=f"http://{name}")

    with open_as("localhost") as socket:
        assert json.loads(socket.recv(timeout=30))["type"] == "table"
    with pytest.raises(InvalidStatus):
        open_as("elsewhere.example")


@pytest.mark.parametrize("path", ["/tables/nothinghere/", "/elsewhere"])
def test_an_unknown_table_is_closed_for_good(site, path):
    with open_socket(site, path) as socket:
        assert json.loads(socket.recv(timeout=30))["type"] == "refused"
        with pytest.raises(ConnectionClosed, match="4404"):
            socket.recv(timeout=30)


def test_an_oversized_message_closes_only_its_own_socket(host, table):
    with host.socket(table) as first, host.socket(table) as second:
        first.send("x" * 10_000)
        with pytest.raises(ConnectionClosed, match="1009"):
            until(first, lambda frame: False)
        assert until(second, my_turn)["you"]["seat"] == 0


def test_a_flood_closes_only_its_own_socket(host, table):
    with host.socket(table) as flooding, host.socket(table) as quiet:
        frame = until(quiet, my_turn)
        with pytest.raises(ConnectionClosed, match="4429"):  # noqa: PT012 - it may close at any point of the flood
            for _ in range(300):
                flooding.send("{}")
            until(flooding, lambda frame: False)
        quiet.send(json.dumps({"type": "move", "move": frame["move"], "action": frame["you"]["legal"][0]}))
        assert until(quiet, lambda later: later.get("move", 0) > frame["move"])["events"]


def test_a_seat_is_connected_while_any_of_its_tabs_is(site, host, table):
    def connected(socket):
        return until(socket, lambda frame: frame["type"] == "presence")["connected"]

    with host.socket(table) as first:
        assert connected(first) == [0]
        with open_socket(site, table) as watcher:
            assert connected(watcher) == [0]
            with host.socket(table) as second:
                assert connected(second) == [0]
            watcher.send(json.dumps({"type": "sync"}))
            assert connected(watcher) == [0]
            first.close()
            assert connected(watcher) == []


def test_the_first_deal_waits_for_everyone_and_a_timed_game_is_held_while_nobody_is_connected(site, host):
    def awaiting(*seats):
        return lambda frame: "seats" in frame and [seat["awaited"] for seat in frame["seats"]] == list(seats)

    table = host.post("/play/", preset="all-fours", layout="2", seat_1="open", clock="30+120").headers["Location"]
    with open_socket(site, table) as watcher:
        with host.socket(table):
            until(watcher, awaiting(False, True))
        until(watcher, awaiting(True, True))
        with Person(site).socket(table) as friend, host.socket(f"{table.rstrip('/')}?idle=true") as idle:
            until(idle, lambda frame: frame["type"] == "history")
            friend.send(json.dumps({"type": "sit", "seat": 1}))
            assert until(watcher, awaiting(True, False))["state"] == "waiting"
            idle.send(json.dumps({"type": "sync"}))
            assert until(watcher, lambda frame: frame.get("move") == 1)["seconds_left"] > 100
        assert until(watcher, lambda frame: frame.get("held"))["seconds_left"] is None
        with host.socket(table) as back:
            assert until(back, lambda frame: frame["type"] == "table")["seconds_left"] > 150


def test_a_spectators_chat_never_reaches_a_player(site, host, table):
    def chat(socket):
        return until(socket, lambda frame: frame["type"] == "chat")["text"]

    with host.socket(table) as player, Person(site).socket(table) as watcher:
        watcher.send(json.dumps({"type": "chat", "text": "Beg!"}))
        assert chat(watcher) == "Beg!"
        player.send(json.dumps({"type": "chat", "text": "Hello"}))
        assert (chat(watcher), chat(player)) == ("Hello", "Hello")
    with host.socket(table) as player:
        assert [line["text"] for line in until(player, lambda frame: frame["type"] == "history")["chat"]] == ["Hello"]
