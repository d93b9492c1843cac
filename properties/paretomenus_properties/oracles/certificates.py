"""The certificates of Results M.2 to M.4, read straight from `spec/beyond_mean_based.md`."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from paretomenus.exact.linear import Matrix, Vector
from paretomenus.exploitation.cases import Case, Division, Phase
from paretomenus.exploitation.certificates import PotentialCertificate, RegretCertificate
from paretomenus.exploitation.mesh import Mesh
from paretomenus.exploitation.subsets import Weighted
from paretomenus.games.game import Game
from paretomenus.trees.arrays import Numbers

Walls = Collection[tuple[int, int]]
"""The ordered pairs of actions, equal or not, that are best together in some state."""


def is_outrun(u: Matrix, j: int, other: int, b: int) -> bool:
    """Whether some μ ≥ 0 has L_other − L_j > μ·(L_b − L_j) in every row."""
    rows = [(row[other] - row[j], row[b] - row[j]) for row in u]
    least = max([Fraction(0), *(gap / lead for gap, lead in rows if lead < 0)])
    return all(gap > least * lead for gap, lead in rows if lead >= 0)


def margins(u: Matrix, actions: Sequence[int], rival: int) -> Numbers:
    """The pace of a set, less the payoffs of the rival."""

    def contenders(b: int) -> Sequence[int]:
        outrun = {j for j in actions for k in {j - 1, j + 1} & {*actions} if is_outrun(u, j, k, b)}
        return [j for j in actions if j not in outrun] or actions

    fields = [[b] if b in actions else contenders(b) for b in range(len(u[0]))]
    return np.array([[max(row[j] for j in own) - row[rival] for own in fields] for row in u])


def adjusted(game: Game, weighted: Weighted) -> Numbers:
    added = (weight * margins(game.learner, own, rival) for own, rival, weight in weighted)
    return sum(added, np.array(game.optimizer_payoffs()))


def idle_rows(u: Matrix, response: int, mixture: Vector) -> list[bool]:
    gains = [
        sum(w * (own - row[response]) for w, own in zip(mixture, row, strict=True)) for row in u
    ]
    return [min(*gains, *mixture) >= 0 and gain > 0 for gain in gains]


def regret_bound(game: Game, certificate: RegretCertificate) -> Fraction:
    """The greatest entry outside the idle cells, once the constraints are added."""
    whole = tuple((tuple(range(game.n)), *pair) for pair in enumerate(certificate.weights))
    payoffs, in_use = adjusted(game, whole + certificate.subsets), np.ones(game.shape, bool)
    for response, mixture in certificate.idle:
        in_use[idle_rows(game.learner, response, mixture), response] = False
    return Fraction(payoffs[in_use].max())


def is_a_potential(game: Game, mesh: Mesh, certificate: PotentialCertificate) -> bool:
    """Conditions 1 and 2 of Result M.2."""
    points, heights = np.array(mesh.points), certificate.potential
    for b, earns in enumerate(adjusted(game, certificate.subsets).T):
        own, prices = mesh.members[b], certificate.prices[b]
        if not all(earns @ points[v] <= heights[v] <= certificate.bound for v in own):
            return False
        if any((price < earns).any() for price in map(np.array, prices)):
            return False
        excess = [{v: points[v] @ price - heights[v] for v in own} for price in prices]
        above = [{v for v in own if each[v] >= 0} for each in excess]
        below = [{v for v in own if each[v] <= 0} for each in excess]
        for source, target in product(mesh.pieces[b], repeat=2):
            if not any(
                source <= up and target <= down for up, down in zip(above, below, strict=True)
            ):
                return False
    return True


def first_cases(walls: Walls) -> list[Case]:
    """One segment, or a phase on all actions and then a last segment."""
    live = tuple(sorted({b for _, b in walls}))
    return [
        (Phase(live, (a, b)),) * (a != b) + (Phase((b,), (b, b)),)
        for b, a in sorted(walls, key=lambda wall: (wall[0], wall[0] != wall[1], wall[1]))
    ]


def parts(walls: Walls, case: Case, division: Division) -> Iterator[Case]:
    """All of a phase's labels lie in the set, or there is a last one, {a, b}, that does not."""
    at, inner = division
    (actions, leaders), before = case[at], case[:at]
    after = Phase(inner, leaders), *case[at + 1 :]
    if at == 0 or set(before[-1].leaders) <= set(inner):
        yield *before, *after
    for b, a, c in product(inner, actions, inner):
        if a not in inner and b != c and (a, b) in walls and (b, c) in walls:
            yield *before, Phase(actions, (a, b)), Phase((b,), (b, c)), *after
