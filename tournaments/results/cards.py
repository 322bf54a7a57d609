"""A match card lists each game with its players. This module puts cards together, so that no detail is lost.

Two reports that agree become one card, on which each captain's word stands for their own players. A correction is
laid over the card that the match has, and changes only what it gives.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from core.errors import Invalid
from tournaments.competitions.entries import eligibility
from tournaments.models import Match, Player, Result
from tournaments.models.collation import by_name
from tournaments.results.match_score import GameScore, Score, current_score, format_score, parse_report
from tournaments.results.storage import read_sides

B = TypeVar("B", Score, GameScore)


class CardGame(NamedTuple):
    label: str
    #: Each side's players and points.
    sides: list[tuple[str, int]]
    hang_jacks: str

    def __str__(self) -> str:
        return f"{self.label}: {self.score}"

    @property
    def score(self) -> str:
        hung = f", hang jacks {self.hang_jacks}" if self.hang_jacks else ""
        return ", ".join(f"{who} {points}" for who, points in self.sides) + hung


def load_results(match: Match) -> list[Result]:
    return list(match.results.counted().prefetch_related("sides__line_up"))


def load_reports(match: Match) -> dict[int, Score]:
    """Return each side's report, by the side's position."""
    return {report.position: parse_report(report) for report in match.reports.all()}


def build_card(stored: Sequence[Result]) -> Score | None:
    """Return a match's results as a card, or None unless each is one game with its points."""
    if not stored or not all(result.is_one_game for result in stored):
        return None
    games, others = [], None
    for sides in map(read_sides, stored):
        hung = [side.hang_jacks or 0 for side in sides] if sides[0].hang_jacks is not None else None
        line_ups = [list(side.line_up) for side in sides]
        games.append(GameScore(points=[side.points or 0 for side in sides], line_ups=line_ups, hang_jacks=hung))
        if sides[0].other_hang_jacks is not None:
            others = [side.other_hang_jacks or 0 for side in sides]
    card = Score.model_construct(by_game=games)
    if others:
        in_games = card.total("hang_jacks") or [0] * len(others)
        card.hang_jacks = [counted + more for counted, more in zip(in_games, others, strict=True)]
    return card


def merge_reports(match: Match, accepted: Score, reports: Mapping[int, Score]) -> Score:
    """Return the accepted score, with any detail that agreeing reports add, and each side's word on its players."""
    scores = [accepted, *(each for each in reports.values() if each.agrees_with(accepted))]
    hang_jacks = next(filter(None, (each.total("hang_jacks") for each in scores)), None)
    cards = [each.by_game for each in scores if each.by_game]
    if not cards:
        points = next(filter(None, (each.points for each in scores)), None)
        return Score(games=accepted.games, points=points, hang_jacks=hang_jacks, absent=accepted.absent)

    games, squads = [game.model_copy() for game in cards[0]], eligibility.eligible_players(match)
    for card in cards[1:]:
        has_hang_jacks = any(game.hang_jacks for game in games)
        for index, other in _paired(games, card).items():
            games[index].line_ups = games[index].line_ups or other.line_ups
            games[index].hang_jacks = games[index].hang_jacks if has_hang_jacks else other.hang_jacks
    words = find_own_line_ups(games, reports)
    for index, game in enumerate(games):
        given = game.line_ups or [[] for _ in squads]
        # A player who has been deleted since the card was sent is not known.
        game.line_ups = [
            [player for player in words.get((index, position), given[position]) if player in squad]
            for position, squad in enumerate(squads)
        ]
    return _with_hang_jacks(games, hang_jacks)


def find_own_line_ups(games: Sequence[GameScore], reports: Mapping[int, Score]) -> dict[tuple[int, int], list[int]]:
    """Return the players whom a side's own report names, by the game's index and the side's position."""
    return {
        (index, position): game.line_ups[position]
        for position, score in reports.items()
        for index, game in _paired(games, score.by_game or ()).items()
        if game.line_ups and game.line_ups[position]
    }


