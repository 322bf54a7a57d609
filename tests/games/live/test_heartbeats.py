"""Tests of checking heartbeats in batches: what that costs, and that it misses nothing which a full check finds."""

import json
from datetime import timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone

from games.live import consumers, heartbeats, presence
from games.models import Visit
from games.play import moves
from games.play.participants import Person
from tests.games.scenes import divert_broadcasts
from tournaments.accounts import credentials, socket_access
from tournaments.models import ApiToken, Club, Membership, Player, User


@pytest.fixture(autouse=True)
def no_wait_between_batches(monkeypatch):
    monkeypatch.setattr(heartbeats.batcher, "_interval", 0)


def basis_for(headers, linked=None, club_id=None):
    return socket_access.AccessBasis(headers, *socket_access.authenticate(headers), linked, club_id)


def browser_headers(cast, user):
    return {"origin": "here", "cookie": f"sessionid={cast.browser(user).session.session_key}"}


def send_heartbeat(socket, revision):
    socket.send(json.dumps({"type": "sync", "revision": revision}))


async def wait_for_the_batch():
    await heartbeats.batcher.submit(heartbeats.SocketHeartbeat(0, basis_for({}), None))


def next_frame(socket, kind):
    while (frame := socket.frame())["type"] != kind:
        pass
    return frame


@pytest.mark.parametrize(
    ("change", "still_valid"),
    [
        (lambda: None, {"browser", "token", "link", "visitor"}),
        (lambda: Session.objects.all().delete(), {"token", "link", "visitor"}),
        (lambda: Session.objects.update(expire_date=timezone.now()), {"token", "link", "visitor"}),
        (lambda: Session.objects.update(session_data=SessionStore().encode({})), {"token", "link", "visitor"}),
        (lambda: ApiToken.objects.all().delete(), {"browser", "link", "visitor"}),
        (lambda: User.objects.update(password="new"), {"link", "visitor"}),
        (lambda: User.objects.update(is_active=False), {"link", "visitor"}),
        (lambda: Player.objects.update(private_link_version=9), {"browser", "token", "visitor"}),
        (lambda: Player.objects.update(anonymous=True), {"browser", "token", "visitor"}),
        (lambda: Club.objects.update(is_public=False), {"browser", "token", "link"}),
        (lambda: (Club.objects.update(is_public=False), Membership.objects.all().delete()), {"link"}),
    ],
)
def test_a_change_to_any_row_that_access_was_based_on_is_noticed(cast, change, still_valid):
    bases = {
        "browser": basis_for(browser_headers(cast, cast.member), club_id=cast.club.pk),
        "token": basis_for({"authorization": f"Bearer {credentials.issue_token(cast.scorer)}"}, club_id=cast.club.pk),
        "link": basis_for({}, linked=cast.players("A")[0]),
        "visitor": basis_for({"origin": "here"}, club_id=cast.club.pk),
    }
    change()
    unchanged = socket_access.are_unchanged(list(bases.values()))
    assert {name for name, is_valid in zip(bases, unchanged, strict=True) if is_valid} == still_valid


def test_any_number_of_heartbeats_takes_the_same_few_queries(cast, online_match, django_assert_num_queries):
    table = online_match[1]
    table.refresh_from_db()
    users = cast.owner, cast.member, cast.scorer, cast.outsider
    bases = [basis_for(browser_headers(cast, user), club_id=cast.club.pk) for user in users]
    for count in (1, 4):
        batch = [heartbeats.SocketHeartbeat(table.pk, basis, None) for basis in bases[:count]]
        with django_assert_num_queries(4):
            assert heartbeats.check_heartbeats(batch) == [table.revision] * count


def test_a_batch_renews_live_visits_and_asks_for_a_full_check_if_one_has_expired(online_match):
    table, visit, start = online_match[1], Visit.objects.first(), timezone.now()
    batch = [heartbeats.SocketHeartbeat(table.pk, basis_for({}), visit.key)]
    assert heartbeats.check_heartbeats(batch) != [None]
    assert [each.pk for each in Visit.objects.filter(seen_at__gte=start)] == [visit.pk]
    Visit.objects.update(seen_at=start - Visit.LINGER - timedelta(seconds=1))
    assert heartbeats.check_heartbeats(batch) == [None]


def test_a_heartbeat_repairs_a_lost_broadcast_and_otherwise_reads_no_table(two_people, table_socket, monkeypatch):
    def count_reads(table_id, read=consumers.read_state):
        reads.append(table_id)
        return read(table_id)

    table, to_act, other = two_people
    with table_socket(table, other) as socket:
        revision, reads = socket.first_frame["revision"], []
        monkeypatch.setattr(consumers, "read_state", count_reads)
        send_heartbeat(socket, revision)
        next_frame(socket, "presence")
        socket.run(wait_for_the_batch())
        assert socket.refusal("{}")
        assert reads == []

        divert_broadcasts(monkeypatch, lambda message: None)
        moves.make_move(table.pk, 1, "beg", Person(to_act))
        send_heartbeat(socket, revision)
        assert (next_frame(socket, "table")["move"], next_frame(socket, "history")["move"]) == (2, 2)


def test_a_heartbeat_that_is_checked_in_a_batch_renews_its_seats_presence(two_people, table_socket, monkeypatch):
    table, to_act, _ = two_people
    monkeypatch.setattr(presence, "EXPIRY_SECONDS", 0)
    with table_socket(table, to_act) as socket:
        send_heartbeat(socket, socket.first_frame["revision"])
        assert next_frame(socket, "presence")["connected"] == []
        socket.run(wait_for_the_batch())

        monkeypatch.setattr(presence, "EXPIRY_SECONDS", 60)
        monkeypatch.setattr(consumers, "RENEW_SECONDS", 0)
        send_heartbeat(socket, socket.first_frame["revision"])
        assert [next_frame(socket, "presence")["connected"] for _ in range(2)] == [
            [],
            [socket.first_frame["you"]["seat"]],
        ]


def test_a_heartbeat_closes_a_socket_whose_revocation_was_never_broadcast(two_people, table_socket):
    table, to_act, _ = two_people
    with table_socket(table, to_act) as socket:
        Session.objects.all().delete()
        send_heartbeat(socket, socket.first_frame["revision"])
        assert next_frame(socket, "closed")["code"] == 4401
