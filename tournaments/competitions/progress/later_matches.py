"""Applying a change that may alter who is in later matches that have already begun."""

from collections.abc import Collection, Sequence
from typing import Literal, TypeAlias

from django.db import transaction
from django.db.models import Q, QuerySet

from core.errors import Conflict
from tournaments.clubs.audit_log import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.draw.next_round import continue_automatically
from tournaments.competitions.progress.advancement import advance
from tournaments.competitions.progress.processing import lock_as_organiser
from tournaments.competitions.setup import require_drawn
from tournaments.models import Competition, Match, Side, User

#: The organiser's choice for later matches that began with the wrong entries: replay them, or keep the draw.
Later: TypeAlias = Literal["void", "stand"]


class ChoiceNeeded(Conflict):
    """A change would alter matches that have begun. It must be repeated with `later` set."""

    is_question = True

    def __init__(self, affected: Sequence[Match]) -> None:
        super().__init__(
            "This would change who is in later matches that have begun. Choose 'void' to have them played "
            "again by the right entries, or 'stand' to leave the draw as it is.",
            "later",
        )
        self.affected = [match.pk for match in affected]
        self.extra = {"affected": self.affected}


def apply_change(
    actor: User | None, competition: Competition, matches: Sequence[Match], later: Later | None = None
) -> None:
    """Advance the competition after a change. Raise `ChoiceNeeded` if that would void a match and `later` is None."""
    if later == "void":
        Side.objects.filter(source_match__in=matches).update(pinned=False)
    with transaction.atomic():
        outcome = advance(competition, matches, reconsider=True)
        transaction.set_rollback(bool(outcome.voided) and later != "void")
    if outcome.voided:
        if later is None:
            raise ChoiceNeeded(outcome.voided)
        require(actor, competition.club, Power.ORGANISE)
        if later == "stand":
            _let_stand(competition, matches, outcome.moved)
            audit(competition.club, actor, "draw.kept", competition, f"Let the draw of {competition} stand")
        else:
            for match in outcome.voided:
                audit(competition.club, actor, "match.voided", match, f"Voided {competition}, {match.label}")
    continue_automatically(competition, matches)


def follow_results(actor: User, competition: Competition, later: Later | None = None) -> None:
    """Unpin every pinned side, so that the whole draw follows the results again."""
    with lock_as_organiser(actor, competition.club):
        require_drawn(competition)
        kept = kept_places(competition)
        # One match of the first stage is included, so that `advance` also refills the sides that come from its tables.
        matches = [*Match.objects.filter(feeds__in=kept), *competition.stages.get(number=1).matches.all()[:1]]
        if kept.exists() and later != "stand":
            kept.update(pinned=False)
            summary = f"Made the draw of {competition} follow its results"
            audit(competition.club, actor, "draw.redrawn", competition, summary)
            apply_change(actor, competition, matches, later)


def kept_places(competition: Competition) -> QuerySet[Side]:
    """Return the sides that an organiser left as drawn after a correction, and that no longer follow their source."""
    return Side.objects.filter(match__stage__competition=competition, pinned=True)


def _let_stand(competition: Competition, matches: Sequence[Match], moved: Collection[int]) -> None:
    """Pin the sides that the change would have moved, and no others."""
    fed = Side.objects.filter(Q(source_match__in=matches) | Q(source=Side.Source.PLACE), pk__in=moved)
    fed.update(pinned=True, passed_over=None)
    if advance(competition, matches).voided:
        raise Conflict("The draw cannot stand, because more than one round would change. Void the later matches.")
