"""The comparison of two menus, and each stage of its search for a witness."""

from collections.abc import Iterator
from itertools import chain, combinations, islice, permutations
from unittest.mock import patch

from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, combine_matrices, flatten, uniform, unit
from paretomenus.games.examples import CONTRACT
from paretomenus.menus import dominance
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import WithActions, least_menu
from paretomenus.menus.left_out import best_left_out
from paretomenus.menus.menu import Hull
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets
from paretomenus_properties.oracles.brute_force import is_better_at, maximisers, worth
from paretomenus_properties.oracles.verdicts import (
    RELATIONS,
    assert_is_a_witness_if_any,
    outside,
    pure_profiles,
)
from paretomenus_properties.strategies.awkward import (
    HAIR,
    PAYOFFS,
    awkward_games,
    awkward_tree_games,
    distribution,
)
from paretomenus_properties.strategies.menus import BARELY
from paretomenus_properties.supporting.optimality import (
    games_with_needless_actions,
    in_other_units,
    with_averages,
)


def assert_are_compared_rightly(first: Menu, second: Menu, guessing: bool) -> None:
    """Guesses find most witnesses. Without them the later stages must find all."""
    guesses = dominance._likely_witnesses if guessing else lambda _: iter(())
    with patch.object(dominance, "_likely_witnesses", guesses):
        found = pm.compare(first, second)
    witnesses = found.first_better_at, found.second_better_at
    for u, (better, worse) in zip(witnesses, permutations([first, second]), strict=True):
        assert_is_a_witness_if_any(better, worse, u)
        assert u is None or max(map(abs, flatten(u))) <= 1
    assert found.relation == RELATIONS[bool(witnesses[0]), bool(witnesses[1])]
    assert found.complete and found.optimizers == "bilinear"
    meets(found.relation)


def assert_are_separated_rightly(inner: Menu, outer: Menu) -> None:
    """As in a large game, plain payoffs are tried before the nearest point is sought."""
    with patch.object(dominance, "FEW_CELLS", 0):
        u = dominance.separating_payoff(inner, outer)
    if u is None:
        assert not outside(inner, outer.vertices)
    else:
        on_inner, on_outer = (max(worth(u, v) for v in menu.vertices) for menu in (inner, outer))
        assert on_inner < on_outer


def any_hull(rng: Generator, game: Game) -> Hull:
    pure = pure_profiles(game)
    weights = (distribution(rng, len(pure)).tolist() for _ in range(rng.integers(1, 6)))
    return Hull(game, [combine_matrices(each, pure) for each in weights])


def menus_of_each_class(rng: Generator, game: Game) -> list[Menu]:
    """Where they can, the profiles that are added have swap regret, some barely."""
    nsr, nr, least = pm.no_swap_regret_menu(game), pm.no_regret_menu(game), least_menu(game).menu
    beyond = [vertex for vertex in nr.vertices if vertex not in nsr.vertices] or nr.vertices
    far, other = (beyond[k] for k in rng.integers(len(beyond), size=2))
    barely = combine_matrices([1 - BARELY, BARELY], [nsr.nearest(other), other])
    base = least if isinstance(least, WithActions) else None
    return [
        nsr,
        nr,
        least,
        Extended(game, [barely]),
        Extended(game, [far], least=base),
        Extended(game, [*nsr.vertices, barely], least=base),
        pm.cut_out(game, any_hull(rng, game).half_spaces),
        Hull(game, [*nsr.vertices[1:], far]),
    ]


@exact("def-3.2", cases=["incomparable", "equal"], share=0.02, supporting=True)
def menus_of_any_two_classes_are_compared_as_the_definition_says(draw: Draw) -> None:
    """Game (4) with a needless action has every pair of classes, and each awkward game has one."""
    rng = generator(draw)
    rich = in_other_units(rng, with_averages(CONTRACT.learner, (1, 2)))
    trees = (game for game in awkward_tree_games(rng, 4) if game.m * game.n <= 8)
    for game in in_turn(chain([rich], awkward_games(rng, 3), islice(trees, 3))):
        pairs = list(combinations(menus_of_each_class(rng, game), 2))
        chosen = [pairs[k] for k in rng.permutation(len(pairs))[: None if game is rich else 1]]
        for turn, pair in in_turn(enumerate(chosen)):
            first, second = pair[:: int(rng.choice([-1, 1]))]
            assert_are_compared_rightly(first, second, guessing=turn % 2 == 0)
            assert_are_separated_rightly(first, second)


def is_better_on_the_line(first: Menu, second: Menu, u: Matrix) -> bool:
    """V_L at u + t·u_L changes only where two vertices tie, and takes its value from the right."""
    planes = [
        {(worth(u, v), worth(menu.game.learner, v)) for v in menu.vertices}
        for menu in (first, second)
    ]
    ties = [(c - a) / (b - d) for p in planes for (a, b), (c, d) in permutations(p, 2) if b > d]
    for t in min(ties, default=0) - 1, *ties:
        (_, more), (_, less) = (max((a + t * b, b) for a, b in plane) for plane in planes)
        if more > less:
            return True
    return False


