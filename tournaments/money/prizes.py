"""Works out who wins what. Nothing is stored, so the prizes follow every correction and every payment."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tournaments.competitions.snapshots import load_snapshots
from tournaments.models import Competition, Pot, Season
from tournaments.money import pots
from tournaments.money.prize_table import CUP, STANDINGS, Award, Split, share_among_ties
from tournaments.money.rankings import Finisher, final_rankings, level_of, ranking_title
from tournaments.results.prize_lists import TITLES, PrizeList, prize_lists

#: This many places are listed even if they win no money.
_PODIUM = 3


class Prize(NamedTuple):
    award: Award
    amount: int
    #: None until the competition has finished, and if nobody reached the place.
    winner: Finisher | None = None
    is_shared: bool = False

    @property
    def title(self) -> str:
        return ranking_title(self.award.ranking, self.award.place)


class Part(NamedTuple):
    """The prizes of an event, or of one division or the cup of a season."""

    #: A division's name, or "" for an event.
    name: str
    is_finished: bool
    prizes: list[Prize]
    #: The lists by pair and by player, which come from the match cards.
    lists: Sequence[PrizeList] = ()
    competition: Competition | None = None


class PrizeSheet(NamedTuple):
    pot: Pot | None
    split: Split
    parts: list[Part]

    @property
    def unclaimed(self) -> int:
        """The prize money of finished competitions that nobody won, such as a fourth prize among three entries."""
        finished = (prize for part in self.parts if part.is_finished for prize in part.prizes)
        return sum(prize.amount for prize in finished if prize.winner is None)


def build_prize_sheet(owner: pots.Owner) -> PrizeSheet:
    pot = pots.find_pot(owner)
    split = pots.prize_table_of(pot).split(pot.payments.received() if pot else 0)
    competitions = [*owner.divisions, *filter(None, [owner.cup])] if isinstance(owner, Season) else [owner]
    finished = [each for each in competitions if each.state == Competition.State.FINISHED]
    snapshots = {snapshot.competition: snapshot for snapshot in load_snapshots(finished)} if finished else {}
    amounts: dict[int | None, dict[Award, int]] = {}
    for award, amount in sorted(split.prizes.items(), key=lambda item: (item[0].ranking != STANDINGS, item[0].place)):
        amounts.setdefault(award.level, {})[award] = amount
    parts = []
    for competition in competitions:
        level, snapshot = level_of(competition), snapshots.get(competition)
        own, lists = amounts.pop(level, {}), prize_lists([competition])
        prizes = _award(own, final_rankings(snapshot, lists), level) if snapshot else _unwon(own)
        parts.append(Part(competition.division, snapshot is not None, list(prizes), lists, competition))
    for level, own in amounts.items():
        name = "Cup" if level == CUP else "A division that was removed"
        parts.append(Part(name, level != CUP, _unwon(own)))
    return PrizeSheet(pot, split, parts)


def _unwon(amounts: Mapping[Award, int]) -> list[Prize]:
    return [Prize(award, amount) for award, amount in amounts.items()]


def _award(amounts: Mapping[Award, int], rankings: Mapping[str, list[Finisher]], level: int | None) -> Iterator[Prize]:
    """Yield each winner's prize, and the top places and honours that carry no money."""
    for key in dict.fromkeys([STANDINGS, *(award.ranking for award in amounts), *rankings]):
        finishers = rankings.get(key, [])
        by_place = {award.place: amount for award, amount in amounts.items() if award.ranking == key}
        places = [finisher.place for finisher in finishers]
        # The lists by pair and by player are shown in full elsewhere. An honour that many share would fill the page.
        listed = _PODIUM if key == STANDINGS else 0 if key in TITLES or len(finishers) > _PODIUM else 1
        for finisher, amount in zip(finishers, share_among_ties(places, by_place), strict=True):
            if amount or finisher.place <= listed:
                yield Prize(Award(key, finisher.place, level), amount, finisher, places.count(finisher.place) > 1)
        unfilled = (place for place in by_place if place > len(finishers))
        yield from (Prize(Award(key, place, level), by_place[place]) for place in unfilled)
