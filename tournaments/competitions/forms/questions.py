"""The order of the fields in an event's form, and the choices on which each of them depends."""

from collections.abc import Iterable
from typing import NamedTuple

import engine
from tournaments.models import Competition
from tournaments.pairing.formats import KNOCKOUTS, TABLE_ROUNDS
from tournaments.pairing.match_rules import MATCH_KINDS


class Question(NamedTuple):
    #: A field's name, or else "game" or "house_rules", which are parts of the form that chooses the game.
    name: str
    #: The page shows the field while all of these hold. Each is a `data-when` condition, as `site.js` reads them.
    conditions: tuple[str, ...] = ()
    #: Whether the field takes half of a row.
    is_short: bool = False


def _when(field: str, values: Iterable[str], but: Iterable[str] = ()) -> str:
    return f"{field}={','.join(value for value in values if value not in but)}"


_TWO_SIDED = _when("format", Competition.Format.values, but=TABLE_ROUNDS)
_HAS_TABLE = _when("format", Competition.Format.values, but=KNOCKOUTS)
_HAS_FINALS = (_TWO_SIDED, "then=groups,places")
_HAS_KNOCKOUT = (_TWO_SIDED, "format=knockout then=groups,places")
_KNOWN_GAME = _when("preset", engine.PRESETS)

QUESTIONS = {
    question.name: question
    for question in (
        Question("name"),
        Question("starts_at"),
        Question("venue"),
        Question("description"),
        Question("entries_close_at"),
        Question("cap"),
        Question("has_fee"),
        Question("format"),
        Question("rounds", (_HAS_TABLE,), is_short=True),
        Question("home_and_away", ("format=round-robin",)),
        Question("entry_kind", (_TWO_SIDED,)),
        Question("tables", (_TWO_SIDED, "entry_kind=team", _when("match_kind", MATCH_KINDS, but=["hands"])), True),
        Question("game"),
        Question("house_rules"),
        Question("match_kind"),
        Question("best_of", ("match_kind=best-of",), is_short=True),
        Question("race_to", ("match_kind=race-to",), is_short=True),
        Question("games", ("match_kind=games",), is_short=True),
        Question("hands", ("match_kind=hands",), is_short=True),
        Question("ranked_by", ("match_kind=hands", _HAS_TABLE)),
        Question("online", (_KNOWN_GAME,)),
        Question("clock", (_KNOWN_GAME, "online=True")),
        Question("then", (_TWO_SIDED,)),
        Question("groups", _HAS_FINALS, is_short=True),
        Question("qualifiers", (_TWO_SIDED, "then=groups"), is_short=True),
        Question("first_place", (_TWO_SIDED, "then=places"), is_short=True),
        Question("places", (_TWO_SIDED, "then=places"), is_short=True),
        Question("consolation", _HAS_FINALS),
        Question("third_place", _HAS_KNOCKOUT),
        Question("plate", _HAS_KNOCKOUT),
        Question("confirm_hours"),
        Question("rated"),
    )
}
