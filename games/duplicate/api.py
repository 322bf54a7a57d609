from typing import Any

from ninja import Field, Router, Schema
from ninja.pagination import paginate

from core.api import Pagination, responses
from games.duplicate import secrecy, standings
from games.models import DealSet
from games.play.participants import Person
from tournaments.accounts.requests import ApiRequest
from tournaments.competitions.setup import open_competition

router = Router(tags=["Competitions"])


class DealResultOut(Schema):
    entry: int
    side: int = Field(description="0 or 1. Entries with the same side held the same cards.")
    score: int | None = Field(description="Its points less its opponents'. Null if it did not play the deal.")
    matchpoints: float


class DealOut(Schema):
    number: int
    dealer: int = Field(description="A seat, from 0. Side 0 has the even seats.")
    deck: list[str] = Field(description="Top card first.")
    results: list[DealResultOut]


@router.get("/competitions/{int:id}/deals", response=responses(200, list[DealOut]))
@paginate(Pagination)
def list_deals(request: ApiRequest, id: int) -> list[dict[str, Any]]:
    """Lists a duplicate's deals. Until it closes, they are only those that the caller has played."""
    competition = open_competition(request.auth, id)[1]
    if (deal_set := DealSet.objects.filter(competition=competition).first()) is None:
        return []
    visible = secrecy.visible_deals(deal_set, Person(request.auth))
    ranked = [row for row in standings.rank_set(deal_set, visible) if row.place]
    return [
        {
            "number": deal.number,
            "dealer": deal.dealer,
            "deck": deal.deck.split(),
            "results": [
                {"entry": row.contender.entry_id, **line._asdict()}
                for row in ranked
                if (line := row.by_deal.get(deal.number))
            ],
        }
        for deal in deal_set.deals.filter(number__in=visible)
    ]
