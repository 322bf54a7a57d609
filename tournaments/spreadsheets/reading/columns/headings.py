"""Parses a heading word by word: "Home player 2", "winner_score" and "hgoal" each name a thing and a side."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tournaments.spreadsheets.reading.values.cells import text_key


class Heading(NamedTuple):
    #: What the column holds, such as "player" or "date". "other" is a known heading that has no field.
    noun: str = ""
    #: The side that the heading names: "a" to "d", "w" (winner), "l" (loser), "won" or "lost". The last two mean sides
    #: A and B over columns of figures, and the winner and the loser over columns of names.
    side: str = ""
    #: Whether the heading has a number as well as a side, as "Winner 2" has, so its side has several columns.
    numbered: bool = False
    #: Whether it is unclear which number or letter names the side, as in "Player 1 B".
    loose: bool = False
    #: Whether the heading often means something else, as "Day" does. Cells that do not fit it are then not a fault.
    weak: bool = False


def _index_by_word(groups: dict[str, str]) -> dict[str, str]:
    return {text_key(word): meaning for meaning, words in groups.items() for word in words.split(", ")}


_MEMBER_PHRASES = {
    "name": "name, full name, player name, member name, players name, members name, display name, names",
    "first_name": "first name, first, forename, forenames, given name, given names, christian name, fname, first names",
    "last_name": "last name, last, surname, family name, second name, lname",
    "email": "email, email address",
    "rating": "rating, starting rating, start rating, initial rating, elo, elo rating, current rating",
    "number": "number, member number, membership number, member no, membership no, member id, player id",
    "bot": "bot, bot level",
    "phone": "contact number, contact no",
}
_WEAK_MEMBER_PHRASES = {
    "name": "player, member, players, members, participant, entrant, username, user name, user, handle, nickname, tag",
    "middle_name": "middle, middle name, middle names",
    "email": "mail",
    "phone": "contact, contact details, contact info",
    "rating": "grade, rtg",
    "number": "no, id",
}
#: A member's own phone. Any other word, as in "Emergency phone", means that the number may be someone else's.
_PHONE_HEADING = re.compile(
    r"(?:contact|main|primary|best|home|work|day(?:time)?|evening|other|second|alt|player|member|your)*"
    r"(?:(?:tele)?phone|tel|ph|landline|(?P<mobile>mob(?:ile)?|cell(?:ular)?|whatsapp))+"
    r"(?:numbers?|num|no|nr|contact|home|work|value|[12])*"
)
_MATCH_PHRASES = {
    "date": "date, date played, played on, played at, match date, game date, date time, timestamp",
    "time": "time, start time, starts at, kick off",
    "round": "round, week, round number, round no, week number, week no, rd, rnd, wk, match day, match week",
    "division": "division, div",
    "venue": "venue, pub, location",
    "rated": "rated",
    "drawn": "draw, drawn, tie, tied, is draw",
    "teams": "between teams",
}
_WEAK_MATCH_PHRASES = {
    "date": "played, when, day, night",
    "time": "start, ko",
    "round": "stage, phase, round name",
    "division": "section",
    "venue": "where, ground, place, stadium",
    "status": "status, state, notes, note, comment, comments, remark, remarks, termination",
    "match": "match, fixture, game, matchup, pairing",
}
#: The abbreviations and synonyms that results files use, listed under their meanings.
_SYNONYMS = _index_by_word(
    {
        "home goals": "fthg, hg",
        "away goals": "ftag, ag, vgoal, vgoals, vscore",
        "goals for": "gf",
        "goals against": "ga",
        "points for": "pf",
        "points against": "pa",
        "score": "ft, full time, scores csv",
        "result": "ftr, wl, wld, wdl, win loss, win lose, won lost",
        "winner": "won by, who won",
        "loser": "runner up, runners up, beat, defeated",
        "opponent": "vs, versus, my opponent, your opponent, our opponents",
        "home player 1": "north",
        "home player 2": "south",
        "away player 1": "east",
        "away player 2": "west",
        "home": "ns, north south",
        "away": "ew, east west",
        "home team": "home club",
        "away team": "away club",
    }
)
#: If a heading has several nouns, the first in this order wins: "Player 1 score" is a score.
_NOUNS = {
    "other": (
        "rating, elo, rank, ranking, seed, handicap, odds, change, duration, minutes, attendance, table, board, "
        "court, event, league, tournament, competition, season, year, month, group, pool, city, country, town, "
        "address, postcode, phone, telephone, tel, mobile, email, club, age, gender, sex, born, birth, dob, joined, "
        "paid, fee, subs, role, category, type, format, variant, level, tier, colour, color, site, surface, method, "
        "source, url, link, fault, description, opening, created, updated, shots, fouls, corners, cards, difference, "
        "diff, label, identifier"
    ),
    "hang_jacks": "hang jacks, hang jack, jacks, hj",
    "points": "points, point, pts, aggregate, chalks",
    "sets": "sets, legs, frames, racks, rubbers",
    "games": "games, bullseyes, wins",
    "score": "score, scores, scoreline, goals, goal, runs",
    "result": "result, results, res, outcome",
    "partner": "partner, teammate",
    "id": "id",
    "player": "player, players, participant, competitor, p",
    "team": "team, side, pair, entry, teams, t",
    "game": "game, set, leg, frame, g",
    "name": "name, names, username",
}
_SIDE_WORDS = {
    "a": "home, h, host, hosts, white, for, our, us, we, my, me, your, you, challenger, red",
    "b": "away, visitor, visitors, visiting, guest, black, opponent, opponents, opp, against, their, them, they, blue",
    "w": "winner, winners, winning, victor, w",
    "l": "loser, losers, losing, l",
    "won": "won, win",
    "lost": "lost, loss",
}
_COUNTING = {"a": "a, 1, one, first", "b": "b, 2, two, second", "c": "c, 3, three", "d": "d, 4, four", "": "5, 6, 7"}
_FILLERS = _index_by_word({"": "of, the, by, full, final, total, match, no, number, ft, neutral, tie"})

_NOUN_OF, _SIDE_OF, _COUNT_OF = _index_by_word(_NOUNS), _index_by_word(_SIDE_WORDS), _index_by_word(_COUNTING)
_WORDS = {*_NOUN_OF, *_SIDE_OF, *_COUNT_OF, *_FILLERS}
_PHRASES = {
    "members": (_index_by_word(_MEMBER_PHRASES), _index_by_word(_WEAK_MEMBER_PHRASES)),
    "matches": (_index_by_word(_MATCH_PHRASES), _index_by_word(_WEAK_MATCH_PHRASES)),
}


@lru_cache(4096)
def read_heading(kind: str, text: str) -> Heading | None:
    """Parse a heading for this kind of file, or return None if the heading is not understood."""
    # A bracketed remark such as "(dd/mm/yyyy)" is dropped, but a bracketed side, as in "Games (A)", is kept.
    bare = unicodedata.normalize("NFKC", text[:80])
    bare = re.sub(r"(?i)[(\[](?!\s*(?:\w|home|away|winner|loser)\s*[)\]]).*[)\]]|['’]s\b", "", bare)
    for weak, phrases in enumerate(_PHRASES["members" if kind == "members" else "matches"]):
        if noun := phrases.get(text_key(bare)):
            return Heading(noun, weak=bool(weak))
    if kind == "members" and (phone := _PHONE_HEADING.fullmatch(text_key(bare))):
        is_someone_elses = re.search(r"(?i)emergency|next of kin|partner|parent|venue", text)
        return Heading("other" if is_someone_elses else "mobile" if phone["mobile"] else "phone")
    spaced = _SYNONYMS.get(text_key(bare)) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).casefold()
    parts = [_split_words(part) for part in re.findall(r"\d+|[^\W\d_]+", re.sub(r"hang[\W_]+", "hang", spaced))]
    words = [word for part in parts for word in part]
    if kind == "members" and {"rating", "elo"} & set(words) and "change" not in words:
        return Heading("rating", weak=True)
    only_counts_rows = bare.strip() == "#" or (words and all(parts) and set(words) <= _FILLERS.keys())
    if only_counts_rows or any(_NOUN_OF.get(word) == "other" for word in words):
        return Heading("other")
    if kind == "members":
        if {"team", "teams"} & set(words) or _is_match_heading(bare):
            return Heading("other")
        return Heading("name", weak=True) if "name" in words else None
    return _heading_from_words(words) if words and all(parts) else None


def is_known_heading(kind: str, text: str) -> bool:
    """Return whether a cell is a heading with a known use. A single character does not count, as it may be a value."""
    heading = read_heading(kind, text) if len(text) > 1 and not re.search(r"[,;|\t](?![^(]*\))", text) else None
    return heading is not None and heading.noun != "other" and text_key(text) != "no"


def parse_side(text: str) -> str:
    """Return the letter of the side that words such as "Home", "Player 2" or "White" name, or "" for other text."""
    heading = read_heading("results", re.sub(r"(?i)\W+(wins?|won)$", "", text))
    is_a_side = heading and heading.noun in ("", "player", "team") and not heading.numbered
    is_a_side = is_a_side and text_key(text) not in ("one", "two", "three", "four")
    return heading.side if heading and is_a_side and heading.side in ("a", "b", "c", "d") else ""


def _is_match_heading(text: str) -> bool:
    return any(text_key(text) in phrases for phrases in _PHRASES["matches"])


def _split_words(glued: str, letters: int = 1) -> list[str]:
    """Split "hometeam" or "hgoal" into known words, using at most `letters` one-letter words. Return [] on failure."""
    if glued in _WORDS and (letters or len(glued) > 1):
        return [glued]
    for end in range(min(len(glued) - 1, 12), 0, -1):
        head = glued[:end]
        fits = head in _WORDS and (letters or end > 1) and len(glued) < 30
        if fits and (rest := _split_words(glued[end:], letters - (end == 1))):
            return [head, *rest]
    return []


def _heading_from_words(words: list[str]) -> Heading | None:
    nouns = {_NOUN_OF[word] for word in words if word in _NOUN_OF}
    noun = next((candidate for candidate in _NOUNS if candidate in nouns), "")
    named = [_SIDE_OF[word] for word in words if word in _SIDE_OF]
    counts = [(index, word) for index, word in enumerate(words) if word in _COUNT_OF]
    if len(named) + len(counts) > 1:
        # "Games won A" is side A's. "Home win" says whether side A won.
        noun = noun or ("result" if {"won", "lost"} & set(named) else "")
        named = [side for side in named if side not in ("won", "lost")]
    of_a_team = [word for index, word in counts if index and _NOUN_OF.get(words[index - 1]) == "team"]
    sides = named + [_COUNT_OF[word] for word in of_a_team or [word for _, word in counts]]
    if noun == "name" or (noun == "game" and named):
        noun = "" if sides else "player"
    if not (noun or sides):
        return None
    numbered = len(named) + len(counts) > 1
    loose = numbered and not (named or of_a_team) and counts[0][1].isdigit()
    return Heading(noun, sides[0] if sides else "", numbered, loose, weak=noun in ("id", "game"))
