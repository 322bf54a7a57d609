"""What happened in one row's match. Every cell that has something to say is read, and they must agree."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tournaments.errors import Invalid
from tournaments.pairing.match_rules import leader
from tournaments.spreadsheets.reading import marks
from tournaments.spreadsheets.reading.cells import whole
from tournaments.spreadsheets.reading.dates import remarks_on
from tournaments.spreadsheets.reading.fields import VERDICTS
from tournaments.spreadsheets.reading.lines import Line
from tournaments.spreadsheets.reading.mangled_scores import MangledScores
from tournaments.spreadsheets.reading.marks import Unplayed
from tournaments.spreadsheets.reading.report import Report, quoted
from tournaments.spreadsheets.reading.scores import Score, by_game, read_score
from tournaments.spreadsheets.reading.winners import DRAWN, Winners

Figures = tuple[int, ...]
_SCORES = ("score", "score_w", "points")
#: Games that are drawn, where a file says so without a score.
_ONE_ALL = (1, 1)


class Outcome(NamedTuple):
    """Figures are in the order of the sides. `games` may yet turn out to be one game's points."""

    games: Figures = ()
    points: Figures = ()
    hang_jacks: Figures = ()
    unplayed: Unplayed | None = None
    #: For a walkover, whether each side was absent, if the file says.
    absent: tuple[bool, ...] = ()
    #: Whether `games` were written as figures, and not worked out from a winner or from points.
    scored: bool = False


class _Claim(NamedTuple):
    """A column's word on who won, and on the games if it gives them."""

    column: str | int
    winner: int
    games: Figures = ()


class _Contradiction(Invalid):
    def __init__(self, column: str | int, message: str) -> None:
        super().__init__(message)
        self.column = column


