"""The check-in desk: who is here, who has paid, and who needs a partner."""

import random
from collections.abc import Mapping, Sequence

from django.db.models import QuerySet

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Actor, Power, acts_for, require, require_actor
from tournaments.competitions import setup
from tournaments.competitions.draw import drafts
from tournaments.competitions.entries import registration
from tournaments.competitions.progress import advancement
from tournaments.hall import rooms, typed_names
from tournaments.models import Competition, Entrant, Entry, Hall, Player, Pot, Single, User
from tournaments.money import payments, pots
from tournaments.money.balances import key_of, list_balances

MAX_TABLES, MAX_MINUTES = 512, 600
Kind = Competition.EntryKind


def get_hall(competition: Competition) -> Hall:
    hall = Hall.objects.filter(competition=competition).first()
    if hall is None:
        raise Conflict(f"{competition} is not being run in a hall.")
    hall.competition = competition
    return hall


def set_up_hall(
    actor: User, competition: Competition, tables: int, minutes: int | None, check_in_open: bool = True
) -> Hall:
    """Run an event in a hall, or change the hall's settings. A match at a removed table still finishes there."""
    require(actor, competition.club, Power.ORGANISE)
    for field, value, maximum in (("tables", tables, MAX_TABLES), ("minutes", minutes, MAX_MINUTES)):
        if value is not None and not 1 <= value <= maximum:
            raise Invalid(f"Give a number from 1 to {maximum}.", field)
    with lock_club(competition.club):
        if competition.season_id:
            raise Conflict("A season’s matches have their own nights and venues.")
        if competition.is_duplicate:
            raise Conflict("A duplicate is played online.")
        rooms.resize(competition, tables)
        values = {"tables": tables, "minutes": minutes, "check_in_open": check_in_open}
        hall, _ = Hall.objects.update_or_create(competition=competition, defaults=values)
        audit(competition.club, actor, "hall.set-up", competition, f"Set {competition} up on {tables} tables")
        advancement.call_to_tables(competition)
    return hall


def mark_entry(actor: User, entry: Entry, *, interrupt: bool = False, seen: str | None = None, **marks: bool) -> Entry:
    """Set `checked_in`, `paid` or both, and return the reloaded entry. Checking in an absent entry readmits it.

    If the event has a fee, `paid` records an amount. `seen` is then the fingerprint of the entry's balance.
    """
    club = entry.competition.club
    require(actor, club, Power.SCORE)
    with lock_club(club):
        entry = registration.find_entry(entry.pk)
        if marks.get("checked_in") and entry.withdrew_in:
            raise Conflict(f"{entry} withdrew. An organiser can put them back in, under the event’s Entries.")
        if marks.get("checked_in") and entry.absent:
            registration.admit(actor, entry, interrupt=interrupt)
        Entry.objects.filter(pk=entry.pk).update(**_record_amount(actor, entry.competition, entry, marks, seen))
        return registration.find_entry(entry.pk)


def mark_single(
    actor: User, competition: Competition, single_id: int, *, seen: str | None = None, **marks: bool
) -> None:
    """Set `checked_in`, `paid`, or both, for someone who has no partner yet."""
    require(actor, competition.club, Power.SCORE)
    with lock_club(competition.club):
        if (single := unpaired_singles(get_hall(competition)).filter(pk=single_id).first()) is None:
            raise Conflict("That player is no longer waiting for a partner. Find their name again.")
        Single.objects.filter(pk=single_id).update(**_record_amount(actor, competition, single.player, marks, seen))


def pot_at_desk(competition: Competition) -> Pot | None:
    """Return the event's pot if the desk records amounts, or None if it only ticks who has paid."""
    pot = pots.find_pot(competition)
    return pot if pot and pot.takes_payments else None


def list_arrivals(competition: Competition) -> tuple[list[Entry], list[Single]]:
    """Return the desk's entries and singles, to be shown. With a fee, each one's `paid` is whether it is settled."""
    entries = list(competition.entries.prefetch_related("players"))
    singles = list(unpaired_singles(get_hall(competition)))
    if pot := pot_at_desk(competition):
        unsettled = {balance.subject for balance in list_balances(pot) if not balance.is_settled}
        for entry in entries:
            entry.paid = entry not in unsettled
        for single in singles:
            single.paid = single.player not in unsettled
    return entries, singles


def check_self_in(actor: Actor, entry: Entry) -> None:
    club = entry.competition.club
    require_actor(actor, club)
    with lock_club(club):
        setup.require_draft(entry.competition)
        is_allowed = acts_for(actor, entry) and get_hall(entry.competition).check_in_open
        if not (is_allowed and Entry.objects.filter(pk=entry.pk, absent=False).update(checked_in=True)):
            raise Conflict("Check in at the desk.")


