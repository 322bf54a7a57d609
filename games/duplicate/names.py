"""Names a set's contenders for one viewer. Every name on a set's pages comes from here."""

from collections.abc import Iterable

from games.models import Contender, DealSet
from games.play.participants import Person


def name_contenders(deal_set: DealSet, contenders: Iterable[Contender], person: Person) -> dict[int, str]:
    """Return a name for each contender, by id."""
    return {contender.pk: str(contender) for contender in contenders}
