"""Checks the score of a match of a set number of hands, which is each side's points."""

from collections.abc import Sequence

from core.errors import Invalid
from engine.scoring import points_in_hand
from tournaments.models import Competition
from tournaments.pairing.match_rules import format_score, games_from_points, leader

#: A knockout match goes on while it is level. A score that would take more extra hands than this is refused.
_MOST_EXTRA_HANDS = 4


def check_result(games: Sequence[int], points: Sequence[int] | None, may_draw: bool) -> None:
    """Refuse a result that has no points, whose games contradict them, or that is level when it may not be."""
    if not points:
        raise Invalid("This match is scored by points. Give each side’s total over all the hands.", "points")
    if list(games) != games_from_points(points):
        raise Invalid("The games won do not agree with the points. For a match of hands, give only points.", "games")
    if leader(points) is None and not may_draw:
        raise Invalid("A knockout match cannot end level. Play another hand, and count it in.", "points")


def check_figures(
    competition: Competition, points: Sequence[int] | None, hang_jacks: Sequence[int] | None, may_draw: bool
) -> None:
    """Refuse points or hang jacks that the match's hands could not have given."""
    rules, length = competition.game_rules, competition.match_rule
    hands = length.length + (0 if may_draw else _MOST_EXTRA_HANDS)
    if hang_jacks and sum(hang_jacks) > hands:
        raise Invalid(f"{sum(hang_jacks)} hang jacks is too many for {length}.", "hang_jacks")
    if not points:
        return
    impossible, with_extra = f"{format_score(points)} is not possible", "" if may_draw else ", even with extra hands,"
    if sum(each for each in points if each > 0) > (most := hands * points_in_hand(rules)):
        raise Invalid(f"{impossible}: in {length}{with_extra} the sides score at most {most} between them.", "points")
    if min(points) < 0 and rules.trumps_by != "auction":
        raise Invalid(f"{impossible}: {competition.preset_title} has no bids, so nobody is set back.", "points")
    if sum(each for each in points if each < 0) < -(most := hands * rules.max_bid):
        raise Invalid(f"{impossible}: in {length}{with_extra} lost bids cost at most {most}.", "points")