class Outcomes:
    def __init__(self, lines: Sequence[Line], report: Report) -> None:
        layouts = {line.layout for line in lines}
        cells = {
            name: {line[name] for line in lines}
            for name in (*_SCORES, *VERDICTS)
            if any(name in layout.columns for layout in layouts)
        }
        self.mangled = MangledScores({cell for name in _SCORES for cell in cells.get(name, ())}, report)
        self.winners = {name: Winners(name, lines, set(map(marks.word, each)), report) for name, each in cells.items()}
        self._known: dict[tuple[object, ...], Outcome] = {}
        self._deciding = {layout: _deciding_cells(layout.columns, layout.game_columns) for layout in layouts}

    def of(self, line: Line, sides: str) -> Outcome | None:
        """Return None if the row is at fault. Most rows have the same few scores, so each is worked out once."""
        key = (
            line.layout,
            sides,
            "(" in line["date"] and line["date"],
            *(line.cells[at] for at in self._deciding[line.layout]),
        )
        if key not in self._known:
            faults = line.report.fault_count
            try:
                outcome = self._read(line, sides)
            except _Contradiction as refusal:
                line.fault(refusal.column, refusal.message)
            if line.report.fault_count > faults:
                return None
            self._known[key] = outcome
        return self._known[key]

    def _read(self, line: Line, sides: str) -> Outcome:
        scores = {name: line.read(name, partial(self._score, line, name, sides)) or Score() for name in _SCORES}
        if line.at_fault:
            return Outcome()
        claims = self._verdicts(line, sides, scores)
        if why := _why_unplayed(line, scores):
            return Outcome(unplayed=why, absent=_absentees(line, scores, claims) if why == Unplayed.WALKOVER else ())

        named = next((each.winner for each in claims), None)
        in_order = partial(_by_winner, line, named, len(sides))
        each_game = self._each_game(line)
        games: list[tuple[str | int, Figures]] = [
            ("games_a", _figures(line, "games", sides)),
            ("games_w", in_order("games_w", _figures(line, "games", "wl"))),
            ("score", scores["score"].figures),
            ("score_w", in_order("score_w", scores["score_w"].figures)),
            *([(line.layout.game_columns[0], each_game.figures)] if each_game.figures else []),
        ]
        points, hang_jacks = (
            _figures(line, name, sides) or in_order(f"{name}_w", _figures(line, name, "wl"))
            for name in ("points", "hang_jacks")
        )
        points = points or scores["points"].points or scores["points"].figures
        if line.at_fault:
            return Outcome()
        written = [_Claim(column, _leader(figures), figures) for column, figures in games if figures]
        if not written and scores["points"].points:
            written = [_Claim("points", _leader(scores["points"].figures), scores["points"].figures)]
        if written and not any(written[0].games) and named is not None and named != DRAWN:
            # A score left at 0-0 beside a winner was never filled in.
            written = []
        if points and not written:
            column = next(filter(line.has, ("points_a", "points_w", "points")))
            if _leader(points) == DRAWN and named != DRAWN:
                if any(points):
                    raise _Contradiction(column, "a game cannot end level.")
                return Outcome(unplayed=Unplayed.TO_PLAY)
            claims.append(_Claim(column, _leader(points)))
        _check_agreement(line, sides, [*written, *claims])

        points = points or each_game.points or scores["score"].points or in_order("score_w", scores["score_w"].points)
        if line.layout.by_winner and (first := next(iter([*written, *claims]), None)) and first.winner > 0:
            raise _Contradiction(
                first.column, f"this says that the loser won, but {line.column('side_a')} is the winner."
            )
        if written:
            return Outcome(written[0].games, points, hang_jacks, scored=not points)
        if not (claims or line.layout.by_winner):
            return Outcome(unplayed=Unplayed.TO_PLAY)
        winner = claims[0].winner if claims else 0
        return Outcome(tuple(int(winner in (at, DRAWN)) for at in range(len(sides))), points, hang_jacks)

    def _score(self, line: Line, name: str | int, sides: str, text: str) -> Score:
        try:
            score = read_score(text)
        except Invalid:
            if not (figures := self.mangled.recover(text, line.where(name))):
                raise
            score = Score(figures)
        if score.figures and len(score.figures) != len(sides):
            if len(sides) == 2 and (figures := self.mangled.recover(text, line.where(name))):
                return Score(figures)
            raise Invalid(f"{quoted(text)} is not a score such as {'-'.join('3102'[: len(sides)])}.")
        return score

    def _each_game(self, line: Line) -> Score:
        games: list[Figures] = []
        for at in line.layout.game_columns:
            try:
                games += filter(None, [self._score(line, at, "ab", line.cells[at]).figures])
                total = by_game(games)
            except Invalid as refusal:
                raise _Contradiction(at, refusal.message) from refusal
        return total if games else Score()

    def _verdicts(self, line: Line, sides: str, scores: dict[str, Score]) -> list[_Claim]:
        """Return what each cell that names a winner or a loser says, and each letter beside a score."""
        said = {name: line[name] for name in VERDICTS} | {name: each.word for name, each in scores.items()}
        claims = []
        for name, text in said.items():
            if marks.is_blank(text) or marks.unplayed(text) or text == "f":
                continue
            try:
                side = self.winners[name].of(line, sides, text)
            except Invalid as refusal:
                raise _Contradiction(name, refusal.message) from refusal
            if name not in ("loser", "partner_l") or side == DRAWN:
                claims.append(_Claim(name, side))
            elif len(sides) == 2:
                claims.append(_Claim(name, 1 - side))
        return claims


def _deciding_cells(columns: dict[str, int], game_columns: Sequence[int]) -> list[int]:
    """Return the places of the cells on which an outcome depends. Names matter only where a cell can name a winner."""
    ignored: tuple[str, ...] = ("date", "time", "round", "division", "venue", "rated", "teams", "match")
    ignored += () if columns.keys() & set(VERDICTS) else ("side", "partner")
    return [*game_columns, *(at for name, at in columns.items() if not name.startswith(ignored))]


