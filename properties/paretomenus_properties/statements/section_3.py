"""Properties of Section 3."""

from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from paretomenus.exact.linear import (
    combine_matrices,
    flatten,
    normalized,
    reshape,
    squared_distance,
    uniform,
    unit,
)
from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.games.profiles import product
from paretomenus.learners import Hedge
from paretomenus.learners.informed.appendix_a import APPENDIX_A
from paretomenus.learners.informed.blackwell import blackwell_bound
from paretomenus.learners.informed.finite_horizon import finite_horizon_menu
from paretomenus.learners.informed.handshake import Agreement, handshake_moves, learner_for
from paretomenus.learners.informed.protocol import Transcript, informed, play_game
from paretomenus.learners.play import play
from paretomenus.menus.intersection import cut_out
from paretomenus.menus.menu import Hull, hull
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.statements.section_3 import (
    algorithm_extended,
    algorithm_inside,
    best_response_parts,
    constraint_violations,
    menu_dominates,
    steering_to,
    tour_of_vertices,
    unanswerable_strategy,
    value_with_slack,
)
from paretomenus.statements.section_4 import with_best_profile
from paretomenus_properties.harness import Draw, counterexample, exact, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    is_better_at,
    learner_value,
    regret_by_maps,
    swap_regret_by_maps,
    worth,
)
from paretomenus_properties.oracles.simulation import (
    NO_REGRET,
    NO_SWAP_REGRET,
    finite_menu,
    miss,
)
from paretomenus_properties.strategies.games import (
    contested_games,
    distributions,
    games,
    payoff_matrices,
    perturbed_contracts,
    profiles,
    regular_games,
)
from paretomenus_properties.strategies.menus import (
    menus,
    minimal_menus,
    points_of,
    polytopes,
)
from paretomenus_properties.strategies.optimizers import Cycle, behaviour, cycles, optimizers


@simulated("lem-3.1", share=1)
def finite_values_close_in_on_the_value_of_the_menu(draw: Draw) -> None:
    game, u = draw(games(2, 2)), draw(payoff_matrices((2, 2)))
    algorithm, horizon = draw(st.sampled_from(APPENDIX_A)), draw(st.sampled_from([7, 24]))
    limit = algorithm.asymptotic_menu(game)
    # The finite menu differs from its limit by one round, which moves any payoff by at most 2/T.
    shift = Fraction(2, horizon)
    finite = value_with_slack(finite_menu(algorithm, game, horizon), u, 2 * shift)
    assert (
        learner_value(limit, u) - shift <= finite <= value_with_slack(limit, u, 4 * shift) + shift
    )

    # As ε → 0 the slack stops mattering: ε buys at most ε/gap of weight on the other vertices.
    scores = sorted({worth(u, vertex) for vertex in limit.vertices})
    gap, slack = scores[-1] - scores[-2] if scores[1:] else 1, Fraction(1, 10**6)
    assert 0 <= value_with_slack(limit, u, slack) - learner_value(limit, u) <= 2 * slack / gap


@exact("def-3.2", cases=["dominates", "does not dominate"])
def dominance_agrees_with_its_definition_over_all_payoffs(draw: Draw) -> None:
    game = draw(games())
    second = draw(polytopes(game) | menus(game))
    first = draw(polytopes(game) | menus(game) | st.just(with_best_profile(second)))
    witness = menu_dominates(first, second)
    assert (witness is not None) == solver.dominates(first, second)
    assert menu_dominates(second, second) is None
    meets("does not dominate", witness is None)
    if witness is not None:
        meets("dominates")
        assert is_better_at(first, second, witness)


@counterexample("def-3.2")
def the_printed_inequalities_contradict_lemma_4_2() -> None:
    """As printed, M′ dominates M when M gives more. Adding φ⁺ would then make a menu worse."""
    always_a = hull(CONTRACT, [product(unit(2, i), unit(3, 0)) for i in range(2)])
    assert solver.dominates(with_best_profile(always_a), always_a)
    assert not solver.is_ever_better(always_a, with_best_profile(always_a))


