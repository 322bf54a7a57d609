"""Ties the deals that a guest has seen to the account that they sign in to, so that it cannot be ranked on them."""

from django.contrib import messages
from django.http import HttpRequest

from games.duplicate import sets, tables
from games.models import Contender, DealSet, Game, Table, Witness
from games.play import participants, saving
from games.play.participants import Person
from games.play.table_state import lock_table
from tournaments.models import User


def on_sign_in(request: HttpRequest, user: User, **_: object) -> None:
    """Do this at once, because signing out would forget the guest, and another device never knew of them."""
    person = participants.from_session(user, request.session)
    if person.guest and claim_guest_deals(person):
        text = "This browser tried today’s deals as a guest, so you are not ranked on them. The next ones will count."
        messages.info(request, text, fail_silently=True)


def claim_guest_deals(person: Person) -> bool:
    """Make an account answer for its browser's guest in each open set. Return whether that costs it a ranking."""
    seen = Witness.objects.filter(guest=person.guest, deal_set__state=DealSet.State.OPEN).select_related("contender")
    return any([_claim(witness.contender, person) for witness in seen])  # noqa: C419 - every set must be claimed


def _claim(as_guest: Contender, person: Person) -> bool:
    with sets.lock_set(as_guest.deal_set_id) as deal_set:
        witness, is_new = deal_set.witnesses.get_or_create(user=person.user, defaults={"contender": as_guest})
        own = witness.contender
        if own != as_guest:
            was_previewed = own.ranked and _had_preview(own, as_guest)
            if was_previewed:
                own.ranked = False
                own.save(update_fields=["ranked"])
            return was_previewed
    if table := tables.latest_table(as_guest):
        _take_over_seat(table, person)
    return is_new


def _had_preview(own: Contender, as_guest: Contender) -> bool:
    """Return whether the guest was dealt any deal that the account had not yet finished."""
    finished = dict(own.results.values_list("deal__number", "game__finished_at"))
    dealt = Game.objects.filter(table=tables.latest_table(as_guest)).values_list("number", "started_at")
    return any((finished_at := finished.get(number)) is None or finished_at > at for number, at in dealt)


def _take_over_seat(table: Table, person: Person) -> None:
    """Put the account in the guest's seat, so that it can go on, or see its replays, from any device."""
    with lock_table(table.pk) as state:
        if seat := state.seat_of(person):
            person.take(seat).save()
            saving.save_table(state)
