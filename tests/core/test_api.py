import pytest

from tests.support.cast import matches_of

CUP = {"name": "Cup", "format": "knockout", "preset": "all-fours"}


def test_a_knockout_from_founding_to_ratings(cast):
    api = cast.api(cast.member)
    assert api("POST", "/clubs", {"name": "Unity", "slug": "unity", "k_factor": 32}).status_code == 201
    players = [api.ok("POST", "/clubs/unity/players", {"name": name})["id"] for name in "ABC"]
    assert api.ok("GET", "/clubs/unity/players?limit=1&offset=2") == {
        "items": [{"id": players[2], "name": "C", "rating": 1500, "bot": None}],
        "count": 3,
    }
    made = api.ok("POST", "/clubs/unity/competitions", CUP | {"race_to": 2, "house_rules": {"target": 7}})
    assert (made["state"], made["rules"]["target"], made["rated"], made["online"]) == ("draft", 7, True, False)
    route = f"/competitions/{made['id']}"
    a, b, c = (api.ok("POST", f"{route}/entries", {"players": [player]})["id"] for player in players)
    assert api.ok("POST", f"{route}/start")["state"] == "running"

    def listed():
        cast.tasks.run()
        return api.ok("GET", f"{route}/matches")["items"]

    assert [(m["round"], m["state"], m["entries"], m["bye"], m["games"], m["winner"]) for m in listed()] == [
        (1, "done", [a, None], True, None, a),
        (1, "ready", [b, c], False, None, None),
        (2, "waiting", [a, None], False, None, None),
    ]
    _, semi, final = (match["id"] for match in listed())
    api.ok("PUT", f"/matches/{semi}/result", {"games": [0, 2], "hang_jacks": [1, 0]})
    api.ok("PUT", f"/matches/{final}/result", {"games": [2, 0]})
    assert (listed()[2]["winner"], api.ok("GET", route)["state"]) == (a, "finished")
    placed = api.ok("GET", f"{route}/standings")["items"]
    assert [(row["place"], row["entry"], row["name"]) for row in placed] == [(1, a, "A"), (2, c, "C"), (3, b, "B")]
    ratings = api.ok("GET", "/clubs/unity/ratings?pool=singles")["items"]
    assert [(row["name"], row["games"]) for row in ratings] == [("A", 2), ("C", 4), ("B", 2)]
    assert ratings[2] == {"player": players[1], "name": "B", "rating": 1468, "games": 2, "accuracy": None}

    refused = api("PUT", f"/matches/{semi}/result", {"games": [2, 0]})
    assert (refused.status_code, refused.json()["affected"]) == (409, [final])
    api.ok("PUT", f"/matches/{semi}/result", {"games": [2, 0], "later": "void"})
    assert (listed()[2]["entries"], listed()[2]["state"]) == ([a, b], "ready")
    api.ok("DELETE", f"/matches/{semi}/result")
    assert [match["state"] for match in listed()] == ["done", "ready", "waiting"]


def test_a_friendly_is_recorded_corrected_and_cleared(cast):
    api, (a, b) = cast.api(cast.scorer), (player.pk for player in cast.players("AB"))
    made = api.ok("POST", "/clubs/red-lion/results", {"sides": [[a], [b]], "games": [2, 2], "played_at": "2024-03-01"})
    assert made["played_at"] == "2024-03-01T00:00:00Z"
    assert api.ok("PATCH", f"/results/{made['id']}", {"games": [1, 0]}) == made | {"games": [1, 0]}
    cast.tasks.run()
    assert cast.ratings() == {"A": 1517.5, "B": 1482.5}
    assert api("DELETE", f"/results/{made['id']}").status_code == 204
    cast.tasks.run()
    assert (cast.ratings(), api.ok("GET", "/clubs/red-lion/results")["count"]) == ({}, 0)


@pytest.mark.parametrize(
    ("path", "body", "status", "detail"),
    [
        ("/clubs", {"name": "X", "slug": "red-lion"}, 409, "slug: Another club"),
        ("/clubs", {"name": "X", "slug": "a b"}, 422, "slug: "),
        ("/clubs", {"name": "X", "slug": "x", "k_factor": 0}, 422, "k_factor: "),
        ("/clubs", {"slug": "x"}, 422, "name: Field required"),
        ("/clubs", "{", 400, "Cannot parse"),
        ("/clubs/red-lion/players", {"name": " "}, 422, "name: Give a name"),
        ("/clubs/red-lion/players", {"name": "X", "bot": "genius"}, 422, "bot: 'genius'"),
        ("/clubs/nowhere/players", {"name": "X"}, 404, "no such thing"),
        ("/clubs/red-lion/competitions", CUP | {"preset": "whist"}, 422, "preset: 'whist'"),
        ("/clubs/red-lion/competitions", CUP | {"house_rules": {"jokers": 2}}, 422, "jokers: "),
        ("/clubs/red-lion/competitions", CUP | {"house_rules": {"players": 3}}, 422, "two sides"),
        ("/clubs/red-lion/competitions", CUP | {"best_of": 2}, 422, "best_of: "),
        ("/clubs/red-lion/competitions", CUP | {"best_of": 3, "race_to": 2}, 422, "only one of"),
        ("/clubs/red-lion/competitions", CUP | {"bestof": 3}, 422, "bestof: Extra"),
        ("/clubs/red-lion/results", {"sides": [[998], [999]], "games": [1, 0]}, 422, "no player with the id 998"),
        ("/nowhere", {}, 404, "Not Found"),
        ("/clubs/red-lion/ratings", {}, 405, "Method Not Allowed"),
    ],
)
def test_a_refusal_names_its_cause(cast, path, body, status, detail):
    response = cast.api(cast.owner)("POST", path, body)
    assert response.status_code == status
    assert detail in response.json()["detail"]


def test_an_impossible_score_says_why(cast):
    (final,) = matches_of(cast.started(cast.players(2), best_of=3))
    detail = cast.api(cast.owner)("PUT", f"/matches/{final.pk}/result", {"games": [3, 1]}).json()["detail"]
    assert detail == "games: 3–1 is not possible: the match ends when a side has won 2 games."


def test_the_docs_are_open_and_the_routes_are_not(cast):
    assert "/api/v1/matches/{id}/result" in cast.api(None).ok("GET", "/openapi.json")["paths"]
    assert cast.api(None)("GET", "/clubs/red-lion/players").status_code == 401
