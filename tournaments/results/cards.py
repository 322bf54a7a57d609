"""Builds, merges and corrects match cards, which list each game of a match with its points and players.

Two reports that agree become one card, and each captain decides who played for their own side. A correction changes
only the fields that it gives.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from core.errors import Invalid
from tournaments.competitions.entries import eligibility
from tournaments.models import Match, Player, Result
from tournaments.models.collation import by_name
from tournaments.results.match_score import GameScore, Score, current_score, format_score, parse_report
from tournaments.results.storage import read_sides

ScoreT = TypeVar("ScoreT", Score, GameScore)


class CardGame(NamedTuple):
    label: str
    #: Each side's player names and points.
    sides: list[tuple[str, int]]
    hang_jacks: str

    def __str__(self) -> str:
        return f"{self.label}: {self.score}"

    @property
    def score(self) -> str:
        hang_jacks = f", hang jacks {self.hang_jacks}" if self.hang_jacks else ""
        return ", ".join(f"{names} {points}" for names, points in self.sides) + hang_jacks


def load_results(match: Match) -> list[Result]:
    return list(match.results.counted().prefetch_related("sides__line_up"))


def load_reports(match: Match) -> dict[int, Score]:
    """Return each side's report, by the side's position."""
    return {report.position: parse_report(report) for report in match.reports.all()}


def build_card(stored: Sequence[Result]) -> Score | None:
    """Return a match's results as a card, or None unless every result is a single game with known points."""
    if not stored or not all(result.is_one_game for result in stored):
        return None
    games, extra_hang_jacks = [], None
    for sides in map(read_sides, stored):
        hang_jacks = [side.hang_jacks or 0 for side in sides] if sides[0].hang_jacks is not None else None
        line_ups = [list(side.line_up) for side in sides]
        games.append(GameScore(points=[side.points or 0 for side in sides], line_ups=line_ups, hang_jacks=hang_jacks))
        if sides[0].other_hang_jacks is not None:
            extra_hang_jacks = [side.other_hang_jacks or 0 for side in sides]
    card = Score.model_construct(by_game=games)
    if extra_hang_jacks:
        in_games = card.total("hang_jacks") or [0] * len(extra_hang_jacks)
        card.hang_jacks = [counted + more for counted, more in zip(in_games, extra_hang_jacks, strict=True)]
    return card


def merge_reports(match: Match, accepted: Score, reports: Mapping[int, Score]) -> Score:
    """Return the accepted score, plus any detail from agreeing reports and each side's own line-ups."""
    scores = [accepted, *(report for report in reports.values() if report.agrees_with(accepted))]
    hang_jacks = next(filter(None, (score.total("hang_jacks") for score in scores)), None)
    cards = [score.by_game for score in scores if score.by_game]
    if not cards:
        points = next(filter(None, (score.points for score in scores)), None)
        return Score(games=accepted.games, points=points, hang_jacks=hang_jacks, absent=accepted.absent)

    games, squads = [game.model_copy() for game in cards[0]], eligibility.eligible_players(match)
    for card in cards[1:]:
        has_hang_jacks = any(game.hang_jacks for game in games)
        for index, other in _pair_games(games, card).items():
            games[index].line_ups = games[index].line_ups or other.line_ups
            games[index].hang_jacks = games[index].hang_jacks if has_hang_jacks else other.hang_jacks
    own_line_ups = find_own_line_ups(games, reports)
    for index, game in enumerate(games):
        given = game.line_ups or [[] for _ in squads]
        # Leave out any player who has been deleted since the card was sent.
        game.line_ups = [
            [player for player in own_line_ups.get((index, position), given[position]) if player in squad]
            for position, squad in enumerate(squads)
        ]
    return _with_hang_jacks(games, hang_jacks)


def find_own_line_ups(games: Sequence[GameScore], reports: Mapping[int, Score]) -> dict[tuple[int, int], list[int]]:
    """Return the players whom each side's report names for that side, keyed by game index and side position."""
    return {
        (index, position): game.line_ups[position]
        for position, score in reports.items()
        for index, game in _pair_games(games, score.by_game or ()).items()
        if game.line_ups and game.line_ups[position]
    }


