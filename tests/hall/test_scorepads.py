import json

from tests.cast import at_once, matches_of
from tests.hall.scenes import under_way
from tournaments.hall import scorepads
from tournaments.models import Result
from tournaments.results.score import dashed


def test_taps_count_once_however_often_they_are_sent_and_undo_reopens_a_game(cast):
    (match,) = matches_of(under_way(cast, cast.players("AB"), 1, house_rules={"target": 3}))

    def send(*taps):
        return scorepads.send(cast.scorer, match, 1, json.dumps(taps).encode())

    first = {"id": "a", "count": {"high": 0, "low": 1, "jack": 1, "game": 0}}
    at_once(*[lambda: send(first)] * 2)
    state = send(
        first,
        {"id": "b", "count": {"high": 1, "low": 0, "game": 0}},
        {"id": "c", "point": {"kind": "penalty", "side": 0}},
    )
    assert (state["lines"][-1]["call"], len(state["lines"]), len(state["refused"])) == ("Game 1 to B, 2–3", 2, 1)
    assert send({"id": "d", "undo": "a"})["refused"] == ["That was not undone, because it is not the last entry."]
    assert send({"id": "e", "undo": "b"}, {"id": "f", "point": {"kind": "penalty", "side": 0}})["scores"] == (3, 2)
    scorepads.submit(cast.scorer, match)
    assert [side.points for side in Result.objects.get().sides.all()] == [3, 2]


def test_two_phones_cannot_count_the_same_hand_unawares(cast):
    (match,) = matches_of(under_way(cast, cast.players("AB"), 1, preset="pitch"))

    def send(tap_id, phone, after=None):
        tap = {"id": tap_id, "phone": phone, "after": after, "count": {"bidder": 1, "bid": 3, "high": 0, "low": 0}}
        return scorepads.send(cast.scorer, match, 1, json.dumps([tap]).encode())

    assert send("a", "one")["lines"][0]["text"].startswith("B: bid 3, ")
    assert (send("b", "two")["scores"], len(send("b", "two")["refused"])) == ((2, -3), 1)
    assert send("c", "two", after="a")["scores"] == (4, -6)
    assert (dashed([4, -6]), dashed([4, 6])) == ("4 to −6", "4–6")
