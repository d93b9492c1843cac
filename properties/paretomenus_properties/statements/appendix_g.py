"""Properties of Appendix G."""

from fractions import Fraction
from math import isclose

from hypothesis import strategies as st

from paretomenus.games.examples import CONTRACT
from paretomenus.learners import FollowTheLeader, LearnerFactory
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.statements.appendix_g import MISSING_PROFILE, least_height, separating_height
from paretomenus.statements.section_5_ftrl import ftrl_tolerances
from paretomenus_properties.harness import Draw, exact, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import regret_by_maps
from paretomenus_properties.statements.section_5 import profile_against
from paretomenus_properties.strategies.boundaries import tours, tuned_ftrls


@exact("lem-G.1")
def a_no_regret_profile_lies_outside_the_mean_based_menu() -> None:
    menu = mean_based_menu(CONTRACT)
    assert regret_by_maps(CONTRACT.learner, MISSING_PROFILE) == 0
    assert not solver.holds(menu, MISSING_PROFILE)
    assert separating_height(MISSING_PROFILE) == Fraction(-1, 3)
    assert min(map(separating_height, menu.vertices)) == 0


@simulated("lem-G.1", cases=["the bound is over halfway from the profile to 0"], share=0.5)
def mean_based_learners_keep_their_distance_from_it(draw: Draw) -> None:
    ftrl, horizon = draw(tuned_ftrls()), 50_000
    learner: LearnerFactory = FollowTheLeader if draw(st.booleans()) else ftrl
    reached = profile_against(learner, CONTRACT, draw(tours(CONTRACT, horizon)).moves())
    regret = float(regret_by_maps(CONTRACT.learner, reached))
    least = least_height(ftrl_tolerances(ftrl, 3, horizon).gamma, regret, horizon)
    assert separating_height(reached) >= least
    excess = 15 * 0.01 + 2 / horizon
    assert isclose(least_height(0.01, 0, horizon), -2 * excess)  # A is first to trail for good.
    assert isclose(least_height(0.01, 1, horizon), -6 - excess)  # C is.
    meets("the bound is over halfway from the profile to 0", least > -1 / 6)
