"""A scorer enters, corrects or clears the result of a match."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from django.db import transaction
from django.utils import timezone

from tournaments.clubs.changes import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions import advancement
from tournaments.competitions.matches import describe, with_sides
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict, Invalid
from tournaments.models import Match, Result, User
from tournaments.results.store import SideScore, clear, store

#: What becomes of later matches that have begun with the wrong entries.
Later: TypeAlias = Literal["void", "stand"]


class ChoiceNeeded(Conflict):
    def __init__(self, affected: Sequence[Match]) -> None:
        super().__init__(
            "This would change who is in later matches that have begun. Choose 'void' to have them played "
            "again by the right entries, or 'stand' to leave the draw as it is.",
            "later",
        )
        self.affected = [match.pk for match in affected]
        self.extra = {"affected": self.affected}


def fingerprint(match: Match) -> str:
    """Changes when the match's entries or score do, so that a form filled in before then can be refused."""
    return f"{match.attempt}:{match.games}"


def enter_result(
    actor: User,
    match: Match,
    games: Sequence[int],
    *,
    hang_jacks: Sequence[int] | None = None,
    later: Later | None = None,
    seen: str | None = None,
) -> None:
    """Enter a match's totals. They take the place of any result or live games that it had."""
    competition = match.stage.competition
    require(actor, competition.club, Power.SCORE)
    with up_to_date(competition.club):
        match = _current(match, seen)
        competition.match_rule.check_final(games)
        if hang_jacks is not None and len(hang_jacks) != len(games):
            raise Invalid("Give a number for each side.", "hang_jacks")
        if match.games == list(games) and hang_jacks is None and later is None:
            return

        earlier, correcting = _counted(match), match.state == Match.State.DONE
        if len(earlier) == 1 and earlier[0].source == Result.Source.PAPER:
            result = earlier[0]
        else:
            clear(earlier)
            played_at = earlier[-1].played_at if correcting else timezone.now()
            result = Result(club=competition.club, match=match, attempt=match.attempt, played_at=played_at)
        result.rated, result.entered_by = competition.rated, actor
        store(result, _side_scores(match, games, hang_jacks))

        action, verb = ("result.corrected", "Corrected") if correcting else ("result.entered", "Entered")
        audit(competition.club, actor, action, match, f"{verb} {describe(match)}", _score(match.games), _score(games))
        if correcting:
            _reconsider(actor, match, later)


def clear_result(actor: User, match: Match, *, later: Later | None = None, seen: str | None = None) -> None:
    """Say that a match's games never happened. They are unrated, and the match opens again."""
    club = match.stage.competition.club
    require(actor, club, Power.SCORE)
    with up_to_date(club):
        match = _current(match, seen)
        if match.games is None:
            raise Conflict("This match has no result to clear.")
        audit(club, actor, "result.cleared", match, f"Cleared {describe(match)}", _score(match.games))
        clear(_counted(match))
        advancement.restart(match)
        match.save()
        _reconsider(actor, match, later)


def _current(match: Match, seen: str | None) -> Match:
    match = with_sides().get(pk=match.pk)
    if seen is not None and seen != fingerprint(match):
        raise Conflict("This match changed while you were filling this in. Check it, then try again.")
    if any(side.vacant for side in match.sides.all()):
        raise Conflict("This match is a bye, so it has no score.")
    if match.state == Match.State.WAITING:
        raise Conflict("It is not yet known who is in this match.")
    return match


def _counted(match: Match) -> list[Result]:
    return list(match.results.filter(attempt=match.attempt, status=Result.Status.STANDS))


def _side_scores(match: Match, games: Sequence[int], hang_jacks: Sequence[int] | None) -> list[SideScore]:
    return [
        SideScore(
            entry_id=side.entry_id,
            line_up=[player.pk for player in side.entry.players.all()],
            games=games[side.position],
            hang_jacks=hang_jacks[side.position] if hang_jacks else None,
        )
        for side in match.sides.all()
        if side.entry
    ]


def _reconsider(actor: User, match: Match, later: Later | None) -> None:
    """Carry a change through the bracket, unless it reaches matches that have begun and nobody has said to."""
    competition = match.stage.competition
    if later == "void":
        match.feeds.update(pinned=False)
    try:
        with transaction.atomic():
            voided = advancement.settle(competition, match)
            if voided and later != "void":
                raise ChoiceNeeded(voided)
    except ChoiceNeeded:
        if later is None:
            raise
        require(actor, competition.club, Power.ORGANISE)
        match.feeds.update(pinned=True)
        advancement.settle(competition, match)
        audit(competition.club, actor, "draw.kept", match, f"Let the draw stand after {describe(match)}")
        return
    for each in voided:
        require(actor, competition.club, Power.ORGANISE)
        audit(competition.club, actor, "match.voided", each, f"Voided {competition}, {each.label}")


def _score(games: Sequence[int] | None) -> str:
    return "–".join(map(str, games or ()))
