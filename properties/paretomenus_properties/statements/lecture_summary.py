"""Properties of the lecture's closing table."""

from fractions import Fraction
from itertools import pairwise
from math import log

from hypothesis import strategies as st

from paretomenus.statements.lecture_summary import (
    ListedMaps,
    learner_over_listed_maps,
    regrets_in_order,
)
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.harness import Draw, counterexample, exact, meets, simulated
from paretomenus_properties.oracles.adversaries import adversaries, run
from paretomenus_properties.oracles.linear_maps import SMALL_PROBLEMS, gains_by_set
from paretomenus_properties.oracles.maps import (
    as_maps,
    best_gain,
    constant_maps,
    cube,
    fractions,
    gains_in_history,
    trigger_matrices,
)
from paretomenus_properties.oracles.simulation import ROUNDING
from paretomenus_properties.strategies.trees import histories, tree_problems, utilities


@exact("phi-hierarchy", cases=["external < trigger", "trigger < linear", "linear < swap"])
def the_regrets_are_ordered(draw: Draw) -> None:
    problem = draw(SMALL_PROBLEMS)
    pure = list(fractions(problem.pure_strategies))
    each_once = st.tuples(st.just(pure), st.tuples(*(utilities(problem) for _ in pure)))
    plays, shown = draw(each_once | histories(problem))
    regrets = regrets_in_order(problem, plays, shown)
    assert list(regrets.values()) == sorted(regrets.values())
    del regrets["degree-2"]
    assert regrets == gains_by_set(problem, gains_in_history(problem, plays, shown))
    for smaller, larger in pairwise(regrets):
        meets(f"{smaller} < {larger}", regrets[smaller] < regrets[larger])


@exact("phi-hierarchy")
def four_rounds_separate_four_regrets() -> None:
    """Play each pair of bits (a, b) once. The reward is w₁a + w₂b."""
    plays = fractions([[1, 1 - a, a, 1 - b, b] for a in (0, 1) for b in (0, 1)])
    weights = (2, 0), (-1, 0), (-1, -1), (0, 1)
    shown = fractions([[0, 0, first, 0, second] for first, second in weights]) / 2
    expected = {"external": 0, "trigger": Fraction(1, 2), "linear": 1, "swap": Fraction(3, 2)}
    assert gains_by_set(cube(2), gains_in_history(cube(2), plays, shown)) == expected
    regrets = regrets_in_order(cube(2), list(plays), list(shown))
    assert {name: regrets[name] for name in expected} == expected


@counterexample("phi-hierarchy")
def without_the_empty_trigger_a_constant_gains_more() -> None:
    problem = TreeProblem.simplex(3)
    gains = gains_in_history(problem, [problem.uniform(exact=True)], [[0, 1, 0, 0]])
    assert best_gain(gains, constant_maps(3)) == Fraction(2, 3)
    proper = as_maps(problem, trigger_matrices(problem, range(1, problem.size)))
    assert best_gain(gains, proper) == Fraction(1, 3)


@simulated("phi-table-rates", cases=["constants", "triggers", "uniform play breaks the bound"])
def hedge_over_the_listed_maps_needs_order_n_over_epsilon_squared_rounds(draw: Draw) -> None:
    problem, epsilon = draw(tree_problems()), draw(st.sampled_from([0.15, 0.3]))
    n, kind = problem.size, draw(st.sampled_from(["triggers", "constants"]))
    matrices = trigger_matrices(problem, range(n) if kind == "triggers" else [0])
    listed, maps = ListedMaps(problem, matrices), as_maps(problem, matrices)
    learner, horizon = learner_over_listed_maps(listed, epsilon)
    assert len(matrices) <= n * 2**n and horizon <= 2 * log(n * 2**n) / epsilon**2 + 1

    record = run(learner, draw(adversaries(problem.pure_strategies, horizon)), horizon)
    regret = best_gain(gains_in_history(problem, record.plays, record.utilities), maps)
    assert abs(regret - listed.regret(record.utilities.T @ record.means)) <= ROUNDING
    assert regret <= epsilon * horizon
    assert horizon - 1 < 2 * log(len(matrices)) / epsilon**2 <= horizon
    at_random = gains_in_history(problem, [problem.uniform()], [record.utilities.sum(axis=0)])
    meets("uniform play breaks the bound", best_gain(at_random, maps) > epsilon * horizon)
    meets(kind)
