"""A list of members. Someone whom the club already has is brought up to date, and a blank cell changes nothing."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from tournaments.clubs import players
from tournaments.clubs.names import clean_name, name_key
from tournaments.errors import Invalid
from tournaments.models import Club
from tournaments.spreadsheets.plan import Plan, Progress, watched
from tournaments.spreadsheets.reading import marks
from tournaments.spreadsheets.reading.cells import as_typed, number, plain
from tournaments.spreadsheets.reading.lines import Line
from tournaments.spreadsheets.reading.report import Report, counted, quoted
from tournaments.spreadsheets.roster import STAYS_ERASED, Named, Roster, split_nth

_WORDS = {"email": "e-mail", "number": "number", "start_rating": "starting rating"}


class _Member(NamedTuple):
    line: Line
    name: str
    #: Only the fields that the row gives.
    details: dict[str, Any]


def plan_members(club: Club, lines: Sequence[Line], report: Report, progress: Progress) -> Plan:
    roster = Roster.of_players(club, report)
    members = _without_repeats([member for line in watched(lines, progress) if (member := _read(line))])
    found = _identify(members, roster)
    roster.point_out_near_duplicates()

    plan, added = Plan(), []
    for (line, _, details), named in zip(members, found, strict=True):
        if named is None or line.at_fault:
            continue
        who = named.real
        changes = {name: (who.details.get(name), details[name]) for name in _WORDS if name in details}
        changes = {name: (had, new) for name, (had, new) in changes.items() if not _same(name, had, new)}
        if who.pk is None:
            who.details |= details
            added.append(who)
            report.show(partial(_in_words, who))
        elif changes:
            plan.updates[who.pk] = changes
            words = (f"{_WORDS[name]} from {_shown(had)} to {_shown(new)}" for name, (had, new) in changes.items())
            report.change(f"{line.where()} changes {who.name}’s {' and '.join(words)}.")
        else:
            report.known += 1
        plan.listed += [who.pk] if who.pk and who.details["imported_by"] else []

    plan.players = roster.new_among(added)
    report.add(len(plan.updates), "change to a player’s details", "changes to players’ details")
    if restarted := sum("start_rating" in each for each in plan.updates.values()):
        report.notes.append(f"{counted(restarted, 'player')} will start from a new rating, and games will be replayed.")
    if lines and lines[0].has("rating") and (blank := sum("start_rating" not in each.details for each in plan.players)):
        report.notes.append(f"No rating is given for {counted(blank, 'new player')}, who will start at 1500.")
    return plan


def _in_words(player: Named) -> str:
    details = [f"{words} {_shown(player.details[name])}" for name, words in _WORDS.items() if name in player.details]
    return ", ".join(
        [player.name, *details, *(f"a bot of level {each}" for each in [player.details.get("bot")] if each)]
    )


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value or "none")


def _read(line: Line) -> _Member | None:
    name = _name(line)
    readers = {"email": _email, "number": _number, "rating": _rating, "bot": _level}
    given = [column for column in readers if not marks.is_blank(line[column]) and marks.word(line[column]) != "unrated"]
    details = {column.replace("rating", "start_rating"): line.read(column, readers[column]) for column in given}
    return _Member(line, name, details) if name and not line.at_fault else None


def _name(line: Line) -> str | None:
    """Put a name together. Beside one part of a name, a column headed "Name" is the other part, unless it has both."""
    columns = [column for column in ("name", "first_name", "last_name") if line.has(column)]
    whole, first, last = (line.read(column, as_typed) or "" for column in ("name", "first_name", "last_name"))
    if line.at_fault:
        return None
    if not (whole or first or last):
        line.fault(columns[0], "the name is missing.")
        return None
    words = set(map(plain, re.split(r"[\s,]+", whole)))
    has_first, has_last = (len(words) > 1 and set(map(plain, part.split())) <= words for part in (first, last))
    if whole and first and last and not has_last and plain(whole) != plain(first):
        line.fault("last_name", f"{quoted(last)} is not part of {quoted(whole)}, in {line.column('name')}.")
    parts = [whole] if has_last and (has_first or last) else [first or whole, last or (whole if first else "")]
    return line.read(next(column for column in columns if line[column]), lambda _: clean_name(" ".join(parts)))


def _email(text: str) -> str:
    try:
        return players.clean_email(as_typed(text).removeprefix("mailto:"))
    except Invalid as refusal:
        raise Invalid(f"{quoted(text)} is not an e-mail address.") from refusal


def _number(text: str) -> str:
    return players.clean_number(" ".join(as_typed(text).split()).removesuffix(".0"))


def _rating(text: str) -> float:
    """A mark after a rating says only that it is provisional."""
    return players.clean_rating(number(text.rstrip("?*")))


def _level(text: str) -> str:
    return players.clean_level(text.casefold())


def _same(name: str, one: Any, other: Any) -> bool:
    if one is None or name == "start_rating":
        return bool(one == other)
    return bool(
        players.number_key(one) == players.number_key(other) if name == "number" else one.lower() == other.lower()
    )


def _differ(one: dict[str, Any], other: dict[str, Any], name: str) -> bool:
    return bool(one.get(name) and other.get(name)) and not _same(name, one[name], other[name])


def _without_repeats(members: Sequence[_Member]) -> list[_Member]:
    """Rows of one name are one person, unless their numbers or addresses differ."""
    kept: list[_Member] = []
    by_name: dict[str, list[_Member]] = {}
    by_number: dict[str, _Member] = {}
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


def _identify(members: Sequence[_Member], roster: Roster) -> list[Named | None]:
    """Return whom each row is for, or None if it is passed over.

    A number or an address settles who is who. Then present names do, among those who are left, and then former ones.
    """
    numbered = {players.number_key(each.details["number"]): each for each in roster.known if each.details["number"]}
    found: dict[int, Named | None] = {}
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
            if _same("email", details.get("email"), each.details["email"])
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


def _lost_these_details(name: str, details: dict[str, Any], roster: Roster) -> Named | None:
    """Return the player of this name who lost the row's number or address, by a merge or by being made anonymous."""
    erased = roster.erased
    owners = (
        [*erased.by_number(details.get("number", "")), *erased.by_email(details.get("email", ""))] if erased else []
    )
    named = [*roster.called(name), *roster.once_called(name)] if owners else []
    if any(
        _same(by, details.get(by), each.details[by])
        for each in named
        for by in ("number", "email")
        if each.pk not in owners
    ):
        return None
    return next((each for each in named if each.pk in owners), None)


def _pass_over(line: Line, now: Named) -> None:
    if now.details["anonymous"]:
        line.pass_over(f"this player has been made anonymous. {STAYS_ERASED}")
    else:
        line.pass_over(f"this is {now.name}, under a name or a number from before a merge or a renaming.")
