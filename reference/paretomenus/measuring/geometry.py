"""Between measured profiles, which are floats, and exact menus."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from paretomenus.exact.linear import Matrix, reshape
from paretomenus.games.game import Game
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import OutOfTimeError, TooLargeError

DENOMINATOR = 10**6
SLIGHT = 0.005
MAX_CORNERS = 3000
MAX_CELLS_WALKED, MAX_CELLS_LISTED = 25, 144
"""In a larger game M_MB is left out, and in one larger still no vertices are listed."""


def exact_menus(game: Game) -> Iterator[Menu]:
    """M_NSR, what can be listed of M_MB, and M_NR."""
    yield no_swap_regret_menu(game)
    if game.m * game.n <= MAX_CELLS_WALKED:
        yield mean_based_menu(game)
    yield no_regret_menu(game)


def corners(menu: Menu) -> Floats | None:
    """The vertices, unless there are too many."""
    try:
        if menu.game.m * menu.game.n > MAX_CELLS_LISTED:
            return None
        return np.array(menu.list_vertices(MAX_CORNERS), float)
    except OutOfTimeError:
        raise
    except TooLargeError:
        return None


def distance(point: Floats, hull: Floats) -> float:
    """The Euclidean distance from a profile to the hull of some others."""
    return float(np.linalg.norm(_away(point, hull)))


def outward(points: Sequence[Floats], hull: Floats, count: int) -> Iterator[Floats]:
    """The direction in which the farthest point leaves the hull. That point then joins it."""
    for _ in range(count):
        ways = np.array([_away(point, hull) for point in points])
        lengths = np.linalg.norm(ways, axis=(1, 2))
        if lengths[farthest := int(lengths.argmax())] < SLIGHT:
            return
        yield ways[farthest] / lengths[farthest]
        hull = np.array([*hull, points[farthest]])


def _away(point: Floats, hull: Floats) -> Floats:
    """The vector to the point from the nearest one of the hull."""
    from paretomenus.learners.informed.blackwell import least_mixture  # It loads SciPy.

    offsets = (hull - point).reshape(len(hull), -1).T
    return np.reshape(-offsets @ least_mixture(offsets, len(hull)), point.shape)


def overhang(points: Floats, hull: Floats) -> float:
    """How far the farthest of the points is from the hull."""
    return max(distance(point, hull) for point in points)


def hausdorff(first: Floats, second: Floats) -> float:
    return max(overhang(first, second), overhang(second, first))


def as_profile(measured: Floats) -> Matrix:
    """The nearest whole numbers of millionths that sum to 1."""
    shares = measured.clip(0).ravel()
    shares = shares / shares.sum() * DENOMINATOR
    counts = shares.astype(int)
    counts[np.argsort(counts - shares)[: DENOMINATOR - counts.sum()]] += 1
    return reshape([Fraction(count, DENOMINATOR) for count in counts.tolist()], measured.shape[1])


def as_exact(u: Floats, denominator: int = DENOMINATOR) -> Matrix:
    """Payoffs, rounded."""
    return tuple(
        tuple(Fraction(round(x * denominator), denominator) for x in row) for row in u.tolist()
    )
