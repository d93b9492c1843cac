"""A stationary distribution of a Markov chain, by Grassmann-Taksar-Heyman elimination.

It never subtracts, so rare transitions keep their accuracy. It stops at the first closed class
that it finds, so the chain may be periodic or have several.
"""

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.learners.compiler import compilable, compiled
from paretomenus.learners.protocol import Array
from paretomenus.support.errors import InputError


def stationary_distribution(transitions: ArrayLike) -> Array:
    """A p with pQ = p, where each row of Q sums to 1. It is exact if Q holds Fractions."""
    chain = np.array(transitions, order="C")
    if chain.ndim != 2 or not chain.size or len(chain) != chain.shape[1]:
        raise InputError(f"transitions: expected a square matrix, found the shape {chain.shape}")
    if not ((chain >= 0).all() and (abs(chain.sum(axis=1) - 1) < 1e-6).all()):
        raise InputError("transitions: each row must be non-negative and sum to 1")
    if chain.dtype == object:
        return eliminate(chain + 0 * chain.sum())  # Integers among Fractions become Fractions.
    return compiled(eliminate)(chain.astype(float))


@compilable
def eliminate(chain: Array) -> Array:
    """Skip over the states one by one, then put them back in reverse. It uses `chain` up."""
    n = len(chain)
    last = 0
    while last < n - 1 and _skip(chain, last):
        last += 1
    p = chain[0] * 0
    p[last] += 1
    for k in range(last - 1, -1, -1):
        inflow, outflow = p[k], chain[k, k]
        for i in range(k + 1, last + 1):
            inflow += p[i] * chain[i, k]
        p[k], rest = inflow / (inflow + outflow), outflow / (inflow + outflow)
        for i in range(k + 1, last + 1):
            p[i] *= rest
    return p  # type: ignore[no-any-return]


@compilable
def _skip(chain: Array, k: int) -> bool:
    """Send whatever enters k to where it would leave for. False if it never leaves.

    The chance of leaving is kept on the diagonal.
    """
    exits = chain[k, k + 1 :]
    outflow = exits[0] * 0
    for j in range(len(exits)):
        outflow += exits[j]
    if outflow == 0:
        return False
    chain[k, k] = outflow
    for j in range(len(exits)):
        exits[j] /= outflow
    for i in range(k + 1, len(chain)):
        row, entering = chain[i, k + 1 :], chain[i, k]
        for j in range(len(exits)):
            row[j] += entering * exits[j]
    return True
