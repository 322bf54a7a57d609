"""Parses a file's lines into matches: who played, when, and with what outcome."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, tzinfo

from tournaments.pairing.match_rules import MAX_LENGTH, MatchRule, format_score, leader
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.matches.outcomes import OutcomeReader, RowOutcome
from tournaments.spreadsheets.reading.matches.points_or_games import are_scores_points
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import text_key
from tournaments.spreadsheets.reading.values.dates import DateReader, RowTime, parse_time, parse_unambiguous_date
from tournaments.spreadsheets.reading.values.marks import Unplayed
from tournaments.spreadsheets.reading.values.scores import MIN_TARGET
from tournaments.spreadsheets.reading.wording import format_count, quote

#: With at least this many matches, a pattern is not taken for chance. The patterns are that every match is listed
#: twice, and that only one half of a cross-table is filled in.
_ENOUGH_MATCHES = 3


@dataclass(slots=True, eq=False)
class ParsedMatch:
    line: SheetLine
    #: The letters of the sides that the row names, such as "ab". A bye has one letter.
    sides: str
    outcome: RowOutcome
    when: RowTime | None = None


def parse_matches(
    lines: Sequence[SheetLine], report: ImportReport, rule: MatchRule | None = None, *, any_points: bool = False
) -> list[ParsedMatch]:
    """Return a match for each line that has no fault.

    For a file of fixtures, `rule` is the event's kind of match, and `any_points` says that its target is unknown.
    """
    of_hands = rule is not None and rule.is_hands
    most_games = None if rule is None else MAX_LENGTH if rule.kind == "timed" else rule.full_score
    outcomes, matches = OutcomeReader(lines, report, of_hands=of_hands), []
    for line in lines:
        home, away = line["side_a"], line["side_b"]
        if marks.is_bye(home) or marks.is_bye(away):
            if side := "a" * (not marks.is_bye(home)) + "b" * (not marks.is_bye(away)):
                matches.append(ParsedMatch(line, side, RowOutcome(unplayed=Unplayed.BYE)))
            else:
                line.pass_over("both sides are byes.")
        elif marks.is_undecided(home) or marks.is_undecided(away):
            line.pass_over(f"{quote(home if marks.is_undecided(home) else away)} does not say who plays.")
        else:
            sides = "ab" + "c" * bool(line["side_c"]) + "d" * bool(line["side_d"]) if line.has("side_c") else "ab"
            if not (outcome := outcomes.read(line, sides)):
                continue
            if outcome.unplayed and not (home and away):
                line.pass_over("it has no score, and does not name both sides.")
            else:
                matches.append(ParsedMatch(line, sides, outcome))
    scores = [(match.line, match.outcome.games) for match in matches if match.outcome.scored]
    least_target = 2 if any_points else MIN_TARGET
    as_points = not of_hands and are_scores_points(scores, most_games, least_target, report)
    played = [match for match in matches if match.outcome.games]
    all_hands = of_hands or _check_points(played, as_points, least_target, may_ask=rule is None)
    for match in played:
        if of_hands or (all_hands and as_points and match.outcome.scored):
            _finalise_hands(match)
        else:
            _finalise_games(match, as_points)
    kept = [match for match in matches if not match.line.at_fault]
    if most_games is None:
        # Among past results an empty cell of a cross-table means nothing, whereas in an event it is a fixture.
        kept = [match for match in kept if not match.line.layout.is_cross_table or match.line["score"]]
    return _drop_mirrored(kept, report)


def set_dates(matches: Sequence[ParsedMatch], report: ImportReport, zone: tzinfo) -> None:
    """Set each match's `when` from its date and time. A match with a blank date keeps None."""
    texts = [match.line["date"] for match in matches]
    blank = {text for text in set(texts) if marks.is_blank(text) or marks.parse_unplayed(text)}
    dated = [match for match, text in zip(matches, texts, strict=True) if text not in blank]
    reader, cache = DateReader([match.line for match in dated], report, zone), dict[tuple[str, str], RowTime | None]()
    for match in dated:
        cells = (match.line["date"], match.line["time"])
        match.when = cache.get(cells)
        if match.when is None:
            match.when = reader.read(match.line)
            cache[cells] = None if match.line.at_fault else match.when


def ask_for_the_date(matches: Sequence[ParsedMatch], report: ImportReport, zone: tzinfo) -> None:
    """Ask for one date for a file that has no dates, and give that date to every match."""
    question = "The file has no dates. On what day were these played?"
    day = report.ask_typed("date", question, "date", parse_unambiguous_date) or datetime.now(zone).date()
    for match in matches:
        clock = match.line.read("time", parse_time)
        match.when = RowTime(datetime.combine(day, clock or time(), zone), clock is not None)


def fill_dates_down(lines: Sequence[SheetLine], report: ImportReport, question: str) -> None:
    """Copy a row's date, time and round down into ditto marks and, if the organiser agrees, into blank cells."""
    above: SheetLine | None = None
    fills_blanks: bool | None = None
    for line in lines:
        if (text := line["date"]) and text.casefold() not in marks.DITTO:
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


