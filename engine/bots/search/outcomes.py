"""How a simulated hand ends."""

from typing import NamedTuple

from engine.awards import Award


class HandOutcome(NamedTuple):
    """An outcome holds each side's chance of winning the game, the scores, and the awards that the count added."""

    chances: tuple[float, ...]
    scores: tuple[int, ...]
    added: tuple[Award, ...]
