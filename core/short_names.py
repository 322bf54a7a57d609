"""Short forms of the names at one table, for buttons and seats that have little room."""

from collections import Counter
from collections.abc import Sequence

#: Titles, which identify nobody without the name that follows them.
_TITLES = frozenset(
    {"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "rev", "fr", "sir", "dame", "uncle", "aunt", "auntie", "the"}
)


def shortest_names(names: Sequence[str]) -> list[str]:
    """Return, in the same order, the shortest form of each name that could not be any of the others.

    "Ann Lee" becomes "Ann", or "Ann L" beside "Ann Best". "Mr Singh" becomes "Singh", and stays whole beside
    "Mrs Singh". People who have exactly the same name are numbered.
    """
    forms = {name.casefold(): {form.casefold() for form in _name_forms(name)} for name in names}
    uses = Counter(form for own in forms.values() for form in own)
    holders, numbered = Counter(name.casefold() for name in names), Counter[str]()
    shortest = []
    for name in names:
        short, key = next((form for form in _name_forms(name) if uses[form.casefold()] == 1), name), name.casefold()
        numbered[key] += 1
        shortest.append(f"{short} {numbered[key]}" if holders[key] > 1 else short)
    return shortest


def _name_forms(name: str) -> list[str]:
    """Return the ways to write a name, shortest first."""
    words = name.split() or [name]
    while len(words) > 1 and _is_title_or_initial(words[0]) and words[1][0].isalpha():
        words = words[1:]
    first, *others = words
    initials = [f"{first} {word[0]}" for word in others if word[0].isalpha()]
    return [first, *initials[-1:], " ".join(words), name]


def _is_title_or_initial(word: str) -> bool:
    return word.rstrip(".").casefold() in _TITLES or all(len(part) <= 1 for part in word.split("."))
