"""Adds two duplicates to the sample club: one that four players have finished, and one that is open against bots."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

import engine.bots
from core.errors import Refusal
from games.duplicate import progress
from games.models import DealSet
from games.play import moves
from games.play.participants import Person
from games.play.table_state import open_tables, read_state
from games.tables import seats
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration
from tournaments.competitions.setup import CompetitionSettings, create_competition
from tournaments.models import Club, Competition, Player, Role, User
from tournaments.pairing.formats import Options


def add_sample_duplicates(club: Club) -> None:
    """Add the duplicates, unless the club already has one or lacks the people."""
    owner = User.objects.filter(memberships__club=club, memberships__role=Role.OWNER).first()
    regulars = list(club.players.filter(user=None, bot="").order_by("pk")[:4])
    if not owner or len(regulars) < 4 or club.competitions.filter(format=Competition.Format.DUPLICATE).exists():
        return
    # The demo must start whatever its visitors have done, such as closing the club.
    with suppress(Refusal), transaction.atomic():
        _play_to_the_end(_start(owner, club, "Tuesday Duplicate", regulars, Options(deals=3, against="entries")))
        bots = list(club.players.exclude(bot="")[:1])
        _start(owner, club, "Same Deals Challenge", bots, Options(deals=4, against="bots"), timedelta(days=14))


def _start(
    owner: User, club: Club, name: str, players: list[Player], options: Options, lasts: timedelta | None = None
) -> DealSet:
    closes_at = (timezone.now() + lasts).replace(minute=0, second=0, microsecond=0) if lasts else None
    settings = CompetitionSettings(
        name=name, format=Competition.Format.DUPLICATE, entry_kind="player", options=options, closes_at=closes_at
    )
    event = create_competition(owner, club, settings)
    for player in players:
        registration.enter(owner, event, [player])
    drafts.publish_draw(owner, event)
    return DealSet.objects.get(competition=event)


def _play_to_the_end(deal_set: DealSet) -> None:
    while DealSet.objects.get(pk=deal_set.pk).state != DealSet.State.CLOSED:
        progress.advance(deal_set.pk)
        for table_id in open_tables().filter(deal_set=deal_set).values_list("pk", flat=True):
            people = [Person(linked=seat.player) for seat in read_state(table_id).seats]
            seats.arrive_together([seats.Arrival(table_id, person, "", idle=False) for person in people])
            moves.deal({table_id: 0})
            state = read_state(table_id)
            game, number = state.game, state.table.move_number
            while (seat := game.to_act) is not None:
                action = engine.bots.create(("club", "easy")[(table_id + seat) % 2]).choose(game.view(seat))
                moves.make_move(table_id, number, str(action), people[seat])
                game, number = game.apply(action), number + 1
