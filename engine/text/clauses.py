"""The pieces that a rulebook is made of."""

from typing import NamedTuple


class Clause(NamedTuple):
    text: str
    #: Whether the clause is this project's reading of a point on which published rules are unclear, or differ.
    own_reading: bool = False
    #: The term of the game that the clause explains, such as "Eldest", or "" if there is none.
    term: str = ""


class Section(NamedTuple):
    title: str
    clauses: tuple[Clause, ...]
