import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from django import forms

from core.errors import Invalid
from tournaments.models.accounts import NAME_LENGTH

_SHORTEST_WITH_A_SLIP = 6


def clean_name(text: str, field: str = "name") -> str:
    """A name as it is stored: single spaces, one spelling of each accent, and nothing unprintable."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Invalid("This has a character that cannot be shown.", field)
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in name):
        raise Invalid("Give a name.", field)
    if len(name) > NAME_LENGTH:
        raise Invalid(f"Keep a name to {NAME_LENGTH} characters; this has {len(name)}.", field)
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or the shape of an apostrophe."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def find_near_duplicates(names: Sequence[str], start: int = 0) -> Iterator[tuple[int, int]]:
    """For each name from `start` on that resembles an earlier one, the two indexes, its own first.

    Names resemble each other if they differ only in accents, punctuation, the order of their words,
    an initial for a first name, or one slip of the keyboard. Different numbers are different people.
    """
    seen: dict[tuple[str, str], int] = {}
    for index, name in enumerate(names):
        gives, seeks = _likenesses(name)
        if index >= start and (like := next((seen[key] for key in seeks if key in seen), None)) is not None:
            yield index, like
        for key in gives:
            seen.setdefault(key, index)


def _likenesses(name: str) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The keys under which a name is filed, and those under which it looks for others."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(each))
    words, digits = re.findall(r"[^\W\d_]+", bare), " ".join(re.findall(r"\d+", bare))
    letters = "".join(words)
    shared = [(digits, each) for each in (letters, "".join(sorted(words))) if each]
    if len(letters) >= _SHORTEST_WITH_A_SLIP:
        # Two spellings that are one slip apart agree once a letter is dropped from one or from both.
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
