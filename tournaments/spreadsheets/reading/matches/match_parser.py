"""A file's matches, whatever its shape: who met, when, and what happened."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, tzinfo

from tournaments.pairing.match_rules import leader
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.matches.outcomes import OutcomeReader, RowOutcome
from tournaments.spreadsheets.reading.matches.points_or_games import are_scores_points
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import comparison_key
from tournaments.spreadsheets.reading.values.dates import DateReader, RowTime, parse_time, parse_unambiguous_date
from tournaments.spreadsheets.reading.values.marks import Unplayed
from tournaments.spreadsheets.reading.values.scores import MIN_TARGET
from tournaments.spreadsheets.reading.wording import format_count, quote

#: With this many pairs that mirror each other and none that does not, it is no accident.
_PLAINLY_MIRRORED = 3


@dataclass(slots=True, eq=False)
class ParsedMatch:
    line: SheetLine
    #: The letters of the sides that are named, such as "ab". A bye has one.
    sides: str
    outcome: RowOutcome
    when: RowTime | None = None


def parse_matches(lines: Sequence[SheetLine], report: ImportReport, most_games: int | None = None) -> list[ParsedMatch]:
    """Return a meeting for each line that is not at fault. `most_games` is what a side can win, in an event."""
    outcomes, meetings = OutcomeReader(lines, report), []
    for line in lines:
        home, away = line["side_a"], line["side_b"]
        if marks.is_bye(home) or marks.is_bye(away):
            if side := "a" * (not marks.is_bye(home)) + "b" * (not marks.is_bye(away)):
                meetings.append(ParsedMatch(line, side, RowOutcome(unplayed=Unplayed.BYE)))
            else:
                line.pass_over("both sides are byes.")
        elif marks.is_undecided(home) or marks.is_undecided(away):
            line.pass_over(f"{quote(home if marks.is_undecided(home) else away)} does not say who plays.")
        else:
            sides = "ab" + "c" * bool(line["side_c"]) + "d" * bool(line["side_d"]) if line.has("side_c") else "ab"
            if not (outcome := outcomes.of(line, sides)):
                continue
            if outcome.unplayed and not (home and away):
                line.pass_over("it has no score, and does not name both sides.")
            else:
                meetings.append(ParsedMatch(line, sides, outcome))
    as_points = are_scores_points(
        [(each.line, each.outcome.games) for each in meetings if each.outcome.scored], most_games, report
    )
    for meeting in meetings:
        if meeting.outcome.games:
            _settle_games(meeting, as_points)
    kept = [each for each in meetings if not each.line.at_fault]
    if most_games is None:
        # Outside an event, an empty cell of a cross-table stands for nothing.
        kept = [each for each in kept if each.line["score"] or not each.line.layout.is_cross_table]
    return _without_mirrors(kept, report)


def set_dates(meetings: Sequence[ParsedMatch], report: ImportReport, zone: tzinfo) -> None:
    """Read each meeting's date and time. One whose date is blank is left with none."""
    dated = [
        each for each in meetings if not marks.is_blank(text := each.line["date"]) and not marks.parse_unplayed(text)
    ]
    dates, known = DateReader([each.line for each in dated], report, zone), dict[tuple[str, str], RowTime]()
    for meeting in dated:
        line = meeting.line
        if (when := known.get(cells := (line["date"], line["time"]))) is None and (when := dates.of(line)):
            known |= {} if line.at_fault else {cells: when}
        meeting.when = when


def ask_for_the_date(meetings: Sequence[ParsedMatch], report: ImportReport, zone: tzinfo) -> None:
    """Give one date to the meetings of a file that has none. They keep the file's order."""
    day = report.ask_for(
        "date", "The file has no dates. On what day were these played?", "date", parse_unambiguous_date
    )
    for meeting in meetings:
        clock = meeting.line.read("time", parse_time)
        meeting.when = RowTime(
            datetime.combine(day or datetime.now(zone).date(), clock or time(), zone), clock is not None
        )


def fill_dates_down(lines: Sequence[SheetLine], report: ImportReport, question: str) -> None:
    """Copy a date, and its time and round, to the rows below that have ditto marks or, if that is meant, blanks."""
    above: SheetLine | None = None
    fills_blanks: bool | None = None
    for line in lines:
        if line["date"] and line["date"].casefold() not in marks.DITTO:
            above = line
        elif above and line.has("date"):
            if fills_blanks is None and not line["date"]:
                options = [("above", "Yes, use the date above"), ("no", "No")]
                fills_blanks = report.ask("blank-dates", f"{line.where('date')}: {question}", options) != "no"
            if line["date"] or fills_blanks:
                for name in ("date", "time", "round"):
                    if line.has(name) and (not line[name] or line[name].casefold() in marks.DITTO):
                        line[name] = above[name]
                above = line


