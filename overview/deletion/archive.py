"""Writes a club's records as one ZIP file, for its owners to keep."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from zipfile import ZIP_DEFLATED, ZipFile
from zoneinfo import ZoneInfo

from django.core.paginator import Paginator
from django.db.models import Q
from django.utils.text import slugify

from core import rate_limits
from games.duplicate.secrecy import in_open_set
from games.history import records
from games.models import Game, Move
from overview.deletion.clubs import require_owner
from tournaments.clubs.permissions import ClubClosed
from tournaments.models import Club, Competition, Pot, User
from tournaments.spreadsheets.exporting import export_tables, statements
from tournaments.spreadsheets.exporting.file_formats import ExportTable, write_csv

_DOWNLOADS = rate_limits.RateLimit("club-archives", 10, 3600, "You have downloaded a whole club ten times in an hour.")
_GAMES_A_QUERY = 200


def write_archive(actor: User, club: Club) -> bytes:
    require_owner(actor, club)
    if club.is_suspended:
        raise ClubClosed(club)
    _DOWNLOADS.spend(str(actor.pk))
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, table in _tables(club):
            archive.writestr(f"{name}.csv", write_csv(table))
        with archive.open("live-games.jsonl", "w", force_zip64=True) as file:
            for game in _live_games(club):
                file.write(f"{json.dumps(game, ensure_ascii=False)}\n".encode())
    return content.getvalue()


def _tables(club: Club) -> Iterator[tuple[str, ExportTable]]:
    for name, build in export_tables.CLUB_TABLES.items():
        yield name, build(club)
    for build in (_about, _events, _teams, _news, _log):
        table = build(club)
        yield table.title.lower(), table
    for competition in club.competitions.exclude(state=Competition.State.DRAFT).order_by("pk"):
        folder = f"events/{competition.pk}-{slugify(competition.name)[:60]}"
        yield f"{folder}/standings", export_tables.standings_table(competition)
        yield f"{folder}/fixtures", export_tables.matches_table(competition)
    for pot in Pot.objects.filter(Q(competition__club=club) | Q(season__league__club=club)).order_by("pk"):
        yield f"money/{pot.pk}-{slugify(str(pot.owner))[:60]}", statements.statement_table(pot)


def _about(club: Club) -> ExportTable:
    headings = ("name", "about", "meets", "contact", "time zone")
    return ExportTable("Club", headings, [(club.name, club.about, club.meets, club.contact, club.time_zone)])


def _events(club: Club) -> ExportTable:
    """List every event with its entries, since one that has no draw yet is in no other file."""
    events = club.competitions.select_related("season").prefetch_related("entries__players").order_by("pk")
    rows = (
        (
            event.name,
            event.starts_at and event.starts_at.astimezone(event.zone),
            event.venue,
            event.description,
            event.get_state_display(),
            "\n".join(map(str, event.entries.all())),
        )
        for event in events
    )
    return ExportTable("Events", ("event", "date", "venue", "description", "state", "entries"), rows)


def _teams(club: Club) -> ExportTable:
    teams = club.teams.select_related("captain").prefetch_related("squad")
    rows = ((team.name, str(team.captain or ""), ", ".join(map(str, team.squad.all()))) for team in teams)
    return ExportTable("Teams", ("team", "captain", "squad"), rows)


def _news(club: Club) -> ExportTable:
    zone = ZoneInfo(club.time_zone)
    rows = ((post.posted_at.astimezone(zone), post.headline, post.text) for post in club.news.all())
    return ExportTable("News", ("date", "headline", "text"), rows)


def _log(club: Club) -> ExportTable:
    zone, entries = ZoneInfo(club.time_zone), club.audit_entries.select_related("actor").order_by("pk")
    rows = (
        (entry.at.astimezone(zone), str(entry.actor or entry.anonymous_actor or ""), *entry.in_words)
        for entry in entries.iterator(500)
    )
    return ExportTable("Log", ("date", "by", "what", "before", "after"), rows)


def _live_games(club: Club) -> Iterator[dict[str, object]]:
    """Yield the finished games that are not secret, because a game's record shows every card."""
    finished = (
        Game.objects.filter(table__club=club).exclude(finished_at=None).exclude(in_open_set("table")).order_by("pk")
    )
    loaded = finished.select_related("table").prefetch_related("outings__player", "outings__user")
    for page in Paginator(loaded, _GAMES_A_QUERY):
        games, moves = list(page), defaultdict(list)
        for game_id, seat, text in Move.objects.filter(game__in=games).values_list("game", "seat", "text"):
            moves[game_id].append((seat, text))
        for game in games:
            yield {
                "table": game.table.title,
                "finished_at": str(game.finished_at),
                "players": list(map(str, game.outings.all())),
                "record": records.record_from(game, moves[game.pk]),
            }
