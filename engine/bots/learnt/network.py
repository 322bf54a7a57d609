"""Rates options with trained weights, which `scripts/self_play` writes to the `weights` folder."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from operator import mul
from pathlib import Path
from typing import NamedTuple, TypeAlias

from engine.bots.learnt.features import Kind

WEIGHTS = Path(__file__).with_name("weights")
#: The files hold whole numbers, which are the weights multiplied by this.
SCALE = 10_000

#: A layer has a row of weights for each of its outputs.
Layer: TypeAlias = Sequence[Sequence[float]]


class Network(NamedTuple):
    """A network reads a position once, joins that reading to each option's features, and rates the option in points.

    Only the differences between the ratings of one decision's options have a meaning.
    """

    reading: Layer
    option: Layer
    context: Layer
    mixing: Layer
    rating: Layer

    def rate(self, position: Iterable[float], options: Iterable[Iterable[float]]) -> list[float]:
        context = _apply(self.context, _positive(_apply(self.reading, [1.0, *map(float, position)])))
        ratings = []
        for option in options:
            joined = map(sum, zip(context, _apply(self.option, [1.0, *map(float, option)]), strict=True))
            ratings += _apply(self.rating, _positive(_apply(self.mixing, _positive(joined))))
        return ratings


def weights_file(players: int) -> Path:
    return WEIGHTS / f"{players}-players.json"


@cache
def load_networks(players: int) -> dict[Kind, Network]:
    return {
        kind: Network(*([[weight / SCALE for weight in row] for row in layer] for layer in layers))
        for kind, layers in json.loads(weights_file(players).read_text()).items()
    }


def _apply(layer: Layer, inputs: Sequence[float]) -> list[float]:
    return [sum(map(mul, weights, inputs)) for weights in layer]


def _positive(values: Iterable[float]) -> list[float]:
    return [max(value, 0.0) for value in values]
