"""Searches of the database for names that must not be stored as text."""

import re
import zlib
from contextlib import suppress

from django.db import connection

from tournaments.models import AuditEntry, Club, Competition, Entry, League, Player, Team, User, Venue


def names_logged_as_text():
    """Return the lines of the log that hold a person's name, where they should hold `mention(person)`."""
    lines = list(AuditEntry.objects.exclude(action="ratings.k").values_list("action", "summary", "before", "after"))
    if not lines:
        return []
    names = {*Player.objects.values_list("name", flat=True), *User.objects.values_list("name", flat=True)} - {""}
    things = {name for model in (Club, Competition, League, Team, Venue) for name in model.objects.values_list("name")}
    things |= set(Entry.objects.exclude(title="").values_list("title"))
    # A team may be called after a person, or be a "B" team in "Group A".
    impersonal = re.compile("|".join([r"(?:Group|Division) \w\b", *_as_words(name for (name,) in things)]))
    # Some tests give a player a name that is also part of a score or a date.
    names = {name for name in names if not name.isdigit()} - {"May"}
    words = {name for name in names if name.isalnum()}
    phrases = re.compile("|".join(_as_words(names - words)) or "(?!)")

    def names_someone(text):
        text = impersonal.sub("", re.sub(r"\{\d+}", "", text))
        return not words.isdisjoint(re.findall(r"\w+", text)) or phrases.search(text)

    return [line for line in lines if any(map(names_someone, line[1:]))]


def tables_holding(text):
    """Return the tables of the database that hold a text, in any case, in any column, compressed or not."""
    assert len(text) >= 5, "A shorter text turns up by chance in a salt or a token."
    tables = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if any(text.casefold() in _readable(value).casefold() for row in cursor.fetchall() for value in row):
                tables.append(table)
    return tables


def _as_words(names):
    return [rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True)]


def _readable(value):
    if not isinstance(value, bytes | memoryview):
        return str(value)
    with suppress(zlib.error):
        value = zlib.decompress(value)
    return bytes(value).decode(errors="replace")
