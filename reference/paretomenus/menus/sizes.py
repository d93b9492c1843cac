"""Menus on a tree that are too large are refused by counting, before anything is listed."""

from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.mediators import LinearMaps, Mediators
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.nonlinear import NonlinearDeviations
from paretomenus.deviations.swap import AllMaps
from paretomenus.deviations.trigger import Triggers
from paretomenus.games.game import Game
from paretomenus.games.tree_game import MAX_PURE_STRATEGIES
from paretomenus.support.errors import TooLargeError
from paretomenus.trees.problem import about

DEVIATIONS = {"nr": "external", "trigger": "trigger", "linear": "linear", "nsr": "swap"}
"""The menus that users name, from the largest to the smallest, and the deviations of each."""
MAX_VARIABLES = 10_000
"""Kuhn poker with five cards needs 4,860, and takes seconds. With six it needs 17,496."""
MAX_CONSTRAINTS = 20_000


def deviations_in(game: Game, name: str) -> TreeDeviations:
    """The learner's set of this name. Where its strategies form a simplex, every map is linear."""
    problem = game.spaces[1].problem
    own, dimension = deviations_named(name, problem), sum(w - 1 for w in game.spaces[1].widths)
    is_simplex = game.spaces[1].count == dimension + 1
    return AllMaps(problem) if is_simplex and isinstance(own, LinearMaps | Mediators) else own


def require_within_reach(game: Game, deviations: TreeDeviations, name: str) -> None:
    if obstacle := _obstacle(game, deviations):
        others = ", ".join(within_reach(game))
        advice = f"these menus are within reach: {others}" if others else "no menu is within reach"
        raise TooLargeError(f"{name} needs {obstacle}; {advice}")


def within_reach(game: Game) -> list[str]:
    """The names of the menus that can be built for this game."""
    sets = {name: deviations_in(game, own) for name, own in DEVIATIONS.items()}
    return [name for name, own in sets.items() if not _obstacle(game, own)]


def _obstacle(game: Game, deviations: TreeDeviations) -> str | None:
    """What the menu needs too much of, if anything."""
    x, y = game.spaces
    # Normal form has short programs, except for triggers along a row of decisions.
    if game.is_normal_form and not (isinstance(deviations, Triggers) and len(y.widths) > 1):
        return None
    if isinstance(deviations, NonlinearDeviations):
        needs = [(y.count, "pure strategies of the learner in a list", MAX_PURE_STRATEGIES)]
    else:
        needs = [(min(x.count * y.size, y.count * x.size), "variables", MAX_VARIABLES)]
    if not isinstance(deviations, AllMaps):  # That menu has a small program for each strategy.
        needs.append((deviations.size, "constraints", MAX_CONSTRAINTS))
    too_many = (
        f"{about(n)} {of}, and the limit is {limit:,}" for n, of, limit in needs if n > limit
    )
    return next(too_many, None)
