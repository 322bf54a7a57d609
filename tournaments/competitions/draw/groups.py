"""Putting entries in groups by hand, before the draw."""

from collections.abc import Mapping

from core.errors import Conflict, Invalid
from tournaments.clubs.audit_log import audit
from tournaments.competitions.progress.processing import lock_as_organiser
from tournaments.competitions.setup import require_draft
from tournaments.models import Competition, Entry, User
from tournaments.models.bulk import update_rows
from tournaments.pairing.formats import check_group_sizes
from tournaments.pairing.seeding import deal_groups


def chosen_groups(competition: Competition) -> dict[int, int]:
    """Return the group of each entry that an organiser has placed, by entry id."""
    placed = competition.entries.filter(group_by_hand__lte=competition.options.groups)
    return {pk: group for pk, group in placed.values_list("pk", "group_by_hand") if group}


def require_groups(competition: Competition) -> None:
    require_draft(competition)
    if competition.options.groups == 1:
        raise Conflict(f"{competition} is not played in groups. Give it a number of groups in its settings.")


def set_groups(actor: User, competition: Competition, chosen: Mapping[int, int]) -> None:
    """Save a group, counted from 1, for each entry id in `chosen`. The draw places all the other entries."""
    with lock_as_organiser(actor, competition.club):
        require_groups(competition)
        options, waiting = competition.options, dict(competition.entries.values_list("pk", "waiting"))
        if not chosen.keys() <= waiting.keys():
            raise Invalid(f"Name only entries of {competition}.", "groups")
        if any(not 1 <= group <= options.groups for group in chosen.values()):
            raise Invalid(f"{competition} has {options.groups} groups.", "groups")
        drawn = [pk for pk in waiting if not waiting[pk]]
        # While there are too few entries for any draw, more are expected, and a group may be left short.
        if len(drawn) >= 2 * options.groups:
            check_group_sizes(
                competition.format, options, [len(ids) for ids in deal_groups(drawn, options.groups, chosen)]
            )
        competition.entries.update(group_by_hand=None)
        update_rows(Entry, ["group_by_hand"], [(group, pk) for pk, group in chosen.items()])
        competition.draft = None
        competition.save(update_fields=["draft"])
        audit(competition.club, actor, "competition.grouped", competition, f"Changed the groups of {competition}")
