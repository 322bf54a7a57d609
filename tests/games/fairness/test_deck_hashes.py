"""Tests that a deck's hash is shown from the deal, and its salt only with the replay."""

import hashlib
import json

import engine
from games.models import Move, Table
from games.play import endings
from games.play.participants import Person
from games.tables import seats
from tests.games.scenes import current_state, divert_broadcasts, frame_seen_by, host_casual_table, move


def test_the_replay_gives_the_salt_and_deck_of_the_hash_that_was_shown_throughout_the_hand(
    cast, two_people, monkeypatch
):
    table = two_people[0]
    divert_broadcasts(monkeypatch, (sent := []).append)
    shown = [frame_seen_by(None, table)["commitment"]]
    while current_state(table).to_act:
        move(table)
    assert {json.dumps(json.loads(message["shared"])["commitment"]) for message in sent} == {json.dumps(shown[0])}
    for user in two_people[1:]:
        seats.ask_for_next_deal(table.pk, Person(user), current_state(table).table.move_number)
    cast.tasks.run()
    shown.append(frame_seen_by(cast.owner, table)["commitment"])
    visitor, address = cast.browser(None), f"/tables/{table.code}/games/1/hands/%s.json"
    assert visitor.get(address % 1).status_code == 404

    endings.resign(table.pk, Person(cast.owner), 1)
    for number, seen in enumerate(shown, 1):
        deal = visitor.get(address % number).json()["deal"]
        assert seen == {"move": deal["move"], "hash": deal["hash"]}
        assert hashlib.sha256(f"{deal['salt']} {deal['deck']}".encode()).hexdigest() == seen["hash"]
        assert deal["deck"] == Move.objects.get(number=seen["move"]).text
        assert len(deal["salt"]) == 32
        assert deal["salt"] not in str(sent)
    assert [visitor.get(address % number).status_code for number in (0, 3)] == [404, 404]


def test_tables_with_the_same_deck_show_different_hashes(cast):
    tables = [host_casual_table(user, ["easy"]) for user in (cast.owner, cast.member)]
    Table.objects.update(set_deals=[{"deck": " ".join(engine.PACK), "dealer": 1}])
    cast.tasks.run()
    first, second = (frame_seen_by(None, table)["commitment"]["hash"] for table in tables)
    assert first != second


def test_a_hand_that_was_dealt_without_a_hash_plays_on_and_replays(cast, two_people):
    table = two_people[0]
    Table.objects.update(deck_hash="")
    Move.objects.update(salt="", deck_hash="")
    move(table)
    assert frame_seen_by(cast.owner, table)["commitment"] is None
    endings.resign(table.pk, Person(cast.owner), 1)
    hand = cast.browser(None).get(f"/tables/{table.code}/games/1/hands/1.json").json()
    assert (len(hand["steps"]), hand["deal"]["salt"], hand["deal"]["hash"]) == (2, None, None)
