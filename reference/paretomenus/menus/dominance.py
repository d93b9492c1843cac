"""Pareto dominance between polytopes (Definition 3.2), decided, with a witness each way."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count, islice, pairwise
from random import Random
from typing import Literal, Protocol, runtime_checkable

from paretomenus.exact.linear import (
    Matrix,
    difference,
    flatten,
    negated,
    rescaled,
    reshape,
    transpose,
)
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.games.game import Game
from paretomenus.games.profiles import best_responses, payoff
from paretomenus.games.tree_game import TreeGame
from paretomenus.menus.extended import Extended
from paretomenus.menus.leaves import OnLeaves, Optimizers, leaves_seen
from paretomenus.menus.left_out import best_left_out
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_swap_regret import NoSwapRegretMenu, no_gain_from_swap
from paretomenus.menus.payoff_plane import frontier, tilted
from paretomenus.support.budget import BRIEF_SECONDS, DEFAULT_SECONDS, Budget
from paretomenus.support.errors import InputError
from paretomenus.support.notebook import Displayed
from paretomenus.support.progress import progress

Relation = Literal["dominates", "dominated", "equal", "incomparable"]

FEW_CELLS = 36
"""With more cells, finding the nearest point of a menu can take very many steps."""
TILTS = Fraction(-1), Fraction(1, 4), Fraction(1, 2), Fraction(0)
"""A smaller menu tends to win against a hostile optimizer, a larger one against a friendly one."""


@dataclass(frozen=True)
class Comparison(Displayed):
    """Whether either of two menus dominates, with a payoff u_O at which each is better, if any.

    >>> game = pm.read_game("contract")
    >>> nsr, nr = pm.no_swap_regret_menu(game), pm.no_regret_menu(game)
    >>> u = pm.compare(nsr, nr).first_better_at
    >>> nsr.value(u).learner > nr.value(u).learner
    True
    """

    relation: Relation
    """How the first menu stands to the second. "equal" means the same V_L at every u_O."""
    first_better_at: Matrix | None
    second_better_at: Matrix | None
    complete: bool
    """False if either is only an inner bound: then nothing follows for the menu that it bounds."""
    optimizers: Optimizers = "bilinear"
    """The class of optimizers that the relation is about. In normal form there is only one."""
    game: Game | None = field(default=None, compare=False, repr=False)
    """The game, by whose names the actions are shown."""


@runtime_checkable
class _ComparedByMargins(Protocol):
    """A menu that was measured from a learner's play. It is compared with margins."""

    def measured_comparison(self, first: Menu, second: Menu) -> Comparison: ...


def compare(first: Menu, second: Menu, optimizers: Optimizers = "bilinear") -> Comparison:
    """Decide whether either menu dominates the other.

    An inner bound of M_MB first gains the optimizer's choice at the game's own u_O. While time
    lasts it gains that at each witness too, and the menus are compared again if it has grown.
    On a tree, `optimizers` is "bilinear" for any matrix u_O, or "leaf" for payoffs at the leaves.

    >>> game = pm.read_game("contract")
    >>> pm.compare(pm.no_swap_regret_menu(game), pm.no_regret_menu(game)).relation
    'incomparable'
    """
    if (first.game.learner, first.game.spaces) != (second.game.learner, second.game.spaces):
        raise InputError("the two menus belong to games with different payoffs for the learner")
    for menu in first, second:
        if isinstance(menu, _ComparedByMargins):  # pragma: no cover (a measurement is no theorem)
            return menu.measured_comparison(first, second)
    with_leaves = first.game if isinstance(first.game, TreeGame) else second.game
    if leaves := leaves_seen(with_leaves, optimizers):
        seen = compare(OnLeaves(first, leaves), OnLeaves(second, leaves))
        ahead, behind = (
            u and leaves.matrix(u) for u in (seen.first_better_at, seen.second_better_at)
        )
        return Comparison(seen.relation, ahead, behind, seen.complete, optimizers, first.game)
    budget = Budget(DEFAULT_SECONDS)
    first, second = _searched(first, second, [first.game.optimizer, second.game.optimizer])
    while True:
        ahead, behind = better_at(first, second), better_at(second, first)
        grown = _searched(first, second, [] if budget.spent else [ahead, behind])
        if grown[0] is first and grown[1] is second:
            break
        first, second = grown
    complete = first.complete and second.complete
    return Comparison(relation_of(ahead, behind), ahead, behind, complete, optimizers, first.game)


