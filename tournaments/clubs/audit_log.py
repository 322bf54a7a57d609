"""Writes a club's audit log, which stores people by id so that one can be erased without searching the text."""

import re
import secrets
from collections.abc import Sequence

from django.db.models import Model

from tournaments.models import AuditEntry, Club, Entry, Match, Player, Result, ResultSide, Side, User
from tournaments.models.clubs import Mention
from tournaments.models.collation import search

#: `mention` puts this mark around each person, and `audit` removes it. It is random and never stored, so a user cannot
#: forge it.
_MARK = secrets.token_hex(8)
_MARKED = re.compile(rf"{_MARK}<(.*?)>{_MARK}", re.DOTALL)


def mention(subject: Player | User | Entry | Side | ResultSide | Result | Match) -> str:
    """Return the subject's name for a text given to `audit`, with each person in it marked for later erasure."""
    match subject:
        case Player() | User():
            return f"{_MARK}<{'player' if isinstance(subject, Player) else 'user'} {subject.pk} {subject}>{_MARK}"
        case Entry(team_id=None) if not _is_title_impersonal(subject):
            return " & ".join(map(mention, subject.players.all()))
        case Side() if subject.entry:
            return " & ".join(map(mention, subject.entries))
        case ResultSide():
            line_up = " & ".join(map(mention, subject.line_up.all()))
            return line_up or (mention(subject.entry) if subject.entry else "Nobody")
        case Result():
            return f"{' v '.join(map(mention, subject.sides.all()))}, {'–'.join(map(str, subject.games))}"
        case Match():
            return f"{subject.stage.competition}, {subject.label}: {' v '.join(map(mention, subject.sides.all()))}"
    return str(subject)


def _is_title_impersonal(entry: Entry) -> bool:
    """Return whether an entry has a title of its own that holds none of its players' names."""
    return bool(entry.title) and not any(search([entry.title], player.name) for player in entry.players.all())


def _extract_mentions(texts: Sequence[str]) -> tuple[list[str], list[Mention]]:
    """Return the texts with `{0}`, `{1}` and so on in place of the marked people, and an unsaved `Mention` of each."""
    numbers: dict[str, int] = {}
    templates = []
    for text in texts:
        parts = _MARKED.split(text)
        parts[::2] = [part.replace("{", "{{").replace("}", "}}") for part in parts[::2]]
        parts[1::2] = [f"{{{numbers.setdefault(part, len(numbers))}}}" for part in parts[1::2]]
        templates.append("".join(parts))
    people = (marked.split(" ", 2) for marked in numbers)
    return templates, [
        Mention(number=number, name=name, **{f"{kind}_id": int(pk)}) for number, (kind, pk, name) in enumerate(people)
    ]


def audit(
    club: Club, actor: User | None, action: str, subject: Model, summary: str, before: object = "", after: object = ""
) -> None:
    """Add a line to the club's log. Name every person in its texts through `mention`."""
    (summary, before, after), mentions = _extract_mentions([summary, str(before), str(after)])
    entry = AuditEntry.objects.create(
        club=club,
        actor=actor,
        action=action,
        subject_type=subject._meta.label_lower,
        subject_id=subject.pk,
        summary=summary,
        before=before,
        after=after,
    )
    for person in mentions:
        person.entry = entry
    Mention.objects.bulk_create(mentions)