def _finalise_hands(match: ParsedMatch) -> None:
    """Take a row's score as the points of a match of hands, whichever columns it is in."""
    line, outcome = match.line, match.outcome
    if outcome.scored:
        match.outcome = outcome.as_one_game(outcome.games)
    elif outcome.points and set(outcome.games) <= {0, 1} and leader(outcome.games) == leader(outcome.points):
        match.outcome = outcome.as_one_game(outcome.points)
    if match.outcome.points and not any(match.outcome.points):
        options = [("played", "A match that ended level"), ("unplayed", "A match that is still to play")]
        if line.report.ask("nil-all", f"{line.where(score_field(line))}: what is a score of 0–0?", options) != "played":
            match.outcome = RowOutcome(unplayed=Unplayed.TO_PLAY)


def _check_points(matches: Sequence[ParsedMatch], as_points: bool, least_target: int, *, may_ask: bool) -> bool:
    """Record a fault for points that no game to a target ends on, unless the organiser says that there was no target.

    Return whether the organiser has said so.
    """
    for match in matches:
        line, outcome = match.line, match.outcome
        if as_points and _may_be_points(outcome):
            points = outcome.games
        elif outcome.is_drawn_game and not line["games_a"]:
            points = outcome.points
        else:
            continue
        if leader(points) is None:
            cause = "a game cannot end level."
        elif max(points) < least_target:
            cause = "the file’s scores are one game’s points, and this is too low to be one."
        else:
            continue
        question = f"{line.where(score_field(line))}: no game to a target ends {format_score(points)}. What was played?"
        options = [("hands", "A set number of hands, with no target"), ("target", "Games to a target")]
        if may_ask and (answer := line.report.ask("no-target", question, options)) != "target":
            return answer == "hands"
        line.fault(score_field(line), cause)
    return False


def _may_be_points(outcome: RowOutcome) -> bool:
    """Return whether a row's score could be points. Among games to a target, 1-0 says only who won."""
    return outcome.scored and not set(outcome.games) <= {0, 1}


def _finalise_games(match: ParsedMatch, as_points: bool) -> None:
    """Turn a score into one game's points if the file's scores are points, or else check the range of its games."""
    line, outcome = match.line, match.outcome
    if as_points and _may_be_points(outcome):
        match.outcome = outcome.as_one_game(outcome.games)
    elif min(outcome.games) < 0 or max(outcome.games) > 9999:
        figures = zip(match.sides, outcome.games, strict=True)
        side, figure = next((side, figure) for side, figure in figures if not 0 <= figure <= 9999)
        column = f"games_{side}" if line.has("games_a") else score_field(line)
        line.fault(column, f"“{figure}” is not a whole number from 0 to 9999.")


def score_field(line: SheetLine) -> str:
    """Return the field that a fault in this row's score should point to."""
    fields = ("games_a", "games_w", "score", "score_w", "points_a", "points_w", "points", "winner", "outcome")
    return next(filter(line.has, fields), "side_a")


def _drop_mirrored(matches: list[ParsedMatch], report: ImportReport) -> list[ParsedMatch]:
    """Drop the second copy of each match in a file that lists every match from both sides."""
    if not matches or not matches[0].line.layout.may_repeat:
        return matches
    scores = Counter(_match_key(match) for match in matches if match.outcome.games)
    mirrored = [key for key in scores if scores[key] == scores[_mirror_key(key)]]
    if matches[0].line.layout.is_cross_table and not mirrored and _fills_one_half(matches):
        question, default = "Only half of the cross-table is filled in. How often do two sides meet?", ""
    elif scores and len(mirrored) == len(scores):
        question = "Every score is there twice, once from each side. How often did those two sides meet?"
        default = "once" if len(mirrored) >= 2 * _ENOUGH_MATCHES else ""
    else:
        return matches
    if report.ask("twice", question, [("once", "Once"), ("twice", "Twice, at home and away")], default) == "twice":
        return matches
    repeats = _find_repeats(matches)
    report.notes.append(f"Each match is there twice, so {format_count(len(repeats), 'repeat')} will be left out.")
    return [match for match in matches if match not in repeats]


def _match_key(match: ParsedMatch) -> tuple[object, ...]:
    line, outcome = match.line, match.outcome
    return line["date"], (text_key(line["side_a"]), text_key(line["side_b"])), outcome.games, outcome.points


def _mirror_key(key: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(part[::-1] if isinstance(part, tuple) else part for part in key)


def _fills_one_half(matches: Sequence[ParsedMatch]) -> bool:
    """Return whether a cross-table's scores are all on one side of its diagonal."""
    edge = dict.fromkeys(text_key(match.line["side_a"]) for match in matches)
    order = {name: index for index, name in enumerate(edge)}
    played = [match.line for match in matches if match.outcome.games]
    halves = {order[text_key(line["side_a"])] < order.get(text_key(line["side_b"]), len(order)) for line in played}
    return len(halves) == 1 and _ENOUGH_MATCHES <= len(played) <= len(matches) / 2


def _find_repeats(matches: Sequence[ParsedMatch]) -> set[ParsedMatch]:
    """Return the match to drop from each mirrored pair. A match with a score is kept in preference to a blank."""
    awaited: Counter[tuple[object, ...]] = Counter()
    dropped = set()
    for match in sorted(matches, key=lambda match: not match.outcome.games):
        key = _match_key(match)[:2]
        if awaited[key]:
            awaited[key] -= 1
            dropped.add(match)
        else:
            awaited[_mirror_key(key)] += 1
    return dropped
