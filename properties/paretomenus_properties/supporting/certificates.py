"""The certificates that bound M_MB: each is accepted exactly when it meets its theorem."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import numpy as np
from numpy.random import Generator

from paretomenus import Game
from paretomenus.exact.linear import Matrix, combine, normalized
from paretomenus.exact.numbers import as_matrix
from paretomenus.exploitation.certificates import PotentialCertificate, RegretCertificate
from paretomenus.exploitation.mesh import Mesh, Split
from paretomenus.exploitation.potential_bound import mesh_bound
from paretomenus.exploitation.regret_bound import dominating_mixture
from paretomenus.exploitation.subsets import Contest, Weighted
from paretomenus.games.regions import corner_strategies
from paretomenus.statements.beyond_mean_based import no_regret_within_a_subset
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles import certificates as by_definition
from paretomenus_properties.oracles.trajectories import leaders, profile_of
from paretomenus_properties.strategies.awkward import HAIR, distribution, integers
from paretomenus_properties.strategies.trajectories import roaming, steerable_games

LEAST, AMPLE = HAIR**20, 1 / HAIR**20
"""Less than any difference between two payoffs, and more than any payoff."""


def some_constraints(rng: Generator, n: int, count: int) -> Weighted:
    sets = (sorted(rng.permutation(n)[: rng.integers(n) + 1].tolist()) for _ in range(count))
    return tuple((tuple(s), int(rng.choice(s)), Fraction(int(rng.integers(1, 9)), 7)) for s in sets)


def false_constraints(n: int) -> list[Weighted]:
    """A negative weight, a rival from outside, and sets that are none. Each follows a true one."""
    one, every = Fraction(1), tuple(range(n))
    false = (every, 0, -LEAST), (every[1:], 0, one), ((0, n), 0, one), ((-1, 0), 0, one)
    return [((every, 0, one), each) for each in (*false, ((0,) * (n + 1), 0, one))]


@exact("own-subsets", share=0.02, supporting=True)
def paces_and_idle_cells_are_as_defined_and_prove_just_their_bound(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(steerable_games(rng, (1, 3), (3, 1), (2, 12), (3, 6), (4, 4), (6, 7))):
        u, contest, subsets = game.learner, Contest(game.learner), some_constraints(rng, game.n, 5)
        pairs = [(j, k) for j, k in combinations(range(game.n), 2) if k - j in (1, 3)][-7:]
        for actions, rival in [*(each[:2] for each in subsets), *((two, two[0]) for two in pairs)]:
            expected = by_definition.margins(u, actions, rival) * contest.scale
            assert (contest.margins((actions, rival), contest.whole) == expected).all()
        regions = corner_strategies(u, 10**4)
        idle = np.array([[not any(x[i] for x in own) for own in regions] for i in range(game.m)])
        actions, reached = subsets[0][0], [profile_of(roaming(rng, u, 3), game.n)]
        paces = [by_definition.margins(u, actions, k) * contest.scale for k in actions]
        sides = no_regret_within_a_subset(game, actions[::-1] * 2, reached)
        assert np.array_equal(np.array(sides), [*paces, -1 * idle])

        mixtures = [(b, dominating_mixture(contest, b)) for b in range(game.n) if idle[:, b].any()]
        for b in range(game.n):  # Any other weights, and some that lead away from a mixture.
            away = 2 * np.eye(game.n, dtype=int)[b] - distribution(rng, game.n)
            mixtures += [(b, tuple(3 * distribution(rng, game.n))), (b, tuple(away))]
        for b, mixture in mixtures:
            assert list(contest.idle_rows(b, mixture)) == by_definition.idle_rows(u, b, mixture)
        weights = tuple(5 * distribution(rng, game.n))
        proof = RegretCertificate(AMPLE, weights, subsets[:3], tuple(mixtures))
        tempted = game.against(np.array(game.optimizer_payoffs()) + idle / HAIR**2)
        proof = replace(proof, bound=by_definition.regret_bound(tempted, proof))
        moved = proof.in_units(Fraction(-5), Fraction(2, 3))
        for each, payoffs in (
            (proof, np.array(tempted.optimizer)),
            (moved, np.array(tempted.optimizer) * 2 / 3 - 5),
        ):
            assert each.holds(game, payoffs)
            assert not replace(each, bound=each.bound - LEAST).holds(game, payoffs)
        ample = RegretCertificate(AMPLE, weights)
        assert ample.holds(game)
        for false in (
            *(replace(ample, subsets=each) for each in false_constraints(game.n)),
            *(replace(ample, weights=weights[1:] + w) for w in [(), (-LEAST,), weights[:1] * 2]),
            *(replace(ample, idle=(each,)) for each in [(-1, weights), (0, weights * 2)]),
        ):
            assert not false.holds(game)


def with_splits(rng: Generator, mesh: Mesh, count: int) -> Mesh:
    """Each split is of an edge or a larger face."""
    for _ in range(count if any(mesh.pieces) else 0):
        pieces = sorted(sorted(piece) for own in mesh.pieces for piece in own)
        face = rng.permutation(pieces[rng.integers(len(pieces))])[: rng.integers(2, 5)].tolist()
        split: Split = tuple((v, int(rng.integers(1, 9))) for v in face)
        point = combine([Fraction(w) for _, w in split], [mesh.points[v] for v in face])
        mesh = mesh.split(split)
        assert mesh.points[-1] == normalized(point)
    return mesh


def assert_the_simplices_fill_each_wall(u: Matrix, mesh: Mesh) -> None:
    """Each side of a simplex lies on the rim of the wall, or is a side of one other simplex."""
    best = [leaders(u, x) for x in mesh.points]
    tight = [
        own | {~i for i, p in enumerate(x) if not p}
        for own, x in zip(best, mesh.points, strict=True)
    ]
    for b, own in enumerate(mesh.members):
        assert own == {v for v, actions in enumerate(best) if b in actions}
        assert all(piece <= own for piece in mesh.pieces[b])
        assert sorted(map(sorted, map(set, mesh.table(b).tolist()))) == sorted(
            map(sorted, mesh.pieces[b])
        )

    def held_by(points: frozenset[int]) -> set[int]:
        return set.intersection(*(tight[v] for v in points)) if points else set()

    for a, b in combinations(range(len(u[0])), 2):
        if wall := mesh.members[a] & mesh.members[b]:
            inside = held_by(wall)
            simplices = [s for s in mesh.pieces[a] & mesh.pieces[b] if held_by(s) == inside]
            sides = Counter(simplex - {v} for simplex in simplices for v in simplex)
            assert sides and all(k == 1 + (held_by(side) == inside) for side, k in sides.items())


@exact("own-potential", share=0.04, supporting=True)
def the_mesh_covers_every_wall_however_it_is_split(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(steerable_games(rng, (1, 3), (2, 7), (3, 6), (4, 5), (5, 4), (6, 3))):
        walls, regions = Mesh.of(game.learner), corner_strategies(game.learner, 10**4)
        assert sorted(walls.points) == sorted({x for region in regions for x in region})
        for b, own in enumerate(walls.members):
            others = walls.members[:b] + walls.members[b + 1 :]
            assert walls.pieces[b] == {own & other for other in others if own & other}
        for count in 0, 4:
            mesh = with_splits(rng, walls.triangulated(), count)
            assert_the_simplices_fill_each_wall(game.learner, mesh)


def nearly(
    rng: Generator, game: Game, mesh: Mesh, proof: PotentialCertificate
) -> Iterator[PotentialCertificate]:
    """Each differs in one place: the bound, the potential, or the prices of one action."""
    earns = by_definition.adjusted(game, proof.subsets).T
    yield replace(proof, bound=proof.bound - LEAST)
    on_walls = {v for own in mesh.pieces for piece in own for v in piece}
    for points, change in product(
        (on_walls, {*range(len(mesh.points))} - on_walls), (LEAST, -LEAST)
    ):
        for v in rng.permutation(sorted(points))[:1].tolist():
            most = max(earns[b] @ mesh.points[v] for b, own in enumerate(mesh.members) if v in own)
            height = (proof.potential[v] if v in on_walls else most) + change
            potential = *proof.potential[:v], height, *proof.potential[v + 1 :]
            yield replace(proof, bound=AMPLE, potential=potential)
    for b, own in enumerate(proof.prices):
        k, low = (
            rng.integers(len(own) or 1),
            earns[b] - LEAST * np.eye(game.m, dtype=int)[rng.integers(game.m)],
        )
        for prices in (own[:k] + own[k + 1 :], (*own, tuple(low)))[: 1 + (b == k % game.n)]:
            yield replace(proof, prices=(*proof.prices[:b], prices, *proof.prices[b + 1 :]))


@exact("own-potential", share=0.02, supporting=True)
def a_potential_is_accepted_just_if_it_meets_both_conditions(draw: Draw) -> None:
    """Any guess that is linear on the pieces can be raised until it does."""
    rng = generator(draw)
    for k, learner in enumerate(in_turn(steerable_games(rng, (4, 3), (3, 5), (2, 6)))):
        game = Game(learner.learner, integers(rng, learner.shape, 9).tolist())
        mesh, u = Mesh.of(game.learner), game.optimizer_payoffs()
        guess = np.array(mesh.points) @ integers(rng, (game.m,), 9)
        if k % 4 < 3:
            mesh = with_splits(rng, mesh.triangulated(), k % 4)
            guess = integers(rng, (len(mesh.points),), 9)
        contest = Contest(game.learner)
        subsets = tuple(
            (s, k, w * contest.scale / contest.span) for s, k, w in some_constraints(rng, game.n, 1)
        )
        proof = mesh_bound(contest, u, mesh, guess.tolist(), subsets)
        assert proof and by_definition.is_a_potential(game, mesh, proof)
        assert proof.in_units(Fraction(7), Fraction(1, 3)).holds(learner, np.array(u) / 3 + 7)
        for other in nearly(rng, game, mesh, proof):
            assert other.holds(game) == by_definition.is_a_potential(game, mesh, other)


@exact("own-potential", supporting=True)
def a_potential_of_the_wrong_form_is_refused() -> None:
    """A constant potential and price would suit any mesh."""
    game = Game(np.identity(3, int), np.zeros((3, 3), int))
    count, prices = len(Mesh.of(game.learner).points) + 2, (as_matrix([[1] * 3], "price"),) * 3
    ones = (Fraction(1),) * count
    first = (0, 1), (1, 2)
    proof = PotentialCertificate(Fraction(1), (first, ((2, 1), (count - 2, 1))), ones, prices)
    assert proof.holds(game)
    splits: list[Split] = [(), ((0, 2), (1, -1)), ((0, 1), (1, 0)), ((-1, 1),), ((count - 1, 1),)]
    for false in (
        *(replace(proof, splits=(first, split)) for split in splits),
        *(replace(proof, subsets=each) for each in false_constraints(3)),
        replace(proof, potential=ones[1:]),
        replace(proof, prices=prices[1:]),
        replace(proof, prices=((ones[:2],),) * 3),
    ):
        assert not false.holds(game)
