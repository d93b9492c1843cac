"""Past the sources: the mean-based menu of any game, against z3's search for a trajectory."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial

import numpy as np
import z3
from hypothesis import strategies as st

from paretomenus import Game, no_swap_regret_menu
from paretomenus.exact.linear import negated, rescaled, transpose, unit
from paretomenus.exact.smt import real
from paretomenus.exploitation.case_bound import CaseBound
from paretomenus.exploitation.cases import Division
from paretomenus.exploitation.lower_bounds import Search
from paretomenus.exploitation.mesh import Mesh
from paretomenus.exploitation.potential_bound import relaxation_bound
from paretomenus.exploitation.relaxation import Program
from paretomenus.exploitation.subsets import Contest
from paretomenus.games.profiles import best_responses
from paretomenus.mean_based.trajectories import Segment, Trajectory
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.statements import beyond_mean_based as own
from paretomenus.support.budget import Steps
from paretomenus_properties.harness import Draw, exact, in_turn, meets
from paretomenus_properties.oracles.trajectories import profile_of
from paretomenus_properties.oracles.unknowns import AnyTrajectory
from paretomenus_properties.strategies.games import (
    LARGE,
    SIZES,
    STRUCTURED,
    contested_games,
    cut_from_a_family,
    family_games,
    payoff_matrices,
)
from paretomenus_properties.strategies.trajectories import trajectories

DIVISIONS = 3
WALK = "there is a walk"
BELOW = "the bound is below that of M_NR"
CUT_OFF = "part of M_NR is cut off"
DIVIDED = "a case is divided, and the bound is below that of M_NR"


def wide_games(draw: Draw, m: int, n: int) -> Iterator[Game]:
    """A game of a family, and a contested one. Each example then meets both cases of size."""
    meets(LARGE, n >= 5)
    meets(STRUCTURED)
    return in_turn([draw(cut_from_a_family((m, n))), draw(contested_games(m, n))])


def can_earn_over(draw: Draw, game: Game, bound: Fraction) -> bool:
    """In three segments. In a wide game the first response is drawn, to spare z3.

    The first segment may last no time, so every trajectory of two segments is still searched.
    """
    path = AnyTrajectory(game, 3)
    openings = [path.responds[0][draw(st.integers(0, game.n - 1))]] if game.n >= 5 else []
    return path.can(*openings, path.worth(game.optimizer_payoffs()) > real(bound))


def check_the_bases_and_walks(draw: Draw, game: Game) -> None:
    menu = own.bases_and_walks(game, [profile_of(draw(trajectories(game)), game.n)])
    path, least = AnyTrajectory(game, 3), no_swap_regret_menu(game)
    assert not path.can(z3.Or([path.worth(h) < 0 for h in menu.half_spaces]))
    if len(set(transpose(game.learner))) == game.n:  # A zigzag between equal columns is a limit.
        walks = [vertex for vertex in menu.vertices if vertex not in least.vertices]
        of_length = cache(partial(AnyTrajectory, game))
        for walk in walks:
            along = of_length(sum(map(any, transpose(walk))))  # One segment for each action.
            assert along.can(along.has_profile(walk))
        meets(WALK, bool(walks))


@exact("own-two-actions", cases=[WALK], share=0.1)
def no_trajectory_leaves_the_bases_and_walks(draw: Draw) -> None:
    check_the_bases_and_walks(draw, draw(contested_games(2, (2, 3))))


@exact("own-two-actions", cases=[WALK, *SIZES], share=0.04)
def nor_does_one_with_five_responses_to_choose_from(draw: Draw) -> None:
    for game in wide_games(draw, 2, 5):
        check_the_bases_and_walks(draw, game)


def check_the_potential(draw: Draw, drawn: Game) -> None:
    hurting = negated(transpose(drawn.learner) if drawn.m == drawn.n else drawn.learner)
    game = Game(drawn.learner, draw(payoff_matrices(drawn.shape) | st.just(hurting)))
    u = game.optimizer_payoffs()
    contest = Contest(game.learner)
    relaxation = Program(contest, np.array(u, float), Mesh.of(game.learner).triangulated()).solve()
    if certificate := relaxation and relaxation_bound(contest, u, relaxation):
        reached = [profile_of(draw(trajectories(game)), game.n)]
        own.within_the_potential_bound(game, certificate, reached)
        assert not can_earn_over(draw, game, certificate.bound)
        meets(BELOW, certificate.bound < no_regret_menu(game).value().optimizer)
        meets("there is a certificate")


@exact("own-potential", cases=[BELOW], share=0.2)
def no_trajectory_earns_more_than_the_potential(draw: Draw) -> None:
    check_the_potential(draw, draw(contested_games(3, 3)))


@exact("own-potential", cases=["there is a certificate", *SIZES], share=0.04)
def the_potential_bounds_games_with_five_responses_too(draw: Draw) -> None:
    for game in wide_games(draw, 3, 5):
        check_the_potential(draw, game)


def check_a_subset(draw: Draw, game: Game) -> None:
    actions = draw(st.sets(st.integers(0, game.n - 1), min_size=2, max_size=game.n - 1))
    reached = [profile_of(draw(trajectories(game)), game.n)]
    sides, path = own.no_regret_within_a_subset(game, actions, reached), AnyTrajectory(game, 3)
    assert not path.can(z3.Or([path.worth(side) < 0 for side in sides]))
    outside = (no_regret_menu(game).value(negated(side)).optimizer > 0 for side in sides[:-1])
    meets(CUT_OFF, any(outside))


@exact("own-subsets", cases=[CUT_OFF], share=0.16)
def no_trajectory_has_regret_within_a_subset(draw: Draw) -> None:
    check_a_subset(draw, draw(contested_games((2, 3), (3, 4)) | family_games((3, 4))))


@exact("own-subsets", cases=[CUT_OFF, *SIZES], share=0.04)
def nor_within_a_subset_of_six_actions(draw: Draw) -> None:
    for game in wide_games(draw, 2, 6):
        check_a_subset(draw, game)


def check_the_cases(draw: Draw, drawn: Game) -> None:
    """The optimizer gains from the learner's swap regret."""
    learner, swap = drawn.learner, draw(st.permutations(range(drawn.n)))
    regrets = tuple(tuple(row[k] - row[j] for j, k in enumerate(swap)) for row in learner)
    scaled = rescaled(draw(payoff_matrices(drawn.shape) | st.just(regrets)))
    game = Game(learner, [[(1 + entry) / 2 for entry in row] for row in scaled])
    u, contest = game.optimizer_payoffs(), Contest(learner)
    first = Segment(top := unit(game.m, 0), Fraction(1), best_responses(learner, top)[0])
    search = Search(game, contest.floats, u, Trajectory((first,)))
    cases = CaseBound(contest, u, search, tolerance=Fraction(0))
    cases.divide(Steps(DIVISIONS))
    certificate = cases.certificate()
    own.within_the_bound_by_cases(game, certificate, [profile_of(draw(trajectories(game)), game.n)])
    assert not can_earn_over(draw, game, certificate.bound)
    is_divided = any(isinstance(proof, Division) for proof in certificate.cases)
    is_lower = certificate.bound < no_regret_menu(game).value().optimizer
    meets(DIVIDED, is_divided and is_lower)


@exact("own-cases", cases=[DIVIDED], share=0.2)
def no_trajectory_earns_more_than_its_case(draw: Draw) -> None:
    check_the_cases(draw, draw(contested_games(3, 3)))


@exact("own-cases", cases=SIZES, share=0.04)
def the_cases_bound_games_with_five_responses_too(draw: Draw) -> None:
    for game in wide_games(draw, 3, 5):
        check_the_cases(draw, game)