def _settle_games(meeting: ParsedMatch, as_points: bool) -> None:
    line, outcome = meeting.line, meeting.outcome
    if as_points and outcome.scored and any(outcome.games) and max(outcome.games) > 1:
        if (winner := leader(outcome.games)) is None:
            line.fault(score_field(line), "a game cannot end level.")
        elif max(outcome.games) < MIN_TARGET:
            line.fault(score_field(line), "the file’s scores are one game’s points, and this is too low to be.")
        games = tuple(int(at == winner) for at in range(len(outcome.games)))
        meeting.outcome = outcome._replace(games=games, points=outcome.games)
    elif min(outcome.games) < 0 or max(outcome.games) > 9999:
        side, figure = next(each for each in zip(meeting.sides, outcome.games, strict=True) if not 0 <= each[1] <= 9999)
        column = f"games_{side}" if line.has("games_a") else score_field(line)
        line.fault(column, f"“{figure}” is not a whole number from 0 to 9999.")


def score_field(line: SheetLine) -> str:
    """Return the field in which to place a fault of a row's score."""
    fields = ("games_a", "games_w", "score", "score_w", "points_a", "points_w", "points", "winner", "outcome")
    return next(filter(line.has, fields), "side_a")


def _without_mirrors(meetings: list[ParsedMatch], report: ImportReport) -> list[ParsedMatch]:
    """Keep one of each two rows or cells that give the same match, once from each side."""
    if not meetings or not meetings[0].line.layout.may_repeat:
        return meetings
    scores = Counter(_as_seen(each) for each in meetings if each.outcome.games)
    mirrored = [key for key in scores if scores[key] == scores[_reversed(key)]]
    if meetings[0].line.layout.is_cross_table and not mirrored and _fills_one_half(meetings):
        question, usual = "Only half of the cross-table is filled in. How often do two sides meet?", ""
    elif scores and len(mirrored) == len(scores):
        question = "Every score is there twice, once from each side. How often did those two sides meet?"
        usual = "once" if len(mirrored) >= 2 * _PLAINLY_MIRRORED else ""
    else:
        return meetings
    if report.ask("twice", question, [("once", "Once"), ("twice", "Twice, at home and away")], usual) == "twice":
        return meetings
    kept = list(_first_of_each_pair(meetings))
    report.notes.append(
        f"Each match is there twice, so {format_count(len(meetings) - len(kept), 'repeat')} will be left out."
    )
    return kept


def _as_seen(meeting: ParsedMatch) -> tuple[object, ...]:
    line, outcome = meeting.line, meeting.outcome
    return line["date"], (comparison_key(line["side_a"]), comparison_key(line["side_b"])), outcome.games, outcome.points


def _reversed(key: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(each[::-1] if isinstance(each, tuple) else each for each in key)


def _fills_one_half(meetings: Sequence[ParsedMatch]) -> bool:
    """Return whether a cross-table's scores are all on one side of its diagonal, where blanks could be fixtures."""
    order = {
        name: at for at, name in enumerate(dict.fromkeys(comparison_key(each.line["side_a"]) for each in meetings))
    }
    played = [each.line for each in meetings if each.outcome.games]
    halves = {
        order[comparison_key(line["side_a"])] < order.get(comparison_key(line["side_b"]), len(order)) for line in played
    }
    return len(halves) == 1 and _PLAINLY_MIRRORED <= len(played) <= len(meetings) / 2


def _first_of_each_pair(meetings: Sequence[ParsedMatch]) -> Iterator[ParsedMatch]:
    """A row with a score is kept before its blank opposite, wherever they stand."""
    awaited: Counter[tuple[object, ...]] = Counter()
    dropped = set()
    for meeting in sorted(meetings, key=lambda each: not each.outcome.games):
        key = _as_seen(meeting)[:2]
        if awaited[key]:
            awaited[key] -= 1
            dropped.add(meeting)
        else:
            awaited[_reversed(key)] += 1
    return (each for each in meetings if each not in dropped)
