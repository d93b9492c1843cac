"""Pareto-optimality of a polytope, with the dominating menu when there is one.

A menu must hold the learner's best profiles (Lemma 4.2). After that only its minimum-value set
matters: it is dominated exactly when a vertex of M⁻ can be cut off and leave a menu. Theorem 4.1
says which vertices can be, for no-regret menus. For the others, and for games that break the
standing assumptions, the argument is in `spec/beyond_polytopes.md`.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import takewhile
from typing import Protocol, runtime_checkable

from paretomenus.exact.cones import MAX_RAYS
from paretomenus.exact.linear import (
    Matrix,
    Vector,
    combine,
    combine_matrices,
    flatten,
    negated,
    reshape,
    transpose,
    uniform,
)
from paretomenus.exact.lp import LinearProgram, summed, weighted_sum
from paretomenus.games.assumptions import (
    best_profiles,
    broken_assumptions,
    greatest_payoff,
    weakly_dominated_actions,
)
from paretomenus.games.game import Game
from paretomenus.games.profile_space import marginals
from paretomenus.games.profiles import learner_marginal, optimizer_marginal, payoff, product
from paretomenus.games.regions import quick_swap_regret
from paretomenus.games.replies import is_essential
from paretomenus.games.values import zero_sum
from paretomenus.menus.extended import Extended
from paretomenus.menus.feasibility import feasibility, responses
from paretomenus.menus.intersection import CutOut
from paretomenus.menus.least import least_menu
from paretomenus.menus.leaves import CLASSES, Leaves, OnLeaves, Optimizers, leaves_seen
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import (
    NoSwapRegretMenu,
    no_gain_from_swap,
    no_swap_regret_menu,
)
from paretomenus.menus.worst_points import WorstPoints, worst_vertex_outside
from paretomenus.support.budget import DEFAULT_SECONDS, Budget, in_time
from paretomenus.support.errors import OutOfTimeError, TooLargeError
from paretomenus.support.notebook import Displayed
from paretomenus.support.progress import progress, running_clock

MAX_LISTED = 20_000
"""A menu that was not asked for by name is described, and not listed, past this many vertices."""
MAX_CELLS_LISTED = 2_000_000
CUT_DEPTHS = [Fraction(1, 8**power) for power in range(5)]
UNAVOIDABLE = "an optimizer can steer any no-regret learner to each of its worst points"
"""Why no other menu can improve on those points."""


@dataclass(frozen=True)
class Optimality(Displayed):
    """The answer of `pareto_optimality`, with its reason, and any menu that dominates.

    >>> menu = pm.mean_based_menu(pm.read_game("contract"))
    >>> pm.compare(pm.pareto_optimality(menu).dominated_by, menu).relation
    'dominates'
    """

    optimal: bool | None
    """This is None if the question was not decided."""
    reason: str
    dominated_by: Menu | None = None
    spare_vertex: Matrix | None = None
    """The vertex of M⁻ that the dominating menu gives up."""
    optimizers: Optimizers = "bilinear"
    """The class of optimizers that the verdict is about. In normal form there is only one."""

    @property
    def label(self) -> str:
        return {True: "Pareto-optimal", False: "not Pareto-optimal", None: "undecided"}[
            self.optimal
        ]


@runtime_checkable
class _JudgedByMargins(Protocol):
    """A menu that was measured from a learner's play. It can only appear to be optimal."""

    def measured_optimality(self) -> Optimality: ...


def pareto_optimality(
    menu: Menu, seconds: float = DEFAULT_SECONDS, optimizers: Optimizers = "bilinear"
) -> Optimality:
    """Decide whether any menu at all dominates this one. It is undecided after `seconds`.

    On a tree, `optimizers` is "bilinear" for any matrix u_O, or "leaf" for payoffs at the leaves.

    >>> pm.pareto_optimality(pm.no_swap_regret_menu(pm.read_game("contract"))).optimal
    True
    """
    if isinstance(menu, _JudgedByMargins):  # pragma: no cover (a measurement is no theorem)
        return menu.measured_optimality()
    budget, leaves = Budget(seconds), leaves_seen(menu.game, optimizers)
    try:
        with budget.enforced(), running_clock("deciding Pareto-optimality"):
            verdict = _verdict(menu, leaves, budget)
    except OutOfTimeError as error:
        verdict = Optimality(None, str(error))
    among = f"; this is about {CLASSES[optimizers]}" if menu.game.is_tree else ""
    return replace(verdict, reason=verdict.reason + among, optimizers=optimizers)