def check_in_by_name(
    actor: User,
    competition: Competition,
    text: str,
    paid: bool = False,
    *,
    answers: Mapping[int, str] | None = None,
    interrupt: bool = False,
) -> Entry | Single:
    """Check in whoever `text` names, entering them and adding them to the club if need be.

    In a pairs event, one name alone becomes a `Single`, who waits for a partner. If a name is unclear, this raises
    `typed_names.AmbiguousName`; call it again with the desk's `answers`.
    """
    require(actor, competition.club, Power.ORGANISE)
    marks = {"checked_in": True} | ({"paid": True} if paid else {})
    with lock_club(competition.club):
        setup.reload_competition(competition)
        hall, entered = get_hall(competition), competition.entries.all()
        if competition.entry_kind == Kind.TEAM:
            team = typed_names.resolve_team(competition, text, answers or {})
            existing = entered.filter(team=team).first() if team else None
            entry = existing or _enter(actor, hall, [], interrupt, title=team.name if team else text)
        elif titled := [entry for entry in entered.exclude(title="") if typed_names.is_same_name(text, entry.title)]:
            entry = titled[0]
        else:
            people = typed_names.resolve_players(actor, competition.club, text, answers or {})
            existing = entered.filter(players=people[0]).filter(players=people[-1]).first()
            if not existing and competition.entry_kind == Kind.PAIR and len(people) == 1:
                if competition.state == Competition.State.FINISHED:
                    raise Conflict(f"{competition} has finished.")
                single = Single.objects.get_or_create(hall=hall, player=people[0])[0]
                mark_single(actor, competition, single.pk, seen=None, **marks)
                return Single.objects.get(pk=single.pk)
            entry = existing or _enter(actor, hall, people, interrupt)
        return mark_entry(actor, entry, interrupt=interrupt, seen=None, **marks)


def unpaired_singles(hall: Hall) -> QuerySet[Single]:
    """Return the players who have no partner yet, whether they are here or only expected."""
    entered = Entrant.objects.filter(competition=hall.pk).values("player")
    return hall.singles.exclude(player__in=entered).select_related("player")


def remove_single(actor: User, competition: Competition, single_id: int) -> None:
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        unpaired_singles(get_hall(competition)).filter(pk=single_id).delete()


def left_out_of_draw(hall: Hall) -> tuple[list[Entry], list[Single]]:
    """Return the entries that have not checked in, and the players who are here but have no partner."""
    no_shows = hall.competition.entries.filter(checked_in=False, absent=False).prefetch_related("players")
    return list(no_shows), list(unpaired_singles(hall).filter(checked_in=True))


def draw_partners(
    actor: User, competition: Competition, seen: str | None = None, *, interrupt: bool = False
) -> list[Entry]:
    """Pair at random the checked-in players who have no partner. If their number is odd, the last listed waits."""
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        hall = get_hall(competition)
        alone = left_out_of_draw(hall)[1]
        require_unchanged(seen, fingerprint(alone), "The list of those who need a partner")
        shuffled = random.SystemRandom().sample(alone[: len(alone) // 2 * 2], len(alone) // 2 * 2)
        if not shuffled:
            raise Conflict("It takes two who have come alone to make a pair.")
        pairs = zip(shuffled[::2], shuffled[1::2], strict=True)
        drawn = [_enter(actor, hall, [one.player, other.player], interrupt) for one, other in pairs]
        Entry.objects.filter(pk__in=[entry.pk for entry in drawn]).update(checked_in=True, blind_draw=True)
        return list(competition.entries.filter(pk__in=[entry.pk for entry in drawn]))


def close_desk(actor: User, competition: Competition, seen: str | None = None) -> None:
    """Mark as absent whoever has not checked in, fill their places from the waiting list, and draft the draw."""
    require(actor, competition.club, Power.ORGANISE)
    with lock_club(competition.club):
        setup.require_draft(competition)
        no_shows, alone = left_out_of_draw(get_hall(competition))
        require_unchanged(seen, fingerprint(no_shows, alone), "The list of who is here")
        # Mark the waiting list's no-shows first, or one could be promoted to a place that another no-show frees.
        for entry in sorted(no_shows, key=lambda entry: not entry.waiting):
            registration.set_absent(actor, entry)
        drafts.make_draft(actor, competition)


def _record_amount(
    actor: User, competition: Competition, subject: Entry | Player, marks: dict[str, bool], seen: str | None
) -> dict[str, bool]:
    """Record a `paid` mark as an amount if the event has a fee. Return the marks that are left to store as ticks."""
    if "paid" not in marks or (pot := pot_at_desk(competition)) is None:
        return marks
    payments.set_settled(actor, pot, key_of(subject), marks["paid"], seen)
    return {name: value for name, value in marks.items() if name != "paid"}


def _enter(actor: User, hall: Hall, people: Sequence[Player], interrupt: bool, title: str = "") -> Entry:
    """Enter these players, and carry over what the desk knows of each one's payment."""
    # The new entry replaces any absent pair that one of the players is in, so that pair's players become singles.
    for absent in hall.competition.entries.filter(absent=True, players__in=people).distinct():
        for player in absent.players.all():
            values = {"checked_in": False} | ({"paid": True} if absent.paid else {})
            Single.objects.update_or_create(hall=hall, player=player, defaults=values)
    entry = registration.enter(actor, hall.competition, people, title=title, interrupt=interrupt)
    alone = hall.singles.filter(player__in=people)
    if alone.filter(paid=True).count() == 2:
        Entry.objects.filter(pk=entry.pk).update(paid=True)
    # The row of a single who has paid is kept, so that the desk asks only their partner to pay.
    alone.filter(paid=False).delete()
    return entry
