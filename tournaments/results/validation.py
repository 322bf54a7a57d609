"""Checks that a score is possible in its match, and converts it to the results to store."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from core.errors import Invalid
from tournaments.competitions.entries import eligibility
from tournaments.competitions.entries.team_line_ups import side_size
from tournaments.models import Competition, Match, Player, Result
from tournaments.pairing.match_rules import leader
from tournaments.results import hands
from tournaments.results.match_score import GameScore, Score, format_score
from tournaments.results.storage import SideScore, read_sides


def validate_score(match: Match, score: Score, stored: Sequence[Result] = ()) -> list[list[SideScore]]:
    """Refuse an impossible score, or else return the results to store, each as a list of its sides.

    Totals give one result, a card gives one result for each game, and a walkover gives none.

    `stored` is the match's current results. Points that are unchanged from those are not checked again, because a live
    game that was resigned or lost on time ends short of the target.
    """
    by_points, given = match.stage.competition.match_rule.is_hands, score
    score = score.with_games(match)
    if sum(map(bool, (score.games, score.by_game, score.absent))) != 1:
        if by_points:
            raise Invalid("Give each side’s points, or who was absent.", "points")
        raise Invalid("Give the games won, or each game's score, or who was absent.", "games")
    if (score.points and not score.games) or (score.hang_jacks and score.absent):
        raise Invalid("Give total points and hang jacks only together with the games won.", "games")
    validator = _Validator(match, stored)
    if score.absent:
        if not set(score.absent) <= {entry.pk for side in validator.sides for entry in side.entries}:
            raise Invalid("Only an entry in this match can be marked absent.", "absent")
        return []
    validator.check_one_per_side(points=score.points, hang_jacks=score.hang_jacks)
    if score.by_game:
        return validator.validate_card(score.by_game, score.hang_jacks)
    if given.is_points_only and not by_points and not validator.has_points(score.points):
        check_game_points(validator.competition, score.points or [])
    return [validator.validate_totals(score)]


class _Validator:
    def __init__(self, match: Match, stored: Sequence[Result]) -> None:
        self.match, self.competition, self.sides = match, match.stage.competition, list(match.sides.all())
        self.stored = [read_sides(result) for result in stored]
        self.may_draw = not match.stage.is_knockout
        self.for_teams = self.competition.entry_kind == Competition.EntryKind.TEAM

    @cached_property
    def squads(self) -> list[dict[int, Player]]:
        return eligibility.eligible_players(self.match)

    def check_one_per_side(self, **lists: Sequence[object] | None) -> None:
        for name, values in lists.items():
            if values is not None and len(values) != len(self.sides):
                raise Invalid(f"Give {name.replace('_', ' ')} for each of the {len(self.sides)} sides.", name)

    def has_points(self, points: Sequence[int] | None) -> bool:
        """Return whether the match's one stored result already has these points."""
        return [[side.points for side in sides] for sides in self.stored] == [points]

    def validate_totals(self, score: Score) -> list[SideScore]:
        games = score.games or []
        check_totals(self.competition, len(self.sides), games, score.points, self.may_draw)
        old = self.stored[0] if len(self.stored) == 1 else []
        unchanged = [(side.games, side.points) for side in old] == list(zip(games, score.points or (), strict=False))
        new_points = None if unchanged else score.points
        check_figures(self.competition, self.sides, games, new_points, score.hang_jacks, self.may_draw)
        # Totals do not name players, so keep the stored line-ups if the number of games is unchanged.
        same_games = self.competition.match_rule.is_hands or sum(side.games for side in old) == sum(games)
        line_ups = [side.line_up for side in old] if same_games else None
        return self._build_sides(games, score.points, score.hang_jacks, line_ups)

    def validate_card(self, games: Sequence[GameScore], hang_jacks: list[int] | None) -> list[list[SideScore]]:
        rule, results, so_far = self.competition.match_rule, [], [0] * len(self.sides)
        if rule.is_hands:
            return [self._validate_hands_card(games, hang_jacks)]
        for index, game in enumerate(games):
            try:
                if rule.kind != "timed" and rule.is_over(so_far, self.may_draw):
                    raise Invalid(f"The match was already over, at {format_score(so_far)}.")
                results.append(self._validate_game(game, self.stored[index] if index < len(self.stored) else []))
            except Invalid as refusal:
                raise Invalid(f"Game {index + 1}: {refusal.message}", "by_game") from refusal
            so_far = [total + side.games for total, side in zip(so_far, results[-1], strict=True)]
        rule.check_final(so_far, len(self.sides), self.may_draw)
        if hang_jacks:
            check_figures(self.competition, self.sides, so_far, None, hang_jacks)
            self._add_other_hang_jacks(results, hang_jacks)
        return results

    def _validate_hands_card(self, games: Sequence[GameScore], hang_jacks: list[int] | None) -> list[SideScore]:
        """Check the card of a match of hands. Its one line adds the names of a team's players to the score."""
        if len(games) > 1:
            raise Invalid("A match of hands has one score: each side’s total over all the hands.", "by_game")
        (game,) = games
        self.check_one_per_side(points=game.points, hang_jacks=game.hang_jacks, line_ups=game.line_ups)
        totals = Score(games=game.won, points=game.points, hang_jacks=hang_jacks or game.hang_jacks)
        self.validate_totals(totals)
        if game.line_ups:
            self._check_line_ups(game.line_ups)
        return self._build_sides(game.won, game.points, totals.hang_jacks, game.line_ups)

    def _validate_game(self, game: GameScore, old: Sequence[SideScore]) -> list[SideScore]:
        self.check_one_per_side(points=game.points, hang_jacks=game.hang_jacks, line_ups=game.line_ups)
        won = [side.games for side in old]
        if sum(won) != 1 or [side.points for side in old] != game.points:
            check_game_points(self.competition, game.points)
            won = game.won
        check_figures(self.competition, self.sides, won, None, game.hang_jacks)
        if game.line_ups:
            self._check_line_ups(game.line_ups)
        return self._build_sides(won, game.points, game.hang_jacks, game.line_ups)

    def _check_line_ups(self, line_ups: Sequence[Sequence[int]]) -> None:
        size, seated = side_size(self.competition), set()
        for side, squad, named in zip(self.sides, self.squads, line_ups, strict=True):
            if not set(named) <= squad.keys():
                raise Invalid(f"Someone in that line-up does not play for {side}.")
            if len(named) > size or (0 < len(named) < size and not self.for_teams):
                raise Invalid(f"Name {size} of {side}’s players for each game.")
            for player in named:
                if player in seated:
                    raise Invalid(f"{squad[player]} is named twice.")
                seated.add(player)

    def _add_other_hang_jacks(self, results: list[list[SideScore]], totals: Sequence[int]) -> None:
        """Record on the last game any hang jacks that are in a side's total but in none of its games."""
        in_games = [sum(sides[side.position].hang_jacks or 0 for sides in results) for side in self.sides]
        for side, total, counted in zip(self.sides, totals, in_games, strict=True):
            if total < counted:
                raise Invalid(f"The games give {side} {counted} hang jacks, which is more than its total.", "by_game")
        if list(totals) != in_games or all(sides[0].hang_jacks is None for sides in results):
            others = (total - counted for total, counted in zip(totals, in_games, strict=True))
            results[-1] = [replace(side, other_hang_jacks=more) for side, more in zip(results[-1], others, strict=True)]

    def _build_sides(
        self,
        games: Sequence[int],
        points: Sequence[int] | None,
        hang_jacks: Sequence[int] | None,
        line_ups: Sequence[Sequence[int]] | None,
    ) -> list[SideScore]:
        default_line_ups = [[] if self.for_teams else [player.pk for player in side.players] for side in self.sides]
        return [
            SideScore(
                entry_id=side.entry_id,
                line_up=sorted((line_ups and line_ups[side.position]) or default_line_ups[side.position]),
                games=games[side.position],
                points=points[side.position] if points else None,
                hang_jacks=hang_jacks[side.position] if hang_jacks else None,
            )
            for side in self.sides
        ]


