"""A reader sees a loop's Python, and a user runs its machine code. The two must agree."""

from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np

from paretomenus import phi_learner
from paretomenus.kernels import compiler
from paretomenus.learners import BlumMansour
from paretomenus.support.arrays import Floats
from paretomenus.trees.cfr import CFR, VARIANTS
from paretomenus_properties.harness import Draw, generator, in_turn, simulated
from paretomenus_properties.oracles.trees import agree
from paretomenus_properties.strategies.tree_inputs import grown


def strategies(learner: Any, payoffs: Floats) -> Floats:
    played = []
    for u in payoffs:
        learner.observe(u)
        played.append(np.array(learner.strategy()))
    return np.array(played)


@simulated("phi-cfr", share=0.02, supporting=True)
def a_learner_plays_alike_compiled_and_interpreted(draw: Draw) -> None:
    """Blum-Mansour has enough actions to find its fixed points by iteration."""
    rng, horizon = generator(draw), 3
    problem = grown(rng, 4)
    builders: list[Any] = [partial(CFR, problem, horizon, variant) for variant in VARIANTS.values()]
    builders.append(partial(phi_learner, problem, horizon, "trigger"))
    for build in in_turn([*builders, partial(BlumMansour, 40, horizon)]):
        payoffs = rng.uniform(-1, 1, (horizon, len(build().strategy())))
        by_machine_code = strategies(build(), payoffs)
        with patch.object(compiler, "_machine_code", lambda function: function):
            assert agree(strategies(build(), payoffs), by_machine_code)
