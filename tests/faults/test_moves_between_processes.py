"""Tests that no move is lost or made twice when web processes race, or when one dies as it makes a move."""

import json
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from tests.faults.tournament import sql
from tests.games.live.test_consumers import Person, open_socket, until
from tests.support.databases import ROOT
from tests.support.sites import FAST, ONE_PROCESS, Site

pytestmark = pytest.mark.slow

TWO_WEBS = {"web": ["web"], "web-2": ["web"], "worker": ["worker"]}


def connect(url, person, table):
    cookie = {"Cookie": f"sessionid={person.http.cookies['sessionid']}"}
    return open_socket(SimpleNamespace(url=url), table, origin=url, additional_headers=cookie, max_queue=None)


def seat_two(site, **form):
    """Sign two people up and seat them at a new table. Return them in the order of their seats, and the table."""
    host, guest = Person(site), Person(site)
    table = host.post("/play/", layout="2", seat_1="open", **form).headers["Location"]
    with host.socket(table), guest.socket(table) as socket:
        socket.send(json.dumps({"type": "sit", "seat": 1}))
        until(socket, lambda frame: frame.get("move") == 1)
    return [host, guest], table


def frame_at(socket, move):
    return until(socket, lambda frame: frame["type"] == "table" and frame["move"] == move)


def send_move(socket, move, action):
    socket.send(json.dumps({"type": "move", "move": move, "action": action}))


def stored_moves(site):
    return sql(site, "SELECT number, text FROM games_move WHERE seat IS NOT NULL ORDER BY number")


def test_of_two_moves_sent_to_two_processes_at_once_exactly_one_is_made(servers, tmp_path):
    with Site(tmp_path, services=servers, **FAST) as site, ExitStack() as sockets:
        site.start(roles=TWO_WEBS)
        people, table = seat_two(site, preset="all-fours")
        tabs = [[sockets.enter_context(connect(url, each, table)) for url in site.urls.values()] for each in people]
        watcher = sockets.enter_context(open_socket(site, table, max_queue=None))
        number, made = 1, []
        while (seat := frame_at(watcher, number)["to_act"]) is not None:
            for tab in tabs[seat]:
                tab.send(json.dumps({"type": "sync"}))
            first, second = (frame_at(tab, number)["you"]["legal"] for tab in tabs[seat])
            actions = first[0], second[-1]
            for tab, action in zip(tabs[seat], actions, strict=True):
                send_move(tab, number, action)
            for tab in tabs[seat]:
                tab.send("{}")  # This is always refused, which shows that the move before it has been handled.
            refusals = [until(tab, lambda frame: frame["type"] == "refused") for tab in tabs[seat]]
            (winner,) = (index for index, refusal in enumerate(refusals) if "about" not in refusal)
            assert refusals[1 - winner]["reason"] in ("The game has moved on since then.", "This game is over.")
            until(tabs[seat][1 - winner], lambda frame: frame["type"] == "refused")
            number += 1
            made.append((number, actions[winner]))
        assert stored_moves(site) == made != []
    assert "Traceback" not in site.log, site.log


def test_a_move_outlives_a_process_that_is_killed_between_its_commit_and_its_broadcast(either_database, tmp_path):
    with Site(tmp_path, PYTHONPATH=str(ROOT), **FAST) as site:
        site.launcher = (sys.executable, "-m", "tests.faults.die_before_broadcast")
        site.start(roles=TWO_WEBS if site.split else ONE_PROCESS)
        site.launcher, doomed, other_url = (), next(iter(site.urls)), list(site.urls.values())[-1]
        people, table = seat_two(site, preset="all-fours")
        with open_socket(SimpleNamespace(url=other_url), table) as watcher:
            before = frame_at(watcher, 1)
            mover = people[before["to_act"]]
            with mover.socket(table) as socket:
                frame_at(socket, 1)
                send_move(socket, 1, "stand")
                with pytest.raises(ConnectionClosed):
                    frame_at(socket, 2)
            assert stored_moves(site) == [(2, "stand")]
            if site.split:
                watcher.send(json.dumps({"type": "sync", "revision": before["revision"]}))
                assert frame_at(watcher, 2)["events"] == []

        site.processes[doomed].wait(30)
        site.revive(doomed)
        with mover.socket(table) as socket:
            follower = people[frame_at(socket, 2)["to_act"]]
            send_move(socket, 1, "stand")
            assert "moved on" in until(socket, lambda frame: frame["type"] == "refused")["reason"]
        with follower.socket(table) as socket:
            action = frame_at(socket, 2)["you"]["legal"][0]
            send_move(socket, 2, action)
            frame_at(socket, 3)
        assert stored_moves(site) == [(2, "stand"), (3, action)]
    assert "Traceback" not in site.log, site.log
