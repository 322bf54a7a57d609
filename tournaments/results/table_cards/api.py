from datetime import datetime
from typing import Annotated, Any, Literal

from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from core.api import Body, Pagination, responses
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.time_zones import make_aware
from tournaments.competitions.api.schemas import NeedsChoice
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.progress.later_matches import Later
from tournaments.competitions.setup import open_competition
from tournaments.models import CardLine, Match
from tournaments.results.prize_lists import prize_lists
from tournaments.results.table_cards import changes
from tournaments.results.table_cards.lines import TableScore
from tournaments.results.table_cards.tally import MatchCards, load_cards

router = Router(tags=["Table cards"])

_MAX_TOTALS = 200


class WithLater(Body):
    later: Later | None = Field(None, description="What to do with later matches that have begun.")


class TotalsAtTable(TableScore):
    table: Annotated[int, Field(strict=True, ge=1, le=99, description="The table's number in its match, from 1.")]


class NewCardLine(TotalsAtTable, WithLater):
    """One game or hang jack, which is counted in finishing order. More than one game is a table's totals."""

    finished_at: datetime | None = Field(None, description="When one game finished. The default is now.")


class CardLineCorrection(TableScore, WithLater):
    """The line's whole new score. A field that is left out is emptied."""


class AllTotals(WithLater):
    totals: list[TotalsAtTable] = Field(max_length=_MAX_TOTALS)


class HeldAnswer(WithLater):
    count: bool = Field(strict=True, description="True to count the held lines, and false to discard them.")


class CardLineOut(Schema):
    id: int
    table: int
    games: list[int]
    hang_jacks: list[int]
    points: list[int] | None
    line_ups: list[list[int]]
    finished_at: datetime | None = Field(description="This is null for totals.")
    status: Literal["counted", "surplus", "held"] = Field(
        description="A `surplus` line came after the match was decided. A `held` line is waiting for a scorer."
    )


class TableCardOut(Schema):
    table: int
    hall_table: int | None = Field(description="The table's number in the hall, once the match has been called.")
    games: list[int]
    hang_jacks: list[int]


class CardsOut(Schema):
    games: list[int] = Field(description="What the cards add up to, in the order of the match's entries.")
    hang_jacks: list[int]
    decided: bool
    tables: list[TableCardOut]
    lines: list[CardLineOut] = Field(description="In the order in which they finished.")


class PrizeListRowOut(Schema):
    list: str = Field(description="`pair_games`, `pair_hang_jacks`, `player_games` or `player_hang_jacks`.")
    place: int
    name: str
    team: str
    players: tuple[int, ...]
    entry: int
    figure: int = Field(description="The games won, or the hang jacks.")
    played: int


@router.get("/matches/{int:id}/cards", response=responses(200, CardsOut))
def get_cards(request: ApiRequest, id: int) -> dict[str, Any]:
    """Show the cards of a team match's tables, and what they add up to."""
    return _serialize_cards(open_match(request.auth, id)[1])


@router.post("/matches/{int:id}/cards/lines", response=responses(201, CardLineOut) | {409: NeedsChoice})
def add_card_line(request: ApiRequest, id: int, body: NewCardLine) -> Status[dict[str, Any]]:
    """Add to a table's card. When scorers' lines decide the match, they become its result."""
    match, score = open_match(request.auth, id)[1], _score(body)
    if sum(body.games) > 1:
        line = changes.add_totals(request.auth, match, body.table, score, body.later)
    else:
        finished_at = make_aware(match.stage.competition.time_zone, body.finished_at, "finished_at")
        line = changes.add_game(request.auth, match, body.table, score, finished_at, body.later)
    return Status(201, _serialize_line(line, set(load_cards(match).counted)))


@router.put("/matches/{int:id}/cards/lines/{int:line}", response=responses(200, CardsOut) | {409: NeedsChoice})
def correct_card_line(request: ApiRequest, id: int, line: int, body: CardLineCorrection) -> dict[str, Any]:
    changes.correct_line(request.auth, match := open_match(request.auth, id)[1], line, _score(body), body.later)
    return _serialize_cards(match)


