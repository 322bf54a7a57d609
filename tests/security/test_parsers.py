"""Seeded property tests: given any input, a parser returns a value or raises a refusal that can be shown."""

import copy
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from core.errors import Invalid
from core.sockets.token_bucket import TokenBucket
from games.live import client_messages
from games.models import Table
from tests.games.scenes import host_casual_table
from tests.security.routes import message_types
from tests.support.fuzzing import JSON, SCALARS, TEXT, examples

RECORD = json.loads((Path(__file__).parents[1] / "engine" / "record_v1.json").read_text())
RECORD["hands"] = RECORD["hands"][:3]
NUMBERS = st.integers(-1, 4) | st.integers() | st.sampled_from([2**31, 2**63, -(2**63) - 1, 10**400])
ACTIONS = st.sampled_from(["beg", "stand", "give", "run", "pass", "bid 2", "play AS", "discard 7H"]) | TEXT
FIELDS = {
    "sync": {"revision": NUMBERS},
    "move": {"move": NUMBERS, "action": ACTIONS},
    "ready": {"move": NUMBERS},
    "hint": {"move": NUMBERS},
    "sit": {"seat": NUMBERS},
    "seat-bot": {"seat": NUMBERS},
    "resign": {"game": NUMBERS},
    "chat": {"text": TEXT},
}
WELL_FORMED = st.one_of(
    st.fixed_dictionaries({"type": st.just(kind), **FIELDS.get(kind, {})}) for kind in sorted(message_types())
)


def places_in(value, path=()):
    parts = value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    return [path, *(place for key, part in parts for place in places_in(part, (*path, key)))]


@st.composite
def damaged(draw, wholes, parts=JSON):
    """Draw a value from `wholes`, and replace or delete up to three of its parts."""
    whole = copy.deepcopy(draw(wholes))
    for _ in range(draw(st.integers(1, 3))):
        if not (places := places_in(whole)[1:]):
            break
        *path, key = draw(st.sampled_from(places))
        holder = whole
        for step in path:
            holder = holder[step]
        if draw(st.integers(0, 4)):
            holder[key] = copy.deepcopy(draw(parts))
        else:
            del holder[key]
    return whole


MESSAGES = (WELL_FORMED | damaged(WELL_FORMED) | JSON).map(json.dumps) | st.text() | st.just("[" * 4000)


@pytest.mark.slow
@examples(300)
@given(MESSAGES)
def test_a_message_is_understood_as_it_was_sent_or_refused_in_brief(text):
    try:
        message = client_messages.parse(text)
    except Invalid as refusal:
        assert refusal.message.startswith("That message was not understood.")  # noqa: PT017
        assert len(refusal.message) <= 300  # noqa: PT017
    else:
        assert message.model_dump(exclude_unset=True) == json.loads(text)


RULES = [value for preset in engine.PRESETS for value in engine.preset(preset).as_dict().values()]


@examples(300)
@given(damaged(st.just(RECORD), SCALARS | NUMBERS | ACTIONS | st.sampled_from(RULES) | JSON) | JSON)
def test_a_damaged_record_is_refused_or_is_a_game_that_can_be_recorded_again(record):
    try:
        game = engine.replay(record)
    except ValueError as refusal:
        assert str(refusal)  # noqa: PT017
    else:
        assert engine.replay(json.loads(json.dumps(engine.record(game)))).view(0) == game.view(0)


@pytest.mark.slow
def test_no_run_of_messages_breaks_a_table(cast, wire, monkeypatch):
    monkeypatch.setattr(TokenBucket, "spend", lambda _: True)
    browser, outcomes = cast.browser(cast.owner), set()

    @examples(15)
    @given(
        st.sampled_from(["open", "easy"]), st.lists(WELL_FORMED.map(json.dumps) | MESSAGES | st.binary(), min_size=10)
    )
    def send(company, run):
        Table.objects.update(state=Table.State.CLOSED)
        table = host_casual_table(cast.owner, [company])
        cast.tasks.run(only=["games.take_turn"])
        with wire(f"/ws/tables/{table.code}", browser) as socket:
            outcomes.update((socket.refusal(message) or "")[:31] for message in run)
            assert socket.refusal('{"type": "sync"}') is None

    send()
    assert outcomes >= {"", "That message was not understood", "There is no such seat.", "That game is not in play."}
