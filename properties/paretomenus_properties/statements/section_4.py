"""Properties of Section 4."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise

import z3
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, combine_matrices, unit
from paretomenus.exact.smt import Term, real
from paretomenus.games.assumptions import best_cells, best_profiles
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profiles import learner_marginal, product
from paretomenus.menus.dominance import better_at
from paretomenus.menus.menu import Hull
from paretomenus.statements import section_4 as paper
from paretomenus_properties.harness import Draw, counterexample, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    is_better_at,
    regret_by_maps,
    worth,
)
from paretomenus_properties.oracles.verdicts import worst_vertices as worst_vertices
from paretomenus_properties.strategies import games
from paretomenus_properties.strategies.awkward import HAIR
from paretomenus_properties.strategies.games import LARGE, SIZES
from paretomenus_properties.strategies.menus import BARELY, menus, no_regret_menus

A_DIFFERENT_RIVAL = "the rival differs"


def assert_dominated_by_a_menu(menu: Menu, better: Menu | None) -> None:
    assert better is not None and not solver.is_ever_better(menu, better)
    assert (u := better_at(better, menu)) and is_better_at(better, menu, u)
    # It contains M_NSR, so it is an asymptotic menu.
    assert solver.includes(better, pm.no_swap_regret_menu(menu.game))


def assert_beats_any_other_menu(menu: Menu, draw: Draw, defend: Callable[[Menu], Matrix]) -> None:
    rival = draw(menus(menu.game))
    if meets(A_DIFFERENT_RIVAL, set(rival.vertices) != set(menu.vertices)):
        assert is_better_at(menu, rival, defend(rival))


@exact("thm-4.1", cases=["dominated", "optimal, and larger than M_NSR", LARGE], share=0.4)
def a_no_regret_polytope_is_optimal_just_when_its_worst_points_are_those_of_nsr(draw: Draw) -> None:
    """A drawn menu is tried without any worst point that M_NSR lacks, and then with one."""
    kinds = [
        games.perturbed_contracts(),
        games.contested_games(2, (3, 5)),
        games.slim_regular_games(),
    ]
    game = draw(draw(st.sampled_from(kinds)))
    meets(LARGE, max(game.shape) >= 5)
    least, largest = pm.no_swap_regret_menu(game), pm.no_regret_menu(game)
    extra = draw(st.sampled_from([v for v in largest.vertices if v not in least] or least.vertices))
    drawn = Hull(game, [*draw(no_regret_menus(game)).vertices, extra])
    kept = set(drawn.vertices) - worst_vertices(drawn)
    menu = Hull(game, [*least.vertices, *sorted(kept)])
    assert worst_vertices(menu) == worst_vertices(least) and pm.pareto_optimality(menu).optimal
    meets("optimal, and larger than M_NSR", not solver.includes(least, menu))
    dropped = draw(st.sampled_from(menu.vertices[::-1]))
    trimmed = Hull(game, [*least.vertices, *(v for v in menu.vertices if v != dropped)])
    rivals = trimmed, draw(menus(game))
    assert paper.dominating_menu(menu, rivals) is None
    for rival in rivals:
        u = better_at(menu, rival)
        assert is_better_at(menu, rival, u) if u else not solver.is_ever_better(rival, menu)

    spare = sorted(worst_vertices(largest) - worst_vertices(least))
    if meets("dominated", bool(spare)):
        ends = draw(st.sampled_from(spare)), min(worst_vertices(least))
        weight = draw(st.sampled_from([Fraction(1), BARELY]))
        spoilt = Hull(game, [*menu.vertices, combine_matrices([weight, 1 - weight], ends)])
        assert pm.pareto_optimality(spoilt).optimal is False
        assert_dominated_by_a_menu(spoilt, paper.dominating_menu(spoilt))


@exact("lem-4.2", cases=["φ⁺ is missing", "φ⁺ is there", LARGE], share=0.6)
def adding_the_best_profile_dominates(draw: Draw) -> None:
    menu = draw(menus(game := draw(games.slim_regular_games())))
    larger = paper.improved_by_best_profile(menu)
    assert set(larger.points) == {*menu.vertices, *best_profiles(game)}
    if not meets("φ⁺ is there", solver.holds(menu, best_profiles(game)[0])):
        meets("φ⁺ is missing")
        assert solver.dominates(larger, menu) and pm.pareto_optimality(menu).optimal is False


@exact("lem-4.3", cases=["no-regret", "below the zero-sum value", *SIZES])
def no_menu_guarantees_more_than_the_zero_sum_value(draw: Draw) -> None:
    game = draw(games.slim_regular_games())
    u, saddle = game.learner, pm.zero_sum(game)
    # Each strategy bounds the value from its own side, so together they certify it.
    assert all(sum(mixed) == 1 and min(mixed) >= 0 for mixed in (saddle.x, saddle.y))
    assert max(worth(u, product(saddle.x, unit(game.n, j))) for j in range(game.n)) == saddle.value
    assert min(worth(u, product(unit(game.m, i), saddle.y)) for i in range(game.m)) == saddle.value

    menu = draw(menus(game))
    point = paper.zero_sum_profile(menu)
    assert solver.holds(menu, point) and point == product(saddle.x, learner_marginal(point))
    worths = [worth(u, vertex) for vertex in menu.vertices]
    assert (menu.minimum_value, menu.maximum_value) == (min(worths), max(worths))
    meets("below the zero-sum value", menu.minimum_value < saddle.value)
    if meets("no-regret", all(regret_by_maps(u, vertex) <= 0 for vertex in menu.vertices)):
        assert menu <= pm.no_regret_menu(game)
        assert solver.includes(
            menu.minimum_value_set, pm.no_swap_regret_menu(game).minimum_value_set
        )


@exact("lem-4.4", cases=["(i)", "(ii) alone", LARGE])
def the_first_menu_is_better_somewhere(draw: Draw) -> None:
    game = draw(games.slim_regular_games())
    second = paper.with_best_profile(draw(menus(game)))
    extended = games.profiles(game.shape).map(lambda added: Hull(game, [*second.vertices, added]))
    first = paper.with_best_profile(draw(menus(game) | extended))
    has_more = meets("(i)", not solver.includes(first, second))
    same_worst = worst_vertices(first) == worst_vertices(second)
    if has_more or meets("(ii) alone", same_worst and not solver.includes(second, first)):
        assert is_better_at(first, second, paper.payoff_favouring(first, second))


@exact("lem-4.5", cases=["the curves differ", "they meet at both ends"])
def some_direction_picks_a_point_of_f_further_right(draw: Draw) -> None:
    pieces = draw(st.integers(2, 6) | st.just(20))
    scale = draw(st.sampled_from([Fraction(1), HAIR, 1 / HAIR]))

    def concave() -> list[Fraction]:
        slopes = draw(st.lists(st.integers(-4, 4), min_size=pieces, max_size=pieces))
        heights = list(accumulate(sorted(slopes, reverse=True), initial=0))
        return [(height - heights[-1]) * scale for height in heights]

    f, g = sorted([concave(), concave()], key=lambda curve: curve[0])
    if draw(st.booleans()):  # Tilt f until it starts where g does.
        f = [height + (g[0] - f[0]) * (pieces - x) / pieces for x, height in enumerate(f)]
    if meets("the curves differ", f != g):
        meets("they meet at both ends", f[0] == g[0])
        c = paper.direction_favouring(f, g)
        # A concave curve rises in that direction along just the pieces that are steeper than −c.
        of_f, of_g = (sum(b - a > -c for a, b in pairwise(curve)) for curve in (f, g))
        assert of_f > of_g and all(b - a != -c for curve in (f, g) for a, b in pairwise(curve))


@counterexample("lem-4.5")
def a_jump_at_the_left_end_leaves_no_such_direction() -> None:
    """On [0, 1], take g = 0, and f = 0 except that f(0) = −1. Both are concave."""
    cos, sin, of_f, of_g = z3.Reals("cos sin of_f of_g")

    def may_be_only_maximiser(point: Term, at_zero: int) -> Term:
        def score(x: Term) -> Term:
            return x * cos + z3.If(x == 0, at_zero * sin, 0)

        # It must beat every point. That it beats these is already too much.
        beats = [z3.Or(x == point, score(x) < score(point)) for x in (real(0), point / 2, real(1))]
        return z3.And(point >= 0, point <= 1, *beats)

    maximisers_exist = sin >= 0, may_be_only_maximiser(of_f, -1), may_be_only_maximiser(of_g, 0)
    assert solver.satisfiable(*maximisers_exist)
    assert not solver.satisfiable(*maximisers_exist, of_f > of_g)


@exact("cor-4.6", cases=["the other menu has regret", LARGE], share=0.6)
def a_menu_with_regret_loses_somewhere_to_a_no_regret_one(draw: Draw) -> None:
    game = draw(games.slim_regular_games())
    no_regret, other = draw(no_regret_menus(game)), draw(menus(game))
    has_regret = any(regret_by_maps(game.learner, vertex) > 0 for vertex in other.vertices)
    if meets("the other menu has regret", has_regret):
        assert is_better_at(no_regret, other, paper.payoff_against_high_regret(no_regret, other))


@exact("cor-4.8", cases=[A_DIFFERENT_RIVAL, LARGE], share=0.6)
def a_minimal_menu_that_holds_the_best_profile_is_optimal(draw: Draw) -> None:
    game = draw(games.slim_regular_games())
    [(i, j)] = best_cells(game)
    pretended = draw(games.regular_games(game.m, game.n)).learner
    # Rotate the pretended payoffs until j* is a best response to i*.
    turn = pretended[i].index(max(pretended[i])) - j
    rotated = Game([row[turn:] + row[:turn] for row in pretended])
    menu = Hull(game, pm.no_swap_regret_menu(rotated).vertices)
    assert_beats_any_other_menu(menu, draw, partial(paper.payoff_defending, menu))
    assert pm.pareto_optimality(menu).optimal


@counterexample("cor-4.8")
def adding_the_best_profile_to_a_minimal_menu_can_leave_it_dominated() -> None:
    game, matching = Game([[0, "1/2"], [1, -1]]), Game([[1, 0], [0, 1]])
    assert pm.broken_assumptions(game) == []
    minimal = Hull(game, pm.no_swap_regret_menu(matching).vertices)  # Minimal by Lemma 3.8.
    assert not solver.holds(minimal, best_profiles(game)[0])
    assert solver.dominates(paper.constant_menu(game), paper.with_best_profile(minimal))


@exact("thm-4.9", cases=[A_DIFFERENT_RIVAL, LARGE], share=0.6)
def always_playing_the_best_profile_s_action_is_optimal(draw: Draw) -> None:
    menu = paper.constant_menu(game := draw(games.slim_regular_games()))
    assert solver.holds(menu, best_profiles(game)[0]) and pm.pareto_optimality(menu).optimal
    assert solver.answers(menu, draw(games.distributions(game.m)))
    assert_beats_any_other_menu(menu, draw, paper.payoff_defending_constant_action)


@exact("cor-4.10", cases=["a no-regret rival", "a rival with regret", LARGE])
def every_other_menu_loses_somewhere_to_nsr(draw: Draw) -> None:
    game = draw(games.slim_regular_games() if draw(st.booleans()) else games.contested_games())
    menu, rival = pm.no_swap_regret_menu(game), draw(menus(game))
    if draw(st.booleans()):
        added = draw(st.sampled_from(pm.no_regret_menu(game).vertices[::-1]))
        rival = Hull(game, [*menu.vertices, added])
    assert pm.pareto_optimality(menu).optimal
    if set(rival.vertices) != set(menu.vertices):
        has_regret = any(regret_by_maps(game.learner, vertex) > 0 for vertex in rival.vertices)
        meets("a rival with regret" if has_regret else "a no-regret rival")
        assert is_better_at(menu, rival, paper.payoff_defending_nsr(rival))


@exact("cor-4.11", cases=[A_DIFFERENT_RIVAL, LARGE], share=0.4)
def each_threshold_gives_another_optimal_menu(draw: Draw) -> None:
    game = draw(games.slim_regular_games())
    hundredths = draw(st.lists(st.integers(1, 99), min_size=2, max_size=2, unique=True))
    menu, other = paper.threshold_menus(game, *(Fraction(amount, 100) for amount in hundredths))
    [(i, j)] = best_cells(game)
    for each, amount in zip((menu, other), hundredths, strict=True):
        for plays_j, ends in (0, {0, amount}), (1, {amount, 100}):
            side = (v for v in each.vertices if learner_marginal(v)[j] == plays_j)
            assert {100 * sum(v[i]) for v in side} == ends
    assert solver.answers(menu, draw(games.distributions(game.m)))
    assert_beats_any_other_menu(menu, draw, partial(paper.payoff_defending, menu))


@counterexample("cor-4.11")
def with_one_action_on_either_side_there_is_one_optimal_menu() -> None:
    # With n = 1 each x forces x ⊗ 0, so the simplex is the only menu.
    column = Game([[1], [0]])
    assert not solver.answers(pm.hull(column, [[[1], [0]], [["1/100"], ["99/100"]]]), unit(2, 1))
    # With m = 1 menus are points, and φ⁺ dominates each other one.
    row = Game([[1, 0]])
    for weight in (Fraction(0), Fraction(1, 2), Fraction(99, 100)):
        assert solver.dominates(pm.hull(row, [[[1, 0]]]), pm.hull(row, [[[weight, 1 - weight]]]))


@exact("cor-4.12")
def the_no_regret_menu_of_game_4_is_dominated() -> None:
    assert pm.broken_assumptions(CONTRACT) == []
    assert_dominated_by_a_menu(pm.no_regret_menu(CONTRACT), paper.menu_dominating_no_regret())


@exact("cor-4.12", share=0.1)
def so_is_that_of_each_game_of_family_5(draw: Draw) -> None:
    game = draw(games.perturbed_contracts())
    assert_dominated_by_a_menu(pm.no_regret_menu(game), paper.menu_dominating_no_regret(game))
