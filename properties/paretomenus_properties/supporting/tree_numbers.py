"""On trees, an answer holds for numbers of any type, in any array, and however many they are."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

import paretomenus as pm
from paretomenus import Mixture, SequenceForm, TreeProblem
from paretomenus.deviations.base import Proposal
from paretomenus.deviations.learners import OverPureStrategies, TreeSwapOnTree
from paretomenus.deviations.linear_regret import best_map_on
from paretomenus.deviations.mediators import LinearMaps, Mediators
from paretomenus.deviations.trigger import Triggers
from paretomenus.statements.lecture_summary import HIERARCHY
from paretomenus.trees import strategies
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.cfr import CFR
from paretomenus.trees.mixtures import as_mixture, distribution
from paretomenus.trees.spaces import StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles.maps import cube, fractions, independent_chances
from paretomenus_properties.oracles.trees import accepts, agree
from paretomenus_properties.strategies.tree_inputs import any_flow, game_on, in_a_row

TREE = TreeProblem([0, 1, 0], [2, 3, 2])
BYTE: Any = np.int8
CONVERSIONS: list[Callable[[Any], Any]] = [int, str, BYTE, Decimal, lambda k: Fraction(BYTE(k))]


def entries(answer: Any) -> list[Any]:
    is_nested = isinstance(answer, list | tuple | np.ndarray)
    return [each for part in answer for each in entries(part)] if is_nested else [answer]


def overwrite(answer: Any) -> None:
    """Fill each array in it with 7, if it allows that."""
    for part in answer if isinstance(answer, tuple) else ():
        overwrite(part)
    with suppress(ValueError, TypeError):
        answer[...] = 7


def in_one_buffer(rows: Any) -> Iterator[Numbers]:
    buffer = np.array(rows[0])
    for buffer[...] in rows:
        yield buffer


def forms_of(whole: Numbers) -> Iterator[tuple[Any, type]]:
    """Small integers in each form, with the type in which an answer to them is due."""
    for kind in np.int8, int, object:
        yield whole.astype(kind), Fraction
    for convert in CONVERSIONS:
        yield np.frompyfunc(convert, 1, 1)(whole.astype(object)).tolist(), Fraction
    floats = whole.astype(float)
    for form in floats, floats.astype(np.float32), floats.astype(object), floats.tolist():
        yield form, float


@exact("phi-dag-regret", share=0.02, supporting=True)
def every_form_of_the_same_numbers_has_one_answer_which_is_the_caller_s_own(draw: Draw) -> None:
    """Sums of these utilities overflow a byte, and no float is a third."""
    rng, pure = generator(draw), TREE.pure_strategies[::3]
    u, plan = rng.integers(64, 128, pure.shape), np.array([1, 0, 1, 0, 0, 0, 1, 0])
    game = game_on([TREE], rng.integers(-128, 128, (1, 8)))
    questions: list[tuple[Callable[[Any], Any], Numbers]] = [
        *((each, plan) for each in (TREE.flow, TREE.local, TREE.behaviour, TREE.strategy)),
        *((each, u[0]) for each in (TREE.best_response, TREE.surpluses, TREE.imbalance)),
        (lambda shown: pm.phi_regret(TREE, "trigger", pure, shown), u),
        (lambda plays: pm.phi_regret(TREE, "external", plays, u), pure),
        (lambda xs: pm.phi_regret(TREE, "swap", [Mixture(np.full(3, "1/3"), xs)], u[:1]), pure),
        (
            lambda xs: pm.equilibrium_gaps(game, "external", [("1/3", xs[:1]), ("2/3", xs[2:])]),
            pure,
        ),
    ]
    for ask, whole in in_turn(questions):
        right = np.array(entries(ask(fractions(whole))))
        for form, kind in in_turn(forms_of(whole)):
            given = deepcopy(form)
            found = entries(answer := ask(given))
            assert agree(found, right.astype(kind), 1000)
            assert all(isinstance(each, kind | int) for each in found)
            overwrite(answer)
            assert np.array_equal(given, form)
        assert not accepts(ask, whole[..., 1:] * 1.0)

    space, moment = StrategyPolytope.of(TREE), rng.integers(64, 128, (6, 6))
    shape = [np.array(each, np.int8) for each in ([0, 99, 0], [100, 100, 2])]
    tree = TreeProblem(*map(np.asarray, shape))  # type: ignore[arg-type]
    overwrite(tuple(shape))
    assert repr(tree) == "TreeProblem(parents=[0, 99, 0], widths=[100, 100, 2])"
    assert not accepts(TreeProblem.simplex, 2**32 + 2)
    lookups: list[Callable[[Any], Any]] = [
        partial(strategies.continuation_values, space),
        partial(best_map_on, space, LinearMaps(TREE)),
        lambda m: Triggers(cube(2)).best_linear_map(m[:5, :5]),
        lambda m: space.best_response(m[0]),
        lambda m: strategies.nearby_strategies(space, m),
        lambda _: (TREE.pure_strategies, TREE.parents, TREE.widths, TREE.point_of),
        lambda _: (TREE.previous, TREE.uniform(), TREE.uniform(True), space.uniform()),
        lambda _: (strategies.expansion(space), strategies.flow_constraints(space)),
    ]
    for ask in in_turn(lookups):
        first = entries(answer := ask(given := moment.astype(float)))
        overwrite(answer)
        assert entries(ask(moment.astype(np.int8))) == first and agree(given, moment)
    assert [*strategies.best_pure_strategies(space, [-1, 2**63, 2**63 + 1, 0, 0, 1])] == [
        [0, 0, 1, 0, 0, 1]
    ]


@simulated("phi-ggm-expected", share=0.02, supporting=True)
def a_history_is_what_its_arrays_held_at_the_time(draw: Draw) -> None:
    """Whoever gives or takes an array may then write over it."""
    rng, plays = generator(draw), 1.0 * TREE.pure_strategies
    u, game = rng.integers(-128, 128, plays.shape), game_on([TREE] * 2, rng.random((2, 8, 8)))
    odds, profiles = rng.dirichlet([1, 1], 8), np.stack([plays, rng.permutation(plays)], axis=1)
    kept, reused = (
        (
            pm.phi_regret(TREE, "swap", each(plays), each(1.0 * u)),
            pm.phi_regret(TREE, "swap", map(Mixture, each(odds), each(profiles)), u),
            pm.equilibrium_gaps(game, "swap", ((1 / 8, xs) for xs in each(profiles))),
        )
        for each in (np.array, in_one_buffer)
    )
    assert kept == reused
    learners: list[Any] = [partial(pm.phi_learner, deviations=name) for name in HIERARCHY]
    for build in in_turn([CFR, OverPureStrategies, TreeSwapOnTree, *learners]):
        for shown in u.astype(np.int8), 1.0 * u:
            learner, twin, played = build(TREE, 8), build(TREE, 8), []
            for given, own in zip(in_one_buffer(shown), u.tolist(), strict=True):
                overwrite(learner.strategy())
                played.append((deepcopy(learner.strategy()), twin.strategy()))
                learner.observe(given)
                twin.observe(own)
                assert given.tolist() == own
            assert all(all(map(agree, *map(as_mixture, pair))) for pair in played)
            assert not any(accepts(learner.observe, x) for x in (u[0, 1:], np.nan * u[0]))


@simulated("phi-dag-regret", share=0.02, supporting=True)
def no_count_is_limited_to_sixteen_bits(draw: Draw) -> None:
    """Sequences, points, plans, leaves, continuations and features each number over 2¹⁶."""
    rng, n = generator(draw), 2**16 + 99
    wide, picked = TreeProblem.simplex(n), np.arange(n) % 2
    assert wide.actions(np.r_[1, np.zeros(n - 1), 1]) == (n - 1,)
    deep = in_a_row(n // 2)
    value, plan = deep.best_response(np.ones(deep.size))
    assert value == 1 + n // 2 and deep.actions(plan)[:-1] == (1,) * (n // 2 - 1)
    assert deep.count_pure_strategies() == value and deep.previous[-1] == deep.size - 3

    paid, x, y = (
        rng.integers(1, 9, n),
        np.array([1, 0.25, 0.75]),
        np.r_[1, rng.dirichlet(np.ones(n))],
    )
    leaves, payoffs = np.c_[1 + picked, 1 : 1 + n], (tuple(paid.tolist()),) * 2
    certain: Any = (1,) * n  # So many Fractions would be slow.
    form = SequenceForm(("", ""), (cube(1), wide), (), leaves, certain, payoffs, False)
    assert agree(form.utilities(0, [x, y]), np.bincount(1 + picked, paid * y[1:]))
    assert agree(form.utilities(1, [x, y]), np.r_[0, paid * x[1 + picked]])

    many = TreeProblem([0] * 6, [7] * 5 + [4])
    x = many.flow(many.local(rng.random(many.size)))
    assert agree(distribution(many, x) @ many.pure_strategies, x)
    assert many.pure_strategies.sum(axis=0).tolist() == list(7**5 * 4 * many.uniform(True))

    problem = in_a_row(20)
    x, pure = any_flow(rng, problem, exact=False), problem.pure_strategies
    moments = np.einsum("s,si,sj,sk->ijk", independent_chances(problem, x), *[pure] * 3)
    assert agree(Mediators(problem, 3).features(x), moments.ravel())

    # Each bit is paid for copying another, so a linear map earns all that there is to earn.
    problem, bits = cube(260), rng.integers(2, size=(12, 260))
    plays, shown = (
        np.c_[np.ones(12), np.dstack([1 - each, each]).reshape(12, -1)]
        for each in (bits, bits[:, ::-1])
    )
    assert pm.phi_regret(problem, "linear", plays, shown) == (bits != bits[:, ::-1]).sum()

    for problem in TreeProblem([0, 299], [300, 2]), in_a_row(200):
        maps = Triggers(problem)
        flow = maps.dag.flow(maps.dag.local(rng.random(maps.size)))
        x = maps.fixed_point(Proposal(flow))
        assert agree(maps.apply(flow, x), x) and problem.imbalance(x) < 1e-9
