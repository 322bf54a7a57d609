"""Detects a match that was not played and, for a walkover, which side was absent."""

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


def unplayed_reason(line: SheetLine, scores: Mapping[str, CellScore], *, low_scores: bool = False) -> Unplayed | None:
    """Return why a row's match was not played, or None. Of several reasons, the last in `Unplayed` wins.

    With `low_scores`, a score such as 5 to -1 could have been played, so it does not mark a side as disqualified.
    """
    words = [marks.normalize(line[f"games_{side}"]) for side in "abwl"] + [score.word for score in scores.values()]
    figures = list(filter(None, [_own_figures(line), *(score.figures for score in scores.values())]))
    is_disqualified = not low_scores and any(_DISQUALIFIED in pair and max(pair) < MIN_TARGET for pair in figures)
    if marks.ABSENT & set(words) or is_disqualified:
        return Unplayed.WALKOVER
    # A winner's cell that repeats a side's name is not a mark, even if that side is called P or V.
    words += [line[name] for name in WINNER_FIELDS if line[name] not in (line["side_a"], line["side_b"])]
    reasons = {marks.parse_unplayed(word) for word in (*words, *find_remarks(line["date"])) if word}
    is_ticked = marks.normalize(line["status"]) in marks.WIN | {"1", "x"}
    reasons.add(marks.parse_unplayed_remark(line.layout.heading("status") if is_ticked else line["status"]))
    if figures:
        # A match that was postponed, and that now has a score, has since been played.
        reasons -= {Unplayed.POSTPONED, Unplayed.TO_PLAY}
    return next((why for why in reversed(Unplayed) if why in reasons), None)


def find_absent_sides(line: SheetLine, score: CellScore, winners: Sequence[int]) -> tuple[bool, ...]:
    """Return whether each side was absent in a walkover, or () if no cell says.

    `winners` are the positions of the sides that the row names as the winner.
    """
    own = [marks.normalize(line[f"games_{side}"]) for side in "ab"]
    word = score.word or marks.normalize(line["outcome"] or line["status"])
    figures = score.figures or _own_figures(line)
    if marks.ABSENT & set(own):
        return tuple(mark in marks.ABSENT for mark in own)
    if word.startswith("double") or set(figures) == {_DISQUALIFIED} or re.fullmatch("- ?[/:] ?-", word):
        return True, True
    given = [marks.parse_unplayed(mark) == Unplayed.WALKOVER for mark in own]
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
    """Return the numbers in the `games_a` and `games_b` cells, or () unless both cells hold a number."""
    cells = [marks.normalize(line[f"games_{side}"]) for side in "ab"]
    return tuple(map(int, cells)) if all(re.fullmatch("-?[0-9]{1,6}", cell) for cell in cells) else ()
