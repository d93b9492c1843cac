"""Properties of Section 5 and 5.1, and of Theorem E.3."""

from fractions import Fraction

import numpy as np
import z3
from hypothesis import strategies as st

from paretomenus.exact.linear import Matrix, negated, unit
from paretomenus.exact.numbers import as_matrix
from paretomenus.games.assumptions import broken_assumptions
from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.games.profiles import product
from paretomenus.games.values import zero_sum
from paretomenus.learners import FollowTheLeader
from paretomenus.learners.informed.protocol import Transcript
from paretomenus.learners.play import History, play
from paretomenus.learners.protocol import Array, LearnerFactory
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.mean_based.states import A, B, C
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.statements.section_2 import mean_based_violation
from paretomenus.statements.section_5 import (
    game_where_ftrl_is_dominated,
    route_along,
    trajectory_to_a_worst_point,
)
from paretomenus.statements.section_5_ftrl import ftrl_tolerances
from paretomenus_properties.harness import Draw, counterexample, exact, meets, simulated
from paretomenus_properties.oracles.brute_force import (
    l1_distance,
    maximisers,
    swap_regret_by_maps,
    worth,
)
from paretomenus_properties.oracles.simulation import ROUNDING, totals_before
from paretomenus_properties.oracles.trajectories import is_valid, profile_of
from paretomenus_properties.oracles.unknowns import AnyPerturbedContract
from paretomenus_properties.statements.section_4 import assert_dominated_by_a_menu
from paretomenus_properties.strategies.boundaries import tuned_ftrls
from paretomenus_properties.strategies.games import contested_games, perturbed_contracts
from paretomenus_properties.strategies.trajectories import trajectories

WORST_POINT = as_matrix([[0, "1/2", "1/6"], [0, 0, "1/3"]], "NB/2 + NC/6 + YC/3")


def profile_against(learner: LearnerFactory, game: Game, moves: Array) -> Matrix:
    responses = play(learner, moves @ np.array(game.learner, float)).strategies
    return Transcript(moves, responses).profile


@exact("thm-5.1")
def a_menu_dominates_that_of_ftrl_in_a_two_by_three_game() -> None:
    game, better = game_where_ftrl_is_dominated()
    assert game.shape == (2, 3) and broken_assumptions(game) == []
    assert_dominated_by_a_menu(mean_based_menu(game), better)


@counterexample("thm-5.1")
def raising_ya_a_little_makes_every_no_regret_menu_optimal() -> None:
    """Footnote 6. Every no-regret menu holds NA, so it has the minimum-value set of M_NSR."""
    for delta in (Fraction(1, 100), Fraction(1, 10**6)):
        at_n, at_y = CONTRACT.learner
        game = Game([at_n, (delta, *at_y[1:])])
        assert broken_assumptions(game) == []
        [worst] = maximisers(negated(game.learner), no_regret_menu(game).vertices)
        assert worst == product(unit(2, 0), unit(3, A))
        assert swap_regret_by_maps(game.learner, worst) == 0


@simulated("lem-5.2", cases=["the response changes, and the radius is below 1/4"], share=0.6)
def mean_based_learners_follow_a_trajectory(draw: Draw) -> None:
    game, horizon = draw(perturbed_contracts() | contested_games()), 100_000
    trajectory, ftrl = draw(trajectories(game, max_segments=4)), draw(tuned_ftrls())
    route = route_along(game, trajectory, horizon, ftrl_tolerances(ftrl, game.n, horizon).gamma)
    learner: LearnerFactory = FollowTheLeader if draw(st.booleans()) else ftrl
    reached = profile_against(learner, game, route.schedule.strategies)
    assert l1_distance(reached, profile_of(trajectory, game.n)) <= route.radius
    changes = len(set(trajectory.fingerprint)) > 1
    meets("the response changes, and the radius is below 1/4", changes and route.radius < 1 / 4)


@simulated("lem-5.2", cases=["some rounds are clear, and some are not"], share=0.4)
def the_radius_covers_the_worst_mean_based_learner(draw: Draw) -> None:
    """It gives γ to each action that trails, and everything to any other that does not."""
    game, horizon = draw(perturbed_contracts() | contested_games()), 2000
    trajectory, root = draw(trajectories(game, 3)), 1 / draw(st.sampled_from([8, 16, 32]))
    gamma = root**2
    route = route_along(game, trajectory, horizon, gamma)
    payoffs, intended = route.schedule.payoffs, np.eye(game.n)[route.schedule.responses]
    scores = totals_before(payoffs)
    rivals = np.where(intended, -np.inf, scores)
    clear = (scores * intended).sum(axis=1) - rivals.max(axis=1) >= gamma * horizon
    wavering = gamma + intended * (1 - game.n * gamma)
    worst = np.where(clear[:, np.newaxis], wavering, np.eye(game.n)[rivals.argmax(axis=1)])
    assert mean_based_violation(History(payoffs, worst), gamma) is None

    reached = Transcript(route.schedule.strategies, worst).profile
    assert l1_distance(reached, profile_of(trajectory, game.n)) <= route.radius
    # The radius must cover the schedule's error and this learner's loss. Ours is hardly larger.
    error = 2 * root + 2 * len(trajectory.segments) / horizon
    spare = route.radius - error - abs(worst - intended).sum() / horizon
    assert -ROUNDING <= spare <= 2 * (game.n - 1) * gamma * (1 - clear.mean()) + ROUNDING
    meets("some rounds are clear, and some are not", 0 < clear.mean() < 1)


def assert_reaches_a_worst_point_with_swap_regret(game: Game) -> Matrix:
    trajectory = trajectory_to_a_worst_point(game.learner)
    reached = profile_of(trajectory, game.n)
    assert is_valid(game.learner, trajectory)
    assert worth(game.learner, reached) == zero_sum(game).value
    assert mean_based_menu(game).minimum_value == zero_sum(game).value
    assert swap_regret_by_maps(game.learner, reached) >= Fraction(1, 24)
    return reached


@exact("thm-5.3")
def two_segments_hold_the_learner_to_zero_with_swap_regret() -> None:
    assert assert_reaches_a_worst_point_with_swap_regret(CONTRACT) == WORST_POINT
    assert worth(CONTRACT.learner, WORST_POINT) == 0
    assert swap_regret_by_maps(CONTRACT.learner, WORST_POINT) == Fraction(1, 12)


@exact("thm-E.3")
def so_they_do_in_drawn_games_of_the_family(draw: Draw) -> None:
    assert_reaches_a_worst_point_with_swap_regret(draw(perturbed_contracts()))


@exact("thm-E.3")
def the_two_segments_are_valid_on_the_whole_family() -> None:
    """Ending where A ties B is ending at the minimax mix, by Claim E.7."""
    family = AnyPerturbedContract()
    trajectory = trajectory_to_a_worst_point(family.u)
    first, second = trajectory.segments
    midway, at_end = (family.against(state) for state in trajectory.states[1:])
    regretted = family.against(second.displacement)
    assert family.always(
        z3.And(first.duration > 0, second.duration > 0, first.x[0] >= 0, first.x[1] >= 0),
        z3.And(midway[C] == midway[B], midway[B] >= midway[A]),
        z3.And(at_end[A] == at_end[B], at_end[B] >= at_end[C]),
        24 * (regretted[A] - regretted[B]) >= 1,
    )
