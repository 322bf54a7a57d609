"""Every list in an API body has a maximum length, and a huge body is refused before it is validated."""

import pytest

from allfours.api import api
from core.api import MAX_BODY_VALUES


def unbounded_lists(schema, place, seen):
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name not in seen:
            seen.add(name)
            yield from unbounded_lists(api.get_openapi_schema()["components"]["schemas"][name], name, seen)
    if schema.get("type") == "array" and "maxItems" not in schema:
        yield place
    for name, part in schema.get("properties", {}).items():
        yield from unbounded_lists(part, f"{place}.{name}", seen)
    for part in (
        *schema.get("anyOf", ()),
        *schema.get("allOf", ()),
        schema.get("items"),
        schema.get("additionalProperties"),
    ):
        if isinstance(part, dict):
            yield from unbounded_lists(part, place, seen)


def test_every_list_in_every_body_has_a_bound():
    bodies = [
        (path, content["schema"])
        for path, methods in api.get_openapi_schema()["paths"].items()
        for route in methods.values()
        for content in route.get("requestBody", {}).get("content", {}).values()
    ]
    assert len(bodies) > 20
    seen = set()
    assert [place for path, schema in bodies for place in unbounded_lists(schema, path, seen)] == []


@pytest.mark.parametrize(
    "body",
    [
        {"sides": [0] * 800_000, "games": [1, 0]},
        {"sides": [[0] * 100] * 100, "games": [1, 0]},
        {str(number): 0 for number in range(MAX_BODY_VALUES + 1)},
    ],
    ids=["long", "nested", "unknown fields"],
)
def test_a_huge_body_is_refused_before_it_is_validated(cast, body):
    answer = cast.api(cast.owner)("POST", "/clubs/nowhere/results", body)
    assert (answer.status_code, "up to 10,000 values" in answer.text) == (413, True)
