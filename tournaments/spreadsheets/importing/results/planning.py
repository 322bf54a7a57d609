"""Past results. A row that the club already has is left out, but identical rows in one file are separate results."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from zoneinfo import ZoneInfo

from django.utils import timezone

from tournaments.models import Club
from tournaments.pairing.match_rules import MAX_PLAUSIBLE_GAMES, is_plausible_game_count
from tournaments.ratings.ledger_writer import pool_for
from tournaments.results.match_score import format_score
from tournaments.spreadsheets.importing.plan import (
    ImportPlan,
    NewResult,
    NewSide,
    Progress,
    ResultChange,
    scale_progress,
    track_progress,
)
from tournaments.spreadsheets.importing.results.keys import ResultKeyMaker, ResultRow
from tournaments.spreadsheets.importing.results.matching import KnownResults
from tournaments.spreadsheets.importing.roster import Roster
from tournaments.spreadsheets.importing.sentences import describe_result, describe_time
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.matches import match_parser
from tournaments.spreadsheets.reading.matches.match_parser import ParsedMatch
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.cells import parse_yes_or_no
from tournaments.spreadsheets.reading.values.dates import RowTime
from tournaments.spreadsheets.reading.values.marks import Unplayed
from tournaments.spreadsheets.reading.wording import format_count, quote, shorten

#: These are rewritten in one transaction.
MAX_CHANGES = 2000


def plan_results(club: Club, lines: Sequence[SheetLine], report: ImportReport, progress: Progress) -> ImportPlan:
    zone, roster = ZoneInfo(club.time_zone), Roster.of_players(club, report)
    undated = not any(line["date"] for line in lines)
    played = _dated(_played(lines, report), report, zone, undated)
    rows = list(_rows(club, track_progress(played, scale_progress(progress, 0.2, 0.6)), roster))

    known = KnownResults(club, rows, report)
    for row in known.unknown:
        for side, names in zip("abcd", row.names, strict=False):
            for name in names:
                roster.find(name, row.line, f"side_{side}")
    roster.point_out_near_duplicates()
    results = {row: _result(row, roster) for row in track_progress(known.unknown, scale_progress(progress, 0.6, 1))}
    results = {row: result for row, result in results.items() if not row.line.at_fault}
    found = known.sort_out(results, roster.by_id, undated)

    plan = ImportPlan(follows=sorted(known.follows), undated=undated)
    report.known = len(rows) - len(known.unknown)
    for row, result in results.items():
        if row in found and (change := found[row]) is None:
            report.known += 1
        elif not _could_be_played(row):
            continue
        elif row in found and change and (answer := _ask_if_changed(row, change, zone)) != "both":
            plan.changes += [change] * (answer == "change")
            report.known += answer == "keep"
        else:
            plan.results.append(result)
            report.show(partial(describe_result, result, zone))
    _sum_up(plan, roster, report, zone)
    return plan


def check_not_in_future(line: SheetLine, when: RowTime | None) -> None:
    """A day's grace allows for a club whose time zone has not been set."""
    if when and when.at > timezone.now() + timedelta(days=1):
        line.fault(
            "date", f"{quote(line['date'] or f'{when.at:%Y-%m-%d}')} is in the future, so it cannot have a score yet."
        )


def _played(lines: Sequence[SheetLine], report: ImportReport) -> list[ParsedMatch]:
    """Return the games between players that were played. Every other row is listed as passed over."""
    match_parser.fill_dates_down(
        lines, report, "the date is missing. Was such a row played on the same day as the one above?"
    )
    of_players, played = [], []
    for line in lines:
        if line.read("teams", parse_yes_or_no):
            line.pass_over("a match between teams belongs in an event.")
        else:
            of_players.append(line)
    found = match_parser.parse_matches(of_players, report)
    for meeting in found:
        if any(meeting.outcome.games):
            played.append(meeting)
        else:
            line, why = meeting.line, meeting.outcome.unplayed
            sides = " v ".join(shorten(line[f"side_{side}"], 40) for side in meeting.sides)
            line.pass_over(
                f"{sides} {'has a bye' if why == Unplayed.BYE else why or 'is 0–0'}, so it is not a played game."
            )
    if found and not report.fault_count and all(each.outcome.unplayed == Unplayed.TO_PLAY for each in found):
        report.fault("No row has a score or a winner. To bring in matches that are still to play, import fixtures.")
    return played


