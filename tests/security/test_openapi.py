"""Schemathesis checks the API against its own schema, as an owner or a captain, on rows that exist."""

import json
from collections import defaultdict
from datetime import timedelta
from urllib.parse import urlencode

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.security.routes import declared_routes
from tests.security.scene import Scene
from tests.support.cast import matches_of
from tests.support.fuzzing import examples
from tests.tournaments.hall.scenes import in_a_hall
from tests.tournaments.leagues.scenes import play_out, publish_season
from tournaments.hall import desk, table_calls
from tournaments.models import User
from tournaments.pairing.match_rules import MatchRule

pytestmark = pytest.mark.slow
TWO_GAMES = MatchRule("games", 2)

#: These routes never succeed here, because no row of the scene is in the state that they need.
NEVER_SUCCEED = {
    f"POST /api/v1/{path}" for path in ("entries/{id}/admit", "entries/{id}/reinstate", "matches/{id}/no-show")
}


def create_later_states(scene):
    """Create states that the scene lacks, such as a season that can be closed, and return their addresses."""
    cast = scene.cast
    swiss, season = cast.started(scene.players[:4], format="swiss"), publish_season(cast, "X Y", kind="player")
    for match in matches_of(swiss):
        cast.enter(match, [1, 0])
    play_out(cast, season.divisions[0])
    level, settled = (cast.started(scene.players[:2], format="round-robin", match_rule=TWO_GAMES) for _ in range(2))
    for competition in (level, settled):
        cast.enter(matches_of(competition)[0], [1, 1])
    level_entries, settled_entries = (list(cup.entries.values_list("pk", flat=True)) for cup in (level, settled))
    cast.api(cast.owner).ok("POST", f"/competitions/{settled.pk}/ties", {"entries": settled_entries})
    scene.bodies["POST /competitions/{id}/ties"] |= {"entries": level_entries}
    pairs = in_a_hall(cast, [], 1, entry_kind="pair", preset="trinidad")
    for names in ("One & Two", "Three & Four", "Five", "Six"):
        desk.check_in_by_name(cast.owner, pairs, names)
    table_calls.call_matches(scene.rows["running"])
    banned = cast.club.join_requests.create(user=User.objects.create_user("pest"), state="banned")
    ids = {
        "/api/v1/competitions/{id}/hall/partners": pairs.pk,
        "/api/v1/competitions/{id}/hall/close-desk": pairs.pk,
        "/api/v1/competitions/{id}/rounds": swiss.pk,
        "/api/v1/competitions/{id}/draw": cast.started(scene.players[:2]).pk,
        "/api/v1/competitions/{id}/ties": level.pk,
        "/api/v1/entries/{id}/tie": settled_entries[0],
        "/api/v1/seasons/{id}/close": season.pk,
    }
    ban = "/api/v1/join-requests/{id}/ban"
    bans = [ban.format(id=pk) for pk in (scene.rows["join_request"], banned.pk)]
    return {path: [path.format(id=pk)] for path, pk in ids.items()} | {ban: bans}


def with_real_ids(value, draw, ids, among=None):
    """Swap some numbers in a generated body for real ids. A random id would be refused before it tested anything."""
    if isinstance(value, dict):
        return {name: with_real_ids(part, draw, ids, ids.get(name)) for name, part in value.items()}
    if isinstance(value, list):
        return [with_real_ids(part, draw, ids, among) for part in value]
    return draw(st.sampled_from([*among, value])) if among and type(value) is int else value


def test_every_answer_is_one_that_the_schema_promises(cast):
    import schemathesis
    from schemathesis import checks

    scene, answered = Scene(cast), defaultdict(set)
    special = create_later_states(scene)
    schema = schemathesis.openapi.from_dict(cast.browser(None).get("/api/v1/openapi.json").json())
    wanted = [checks.not_a_server_error, checks.status_code_conformance, checks.content_type_conformance]
    wanted += [checks.response_schema_conformance]
    rows, players = scene.rows, [player.pk for player in scene.players]
    ids = dict.fromkeys(["players", "squad", "captain", "duplicate", "sides", "tables", "line_ups"], players)
    ids |= dict.fromkeys(["entry", "entries", "absent"], (rows["entry"], rows["other_entry"]))
    ids |= {"team": [rows["team"]], "competitions": [rows["running"], rows["draft"]]}

    def fuzz(route, method):
        operation, valid = schema[route.path][method], scene.body(route, method)
        addresses = special.get(route.path) or scene.addresses(route)
        person = "owner" if route.admits(method, "owner", True) else "captain"
        if (method, route.path) == ("POST", "/api/v1/clubs/{slug}/join-requests"):
            person = "other organiser"  # A member cannot ask to join.

        def send(case, address, body):
            query = f"?{urlencode(case.query, doseq=True)}" if case.query else ""
            answer = scene.ask(person, method, address + query, body)
            answered[f"{method} {route.path}"].add(answer.status_code)
            request = httpx.Request(method, f"http://testserver{address}")
            seen = httpx.Response(
                answer.status_code, headers=dict(answer.headers), content=answer.content, request=request
            )
            seen.elapsed = timedelta()
            case.validate_response(seen, checks=wanted)
            assert answer.status_code < 400 or not answer.stored, "a refusal changed something"
            return answer.status_code

        blanks = {parameter.name: "1" for parameter in operation.path_parameters}
        modes = [schemathesis.GenerationMode.POSITIVE, *[schemathesis.GenerationMode.NEGATIVE] * bool(valid)]

        @examples(12 if valid else 2)
        @given(st.one_of(operation.as_strategy(mode, path_parameters=blanks) for mode in modes), st.data())
        def generated(case, data):
            has_body = valid and case.body is not schemathesis.core.NOT_SET
            body = with_real_ids(case.body, data.draw, ids) if has_body else None
            if isinstance(body, dict) and body and data.draw(st.booleans()):
                # One generated field goes into a valid body, so that the other fields pass validation.
                body = valid | dict([data.draw(st.sampled_from(list(body.items())))])
            address = data.draw(st.sampled_from(addresses))
            send(case, address, body if isinstance(body, bytes) or not valid else json.dumps(body))

        for address in addresses:
            if send(operation.Case(path_parameters=blanks), address, valid) < 300:
                break
        generated()

    for route in declared_routes("api"):
        for method in route.methods:
            fuzz(route, method)
    assert {name for name, seen in answered.items() if min(seen) >= 300} == NEVER_SUCCEED
