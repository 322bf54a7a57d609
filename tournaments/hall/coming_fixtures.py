"""Lists what a player has coming: dated matches, and events that they have entered and that are yet to be drawn."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Model, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from tournaments.hall.player_status import name_opponents, player_matches, venue_of
from tournaments.models import Competition, Match, Player

MAX_FIXTURES = 8
#: An event that is running late is still listed for this long after its start.
_GRACE = timedelta(hours=6)


class Fixture(NamedTuple):
    competition: Competition
    #: This is None for a postponed match.
    when: datetime | None
    venue: str
    #: An event that has not been drawn has no match.
    match: Match | None = None
    against: str = ""


def coming_fixtures(player: Player, shown: Collection[Model] = ()) -> list[Fixture]:
    """Return a player's next fixtures, soonest first, leaving out those that their page has already shown."""
    since = timezone.now() - _GRACE
    matches = player_matches(player).filter(state__in=[Match.State.WAITING, Match.State.READY])
    matches = matches.annotate(when=Coalesce("starts_at", "due_by", "opens_at"))
    matches = matches.filter(Q(when__gt=since) | Q(postponed=True)).select_related("venue")
    fixtures = [
        Fixture(
            match.stage.competition,
            None if match.postponed else match.when,
            venue_of(match),
            match,
            name_opponents(match, player),
        )
        for match in matches.order_by("postponed", "when", "pk")[: MAX_FIXTURES + len(shown)]
        if match not in shown
    ]
    entries = player.entries.filter(competition__state=Competition.State.DRAFT, absent=False, waiting=False)
    events = Competition.objects.filter(pk__in=entries.values("competition"), starts_at__gt=since)
    fixtures += [
        Fixture(event, event.starts_at, event.venue)
        for event in events.select_related("club", "season").order_by("starts_at")[:MAX_FIXTURES]
        if event not in shown
    ]
    return sorted(fixtures, key=lambda fixture: (fixture.when is None, fixture.when or since))[:MAX_FIXTURES]
