"""Builds the tables that are exported. Members, results and a competition's matches can be imported again."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from zoneinfo import ZoneInfo

from tournaments.competitions import layout
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings
from tournaments.models import Club, Competition, Entry, Match, Pool, Result
from tournaments.models.collation import by_name
from tournaments.ratings.leaderboards import Leaderboard
from tournaments.ratings.ledger_writer import pool_for
from tournaments.ratings.result_records import SideRecord, iterate_records
from tournaments.spreadsheets.exporting.file_formats import CellValue, ExportTable, Verbatim
from tournaments.spreadsheets.importing.roster import export_names
from tournaments.spreadsheets.reading.values.rounds import numbered_round

_FIGURES = ("games", "points", "hang jacks")


def members_table(club: Club) -> ExportTable:
    """Return the members with their starting ratings, so that importing them and the results gives today's ratings."""
    names = _player_names(club)
    headings = ["name", "email", "rating", "number", "bot", *["phone"] * club.players.exclude(phone="").exists()]
    rows = (
        (names[each.pk], each.email, each.start_rating, each.number, each.bot, Verbatim(each.phone))[: len(headings)]
        for each in club.players.all()
    )
    return ExportTable("Members", headings, rows)


def results_table(club: Club) -> ExportTable:
    results, zone = club.results.filter(status=Result.Status.STANDS), ZoneInfo(club.time_zone)
    names = _player_names(club, in_a_side=True)
    teams = dict(Entry.objects.filter(competition__club=club).values_list("pk", "title"))
    events = dict(results.exclude(match=None).values_list("pk", "match__stage__competition__name"))
    days = dict(results.exclude(played_on=None).values_list("pk", "played_on"))
    unrated = set(results.filter(rated=False).values_list("pk", flat=True))
    extra_sides = [side for position, side in ((2, "c"), (3, "d")) if results.filter(sides__position=position).exists()]
    headings = ["date", "side a", "side b", "games a", "games b"]
    headings += [f"{name} {side}" for name in ("side", "games") for side in extra_sides]
    headings += [f"{name} {side}" for name in _FIGURES[1:] for side in ("a", "b", *extra_sides)]

    def side_name(side: SideRecord) -> str:
        return " & ".join(by_name(names[pk] for pk in side.players)) or teams.get(side.entry_id or 0, "")

    def rows() -> Iterator[Sequence[CellValue]]:
        for played_at, pk, sides in iterate_records(results):
            values: dict[str, CellValue] = {"date": days.get(pk) or played_at.astimezone(zone)}
            for letter, side in zip("abcd", sides, strict=False):
                figures = (side_name(side), side.games, side.points, side.hang_jacks)
                values |= {f"{name} {letter}": value for name, value in zip(("side", *_FIGURES), figures, strict=True)}
            of_teams = pool_for(len(side.players) for side in sides) is None or not all(side.players for side in sides)
            rated = "no" if of_teams or pk in unrated else "yes"
            yield [*map(values.get, headings), rated, "yes" if of_teams else "", events.get(pk)]

    return ExportTable("Results", [*headings, "rated", "between teams", "event"], rows())


def ratings_table(
    club: Club,
    pools: Sequence[str] = Pool.values,
    *,
    on: date | None = None,
    bots: bool = True,
    active_days: int | None = None,
) -> ExportTable:
    boards = [Leaderboard(club, pool, on=on, bots=bots, active_days=active_days) for pool in pools]
    names, zone = _player_names(club), ZoneInfo(club.time_zone)
    rows: Iterator[Sequence[CellValue]] = (
        (
            *(board.pool, line.place, names[line.player.pk], round(line.rating, 2), round(line.uncertainty)),
            *(line.games, "yes" if line.provisional else "no", line.last_played_at.astimezone(zone)),
        )
        for board in boards
        for line in board.lines(board.standings)
    )
    headings = ("pool", "place", "name", "rating", "uncertainty", "games", "provisional", "last played")
    return ExportTable("Ratings", headings, rows)


