"""Decides who may see a duplicate's tables and deals. Every page, route and socket that could show one asks here.

While a set is open, a table is open only to those who sit at it, and a deal only to those who have finished it. An
account is bound to one contender before it is shown any card, so that whoever has seen a deal can never play it again.
"""

from typing import Any

from django.db.models import Q

from core.errors import Forbidden
from games.models import Contender, DealSet, Table
from games.play.participants import Person


class StillSecret(Forbidden):
    heading = "These deals are still secret"
    offers_sign_in = True

    def __init__(self) -> None:
        super().__init__("Until a duplicate closes, a deal is open only to those who have played it.")


def in_open_set(table: str) -> Q:
    """Return a filter for rows whose table, reached by this lookup, plays deals that are still secret."""
    return Q((f"{table}__deal_set__state", DealSet.State.OPEN))


def find_contender(deal_set: DealSet, person: Person) -> Contender | None:
    """Return the contender for whom a person plays. Their account counts before a guest's key or a private link."""
    lookups = []
    if user := person.user:
        lookups += [Q(witnesses__user=user), Q(entry__players__user=user) | Q(player__user=user)]
    if person.guest:
        lookups.append(Q(witnesses__guest=person.guest))
    if person.linked:
        lookups.append(Q(entry__players=person.linked))
    return _first_match(deal_set, lookups)


def visible_deals(deal_set: DealSet, person: Person) -> set[int]:
    """Return the numbers of the deals whose cards, play and scores a person may see."""
    if deal_set.is_closed:
        return set(deal_set.deals.values_list("number", flat=True))
    # Being in an entry is not enough for an account, which could leave that entry and then play in another.
    lookups = [Q(witnesses__user=person.user)] if person.user else []
    if person.guest:
        lookups.append(Q(witnesses__guest=person.guest))
    if person.linked and not person.user:
        lookups.append(Q(entry__players=person.linked))
    contender = _first_match(deal_set, lookups)
    if contender is None or contender != find_contender(deal_set, person):
        return set()
    return set(contender.results.exclude(score=None).values_list("deal__number", flat=True))


def require_deal(table: Table, person: Person, number: int) -> None:
    """Refuse someone who may not see how this deal was played at this table."""
    assert table.deal_set is not None
    _require_own_or_clubs(table, person)
    if number not in visible_deals(table.deal_set, person):
        raise StillSecret


def require_seat(table: Table, person: Person) -> Contender | None:
    """Refuse anyone but its players at a table whose deals are secret, and return the contender for whom they play."""
    deal_set = table.deal_set
    if deal_set is None:
        return None
    _require_own_or_clubs(table, person)
    if deal_set.is_closed:
        return None
    if not table.seats.filter(person.seats).exists():
        raise StillSecret
    contender = find_contender(deal_set, person)
    if contender is None or not contender.results.filter(table=table).exists():
        raise _already_seen()
    return contender


def admit(table: Table, person: Person) -> None:
    """Do as `require_seat` does, and bind the person to their contender. Call this before showing them any card."""
    if contender := require_seat(table, person):
        bind(contender, person)


def bind(contender: Contender, person: Person) -> None:
    identities: list[dict[str, Any]] = [{"user": person.user}] if person.user else []
    if person.guest and not (person.user or contender.entry_id):
        identities.append({"guest": person.guest})
    for identity in identities:
        witness, _ = contender.deal_set.witnesses.get_or_create(**identity, defaults={"contender": contender})
        if witness.contender_id != contender.pk:
            raise _already_seen()


def _require_own_or_clubs(table: Table, person: Person) -> None:
    """Keep a table outside any club to its own player for good, since strangers play its set and a seat has a name."""
    if table.club_id is None and not table.seats.filter(person.seats).exists():
        raise Forbidden("Only the person who played at this table can open it.")


def _already_seen() -> Forbidden:
    return Forbidden("You have a place in this duplicate under another name, and nobody may play its deals twice.")


def _first_match(deal_set: DealSet, lookups: list[Q]) -> Contender | None:
    return next(filter(None, (deal_set.contenders.filter(lookup).first() for lookup in lookups)), None)