def check_totals(
    competition: Competition, sides: int, games: Sequence[int], points: Sequence[int] | None, may_draw: bool
) -> None:
    """Refuse totals at which the match could not have ended, or that lack points which the standings need."""
    if competition.match_rule.is_hands:
        hands.check_result(games, points, may_draw)
        return
    competition.match_rule.check_final(games, sides, may_draw)
    if (scheme := competition.scheme).needs_game_points and may_draw and not points:
        why = "has a bonus for" if scheme.aggregate_bonus else "is ranked by"
        raise Invalid(f"Give each side's points in all the games too: the table {why} them.", "points")


def check_game_points(competition: Competition, points: Sequence[int]) -> None:
    """Refuse points at which one game could not have ended."""
    if (target := competition.target) and sum(each >= target for each in points) != 1:
        raise Invalid(f"Exactly one side must reach {target}.", "points")
    if leader(points) is None:
        raise Invalid("A game in this match needs a winner, so it cannot end level.", "points")


def check_figures(
    competition: Competition,
    sides: Sequence[object],
    games: Sequence[int],
    points: Sequence[int] | None,
    hang_jacks: Sequence[int] | None,
    may_draw: bool = True,
) -> None:
    """Refuse points or hang jacks that are impossible in these games. `sides` is used only for names in messages."""
    if not competition.has_rules:
        return
    if (target := competition.target) is None:
        hands.check_figures(competition, points, hang_jacks, may_draw)
        return
    if hang_jacks and max(hang_jacks) > target * sum(games):
        raise Invalid(f"{max(hang_jacks)} hang jacks is too many for the number of games played.", "hang_jacks")
    if not points:
        return
    has_bids, played = competition.rules["trumps_by"] == "auction", sum(games)
    # A timed match may stop in the middle of a game, whose points then belong to no game won or lost.
    all_finished = competition.match_rule.kind != "timed"
    for side, won, scored in zip(sides, games, points, strict=True):
        if scored < 0 and not has_bids:
            raise Invalid(f"{side} cannot be below nil, as {competition.preset_title} has no bids.", "points")
        # With bids, a game that a side did not win can take points away.
        if scored < target * won and (not has_bids or (all_finished and won == played)):
            raise Invalid(f"{side} must have scored at least {target * won} points.", "points")
        if all_finished and not won and scored > (most := (target - 1) * played):
            raise Invalid(f"{side} won no game, so cannot have scored more than {most} points.", "points")
