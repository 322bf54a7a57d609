"""What happened in one row's match. Every cell that has something to say is read, and they must agree."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from core.errors import Invalid
from tournaments.spreadsheets.reading.fields import WINNER_FIELDS
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine
from tournaments.spreadsheets.reading.matches.unplayed import find_absent_sides, unplayed_reason
from tournaments.spreadsheets.reading.matches.winners import DRAWN, WinnerReader, winner_position
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import parse_whole_number, parse_yes_or_no
from tournaments.spreadsheets.reading.values.mangled_scores import ScoreRecovery
from tournaments.spreadsheets.reading.values.marks import Unplayed
from tournaments.spreadsheets.reading.values.scores import CellScore, Figures, add_up_games, read_score
from tournaments.spreadsheets.reading.wording import quote, shorten

#: The fields that hold a whole score in one cell.
_SCORES = ("score", "score_again", "score_between", "score_w", "points")
_WINNER_FIRST = " If every score has the winner’s figure first, say so for that column (score_w)."


class RowOutcome(NamedTuple):
    """Figures are in the order of the sides."""

    games: Figures = ()
    points: Figures = ()
    hang_jacks: Figures = ()
    unplayed: Unplayed | None = None
    #: For a walkover, whether each side was absent, if the file says.
    absent: tuple[bool, ...] = ()
    #: Whether `games` are the row's only figures, and so may yet turn out to be one game's points.
    scored: bool = False


class _Claim(NamedTuple):
    """A column's word on who won, and on the games if it gives them."""

    column: str | int
    winner: int
    games: Figures = ()


class OutcomeReader:
    def __init__(self, lines: Sequence[SheetLine], report: ImportReport) -> None:
        self._deciding = {layout: _deciding_cells(layout) for layout in {line.layout for line in lines}}
        present = [name for name in (*_SCORES, *WINNER_FIELDS) if any(name in each.columns for each in self._deciding)]
        cells = {name: {line[name] for line in lines} for name in present}
        self._mangled = ScoreRecovery({cell for name in _SCORES for cell in cells.get(name, ())}, report)
        self._winners = {
            name: WinnerReader(name, set(map(marks.normalize_mark, each)), report) for name, each in cells.items()
        }
        self._known: dict[tuple[object, ...], RowOutcome] = {}

    def of(self, line: SheetLine, sides: str) -> RowOutcome | None:
        """Return None if the row is at fault. Most rows have the same few scores, so each is worked out once."""
        remark = line["date"] if "(" in line["date"] else ""
        key = (line.layout, sides, remark, *[line.cells[at] for at in self._deciding[line.layout]])
        if key not in self._known:
            outcome = self._read(line, sides)
            if line.at_fault:
                return None
            self._known[key] = outcome
        return self._known[key]

    def _read(self, line: SheetLine, sides: str) -> RowOutcome:
        scores = {name: line.read(name, partial(self._score, line, name, sides)) or CellScore() for name in _SCORES}
        if line.layout.b_scores_first:
            scores["score"] = scores["score"].turned_round()
        verdicts = self._verdicts(line, sides, scores)
        if why := unplayed_reason(line, scores):
            winners = [each.winner for each in verdicts]
            absent = find_absent_sides(line, scores["score"], winners) if why == Unplayed.WALKOVER else ()
            return RowOutcome(unplayed=why, absent=absent)

        winner = verdicts[0].winner if verdicts else None
        in_order = partial(_in_order_of_sides, line, sides, winner)
        given: dict[str | int, CellScore] = {
            "games_a": CellScore(_figures(line, "games", sides)),
            "games_w": in_order("games_w", CellScore(_figures(line, "games", "wl"))),
            **{name: scores[name] for name in ("score", "score_again", "score_between")},
            "score_w": in_order("score_w", scores["score_w"]),
            **self._each_game(line, sides),
            # Under "Points", the scores of several games also say how many each side won.
            **({"points": scores["points"]} if scores["points"].points else {}),
        }
        points, hang_jacks = (
            _figures(line, name, sides) or in_order(f"{name}_w", CellScore(_figures(line, name, "wl"))).figures
            for name in ("points", "hang_jacks")
        )
        points = points or next((each.points for each in given.values() if each.points), scores["points"].figures)
        written = [
            _Claim(column, winner_position(each.figures), each.figures)
            for column, each in given.items()
            if each.figures
        ]
        if winner not in (None, DRAWN):
            # A score left at 0-0 beside a winner was never filled in.
            written = [each for each in written if any(each.games)]
        return RowOutcome() if line.at_fault else _agreed(line, sides, written, verdicts, points, hang_jacks)

    def _score(self, line: SheetLine, column: str | int, sides: str, text: str) -> CellScore:
        try:
            score = read_score(text)
            if score.figures and len(score.figures) != len(sides):
                raise Invalid(f"{quote(text)} is not a score such as {'-'.join('3102'[: len(sides)])}.")
        except Invalid:
            if len(sides) > 2 or not (figures := self._mangled.recover(text, line.where(column))):
                raise
            return CellScore(figures)
        return score

    def _each_game(self, line: SheetLine, sides: str) -> dict[str | int, CellScore]:
        """Add up the columns that each hold one game, and return the total under the first one's place."""
        games: list[Figures] = []
        total = CellScore()
        for at in line.layout.game_columns:
            try:
                games += filter(None, [self._score(line, at, sides, line.cells[at]).figures])
                total = add_up_games(games) if games else total
            except Invalid as refusal:
                line.fault(at, refusal.message)
                break
        return dict.fromkeys(line.layout.game_columns[:1], total)

    def _verdicts(self, line: SheetLine, sides: str, scores: Mapping[str, CellScore]) -> list[_Claim]:
        """Return what each cell that names a winner or a loser says, and each letter beside a score."""
        said = {name: line[name] for name in WINNER_FIELDS} | {name: each.word for name, each in scores.items()}
        claims = [_Claim("drawn", DRAWN)] if line.read("drawn", parse_yes_or_no) else []
        for name, text in said.items():
            is_a_side = text in (line["side_a"], line["side_b"])
            if marks.is_blank(text) or (not is_a_side and (marks.parse_unplayed(text) or text in marks.ABSENT)):
                continue
            side = self._side(line, name, sides, text)
            if side is not None and (side == DRAWN or name not in ("loser", "partner_l")):
                claims.append(_Claim(name, side))
            elif side is not None and len(sides) == 2:
                claims.append(_Claim(name, 1 - side))
        return claims

    def _side(self, line: SheetLine, name: str, sides: str, text: str) -> int | None:
        return line.read(name, lambda _: self._winners[name].of(line, sides, text))


