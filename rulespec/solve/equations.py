"""Solves the linear equations `x = steps @ x + known`, where `steps` is sparse."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rulespec import extras
from rulespec_interpreter.backends.native.kernels import Indices, Reals

_MOST_DENSE = 1000  # inverting this many takes less time than importing SciPy


def solver_for(size: int, rows: Indices, columns: Indices, weights: Reals) -> Callable[[Reals], Reals]:
    """Gives `x` for any `known`. Weights in one row and column add up."""
    if size <= _MOST_DENSE:
        matrix = np.identity(size)
        np.subtract.at(matrix, (rows, columns), weights)
        return np.linalg.inv(matrix).dot
    extras.require("solve", "scipy", "Play can go round for very long in this game, so solving it needs SciPy.")
    from scipy.sparse import csc_matrix, identity
    from scipy.sparse.linalg import splu

    steps = csc_matrix((weights, (rows, columns)), shape=(size, size))
    solve: Callable[[Reals], Reals] = splu(identity(size, format="csc") - steps).solve
    return solve
