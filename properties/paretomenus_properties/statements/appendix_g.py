"""Properties of Appendix G."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from math import isclose

from hypothesis import strategies as st

from paretomenus import Game, mean_based_menu
from paretomenus.exact.linear import Matrix
from paretomenus.exact.numbers import as_matrix
from paretomenus.games.examples import CONTRACT
from paretomenus.learners import ENTROPY, FollowTheLeader, LearnerFactory
from paretomenus.statements import appendix_g as paper
from paretomenus.statements.section_2 import profile_against
from paretomenus.statements.section_5_ftrl import TunedFTRL, ftrl_tolerances
from paretomenus.support.arrays import Floats
from paretomenus_properties.bounds import vanishes
from paretomenus_properties.harness import Draw, control, exact, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import regret_by_maps, worth
from paretomenus_properties.strategies.boundaries import Tour, tour_at, tours, tuned_ftrls

HEIGHT = as_matrix([[1, 2, 0], [-2, 2, 0]], "h")


@exact("lem-G.1")
def a_no_regret_profile_lies_outside_the_mean_based_menu() -> None:
    missing = paper.profile_missing_from_mean_based_menu()
    assert regret_by_maps(CONTRACT.learner, missing) == 0
    assert not solver.holds(mean_based_menu(CONTRACT), missing)


@exact("lem-G.1")
def the_least_height_is_that_of_the_argument() -> None:
    """Either A or C trails for good first."""
    for gamma, regret, horizon in product((0, 1e-5, 0.01, 1), (-1, 0, 1e-4, 0.03, 1), (1, 10**6)):
        excess = 15 * gamma + 2 / horizon
        least = min(-2 * excess, -6 * regret - excess)
        assert isclose(paper.least_height(gamma, regret, horizon), least)


def assert_keeps_its_height(ftrl: TunedFTRL, tour: Tour, reach: Callable[[Floats], Matrix]) -> None:
    """`reach` plays a learner that claims this FTRL's tolerances. The missing profile has −1/3."""
    runs = {}
    for horizon in 4000, 100_000:
        promised = ftrl_tolerances(ftrl, 3, horizon, width=1 / 2)
        reached = reach(moves := tour.moves(horizon))
        assert worth(HEIGHT, reached) == paper.separating_height(reached)
        least = paper.least_height(promised.gamma, promised.regret / horizon, horizon)
        runs[horizon] = -worth(HEIGHT, reached), -least
    vanishes("the depth below h = 0", runs, largest=2 * moves[:, 1].mean())


@simulated("lem-G.1", share=0.4)
def mean_based_learners_keep_their_distance_from_it(draw: Draw) -> None:
    ftrl, tour = draw(tuned_ftrls()), draw(tours(CONTRACT))
    assert_keeps_its_height(ftrl, tour, partial(profile_against, ftrl, CONTRACT))
    # The statement's own bound is by the regret of the run, so it covers the plain leader too.
    learner: LearnerFactory = FollowTheLeader if draw(st.booleans()) else ftrl
    moves, gamma = tour.moves(20_000), ftrl_tolerances(ftrl, 3, 20_000).gamma
    regret = float(regret_by_maps(CONTRACT.learner, profile_against(learner, CONTRACT, moves)))
    least = paper.least_height(gamma, regret, len(moves))
    assert isclose(paper.bound_on_height(learner, moves, gamma), least, rel_tol=1e-6)


@control("lem-G.1")
def a_learner_that_undervalues_b_by_a_fiftieth_sinks_too_low() -> None:
    ftrl = TunedFTRL(ENTROPY, 24)
    as_seen = Game([(a, b - Fraction(1, 50), c) for a, b, c in CONTRACT.learner])
    assert_keeps_its_height(
        ftrl, tour_at(Fraction(16, 25)), partial(profile_against, ftrl, as_seen)
    )
