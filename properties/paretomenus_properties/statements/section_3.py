"""Properties of Section 3."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import isclose, isqrt, sqrt

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact import linear
from paretomenus.exact.linear import Matrix
from paretomenus.games.assumptions import best_profiles
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profiles import optimizer_marginal, product
from paretomenus.learners import Hedge
from paretomenus.learners.informed.appendix_a import APPENDIX_A, Example, GrimTrigger
from paretomenus.learners.informed.blackwell import Blackwell, blackwell_bound
from paretomenus.learners.informed.handshake import Agreement, Handshake
from paretomenus.learners.protocol import LearnerFactory
from paretomenus.menus.dominance import (
    better_along,
    better_at_some_vertices,
    guess_better_at,
    separating_payoff,
)
from paretomenus.menus.menu import Hull
from paretomenus.playing.history import History
from paretomenus.playing.play import Optimizer
from paretomenus.statements import section_3 as paper
from paretomenus.statements.registry import ROUNDING
from paretomenus.statements.section_4 import with_best_profile
from paretomenus.support.arrays import Floats
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.bounds import vanishes
from paretomenus_properties.harness import Draw, control, counterexample, exact, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    is_better_at,
    l1_distance,
    learner_value,
    maximisers,
    regret_by_maps,
    swap_regret_by_maps,
    worth,
)
from paretomenus_properties.oracles.limits import (
    assert_regret_vanishes,
    assert_vertices_are_reached,
)
from paretomenus_properties.oracles.requests import (
    Bystander,
    in_cells,
    is_granted,
    rounded,
    spelled_out,
)
from paretomenus_properties.oracles.simulation import (
    NO_REGRET,
    NO_SWAP_REGRET,
    Guarantee,
    farthest_constant_play,
    finite_menu,
    regret_per_round,
    run_against,
)
from paretomenus_properties.statements.appendix_a import Trigger, triggers
from paretomenus_properties.strategies.games import (
    LARGE,
    SIZES,
    contested_games,
    distributions,
    games,
    games_to_six,
    payoff_matrices,
    perturbed_contracts,
    profiles,
    regular_games_to_six,
    slim_games,
    slim_regular_games,
    stretched,
)
from paretomenus_properties.strategies.menus import (
    menus,
    minimal_menus,
    points_of,
    polytopes,
    shaved,
    widened,
)
from paretomenus_properties.strategies.optimizers import (
    LURE,
    Greedy,
    Rota,
    optimizers_at_any_horizon,
    rotas,
)

RELATIONS = {
    (True, False): "dominates",
    (False, True): "dominated",
    (False, False): "equal",
    (True, True): "incomparable",
}


def assert_values_converge(
    game: Game,
    u: Matrix,
    algorithm: type[Example],
    value: Callable[[Menu, Menu, Matrix, Fraction], Fraction],
) -> None:
    """The finite menu is within one round, 2/T, of its limit, and the optimizer's slack is 8/T.

    Giving up ε of its best payoff can raise the learner's by at most `price` · ε.
    """
    limit = algorithm.asymptotic_menu(game)
    best, exact_value = max(worth(u, v) for v in limit.vertices), learner_value(limit, u)
    trades = [(worth(game.learner, v) - exact_value, best - worth(u, v)) for v in limit.vertices]
    price = max([Fraction(0), *(gain / loss for gain, loss in trades if loss)])
    finite: Callable[[Game, int], Menu]
    finite, horizons = partial(finite_menu, algorithm), (11, 111)
    if issubclass(algorithm, Trigger):  # Its menus have a formula, so a long horizon is free.
        finite, horizons = algorithm.finite_menu, (1000, 100_000)
    errors = {}
    for horizon in horizons:
        one_round = Fraction(2, horizon)
        earned = value(finite(game, horizon), limit, u, one_round)
        errors[horizon] = abs(earned - exact_value), one_round * (1 + 4 * price)
    farthest = max(abs(entry - exact_value) for entry in linear.flatten(game.learner))
    vanishes("error in the learner's value", errors, largest=farthest)


@simulated("lem-3.1", cases=["the optimizer is indifferent"], share=1)
def finite_values_close_in_on_the_value_of_the_menu(draw: Draw) -> None:
    game, u = draw(games(2, 2)), draw(payoff_matrices((2, 2)))
    algorithm = draw(st.sampled_from(APPENDIX_A))
    assert_values_converge(game, u, algorithm, paper.finite_value)
    meets("the optimizer is indifferent", len(maximisers(u, algorithm.limit)) > 1)


@simulated("lem-3.1", cases=SIZES, share=0.3)
def so_do_those_of_triggers_in_larger_games(draw: Draw) -> None:
    game = draw(games_to_six(m=(2, 3)) | games_to_six(n=2))
    u = draw(payoff_matrices(game.shape))
    assert_values_converge(game, u, draw(triggers(game)), paper.finite_value)


@control("lem-3.1")
def an_optimizer_that_breaks_ties_against_the_learner_is_caught(draw: Draw) -> None:
    def value(finite: Menu, limit: Menu, u: Matrix, distance: Fraction) -> Fraction:
        return worth(game.learner, finite.maximize(u, linear.negated(game.learner)))

    game, u = draw(games(2, 2)), draw(payoff_matrices((2, 2)))
    assert_values_converge(game, u, draw(st.sampled_from(APPENDIX_A)), value)


@exact("def-3.2", cases=["dominates", "does not dominate", LARGE], share=0.8)
def dominance_agrees_with_its_definition_over_all_payoffs(draw: Draw) -> None:
    game = draw(games() | slim_games())
    second = draw(polytopes(game) | menus(game))
    first = draw(polytopes(game) | menus(game) | st.just(with_best_profile(second)))
    witness = paper.menu_dominates(first, second)
    assert (witness is not None) == solver.dominates(first, second)
    assert paper.menu_dominates(second, second) is None
    meets("does not dominate", witness is None)
    if witness is not None:
        meets("dominates")
        assert is_better_at(first, second, witness)


@counterexample("def-3.2")
def the_printed_inequalities_contradict_lemma_4_2() -> None:
    """As printed, M′ dominates M when M gives more. Adding φ⁺ would then make a menu worse."""
    always_a = pm.hull(CONTRACT, [product(linear.unit(2, i), linear.unit(3, 0)) for i in range(2)])
    assert solver.dominates(with_best_profile(always_a), always_a)
    assert not solver.is_ever_better(always_a, with_best_profile(always_a))


def assert_are_compared_rightly(first: Menu, second: Menu) -> str:
    """The last resort of the search must also decide alone."""
    comparison, verdicts = pm.compare(first, second), []
    for witness, better, worse in (
        (comparison.first_better_at, first, second),
        (comparison.second_better_at, second, first),
    ):
        verdicts.append(solver.is_ever_better(better, worse))
        for u in (witness, better_at_some_vertices(better, worse)):
            assert (u is not None) == verdicts[-1] and (u is None or is_better_at(better, worse, u))
        assert witness is None or max(map(abs, linear.flatten(witness))) <= 1
    assert comparison.relation == RELATIONS[verdicts[0], verdicts[1]] and comparison.complete
    assert (paper.menu_dominates(second, first) is not None) == (verdicts == [False, True])
    return comparison.relation


def bulging(draw: Draw, menu: Menu) -> Hull:
    """The menu with one more profile, which is barely outside it if at all."""
    step = Fraction(1, draw(st.sampled_from([10**3, 10**15])))
    ends = draw(points_of(menu)), draw(profiles(menu.game.shape))
    return Hull(menu.game, [*menu.vertices, linear.combine_matrices([1 - step, step], ends)])


@exact("def-3.2", cases=["one dominates"], share=0.4)
def menus_that_barely_differ_are_told_apart(draw: Draw) -> None:
    """Guessed payoffs seldom help here."""
    game = draw(games(2, (2, 3)))
    menu = draw(polytopes(game) | menus(game))
    larger = bulging(draw, menu)
    relations = {assert_are_compared_rightly(menu, larger), pm.compare(larger, menu).relation}
    assert relations in ({"dominates", "dominated"}, {"equal"}, {"incomparable"})
    meets("one dominates", len(relations) == 2)


@exact("def-3.2", cases=["only the exhaustive search finds the gain", LARGE], share=0.4)
def a_small_loss_is_found_behind_a_large_gain(draw: Draw) -> None:
    """The plainest difference, φ⁺, favours the larger menu. Its bulge may favour the smaller."""
    game = draw(st.just(CONTRACT) | slim_games())
    menu = draw(polytopes(game) | minimal_menus(game))
    larger = Hull(game, [*best_profiles(game), *bulging(draw, menu).points])
    relation = assert_are_compared_rightly(menu, larger)
    if relation == "incomparable" and not guess_better_at(menu, larger):
        plainest = separating_payoff(menu, larger)
        assert plainest is not None
        meets("only the exhaustive search finds the gain", not better_along(menu, larger, plainest))


@exact(
    "thm-3.3", cases=["a menu", "fails at a pure x", "fails only at a mixed x", *SIZES], share=0.8
)
def the_condition_is_decided(draw: Draw) -> None:
    game = draw(slim_games())
    pure = [linear.unit(game.m, i) for i in range(game.m)]
    one_answer_each = st.tuples(*(distributions(game.n).map(partial(product, x)) for x in pure))
    polytope = draw(menus(game) | polytopes(game) | one_answer_each.map(partial(Hull, game)))
    x = paper.unanswerable_strategy(polytope)
    if x is None:
        meets("a menu")
        tried = [*pure, linear.uniform(game.m), draw(distributions(game.m))]
        assert all(solver.answers(polytope, each) for each in tried)
    else:
        only_mixed = all(solver.answers(polytope, each) for each in pure)
        meets("fails only at a mixed x" if only_mixed else "fails at a pure x")
        assert sum(x) == 1 and min(x) >= 0
        assert not solver.answers(polytope, x)


@exact("thm-3.3", cases=["a mixed x is lost", LARGE], share=0.3)
def a_sliver_off_a_minimal_menu_is_missed(draw: Draw) -> None:
    """It is M_NSR of other payoffs, so the shortcuts for menus without regret seldom apply."""
    pretended = draw(slim_regular_games())
    menu = Hull(draw(games(*pretended.shape)), pm.no_swap_regret_menu(pretended).vertices)
    assert paper.unanswerable_strategy(menu) is None
    smaller = shaved(menu, draw(st.sampled_from(menu.vertices[::-1])), Fraction(1, 10**12))
    x = paper.unanswerable_strategy(smaller)
    assert x is not None and not solver.answers(smaller, x)
    meets("a mixed x is lost", max(x) < 1)


def handshake_error(game: Game, horizon: int) -> float:
    """Each cell is rounded to 1/C. The signal and a part cycle are lost, at √2 for each round."""
    period, cells = isqrt(horizon) + 1, game.m * game.n
    digits = len(np.base_repr(period, game.m))
    return sqrt(cells) / period + sqrt(2) * (cells * digits + period) / horizon


def assert_is_granted(
    polytope: Menu, vertex: Matrix, play: Callable[[Menu, Matrix, int], History]
) -> None:
    game, misses = polytope.game, {}
    for horizon in 400, 6000:
        run = play(polytope, vertex, horizon)
        miss = np.linalg.norm(np.array(run.profile, float) - np.array(vertex, float))
        misses[horizon] = miss, handshake_error(game, horizon)
        assert isclose(Agreement(*game.shape, horizon).error, misses[horizon][1])
    largest = farthest_constant_play(Hull(game, [vertex]), run.moves)
    vanishes("distance to the vertex asked for", misses, largest=largest)


@simulated("thm-3.3", cases=SIZES, share=0.15)
def a_polytope_that_meets_the_condition_has_an_algorithm(draw: Draw) -> None:
    polytope = draw(menus(draw(slim_games())))
    vertex = draw(st.sampled_from(list(polytope.vertices)))
    assert_is_granted(polytope, vertex, paper.play_on_request)


@control("thm-3.3")
def an_algorithm_that_shaves_a_twentieth_off_the_vertex_does_not_reach_it() -> None:
    def play(polytope: Menu, vertex: Matrix, horizon: int) -> History:
        smaller, game = shaved(polytope, vertex, Fraction(1, 20)), polytope.game
        algorithm = partial(Handshake, menu=smaller, fallback=partial(Blackwell, menu=polytope))
        return pm.play_game(algorithm, game, pm.handshake_moves(game, vertex, horizon))

    polytope = GrimTrigger.asymptotic_menu(Game([[0, 0], [0, 0]]))
    assert_is_granted(polytope, polytope.points[0], play)


@counterexample("thm-3.3")
@counterexample("lem-3.5")
def with_one_optimizer_action_every_menu_is_a_point() -> None:
    """The whole simplex meets the condition, and contains a menu, but there is one transcript."""
    game = Game([[1, 0]])
    simplex = pm.hull(game, [[[1, 0]], [[0, 1]]])
    assert pm.feasibility(simplex).feasible and len(simplex.vertices) == 2
    for algorithm in (pm.informed(Hedge), partial(Blackwell, menu=simplex)):
        menu = pm.finite_horizon_menu(algorithm, game, 10)
        assert menu.complete and len(menu.vertices) == 1


@exact("thm-3.3")
def an_answer_may_have_to_vary_with_x() -> None:
    """In the symmetric profiles only y = x answers x. A cut then asks (x₀ − 1/3)² ≥ 10⁻⁶."""
    game, symmetric = Game([[0, 0], [0, 0]]), [[[0, 1], [-1, 0]], [[0, -1], [1, 0]]]
    assert pm.feasibility(pm.cut_out(game, symmetric)).feasible is True
    assert pm.feasibility(pm.cut_out(game, symmetric), seconds=0).feasible is None
    rest = Fraction(1, 9) - Fraction(1, 10**6)
    cut = [[Fraction(1, 3) + rest, Fraction(-2, 3) + rest], [rest, rest]]
    # On a tree with one more decision, which is forced, the same cut can use its sequence.
    tree = Game([[0] * 3] * 2, spaces=(Simplex(2), StrategyPolytope((0, 0), (2, 1))))
    cuts = [[[*map(Fraction, row), Fraction(0)] for row in h] for h in symmetric]
    cuts.append([[a - rest, b - rest, rest] for a, b in cut])
    for menu in pm.cut_out(game, [*symmetric, cut]), pm.cut_out(tree, cuts):
        verdict = pm.feasibility(menu)
        assert verdict.feasible is False and verdict.offending_x is not None
        assert abs(verdict.offending_x[0] - Fraction(1, 3)) < Fraction(1, 1000)


def assert_steps_towards(polytope: Menu, run: History, t: int) -> float:
    """After t rounds, the next y keeps every x ⊗ y behind the supporting plane.

    That step gives the bound at every horizon. Return the distance, which may be however small.
    """
    profile = History(run.payoffs[:t], run.strategies[:t], run.moves[:t]).profile
    nearest = polytope.nearest(profile)
    outwards = np.array(list(map(linear.difference, profile, nearest)), float)
    if (distance := float(np.linalg.norm(outwards))) > ROUNDING:
        heights = (outwards - np.vdot(outwards, np.array(nearest, float))) / distance
        assert (heights @ run.strategies[t]).max() <= 1e-5, f"round {t + 1} may pass the plane"
    return distance


def check_the_approach(draw: Draw, play: Callable[[Menu, Optimizer, int], History]) -> None:
    game = draw(slim_games())
    polytope = draw(minimal_menus(game) if draw(st.integers(0, 2)) < 2 else menus(game))
    optimizer, distances = draw(optimizers_at_any_horizon(game)), {}
    for horizon in 60, 600:
        run = play(polytope, optimizer.at(horizon), horizon)
        distances[horizon] = sqrt(polytope.squared_distance(run.profile)), sqrt(2 / horizon)
        assert isclose(blackwell_bound(horizon), distances[horizon][1])
    for t in draw(st.integers(1, horizon - 1)), horizon - 2, horizon - 1:
        meets("it is outside by under 0.01", 1e-6 < assert_steps_towards(polytope, run, t) < 0.01)
    vanishes("distance to the set", distances, largest=farthest_constant_play(polytope, run.moves))


@simulated("lem-3.4", cases=["it is outside by under 0.01", LARGE], share=0.2)
def blackwell_stays_near_the_polytope(draw: Draw) -> None:
    check_the_approach(draw, paper.play_near_polytope)


@control("lem-3.4")
def approaching_a_set_that_is_wider_by_a_hundredth_is_caught(draw: Draw) -> None:
    def play(polytope: Menu, optimizer: Optimizer, horizon: int) -> History:
        algorithm = partial(Blackwell, menu=widened(polytope, Fraction(1, 100)))
        return pm.play_game(algorithm, polytope.game, optimizer, horizon)

    check_the_approach(draw, play)


@simulated("lem-3.5", share=0.08)
def the_handshake_grants_the_larger_menu_and_no_more(draw: Draw) -> None:
    """The optimizer keeps to a request, breaks it off half way, or asks for a profile outside."""
    game = draw(games(2, 2))
    inner, later = draw(minimal_menus(game)), draw(optimizers_at_any_horizon(game))
    cells = pure_profiles_outside(inner)
    added = linear.combine_matrices(linear.uniform(2), [cells[0], draw(profiles(game.shape))])
    larger = Hull(game, [*inner.vertices, added])
    false = max(cells, key=larger.squared_distance)
    distances = {}
    for horizon in 200, 2000:
        runs = []
        for target, kept in (added, horizon), (added, horizon // 2), (false, horizon):
            moves = pm.handshake_moves(game, target, horizon)[:kept]
            optimizer = partial(in_turn, moves, later.at(horizon))
            runs.append(paper.play_in_larger_set(inner, larger, target, optimizer, horizon))
        error, squares = (
            handshake_error(game, horizon),
            [larger.squared_distance(run.profile) for run in runs],
        )
        distances[horizon] = sqrt(max(squares)), error + sqrt(2 / horizon)
        assert paper.squared_miss(runs[0].profile, added) <= error**2
    largest = max(farthest_constant_play(larger, run.moves) for run in runs)
    vanishes("distance to the larger set", distances, largest=largest)


def pure_profiles_outside(minimal: Menu) -> list[Matrix]:
    """A pure profile is a vertex of any polytope that holds it."""
    m, n = minimal.game.shape
    cells = (product(linear.unit(m, i), linear.unit(n, j)) for i in range(m) for j in range(n))
    return [cell for cell in cells if cell not in minimal.vertices]


def in_turn(moves: Floats, later: Optimizer, t: int, y: Floats) -> ArrayLike:
    return moves[t] if t < len(moves) else later(t, y)


def check_which_requests_are_granted(draw: Draw, offered: Callable[[Menu], Menu]) -> None:
    """Only the signal is played, so the horizons can be long. Requests lie close to a vertex."""
    game = draw(slim_games())
    menu = draw(minimal_menus(game))
    vertex, cell = (
        draw(st.sampled_from(each)) for each in (menu.vertices, pure_profiles_outside(menu))
    )
    rounds_off = draw(st.sampled_from([20, 0, 1, 2, 3, 4, 6]))
    accepted, distances = offered(menu), {}
    for horizon in 10**4, 10**8:
        period = isqrt(horizon) + 1
        step = Fraction(rounds_off, 2 * period)
        counts = rounded(linear.combine_matrices([1 - step, step], [vertex, cell]), period)
        fallbacks: list[object] = []
        learner = Handshake(game, horizon, accepted, partial(Bystander, fallbacks))
        words = in_cells(game, counts)
        for move in spelled_out(game, words, period):
            learner.observe(move)
        granted = meets("granted", not fallbacks)
        meets("refused", not granted)
        assert granted == is_granted(menu, words, period), "the request is judged wrongly"
        asked = linear.reshape([Fraction(count, period) for count in counts], game.n)
        distance = sqrt(menu.squared_distance(asked)) if granted else 0
        distances[horizon] = distance, sqrt(game.m * game.n) / period
    largest = farthest_constant_play(menu, np.eye(game.m))
    vanishes("distance from a granted request to the set", distances, largest=largest)


@simulated("lem-3.5", cases=["granted", "refused", LARGE], share=0.6)
def a_request_is_granted_just_when_it_is_within_one_round_of_the_set(draw: Draw) -> None:
    check_which_requests_are_granted(draw, lambda menu: menu)


@control("lem-3.5")
def granting_requests_within_a_thousandth_is_caught(draw: Draw) -> None:
    check_which_requests_are_granted(draw, partial(widened, share=Fraction(1, 1000)))


@exact("thm-3.6", cases=["swap regret exceeds regret", LARGE])
def the_violation_of_the_constraints_is_the_average_regret(draw: Draw) -> None:
    """The statement tries all nⁿ maps, so the learner has at most four actions."""
    game = draw(games() if draw(st.integers(0, 3)) == 0 else games_to_six(n=(3, 4)))
    u, rounds = game.learner, st.tuples(distributions(game.m), distributions(game.n))
    profile = paper.profile_of_play(u, draw(st.lists(rounds, min_size=2, max_size=4)))
    external, swap = regret_by_maps(u, profile), swap_regret_by_maps(u, profile)
    assert (pm.regret(u, profile), pm.swap_regret(u, profile)) == (external, swap)
    assert (profile in pm.no_regret_menu(game)) == (external <= 0)
    assert (profile in pm.no_swap_regret_menu(game)) == (swap == 0)
    meets("swap regret exceeds regret", swap > external)


def assert_stays_near_its_menu(
    game: Game, guarantee: Guarantee, swaps: bool, optimizer: Rota | Greedy
) -> None:
    """An optimizer that adapts is played round by round, and so for less long."""
    if isinstance(optimizer, Greedy):
        algorithm = pm.informed(guarantee.learner)
        runs = {T: pm.play_game(algorithm, game, optimizer, T) for T in (200, 2000)}
    else:
        runs = {T: run_against(guarantee.learner, game, optimizer.moves(T)) for T in (2000, 50_000)}
    assert_regret_vanishes(runs, guarantee.bound, swaps)
    for run in runs.values():
        violation = (pm.swap_regret if swaps else pm.regret)(game.learner, run.profile)
        assert abs(violation - regret_per_round(run.payoffs, run.strategies, swaps)) <= ROUNDING


@simulated("thm-3.6", cases=["the optimizer adapts", *SIZES])
def learners_stay_within_their_bounds_of_the_two_menus(draw: Draw) -> None:
    game = stretched(draw(games_to_six()))
    optimizer = draw(optimizers_at_any_horizon(game))
    for swaps, guarantees in (False, NO_REGRET), (True, NO_SWAP_REGRET):
        assert_stays_near_its_menu(game, draw(st.sampled_from(guarantees)), swaps, optimizer)
    meets("the optimizer adapts", isinstance(optimizer, Greedy))


@control("thm-3.6")
def hedge_at_a_third_of_its_rate_strays_from_the_no_regret_menu(draw: Draw) -> None:
    slow = replace(NO_REGRET[0], learner=lambda n, T: Hedge(n, T, Hedge(n, T).rate / 3))
    game = stretched(draw(games_to_six()))
    assert_stays_near_its_menu(game, slow, False, draw(rotas(game)))


@exact("lem-3.7", cases=["several actions are played", *SIZES], share=0.6)
def no_swap_regret_profiles_are_averages_of_best_responses(draw: Draw) -> None:
    game = draw(games() if draw(st.integers(0, 5)) == 0 else games_to_six())
    menu = pm.no_swap_regret_menu(game)
    by_inequalities = pm.cut_out(game, menu.half_spaces)
    assert sorted(by_inequalities.vertices) == sorted(menu.vertices)
    assert all(swap_regret_by_maps(game.learner, vertex) == 0 for vertex in menu.vertices)

    ends = draw(points_of(by_inequalities)), menu.maximize(draw(payoff_matrices(game.shape)))
    parts = paper.best_response_parts(
        game.learner, linear.combine_matrices(linear.uniform(2), ends)
    )
    for _, x, j in parts:
        assert sum(x) == 1 and regret_by_maps(game.learner, product(x, linear.unit(game.n, j))) == 0
    meets("several actions are played", len(parts) > 1)


STEERING_HORIZONS = 10_000, 200_000
"""The radius shrinks as the fourth root of T, so halving it takes 16 times as long."""


def without_the_step(
    tour: paper.Tour, learner: LearnerFactory, game: Game, horizon: int
) -> paper.Tour:
    """The optimizer repeats each vertex's own x, against which two actions may tie."""
    ways = (replace(way, x=optimizer_marginal(way.target)) for way in tour)
    return {way: way.profile_after(way.run(learner, game, horizon)) for way in ways}