def _verdict(menu: Menu, leaves: Leaves | None, budget: Budget) -> Optimality:
    if not menu.complete:
        if menu.is_shown_optimal():
            reason = f"a polytope around it has no regret, and {UNAVOIDABLE}"
            return Optimality(True, f"{reason} (Theorem 4.1)")
        return Optimality(None, f"only {menu} is known, and it settles nothing about the whole")
    condition = feasibility(menu, budget.remaining)
    if condition.feasible is None:
        return Optimality(None, condition.reason)
    if not condition.feasible:
        return Optimality(False, f"it is no algorithm's menu (Theorem 3.3): {condition.reason}")
    # Hardly any tree meets the standing assumptions, so there it goes without saying.
    broken = [] if menu.game.is_tree else broken_assumptions(menu.game)
    try:
        verdict = _by_best_profiles(menu, leaves) or (
            _on_leaves(menu, leaves, budget)
            if leaves
            else _by_least_menu(menu) or _by_theorem_4_1(menu) or _by_cutting(menu, budget)
        )
    except OutOfTimeError:
        raise
    except TooLargeError as error:
        verdict = Optimality(
            None,
            f"Theorem 4.1 does not apply, and {error}" if menu.game.is_normal_form else str(error),
        )
    if broken:
        caveat = f"the paper's assumptions fail ({'; '.join(broken)}), and are not relied on"
        return replace(verdict, reason=f"{verdict.reason}; {caveat}")
    return verdict


def _by_best_profiles(menu: Menu, leaves: Leaves | None) -> Optimality | None:
    game, no_choice = menu.game, menu.game.spaces[0].count == 1
    if menu.minimum_value == greatest_payoff(game):
        points = " (with one optimizer action, each of its points is a menu)" if no_choice else ""
        return Optimality(True, f"the learner always gets its greatest payoff{points}")
    if menu.between_regret_menus:
        return None
    best = best_profiles(game)
    if no_choice:
        reason = "the optimizer has one action, and the learner's best reply to it does better"
        return Optimality(False, reason, Hull(game, best[:1]))
    seen, wanted = (
        (OnLeaves(menu, leaves), list(map(leaves.image, best))) if leaves else (menu, best)
    )
    if all(profile in seen for profile in wanted):
        return None
    reason = "it lacks a best profile of the learner, and adding that dominates it (Lemma 4.2)"
    return Optimality(False, reason, Hull(game, [*menu.vertices, *best]))


def spare_vertex(menu: Menu) -> Matrix | None:
    """Theorem 4.1, for a menu between M_NSR and M_NR: None exactly if it is Pareto-optimal.

    Otherwise this is a vertex of M⁻ that no x needs for an answer, since it has swap regret or uses
    a weakly dominated action. The hull of the other vertices dominates the menu.
    """
    if menu.minimum_value == greatest_payoff(menu.game):
        return None
    if menu.game.is_normal_form:
        return _worst_vertex_with_weak_action(menu) or worst_vertex_with_swap_regret(menu)
    worst = WorstPoints(menu)
    return worst.with_linear_regret() or worst.with_inessential_reply() or worst.with_swap_regret()


def _by_least_menu(menu: Menu) -> Optimality | None:
    """A no-regret menu whose worst points are in M_least keeps them all, as each is forced.

    It is for hulls in games with weakly dominated actions, such as `design` makes there.
    """
    game = menu.game
    if not (isinstance(menu, Hull | Extended) and game.is_normal_form):
        return None
    if not weakly_dominated_actions(game) or menu.between_regret_menus:
        return None
    least, points = least_menu(game).menu, menu.points if isinstance(menu, Hull) else menu.added
    for point in in_time(points):
        if not least._holds(point) and (
            payoff(game.learner, point) == menu.minimum_value or point not in no_regret_menu(game)
        ):
            return None
    reason = "it has no regret, and no menu inside it can give up one of its worst points"
    return Optimality(True, f"{reason} (this project's Result P.1)")