def _why_unplayed(line: Line, scores: dict[str, Score]) -> Unplayed | None:
    in_columns = [marks.word(line[f"games_{side}"]) for side in "abwl"]
    disqualified = any(-1 in each.figures and max(each.figures) < 7 for each in scores.values())
    if disqualified or marks.ABSENT & {*in_columns, *(each.word for each in scores.values())} - {"-1"}:
        return Unplayed.WALKOVER
    if "-1" in in_columns and all(len(each) < 2 or each == "-1" for each in in_columns):
        return Unplayed.WALKOVER
    words = [*in_columns, *(each.word for each in scores.values()), *(line[name] for name in VERDICTS)]
    # A player may be called P or V, so in a column of winners a mark is longer than that.
    found = [marks.unplayed(word) for word in words if word and word not in (line["side_a"], line["side_b"])]
    remark = line["status"]
    ticked = marks.word(remark) in marks.WIN | {"1", "x"}
    found.append(marks.unplayed_by_remark(line.layout.heading("status") if ticked else remark))
    has_figures = any(each.figures for each in scores.values()) or any(map(str.isdigit, in_columns))
    # A match that was postponed, and that now has a score, has since been played.
    found = [why for why in found if not (has_figures and why in (Unplayed.POSTPONED, Unplayed.TO_PLAY))]
    found += [marks.unplayed(each) for each in remarks_on(line["date"]) if not has_figures]
    return next((why for why in reversed(Unplayed) if why in found), None)


def _absentees(line: Line, scores: dict[str, Score], claims: Sequence[_Claim]) -> tuple[bool, ...]:
    """Return who gave a walkover away, by whichever cell says so, or nothing if none does."""
    own = [marks.word(line[f"games_{side}"]) for side in "ab"]
    word, figures = scores["score"].word or marks.word(line["outcome"] or line["status"]), scores["score"].figures
    if marks.ABSENT & set(own):
        return tuple(each in marks.ABSENT for each in own)
    if word.startswith("double") or figures == (-1, -1) or set(word) in ({"-", "/"}, {"-", ":"}):
        return True, True
    given = [marks.unplayed(each) == Unplayed.WALKOVER for each in own]
    figures = figures or (tuple(map(int, own)) if all(map(str.isdecimal, own)) else ())
    winners = [
        *(each.winner for each in claims),
        *([given.index(True)] if sum(given) == 1 else []),
        *([_leader(figures)] if figures else []),
        *([int(word[0] == "-")] if "+" in word else []),
        *([int(word[0] == "a")] if re.match(r"(h|a|home|away) ?(w$|w/?o|walk)", word) else []),
        *([0] if line.layout.by_winner else []),
    ]
    return next(((winner != 0, winner != 1) for winner in winners if winner != DRAWN), ())


def _figures(line: Line, name: str, sides: str) -> Figures:
    """Return one figure for each side, or none. Beside points or hang jacks a blank is nil, but games must be given."""
    fields = [f"{name}_{side}" for side in sides]
    blank = [field for field in fields if marks.is_blank(line[field])]
    if blank == fields:
        return ()
    if name == "games":
        for field in blank:
            line.fault(field, "this side’s score is missing. Write 0 for none.")
        if all(marks.word(line[field]) in ("½", "1/2", "0.5", "0,5") for field in fields):
            return _ONE_ALL
    least, most = (0, 9999) if name == "hang_jacks" else (-9999, 99_999)
    return tuple(
        0 if field in blank else line.read(field, partial(whole, least=least, most=most)) or 0 for field in fields
    )


def _by_winner(line: Line, winner: int | None, sides: int, column: str, figures: Figures) -> Figures:
    """Put figures that have the winner's first into the order of the sides."""
    if figures and (sides != 2 or (winner is None and _leader(figures) != DRAWN)):
        raise _Contradiction(column, "this gives the winner’s score, but the row does not say which of two sides won.")
    return figures[::-1] if winner == 1 else figures


def _leader(figures: Figures) -> int:
    ahead = leader(figures)
    return DRAWN if ahead is None else ahead


def _check_agreement(line: Line, sides: str, claims: Sequence[_Claim]) -> None:
    def says(claim: _Claim) -> str:
        won = "it was drawn" if claim.winner == DRAWN else f"{line[f'side_{sides[claim.winner]}'][:80]} won"
        return f"{won} ({'–'.join(map(str, claim.games))})" if claim.games else won

    for claim in claims[1:]:
        if claim.winner != claims[0].winner or (claim.games and claim.games != claims[0].games):
            other = line.column(claims[0].column)
            raise _Contradiction(
                claim.column, f"this says that {says(claim)}, but {other} says that {says(claims[0])}."
            )