@router.delete("/matches/{int:id}/cards/lines/{int:line}", response=responses(200, CardsOut) | {409: NeedsChoice})
def remove_card_line(request: ApiRequest, id: int, line: int, later: Later | None = None) -> dict[str, Any]:
    """Remove a line. If the cards then no longer decide the match that they had decided, it reopens."""
    changes.remove_line(request.auth, match := open_match(request.auth, id)[1], line, later)
    return _serialize_cards(match)


@router.put("/matches/{int:id}/cards/totals", response=responses(200, CardsOut) | {409: NeedsChoice})
def set_card_totals(request: ApiRequest, id: int, body: AllTotals) -> dict[str, Any]:
    """Replace all the match's lines of totals in one step. Its single games are left as they are."""
    totals = [changes.TableTotals(row.table, _score(row)) for row in body.totals]
    changes.set_totals(request.auth, match := open_match(request.auth, id)[1], totals, later=body.later)
    return _serialize_cards(match)


@router.post("/matches/{int:id}/cards/submit", response=responses(200, CardsOut) | {409: NeedsChoice})
def submit_cards(request: ApiRequest, id: int, later: Later | None = None) -> dict[str, Any]:
    """Submit the cards' score. From a scorer it is the result, and from a captain it is their side's report."""
    changes.submit_cards(request.auth, match := open_match(request.auth, id)[1], later)
    return _serialize_cards(match)


@router.post("/matches/{int:id}/cards/held", response=responses(200, CardsOut) | {409: NeedsChoice})
def answer_held_lines(request: ApiRequest, id: int, body: HeldAnswer) -> dict[str, Any]:
    """Count or discard the lines that a phone sent too late to be counted without a scorer."""
    changes.answer_held(request.auth, match := open_match(request.auth, id)[1], body.count, body.later)
    return _serialize_cards(match)


@router.post("/matches/{int:id}/cards/rate", response=responses(200, CardsOut))
def rate_stopped_cards(request: ApiRequest, id: int) -> dict[str, Any]:
    """Rate the games on the cards of a match that was stopped, as by a withdrawal, and empty the cards."""
    changes.rate_stopped_match(request.auth, match := open_match(request.auth, id)[1])
    return _serialize_cards(match)


@router.get("/competitions/{int:id}/prize-lists", response=responses(200, list[PrizeListRowOut]))
@paginate(Pagination)
def list_prize_rows(request: ApiRequest, id: int) -> list[dict[str, Any]]:
    """List who has the most games and hang jacks, by pair and by player. Those who are level share a place."""
    lists = prize_lists([open_competition(request.auth, id)[1]])
    return [row._asdict() | {"list": each.key, "entry": row.entry_id} for each in lists for row in each.rows]


def _score(body: TableScore) -> TableScore:
    return TableScore(**body.model_dump(include=set(TableScore.model_fields)))


def _serialize_cards(match: Match) -> dict[str, Any]:
    cards: MatchCards = load_cards(match)
    counted = set(cards.counted)
    return {
        "games": cards.games,
        "hang_jacks": cards.hang_jacks,
        "decided": cards.is_decided,
        "tables": [
            card._asdict()
            | {"table": card.number, "hall_table": cards.call and cards.call.block.table_for(card.number)}
            for card in cards.tables
        ],
        "lines": [_serialize_line(line, counted) for line in cards.lines],
    }


def _serialize_line(line: CardLine, counted: set[CardLine]) -> dict[str, Any]:
    return {name: getattr(line, name) for name in ("id", "table", "games", "hang_jacks", "points")} | {
        "line_ups": line.line_up_ids,
        "finished_at": None if line.is_total else line.finished_at,
        "status": "held" if line.held else "counted" if line in counted else "surplus",
    }