def standings_table(competition: Competition) -> ExportTable:
    """Return a competition's standings, with one section for each league table in its first stage.

    The overall places come first if the competition is a knockout or has a later stage.
    """
    snapshot = Snapshot(competition)
    first = snapshot.stages[0] if snapshot.stages else None
    if first and competition.is_duplicate:
        rows = [
            (
                placing.place,
                placing.entry.name,
                own.played,
                own.matchpoints,
                own.possible,
                own.share and 100 * own.share,
            )
            for placing in placings.duplicate_placings(snapshot)
            if (own := placing.duplicate)
        ]
        return ExportTable("Standings", ("place", "name", "deals played", "matchpoints", "possible", "per cent"), rows)
    parts = []
    if first is None or first.is_knockout or len(snapshot.stages) > 1:
        parts.append(("Overall", placings.overall_placings(snapshot)))
    columns = []
    if first and not first.is_knockout:
        groups = [*([0] if snapshot.options.places and snapshot.options.groups > 1 else []), *snapshot.groups_of(first)]
        for group in groups:
            heading = layout.group_heading(snapshot, first, group) or "Table"
            parts.append((heading, placings.stage_placings(snapshot, first, group)))
        ranked_by = [name for name, *_ in layout.table_columns(competition.scheme.rank_by or ())]
        in_points = competition.match_rule.is_hands
        usual = ("game_points_for", "game_point_difference") if in_points else ("points", "games_for", "games_against")
        columns = list(dict.fromkeys([*ranked_by, *usual]))

    def row(part: str, placing: placings.Placing) -> list[CellValue]:
        figures: list[CellValue] = [None] * (4 + len(columns)) if columns else []
        if placing.ranked and placing.table:
            record = placing.ranked.record
            figures = [len(record.matches), *(record.count(result) for result in ("win", "draw", "loss"))]
            figures += [placing.table.value(placing.entry.id, name) for name in columns]
        return [placing.place, placing.entry.name, *figures, *([part] if len(parts) > 1 else [])]

    headings = ["place", "name", *(["played", "won", "drawn", "lost"] if columns else [])]
    headings += [*(name.replace("_", " ") for name in columns), *(["table"] if len(parts) > 1 else [])]
    return ExportTable("Standings", headings, [row(part, placing) for part, table in parts for placing in table])


def matches_table(competition: Competition) -> ExportTable:
    """Return the matches whose sides are known. A match with no scheduled time shows the time of its result."""
    zone, names = competition.zone, _player_names(competition.club, in_a_side=True)
    entries = {
        entry.pk: entry.title or " & ".join(names[player.pk] for player in entry.players.all())
        for entry in competition.entries.prefetch_related("players")
    }
    stored = Match.objects.filter(stage__competition=competition)
    details = {row.pk: row for row in stored.values_list("pk", "venue__name", "opens_at", "postponed", named=True)}
    counted = Result.objects.counted().filter(match__in=stored, match__state=Match.State.DONE)
    played = {pk: day or at.astimezone(zone) for pk, at, day in counted.values_list("match", "played_at", "played_on")}
    own_rounds = competition.format == Competition.Format.OWN_FIXTURES
    omitted = (Match.State.WAITING, Match.State.VOID)
    known = [match for match in Snapshot(competition).matches if match.state not in omitted]
    letters = "abcd"[: max((len(match.sides) for match in known), default=2)]
    headings = ["round", "date", *(f"{name} {side}" for name in ("side", *_FIGURES) for side in letters), "venue"]
    rows = []
    for match in known:
        row = details[match.id]
        when = at.astimezone(zone) if (at := match.starts_at or row.opens_at) else played.get(match.id)
        # A round that an imported file named, such as "Final", is exported by its name.
        is_named = own_rounds and match.label != numbered_round(match.round).label
        round_name = match.label if is_named else match.round
        values: dict[str, CellValue] = {"round": round_name, "date": when, "venue": row.venue__name}
        for letter, side in zip(letters, match.sides, strict=False):
            values[f"side {letter}"] = " & ".join(entries[entry.id] for entry in side.entries) or "bye"
            if match.is_over:
                figures = ("absent" if side.absent else side.games, side.points, side.hang_jacks)
                values |= {f"{name} {letter}": value for name, value in zip(_FIGURES, figures, strict=True)}
        status = "postponed" if row.postponed and not match.is_over else None
        rows.append([*map(values.get, headings), match.label, status])
    return ExportTable("Matches", [*headings, "stage", "status"], rows)


CLUB_TABLES: dict[str, Callable[[Club], ExportTable]] = {
    "members": members_table,
    "results": results_table,
    "ratings": ratings_table,
}
COMPETITION_TABLES = {"standings": standings_table, "fixtures": matches_table}


def build_table(what: str, club: Club, competition: Competition | None) -> ExportTable:
    return COMPETITION_TABLES[what](competition) if competition else CLUB_TABLES[what](club)


def _player_names(club: Club, *, in_a_side: bool = False) -> dict[int, str]:
    return export_names(club.players.order_by("pk").values_list("pk", "name"), in_a_side=in_a_side)