def check_the_steering(draw: Draw, steps: bool) -> None:
    game = stretched(draw(regular_games_to_six()))
    guarantee = draw(st.sampled_from(NO_REGRET + NO_SWAP_REGRET))
    vertices, tours = pm.no_swap_regret_menu(game).vertices, {}
    vertex = vertices[draw(st.integers(0, len(vertices) - 1))]
    for horizon in STEERING_HORIZONS:
        bound = guarantee.per_round(game.n, horizon)
        tour = paper.steered_to_vertex(game, guarantee.learner, vertex, bound, horizon)
        tours[horizon] = tour if steps else without_the_step(tour, guarantee.learner, game, horizon)
    assert_vertices_are_reached(tours)

    # The radius is loose for these learners, so the two steps that give it are checked as well.
    [(way, reached)] = tours[horizon].items()
    earned = linear.combine(way.x, game.learner)
    j = linear.transpose(vertex).index(optimizer_marginal(vertex))
    lead = min(earned[j] - other for k, other in enumerate(earned) if k != j)
    assert lead > 0 and np.allclose(reached.sum(axis=1), np.array(way.x, float))
    moved = l1_distance([way.x], [optimizer_marginal(vertex)])
    assert moved + 2 * bound / lead <= way.radius + ROUNDING
    assert 1 - reached[:, j].sum() <= bound / lead


