"""Splits a match's totals into the games that its tables' cards record, so that their players are rated."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from tournaments.models import CardLine, Match
from tournaments.results.cards import CardGame
from tournaments.results.match_score import Score, format_score
from tournaments.results.storage import SideScore
from tournaments.results.table_cards import lines
from tournaments.results.table_cards.tally import MatchCards, load_cards


def split_by_table(cards: MatchCards, score: Score, results: list[list[SideScore]]) -> list[list[SideScore]]:
    """Return the results to store for a match's validated score. `results` is what it would store with no cards.

    If the cards fit within the score's totals, each game or paper total is a result, and any games that no card has are
    one more, with no players. A score that is given game by game takes the place of the cards.
    """
    if score.by_game and cards.lines:
        CardLine.objects.filter(pk__in=[line.pk for line in cards.lines]).delete()
    if not (score.games and cards.fit_within(score.games)):
        return results
    other_games = _subtract(score.games, cards.games)
    keeps_points, other_points = _share_points(cards.points, score.points, any(other_games))
    totals = score.hang_jacks or cards.score.hang_jacks
    # A total that is lower than a side's cards does not say which of its hang jacks were wrong, so none is kept.
    keeps_hang_jacks = [bool(totals and totals[at] >= counted) for at, counted in enumerate(cards.hang_jacks)]
    split = [
        [
            SideScore(
                entry_id=side.entry_id,
                line_up=line.line_up_ids[at],
                games=line.games[at],
                points=line.points[at] if keeps_points else None,
                hang_jacks=hung[at] * keeps_hang_jacks[at] if totals else None,
            )
            for at, side in enumerate(cards.sides)
        ]
        for line, hung in games_with_hang_jacks(cards.counted).items()
    ]
    if has_rest := bool(any(other_games) or other_points):
        rest = zip_longest(cards.sides, other_games, other_points or ())
        split.append([SideScore(entry_id=side.entry_id, line_up=[], games=won, points=pts) for side, won, pts in rest])
    if totals:
        in_games = [sum(sides[at].hang_jacks or 0 for sides in split) for at in range(len(totals))]
        if any(others := _subtract(totals, in_games)):
            split[-1] = [
                replace(side, hang_jacks=more) if has_rest else replace(side, other_hang_jacks=more)
                for side, more in zip(split[-1], others, strict=True)
            ]
    return split


def games_with_hang_jacks(counted: Sequence[CardLine]) -> dict[CardLine, list[int]]:
    """Return each line that has games, with its hang jacks and those that were marked while it was being played.

    A hang jack in a game that was never finished goes to the last game that its players did finish at that table.
    """
    games = {line: list(line.hang_jacks) for line in counted if any(line.games)}
    for index, mark in enumerate(counted):
        if mark not in games:
            nearest = [line for line in (*counted[index:], *reversed(counted[:index])) if line in games]
            for at, hung in enumerate(mark.hang_jacks):
                players = (mark.table, mark.line_up_ids[at])
                if game := next((line for line in nearest if (line.table, line.line_up_ids[at]) == players), None):
                    games[game][at] += hung
    return games


def describe_results(match: Match) -> list[CardGame]:
    """Return the games of a match's cards for a preview, or nothing if they are not part of its result."""
    cards = load_cards(match)
    if not cards.are_in_result:
        return []
    hang_jacks, games = games_with_hang_jacks(cards.counted), []
    for card in cards.tables:
        for number, line in enumerate((line for line in card.lines if line in hang_jacks), 1):
            label = f"{card}, {'line' if line.is_total else 'game'} {number}"
            sides = list(zip(lines.name_sides(cards, line), line.points or line.games, strict=True))
            if line.points and line.is_total:
                sides = [
                    (f"{name} {won} games,", points) for (name, points), won in zip(sides, line.games, strict=True)
                ]
            games.append(CardGame(label, sides, format_score(hang_jacks[line]) if any(hang_jacks[line]) else ""))
    return games


def _share_points(
    on_cards: Sequence[int] | None, total: list[int] | None, has_other_games: bool
) -> tuple[bool, list[int] | None]:
    """Return whether the cards' points can be stored, and the points to store apart from them, to make up the total."""
    if on_cards and not has_other_games and total in (None, on_cards):
        return True, None
    if on_cards and total and has_other_games and min(rest := _subtract(total, on_cards)) >= 0:
        return True, rest
    return False, total


def _subtract(totals: Sequence[int], parts: Sequence[int]) -> list[int]:
    return [total - part for total, part in zip(totals, parts, strict=True)]
