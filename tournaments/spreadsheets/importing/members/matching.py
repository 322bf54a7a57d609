"""Which rows of a member list are one person, and which player each is."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tournaments.clubs import players
from tournaments.names import name_key
from tournaments.spreadsheets.importing.roster import STAYS_ERASED, Competitor, Roster, split_nth
from tournaments.spreadsheets.reading.lines import SheetLine


class MemberRow(NamedTuple):
    line: SheetLine
    name: str
    #: Only the fields that the row gives.
    details: dict[str, Any]


def is_same_detail(name: str, one: Any, other: Any) -> bool:
    if one is None or name == "start_rating":
        return bool(one == other)
    return bool(
        players.number_key(one) == players.number_key(other) if name == "number" else one.lower() == other.lower()
    )


def _differ(one: dict[str, Any], other: dict[str, Any], name: str) -> bool:
    return bool(one.get(name) and other.get(name)) and not is_same_detail(name, one[name], other[name])


def merge_repeated_rows(members: Sequence[MemberRow]) -> list[MemberRow]:
    """Rows of one name are one person, unless their numbers or addresses differ."""
    kept: list[MemberRow] = []
    by_name: dict[str, list[MemberRow]] = {}
    by_number: dict[str, MemberRow] = {}
    for member in members:
        namesakes = by_name.setdefault(name_key(member.name), [])
        telling = ("number", "email")
        alike = (
            each for each in namesakes[:50] if not any(_differ(each.details, member.details, by) for by in telling)
        )
        person = next(alike, member)
        if _differ(person.details, member.details, "start_rating"):
            member.line.fault("rating", f"row {person.line.number} gives {member.name} another rating.")
        key = players.number_key(member.details.get("number", ""))
        if key and by_number.setdefault(key, person) is not person:
            member.line.fault("number", f"row {by_number[key].line.number} has the same number.")
        if member.line.at_fault:
            continue
        if person is member:
            kept.append(member)
            namesakes.append(member)
        else:
            person.details.update(member.details)
            member.line.pass_over(f"{member.name} is taken to be the same person as in row {person.line.number}.")
    return kept


def identify_members(members: Sequence[MemberRow], roster: Roster) -> list[Competitor | None]:
    """Return whom each row is for, or None if it is passed over.

    A number or an address settles who is who. Then present names do, among those who are left, and then former ones.
    """
    numbered = {players.number_key(each.details["number"]): each for each in roster.known if each.details["number"]}
    found: dict[int, Competitor | None] = {}
    for at, (line, name, details) in enumerate(members):
        called, holder = roster.called(name), numbered.get(players.number_key(details.get("number", "")))
        if gone := _lost_these_details(name, details, roster):
            _pass_over(line, gone)
            found[at] = None
            continue
        if (
            holder
            and holder not in [*called, *roster.once_called(name)]
            and name_key(holder.name) != name_key(split_nth(name)[0])
        ):
            line.fault("number", f"this is the number of {holder.name}. To rename a player, use their page.")
            found[at] = None
            continue
        by_email = (
            each
            for each in called
            if is_same_detail("email", details.get("email"), each.details["email"])
            and not _differ(details, each.details, "number")
        )
        if sure := holder or next(by_email, None):
            found[at] = sure

    taken = set(found.values())
    rest = [at for at in range(len(members)) if at not in found]
    for at in sorted(rest, key=lambda at: bool(roster.once_called(members[at].name))):
        line, name, details = members[at]
        free = [each for each in roster.called(name) if each not in taken and not each.details["anonymous"]]
        free = [each for each in free if not _differ(details, each.details, "number")]
        if not free and (
            former := roster.once_called(name) or [each for each in roster.called(name) if each.details["anonymous"]]
        ):
            _pass_over(line, former[0])
            found[at] = None
        else:
            # With nothing to change, it does not matter which of several is meant.
            found[at] = roster.choose(free if details else free[:1], name, line, "name") or roster.add(name)
            taken.add(found[at])
    return [found[at] for at in range(len(members))]


def _lost_these_details(name: str, details: dict[str, Any], roster: Roster) -> Competitor | None:
    """Return the player of this name who lost the row's number or address, by a merge or by being made anonymous."""
    erased = roster.erased
    owners = (
        [*erased.by_number(details.get("number", "")), *erased.by_email(details.get("email", ""))] if erased else []
    )
    named = [*roster.called(name), *roster.once_called(name)] if owners else []
    if any(
        is_same_detail(by, details.get(by), each.details[by])
        for each in named
        for by in ("number", "email")
        if each.pk not in owners
    ):
        return None
    return next((each for each in named if each.pk in owners), None)


def _pass_over(line: SheetLine, now: Competitor) -> None:
    if now.details["anonymous"]:
        line.pass_over(f"this player has been made anonymous. {STAYS_ERASED}")
    else:
        line.pass_over(f"this is {now.name}, under a name or a number from before a merge or a renaming.")