def is_already_recorded(match: Match, score: Score, position: int) -> bool:
    """Return whether the match's result already holds all that this side's report says."""
    totals, card = current_score(match), build_card(load_results(match))
    if not (totals and totals.agrees_with(score)):
        return False
    if any(score.total(name) and not totals.total(name) for name in ("points", "hang_jacks")):
        return False
    if not score.by_game:
        return True
    if not (card and card.by_game and card.agrees_with(score)):
        return False
    stored = find_own_line_ups(card.by_game, {position: card})
    return all(
        sorted(named) == stored.get(key) for key, named in find_own_line_ups(card.by_game, {position: score}).items()
    )


def apply_correction(match: Match, stored: Sequence[Result], correction: Score) -> Score:
    """Return the whole score that a correction asks for. While the games are the same, what it leaves out is kept."""
    totals, card = current_score(match), build_card(stored)
    if correction.by_game and card and card.by_game:
        games = [
            _over(old, new) if old.points == new.points else new
            for old, new in zip(card.by_game, correction.by_game, strict=False)
        ]
        return _over(card, correction.model_copy(update={"by_game": games + correction.by_game[len(games) :]}))
    if not (totals and correction.games == totals.games) or correction.by_game or correction.absent:
        return correction
    wanted = _over(totals, correction)
    if not (card and card.by_game and len(stored) > 1):
        return wanted
    if wanted.points != totals.points:
        added_up = format_score(totals.points or ())
        raise Invalid(
            f"The games’ points add up to {added_up}. To change them, correct the game on the card.", "points"
        )
    return _with_hang_jacks(card.by_game, wanted.hang_jacks)


def describe_games(match: Match, score: Score | None, name: Callable[[Any], str] = str) -> list[CardGame]:
    """Return each game of a card, with its players by name. A side that names nobody goes by its own name."""
    games, sides = (score and score.by_game) or (), match.sides.all()
    players = Player.objects.in_bulk({pk for game in games for line_up in game.line_ups or () for pk in line_up})

    def who(game: GameScore, position: int) -> str:
        named = by_name(players[pk] for pk in game.line_ups[position] if pk in players) if game.line_ups else []
        return " & ".join(map(name, named)) or name(sides[position])

    return [
        CardGame(
            f"Game {number}",
            [(who(game, position), points) for position, points in enumerate(game.points)],
            format_score(game.hang_jacks) if game.hang_jacks and any(game.hang_jacks) else "",
        )
        for number, game in enumerate(games, 1)
    ]


def _over(old: B, new: B) -> B:
    return old.model_copy(update={name: getattr(new, name) for name in new.model_fields_set})


def _paired(games: Sequence[GameScore], others: Sequence[GameScore]) -> dict[int, GameScore]:
    """Return, by index, the game on another card that has the same points. Games that differ are paired in order."""
    pairs, left = {}, list(others)
    for index, game in enumerate(games):
        if (found := next((at for at, other in enumerate(left) if other.points == game.points), None)) is not None:
            pairs[index] = left.pop(found)
    if len(games) == len(others):
        pairs |= dict(zip([index for index in range(len(games)) if index not in pairs], left, strict=True))
    return pairs


def _with_hang_jacks(games: Sequence[GameScore], totals: Sequence[int] | None) -> Score:
    """Return a card with these totals of hang jacks. A side's games keep theirs if its total has room for them."""
    if totals is None:
        return Score(by_game=[game.model_copy(update={"hang_jacks": None}) for game in games], hang_jacks=None)
    games = [game.model_copy(deep=True) for game in games]
    if len(games) == 1:
        games[0].hang_jacks = list(totals)
    for position, total in enumerate(totals):
        rows = [game.hang_jacks for game in games if game.hang_jacks and any(game.hang_jacks[position : position + 1])]
        if sum(row[position] for row in rows) > total:
            # Unless they were all in one game, nobody can tell which game was wrong.
            for row in rows:
                row[position] = total if len(rows) == 1 else 0
    return Score.model_construct(by_game=games, hang_jacks=list(totals))
