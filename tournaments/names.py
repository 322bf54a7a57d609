"""Validates and compares the names of people, teams, clubs and events."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from django import forms

from core.errors import Invalid
from tournaments.models.accounts import NAME_LENGTH

_MIN_LETTERS_FOR_TYPO = 6
#: These unseen characters can reverse the rest of any sentence that holds the name. A phone's contacts app copies some.
_DIRECTION_CONTROLS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


def clean_name(text: str, field: str = "name") -> str:
    """Return a name as it is stored, with single spaces and composed accents, or refuse it with the reason."""
    name = unicodedata.normalize("NFC", " ".join(text.translate(_DIRECTION_CONTROLS).split()))
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Invalid("This name has a character that cannot be shown. Type it again.", field)
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in name):
        raise Invalid("Give a name.", field)
    if len(name) > NAME_LENGTH:
        raise Invalid(f"Keep a name to {NAME_LENGTH} characters; this has {len(name)}.", field)
    return name


def name_key(name: str) -> str:
    """Return a key that is equal for names that differ only in case, spacing or the shape of an apostrophe."""
    name = name.translate(_DIRECTION_CONTROLS)
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def find_near_duplicates(names: Sequence[str], start: int = 0) -> Iterator[tuple[int, int]]:
    """Yield `(index, earlier_index)` for each name from `start` on that resembles an earlier name.

    Names resemble each other if they differ only in accents, punctuation, the order of their words, an initial for a
    first name, or one typing error. Names that hold different numbers never do.
    """
    seen: dict[tuple[str, str], int] = {}
    for index, name in enumerate(names):
        own_keys, lookup_keys = _similarity_keys(name)
        if index >= start and (earlier := next((seen[key] for key in lookup_keys if key in seen), None)) is not None:
            yield index, earlier
        for key in own_keys:
            seen.setdefault(key, index)


def _similarity_keys(name: str) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Return the keys under which a name is indexed, and the keys under which to look for similar names."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(char))
    words, digits = re.findall(r"[^\W\d_]+", bare), " ".join(re.findall(r"\d+", bare))
    letters = "".join(words)
    shared = [(digits, text) for text in (letters, "".join(sorted(words))) if text]
    if len(letters) >= _MIN_LETTERS_FOR_TYPO:
        # Two spellings that are one typing error apart agree once a letter is dropped from one or from both.
        shared += [(digits, letters[:at] + letters[at + 1 :]) for at in range(len(letters))]
    if len(words) < 2 or len(words[-1]) < 2:
        return shared, shared
    as_initial, in_full = ((digits, f"{words[0][0]}{mark}{words[-1]}") for mark in ". ")
    own, other = (as_initial, in_full) if len(words[0]) == 1 else (in_full, as_initial)
    return [*shared, own], [*shared, other]


class NameField(forms.CharField):
    def clean(self, value: Any) -> str:
        name: str = super().clean(value)
        try:
            return name and clean_name(name)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from refusal
