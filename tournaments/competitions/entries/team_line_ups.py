"""Which of a team's players play at each table of a match."""

from collections.abc import Mapping, Sequence

from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, acts_for, require
from tournaments.competitions.entries import eligibility
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.live_play import live_play
from tournaments.models import Competition, Match, Pick, Player, Side, User


def line_ups_by_table(competition: Competition, side: Side) -> dict[int, list[Player]]:
    """Return a side's players by table number. A team that has named no line-up fields its squad in order.

    A team's table is left out if it is short of players, or if they are not eligible.
    """
    squad, size = side.players, side_size(competition)
    if competition.entry_kind != Competition.EntryKind.TEAM:
        return {1: squad}
    if side.entry is None:
        return {}
    picks = [pick for pick in side.picks.select_related("player") if pick.player in squad]
    tables = {
        board: [pick.player for pick in picks if pick.board == board] if picks else squad[(board - 1) * size :][:size]
        for board in range(1, competition.options.tables + 1)
    }
    return {
        board: players
        for board, players in tables.items()
        if len(players) == size and not eligibility.find_objection(competition, side.entry, players)
    }


def side_size(competition: Competition) -> int:
    return 2 if competition.rules["partnerships"] else 1


def set_line_ups(actor: User, match: Match, entry_id: int, tables: Mapping[int, Sequence[Player]]) -> None:
    """Save a team's players for each table. Online, a substitute comes in when that table's game has ended."""
    with lock_club(match.stage.competition.club):
        match = reload_match(match)
        competition = match.stage.competition
        side = next((side for side in match.sides.all() if side.entry_id == entry_id), None)
        entry = side and side.entry
        require(actor, competition.club, Power.PLAY if entry and acts_for(actor, entry) else Power.SCORE)
        if side is None or not (entry and entry.team):
            raise Invalid("That is not one of this match's teams.", "entry")
        if match.state in Match.OVER:
            raise Conflict("This match is over.")
        if not tables or not set(tables) <= set(range(1, competition.options.tables + 1)):
            raise Invalid(f"Name players for tables from 1 to {competition.options.tables}.", "tables")
        check_line_ups(competition, side, list(tables.values()), "tables")
        eligibility.check_eligible(competition, entry, tables.values(), "tables")
        side.picks.all().delete()
        picks = (Pick(side=side, board=board, player=player) for board in tables for player in tables[board])
        Pick.objects.bulk_create(picks)
        named = "; ".join(" & ".join(map(mention, players)) for players in tables.values())
        summary = f"Named {mention(side)}’s line-up for {mention(match)}"
        audit(competition.club, actor, "line-up.named", match, summary, after=named)
        live_play().sync_tables(match.pk)


def check_line_ups(competition: Competition, side: Side, tables: Sequence[Sequence[Player]], field: str) -> None:
    everyone = [player for players in tables for player in players]
    if any(len(players) != side_size(competition) for players in tables) or len(set(everyone)) != len(everyone):
        raise Invalid(f"Each table needs {side_size(competition)} from {side}, and nobody can be named twice.", field)
    if stranger := next((player for player in everyone if player not in side.players), None):
        raise Invalid(f"{stranger} does not play for {side}.", field)
