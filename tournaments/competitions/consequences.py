"""A change that may reach matches which have already begun."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from django.db import transaction
from django.db.models import Q

from tournaments.clubs.changes import audit
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.advancement import settle
from tournaments.competitions.next_round import carry_on
from tournaments.errors import Conflict
from tournaments.models import Competition, Match, Side, User

#: What becomes of later matches that have begun with the wrong entries.
Later: TypeAlias = Literal["void", "stand"]


class ChoiceNeeded(Conflict):
    is_question = True

    def __init__(self, affected: Sequence[Match]) -> None:
        super().__init__(
            "This would change who is in later matches that have begun. Choose 'void' to have them played "
            "again by the right entries, or 'stand' to leave the draw as it is.",
            "later",
        )
        self.affected = [match.pk for match in affected]
        self.extra = {"affected": self.affected}


def carry_through(
    actor: User | None, competition: Competition, matches: Sequence[Match], later: Later | None = None
) -> None:
    """Settle the competition, unless that reaches matches that have begun and nobody has said what to do."""
    # With no match named, the change is to the first stage's table as a whole.
    stages = {match.stage_id for match in matches} or competition.stages.filter(number=1).values("pk")
    fed = Side.objects.filter(Q(source_match__in=matches) | Q(source_stage__in=stages))
    if later == "void":
        fed.update(pinned=False)
    try:
        with transaction.atomic():
            voided = settle(competition, matches)
            if voided and later != "void":
                raise ChoiceNeeded(voided)
    except ChoiceNeeded:
        if later is None:
            raise
        require(actor, competition.club, Power.ORGANISE)
        fed.exclude(match__in=matches).exclude(entry=None, vacant=False).update(pinned=True)
        if voided := settle(competition, matches):
            raise Conflict("The draw cannot stand, because more than one round would change. Void them.") from None
        audit(competition.club, actor, "draw.kept", competition, f"Let the draw of {competition} stand")
    for match in voided:
        require(actor, competition.club, Power.ORGANISE)
        audit(competition.club, actor, "match.voided", match, f"Voided {competition}, {match.label}")
    carry_on(competition)
