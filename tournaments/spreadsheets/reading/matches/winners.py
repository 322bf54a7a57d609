"""Who won, by a cell that names them or holds a mark such as H, A, D, W, L, 1 or 2."""

import re
from collections.abc import Sequence

from core.errors import Invalid
from tournaments.pairing.match_rules import leader
from tournaments.spreadsheets.reading.columns.headings import parse_side, read_heading
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import comparison_key, split_names, unescape_formulas
from tournaments.spreadsheets.reading.wording import quote

#: In place of the winner's position.
DRAWN = -1
_ASKED = -2

_SAID_OF_A_WINNER = re.compile(r"\s+(wins?|won|beat|beats|def\.?)(\s.*)?$", re.IGNORECASE)


class WinnerReader:
    """Reads one field of a file. What "A" or "0" means depends on the other marks that the field has."""

    def __init__(self, name: str, words: set[str], report: ImportReport) -> None:
        self.name, self.words, self.report = name, words, report
        self.meanings: dict[str, int] = {}

    def of(self, line: SheetLine, sides: str, text: str) -> int | None:
        """Return the position of the side that a cell points to, or `DRAWN`, or None while that is being asked."""
        found = _by_name(line, sides, text, exactly=True)
        if found is None:
            found = self._by_mark(line, marks.normalize_mark(text))
        if found is None:
            found = _by_name(line, sides, _SAID_OF_A_WINNER.sub("", text[:200]), exactly=False)
        if found is None or found >= len(sides):
            raise Invalid(f"{quote(text)} is not one of this row’s sides, nor a mark such as H, A or D.")
        return None if found == _ASKED else found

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
        side = parse_side(word)
        by_heading = (
            at
            for at, each in enumerate("abcd")
            if comparison_key(line.layout.heading(f"side_{each}")) == comparison_key(word)
        )
        return "abcd".index(side) if side else next(by_heading, None) if comparison_key(word) else None

    def _letter_a(self, line: SheetLine) -> dict[str, int]:
        """Beside H it is the away side, and beside B it is side A."""
        first, second = (comparison_key(line.layout.heading(f"side_{side}")) for side in "ab")
        if "h" in self.words or ("b" not in self.words and re.search("away|visit", second)):
            return {"a": 1}
        if "b" in self.words or (first.replace("a", "b") == second.replace("a", "b") and first != second):
            return {"a": 0}
        return {"a": self._ask(line, "A")}

    def _noughts_and_ones(self, line: SheetLine) -> dict[str, int]:
        """Beside 2, a 0 is a draw. Under "Result" they are side A's score. Under "Winner" they may count from 0."""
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
    found = leader(figures)
    return DRAWN if found is None else found


def _by_name(line: SheetLine, sides: str, text: str, *, exactly: bool) -> int | None:
    """Return the one side that has these names. Unless `exactly`, a first name or a surname is enough."""
    wanted = {comparison_key(name) for name in split_names(unescape_formulas(text))}
    found = []
    for at, side in enumerate(sides):
        names = [*split_names(unescape_formulas(line[f"side_{side}"])), line[f"partner_{side}"]]
        own = {comparison_key(name) for name in names} | {
            comparison_key(word) for name in names if not exactly for word in name.split()
        }
        found += [at] * (wanted <= own - {""})
    return found[0] if len(found) == 1 else None
