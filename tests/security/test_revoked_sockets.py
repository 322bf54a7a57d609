"""Tests that taking access away closes the sockets that relied on it, in every web process."""

import json

import pytest

from tests.security.browsers import PASSWORD, Browser, open_socket, read_close_reason, read_until


class Club:
    def __init__(self, one, other):
        self.owner = Browser(one, other).sign_up()
        self.path = self.owner.submit("/found-a-club/", name="Crown", time_zone="UTC", is_public="on")
        self.table = self.owner.submit(f"{self.path}play/", preset="all-fours", layout="2", seat_1="open")
        self.changes = "/changes?clubs=" + self.owner.find(self.path, r'(?<=data-clubs=")\d+')

    def make_private(self):
        self.owner.submit(f"{self.path}settings/", name="Crown", time_zone="UTC")


@pytest.fixture(scope="module")
def club(webs):
    club = Club(*webs[1:])
    club.make_private()
    return club


@pytest.fixture
def member(webs, club):
    return Browser(*webs[1:]).sign_up(club.owner.find(f"{club.path}members/", r"/join/[\w.-]+/"))


def admitted(socket):
    assert json.loads(socket.recv(timeout=30))["type"] in ("table", "revision")
    return socket


def still_open(socket):
    socket.send(json.dumps({"type": "chat", "text": "Still here"}))
    return read_until(socket, "chat")["text"] == "Still here"


def test_signing_out_closes_that_browsers_sockets_and_no_other(webs, club, member):
    phone = Browser(*webs[1:]).sign_in(member.username)
    with member.socket(club.table) as table, member.socket(club.changes) as changes, phone.socket(club.table) as other:
        for socket in (table, changes, other):
            admitted(socket)
        member.submit("/account/sign-out/")
        for socket in (table, changes):
            assert read_close_reason(socket) == (
                "Your sign-in ended: you signed out, the password was changed, or the account was closed.",
                4401,
            )
        assert still_open(other)


@pytest.mark.slow
def test_a_new_password_closes_the_sockets_of_other_browsers(webs, club, member):
    with Browser(*webs[1:]).sign_in(member.username).socket(club.table) as socket:
        admitted(socket)
        member.submit(
            "/account/password/", oldpassword=PASSWORD, password1="another phrase", password2="another phrase"
        )
        assert read_close_reason(socket)[1] == 4401
    with member.socket(club.table) as socket:
        assert still_open(socket)


@pytest.mark.slow
def test_leaving_a_private_club_closes_even_a_seat_at_its_table(club, member):
    table = member.submit(f"{club.path}play/", preset="all-fours", layout="2", seat_1="open")
    with member.socket(table) as seated, member.socket(club.changes) as changes, club.owner.socket(table) as owner:
        for socket in (seated, changes, owner):
            admitted(socket)
        member.submit(member.find(f"{club.path}members/", r"/clubs/[\w-]+/members/\d+/remove/"))
        for socket in (seated, changes):
            assert read_close_reason(socket) == (
                "That page’s club is private and you are not a member, or it has closed.",
                4401,
            )
        assert still_open(owner)
    with member.socket(table) as again:
        assert read_close_reason(again)[1] == 4404
    assert table not in member.http.get("/lobby/").text


@pytest.mark.slow
def test_a_club_that_turns_private_loses_its_spectators(webs):
    club, visitor = Club(*webs[1:]), Browser(*webs[1:])
    with visitor.socket(club.table) as table, visitor.socket(club.changes) as changes:
        admitted(table), admitted(changes)
        club.make_private()
        assert read_close_reason(table)[1] == read_close_reason(changes)[1] == 4401


@pytest.mark.slow
def test_replacing_a_private_link_closes_its_sockets(webs, club):
    club.owner.submit(f"{club.path}players/", name="Zed")
    page = club.owner.find(f"{club.path}players/", r'/players/\d+/(?=">Zed)') + "link/"
    holder = Browser(*webs[1:])
    assert holder.http.get(club.owner.find(page, r"/me/[\w.-]+/")).status_code == 200
    with holder.socket(club.changes) as socket:
        assert read_until(socket, "revision")["revision"] > 0
        club.owner.submit(page)
        assert read_close_reason(socket) == (
            "Your private link no longer opens that page. Ask an organiser for a new one.",
            4401,
        )


@pytest.mark.slow
def test_a_revoked_token_is_closed_and_refused(webs, club, member):
    site, one, other = webs
    token = site.run("token", member.username).stdout.strip()
    bearer = {"Authorization": f"Bearer {token}"}
    with open_socket(other, club.table, additional_headers=bearer) as socket:
        admitted(socket)
        assert site.run("token", member.username, "--revoke", token).stdout.startswith("Revoked 1 token of")
        if not site.split:  # A command cannot reach an embedded server, which finds out at the next heartbeat.
            socket.send(json.dumps({"type": "sync"}))
        assert read_close_reason(socket) == ("That token is not valid, or has been revoked.", 4401)
    with open_socket(one, club.table, additional_headers=bearer) as socket:
        assert read_close_reason(socket)[1] == 4401
    assert member.http.get(f"/api/v1{club.path}players", headers=bearer).status_code == 401