def relation_of(first_better_at: Matrix | None, second_better_at: Matrix | None) -> Relation:
    if first_better_at:
        return "incomparable" if second_better_at else "dominates"
    return "dominated" if second_better_at else "equal"


def _searched(first: Menu, second: Menu, optimizers: list[Matrix | None]) -> tuple[Menu, Menu]:
    for u in filter(None, optimizers):
        first, second = first.searched_for(u, BRIEF_SECONDS), second.searched_for(u, BRIEF_SECONDS)
    return first, second


def better_at(first: Menu, second: Menu) -> Matrix | None:
    """A u_O in [−1, 1] with V_L(first, u_O) > V_L(second, u_O), or None if there is none."""
    if first.surely_contains(second) and second.surely_contains(first):
        return None
    for part, whole in (first, second), (second, first):
        if isinstance(part, Extended) and isinstance(whole, NoSwapRegretMenu):
            is_decided, witness = _beside_no_swap_regret(part, whole, part is first)
            if is_decided:
                return witness and _simplified(first, second, witness)
    if guess := guess_better_at(first, second):
        return guess
    witness, differ = None, False
    for inner, outer in (first, second), (second, first):
        if not witness and (u := separating_payoff(inner, outer)):
            witness, differ = better_along(first, second, u), True
    if differ and not witness:
        witness = better_at_some_vertices(first, second)
    return _simplified(first, second, witness) if witness else None


def guess_better_at(first: Menu, second: Menu) -> Matrix | None:
    """A witness among a few likely optimizers. It lists no vertices, and None proves nothing."""
    found = (u for u in _likely_witnesses(first) if _is_better(first, second, u))
    return next((_simplified(first, second, u) for u in found), None)


def separating_payoff(inner: Menu, outer: Menu) -> Matrix | None:
    """A u_O that earns more on `outer` than on `inner`, or None if `inner` contains `outer`."""
    point = _point_outside(inner, outer)
    if point is None:
        return None
    is_large = inner.game.m * inner.game.n > FEW_CELLS
    for u in _plain_separators(inner, point) if is_large else ():
        if payoff(u, point) > payoff(u, inner.maximize(u)):
            return u
    return reshape(difference(flatten(point), flatten(inner.nearest(point))), inner.game.n)


def _plain_separators(menu: Menu, point: Matrix) -> Iterator[Matrix]:
    """Payoffs that may well prefer a point outside the menu to all of it."""
    if isinstance(menu, NoSwapRegretMenu):
        for j, x in enumerate(transpose(point)):
            if any(x) and j not in (best := best_responses(menu.game.learner, x)):
                yield negated(no_gain_from_swap(menu.game, j, best[0]))
    elif isinstance(menu, Extended) and menu.least:
        yield menu.least.on_other_actions
        yield tuple(tuple(Fraction(weight > 0) for weight in row) for row in point)


def _point_outside(inner: Menu, outer: Menu) -> Matrix | None:
    """`point_outside`, which for an extended menu goes by its parts and lists none of them."""
    if isinstance(outer, Extended):
        added = next((profile for profile in outer.added if profile not in inner), None)
        if added or inner.between_regret_menus:
            return added
        outer = outer.base
    if isinstance(inner, Extended) and inner.least:
        for tie in outer.game.learner, negated(outer.game.learner):
            if (point := outer.maximize(inner.least.on_other_actions, tie)) not in inner:
                return point
    return inner.point_outside(outer)


