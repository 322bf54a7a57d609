"""Whether a row's match was played at all and, for a walkover, who was absent."""

import re
from collections.abc import Mapping, Sequence

from tournaments.spreadsheets.reading.fields import WINNER_FIELDS
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.matches.winners import DRAWN, winner_position
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.dates import find_remarks
from tournaments.spreadsheets.reading.values.marks import Unplayed
from tournaments.spreadsheets.reading.values.scores import MIN_TARGET, CellScore

#: Challonge's score for a side that is disqualified.
_DISQUALIFIED = -1
_GIVEN_TO = re.compile(r"(h|a|home|away) ?(w$|w/?o|walk)")


def unplayed_reason(line: SheetLine, scores: Mapping[str, CellScore]) -> Unplayed | None:
    """Return the strongest reason that any of the row's cells gives."""
    words = [marks.normalize_mark(line[f"games_{side}"]) for side in "abwl"] + [each.word for each in scores.values()]
    figures = [each for each in (_own_figures(line), *(each.figures for each in scores.values())) if each]
    if marks.ABSENT & set(words) or any(_DISQUALIFIED in each and max(each) < MIN_TARGET for each in figures):
        return Unplayed.WALKOVER
    # A player may be called P or V, and is then no mark in a column of winners.
    words += [line[name] for name in WINNER_FIELDS if line[name] not in (line["side_a"], line["side_b"])]
    reasons = {marks.parse_unplayed(word) for word in (*words, *find_remarks(line["date"])) if word}
    is_ticked = marks.normalize_mark(line["status"]) in marks.WIN | {"1", "x"}
    reasons.add(marks.parse_unplayed_remark(line.layout.heading("status") if is_ticked else line["status"]))
    if figures:
        # A match that was postponed, and that now has a score, has since been played.
        reasons -= {Unplayed.POSTPONED, Unplayed.TO_PLAY}
    return next((why for why in reversed(Unplayed) if why in reasons), None)


def find_absent_sides(line: SheetLine, score: CellScore, winners: Sequence[int]) -> tuple[bool, ...]:
    """Return whether each side was absent from a walkover, or nothing if no cell says. `winners` are any named."""
    own = [marks.normalize_mark(line[f"games_{side}"]) for side in "ab"]
    word, figures = (
        score.word or marks.normalize_mark(line["outcome"] or line["status"]),
        score.figures or _own_figures(line),
    )
    if marks.ABSENT & set(own):
        return tuple(each in marks.ABSENT for each in own)
    if word.startswith("double") or set(figures) == {_DISQUALIFIED} or re.fullmatch("- ?[/:] ?-", word):
        return True, True
    given = [marks.parse_unplayed(each) == Unplayed.WALKOVER for each in own]
    winners = [
        *winners,
        *([given.index(True)] if sum(given) == 1 else []),
        *([winner_position(figures)] if figures else []),
        *([int(word[0] == "-")] if "+" in word else []),
        *([int(word[0] == "a")] if _GIVEN_TO.match(word) else []),
        *([0] if line.layout.by_winner else []),
    ]
    return next(((winner != 0, winner != 1) for winner in winners if winner != DRAWN), ())


def _own_figures(line: SheetLine) -> tuple[int, ...]:
    """Return the figures in the two sides' own columns, if both have one."""
    cells = [marks.normalize_mark(line[f"games_{side}"]) for side in "ab"]
    return tuple(map(int, cells)) if all(re.fullmatch("-?[0-9]{1,6}", cell) for cell in cells) else ()
