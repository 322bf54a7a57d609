"""Parses a score in one cell, such as "3-1", "½–½", "W 2:0", "11-3, 11-8" or "w/o"."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from core.errors import Invalid
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import normalize_text
from tournaments.spreadsheets.reading.wording import quote

Figures: TypeAlias = tuple[int, ...]

#: No game is played to fewer points than this.
MIN_TARGET = 7

_BETWEEN = r" ?(?:-|:|/|x|to|vs?\.?) ?"
_FIGURES = rf"\d{{1,4}}(?:{_BETWEEN}\d{{1,4}}){{1,3}}"
#: A word may come before the figures or after them. Figures in brackets are a half-time score or a tie-break.
_SCORE = re.compile(rf"(?:([a-z][a-z/. ]*?),? ?)?\(?({_FIGURES})\)?(?: ?\([\d ,:-]+\))?(?:,? ?\(?([a-z*].*?)\)?)?")
#: A dash after a figure and a space is not taken for a minus sign, so "14 -3 -2 -1" is the score of four sides.
_GAME = r"((?:(?<!\d )-)?\d{1,3}) ?(?:-|:|to) ?(-?\d{1,3})(?:\(\d+\))?"
_BY_GAME = re.compile(rf"{_GAME}(?:(?: ?[,;/|] ?| ){_GAME})+")
_STOPPED = re.compile(r"(.+) (ret|retd|retired|def|abandoned|w/o)")
_DRAWN = re.compile(r"(½|1/2|0?[.,]5) ?[-:] ?\1")
#: A score can be negative in a game with bidding. Challonge also gives a disqualified side -1.
_BELOW_NIL = re.compile(r"(-?\d{1,4}) ?(?:-|:|to) ?(-?\d{1,4})")
#: In "52 -14" this dash may be a minus sign, or may only have been typed with a stray space.
_DASH_OR_MINUS = re.compile(r"(?<=\d) -(?=\d)")
_SIGNED_FIGURES = re.compile(r"-?\d{1,4}(?: -\d{1,4})+")
_IN_BRACKETS = re.compile(r"\(-?(\d+)\)")
_HARMLESS = re.compile(r"\*+|a\.?e\.?t\.?|e\.?t\.?|ot|so|ft|final|games?|sets?|legs?|frames?|pts|points")


class CellScore(NamedTuple):
    figures: Figures = ()
    #: Each side's total, where the cell gave the points of each game. `figures` are then the games won.
    points: Figures = ()
    #: Any word that was written beside the figures, or in place of them.
    word: str = ""

    def swap_sides(self) -> "CellScore":
        return CellScore(self.figures[::-1], self.points[::-1], self.word)


@lru_cache(16384)
def read_score(text: str) -> CellScore:
    words = normalize_text(text).casefold().replace("1\u20442", "½").removeprefix("=").strip('"').removesuffix(".")
    if marks.is_blank(words):
        return CellScore()
    if _DRAWN.fullmatch(words):
        return CellScore(word="draw")
    if (stopped := _STOPPED.fullmatch(words)) and _BY_GAME.fullmatch(stopped[1]):
        return CellScore(word=stopped[2])
    if _BY_GAME.fullmatch(words):
        return add_up_games([(int(one), int(other)) for one, other in re.findall(_GAME, words)])
    if parts := _SCORE.fullmatch(words):
        figures = tuple(map(int, re.findall(r"\d+", parts[2])))
        beside = [word for word in (parts[1], parts[3]) if word and not _HARMLESS.fullmatch(word)]
        if max(figures) < 1900 and all(map(_is_mark, beside)) and not re.fullmatch(r"\d+:\d\d(:00.*|[ap])", words):
            return CellScore(figures, word=marks.normalize(beside[-1]) if beside else "")
    elif parts := _BELOW_NIL.fullmatch(_IN_BRACKETS.sub(r"-\1", words)):
        return CellScore((int(parts[1]), int(parts[2])))
    elif _is_mark(words):
        return CellScore(word=marks.normalize(words))
    if re.search(r"\d½|\d[.,]5\b", words) and re.search("[-:]", words):
        raise Invalid(f"{quote(text)} has half a game. Give the games that each side won outright.")
    raise Invalid(f"{quote(text)} is not a score such as 3-1.")


def may_hide_a_minus(text: str) -> bool:
    return bool(_DASH_OR_MINUS.search(normalize_text(text)))


def read_signed_score(text: str) -> CellScore:
    """Read a score such as "52 -14", in which a dash after a space is known to be a minus sign."""
    if _SIGNED_FIGURES.fullmatch(words := normalize_text(text)):
        return CellScore(tuple(map(int, words.split())))
    try:
        return read_score(_DASH_OR_MINUS.sub(" to -", words))
    except Invalid:
        raise Invalid(f"{quote(text)} is not a score such as 52 to -14.") from None


def add_up_games(games: Sequence[Sequence[int]]) -> CellScore:
    """Return the games won and the total points, given two sides' points in each of several games."""
    if any(len(game) != 2 or game[0] == game[1] for game in games):
        raise Invalid("each game needs the points of two sides, and cannot end level.")
    won = sum(one > other for one, other in games)
    return CellScore((won, len(games) - won), tuple(map(sum, zip(*games, strict=True))))


def _is_mark(text: str) -> bool:
    word = marks.normalize(text)
    return bool(marks.parse_unplayed(word)) or word in marks.WIN | marks.LOSS | marks.DRAW | {"h", "a", "f"}
