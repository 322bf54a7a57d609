"""Running a hall through the API."""

from tests.tournaments.hall.scenes import under_way


def test_a_program_runs_the_desk(cast):
    (ann,), api = cast.players(["Ann Lee"]), cast.api(cast.owner)
    event = cast.draft([cast.players(["No Show", "His Partner"])], entry_kind="pair", preset="trinidad")
    hall = f"/competitions/{event.pk}/hall"
    assert "not being run in a hall" in api("GET", hall).json()["detail"]
    assert api("PUT", hall, {"tables": 0}).json()["detail"] == "tables: Give a number from 1 to 512."
    assert api.ok("PUT", hall, {"tables": 2})["tables_per_match"] == 1

    question = api("POST", f"{hall}/arrivals", {"names": "Bo King & Ann"})
    assert (question.status_code, question.json()["position"]) == (409, 1)
    assert question.json()["candidates"] == [{"id": ann.pk, "name": "Ann Lee"}]
    pair = api.ok("POST", f"{hall}/arrivals", {"names": "Bo King & Ann", "who": [None, ann.pk]})["entry"]
    assert (pair["name"], pair["checked_in"]) == ("Ann Lee & Bo King", True)
    cy, di, _, flo = (
        api.ok("POST", f"{hall}/arrivals", {"names": name})["single"] for name in ("Cy", "Di", "Ed", "Flo")
    )
    assert api.ok("PUT", f"/singles/{cy['id']}/check-in", {"checked_in": False})["checked_in"] is False
    api.ok("DELETE", f"/singles/{di['id']}")
    assert [single["name"] for single in api.ok("POST", f"{hall}/partners")["singles"]] == ["Cy"]
    assert api.ok("PUT", f"/entries/{pair['id']}/pin", {"table": 2})["pinned_table"] == 2

    no_show, _, drawn = api.ok("POST", f"{hall}/close-desk")["entries"]
    assert (no_show["absent"], drawn["absent"], flo["player"] in drawn["players"]) == (True, False, True)
    assert api.ok("PUT", f"/entries/{no_show['id']}/check-in", {"checked_in": True})["absent"] is False
    assert [entry["checked_in"] for entry in cast.api(cast.scorer).ok("GET", f"{hall}/desk")["entries"]] == [True] * 3
    copy = api.ok("POST", f"{hall}/repeat")
    assert api.ok("GET", f"/competitions/{copy['id']}/hall")["tables"] == 2


def test_a_program_runs_the_board(cast):
    main, plate = under_way(cast, cast.players("ABCD"), 1), cast.started(cast.players("XY"))
    api, hall = cast.api(cast.owner), f"/competitions/{main.pk}/hall"
    assert api.ok("PUT", f"{hall}/hold")["held"] is True
    api.ok("PUT", hall, {"tables": 4, "minutes": 30})
    assert api.ok("PUT", f"/competitions/{plate.pk}/hall/sharing", {"event": main.pk})["shared_with"] == [main.pk]
    cast.tasks.run()
    board = api.ok("GET", f"{hall}/board")
    (first,), (other,), (waiting,) = board["calls"], board["other_calls"], board["queue"]
    assert (first["tables"], other["tables"], other["competition"], board["free_tables"]) == (
        [1],
        [2],
        plate.pk,
        [3, 4],
    )

    place = f"/matches/{waiting['match']}/table"
    assert api("PUT", place, {"table": 2, "swap": True}).json()["detail"] == "table: Another match is at table 2."
    assert api.ok("PUT", place, {"table": 4})["queue"] == []
    assert api.ok("PUT", place, {"table": 2, "swap": True})["other_calls"][0]["tables"] == [4]
    assert api("POST", f"{hall}/time", {"matches": [other["match"]]}).status_code == 409
    board = api.ok("POST", f"{hall}/time", {"matches": [first["match"]]})
    assert [call["time_called"] for call in board["calls"]] == [True, False]
    assert board["delays"] == [{"match": first["match"], "reason": "Table 1 is over time"}]
    assert [call["time_called"] for call in api.ok("POST", f"{hall}/time", "")["calls"]] == [True, True]
    assert api.ok("DELETE", f"{hall}/time")["calls"][0]["ends_at"] == first["ends_at"]
    assert api.ok("DELETE", f"{hall}/hold")["held"] is False
    assert api.ok("DELETE", f"{hall}/sharing")["shared_with"] == []
