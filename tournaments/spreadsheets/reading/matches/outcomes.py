"""Reads the outcome of one row's match from all its score and winner cells, which must agree."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from core.errors import Invalid
from tournaments.pairing.match_rules import drawn_game_shares, games_from_points
from tournaments.spreadsheets.reading.fields import WINNER_FIELDS
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine
from tournaments.spreadsheets.reading.matches.unplayed import find_absent_sides, unplayed_reason
from tournaments.spreadsheets.reading.matches.winners import DRAWN, WinnerReader, winner_position
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import normalize_text, parse_whole_number, parse_yes_or_no
from tournaments.spreadsheets.reading.values.mangled_scores import ScoreRecovery
from tournaments.spreadsheets.reading.values.marks import Unplayed
from tournaments.spreadsheets.reading.values.scores import (
    CellScore,
    Figures,
    add_up_games,
    may_hide_a_minus,
    read_score,
    read_signed_score,
)
from tournaments.spreadsheets.reading.wording import quote, shorten

#: The fields that hold a whole score in one cell.
_SCORES = ("score", "score_again", "score_between", "score_w", "points")
#: A minus sign comes first in a cell, or after the mark between two figures, as in "5--3" and "5 to -3".
_BELOW_MINUS_ONE = re.compile(r"(?:^|[-:] ?|to ?)-(?:[2-9]|[1-9]\d)")
_WINNER_FIRST = " If every score has the winner’s figure first, say so for that column (score_w)."


class RowOutcome(NamedTuple):
    """What a row says happened in its match. Each tuple has one item for each side, in the order of the sides."""

    games: Figures = ()
    points: Figures = ()
    hang_jacks: Figures = ()
    unplayed: Unplayed | None = None
    #: For a walkover, whether each side was absent, if the file says.
    absent: tuple[bool, ...] = ()
    #: Whether `games` came from a score with no points beside it, and so may turn out to be one game's points.
    scored: bool = False

    @property
    def is_drawn_game(self) -> bool:
        """Whether the row is one game that ended level. A row of noughts is not, since it may only be unplayed."""
        return not any(self.games) and any(self.points) and drawn_game_shares(self.points) is not None

    def as_one_game(self, points: Figures) -> "RowOutcome":
        return self._replace(games=tuple(games_from_points(points)), points=points)


class _Claim(NamedTuple):
    """What one column says about a match: the winner's position, and each side's games if the column gives them."""

    column: str | int
    winner: int
    games: Figures = ()


class OutcomeReader:
    def __init__(self, lines: Sequence[SheetLine], report: ImportReport, *, of_hands: bool = False) -> None:
        """`of_hands` says that the matches are known to be of a set number of hands, so that any score is points."""
        self._of_hands = of_hands
        self._deciding = {layout: _deciding_cells(layout) for layout in {line.layout for line in lines}}
        present = {name for layout in self._deciding for name in layout.columns}
        cells = {name: {line[name] for line in lines} for name in (*_SCORES, *WINNER_FIELDS) if name in present}
        # Challonge marks a disqualified side with -1. Among hands, or lower scores, that is only a score.
        is_said_to_go_low = report.find_answer("no-target") == "hands" or report.find_answer("minus") == "minus"
        self._has_low_scores = of_hands or is_said_to_go_low or _goes_below_minus_one(lines)
        self._mangled = ScoreRecovery({cell for name in _SCORES for cell in cells.get(name, ())}, report)
        self._winners = {
            name: WinnerReader(name, set(map(marks.normalize, texts)), report) for name, texts in cells.items()
        }
        self._cache: dict[tuple[object, ...], RowOutcome] = {}

    def read(self, line: SheetLine, sides: str) -> RowOutcome | None:
        """Return a row's outcome, or None if it has a fault. Outcomes are cached, as most rows share a few scores."""
        remark = text if "(" in (text := line["date"]) else ""
        key = (line.layout, sides, remark, *map(line.cells.__getitem__, self._deciding[line.layout]))
        if (outcome := self._cache.get(key)) is None:
            outcome = self._parse(line, sides)
            if line.at_fault:
                return None
            self._cache[key] = outcome
        return outcome

    def _parse(self, line: SheetLine, sides: str) -> RowOutcome:
        scores = {
            name: line.read(name, partial(self._parse_score, line, name, sides)) or CellScore() for name in _SCORES
        }
        if line.layout.b_scores_first:
            scores["score"] = scores["score"].swap_sides()
        winner_claims = self._read_winner_claims(line, sides, scores)
        if why := unplayed_reason(line, scores, low_scores=self._has_low_scores):
            winners = [claim.winner for claim in winner_claims]
            absent = find_absent_sides(line, scores["score"], winners) if why == Unplayed.WALKOVER else ()
            return RowOutcome(unplayed=why, absent=absent)

        winner = winner_claims[0].winner if winner_claims else None
        in_order = partial(_in_order_of_sides, line, sides, winner)
        given: dict[str | int, CellScore] = {
            "games_a": CellScore(_read_figures(line, "games", sides)),
            "games_w": in_order("games_w", CellScore(_read_figures(line, "games", "wl"))),
            **{name: scores[name] for name in ("score", "score_again", "score_between")},
            "score_w": in_order("score_w", scores["score_w"]),
            **self._add_up_game_columns(line, sides),
            # A "Points" cell that lists several games, as "11-3, 11-8" does, also gives the games won.
            **({"points": scores["points"]} if scores["points"].points else {}),
        }
        points, hang_jacks = (
            _read_figures(line, name, sides)
            or in_order(f"{name}_w", CellScore(_read_figures(line, name, "wl"))).figures
            for name in ("points", "hang_jacks")
        )
        points = points or next((score.points for score in given.values() if score.points), scores["points"].figures)
        figures = {column: score.figures for column, score in given.items() if score.figures}
        score_claims = [_Claim(column, winner_position(games), games) for column, games in figures.items()]
        if winner not in (None, DRAWN):
            # A score left at 0-0 beside a winner was never filled in.
            score_claims = [claim for claim in score_claims if any(claim.games)]
        if line.at_fault:
            return RowOutcome()
        if self._of_hands and points and not (any(points) or score_claims or winner_claims):
            return RowOutcome(hang_jacks=hang_jacks).as_one_game(points)
        return _reconcile(line, sides, score_claims, winner_claims, points, hang_jacks)

    def _parse_score(self, line: SheetLine, column: str | int, sides: str, text: str) -> CellScore:
        try:
            score = read_score(text)
            if score.figures and len(score.figures) != len(sides):
                raise Invalid(f"{quote(text)} is not a score such as {'-'.join('3102'[: len(sides)])}.")
        except Invalid:
            if len(sides) > 2 or not (figures := self._mangled.recover(text, line.where(column))):
                raise
            return CellScore(figures)
        if score.figures and may_hide_a_minus(text):
            question = f"{line.where(column)}: is the dash after the space in {quote(text)} a minus sign?"
            options = [("dash", "No, it is only between the figures"), ("minus", "Yes, that score is below nil")]
            if line.report.ask("minus", question, options) == "minus":
                return read_signed_score(text)
        return score

    def _add_up_game_columns(self, line: SheetLine, sides: str) -> dict[str | int, CellScore]:
        """Add up the columns that each hold one game. Return the total, keyed by the first such column's index."""
        games: list[Figures] = []
        total = CellScore()
        for index in line.layout.game_columns:
            try:
                games += filter(None, [self._parse_score(line, index, sides, line.cells[index]).figures])
                total = add_up_games(games) if games else total
            except Invalid as refusal:
                line.fault(index, refusal.message)
                break
        return dict.fromkeys(line.layout.game_columns[:1], total)

    def _read_winner_claims(self, line: SheetLine, sides: str, scores: Mapping[str, CellScore]) -> list[_Claim]:
        """Return a claim for each cell that says who won or lost, including a mark in a score such as "W 3-1"."""
        texts = {name: line[name] for name in WINNER_FIELDS} | {name: score.word for name, score in scores.items()}
        claims = [_Claim("drawn", DRAWN)] if line.read("drawn", parse_yes_or_no) else []
        for name, text in texts.items():
            is_a_side = text in (line["side_a"], line["side_b"])
            if marks.is_blank(text) or (not is_a_side and (marks.parse_unplayed(text) or text in marks.ABSENT)):
                continue
            side = self._read_side(line, name, sides, text)
            if side is not None and (side == DRAWN or name not in ("loser", "partner_l")):
                claims.append(_Claim(name, side))
            elif side is not None and len(sides) == 2:
                claims.append(_Claim(name, 1 - side))
        return claims

    def _read_side(self, line: SheetLine, name: str, sides: str, text: str) -> int | None:
        return line.read(name, lambda _: self._winners[name].read(line, sides, text))


