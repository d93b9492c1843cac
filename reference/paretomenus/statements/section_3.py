"""Section 3: from learning algorithms to menus."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import sqrt

from paretomenus.exact.linear import (
    Matrix,
    N,
    Table,
    Vector,
    combine,
    flatten,
    normalized,
    total,
    transpose,
)
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.games.assumptions import best_incentive
from paretomenus.games.game import Game
from paretomenus.games.profiles import learner_marginal, optimizer_marginal, regret, swap_regret
from paretomenus.learners.informed.blackwell import Blackwell
from paretomenus.learners.informed.handshake import Handshake
from paretomenus.learners.informed.protocol import Algorithm
from paretomenus.menus.dominance import compare
from paretomenus.menus.feasibility import feasibility
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.statements.registry import statement
from paretomenus.support.errors import AssumptionError


@statement("lem-3.1")
def value_with_slack(menu: Menu, u_optimizer: Matrix, slack: Fraction) -> Fraction:
    """The learner's best payoff among the optimizer's ε-best choices.

    On M(A) with ε = 0 this is V_L(M(A), u_O). On M(A^T) it is V_L(A, u_O, T, ε) for an optimizer
    who may randomise between sequences, which bounds the paper's from above.
    """
    program = LinearProgram()
    profile = menu.add_profile(program)
    enough = menu.value(u_optimizer).optimizer - slack
    program.require(weighted_sum(flatten(u_optimizer), profile) >= enough)
    return program.optimum(weighted_sum(flatten(menu.game.learner), profile)).objective


@statement("def-3.2")
def menu_dominates(first: Menu, second: Menu) -> Matrix | None:
    """A u_O at which `first` gives the learner more, if at no u_O it gives less."""
    comparison = compare(first, second)
    return comparison.first_better_at if comparison.second_better_at is None else None


@statement("thm-3.3")
def unanswerable_strategy(polytope: Menu, seconds: float = 600) -> Vector | None:
    """An x with no x ⊗ y in the polytope. It is an asymptotic menu exactly when there is none."""
    condition = feasibility(polytope, seconds)
    if condition.feasible is None:
        raise TimeoutError(condition.reason)
    return condition.offending_x


@statement("lem-3.4")
def algorithm_inside(polytope: Menu) -> Algorithm:
    """An algorithm whose menu lies in a polytope that has an x ⊗ y for every x."""
    return partial(Blackwell, menu=polytope)


@statement("lem-3.5")
def algorithm_extended(algorithm: Algorithm, larger: Menu) -> Algorithm:
    """An algorithm with the menu `larger`, from one whose menu lies inside it."""
    return partial(Handshake, menu=larger, fallback=algorithm)


@statement("thm-3.6")
def constraint_violations(u_learner: Table[N], profile: Table[N]) -> tuple[N, N]:
    """By how much a profile breaks (2) and (3): the average regret and swap regret of its play."""
    return regret(u_learner, profile), swap_regret(u_learner, profile)


@statement("lem-3.7")
def best_response_parts(profile: Table[N]) -> list[tuple[N, tuple[N, ...], int]]:
    """(weight, x, j) with φ = Σ weight · x ⊗ j. If φ has no swap regret, each j is in BR_L(x)."""
    columns = enumerate(transpose(profile))
    return [(total(column), normalized(column), j) for j, column in columns if total(column) > 0]


@dataclass(frozen=True)
class Steering:
    """Repeat x, and the average profile ends within `radius` of the target, in the ℓ₁ norm."""

    target: Matrix
    x: Vector
    radius: float


@statement("lem-3.8")
def steering_to(game: Game, vertex: Matrix, average_regret: float) -> Steering:
    """How to lead any learner with this much regret a round to a vertex x ⊗ j of M_NSR.

    Moving x a step δ towards a strategy that j leads by g makes j lead by δg, so the learner's
    weight off j is at most regret/(δg). The step balances that against δ.
    """
    incentive = best_incentive(game, learner_marginal(vertex).index(Fraction(1)))
    if incentive.lead <= 0:
        raise AssumptionError("Lemma 3.8 needs a game without weakly dominated actions")
    step = Fraction(min(1, max(1e-9, sqrt(average_regret / incentive.lead))))
    x = combine([1 - step, step], [optimizer_marginal(vertex), incentive.x])
    return Steering(vertex, x, 2 * step + 2 * average_regret / (step * incentive.lead))


@statement("thm-3.9")
def tour_of_vertices(game: Game, average_swap_regret: float) -> list[Steering]:
    """A way to each vertex of M_NSR. By Theorem 3.6 play cannot leave it, so it is the menu."""
    vertices = no_swap_regret_menu(game).vertices
    return [steering_to(game, vertex, average_swap_regret) for vertex in vertices]