def _by_theorem_4_1(menu: Menu) -> Optimality | None:
    game = menu.game
    if not (menu.between_regret_menus or no_swap_regret_menu(game) <= menu <= no_regret_menu(game)):
        return None
    source = "Theorem 4.1" if game.is_normal_form else "this project's Result T.9"
    if (spare := spare_vertex(menu)) is None:
        return Optimality(True, f"it has no regret, and {UNAVOIDABLE} ({source})")
    reason = f"one of its worst points has swap regret ({source})"
    if product(*marginals(game, spare)) == spare:  # A product without regret has no swap regret.
        choice = "action" if game.is_normal_form else "strategy"
        reason = f"one of its worst points uses a weakly dominated {choice} (Lemma 4.4)"
    limit = min(MAX_LISTED, MAX_CELLS_LISTED // (game.m * game.n))
    return _dominated(reason, lambda: without_vertex(menu, spare, limit), spare)


def _dominated(reason: str, others: Callable[[], Menu], spare: Matrix | None) -> Optimality:
    """The verdict stands even if the hull of the other vertices cannot be listed."""
    try:
        return Optimality(False, reason, others(), spare)
    except TooLargeError as error:
        in_this_time = " in the time allowed" if isinstance(error, OutOfTimeError) else ""
        reason += (
            f"; the hull of its other vertices dominates it, but is too large to list{in_this_time}"
        )
        return Optimality(False, reason, None, spare)


def _on_leaves(menu: Menu, leaves: Leaves, budget: Budget) -> Optimality:
    """The criterion holds for the menu's image on the leaves, where fewer vertices are forced."""
    game, seen = menu.game, OnLeaves(menu, leaves)
    hurt, least = negated(seen.game.learner), least_menu(game)
    one_worst = Hull(seen.game, [seen.vertex(hurt)])
    if menu.minimum_value == zero_sum(game).value and not worst_vertex_outside(seen, one_worst):
        return Optimality(True, "on the leaves it has one worst point, worth U_ZS (Lemma 4.3)")
    if menu.between_regret_menus or least.menu <= menu <= no_regret_menu(game):
        inner = Hull(seen.game, list(map(leaves.image, least.menu.minimum_value_set.vertices)))
        if spare := worst_vertex_outside(seen, inner):

            def others() -> Menu:
                kept = [
                    v for v in in_time(menu.list_vertices(MAX_LISTED)) if leaves.image(v) != spare
                ]
                return Hull(game, [*kept, *least.menu.vertices])

            reason = (
                "on the leaves, a no-regret menu can do without a worst vertex of it (Lemma 4.4)"
            )
            return _dominated(reason, others, None)
        if least.is_unique and leaves.show_the_optimizer:
            return Optimality(True, f"the leaves show its regret, and there {UNAVOIDABLE}")

    def behind(smaller: Menu) -> Menu:
        return CutOut(game, list(map(leaves.matrix, smaller.half_spaces)))

    with suppress(TooLargeError):
        found = _search_cuts(seen, seen.minimum_value_set.vertices, budget, behind)
        if found.dominated_by:
            return Optimality(False, f"on the leaves, {found.reason}", found.dominated_by)
    return Optimality(None, "the leaves may hide regret, and the search for a better menu ended")


def without_vertex(menu: Menu, spare: Matrix, limit: int = MAX_RAYS) -> Menu:
    """The hull of the other vertices. Between M_NSR and M_NR they include those of M_NSR."""
    return Hull(
        menu.game, [v for v in in_time(menu.list_vertices(limit)) if v != spare], extreme=True
    )


def _worst_vertex_with_weak_action(menu: Menu) -> Matrix | None:
    """No x needs a weakly dominated action for an answer, so such a vertex can go."""
    if not (weak := weakly_dominated_actions(menu.game)):
        return None
    vertex = menu.vertex(negated(menu.game.learner), _weight_on(weak, menu.game))
    return vertex if any(learner_marginal(vertex)[j] for j in weak) else None


def _weight_on(actions: list[int], game: Game) -> Matrix:
    return (tuple(Fraction(j in actions) for j in range(game.n)),) * game.m


def worst_vertex_with_swap_regret(menu: Menu) -> Matrix | None:
    """A vertex of M⁻ outside M_NSR, found by linear programs on that face."""
    if isinstance(menu, NoSwapRegretMenu):
        return None
    if not menu.game.is_normal_form:
        worst = WorstPoints(menu)
        return worst.with_linear_regret() or worst.with_swap_regret()
    game, hurt = menu.game, negated(menu.game.learner)
    errs = tuple(map(_short_of_the_best, game.learner))
    if not payoff(errs, menu.maximize(hurt, errs)):  # As on price grids, every reply is a best one.
        return None
    for j in progress(range(game.n), "searching the minimum-value set"):
        most_of_j = menu.vertex(hurt, _weight_on([j], game))
        if quick_swap_regret(game.learner, most_of_j):
            return most_of_j
        if not learner_marginal(most_of_j)[j]:
            continue
        for k in (*range(j), *range(j + 1, game.n)):
            vertex = menu.vertex(hurt, negated(no_gain_from_swap(game, j, k)))
            if quick_swap_regret(game.learner, vertex):
                return vertex
    return None


def _short_of_the_best(row: Vector) -> Vector:
    best = max(row)
    return tuple(Fraction(entry < best) for entry in row)


def _by_cutting(menu: Menu, budget: Budget) -> Optimality:
    worst = progress(menu.minimum_value_set.vertices, "testing the worst vertices")
    doubtful = [vertex for vertex in worst if budget.spent or not _is_forced(menu, vertex)]
    if not doubtful:
        return Optimality(True, "every menu inside it keeps its minimum-value set (Lemma 4.4)")
    return _search_cuts(menu, doubtful, budget)


def _search_cuts(
    menu: Menu,
    doubtful: Sequence[Matrix],
    budget: Budget,
    as_profiles: Callable[[Menu], Menu] = lambda smaller: smaller,
) -> Optimality:
    cuts = ((depth, vertex) for depth in CUT_DEPTHS for vertex in doubtful)
    for depth, vertex in takewhile(lambda _: not budget.spent, cuts):
        smaller = as_profiles(_cut_off(menu, vertex, depth))
        if feasibility(smaller, budget.remaining / 2).feasible:
            reason = "cutting off a vertex of its minimum-value set leaves a menu (Lemma 4.4)"
            return Optimality(False, reason, smaller, vertex)
    return Optimality(None, "Theorem 4.1 does not apply, and the search for a better menu ended")


def _is_forced(menu: Menu, vertex: Matrix) -> bool:
    """True only if every menu inside this one holds the vertex."""
    game = menu.game
    x, y = marginals(game, vertex)
    if product(x, y) != vertex:
        return False
    if not game.is_normal_form:
        # Near x an essential y is the only answer without regret, and a menu is closed.
        if (
            set(y) <= {0, 1}
            and is_essential(game, list(map(int, y)))
            and menu <= no_regret_menu(game)
        ):
            return True
        program, answer = responses(menu, x)
        return all(
            program.optimum(part).objective == own for part, own in zip(answer, y, strict=True)
        )
    if 1 in y:
        j, columns = y.index(1), transpose(game.learner)
        if _answers_nearby_lie_in({j}, menu, x, j):
            return True
        copies = {k for k, column in enumerate(columns) if column == columns[j]}
        if (
            len(copies) > 1
            and _is_only_answer_in(copies, menu, x, y)
            and _answers_nearby_lie_in(copies, menu, x, j)
        ):
            return True
    return _is_only_answer_in(range(game.n), menu, x, y)


def _is_only_answer_in(actions: Collection[int], menu: Menu, x: Vector, y: Vector) -> bool:
    """Whether y is the only mixture of these actions with x ⊗ y in the menu."""
    program, answer = responses(menu, x)
    program.require(summed(answer[j] for j in actions).equals(1))
    return all(program.optimum(answer[j]).objective == y[j] for j in actions)


def _answers_nearby_lie_in(actions: Collection[int], menu: Menu, x: Vector, j: int) -> bool:
    """True only if no other action answers a point between x and the middle of those j answers.

    The certificate is a half-space that holds the menu, but no such x′ ⊗ y that uses another.
    """
    m, n = menu.game.shape
    answered = [
        optimizer_marginal(v) for v in in_time(menu.vertices) if learner_marginal(v)[j] == 1
    ]
    middle = combine(uniform(len(answered)), answered)
    program = LinearProgram()
    h = program.variables(m * n, free=True)
    program.require(*(weighted_sum(flatten(v), h) >= 0 for v in menu.vertices))
    for k, column in enumerate(transpose(reshape(h, n))):
        program.require(weighted_sum(x, column) <= 0)
        program.require(weighted_sum(middle, column) <= -(k not in actions))
    return program.maximize() is not None


def _cut_off(menu: Menu, vertex: Matrix, depth: Fraction) -> Menu:
    """The vertex gives way to the points that lie `depth` of the way to each other vertex."""
    others = [v for v in menu.vertices if v != vertex]
    near = [combine_matrices([1 - depth, depth], [vertex, other]) for other in in_time(others)]
    return Hull(menu.game, list(dict.fromkeys(in_time(others + near))))
