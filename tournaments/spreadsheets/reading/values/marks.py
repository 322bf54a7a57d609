"""Recognises the marks that clubs write in place of a score: a bye, a walkover, a postponement, a draw and so on."""

import re
from enum import StrEnum
from functools import lru_cache

from tournaments.spreadsheets.reading.values.cells import normalize_text


class Unplayed(StrEnum):
    """The reasons why a row has no result. Each value is the phrase that the preview uses."""

    TO_PLAY = "has no score"
    POSTPONED = "was postponed"
    CALLED_OFF = "was called off or not finished"
    WALKOVER = "was a walkover"
    BYE = "is a bye"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


BLANK = _words("-, --, ---, ?, ??, *, n/a, na, none, null, nan, tbc, tba, tbd") | {""}
DITTO = _words("\", '', ”, “, 〃, ditto")
HALF = _words("½, 1/2, 0.5, 0,5, .5")
DRAW = _words("d, x, t, =, draw, drawn, drew, drew with, tie, tied, level") | HALF
AS_IN_CHESS = {"1-0": "w", "0-1": "l", "½-½": "d", "1/2-1/2": "d", "0.5-0.5": "d"}
#: A mark in WIN or LOSS describes side A.
WIN = _words("w, win, won, wins, beat, beats, defeated, victory, yes, y, true")
LOSS = _words("l, loss, lose, lost, lost to, loses, defeat, no, n, false")
#: In a side's own score column, these marks mean that the side was absent, whereas "w/o" means that the side won.
ABSENT = _words("absent, abs, forfeit, forfeited, ff, f, no show, no-show, noshow, dq, dns, conceded, scratched")

_UNPLAYED = {
    Unplayed.TO_PLAY: r"vs?|versus|-:-|- -|\?-\?|pending|open|scheduled|to play|not played|unplayed|np|upcoming",
    Unplayed.POSTPONED: r"p|pp|p ?[-:] ?p|ppd|postp|post?poned\b.*|rearranged|rescheduled",
    Unplayed.CALLED_OFF: r"c-c|a-a|canc|cancell?ed\b.*|abandoned\b.*|abd|void\b.*|called off\b.*|ret|retd|retired",
    Unplayed.WALKOVER: (
        r"((h|a|home|away|double) ?)?(w/o|w\.o|wo|walk[- ]?over|forfeit(ed)?|ff|dq|default(ed)?|awarded|awd)\b.*"
        r"|hw|aw|def|absent|no[- ]?show|conceded|scratched|disqualified|[-+] ?[/:] ?[-+]|\+ ?- ?-|- ?- ?\+|\+ ?-|- ?\+"
    ),
    Unplayed.BYE: r"bye( ?\d+)?|free( week)?|no (game|match|opponent)",
}
_PATTERNS = {why: re.compile(pattern) for why, pattern in _UNPLAYED.items()}
_IN_A_REMARK = re.compile(r"\b(w/o|walk-?over|forfeit(ed)?|no[- ]show|postponed|cancell?ed|abandoned)\b")
_UNDECIDED = re.compile(r"(winner|loser|runner[- ]up)s? (of\b.*|(match|game|group|qf|sf|m|#) ?\w{1,2})")


@lru_cache(16384)
def normalize(text: str) -> str:
    """Return a cell in lower case, without any brackets or full stop around the mark."""
    return normalize_text(text).casefold().replace("1\u20442", "½").lstrip("([ ").rstrip(")]. ")


@lru_cache(4096)
def parse_unplayed(text: str) -> Unplayed | None:
    """Return the reason that a mark such as "P-P" gives for a match not being played, or None for other text."""
    return next((why for why, pattern in _PATTERNS.items() if pattern.fullmatch(normalize(text))), None)


def parse_unplayed_remark(text: str) -> Unplayed | None:
    """Return the reason that a remark such as "Crown forfeited" gives for a match not being played, or None."""
    remark = normalize(text)
    keyword = _IN_A_REMARK.search(remark)
    # A single letter could mean anything in a column of remarks.
    why = parse_unplayed(keyword[0]) if keyword else parse_unplayed(text) if len(remark) > 1 else None
    return None if why == Unplayed.TO_PLAY else why


def is_blank(text: str) -> bool:
    return not text or normalize(text) in BLANK


def is_bye(side: str) -> bool:
    return bool(_PATTERNS[Unplayed.BYE].fullmatch(normalize(side).strip("-* ")))


def is_undecided(side: str) -> bool:
    """Return whether a side's cell is a placeholder, such as "TBD" or "Winner of match 3"."""
    mark = normalize(side)
    return bool(side) and ((mark in BLANK and mark not in ("nan", "na")) or bool(_UNDECIDED.fullmatch(mark)))
