"""Describes the round in play when entries meet each other, and lets an organiser go on without one of them."""

from collections import defaultdict
from typing import NamedTuple

from core.errors import Conflict
from games.duplicate import tables
from games.models import Contender, DealResult, DealSet, Table
from games.play import visits
from games.play.table_state import load_state, open_tables
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import broadcast_change
from tournaments.clubs.permissions import Power, require
from tournaments.models import Entry, User


class TableInPlay(NamedTuple):
    """A table as anyone may see it: who is there and how far they have got, but nothing about the cards."""

    contenders: list[Contender]
    deal: int
    #: The names of the people for whom play is waiting.
    awaited: list[str]


def tables_in_play(deal_set: DealSet) -> list[TableInPlay]:
    unfinished = DealResult.objects.filter(table__in=open_tables().filter(deal_set=deal_set), score=None)
    loaded = unfinished.select_related("table", "contender__entry").prefetch_related("contender__entry__players")
    seated: defaultdict[Table, dict[int, Contender]] = defaultdict(dict)
    for result in loaded.order_by("table", "side"):
        assert result.table is not None
        seated[result.table][result.side] = result.contender
    return [
        TableInPlay(
            list(sides.values()),
            table.first_deal + max(0, table.game_number - 1),
            list(map(str, visits.awaited_seats(load_state(table)))) if table.is_waiting_for_people else [],
        )
        for table, sides in seated.items()
    ]


def play_without(actor: User, entry: Entry, number: int) -> None:
    """Have bots take an entry's seats for the rest of round `number`, so that everyone else can go on."""
    competition = entry.competition
    require(actor, competition.club, Power.ORGANISE)
    contender = Contender.objects.select_related("deal_set").filter(entry=entry, deal_set__round=number).first()
    if not (contender and contender.deal_set.movement and tables.stand_down(contender)):
        raise Conflict(f"{entry} is not at a table in that round.")
    summary = f"Had bots play in place of {mention(entry)} in round {number} of {competition}"
    audit(competition.club, actor, "entry.stood-down", competition, summary)
    broadcast_change(competition.club_id)