def is_already_recorded(match: Match, score: Score, position: int) -> bool:
    """Return whether the match's result already holds everything in the report of the side at `position`."""
    totals, card = current_score(match), build_card(load_results(match))
    if not (totals and totals.agrees_with(score)):
        return False
    if any(score.total(name) and not totals.total(name) for name in ("points", "hang_jacks")):
        return False
    if not (score.by_game and card and card.by_game and card.agrees_with(score)):
        return not score.by_game
    stored, reported = (find_own_line_ups(card.by_game, {position: source}) for source in (card, score))
    return all(sorted(players) == stored.get(key) for key, players in reported.items())


def apply_correction(match: Match, stored: Sequence[Result], correction: Score) -> Score:
    """Return the match's score after a correction. If the games won are unchanged, omitted fields are kept."""
    totals, card = current_score(match), build_card(stored)
    if correction.by_game and card and card.by_game:
        games = [
            _overlay(old, new) if old.points == new.points else new
            for old, new in zip(card.by_game, correction.by_game, strict=False)
        ]
        return _overlay(card, correction.model_copy(update={"by_game": games + correction.by_game[len(games) :]}))
    if not (totals and correction.games == totals.games) or correction.by_game or correction.absent:
        return correction
    corrected = _overlay(totals, correction)
    if not (card and card.by_game and len(stored) > 1):
        return corrected
    if corrected.points != totals.points:
        total = format_score(totals.points or ())
        raise Invalid(f"The games’ points add up to {total}. To change them, correct the game on the card.", "points")
    return _with_hang_jacks(card.by_game, corrected.hang_jacks)


def describe_games(match: Match, score: Score | None, name: Callable[[Any], str] = str) -> list[CardGame]:
    """Return each game of a card for display. Where no players are named, the side's name is shown."""
    games, sides = (score and score.by_game) or (), match.sides.all()
    players = Player.objects.in_bulk({pk for game in games for line_up in game.line_ups or () for pk in line_up})

    def line_up_name(game: GameScore, position: int) -> str:
        named = by_name(players[pk] for pk in game.line_ups[position] if pk in players) if game.line_ups else []
        return " & ".join(map(name, named)) or name(sides[position])

    return [
        CardGame(
            f"Game {number}",
            [(line_up_name(game, position), points) for position, points in enumerate(game.points)],
            format_score(game.hang_jacks) if game.hang_jacks and any(game.hang_jacks) else "",
        )
        for number, game in enumerate(games, 1)
    ]


def _overlay(old: ScoreT, new: ScoreT) -> ScoreT:
    """Return a copy of `old` with the fields that were explicitly set on `new`."""
    return old.model_copy(update={name: getattr(new, name) for name in new.model_fields_set})


def _pair_games(games: Sequence[GameScore], others: Sequence[GameScore]) -> dict[int, GameScore]:
    """Pair up the games of two cards, and return {index in `games`: game from `others`}.

    Games with the same points are paired first. If the cards are equally long, the rest are then paired in order.
    """
    pairs, unpaired = {}, list(others)
    for index, game in enumerate(games):
        if (twin := next((at for at, other in enumerate(unpaired) if other.points == game.points), None)) is not None:
            pairs[index] = unpaired.pop(twin)
    if len(games) == len(others):
        pairs |= dict(zip([index for index in range(len(games)) if index not in pairs], unpaired, strict=True))
    return pairs


def _with_hang_jacks(games: Sequence[GameScore], totals: Sequence[int] | None) -> Score:
    """Return a card of these games, with `totals` as each side's hang jacks for the match.

    A side's counts for each game are kept unless they add up to more than its total. None removes all hang jacks.
    """
    if totals is None:
        return Score(by_game=[game.model_copy(update={"hang_jacks": None}) for game in games], hang_jacks=None)
    games = [game.model_copy(deep=True) for game in games]
    if len(games) == 1:
        games[0].hang_jacks = list(totals)
    for position, total in enumerate(totals):
        rows = [game.hang_jacks for game in games if game.hang_jacks and any(game.hang_jacks[position : position + 1])]
        if sum(row[position] for row in rows) > total:
            # If several games had hang jacks, there is no telling which count was wrong, so all are zeroed.
            for row in rows:
                row[position] = total if len(rows) == 1 else 0
    return Score.model_construct(by_game=games, hang_jacks=list(totals))
