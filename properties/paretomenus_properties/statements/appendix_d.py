"""Properties of Appendix D."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import sqrt

import numpy as np
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus import Game, Menu, squared_hausdorff_distance
from paretomenus.exact.linear import ZERO, combine_matrices, uniform, unit
from paretomenus.games.examples import CONTRACT
from paretomenus.learners import Hedge
from paretomenus.learners.informed.appendix_a import APPENDIX_A, AlwaysQ, Example, GrimTrigger
from paretomenus.menus.menu import Hull
from paretomenus.statements import appendix_d as paper
from paretomenus.statements.section_3 import Tour
from paretomenus_properties.bounds import vanishes
from paretomenus_properties.harness import Draw, control, meets, simulated
from paretomenus_properties.oracles.limits import assert_regret_vanishes
from paretomenus_properties.oracles.simulation import (
    NO_REGRET,
    NO_SWAP_REGRET,
    Guarantee,
    run_against,
)
from paretomenus_properties.statements.appendix_a import Trigger
from paretomenus_properties.statements.section_3 import assert_is_a_tour_of_nsr, without_the_step
from paretomenus_properties.strategies.games import (
    SIZES,
    contested_games,
    cut_from_a_family,
    games_to_six,
    made_regular,
    perturbed_contracts,
    stretched,
)
from paretomenus_properties.strategies.optimizers import LURE, Rota, rotas

NO_PAYOFFS = Game([[0, 0], [0, 0]])
SUBSEQUENCES = (2, 4, 8, 16, 32, 64), (3, 9, 27)
"""Even horizons and odd ones."""
PARTS = {7: ([4, 2, 1], [3, 3, 1]), 71: ([64, 4, 2, 1], [27, 27, 9, 3, 3, 2])}
"""How each subsequence splits each horizon."""


def assert_converges(
    menus: dict[int, Menu], limit: Menu, parity: int, rivals: Sequence[type[Example]] = APPENDIX_A
) -> None:
    """A part costs one round, unless it is left over. Two profiles are at most √2 apart."""
    lost = {T: sum(1 if p % 2 == parity else p for p in PARTS[T][parity]) for T in menus}
    distances = {
        T: (sqrt(squared_hausdorff_distance(menu, limit)), sqrt(2) * lost[T] / T)
        for T, menu in menus.items()
    }
    others = (each.asymptotic_menu(limit.game) for each in rivals)
    largest = sqrt(max(squared_hausdorff_distance(other, limit) for other in others))
    vanishes("Hausdorff distance to the limit point", distances, largest=largest)


@simulated("thm-D.1", share=0.04)
def the_spliced_algorithm_has_the_limit_point_for_its_menu(draw: Draw) -> None:
    assert_is_spliced_rightly(NO_PAYOFFS, draw(st.permutations(APPENDIX_A[::-1]))[:2], parity=1)


def assert_is_spliced_rightly(game: Game, algorithms: Sequence[type[Example]], parity: int) -> None:
    menus = {
        T: paper.menu_of_spliced_algorithm(game, algorithms, SUBSEQUENCES[parity], T) for T in PARTS
    }
    rivals = APPENDIX_A if game == NO_PAYOFFS else algorithms
    assert_converges(menus, algorithms[parity].asymptotic_menu(game), parity, rivals)

    # Its menu is exactly the average of those of its parts.
    horizon = min(PARTS)
    parts = PARTS[horizon][parity]
    each = (pm.finite_horizon_menu(algorithms[part % 2], game, part).vertices for part in parts)
    weights = [Fraction(part, horizon) for part in parts]
    average = Hull(game, [combine_matrices(weights, chosen) for chosen in product(*each)])
    assert set(menus[horizon].vertices) == set(average.vertices) and menus[horizon].complete


class WideTrigger(Trigger):
    tripwires, first, then = 1, (*uniform(2), *[ZERO] * 4), (ZERO, *uniform(5))


class OtherWideTrigger(Trigger):
    tripwires, first, then = 1, unit(6, 5), unit(6, 2)


@simulated("thm-D.1")
def so_it_does_with_six_actions() -> None:
    """Neither algorithm reads the payoffs."""
    assert_is_spliced_rightly(Game([[0] * 6] * 2), (WideTrigger, OtherWideTrigger), parity=0)

    # The formula for a trigger's menu, on which Lemma 3.1's check rests, is what play reaches.
    tall = Game([[0] * 6] * 3)
    reached = pm.finite_horizon_menu(WideTrigger, tall, 2)
    assert set(reached.vertices) == set(WideTrigger.finite_menu(tall, 2).vertices)


@control("thm-D.1")
def splicing_short_horizons_alone_does_not_converge() -> None:
    """The trigger is set anew every four rounds, and each time one round is lost."""

    def algorithm(game: Game, horizon: int) -> paper.Spliced:
        parts = paper.greedy_parts(horizon, SUBSEQUENCES[0][:2])
        return paper.Spliced(paper.by_horizon([GrimTrigger, AlwaysQ]), game, parts)

    menus: dict[int, Menu] = {T: pm.finite_horizon_menu(algorithm, NO_PAYOFFS, T) for T in PARTS}
    assert_converges(menus, GrimTrigger.asymptotic_menu(NO_PAYOFFS), parity=0)


def assert_both_parities_are_confined(
    game: Game, guarantees: Sequence[Guarantee], swaps: bool, rota: Rota
) -> None:
    learner = paper.by_horizon([guarantee.learner for guarantee in guarantees])
    for parity, guarantee in enumerate(guarantees):
        runs = {
            T: run_against(learner, game, rota.moves(T)) for T in (2000 + parity, 30_000 + parity)
        }
        assert_regret_vanishes(runs, guarantee.bound, swaps)
        horizon, run = max(runs.items())
        paper.play_near_regret_menu(game, run, guarantee.per_round(game.n, horizon), swaps)
        assert np.array_equal(
            run.strategies, run_against(guarantee.learner, game, run.moves).strategies
        )


@simulated("lem-D.2", cases=["swap regret", "regret", *SIZES])
def every_subsequence_respects_the_constraints(draw: Draw) -> None:
    swaps, is_lured = draw(st.booleans()), draw(st.integers(0, 3)) == 0
    game = stretched(draw(perturbed_contracts() if is_lured else games_to_six()))
    rota = LURE if is_lured else draw(rotas(game))
    assert_both_parities_are_confined(game, NO_SWAP_REGRET if swaps else NO_REGRET, swaps, rota)
    meets("swap regret" if swaps else "regret")


@control("lem-D.2")
def running_hedge_at_odd_horizons_is_caught() -> None:
    guarantees = NO_SWAP_REGRET[0], replace(NO_SWAP_REGRET[1], learner=Hedge)
    assert_both_parities_are_confined(stretched(CONTRACT), guarantees, True, LURE)


def check_the_tours(game: Game, steps_at_odd_horizons: bool, shortest: int = 3000) -> None:
    learner = paper.by_horizon([each.learner for each in NO_SWAP_REGRET])
    tours: dict[int, Tour] = {}
    for even in shortest, 20 * shortest:
        bounds = {T: NO_SWAP_REGRET[T % 2].per_round(game.n, T) for T in (even, even + 1)}
        tours |= paper.tour_at_every_horizon(game, learner, bounds)
        assert tours[even].keys() == tours[even + 1].keys()
        if not steps_at_odd_horizons:
            tours[even + 1] = without_the_step(tours[even + 1], learner, game, even + 1)
    for parity in range(2):
        assert_is_a_tour_of_nsr(game, {t: tour for t, tour in tours.items() if t % 2 == parity})


@simulated("cor-D.3", share=0.06)
def every_subsequence_reaches_every_vertex(draw: Draw) -> None:
    check_the_tours(stretched(draw(contested_games(n=(2, 3)))), steps_at_odd_horizons=True)


def each_action_can_lead_by_one(game: Game) -> bool:
    """With two actions. Under a smaller lead the radius may say nothing at 1,000 rounds."""
    leads = [first - second for first, second in game.learner]
    return min(leads) <= -1 and max(leads) >= 1


@simulated("cor-D.3", share=0.04)
def so_it_does_against_five_or_six_actions(draw: Draw) -> None:
    family = cut_from_a_family((draw(st.integers(5, 6)), 2))
    game = draw(family.map(made_regular).map(stretched).filter(each_action_can_lead_by_one))
    check_the_tours(game, steps_at_odd_horizons=True, shortest=1000)


@control("cor-D.3")
def repeating_each_vertex_s_own_strategy_at_odd_horizons_does_not() -> None:
    check_the_tours(Game([[1, -1], [-1, 1]]), steps_at_odd_horizons=False)