@simulated("lem-3.8", cases=SIZES)
def any_no_regret_learner_can_be_steered_to_a_vertex(draw: Draw) -> None:
    check_the_steering(draw, steps=True)


@control("lem-3.8")
def repeating_the_vertex_s_own_strategy_does_not_steer_it(draw: Draw) -> None:
    check_the_steering(draw, steps=False)


@exact("lem-3.8", cases=["a mixed x is lost", LARGE], share=0.3)
def no_vertex_can_be_shaved_off_the_no_swap_regret_menu(draw: Draw) -> None:
    game = draw(slim_regular_games())
    menu = pm.no_swap_regret_menu(game)
    vertex = draw(st.sampled_from(list(menu.vertices)))
    smaller = shaved(menu, vertex, Fraction(1, 20))
    x = paper.unanswerable_strategy(smaller)
    assert x is not None and sum(x) == 1 and min(x) >= 0 and not solver.answers(smaller, x)
    meets("a mixed x is lost", max(x) < 1)


def assert_stays_in_nsr(game: Game, guarantee: Guarantee, rota: Rota) -> None:
    runs = {T: run_against(guarantee.learner, game, rota.moves(T)) for T in (2000, 50_000)}
    assert_regret_vanishes(runs, guarantee.bound, swaps=True)
    run, bound = runs[2000], guarantee.per_round(game.n, 2000)
    profile = paper.play_near_nsr(game, guarantee.learner, bound, run.moves)
    incurred = regret_per_round(run.payoffs, run.strategies, swaps=True)
    assert abs(swap_regret_by_maps(game.learner, profile) - incurred) <= ROUNDING


