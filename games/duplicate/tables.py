"""Opens the tables at which a set's deals are played."""

from collections.abc import Sequence

from django.db import transaction

from core.errors import Conflict, Forbidden
from games.duplicate import secrecy, sets
from games.models import Contender, Controller, DealResult, DealSet, Seat, Table
from games.play import attendance, narration
from games.play.participants import Person
from games.play.table_state import lock_table, open_tables
from games.tables import capacity
from games.tables.seats import create_table, reserve_seat
from tournaments.clubs.locking import broadcast_change, lock_club_row
from tournaments.clubs.permissions import Power, require, require_actor
from tournaments.pairing.clocks import Clock

#: The level of the bots who are the opponents, and who partner a player who has no partner.
BOT_LEVEL = "strong"


def play_set(deal_set: DealSet, person: Person, origin: str = "") -> Table:
    """Return the table at which a person plays a set. Against bots it opens on the first call, and is never replaced.

    Anyone may join a set that belongs to no club, and any member may join a club's. A competition's is for its entries.
    """
    club = deal_set.club
    if club and deal_set.competition_id and person.linked and person.linked.club_id == club.pk:
        require_actor(person.linked, club)
    elif club:
        require(person.user, club, Power.PLAY)
    with transaction.atomic():
        if club:  # This keeps an entry from being replaced, or a player from being merged, while the table opens.
            lock_club_row(club.pk)
        with sets.lock_set(deal_set.pk) as locked:
            contender = secrecy.find_contender(locked, person)
            if (table := latest_table(contender)) is None:
                table = _open_against_bots(locked, contender, person, origin)
            secrecy.admit(table, person)
    if club:
        broadcast_change(club.pk)
    return table


def latest_table(contender: Contender | None) -> Table | None:
    return Table.objects.filter(deal_results__contender=contender).last() if contender else None


def open_table(
    deal_set: DealSet,
    sides: Sequence[Contender | None],
    deals: range,
    seats: Sequence[Seat] = (),
    title: str = "",
    origin: str = "",
) -> Table:
    """Open a table for these deals, with bots on a side that has no contender. The caller holds the set's lock.

    The seats are reserved for the entries' players, unless `seats` gives the first side's.
    """
    rules, competition = deal_set.game_rules, deal_set.competition
    chosen = deal_set.deals.filter(number__in=deals)
    clock = competition.options.clock if competition and deal_set.movement else Clock()
    table = Table(
        title=title or deal_set.title,
        club_id=deal_set.club_id,
        preset=deal_set.preset,
        deal_set=deal_set,
        first_deal=deals[0],
        set_deals=list(chosen.values("deck", "dealer")),
        bot_seed=deal_set.bot_seed,
        turn_seconds=clock.turn_seconds,
        reserve_seconds=clock.reserve_seconds,
        origin=origin,
    )
    by_side = [list(seats) or _entry_seats(sides[0]), _entry_seats(sides[1])]
    filled = [
        by_side[rules.side_of(number)].pop(0) if by_side[rules.side_of(number)] else _bot_seat()
        for number in range(rules.players)
    ]
    create_table(table, rules, filled)
    DealResult.objects.filter(deal__in=chosen, contender__in=filter(None, sides)).update(table=table)
    return table


def all_deals(deal_set: DealSet) -> range:
    return range(1, deal_set.deals.count() + 1)


def stand_down(contender: Contender) -> bool:
    """Give bots a contender's seats for the rest of this round, and return whether it had any.

    The deals that it has not finished there count as not played.
    """
    unfinished = contender.results.filter(score=None, table__in=open_tables())
    if (first := unfinished.first()) is None or first.table_id is None:
        return False
    with lock_table(first.table_id) as state:
        if not unfinished.filter(table=first.table_id).update(table=None):
            return False
        for number in state.game.rules.seats_of(first.side):
            seat = state.seats[number]
            seat.give_to_bot(BOT_LEVEL)
            seat.save()
            state.visits = [visit for visit in state.visits if visit.seat_id != seat.pk]
        attendance.save_and_start(state, narration.event_line("substituted", f"Bots take the place of {contender}"))
    return True


def _open_against_bots(deal_set: DealSet, contender: Contender | None, person: Person, origin: str) -> Table:
    if not deal_set.can_be_played:
        raise Conflict(f"{deal_set} has closed.")
    if not deal_set.competition_id:
        capacity.require_room_for_casual(origin, waiting=False)
        contender = contender or _join(deal_set, person)
        seat = person.take(Seat(player=contender.player))
        return open_table(deal_set, [contender, None], all_deals(deal_set), [seat], origin=origin)
    if contender is None:
        raise Conflict(f"Enter {deal_set} first.")
    if not contender.ranked:
        raise Conflict(f"{contender} has withdrawn from {deal_set}.")
    if deal_set.movement:
        raise Conflict("Your table opens when the next round begins.")
    if not capacity.count_free_tables():
        raise capacity.SiteFull("Every table is in use, so no new game can start just now. Try again in a few minutes.")
    return open_table(deal_set, [contender, None], all_deals(deal_set))


def _join(deal_set: DealSet, person: Person) -> Contender:
    if not person.may_host or not (person.user or person.guest):
        raise Forbidden("Sign in to play these deals.")
    player = deal_set.club.players.filter(user=person.user).first() if deal_set.club else None
    contender = Contender(deal_set=deal_set, user=person.user, player=player, ranked=person.user is not None)
    contender.guest_name = "" if person.user else person.guest_name
    sets.add_against_bots(deal_set, [contender])
    secrecy.bind(contender, person)
    return contender


def _entry_seats(contender: Contender | None) -> list[Seat]:
    entry = contender.entry if contender else None
    return [reserve_seat(player) for player in entry.players.all()] if entry else []


def _bot_seat() -> Seat:
    return Seat(controller=Controller.BOT, bot=BOT_LEVEL)
