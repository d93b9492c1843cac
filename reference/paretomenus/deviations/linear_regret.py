"""Regret against a set of linear maps, from the one matrix that it depends on.

A linear deviation x ↦ Ax gains Σ_t ⟨u_t, Ax_t − x_t⟩ = ⟨A, G⟩ − trace G, where G = Σ_t u_t x_tᵀ
is the *moment* of the history. On the simplex every map is linear, and the best is read off G.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.constant import Constants
from paretomenus.deviations.mediators import LinearMaps
from paretomenus.deviations.trigger import Triggers
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import Numbers, widened
from paretomenus.trees.problem import TreeProblem
from paretomenus.trees.spaces import Simplex, Space, StrategyPolytope
from paretomenus.trees.strategies import expansion

LINEAR_SETS: dict[str, type[TreeDeviations]] = {
    "external": Constants,
    "trigger": Triggers,
    "linear": LinearMaps,
}


class Deviation(NamedTuple):
    """The map x ↦ matrix · x, and what it would have gained over a history."""

    gain: float
    matrix: Floats


def best_deviation(space: Space, deviations: str, moment: Floats) -> Deviation:
    """The best deviation in hindsight. Its gain is the regret against this set.

    On the simplex, a stack of moments gives a stack of answers.
    """
    if isinstance(space, Simplex) and deviations in ("external", "linear", "swap"):
        worth = moment.sum(axis=-1, keepdims=True) if deviations == "external" else moment
        is_best = np.arange(space.size)[:, np.newaxis] == worth.argmax(axis=-2, keepdims=True)
        matrix = is_best * np.ones_like(moment)
    elif isinstance(space, TreeProblem) and deviations in LINEAR_SETS:
        matrix = _linear_set(space, deviations).best_linear_map(moment).astype(float)
    elif isinstance(space, StrategyPolytope) and deviations in LINEAR_SETS:
        matrix = best_map_on(space, _linear_set(space.problem, deviations), moment).astype(float)
    else:
        raise InputError(f"a history's means do not give its {deviations} regret; use phi_regret")
    return Deviation(((matrix - np.identity(space.size, int)) * moment).sum((-2, -1)), matrix)


@lru_cache(maxsize=8)
def _linear_set(problem: TreeProblem, name: str) -> TreeDeviations:
    return LINEAR_SETS[name](problem)


def best_map_on(space: StrategyPolytope, deviations: TreeDeviations, moment: Numbers) -> Numbers:
    """`best_linear_map`, where the moment and the map are over the terminal sequences."""
    moment = widened(moment)
    in_full = np.zeros((space.problem.size,) * 2, moment.dtype)
    in_full[space.terminals] = moment @ expansion(space).T
    return np.asarray(deviations.best_linear_map(in_full)[space.terminals] @ expansion(space))
