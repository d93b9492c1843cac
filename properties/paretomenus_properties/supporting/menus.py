"""The search for a payoff that tells two menus apart, and for an x that steers to an action."""

from fractions import Fraction
from itertools import permutations
from math import sqrt

import numpy as np
import z3
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact import linear
from paretomenus.exact.linear import Matrix
from paretomenus.exact.smt import is_distribution, linear_form, reals
from paretomenus.games.assumptions import strict_incentive, weakly_dominated_actions
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profiles import product
from paretomenus.menus.dominance import better_along, better_at_some_vertices, separating_payoff
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import WithActions
from paretomenus.menus.menu import Hull
from paretomenus.menus.payoff_plane import tilted
from paretomenus.statements.section_3 import steering_to
from paretomenus_properties.harness import Draw, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    best_without_regret,
    is_better_at,
    maximisers,
    worth,
)
from paretomenus_properties.oracles.trajectories import leaders
from paretomenus_properties.statements.section_3 import assert_are_compared_rightly
from paretomenus_properties.strategies.games import (
    LARGE,
    contested_games,
    cut_from_a_family,
    games,
    games_to_six,
    payoff_matrices,
)
from paretomenus_properties.strategies.menus import polytopes


@st.composite
def nearly_tied(draw: st.DrawFn, u: Matrix) -> Matrix:
    """The payoffs as they are, or with ties broken by less than a float could show."""
    scale = draw(st.sampled_from([Fraction(0), Fraction(1, 10**5), Fraction(1, 10**20)]))
    noise = (
        np.random.default_rng(draw(st.integers(0, 99)))
        .integers(-2, 3, (len(u), len(u[0])))
        .tolist()
    )
    return linear.combine_matrices([Fraction(1), scale], [u, noise])


@exact("lem-4.4", cases=["the menus differ"], share=0.1, supporting=True)
def the_regret_menus_of_a_game_too_large_to_list_are_told_apart(draw: Draw) -> None:
    """Past 36 cells, a separating payoff is guessed before the nearest point is sought."""
    game = draw(contested_games(7, 6) | cut_from_a_family((7, 7)))
    least, largest = pm.no_swap_regret_menu(game), pm.no_regret_menu(game)
    u = separating_payoff(least, largest)

    def values(u: Matrix) -> list[list[Fraction]]:
        return [
            best_without_regret(game.learner, swaps, u, game.learner) for swaps in (True, False)
        ]

    if meets("the menus differ", u is not None) and u:
        on_least, on_largest = values(u)
        witness = better_along(least, largest, u)
        assert on_least[0] < on_largest[0] and witness is not None
        more, less = values(witness)
        assert more[1] > less[1]


@exact("lem-4.4", supporting=True)
def a_guess_that_only_ties_is_no_separating_payoff() -> None:
    """Game (4) gains a copy of B, and enough useless actions to pass 36 cells.

    Both menus can play the copy for certain, so a reward for playing it does not tell them apart.
    """
    game = Game([(*row, row[1], *[-2] * 15) for row in CONTRACT.learner])
    whole, least = pm.no_swap_regret_menu(game), WithActions(game, [0, 1, 2])
    for added in (vertex for vertex in whole.vertices if vertex not in least):
        u = separating_payoff(inner := Extended(game, [added], least=least), whole)
        assert u and not set(maximisers(u, whole.vertices)) & set(inner.vertices)


class Searched(Hull):
    """An inner bound of a polytope. Like that of M_MB, it gains each optimizer's choice."""

    def __init__(self, whole: Menu, known: list[Matrix]) -> None:
        super().__init__(whole.game, known, complete=False)
        self.whole = whole

    def searched_for(self, u: Matrix, seconds: float | None = None) -> Menu:
        chosen = self.whole.value(u).profile
        return self if chosen in self.points else Searched(self.whole, [*self.points, chosen])


@exact("def-3.2", cases=["there is a witness"], share=0.3, supporting=True)
def a_witness_for_an_inner_bound_outlasts_the_search_at_it(draw: Draw) -> None:
    game = draw(games(2, (2, 3)))
    whole, other = draw(polytopes(game, 6)), draw(polytopes(game, 6))
    inner = Searched(whole, [whole.vertices[0]])
    assert pm.compare(inner, whole).relation == pm.compare(whole, inner).relation == "equal"
    assert not pm.compare(Hull(game, whole.vertices, complete=False), whole).complete
    found = pm.compare(inner, other)
    for u, pair in (
        (found.first_better_at, (whole, other)),
        (found.second_better_at, (other, whole)),
    ):
        if meets("there is a witness", u is not None):
            assert u and is_better_at(*pair, u)