@simulated("thm-3.9", cases=SIZES)
def no_optimizer_leads_a_no_swap_regret_learner_out_of_the_menu(draw: Draw) -> None:
    game = stretched(draw(games_to_six()))
    assert_stays_in_nsr(game, draw(st.sampled_from(NO_SWAP_REGRET)), draw(rotas(game)))


@simulated("thm-3.9", share=0.06)
def the_play_that_leads_hedge_out_of_the_menu_does_not_lead_them(draw: Draw) -> None:
    """Drawn optimizers seldom tell the two kinds of learner apart. In family (5) this one does."""
    game = stretched(draw(perturbed_contracts()))
    for guarantee in NO_SWAP_REGRET:
        assert_stays_in_nsr(game, guarantee, LURE)


@control("thm-3.9")
def hedge_is_led_out_of_it(draw: Draw) -> None:
    hedge = replace(draw(st.sampled_from(NO_SWAP_REGRET)), learner=Hedge)
    assert_stays_in_nsr(stretched(draw(perturbed_contracts())), hedge, LURE)


def assert_is_a_tour_of_nsr(game: Game, tours: Mapping[int, paper.Tour]) -> None:
    by_inequalities = pm.cut_out(game, pm.no_swap_regret_menu(game).half_spaces)
    assert all(
        {way.target for way in tour} == set(by_inequalities.vertices) for tour in tours.values()
    )
    assert_vertices_are_reached(tours)


@simulated("thm-3.9", share=0.1)
def an_optimizer_can_lead_it_to_every_vertex(draw: Draw) -> None:
    game = stretched(draw(contested_games(n=(2, 3))))
    guarantee = draw(st.sampled_from(NO_SWAP_REGRET))
    tours = {
        T: paper.tour_of_nsr(game, guarantee.learner, guarantee.per_round(game.n, T), T)
        for T in (5000, 100_000)
    }
    assert_is_a_tour_of_nsr(game, tours)