def _dated(played: Sequence[ParsedMatch], report: ImportReport, zone: ZoneInfo, undated: bool) -> list[ParsedMatch]:
    if undated and played:
        match_parser.ask_for_the_date(played, report, zone)
    else:
        match_parser.set_dates(played, report, zone)
    today = timezone.now()
    for meeting in played:
        if meeting.when is None and not meeting.line.at_fault:
            meeting.line.fault("date", "the date is missing.")
        elif meeting.when and meeting.when.at > today:
            check_not_in_future(meeting.line, meeting.when)
    return [each for each in played if not each.line.at_fault]


def _rows(club: Club, played: Iterator[ParsedMatch], roster: Roster) -> Iterator[ResultRow]:
    keys = ResultKeyMaker(club)
    for meeting in played:
        line = meeting.line
        names = [roster.line_up(line, side) for side in meeting.sides]
        if not line.at_fault and (pool_for(map(len, names)) is None or sum(map(len, names)) > 4):
            line.fault("side_b", "give two, three or four single players, or two pairs.")
        rated = line.read("rated", parse_yes_or_no) is not False
        if meeting.when and not line.at_fault:
            row = ResultRow(line, meeting.when, names, meeting.outcome, rated)
            row.key = keys.next(row, row.outcome.games, row.details)
            yield row


def _result(row: ResultRow, roster: Roster) -> NewResult:
    sides, everyone, (games, points, hang_jacks, *_) = [], set(), row.outcome
    for at, names in enumerate(row.names):
        column = f"side_{'abcd'[at]}"
        players = [roster.find(name, row.line, column).real for name in names]
        for player in players:
            if player in everyone:
                row.line.fault(column, f"{player.name} is named twice in this row.")
            everyone.add(player)
        sides.append(
            NewSide(players, games[at], points[at] if points else None, hang_jacks[at] if hang_jacks else None)
        )
    return NewResult(row.key, row.when.at, None if row.when.timed else row.when.at.date(), row.rated, sides)


def _could_be_played(row: ResultRow) -> bool:
    """An export, which alone has a column for teams, is taken as it is, since it holds only what a club has stored."""
    if is_plausible_game_count(row.outcome.games) or row.line.has("teams"):
        return True
    cause = f"{format_score(row.outcome.games)} is more than the {MAX_PLAUSIBLE_GAMES} games that a sitting could hold."
    row.line.fault(match_parser.score_field(row.line), f"{cause} One game’s points go in columns of their own.")
    return False


def _ask_if_changed(row: ResultRow, change: ResultChange, zone: ZoneInfo) -> str:
    line = row.line
    was, now = (describe_result(each, zone) for each in (change.before, change.after))
    text = f"{line.where()} was “{was}”, and is now “{now}”."
    options = [
        ("change", "Change that result"),
        ("both", "It is another result: keep both"),
        ("keep", "Keep the old one"),
    ]
    answer = line.report.ask(f"change-{change.result_id}", text, options, "change")
    if answer == "change":
        line.report.change(text)
    return answer


def _sum_up(plan: ImportPlan, roster: Roster, report: ImportReport, zone: ZoneInfo) -> None:
    if len(plan.changes) > MAX_CHANGES:
        report.fault(
            f"An import changes up to {MAX_CHANGES:,} results. Undo the earlier import, and import this file afresh."
        )
    report.add(len(plan.results), "result")
    report.add(len(plan.changes), "changed result")
    everything = [*plan.results, *(each.after for each in plan.changes)]
    plan.players = roster.new_among(player for result in everything for side in result.sides for player in side.players)
    if len(days := {each.played_at for each in plan.results}) > 1:
        first, last = (describe_time(RowTime(end(days), False), zone) for end in (min, max))
        report.notes[:0] = [f"The results run from {first} to {last}."] * (first != last)
    if unrated := sum(not each.rated for each in plan.results):
        report.notes.append(f"The file marks {format_count(unrated, 'result')} as not rated.")