@exact("thm-3.3", cases=["a menu", "fails at a pure x", "fails only at a mixed x"])
def the_condition_is_decided(draw: Draw) -> None:
    game = draw(games((2, 3), (2, 3)))
    pure = [unit(game.m, i) for i in range(game.m)]
    one_answer_each = st.tuples(*(distributions(game.n).map(partial(product, x)) for x in pure))
    polytope = draw(menus(game) | polytopes(game) | one_answer_each.map(partial(Hull, game)))
    x = unanswerable_strategy(polytope)
    if x is None:
        meets("a menu")
        tried = [*pure, uniform(game.m), draw(distributions(game.m))]
        assert all(solver.answers(polytope, each) for each in tried)
    else:
        only_mixed = all(solver.answers(polytope, each) for each in pure)
        meets("fails only at a mixed x" if only_mixed else "fails at a pure x")
        assert sum(x) == 1 and min(x) >= 0
        assert not solver.answers(polytope, x)


@simulated("thm-3.3", share=0.15)
def a_polytope_that_meets_the_condition_has_an_algorithm(draw: Draw) -> None:
    game, horizon = draw(games(2, (2, 3))), 2500
    menu = draw(menus(game))
    algorithm = learner_for(menu)
    for vertex in menu.vertices:
        reached = play_game(algorithm, game, handshake_moves(game, vertex, horizon)).profile
        error = Agreement(game.m, game.n, horizon).error
        assert squared_distance(flatten(reached), flatten(vertex)) <= error**2


@counterexample("thm-3.3")
@counterexample("lem-3.5")
def with_one_optimizer_action_every_menu_is_a_point() -> None:
    """The whole simplex meets the condition, and contains a menu, but there is one transcript."""
    game = Game([[1, 0]])
    simplex = hull(game, [[[1, 0]], [[0, 1]]])
    assert unanswerable_strategy(simplex) is None and len(simplex.vertices) == 2
    for algorithm in (informed(Hedge), algorithm_inside(simplex)):
        menu = finite_horizon_menu(algorithm, game, 10)
        assert menu.complete and len(menu.vertices) == 1


@simulated("lem-3.4", cases=["the menu is not everything"])
def blackwell_stays_near_the_polytope(draw: Draw) -> None:
    game, horizon = draw(games((2, 3), (2, 3))), 400
    polytope = draw(minimal_menus(game) | menus(game))
    optimizer = behaviour(draw(optimizers(game, horizon)), horizon)
    profile = play_game(algorithm_inside(polytope), game, optimizer, horizon).profile
    meets(
        "the menu is not everything",
        not solver.holds(polytope, reshape(uniform(game.m * game.n), game.n)),
    )
    nearest = polytope.nearest(profile)
    assert solver.holds(polytope, nearest)
    assert squared_distance(flatten(profile), flatten(nearest)) <= blackwell_bound(horizon) ** 2


