"""The stationary distribution of a Markov chain, which a swap-regret learner plays."""

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.kernels.compiler import compiled
from paretomenus.kernels.markov import eliminate
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import TOLERANCE, as_numbers, is_exact


def stationary_distribution(transitions: ArrayLike) -> Floats:
    """A p with pQ = p, where each row of Q sums to 1. It is exact if Q holds Fractions.

    >>> pm.learners.stationary_distribution([[0.5, 0.5], [1, 0]]).round(3)
    array([0.667, 0.333])
    """
    chain = np.array(transitions)
    chain = chain.astype(float) if chain.dtype.kind in "biuf" else as_numbers(chain, "transitions")
    if chain.ndim != 2 or not chain.size or len(chain) != chain.shape[1]:
        raise InputError(f"transitions: expected a square matrix, found the shape {chain.shape}")
    slack = 0 if is_exact(chain) else TOLERANCE
    if not ((chain >= 0).all() and (abs(chain.sum(axis=1) - 1) <= slack).all()):
        raise InputError("transitions: each row must be non-negative and sum to 1")
    return eliminate(chain) if is_exact(chain) else compiled(eliminate)(np.ascontiguousarray(chain))
