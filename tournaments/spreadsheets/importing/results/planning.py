"""Plans the import of past results. Known rows are skipped, but identical rows in one file are separate results."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from zoneinfo import ZoneInfo

from django.utils import timezone

from tournaments.models import Club
from tournaments.pairing.match_rules import MAX_PLAUSIBLE_GAMES, is_plausible_game_count
from tournaments.results.match_score import format_score
from tournaments.spreadsheets.importing.plan import ImportPlan, NewResult, NewSide, ResultChange
from tournaments.spreadsheets.importing.results.keys import ResultKeyMaker, ResultRow
from tournaments.spreadsheets.importing.results.matching import KnownResults
from tournaments.spreadsheets.importing.roster import Roster
from tournaments.spreadsheets.importing.sentences import describe_result, describe_time
from tournaments.spreadsheets.progress import Progress, scale_progress, track_progress
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.matches import match_parser
from tournaments.spreadsheets.reading.matches.match_parser import ParsedMatch
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.cells import parse_yes_or_no
from tournaments.spreadsheets.reading.values.dates import RowTime
from tournaments.spreadsheets.reading.values.marks import Unplayed
from tournaments.spreadsheets.reading.wording import format_count, quote, shorten

#: Changed results are all rewritten in one transaction, so their number is limited.
MAX_CHANGES = 2000
_LINE_UP_SIZES = {(1, 1), (1, 1, 1), (1, 1, 1, 1), (2, 2)}
_SIDE_FIELDS = ("side_a", "side_b", "side_c", "side_d")


def plan_results(club: Club, lines: Sequence[SheetLine], report: ImportReport, progress: Progress) -> ImportPlan:
    zone, roster = ZoneInfo(club.time_zone), Roster.for_players(club, report)
    undated = not any(line["date"] for line in lines)
    rows = _read_rows(club, _set_dates(_read_played(lines, report), report, zone, undated), roster, progress)

    known = KnownResults(club, rows, report)
    unknown = track_progress(known.unknown, len(known.unknown), scale_progress(progress, 0.6, 1))
    results = {row: _build_result(row, roster) for row in unknown}
    roster.ask_about_near_duplicates()
    results = {row: result for row, result in results.items() if _resolve_players(row.line, result)}
    matched = known.match_rows(results, roster.by_id, undated)

    plan = ImportPlan(follows=sorted(known.follows), undated=undated)
    report.known = len(rows) - len(known.unknown)
    for row, result in results.items():
        if row in matched and (change := matched[row]) is None:
            report.known += 1
        elif not _check_plausible(row):
            continue
        elif row in matched and change and (answer := _ask_if_changed(row, change, zone)) != "both":
            plan.changes += [change] * (answer == "change")
            report.known += answer == "keep"
        else:
            plan.results.append(result)
            report.add_read_back(partial(describe_result, result, zone))
    _summarise(plan, roster, report, zone)
    return plan


def check_not_in_future(line: SheetLine, when: RowTime | None) -> None:
    """Record a fault if a row's date is over a day ahead. The day allows for a club that has not set its time zone."""
    if when and when.at > timezone.now() + timedelta(days=1):
        text = line["date"] or f"{when.at:%Y-%m-%d}"
        line.fault("date", f"{quote(text)} is in the future, so it cannot have a score yet.")


def _read_played(lines: Sequence[SheetLine], report: ImportReport) -> list[ParsedMatch]:
    """Return the played matches between players. Every other row is listed as passed over."""
    match_parser.fill_dates_down(lines, report, "the date is missing. Is it the same as the date above?")
    of_players, played = [], []
    for line in lines:
        if line.read("teams", parse_yes_or_no):
            line.pass_over("a match between teams can be imported only as an event’s fixture.")
        else:
            of_players.append(line)
    matches = match_parser.parse_matches(of_players, report)
    for match in matches:
        # A row of noughts is a game of hands that ended 0-0 if the organiser said so, or if this site exported it.
        is_nil_all = (match.outcome.scored or match.line.has("teams")) and set(match.outcome.points) == {0}
        if any(match.outcome.games) or match.outcome.is_drawn_game or is_nil_all:
            played.append(match)
        else:
            line, why = match.line, match.outcome.unplayed
            sides = " v ".join(shorten(line[f"side_{side}"], 40) for side in match.sides)
            reason = "has a bye" if why == Unplayed.BYE else why or "is 0–0"
            line.pass_over(f"{sides} {reason}, so it is not a played game.")
    if matches and not report.fault_count and all(match.outcome.unplayed == Unplayed.TO_PLAY for match in matches):
        report.fault("No row has a score or a winner. To bring in matches that are still to play, import fixtures.")
    return played


