"""Validates, stores and describes one line of a table's card."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import Field

from core.api import Body, Count
from core.errors import Invalid
from tournaments.competitions.entries.team_line_ups import side_size
from tournaments.models import CardLine, CardPlayer, Competition, Match, Player
from tournaments.results.match_score import MAX_SIDES, LineUp, Points, format_score
from tournaments.results.table_cards.tally import MatchCards
from tournaments.results.validation import check_figures

#: A side has at most 99 games in a match, which leaves room for a few hang jacks in each.
MAX_LINES = 800


class TableScore(Body):
    """What happened at one table between the same players. Every list is in the order of the match's entries."""

    games: list[Count] = Field(max_length=MAX_SIDES, description="Games won: `[1, 0]` is one game to the first entry.")
    hang_jacks: list[Count] | None = Field(default=None, max_length=MAX_SIDES)
    points: list[Points] | None = Field(default=None, max_length=MAX_SIDES)
    line_ups: list[LineUp] | None = Field(
        default=None, max_length=MAX_SIDES, description="Each side's players. Games are rated only if all are named."
    )


def needs_points(match: Match) -> bool:
    """Return whether every game must be given with its points, because the standings have a bonus for them."""
    return bool(match.stage.competition.scheme.aggregate_bonus) and not match.stage.is_knockout


def require_table(competition: Competition, table: int) -> None:
    if not 1 <= table <= competition.options.tables:
        raise Invalid(f"This match has tables from 1 to {competition.options.tables}.", "table")


def validate_line(match: Match, score: TableScore, is_total: bool, squads: Sequence[Mapping[int, Player]]) -> None:
    """Refuse a line that could not have happened. `squads` holds the players whom it may name for each side."""
    competition, sides, played = match.stage.competition, list(match.sides.all()), sum(score.games)
    for name, figures in score:
        if figures is not None and len(figures) != len(sides):
            raise Invalid(f"Give {name.replace('_', ' ')} for each of the {len(sides)} sides.", name)
    if not played and (is_total or not any(score.hang_jacks or ())):
        raise Invalid("Give the games that each side won." if is_total else "Give a game or a hang jack.", "games")
    if played > 1 and not is_total:
        raise Invalid("This line is one game, so only one side can have won it.", "games")
    if any(score.hang_jacks or ()) and not competition.counts_hang_jacks:
        raise Invalid(f"{competition.preset_title} has no hang jacks.", "hang_jacks")
    _check_points(match, score)
    check_figures(competition, sides, score.games if played else [1], score.points, score.hang_jacks)
    if score.line_ups:
        check_line_ups(match, score.line_ups, squads)


def check_line_ups(match: Match, line_ups: Sequence[Sequence[int]], squads: Sequence[Mapping[int, Player]]) -> None:
    size, seated = side_size(match.stage.competition), set()
    for side, squad, named in zip(match.sides.all(), squads, line_ups, strict=True):
        if not set(named) <= squad.keys():
            raise Invalid(f"Someone in that line-up does not play for {side}.", "line_ups")
        if len(named) > size:
            raise Invalid(f"Name at most {size} of {side}’s players at a table.", "line_ups")
        for player in named:
            if player in seated:
                raise Invalid(f"{squad[player]} is named twice.", "line_ups")
            seated.add(player)


def _check_points(match: Match, score: TableScore) -> None:
    played, target = sum(score.games), match.stage.competition.target
    if played and not score.points and needs_points(match):
        raise Invalid("Give each side’s points too: the standings have a bonus for them.", "points")
    if score.points and not played:
        raise Invalid("Give points only with a game that was won.", "points")
    if score.points and played == 1 and target and [int(each >= target) for each in score.points] != score.games:
        raise Invalid(f"The side that won the game must reach {target}, and no other.", "points")


def score_of(line: CardLine) -> TableScore:
    return TableScore(games=line.games, hang_jacks=line.hang_jacks, points=line.points, line_ups=line.line_up_ids)


def is_unchanged(line: CardLine, score: TableScore) -> bool:
    nothing = [0] * len(score.games)
    line_ups = [sorted(ids) for ids in score.line_ups or [[] for _ in score.games]]
    given = (score.games, score.hang_jacks or nothing, score.points, line_ups)
    return given == (line.games, line.hang_jacks, line.points, line.line_up_ids)


def store_line(line: CardLine, score: TableScore) -> None:
    """Save a new or corrected line with this score, which must have been validated."""
    if line.pk:
        CardPlayer.objects.filter(line=line).delete()
    line.games, line.hang_jacks, line.points = score.games, score.hang_jacks or [0] * len(score.games), score.points
    line.save()
    CardPlayer.objects.bulk_create(
        CardPlayer(line=line, position=position, player_id=player)
        for position, line_up in enumerate(score.line_ups or ())
        for player in line_up
    )


def name_sides(cards: MatchCards, line: CardLine, name: Callable[[Any], str] = str) -> list[str]:
    """Return each side's players on a line, or the side's own name where the line names none."""
    pairs = zip(cards.sides, line.line_ups, strict=True)
    return [" & ".join(map(name, players)) or name(side) for side, players in pairs]


def describe_line(cards: MatchCards, line: CardLine, name: Callable[[Any], str] = str) -> str:
    """Return text such as "Table 2: Ann Lee & Bo King v Raiders, games 1–0, hang jacks 0–1"."""
    figures = {"games": line.games, "points": line.points, "hang jacks": line.hang_jacks}
    words = [f"{label} {format_score(row)}" for label, row in figures.items() if row and any(row)]
    return f"{cards.tables[line.table - 1]}: {', '.join([' v '.join(name_sides(cards, line, name)), *words])}"


def label_lines(lines: Sequence[CardLine]) -> list[str]:
    """Return what each line of one table's card is called: "Game 3", "Hang jack" or "Totals"."""
    labels, games = [], 0
    for line in lines:
        games += any(line.games) and not line.is_total
        labels.append("Totals" if line.is_total else f"Game {games}" if any(line.games) else "Hang jack")
    return labels
