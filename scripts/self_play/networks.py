"""The network of `engine.bots.learnt.network` on numpy arrays, with the means to train it."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from scripts.self_play.hands import Array

_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.015
#: This many rows at a time fit in the processor's cache.
_ROWS = 768


class Lessons(NamedTuple):
    """Each row holds the features of a position and of two options, and how much better the first option did."""

    positions: Array
    firsts: Array
    seconds: Array
    gains: Array


def to_matrix(features: Iterable[Array], rows: int) -> Array:
    """Return the features as columns, after a column of ones. Every feature is a small whole number."""
    columns = [1, *features]
    matrix = np.empty((len(columns), rows), np.int8)
    for place, column in enumerate(columns):
        matrix[place] = column
    return matrix.T


class Learner:
    """A learner holds a network's five matrices, and a running average of them, which plays and is saved."""

    def __init__(self, positions: Array, options: Array, widths: tuple[int, int, int], scale: float, rng: Any) -> None:
        """`positions` and `options` are samples of the features, from which their usual sizes are taken.

        `scale` is about the size of the gaps between ratings. If the network had to shrink its ratings to that size by
        itself, it would do so by silencing most of its units for good.
        """
        self._scale = scale
        self._standardise = _standardiser(positions), _standardiser(options)
        shapes = [(positions.shape[1], widths[0]), (options.shape[1], widths[1]), *pairwise((*widths, 1))]
        self._weights = [(rng.normal(size=shape) / np.sqrt(shape[0])).astype(np.float32) for shape in shapes]
        self._momenta = [np.zeros_like(matrix) for matrix in self._weights]
        self.average = self._on_raw_features()

    def rate(self, positions: Array, options: Array, owners: Array) -> Array:
        """Rate each option. `owners` holds the row of each option's position."""
        reading, option, context, mixing, rating = self.average
        contexts = np.concatenate(
            [_relu(positions[rows].astype(np.float32) @ reading) @ context for rows in _chunks(len(positions))]
        )
        ratings = []
        for rows in _chunks(len(options)):
            joined = options[rows].astype(np.float32) @ option
            joined += contexts.take(owners[rows], axis=0)
            ratings.append(_relu(_relu(joined) @ mixing) @ rating[:, 0])
        return np.concatenate(ratings)

    def learn(self, lessons: Lessons, rate: float) -> None:
        """Take one step that brings the gap between each pair of ratings nearer to the gain that was seen."""
        reading, option, context, mixing, rating = self._on_raw_features()
        positions, size = lessons.positions.astype(np.float32), len(lessons.gains)
        options = np.concatenate([lessons.firsts, lessons.seconds]).astype(np.float32)
        read = _relu(positions @ reading)
        joined = _relu((options @ option).reshape(2, size, -1) + read @ context).reshape(2 * size, -1)
        mixed = _relu(joined @ mixing)
        ratings = mixed @ rating
        errors = (ratings[:size] - ratings[size:] - lessons.gains[:, None]) / size

        by_rating = np.concatenate([errors, -errors])
        by_mixed = by_rating * rating.T * (mixed > 0)
        by_joined = by_mixed @ mixing.T * (joined > 0)
        by_context = by_joined[:size] + by_joined[size:]
        by_read = by_context @ context.T * (read > 0)
        gradients = (
            self._standardise[0].T @ (positions.T @ by_read),
            self._standardise[1].T @ (options.T @ by_joined),
            read.T @ by_context,
            joined.T @ by_mixed,
            mixed.T @ by_rating,
        )
        for matrix, momentum, gradient in zip(self._weights, self._momenta, gradients, strict=True):
            momentum *= _MOMENTUM
            momentum += gradient
            matrix -= rate * (_orthogonalise(momentum) + _WEIGHT_DECAY * matrix)

    def update_average(self, share: float) -> None:
        for average, matrix in zip(self.average, self._on_raw_features(), strict=True):
            average += share * (matrix - average)

    def _on_raw_features(self) -> list[Array]:
        reading, option, context, mixing, rating = self._weights
        first = [self._standardise[0] @ reading, self._standardise[1] @ option]
        return [*first, context.copy(), mixing.copy(), self._scale * rating]


def _standardiser(sample: Array) -> Array:
    """Return the matrix that centres and scales each feature, and leaves the column of ones alone."""
    scales = 1 / np.maximum(sample.std(axis=0), 0.5)
    matrix = np.diag(scales)
    matrix[0] = -sample.mean(axis=0) * scales
    matrix[0, 0] = 1
    return matrix.astype(np.float32)


def _orthogonalise(matrix: Array) -> Array:
    """Bring a matrix's singular values near to 1, as the Muon optimiser does, so that rare patterns are learnt too."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(4):
        square = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * square @ square - 4.775 * square)
    return matrix


def _relu(values: Array) -> Array:
    return np.maximum(values, np.zeros(values.shape[-1], np.float32), out=values)


def _chunks(rows: int) -> list[slice]:
    return [slice(start, start + _ROWS) for start in range(0, rows, _ROWS)]