@exact("def-3.2", cases=["an action is weakly dominated"], share=0.16, supporting=True)
def menus_that_list_no_vertices_are_compared_as_their_hulls_are(draw: Draw) -> None:
    """A last action may copy the first, or tie with the first two. A design then leaves it out."""
    game = draw(contested_games(2))
    share = draw(st.sampled_from([Fraction(1), Fraction(1, 2), None]))
    if meets("an action is weakly dominated", share is not None) and share:
        game = Game([(*row, share * row[0] + (1 - share) * row[1]) for row in game.learner])
    beliefs = [(1, draw(payoff_matrices(game.shape))) for _ in range(2)]
    designed, plainer = (pm.design(game, beliefs[:count]).menu for count in (2, 1))
    least, largest = pm.no_swap_regret_menu(game), pm.no_regret_menu(game)
    assert_are_compared_rightly(designed, least)
    assert_are_compared_rightly(*draw(st.permutations([designed, plainer, least, largest]))[:2])


@exact("lem-4.4", cases=["some tilt favours the first", "none does"], supporting=True)
def the_search_along_a_line_of_payoffs_misses_no_tilt(draw: Draw) -> None:
    game = draw(games(2, (2, 4)))
    first, second = draw(polytopes(game, 6)), draw(polytopes(game, 6))
    u, ties = draw(payoff_matrices(game.shape)), []
    # V_L changes only where two vertices tie, and there it takes its value from the right.
    for menu in (first, second):
        for v, w in permutations(menu.vertices, 2):
            if (rise := worth(game.learner, v) - worth(game.learner, w)) > 0:
                ties.append((worth(u, w) - worth(u, v)) / rise)
    tilts = [min(ties, default=Fraction(0)) - 1, *ties]
    exists = any(is_better_at(first, second, tilted(game, u, t)) for t in tilts)
    witness = better_along(first, second, u)
    assert (witness is not None) == exists
    assert witness is None or is_better_at(first, second, witness)
    assert bool(better_at_some_vertices(first, second)) == solver.is_ever_better(first, second)
    meets("some tilt favours the first" if exists else "none does")


@exact(
    "lem-3.8",
    cases=["weakly dominated", "the best profile ties", LARGE],
    share=0.8,
    supporting=True,
)
def just_the_actions_that_can_lead_alone_can_be_steered_to(draw: Draw) -> None:
    game = draw(games((1, 3), (1, 4)) | games_to_six())
    if draw(st.booleans()):  # The average of two actions ties with them or loses, or nearly so.
        game = Game(
            draw(nearly_tied(tuple((*row, (row[0] + row[-1]) / 2) for row in game.learner)))
        )
    x = reals("x", game.m)
    scores, weak = [linear_form(column, x) for column in linear.transpose(game.learner)], []
    for j, own in enumerate(scores):
        rivals, incentive = scores[:j] + scores[j + 1 :], strict_incentive(game, j)
        alone = solver.satisfiable(is_distribution(x), z3.And([own > other for other in rivals]))
        assert (incentive is not None) == alone
        if incentive is not None:
            assert leaders(game.learner, incentive) == {j}
            earned = sorted(linear.combine(incentive, game.learner))
            lead = earned[-1] - earned[-2] if rivals else 1
            steering = steering_to(game, product(incentive, linear.unit(game.n, j)), 1e-8 * lead)
            assert steering.x == incentive
            assert abs(steering.radius / sqrt(1e-8) - 4) < 1e-6
        elif solver.satisfiable(is_distribution(x), *(own >= other for other in rivals)):
            weak.append(j)
    ties = linear.flatten(game.learner).count(max(linear.flatten(game.learner))) > 1
    assert weakly_dominated_actions(game) == weak
    assert len(pm.broken_assumptions(game)) == ties + bool(weak)
    meets("weakly dominated", bool(weak))
    meets("the best profile ties", ties)
