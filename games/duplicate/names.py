"""Names a set's contenders for one viewer. Every name on a set's pages comes from here."""

from collections.abc import Iterable

from games.models import Contender, DealSet
from games.play.participants import Person
from tournaments.clubs.permissions import joined_clubs
from tournaments.models import Membership
from tournaments.models.accounts import Listing


def name_contenders(deal_set: DealSet, contenders: Iterable[Contender], person: Person) -> dict[int, str]:
    """Return a name for each contender, by id.

    Strangers play a set that has no club. There, people are numbered in the order in which they began, and are named
    only to themselves and to those who share a club with them.
    """
    listed = list(contenders)
    if deal_set.club_id:
        return {contender.pk: str(contender) for contender in listed}
    known = _find_known_accounts(listed, person)
    people = deal_set.contenders.filter(bot="").values_list("pk", flat=True)
    numbers = {pk: number for number, pk in enumerate(people, 1)}
    return {
        each.pk: str(each) if each.bot or each.user_id in known else f"Player {numbers[each.pk]}" for each in listed
    }


def _find_known_accounts(contenders: list[Contender], person: Person) -> set[int]:
    """Return the ids of the viewer and of their fellow members, except any who are hidden or suspended."""
    if person.user is None:
        return set()
    fellows = Membership.objects.filter(
        club__in=joined_clubs(person.user), user__in=[each.user_id for each in contenders], user__is_active=True
    ).exclude(user__listing=Listing.HIDDEN)
    return {person.user.pk, *fellows.values_list("user", flat=True)}