def _goes_below_minus_one(lines: Sequence[SheetLine]) -> bool:
    cells = {line[name] for name in ("games_a", "games_b", "score") for line in lines}
    return any(_BELOW_MINUS_ONE.search(normalize_text(cell)) for cell in cells)


def _deciding_cells(layout: SheetLayout) -> list[int]:
    """Return the indexes of the cells that a row's outcome depends on, whose values make its cache key.

    The sides' names are included only if the table has a winner, loser or outcome column, which could repeat a name.
    """
    ignored: tuple[str, ...] = ("date", "time", "round", "division", "venue", "rated", "teams", "match")
    ignored += () if layout.columns.keys() & set(WINNER_FIELDS) else ("side", "partner")
    return [*layout.game_columns, *(index for name, index in layout.columns.items() if not name.startswith(ignored))]


def _read_figures(line: SheetLine, name: str, sides: str) -> Figures:
    """Return each side's games, points or hang jacks, or () if all are blank. A blank means 0, except for games."""
    fields = [f"{name}_{side}" for side in sides]
    blank = [field for field in fields if marks.is_blank(line[field])]
    if blank == fields:
        return ()
    if name == "games":
        for field in blank:
            line.fault(field, "this side’s score is missing. Write 0 for none.")
        if all(marks.normalize(line[field]) in marks.HALF for field in fields):
            return (1,) * len(fields)
    read = parse_whole_number if name == "hang_jacks" else partial(parse_whole_number, least=-9999, most=99_999)
    return tuple(0 if field in blank else line.read(field, read) or 0 for field in fields)


