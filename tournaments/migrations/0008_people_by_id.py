"""Takes people's names out of the text of the audit log, and fills in what the previous migration added.

Each kind of line had a fixed wording, so names are looked for only where that wording put them. A name that could be
either of two namesakes gets a mention with no id, which is erased when either of them is made anonymous.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F, Q

from tournaments.models.collation import sort_key

#: Where a name stands: which of a line's texts, and from where to where in it.
Place = tuple[str, int, int]

TEXTS = ("summary", "before", "after")

#: By action: patterns for the summary whose groups are each the name of the line's subject, or of a record merged in.
OWN_NAMES = {
    "player.added": r"Added the player (.*)",
    "player.removed": r"Removed the player (.*)",
    "player.merged": r"Merged (.*) into (.*)",
    "player.changed": r"Changed the (?:e-mail address|membership number) of (.*)|Changed where (.*) starts",
    "link.revoked": r"Replaced the \w+ link of (.*)",
    "member.joined": r"Joined as (.*)",
    "member.role": r"Changed the role of (.*)",
    "member.removed": r"Took (.*) out of the club",
}
#: By action: patterns for the summary whose groups are lists of players, entries or sides.
LISTS = {
    "entry.added": r"Put (.*) on the waiting list for .*|Entered (.*) in .*",
    "entry.removed": r"Took (.*) out of .*",
    "entry.admitted": r"Moved (.*) up from the waiting list for .*",
    "entry.withdrew": r"Withdrew (.*) from .*",
    "entry.reinstated": r"Put (.*) back in .*",
    "entry.pinned": r"Pinned (.*) to table \d+|Unpinned (.*)",
    "points.deducted": r"Deducted \d+ from (.*?): .*",
    "points.restored": r"Took back the deduction of \d+ from (.*?): .*",
    "table.awarded": r"Awarded game \d+ of .* to (.*)",
    "table.substituted": r"Seated (.*) in place of (.*?) at .*",
}
MATCH_SIDES = r".*: (.*?)(?: online| to paper|, because the site was \w+|, by the private link of (.*))?"
#: By the type of the subject: patterns for `before` and `after` whose groups are lists.
VALUES = {
    "tournaments.match": r"(.*) absent",
    "tournaments.result": r"(.*), [\d–]+, \d\d \w+ \d{4} \d\d:\d\d",
    "tournaments.team": r".*?: (.*)",
}
SEPARATOR = re.compile(r"( & | v | and |, |; | \(captain\))")
MOST_PARTS_IN_A_NAME = 7


class ClubLog:
    def __init__(self, apps: Apps, club_id: int) -> None:
        self.apps, self.club_id = apps, club_id
        self.players = self.model("Player")._base_manager.filter(club=club_id).in_bulk()
        self.player_of = {each.user_id: each.pk for each in self.players.values() if each.user_id}
        self.entries = list(self.model("AuditEntry").objects.filter(club=club_id).order_by("pk"))
        self.accounts = dict(self.model("Membership").objects.filter(club=club_id).values_list("pk", "user"))
        self.members = set(self.accounts.values())
        titles = self.model("Entry").objects.filter(competition__club=club_id, team__isnull=False)
        self.team_names = set(titles.values_list("title", flat=True))
        #: The ids of the players who have gone by each name, and the record that each merged one went into.
        self.spellings: dict[str, set[int]] = defaultdict(set)
        self.merged_into: dict[int, int] = {}
        self.read_history()

    def model(self, name: str) -> Any:
        return self.apps.get_model("tournaments", name)

    def read_history(self) -> None:
        last_names: dict[int, str] = {}
        for player in self.players.values():
            for name in (player.name, *player.former_names):
                self.spellings[name].add(player.pk)
        for user in self.model("User").objects.filter(players__club=self.club_id):
            self.spellings[user.name or user.username].add(self.player_of[user.pk])
        for entry in self.entries:
            if entry.action == "member.joined" and entry.actor_id:
                self.accounts.setdefault(entry.subject_id, entry.actor_id)
            if entry.subject_type != "tournaments.player":
                continue
            names = [getattr(entry, text)[start:end] for text, start, end in self.own_names(entry)]
            for name in names:
                self.spellings[name].add(entry.subject_id)
            if entry.action == "player.merged" and names:
                gone = (pk for pk, name in last_names.items() if name == names[0] and pk != entry.subject_id)
                if pk := next((pk for pk in gone if pk not in self.merged_into), None):
                    self.merged_into[pk] = entry.subject_id
            if entry.action == "player.removed":
                last_names.pop(entry.subject_id, None)
            elif names and entry.subject_id not in self.players:
                last_names[entry.subject_id] = names[-1]

    def survivor(self, player_id: int) -> int | None:
        while player_id in self.merged_into:
            player_id = self.merged_into[player_id]
        return player_id if player_id in self.players else None

    def own_names(self, entry: Any) -> list[Place]:
        """Return where a line about one player or member names them."""
        if entry.action == "player.renamed":
            return groups(entry, "before", "(.+)") + groups(entry, "after", "(.+)")
        is_personal = entry.action in OWN_NAMES and entry.subject_type != "tournaments.club"
        return groups(entry, "summary", OWN_NAMES[entry.action]) if is_personal else []

    def lists(self, entry: Any) -> list[Place]:
        is_match = entry.subject_type == "tournaments.match" and not entry.action.startswith(("table.", "flag."))
        summary = LISTS.get(entry.action, MATCH_SIDES if is_match and entry.action != "match.voided" else None)
        value = "(.+)" if entry.action == "line-up.named" else VALUES.get(entry.subject_type)
        patterns = zip(TEXTS, (summary, value, value), strict=True)
        return [place for text, pattern in patterns if pattern for place in groups(entry, text, pattern)]

    def people(self, entry: Any) -> Iterator[tuple[str, int, int, int | None, int | None]]:
        """Yield each name in a line, as (text, start, end, player id, account id)."""
        for text, start, end in self.own_names(entry):
            if entry.subject_type == "tournaments.player":
                yield text, start, end, self.survivor(entry.subject_id), None
                continue
            account, name = self.accounts.get(entry.subject_id), getattr(entry, text)[start:end]
            yield text, start, end, self.player_of.get(account) or self.unclaimed(name), account
        for text, start, end in self.lists(entry):
            parts = SEPARATOR.split(getattr(entry, text)[start:end])
            index = 0
            while index < len(parts):
                runs = (parts[index : index + count] for count in range(MOST_PARTS_IN_A_NAME, 0, -2))
                run = next((run for run in runs if "".join(run) in self.spellings), parts[index : index + 1])
                name, at = "".join(run), start + sum(map(len, parts[:index]))
                if name in self.spellings and not (text == "summary" and name in self.team_names):
                    yield text, at, at + len(name), self.identify(name, entry), None
                index += len(run) + 1

    def unclaimed(self, name: str) -> int | None:
        options = {self.survivor(pk) for pk in self.spellings.get(name, ())} - {None, *self.player_of.values()}
        return options.pop() if len(options) == 1 else None

    def identify(self, name: str, entry: Any) -> int | None:
        """Return the one player whom a name can mean in this line, or None."""
        options = {self.survivor(pk) for pk in self.spellings[name]}
        if len(options) > 1:
            options = options & self.involved(entry) or options
        if len(options) > 1:
            options = {pk for pk in options if pk is None or self.players[pk].created_at <= entry.at}
        return options.pop() if len(options) == 1 else None

    def involved(self, entry: Any) -> set[int]:
        lookups = {
            "tournaments.match": Q(entries__sides__match=entry.subject_id),
            "tournaments.competition": Q(entries__competition=entry.subject_id),
            "tournaments.result": Q(result_sides__result=entry.subject_id),
            "tournaments.team": Q(teams=entry.subject_id),
        }
        players = self.model("Player")._base_manager.filter(lookups.get(entry.subject_type, Q(pk__in=[])))
        return set(players.values_list("pk", flat=True))

    def convert(self) -> None:
        mentions, changed = [], []
        for entry in self.entries:
            people, had = list(self.people(entry)), [getattr(entry, text) for text in TEXTS]
            for text, whole in zip(TEXTS, had, strict=True):
                template, done = "", 0
                for number, (where, start, end, player_id, user_id) in enumerate(people):
                    if where == text:
                        template, done = f"{template}{escaped(whole[done:start])}{{{number}}}", end
                        player = self.players.get(player_id)
                        name = player.name if player and player.anonymous else whole[start:end]
                        values = {"number": number, "name": name, "player": player, "user_id": user_id}
                        mentions.append(self.model("Mention")(entry=entry, **values))
                setattr(entry, text, template + escaped(whole[done:]))
            if had != [getattr(entry, text) for text in TEXTS]:
                changed.append(entry)
        self.model("AuditEntry").objects.bulk_update(changed, TEXTS, batch_size=100)
        self.model("Mention").objects.bulk_create(mentions, batch_size=200)
        self.record_departures([each for each in mentions if each.user_id and each.user_id not in self.members])

    def record_departures(self, mentions: list[Any]) -> None:
        """Those who were removed before this migration lose their private links, as anyone removed now does."""
        played_as = {each.user_id: each.player for each in mentions if each.player}
        last = {each.user_id: each.entry for each in mentions if each.entry.action == "member.removed"}
        for user_id, entry in last.items():
            player, barred = played_as.get(user_id), entry.actor_id != user_id
            if player and player.anonymous:
                continue
            self.model("FormerMember").objects.create(
                club_id=self.club_id, user_id=user_id, player=player, barred=barred
            )
            if player and barred:
                left_behind = self.model("Player")._base_manager.filter(pk=player.pk)
                left_behind.update(private_link_version=F("private_link_version") + 1)


def groups(entry: Any, text: str, pattern: str) -> list[Place]:
    found = re.fullmatch(pattern, getattr(entry, text))
    return [(text, *found.span(index)) for index, each in enumerate(found.groups(), 1) if each] if found else []


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def convert_logs(apps: Apps, schema_editor: object) -> None:
    for club_id in apps.get_model("tournaments", "Club").objects.values_list("pk", flat=True):
        ClubLog(apps, club_id).convert()


def fill_sort_keys(apps: Apps, schema_editor: object) -> None:
    for name in ("Club", "Player", "Team", "Venue"):
        manager = apps.get_model("tournaments", name)._base_manager
        rows = list(manager.only("name"))
        for row in rows:
            row.sort_key = sort_key(row.name)
        manager.bulk_update(rows, ["sort_key"], batch_size=200)


def assume_links_were_seen(apps: Apps, schema_editor: object) -> None:
    """Nothing recorded which private links an organiser had been shown."""
    players = apps.get_model("tournaments", "Player")._base_manager.filter(bot="", anonymous=False)
    for membership in apps.get_model("tournaments", "Membership").objects.filter(role__in=["organiser", "owner"]):
        membership.links_seen.set(players.filter(club=membership.club_id))


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0007_names_and_former_members")]

    operations = [
        migrations.RunPython(fill_sort_keys),
        migrations.RunPython(convert_logs),
        migrations.RunPython(assume_links_were_seen),
    ]
