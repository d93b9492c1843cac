"""Questions about menus, put to z3 as they are defined: for all payoffs, with ties."""

from collections.abc import Sequence
from fractions import Fraction

import z3

from paretomenus.exact.linear import Matrix, flatten, transpose
from paretomenus.exact.smt import Term, is_distribution, linear_form, real, reals
from paretomenus.menus.menu import Menu
from paretomenus.statements.appendix_c import Box
from paretomenus.support.satisfiability import is_satisfiable
from paretomenus_properties.oracles.brute_force import worth


def satisfiable(*conditions: Term) -> bool:
    solver = z3.SimpleSolver()
    solver.add(*conditions)
    return is_satisfiable(solver)


def is_near(term: Term, centre: Fraction, radius: Fraction) -> Term:
    return z3.And(term >= real(centre - radius), term <= real(centre + radius))


def is_in_hull(cells: Sequence[Term], points: Sequence[Matrix]) -> Term:
    weights = reals("weight", len(points))
    averages = (linear_form(cell, weights) for cell in transpose([flatten(p) for p in points]))
    return z3.And(is_distribution(weights), *(a == b for a, b in zip(averages, cells, strict=True)))


def holds(menu: Menu, profile: Matrix) -> bool:
    """Whether the profile is an average of the menu's vertices."""
    vertices = list(menu.vertices)
    return profile in vertices or satisfiable(is_in_hull([*map(real, flatten(profile))], vertices))


def includes(outer: Menu, inner: Menu) -> bool:
    return all(holds(outer, vertex) for vertex in inner.vertices)


def answers(menu: Menu, x: Sequence[Fraction]) -> bool:
    """Whether some x ⊗ y is in the menu."""
    y = reals("y", menu.game.n)
    return satisfiable(is_in_hull([real(x_i) * y_j for x_i in x for y_j in y], menu.vertices))


class AnyOptimizer:
    """An unknown u_O: any matrix at all, or any in a box."""

    def __init__(self, shape: tuple[int, int], box: Box | None = None) -> None:
        self._u = reals("u", shape[0] * shape[1])
        self._known: list[Term] = []
        if box:
            assert box.radius > 0
            pairs = zip(self._u, flatten(box.centre), strict=True)
            self._known += [is_near(entry, centre, box.radius) for entry, centre in pairs]

    def picks(self, menu: Menu) -> list[tuple[Matrix, Term]]:
        """Each vertex, with the condition that it maximises u_O."""
        top = z3.FreshReal()
        scores = [(v, linear_form(flatten(v), self._u)) for v in menu.vertices]
        choices = [(v, score == top) for v, score in scores]
        self._known += [
            z3.Or([best for _, best in choices]),
            *(score <= top for _, score in scores),
        ]
        return choices

    def learner_value(self, menu: Menu) -> Term:
        """V_L(M, u_O): the learner's favourite among the maximisers."""
        options = [(worth(menu.game.learner, v), best) for v, best in self.picks(menu)]
        value = real(min(worth for worth, _ in options))
        for amount, best in sorted(options, key=lambda option: option[0]):
            value = z3.If(best, real(amount), value)
        return value

    def can(self, condition: Term) -> bool:
        return satisfiable(condition, *self._known)


def is_ever_better(first: Menu, second: Menu) -> bool:
    if (first.game.learner, set(first.vertices)) == (second.game.learner, set(second.vertices)):
        return False
    optimizer = AnyOptimizer(first.game.shape)
    return optimizer.can(optimizer.learner_value(first) > optimizer.learner_value(second))


def is_always_better(first: Menu, second: Menu, box: Box) -> bool:
    optimizer = AnyOptimizer(first.game.shape, box)
    return not optimizer.can(optimizer.learner_value(first) <= optimizer.learner_value(second))


def dominates(first: Menu, second: Menu) -> bool:
    """Definition 3.2."""
    return not is_ever_better(second, first) and is_ever_better(first, second)
