"""Properties of the lecture's closing table."""

from fractions import Fraction
from itertools import pairwise
from math import ceil, isclose, log, sqrt
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

from paretomenus import TreeProblem, sequence_form, solve
from paretomenus.games.bundled import BUNDLED
from paretomenus.statements import lecture_summary as lecture
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus_properties.harness import Draw, control, counterexample, exact, meets, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.joint_play import (
    average_joint,
    best_welfare,
    gains_in_joint,
    payoff_tensor,
)
from paretomenus_properties.oracles.linear_maps import SMALL_PROBLEMS, gains_by_set
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.regret_steps import (
    NEARLY_FIXED,
    Measured,
    adversary_with,
    full_utilities,
    gains_of_the_worst_play,
    hedge_weights,
    regret_vanishes,
)
from paretomenus_properties.strategies.trees import (
    LARGE,
    WIDE_PROBLEMS,
    histories,
    is_large,
    utilities,
)


def check_the_order(draw: Draw, problem: TreeProblem) -> None:
    pure = list(fractions(problem.pure_strategies))
    each_once = st.tuples(st.just(pure), st.tuples(*(utilities(problem) for _ in pure)))
    plays, shown = draw(each_once | histories(problem))
    regrets = lecture.regrets_in_order(problem, plays, shown)
    told, by_two_mediators = oracle.utilities_when_told(problem, plays, shown), regrets["degree-2"]
    assert by_two_mediators == oracle.best_mediated_gain(problem, 2, told)
    if all(problem.widths == 2):
        assert by_two_mediators <= oracle.best_low_degree_gain(problem, 2, told) <= regrets["swap"]
    del regrets["degree-2"]
    assert regrets == gains_by_set(problem, oracle.gains_in_history(problem, plays, shown))
    for smaller, larger in pairwise(regrets):
        meets(f"{smaller} < {larger}", regrets[smaller] < regrets[larger])


@exact(
    "phi-hierarchy", cases=["external < trigger", "trigger < linear", "linear < swap"], share=0.4
)
def the_regrets_are_ordered(draw: Draw) -> None:
    check_the_order(draw, draw(st.just(cube(3)) | SMALL_PROBLEMS))


@exact("phi-hierarchy", cases=[LARGE], share=0.1)
def so_they_are_with_five_or_six_actions(draw: Draw) -> None:
    check_the_order(draw, problem := draw(WIDE_PROBLEMS))
    meets(LARGE, is_large(problem))


@exact("phi-hierarchy")
def four_rounds_separate_four_regrets() -> None:
    """Play each pair of bits (a, b) once. The reward is w₁a + w₂b."""
    plays = fractions([[1, 1 - a, a, 1 - b, b] for a in (0, 1) for b in (0, 1)])
    weights = (2, 0), (-1, 0), (-1, -1), (0, 1)
    shown = fractions([[0, 0, first, 0, second] for first, second in weights]) / 2
    expected = {"external": 0, "trigger": Fraction(1, 2), "linear": 1, "swap": Fraction(3, 2)}
    assert gains_by_set(cube(2), oracle.gains_in_history(cube(2), plays, shown)) == expected
    regrets = lecture.regrets_in_order(cube(2), list(plays), list(shown))
    assert {name: regrets[name] for name in expected} == expected


@exact("phi-hierarchy")
def in_a_signalling_game_the_equilibria_are_ever_tighter() -> None:
    """For all but the linear maps, the best welfare is found again, from a list of the maps."""
    game = BUNDLED["signals"].build()
    form, welfares = sequence_form(game), {}
    payoffs = np.array([payoff_tensor(form, player) for player in range(2)])
    for name in ("external", "trigger", "linear", "swap"):
        found = [(p, map(fractions, x)) for p, x in solve(game, name).distribution]
        joint = np.sum([p * average_joint(form, [[y] for y in x]) for p, x in found], axis=0)
        for player, problem in enumerate(form.problems):
            assert gains_by_set(problem, gains_in_joint(payoffs[player], joint, player))[name] <= 0
        welfares[name] = (joint * payoffs).sum()
    assert all(larger > smaller for larger, smaller in pairwise(welfares.values()))

    assert welfares["external"] == best_welfare(payoffs, [oracle.constant_maps(4)] * 2)
    assert welfares["trigger"] == best_welfare(payoffs, [*map(oracle.trigger_maps, form.problems)])
    assert welfares["swap"] == best_welfare(payoffs, [oracle.replacements(4)] * 2)


@counterexample("phi-hierarchy", of="a reading without the empty trigger")
def without_the_empty_trigger_a_constant_gains_more() -> None:
    problem = TreeProblem.simplex(3)
    gains = oracle.gains_in_history(problem, [problem.uniform(exact=True)], [[0, 1, 0, 0]])
    assert oracle.best_gain(gains, oracle.constant_maps(3)) == Fraction(2, 3)
    proper = oracle.as_maps(problem, oracle.trigger_matrices(problem, range(1, problem.size)))
    assert oracle.best_gain(gains, proper) == Fraction(1, 3)


@simulated("phi-table-rates", cases=["constants", "triggers", LARGE], share=0.16)
def hedge_over_the_listed_maps_needs_order_n_over_epsilon_squared_rounds(draw: Draw) -> None:
    problem, runs = draw(WIDE_PROBLEMS | SMALL_PROBLEMS), {}
    kind, pure = draw(st.sampled_from(["triggers", "constants"])), problem.pure_strategies
    listed = oracle.trigger_matrices(problem, range(problem.size) if kind == "triggers" else [0])
    maps, shown = oracle.as_maps(problem, listed), draw(full_utilities(pure))
    for epsilon in 0.4, 0.12:
        horizon = ceil(2 * log(len(listed)) / epsilon**2)
        adversary = adversary_with(draw, shown, horizon)
        result = lecture.hedge_over_listed_maps(problem, listed, epsilon, horizon, adversary)
        (run, regret, bound), xs = result, result.run.strategies
        gains = oracle.gains_in_history(problem, run.plays, run.payoffs)
        assert abs(regret - oracle.best_gain(gains, maps)) <= horizon * ROUNDING
        assert isclose(bound / horizon, epsilon)

        # Each play is fixed by the mixture that Hedge proposes, rebuilt from the history.
        images = np.einsum("kij,tj->tki", listed, xs)
        rewards = np.einsum("tki,ti->tk", images, run.payoffs)
        weights = hedge_weights(rewards, rate=sqrt(2 * log(len(listed)) / horizon))
        assert abs(np.einsum("tk,tki->ti", weights, images) - xs).max() <= NEARLY_FIXED
        largest = oracle.best_gain(gains_of_the_worst_play(run.payoffs @ pure.T), maps)
        runs[horizon] = Measured(regret, bound, largest)
    regret_vanishes("regret a round", runs)
    meets(kind)
    meets(LARGE, is_large(problem))


class TremblingMaps(lecture.ListedMaps):
    def fixed_point(self, deviation: Floats, /) -> Floats:
        return np.asarray(0.98 * super().fixed_point(deviation) + 0.02 * self.problem.uniform())


@control("phi-table-rates")
def fixed_points_that_give_way_to_chance_in_one_round_of_fifty(draw: Draw) -> None:
    with patch.object(lecture, "ListedMaps", TremblingMaps):
        hedge_over_the_listed_maps_needs_order_n_over_epsilon_squared_rounds(draw)
