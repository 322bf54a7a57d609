"""Tests opening a live table through the API."""

from games.models import Table
from tests.games.scenes import current_state


def test_a_table_has_the_seats_and_rules_that_were_asked_for(cast):
    body = {"preset": "pitch", "house_rules": {"target": 5}, "seats": ["easy", "open", "me"], "turn_seconds": 20}
    answer = cast.api(cast.member)("POST", "/tables", body)
    made = answer.json()
    state = current_state(Table.objects.get(pk=made["id"], code=made["code"]))
    assert (answer.status_code, made["seat"], made["url"].endswith(f"/tables/{made['code']}/")) == (201, 2, True)
    assert [(seat.bot, seat.is_open, seat.user) for seat in state.seats] == [
        ("easy", False, None),
        ("", True, None),
        ("", False, cast.member),
    ]
    assert (state.game.rules.players, state.game.rules.target, state.table.turn_seconds) == (3, 5, 20)


def test_a_table_of_bots_plays_by_itself(cast):
    body = {"preset": "all-fours", "house_rules": {"target": 1}, "seats": ["easy", "club"]}
    assert cast.api(cast.member).ok("POST", "/tables", body)["seat"] is None
    cast.tasks.run()
    assert Table.objects.get().winner in (0, 1)


def test_an_impossible_table_is_refused_with_the_field_at_fault(cast):
    api = cast.api(cast.member)
    for change, field in [
        ({"preset": "poker"}, "preset"),
        ({"preset": "partnership"}, "players"),
        ({"seats": ["me"]}, "seats"),
        ({"seats": ["me", "me"]}, "seats"),
        ({"seats": ["me", "genius"]}, "seats.1"),
        ({"house_rules": {"players": 4}}, "seats"),
        ({"house_rules": {"target": 0}}, "target"),
        ({"turn_seconds": 1}, "turn_seconds"),
    ]:
        answer = api("POST", "/tables", {"preset": "all-fours", "seats": ["me", "easy"]} | change)
        assert (answer.status_code, answer.json()["detail"].partition(":")[0]) == (422, field)
    assert not Table.objects.exists()
