"""Reads who won from a cell that holds a name, or a mark such as H, A, D, W, L, 1 or 2."""

import re
from collections.abc import Sequence

from core.errors import Invalid
from tournaments.pairing.match_rules import leader
from tournaments.spreadsheets.reading.columns.headings import parse_side, read_heading
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import split_names, text_key, unescape_formulas
from tournaments.spreadsheets.reading.wording import quote

#: These stand in for the winner's position. `DRAWN` means a draw, and `_ASKED` means that the organiser has yet to say
#: what the cell's mark means.
DRAWN = -1
_ASKED = -2

_SAID_OF_A_WINNER = re.compile(r"\s+(wins?|won|beat|beats|def\.?)(\s.*)?$", re.IGNORECASE)


class WinnerReader:
    """Reads the winners in one column. The meaning of "A" or "0" depends on the other marks in that column."""

    def __init__(self, name: str, words: set[str], report: ImportReport) -> None:
        self.name, self.words, self.report = name, words, report
        self.meanings: dict[str, int] = {}

    def read(self, line: SheetLine, sides: str, text: str) -> int | None:
        """Return the position of the side that a cell names, `DRAWN` for a draw, or None while a question is open."""
        position = _by_name(line, sides, text, exactly=True)
        if position is None:
            position = self._by_mark(line, marks.normalize(text))
        if position is None:
            position = _by_name(line, sides, _SAID_OF_A_WINNER.sub("", text[:200]), exactly=False)
        if position is None or position >= len(sides):
            raise Invalid(f"{quote(text)} is not one of this row’s sides, nor a mark such as H, A or D.")
        return None if position == _ASKED else position

    def _by_mark(self, line: SheetLine, word: str) -> int | None:
        word = marks.AS_IN_CHESS.get(word) or word.removesuffix(".0")
        if word in marks.DRAW:
            return DRAWN
        if word in marks.WIN | marks.LOSS:
            return int(word in marks.LOSS)
        if word in ("a", "0", "1"):
            if word not in self.meanings:
                self.meanings |= self._letter_a(line) if word == "a" else self._noughts_and_ones(line)
            return self.meanings[word]
        if word == "b":
            return 1
        if side := parse_side(word):
            return "abcd".index(side)
        headings = [text_key(line.layout.heading(f"side_{letter}")) for letter in "abcd"]
        return headings.index(key) if (key := text_key(word)) and key in headings else None

    def _letter_a(self, line: SheetLine) -> dict[str, int]:
        """Return the position of the side that "A" stands for, as {"a": position}.

        It is the away side if the column also has H, and side A if it also has B. Otherwise the sides' headings decide,
        or the organiser is asked.
        """
        first, second = (text_key(line.layout.heading(f"side_{side}")) for side in "ab")
        if "h" in self.words or ("b" not in self.words and re.search("away|visit", second)):
            return {"a": 1}
        if "b" in self.words or (first.replace("a", "b") == second.replace("a", "b") and first != second):
            return {"a": 0}
        return {"a": self._ask(line, "A")}

    def _noughts_and_ones(self, line: SheetLine) -> dict[str, int]:
        """Return what "0" and "1" mean.

        In a column that also has 2, a 0 is a draw. Under "Result" they are side A's score. Under "Winner" they may
        number the sides from 0, so the organiser is asked.
        """
        words = {word.removesuffix(".0") for word in self.words}
        heading = read_heading("results", line.layout.heading(self.name))
        if "2" in words:
            return {"1": 0, "0": DRAWN}
        first_is_one = "0" not in words or words & marks.HALF or (heading and heading.noun == "result")
        one = 0 if first_is_one else self._ask(line, "1")
        return {"1": one, "0": one if one == _ASKED else 1 - one}

    def _ask(self, line: SheetLine, mark: str) -> int:
        first, second = (quote(line[name]) for name in ("side_a", "side_b"))
        options = [("a", f"The first side, here {first}"), ("b", f"The second side, here {second}")]
        answer = self.report.ask("marks", f"{line.where(self.name)}: which side does “{mark}” stand for?", options)
        return {"a": 0, "b": 1}.get(answer, _ASKED)


def winner_position(figures: Sequence[int]) -> int:
    """Return the position of the side with the highest figure, or `DRAWN`."""
    position = leader(figures)
    return DRAWN if position is None else position


def _by_name(line: SheetLine, sides: str, text: str, *, exactly: bool) -> int | None:
    """Return the position of the only side that `text` names. Unless `exactly`, part of a name is enough."""
    wanted, positions = set(map(text_key, split_names(unescape_formulas(text)))), []
    for position, side in enumerate(sides):
        names = [*split_names(unescape_formulas(line[f"side_{side}"])), line[f"partner_{side}"]]
        parts = [] if exactly else " ".join(names).split()
        if wanted <= set(map(text_key, names + parts)) - {""}:
            positions.append(position)
    return positions[0] if len(positions) == 1 else None