def _set_dates(played: Sequence[ParsedMatch], report: ImportReport, zone: ZoneInfo, undated: bool) -> list[ParsedMatch]:
    if undated and played:
        match_parser.ask_for_the_date(played, report, zone)
    else:
        match_parser.set_dates(played, report, zone)
    today = timezone.now()
    for match in played:
        if match.when is None and not match.line.at_fault:
            match.line.fault("date", "the date is missing.")
        elif match.when and match.when.at > today:
            check_not_in_future(match.line, match.when)
    return [match for match in played if not match.line.at_fault]


def _read_rows(club: Club, played: Sequence[ParsedMatch], roster: Roster, progress: Progress) -> list[ResultRow]:
    keys, rows = ResultKeyMaker(club), []
    for match in track_progress(played, len(played), scale_progress(progress, 0.2, 0.6)):
        line = match.line
        names = [roster.read_side(line, side) for side in match.sides]
        if tuple(map(len, names)) not in _LINE_UP_SIZES and not line.at_fault:
            line.fault("side_b", "give two, three or four single players, or two pairs.")
        rated = line.read("rated", parse_yes_or_no) is not False
        if match.when and not line.at_fault:
            row = ResultRow(line, match.when, names, match.outcome, rated)
            row.key = keys.make_key(row, row.outcome.games, row.details)
            rows.append(row)
    return rows


def _build_result(row: ResultRow, roster: Roster) -> NewResult:
    line, (moment, timed), outcome, sides = row.line, row.when, row.outcome, []
    for index, names in enumerate(row.names):
        players = [roster.find(name, line, _SIDE_FIELDS[index]) for name in names]
        points = outcome.points[index] if outcome.points else None
        hang_jacks = outcome.hang_jacks[index] if outcome.hang_jacks else None
        sides.append(NewSide(players, outcome.games[index], points, hang_jacks))
    return NewResult(row.key, moment, None if timed else moment.date(), row.rated, sides)


def _resolve_players(line: SheetLine, result: NewResult) -> bool:
    """Replace each new player who the organiser said is someone else, and return whether the row has no fault.

    A row that names a player twice gets a fault.
    """
    everyone = set()
    for position, side in enumerate(result.sides):
        for index, player in enumerate(side.players):
            if player.same_as:
                player = side.players[index] = player.resolved
            if player in everyone:
                line.fault(_SIDE_FIELDS[position], f"{player.name} is named twice in this row.")
            everyone.add(player)
    return not line.at_fault


def _check_plausible(row: ResultRow) -> bool:
    """Return whether a row's number of games is plausible, and record a fault if it is not.

    A file with a "between teams" column is this site's own export, so its scores are trusted.
    """
    if is_plausible_game_count(row.outcome.games) or row.line.has("teams"):
        return True
    cause = f"{format_score(row.outcome.games)} is more than the limit of {MAX_PLAUSIBLE_GAMES} games in one result."
    row.line.fault(match_parser.score_field(row.line), f"{cause} One game’s points go in columns of their own.")
    return False


def _ask_if_changed(row: ResultRow, change: ResultChange, zone: ZoneInfo) -> str:
    line = row.line
    was, now = (describe_result(result, zone) for result in (change.before, change.after))
    text = f"{line.where()} was “{was}”, and is now “{now}”."
    options = [("change", "Change that result"), ("both", "Keep both results"), ("keep", "Keep the old one")]
    answer = line.report.ask(f"change-{change.result_id}", text, options, "change")
    if answer == "change":
        line.report.add_change(text)
    return answer


def _summarise(plan: ImportPlan, roster: Roster, report: ImportReport, zone: ZoneInfo) -> None:
    if len(plan.changes) > MAX_CHANGES:
        report.fault(f"An import changes up to {MAX_CHANGES:,} results. Undo the earlier import, and try again.")
    report.add_count(len(plan.results), "result")
    report.add_count(len(plan.changes), "changed result")
    saved = [*plan.results, *(change.after for change in plan.changes)]
    plan.players = roster.collect_new(player for result in saved for side in result.sides for player in side.players)
    if len(days := {result.played_at for result in plan.results}) > 1:
        first, last = (describe_time(RowTime(end(days), False), zone) for end in (min, max))
        report.notes[:0] = [f"The results run from {first} to {last}."] * (first != last)
    if unrated := sum(not result.rated for result in plan.results):
        report.notes.append(f"The file marks {format_count(unrated, 'result')} as not rated.")