@simulated("lem-3.5", cases=["the request is in the menu", "the request is far outside"])
def the_handshake_grants_the_larger_menu_and_no_more(draw: Draw) -> None:
    game, horizon = draw(games(2, 2)), 1600
    inner = draw(minimal_menus(game))
    larger = Hull(game, [*inner.vertices, draw(profiles(game.shape))])
    algorithm = algorithm_extended(algorithm_inside(inner), larger)
    error = Agreement(game.m, game.n, horizon).error

    target = draw(points_of(larger) | profiles(game.shape))
    moves = handshake_moves(game, target, horizon)
    if meets("the request is in the menu", solver.holds(larger, target)):
        reached = play_game(algorithm, game, moves).profile
        assert squared_distance(flatten(reached), flatten(target)) <= error**2

    leeway = error + blackwell_bound(horizon)
    meets("the request is far outside", larger.squared_distance(target) > leeway**2)
    defection = draw(st.sampled_from([horizon, horizon // 2, 3]))
    later = behaviour(draw(optimizers(game, horizon)), horizon)
    played = play_game(
        algorithm, game, lambda t, y: moves[t] if t < defection else later(t, y), horizon
    )
    assert larger.squared_distance(played.profile) <= leeway**2


@exact("thm-3.6", cases=["swap regret exceeds regret"])
def the_violation_of_the_constraints_is_the_average_regret(draw: Draw) -> None:
    game = draw(games() | contested_games())
    rounds = draw(
        st.lists(st.tuples(distributions(game.m), distributions(game.n)), min_size=2, max_size=4)
    )
    profile = combine_matrices(uniform(len(rounds)), [product(x, y) for x, y in rounds])
    external, swap = constraint_violations(game.learner, profile)
    assert external == regret_by_maps(game.learner, profile)
    assert swap == swap_regret_by_maps(game.learner, profile)
    assert (profile in no_regret_menu(game)) == (external <= 0)
    assert (profile in no_swap_regret_menu(game)) == (swap == 0)
    meets("swap regret exceeds regret", swap > external)


@simulated("thm-3.6")
def learners_stay_within_their_bounds_of_the_two_menus(draw: Draw) -> None:
    game, horizon = draw(contested_games()), 1500
    optimizer = behaviour(draw(optimizers(game, horizon)), horizon)
    for kind, guarantees in enumerate((NO_REGRET, NO_SWAP_REGRET)):
        guarantee = draw(st.sampled_from(guarantees))
        profile = play_game(informed(guarantee.learner), game, optimizer, horizon).profile
        violation = constraint_violations(game.learner, profile)[kind]
        assert violation <= guarantee.per_round(game.n, horizon)


@exact("lem-3.7", cases=["several actions are played"])
def no_swap_regret_profiles_are_averages_of_best_responses(draw: Draw) -> None:
    game = draw(games() | contested_games())
    menu = no_swap_regret_menu(game)
    by_inequalities = cut_out(game, menu.half_spaces)
    assert sorted(by_inequalities.vertices) == sorted(menu.vertices)
    assert all(swap_regret_by_maps(game.learner, vertex) == 0 for vertex in menu.vertices)

    profile = draw(points_of(by_inequalities))
    parts = best_response_parts(profile)
    products = [product(x, unit(game.n, j)) for _, x, j in parts]
    assert combine_matrices([weight for weight, _, _ in parts], products) == profile
    assert all(sum(x) == 1 for _, x, _ in parts)
    assert all(regret_by_maps(game.learner, each) == 0 for each in products)
    meets("several actions are played", len(parts) > 1)


@simulated("lem-3.8", cases=["the radius is below 1/2"])
def any_no_regret_learner_can_be_steered_to_a_vertex(draw: Draw) -> None:
    game, horizon = draw(regular_games() | contested_games()), 300_000
    guarantee = draw(st.sampled_from(NO_REGRET + NO_SWAP_REGRET))
    vertex = draw(st.sampled_from(list(no_swap_regret_menu(game).vertices)))
    steering = steering_to(game, vertex, guarantee.per_round(game.n, horizon))
    assert miss(guarantee.learner, game, steering, horizon) <= steering.radius
    meets("the radius is below 1/2", steering.radius < 0.5)


@simulated("thm-3.9")
def no_optimizer_leads_a_no_swap_regret_learner_out_of_the_menu(draw: Draw) -> None:
    game, horizon = draw(contested_games() | perturbed_contracts()), 100_000
    guarantee, cycle = draw(st.sampled_from(NO_SWAP_REGRET)), draw(cycles(game, horizon))
    played = play(guarantee.learner, cycle.payoffs(game, horizon)).strategies
    profile = Transcript(cycle.moves(horizon), played).profile
    assert swap_regret_by_maps(game.learner, profile) <= guarantee.per_round(game.n, horizon)


@simulated("thm-3.6")
@simulated("thm-3.9")
@simulated("lem-D.2")
def the_play_that_leads_hedge_out_of_the_menu_does_not_lead_them() -> None:
    """Drawn optimizers seldom tell the two kinds of learner apart. In game (4) this one does."""
    for horizon in 50_000, 50_001:
        lure = Cycle((normalized([Fraction(3), Fraction(7)]), unit(2, 0)), stay=horizon // 2 + 1)
        allowed = [guarantee.per_round(3, horizon) for guarantee in NO_SWAP_REGRET]
        learners = Hedge, *(guarantee.learner for guarantee in NO_SWAP_REGRET)
        of_hedge, *of_others = (
            play(learner, lure.payoffs(CONTRACT, horizon)).swap_regret / horizon
            for learner in learners
        )
        assert all(
            found <= bound < of_hedge for found, bound in zip(of_others, allowed, strict=True)
        )


@simulated("thm-3.9", cases=["every radius is below 1"], share=0.1)
def an_optimizer_can_lead_it_to_every_vertex(draw: Draw) -> None:
    game, horizon = draw(regular_games()), 100_000
    guarantee = draw(st.sampled_from(NO_SWAP_REGRET))
    tour = tour_of_vertices(game, guarantee.per_round(game.n, horizon))
    by_inequalities = cut_out(game, no_swap_regret_menu(game).half_spaces)
    assert {steering.target for steering in tour} == set(by_inequalities.vertices)
    assert all(miss(guarantee.learner, game, s, horizon) <= s.radius for s in tour)
    meets("every radius is below 1", all(steering.radius < 1 for steering in tour))