@exact("lem-4.4", cases=["a tilt favours the first", "none does"], share=0.02, supporting=True)
def the_searches_along_a_line_and_through_the_vertices_miss_nothing(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(chain(awkward_games(rng, 4), awkward_tree_games(rng, 4))):
        one, u = any_hull(rng, game), game.optimizer_payoffs()
        other = Hull(game, [*one.points[: rng.integers(4)], *any_hull(rng, game).points])
        assert_are_compared_rightly(one, other, guessing=False)
        for first, second in permutations([one, other]):
            along = dominance.better_along(first, second, u)
            assert (along is not None) == is_better_on_the_line(first, second, u)
            meets("a tilt favours the first" if along else "none does")
            witness = dominance.better_at_some_vertices(first, second)
            assert_is_a_witness_if_any(first, second, witness)
            for found in along, dominance.guess_better_at(first, second):
                assert found is None or is_better_at(first, second, found)


@exact("def-3.2", supporting=True)
def one_pair_of_vertices_among_many_is_enough_for_a_witness() -> None:
    """Each menu is a face of the simplex. Only the lower one's best cell beats any of the other."""
    for size, gap in (3, HAIR), (6, 1), (24, HAIR):
        worths = [*range(size), size + gap, size, *range(2 * size, 3 * size)]
        game, cells = Game([worths]), [(unit(len(worths), j),) for j in range(len(worths))]
        low, high = cells[: size + 1], cells[:size:-1]
        for first, second in permutations(Hull(game, face, extreme=True) for face in (low, high)):
            with patch.object(dominance, "TILTS", ()):
                u = dominance.better_at(first, second)
            assert u is not None and is_better_at(first, second, u)
    # These two agree for a hostile optimizer and a friendly one, so it takes a random guess.
    game = Game([[0, 1, 2, 3]])
    faces = (Hull(game, [(unit(4, j),) for j in (0, k, 3)]) for k in (1, 2))
    for first, second in permutations(faces):
        u = dominance.guess_better_at(first, second)
        assert u is not None and is_better_at(first, second, u)


def extensions_of_least(rng: Generator, least: WithActions) -> Iterator[Extended]:
    """Some of the vertices that M_least lacks are added: none, all but one, or all of one kind."""
    game = least.game
    lacking = [v for v in pm.no_swap_regret_menu(game).vertices if v not in least.vertices]
    worst = [v for v in lacking if worth(game.learner, v) == least.minimum_value]
    middle = [combine_matrices(uniform(len(lacking)), lacking)] if lacking else []
    choices = [[], middle, lacking, worst, [v for v in lacking if v not in worst]]
    choices += [lacking[:k] + lacking[k + 1 :] for k in rng.permutation(len(lacking))[:3]]
    return (Extended(game, added, least=least) for added in dict.fromkeys(map(tuple, choices)))


@exact("lem-4.4", cases=["dominates", "incomparable", "equal"], share=0.02, supporting=True)
def what_an_extension_of_m_least_leaves_out_of_m_nsr_is_found(draw: Draw) -> None:
    rng = generator(draw)
    kinds = ("contested", 3, 3), ("tiny", 4, 2), ("tied but for a hair", 3, 2)
    tall = [
        Game(with_averages(PAYOFFS[kind](rng, (m, n)).tolist(), (0, 0), (1, 1), (0, 1)).tolist())
        for kind, m, n in kinds
    ]
    tall.append(Game([[row] * 2 for row in (0, 1, 0, 0)]))  # Each corner is a pure x.
    for game in in_turn(chain(islice(games_with_needless_actions(rng), 4), tall)):
        nsr, least = pm.no_swap_regret_menu(game), least_menu(game).menu
        assert isinstance(least, WithActions)
        for turn, menu in in_turn(enumerate(extensions_of_least(rng, least))):
            left_out = set(nsr.vertices) - {*least.vertices, *menu.added}
            better = {v for v in left_out if worth(game.learner, v) > nsr.minimum_value}
            found = best_left_out(menu)
            assert (found and found.profile) in (better or left_out or [None])
            if found:
                assert found.is_worst == (not better)
                for u in islice(found.tempting(), 2):
                    assert maximisers(u, nsr.vertices) == [found.profile]
            if turn == 0 or (game.m == 2 and len(left_out) < 2):
                assert_are_compared_rightly(menu, nsr, guessing=False)
            if game.m == 2 and len(left_out) == 1:
                assert_are_separated_rightly(menu, nsr)


class Searched(Hull):
    """An inner bound of a polytope. Like that of M_MB, it gains each optimizer's choice."""

    def __init__(self, whole: Menu, known: list[Matrix]) -> None:
        super().__init__(whole.game, known, complete=False)
        self.whole = whole

    def searched_for(self, u: Matrix, seconds: float | None = None) -> Menu:
        chosen = self.whole.value(u).profile
        return self if chosen in self.points else Searched(self.whole, [*self.points, chosen])


@exact("def-3.2", cases=["there is a witness"], share=0.02, supporting=True)
def a_witness_for_inner_bounds_holds_for_the_menus_that_they_bound(draw: Draw) -> None:
    """Each game's own optimizer is searched for first, even if the bounds agree."""
    rng = generator(draw)
    for game in in_turn(awkward_games(rng, 3)):
        wholes = any_hull(rng, game), any_hull(rng, Game(game.learner))
        bounds = [Searched(whole, [whole.vertices[0]]) for whole in wholes]
        for pair in (bounds[0], wholes[1]), (wholes[0], bounds[1]), bounds:
            found = pm.compare(*pair)
            witnesses = found.first_better_at, found.second_better_at
            for u, (better, worse) in zip(witnesses, permutations(wholes), strict=True):
                assert u is None or is_better_at(better, worse, u)
                meets("there is a witness", u is not None)
            assert not found.complete
        point = Hull(Game(game.learner), bounds[0].points)
        if is_better_at(wholes[0], point, game.optimizer_payoffs()):
            assert pm.compare(bounds[0], point).first_better_at
            assert pm.compare(point, bounds[0]).second_better_at
