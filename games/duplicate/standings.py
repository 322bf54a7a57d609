"""Ranks a set's contenders. Matchpoints are worked out from the scores each time, and never stored."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count

from games.duplicate import matchpoints
from games.duplicate.matchpoints import Line, Score
from games.models import Contender, DealResult, DealSet


class Standing(NamedTuple):
    #: This is None for a contender who is not ranked.
    place: int | None
    contender: Contender
    matchpoints: float
    possible: int
    #: This is from 0 to 1, or None if there is nobody to compare with yet.
    share: float | None
    #: How many deals the contender has finished, whether or not they are among those counted.
    played: int
    by_deal: dict[int, Line]

    @property
    def per_cent(self) -> float:
        return round(100 * (self.share or 0), 1)


def rank_set(deal_set: DealSet, numbers: Collection[int] | None = None) -> list[Standing]:
    """Return the standings on these deals, or on them all, with the unranked contenders last.

    A standing gives scores away, so before the set closes pass the viewer's `secrecy.visible_deals`. A deal that was
    not played counts as beaten only once the set has closed.
    """
    contenders = deal_set.contenders.select_related("entry", "player", "user").prefetch_related("entry__players")
    by_id, results = {each.pk: each for each in contenders}, DealResult.objects.filter(deal__deal_set=deal_set)
    played = dict(results.exclude(score=None).order_by().values_list("contender").annotate(Count("pk")))
    counted = results if deal_set.is_closed else results.exclude(score=None)
    if numbers is not None:
        counted = counted.filter(deal__number__in=numbers)
    rows = counted.values_list("contender", "deal__number", "side", "score")
    unranked = [pk for pk, contender in by_id.items() if not contender.ranked]
    lines = matchpoints.award([Score(*row) for row in rows if row[0] in by_id], set(unranked))
    places = matchpoints.rank((pk for pk, contender in by_id.items() if contender.ranked), lines)

    def standing(pk: int) -> Standing:
        own = dict(sorted(lines.get(pk, {}).items()))
        won, possible = sum(line.matchpoints for line in own.values()), sum(line.possible for line in own.values())
        share = won / possible if possible else None
        return Standing(places.get(pk), by_id[pk], won, possible, share, played.get(pk, 0), own)

    return [standing(pk) for pk in (*places, *unranked)]
