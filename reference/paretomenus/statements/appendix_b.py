"""Appendix B: distributions over optimizers."""

from paretomenus.exact.linear import Matrix
from paretomenus.menus.design import Belief
from paretomenus.menus.menu import Menu
from paretomenus.statements.registry import statement


@statement("lem-B.1")
def single_optimizer_favouring(first: Menu, second: Menu, belief: Belief) -> Matrix | None:
    """If `first` is better against the distribution, one of its optimizers that favours `first`."""
    if belief.learner_value(first) <= belief.learner_value(second):
        return None
    return max(belief.optimizers, key=lambda u: first.value(u).learner - second.value(u).learner)
