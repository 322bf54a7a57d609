"""The big screen, whose slides show the calls, an A–Z list, live scores, brackets, standings and prize lists."""

from collections.abc import Sequence

from django.db.models import F, Q, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString

from tournaments.accounts.requests import current_user
from tournaments.clubs.phone_address import PhoneAddress
from tournaments.clubs.views import shared_parts
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import layout
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.setup import open_competition
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings
from tournaments.hall import desk, pagination
from tournaments.hall.floor import Floor, OccupiedTable, Whereabouts
from tournaments.models import Competition, Match
from tournaments.pairing.table_queue import Block
from tournaments.results.prize_lists import PrizeList, PrizeRow, prize_lists
from tournaments.results.table_cards.tally import MatchCards, has_table_cards, is_for_teams, load_kept_cards

_LATEST_RESULTS = 5
_PRIZE_ROWS = 8


def screen(request: HttpRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(current_user(request), competition_id)
    link = PhoneAddress(request).url(competition.get_absolute_url())
    parts = shared_parts.get_or_build(competition, ("screen", link), lambda: _render_parts(competition, link))
    return render_club_page(request, access, "tournaments/hall/screen.html", competition=competition, **parts)


def _render_parts(competition: Competition, link: str | None) -> dict[str, SafeString]:
    floor, snapshot = Floor(desk.get_hall(competition)), Snapshot(competition)
    is_drawn = bool(snapshot.stages)
    tables = pagination.standings_tables(snapshot) if is_drawn else ()
    singles = desk.unpaired_singles(floor.hall)
    scored = [table for table in floor.seated if table.score]
    on_cards = [table for table in scored if isinstance(table.score, MatchCards)]
    prefetch_related_objects([table.match for table in on_cards], "calls")
    context = {
        "floor": floor,
        "winners": placings.winners(snapshot) if is_drawn else [],
        "calls": pagination.split_evenly(sorted(floor.seated + floor.neighbours, key=_first_table), 6),
        "names": _name_slides(floor),
        "scores": pagination.split_evenly([table for table in scored if table not in on_cards], 6),
        "cards": pagination.split_evenly(on_cards, 5),
        "stopped": [table for table in on_cards if isinstance(table.score, MatchCards) and table.score.is_decided],
        "finished": _latest_team_results(floor),
        "prize_lists": _prize_slides(competition),
        "brackets": list(pagination.bracket_pages(snapshot, 4, 3, from_now=True)) if is_drawn else [],
        "tables": [(name, page) for name, table in tables for page in pagination.split_evenly(table, 10)],
        "columns": layout.table_columns(competition.scheme.rank_by or ()),
        "here": sum(rows.filter(checked_in=True).count() for rows in (competition.entries.all(), singles)),
        "link": link,
    }
    return {
        "newest": shared_parts.render_part("tournaments/hall/screen_newest.html", competition, context),
        "slides": shared_parts.render_part("tournaments/hall/screen_slides.html", competition, context),
    }


def _first_table(table: OccupiedTable) -> int:
    return table.call.table


def _latest_team_results(floor: Floor) -> list[tuple[Block, MatchCards, list[int]]]:
    """Return the block, cards and score of the team matches that left their tables last, the latest first.

    A table that is still playing learns from these that its match has been called.
    """
    if not has_table_cards(floor.competition) or floor.competition.state != Competition.State.RUNNING:
        return []
    ended = floor.hall.calls.filter(attempt=F("match__attempt")).exclude(ended_at=None).order_by("-ended_at", "-pk")
    is_called = Q(match__outcome=Match.Outcome.PLAYED) | Q(match__state=Match.State.REPORTED)
    blocks: dict[int, Block] = {}
    for call in ended.filter(is_called)[:_LATEST_RESULTS]:
        blocks.setdefault(call.match_id, call.block)
    matches = matches_with_sides().in_bulk(blocks)
    kept = load_kept_cards(matches.values())
    cards = {pk: kept.get(pk) or MatchCards(match, []) for pk, match in matches.items()}
    return [
        (block, cards[pk], matches[pk].games or cards[pk].games)
        for pk, block in blocks.items()
        if not matches[pk].is_open or cards[pk].is_decided
    ]


def _prize_slides(competition: Competition) -> list[tuple[PrizeList, list[PrizeRow], int]]:
    """Return each prize list with its first rows, and how many more share the last place that is shown."""
    slides = []
    for each in prize_lists([competition]) if is_for_teams(competition) else ():
        rows = each.rows[:_PRIZE_ROWS]
        slides.append((each, rows, len(each.down_to(rows[-1].place)) - len(rows)))
    return slides


def _name_slides(floor: Floor) -> list[tuple[Sequence[Whereabouts], list[Sequence[Whereabouts]]]]:
    """Return `(players, columns)` for each A–Z slide, where `columns` splits the same players two or three ways.

    A single wide column would put a name too far from its table number.
    """
    rows = 7 if floor.has_partners else 10
    slides = pagination.split_evenly(floor.whereabouts, 3 * rows)
    return [(people, pagination.split_evenly(people, min(rows, (len(people) + 1) // 2))) for people in slides]