def _beside_no_swap_regret(
    part: Extended, whole: NoSwapRegretMenu, for_part: bool
) -> tuple[bool, Matrix | None]:
    """Whether `better_at` is decided without a list, as it is for every design, and its answer."""
    first, second = (part, whole) if for_part else (whole, part)
    if outside := next((profile for profile in part.added if profile not in whole), None):
        u = next(_plain_separators(whole, outside))
    elif not (vertex := best_left_out(part)) or (vertex.is_worst and not for_part):
        return True, None
    elif for_part:
        u = next(vertex.tempting())
    else:
        return True, next(u for u in vertex.tempting() if _is_better(first, second, u))
    witness = _quick_guess(first, second) or better_along(first, second, u)
    return bool(witness), witness


def _quick_guess(first: Menu, second: Menu) -> Matrix | None:
    likely = islice(_likely_witnesses(first), 2 + len(TILTS))
    return next((u for u in likely if _is_better(first, second, u)), None)


def better_along(first: Menu, second: Menu, u: Matrix) -> Matrix | None:
    """A payoff u + t·u_L at which `first` is better, if any. V_L is a step function of t."""
    curves = frontier(first, u), frontier(second, u)
    steps = sorted({Fraction(0), *curves[0].tilts, *curves[1].tilts})
    for low, high in pairwise([steps[0] - 1, *steps, steps[-1] + 1]):
        t = (low + high) / 2
        if curves[0].learner_value(t) > curves[1].learner_value(t):
            return tilted(first.game, u, t)
    return None


def _is_better(first: Menu, second: Menu, u: Matrix) -> bool:
    u_learner = first.game.learner
    more, less = (payoff(u_learner, menu.maximize(u, u_learner)) for menu in (first, second))
    return more > less


def _likely_witnesses(menu: Menu) -> Iterator[Matrix]:
    """The optimizers to try: a hostile one, a friendly one, and then random ones."""
    game = Game(rescaled(menu.game.learner))
    yield negated(game.learner)
    yield game.learner
    random = Random(0)
    for t in progress(TILTS * min(game.shape), "trying optimizers"):
        noise = [Fraction(random.randint(-99, 99), 99) for _ in range(game.m * game.n)]
        yield tilted(game, reshape(noise, game.n), t)


def better_at_some_vertices(first: Menu, second: Menu) -> Matrix | None:
    """By Theorem C.6 ties can be ignored, so a witness singles out one vertex of each menu."""
    u_learner = first.game.learner
    rivals = [(w, payoff(u_learner, w), w in first) for w in second.vertices]
    only_in_second = [rival for rival in rivals if not rival[2]]
    for v in progress(first.vertices, "comparing vertices"):
        worth = payoff(u_learner, v)
        # If each menu holds the other's vertex, one payoff cannot single out both.
        for w, rival_worth, _ in only_in_second if v in second else rivals:
            if worth > rival_worth and (u := singling_out((first, v), (second, w))):
                return u
    return None


def singling_out(*choices: tuple[Menu, Matrix]) -> Matrix | None:
    """A u_O for which each given vertex is the only best point of its menu, if there is one."""
    m, n = choices[0][0].game.shape
    program = LinearProgram()
    u = program.variables(m * n, free=True)
    for menu, vertex in choices:
        leads = (difference(flatten(vertex), flatten(w)) for w in menu.vertices if w != vertex)
        program.require(*(weighted_sum(lead, u) >= 1 for lead in leads))
    solution = program.maximize()
    return None if solution is None else reshape(solution.values(u), n)


def _simplified(first: Menu, second: Menu, witness: Matrix) -> Matrix:
    """The witness scaled into [−1, 1], with the shortest denominators that keep it one."""
    u = rescaled(witness)
    for doublings in count():
        bound = 10**2**doublings
        rounded = tuple(tuple(entry.limit_denominator(bound) for entry in row) for row in u)
        if rounded == u or _is_better(first, second, rounded):
            break
    return rounded