def _in_order_of_sides(line: SheetLine, sides: str, winner: int | None, column: str, score: CellScore) -> CellScore:
    """Put a score that is written winner first into the order of the sides."""
    if score.figures and (len(sides) != 2 or (winner is None and winner_position(score.figures) != DRAWN)):
        line.fault(column, "this gives the winner’s score, but the row does not say which of two sides won.")
    return score.swap_sides() if winner == 1 else score


def _reconcile(
    line: SheetLine,
    sides: str,
    score_claims: list[_Claim],
    winner_claims: list[_Claim],
    points: Figures,
    hang_jacks: Figures,
) -> RowOutcome:
    """Return the outcome that a row's scores and winner cells agree on. Record a fault if they disagree."""
    claims = [*score_claims, *winner_claims]
    if any(points) and not score_claims:
        column = next(filter(line.has, ("points_a", "points_w", "points")))
        if winner_position(points) == DRAWN and not winner_claims:
            return RowOutcome(hang_jacks=hang_jacks).as_one_game(points)
        claims.append(_Claim(column, winner_position(points)))
    if not claims:
        return RowOutcome(_single_win(0, sides)) if line.layout.by_winner else RowOutcome(unplayed=Unplayed.TO_PLAY)

    first = claims[0]
    disagreeing = (claim for claim in claims if claim.winner != first.winner or claim.games not in ((), first.games))
    if other := next(disagreeing, None):
        here, there = (_describe_claim(line, sides, claim) for claim in (other, first))
        hint = _WINNER_FIRST * ((first.column, first.winner, other.column, other.winner) == ("score", 0, "winner", 1))
        line.fault(other.column, f"this says that {here}, but {line.column(first.column)} says that {there}.{hint}")
    elif line.layout.by_winner and first.winner > 0:
        line.fault(first.column, f"this says that the loser won, but {line.column('side_a')} is the winner.")
    games = first.games or _single_win(first.winner, sides)
    return RowOutcome(games, points, hang_jacks, scored=bool(score_claims and not points))


def _single_win(winner: int, sides: str) -> Figures:
    """Return each side's games for a row that gives a winner but no score: (1, 0) or (0, 1), or (1, 1) if drawn."""
    return tuple(int(winner in (position, DRAWN)) for position in range(len(sides)))


def _describe_claim(line: SheetLine, sides: str, claim: _Claim) -> str:
    won = "it was drawn" if claim.winner == DRAWN else f"{shorten(line[f'side_{sides[claim.winner]}'])} won"
    return f"{won} ({'–'.join(map(str, claim.games))})" if claim.games else won
