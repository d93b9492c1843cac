"""A stationary distribution of a Markov chain, by Grassmann-Taksar-Heyman elimination.

It never subtracts, so rare transitions keep their accuracy. It stops at the first closed class
that it finds, so the chain may be periodic or have several.
"""

import numpy as np

from paretomenus.kernels.compiler import compilable, compilable_in_order
from paretomenus.kernels.weights import add_to
from paretomenus.support.arrays import Floats

RESIDUAL = 1e-14
ACTIONS_PER_PRODUCT, PRODUCTS_SAVED = 4, 4
"""Elimination on n states costs about as much as n/4 − 4 products of the matrix and a vector."""


@compilable_in_order
def eliminate(chain: Floats) -> Floats:
    """Eliminate the states one by one, then substitute back. This overwrites `chain`."""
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


@compilable_in_order
def _skip(chain: Floats, k: int) -> bool:
    """Redirect each transition into k to the states after k. Return False if k is never left.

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


@compilable
def settle(chain: Floats) -> Floats:
    """An x with ‖xQ − x‖₁ < 1e-14, which costs no more swap regret than that in a round.

    A large matrix that mixes fast yields one after a few products x ← xQ. They are tried while they
    cost less than elimination, so never below 20 actions. A slow or periodic matrix is eliminated.
    """
    n = len(chain)
    x = np.full(n, 1 / n)
    for _ in range(n // ACTIONS_PER_PRODUCT - PRODUCTS_SAVED):
        image = np.zeros(n)
        for a in range(n):
            add_to(image, chain[a], x[a])
        moved = 0.0
        for a in range(n):
            moved += abs(image[a] - x[a])
        if moved < RESIDUAL:
            return image
        x = image
    return eliminate(chain.copy())
