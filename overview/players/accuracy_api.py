from typing import Literal

from ninja import Field, Router, Schema

from core.api import responses
from games.coach.accuracy import AccuracyReport, report_accuracy
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.players import find_player
from tournaments.models import Pool
from tournaments.ratings.api import AccuracyOut

router = Router(tags=["Ratings"])


class TrendOut(Schema):
    """The later half of the player's reviewed games, set against the earlier half."""

    direction: Literal["improving", "steady", "slipping"]
    earlier: AccuracyOut
    later: AccuracyOut


class PartOut(Schema):
    kind: str = Field(description="A kind of decision, such as `begging`, `bidding`, `leading` or `jack`.")
    label: str
    share: float = Field(description="This kind's share of all that was given up, from 0 to 1.")
    accuracy: AccuracyOut


class AccuracyReportOut(Schema):
    overall: AccuracyOut
    trend: TrendOut | None = Field(description="Null with under ten reviewed games.")
    parts: list[PartOut] = Field(description="Where it goes, with the costliest kind first.")


class AccuracyByPool(Schema):
    """A pool is null if the player has no reviewed game in it."""

    singles: AccuracyReportOut | None
    pairs: AccuracyReportOut | None


@router.get("/players/{int:id}/accuracy", response=responses(200, AccuracyByPool))
def get_accuracy(request: ApiRequest, id: int) -> dict[str, AccuracyReport | None]:
    """Return the chance of winning that a player gives up for each decision, with its trend and where it goes."""
    player = find_player(id)
    require(request.auth, player.club, Power.SEE)
    return {pool: report_accuracy(player, pool) for pool in Pool.values}