def _deciding_cells(layout: SheetLayout) -> list[int]:
    """Return the places of the cells on which an outcome depends. Names matter only where a cell can name a winner."""
    ignored: tuple[str, ...] = ("date", "time", "round", "division", "venue", "rated", "teams", "match")
    ignored += () if layout.columns.keys() & set(WINNER_FIELDS) else ("side", "partner")
    return [*layout.game_columns, *(at for name, at in layout.columns.items() if not name.startswith(ignored))]


def _figures(line: SheetLine, name: str, sides: str) -> Figures:
    """Return one figure for each side, or none. Beside points or hang jacks a blank is nil, but games must be given."""
    fields = [f"{name}_{side}" for side in sides]
    blank = [field for field in fields if marks.is_blank(line[field])]
    if blank == fields:
        return ()
    if name == "games":
        for field in blank:
            line.fault(field, "this side’s score is missing. Write 0 for none.")
        if all(marks.normalize_mark(line[field]) in marks.HALF for field in fields):
            return (1,) * len(fields)
    read = parse_whole_number if name == "hang_jacks" else partial(parse_whole_number, least=-9999, most=99_999)
    return tuple(0 if field in blank else line.read(field, read) or 0 for field in fields)


def _in_order_of_sides(line: SheetLine, sides: str, winner: int | None, column: str, score: CellScore) -> CellScore:
    """Turn round a score that has the winner's figure first, if side B won."""
    if score.figures and (len(sides) != 2 or (winner is None and winner_position(score.figures) != DRAWN)):
        line.fault(column, "this gives the winner’s score, but the row does not say which of two sides won.")
    return score.turned_round() if winner == 1 else score


def _agreed(
    line: SheetLine, sides: str, written: list[_Claim], verdicts: list[_Claim], points: Figures, hang_jacks: Figures
) -> RowOutcome:
    """Return the outcome on which a row's scores and verdicts agree. If they do not, the row is at fault."""
    claims = [*written, *verdicts]
    if any(points) and not written:
        column = next(filter(line.has, ("points_a", "points_w", "points")))
        if winner_position(points) == DRAWN and not verdicts:
            line.fault(column, "a game cannot end level.")
        claims.append(_Claim(column, winner_position(points)))
    if not claims:
        return RowOutcome(_won_by(0, sides)) if line.layout.by_winner else RowOutcome(unplayed=Unplayed.TO_PLAY)

    first = claims[0]
    if other := next(
        (each for each in claims if each.winner != first.winner or each.games not in ((), first.games)), None
    ):
        here, there = (_in_words(line, sides, each) for each in (other, first))
        hint = _WINNER_FIRST * ((first.column, first.winner, other.column, other.winner) == ("score", 0, "winner", 1))
        line.fault(other.column, f"this says that {here}, but {line.column(first.column)} says that {there}.{hint}")
    elif line.layout.by_winner and first.winner > 0:
        line.fault(first.column, f"this says that the loser won, but {line.column('side_a')} is the winner.")
    return RowOutcome(
        first.games or _won_by(first.winner, sides), points, hang_jacks, scored=bool(written and not points)
    )


def _won_by(winner: int, sides: str) -> Figures:
    """Return the games of a single win. A draw counts as one game each."""
    return tuple(int(winner in (at, DRAWN)) for at in range(len(sides)))


def _in_words(line: SheetLine, sides: str, claim: _Claim) -> str:
    won = "it was drawn" if claim.winner == DRAWN else f"{shorten(line[f'side_{sides[claim.winner]}'])} won"
    return f"{won} ({'–'.join(map(str, claim.games))})" if claim.games else won
