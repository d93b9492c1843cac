"""Properties of Appendix D."""

from fractions import Fraction

from hypothesis import strategies as st

from paretomenus.games.game import Game
from paretomenus.learners.informed.appendix_a import APPENDIX_A
from paretomenus.learners.informed.finite_horizon import finite_horizon_menu
from paretomenus.learners.informed.protocol import informed, play_game
from paretomenus.menus.menu import squared_hausdorff_distance
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.statements.appendix_d import (
    bound_on_limit_menus,
    by_horizon,
    limit_menus,
    tour_at_every_horizon,
)
from paretomenus_properties.harness import Draw, exact, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import regret_by_maps, swap_regret_by_maps, worth
from paretomenus_properties.oracles.simulation import (
    NO_REGRET,
    NO_SWAP_REGRET,
    miss,
)
from paretomenus_properties.strategies.games import (
    contested_games,
    distributions,
    profiles,
    regular_games,
)
from paretomenus_properties.strategies.menus import points_of
from paretomenus_properties.strategies.optimizers import behaviour, optimizers


@simulated("thm-D.1", cases=["two limit points"])
def each_subsequence_converges_to_an_asymptotic_menu(draw: Draw) -> None:
    game = Game([[0, 0], [0, 0]])
    algorithms = [draw(st.sampled_from(APPENDIX_A)) for _ in range(2)]
    limits, start = limit_menus(game, algorithms), draw(st.integers(2, 6))
    for horizon in (start, start + 1):
        finite, limit = (
            finite_horizon_menu(by_horizon(algorithms), game, horizon),
            limits[horizon % 2],
        )
        # They differ by one round's weight at most, and the simplex has diameter √2.
        assert squared_hausdorff_distance(finite, limit) <= Fraction(2, horizon**2)
        assert solver.answers(limit, draw(distributions(2)))
    meets("two limit points", squared_hausdorff_distance(*limits) > 0)


@simulated("lem-D.2")
def every_subsequence_respects_the_constraints(draw: Draw) -> None:
    game, no_swap_regret = draw(contested_games()), draw(st.booleans())
    guarantees = NO_SWAP_REGRET if no_swap_regret else NO_REGRET
    algorithm = informed(by_horizon([guarantee.learner for guarantee in guarantees]))
    half_spaces = bound_on_limit_menus(game, no_swap_regret).half_spaces
    optimizer = draw(optimizers(game, 1500))
    for horizon in (1500, 1501):
        profile = play_game(algorithm, game, behaviour(optimizer, horizon), horizon).profile
        allowed = guarantees[horizon % 2].per_round(game.n, horizon)
        assert all(worth(half_space, profile) >= -allowed for half_space in half_spaces)


@exact("lem-D.2", cases=["swap regret alone"], supporting=True)
def the_bounds_hold_just_the_profiles_without_that_regret(draw: Draw) -> None:
    game = draw(contested_games(2))
    profile = draw(points_of(no_regret_menu(game)) | profiles(game.shape))
    inside = [profile in bound_on_limit_menus(game, swaps) for swaps in (False, True)]
    regrets = regret_by_maps(game.learner, profile), swap_regret_by_maps(game.learner, profile)
    assert inside == [regret <= 0 for regret in regrets]
    meets("swap regret alone", inside == [True, False])


@simulated("cor-D.3", cases=["every radius is below 1"], share=0.1)
def every_subsequence_reaches_every_vertex(draw: Draw) -> None:
    game, horizons = draw(regular_games(2)), (100_000, 100_001)
    learner = by_horizon([guarantee.learner for guarantee in NO_SWAP_REGRET])
    bounds = [NO_SWAP_REGRET[horizon % 2].per_round(game.n, horizon) for horizon in horizons]
    tour = tour_at_every_horizon(game, bounds)
    assert all(miss(learner, game, s, horizon) <= s.radius for s in tour for horizon in horizons)
    meets("every radius is below 1", all(steering.radius < 1 for steering in tour))
