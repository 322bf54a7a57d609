"""Decides which rows of a member list are the same person, and which existing player each row means."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tournaments.clubs import players
from tournaments.clubs.phone_numbers import dial_string
from tournaments.names import name_key
from tournaments.spreadsheets.importing.roster import STAYS_ERASED, Competitor, Roster, split_nth
from tournaments.spreadsheets.reading.lines import SheetLine


class MemberRow(NamedTuple):
    line: SheetLine
    name: str
    #: The player's fields that the row gives. A blank cell has no key here.
    details: dict[str, Any]


def is_same_detail(name: str, one: Any, other: Any) -> bool:
    if one is None or name == "start_rating":
        return bool(one == other)
    key = players.number_key if name == "number" else dial_string if name == "phone" else str.lower
    return key(one) == key(other)


def _differ(one: dict[str, Any], other: dict[str, Any], name: str) -> bool:
    return bool(one.get(name) and other.get(name)) and not is_same_detail(name, one[name], other[name])


def _are_different_people(one: MemberRow, other: MemberRow) -> bool:
    return _differ(one.details, other.details, "number") or _differ(one.details, other.details, "email")


def merge_repeated_rows(members: Sequence[MemberRow]) -> list[MemberRow]:
    """Return one row for each person. Rows with the same name are merged, unless their numbers or e-mails differ."""
    kept: list[MemberRow] = []
    by_name: dict[str, list[MemberRow]] = {}
    by_number: dict[str, MemberRow] = {}
    for member in members:
        namesakes = by_name.setdefault(name_key(member.name), [])
        person = next((row for row in namesakes[:50] if not _are_different_people(row, member)), member)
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
    """Return the player that each row means, or None for a row that is left out.

    Rows are matched by number or e-mail first. The remaining rows are matched by current name, and then by former name.
    """
    numbered = (player for player in roster.known if player.details["number"])
    by_number = {players.number_key(player.details["number"]): player for player in numbered}
    matched: dict[int, Competitor | None] = {}
    for index, (line, name, details) in enumerate(members):
        holder = by_number.get(players.number_key(details.get("number", "")))
        email = details.get("email")
        if former_owner := _find_former_owner(name, details, roster):
            _pass_over(line, former_owner)
            matched[index] = None
        elif holder and not _could_be_called(holder, name, roster):
            line.fault("number", f"this is the number of {holder.name}. To rename a player, use their page.")
            matched[index] = None
        else:
            namesakes = (player for player in roster.with_name(name) if not _differ(details, player.details, "number"))
            by_email = (player for player in namesakes if is_same_detail("email", email, player.details["email"]))
            if player := holder or next(by_email, None):
                matched[index] = player

    taken = set(matched.values())
    rest = [index for index in range(len(members)) if index not in matched]
    for index in sorted(rest, key=lambda index: bool(roster.with_former_name(members[index].name))):
        line, name, details = members[index]
        anonymous = [player for player in roster.with_name(name) if player.details["anonymous"]]
        free = [player for player in roster.with_name(name) if player not in taken and player not in anonymous]
        free = [player for player in free if not _differ(details, player.details, "number")]
        if not free and (former := roster.with_former_name(name) or anonymous):
            _pass_over(line, former[0])
            matched[index] = None
        else:
            # If the row has no details to change, it does not matter which namesake is meant.
            matched[index] = roster.choose(free if details else free[:1], name, line, "name") or roster.add(name)
            taken.add(matched[index])
    return [matched[index] for index in range(len(members))]


def _could_be_called(player: Competitor, name: str, roster: Roster) -> bool:
    has_name = name_key(player.name) == name_key(split_nth(name)[0])
    return has_name or player in roster.with_name(name) or player in roster.with_former_name(name)


def _find_former_owner(name: str, details: dict[str, Any], roster: Roster) -> Competitor | None:
    """Return the player of this name who had the row's number or e-mail before being merged or made anonymous."""
    erased, number, email = roster.erased, details.get("number", ""), details.get("email", "")
    owners = [*erased.by_number(number), *erased.by_email(email)] if erased else []
    namesakes = [*roster.with_name(name), *roster.with_former_name(name)] if owners else []
    others = [player.details for player in namesakes if player.pk not in owners]
    if any(is_same_detail(key, details.get(key), other[key]) for other in others for key in ("number", "email")):
        return None
    return next((player for player in namesakes if player.pk in owners), None)


def _pass_over(line: SheetLine, player: Competitor) -> None:
    if player.details["anonymous"]:
        line.pass_over(f"this player has been made anonymous. {STAYS_ERASED}")
    else:
        line.pass_over(f"this is {player.name}, under a name or a number from before a merge or a renaming.")
