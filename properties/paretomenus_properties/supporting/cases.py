"""Result M.4's cases: every trajectory lies in one and obeys it, and no case goes unbounded."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
from numpy.random import Generator

from paretomenus import Game
from paretomenus.exact.linear import Matrix
from paretomenus.exploitation.case_bound import CaseBound
from paretomenus.exploitation.cases import (
    Case,
    Cases,
    Division,
    Multipliers,
    Pace,
    Phase,
    keeps_apart,
)
from paretomenus.exploitation.certificates import CaseCertificate
from paretomenus.exploitation.lower_bounds import Search
from paretomenus.exploitation.mesh import Mesh
from paretomenus.exploitation.subsets import Contest
from paretomenus.games.regions import integer_payoffs
from paretomenus.mean_based.rewrites import merged
from paretomenus.support.budget import Steps
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles import certificates as by_definition
from paretomenus_properties.oracles.trajectories import Path
from paretomenus_properties.strategies.awkward import PAYOFFS, distribution, integers
from paretomenus_properties.strategies.trajectories import cones, roaming, steerable_games
from paretomenus_properties.supporting.certificates import (
    AMPLE,
    LEAST,
    false_constraints,
    some_constraints,
)

NONE = Multipliers((), ())


def walls_of(u: Matrix) -> set[tuple[int, int]]:
    corners = Mesh.of(u).members
    return {(a, b) for a, b in product(range(len(corners)), repeat=2) if corners[a] & corners[b]}


def assert_obeys(game: Game, cases: Cases, case: Case, ends: list[int], path: Path) -> None:
    """Each segment joins a sum whose own constraints it meets. Then the sums meet them all."""
    phases, responses, leads = cases.layout(case)
    gains = integer_payoffs([s.displacement for s in path.segments]) @ integer_payoffs(game.learner)
    touched, totals = leads.any(axis=2), np.zeros(len(leads), object)
    own = touched & (touched.sum(axis=1, keepdims=True) == 1)
    for t, (response, gain) in enumerate(zip(path.fingerprint, gains, strict=True)):
        sums = np.flatnonzero((phases == np.searchsorted(ends, t + 1)) & (responses == response))
        k = next(k for k in sums if (leads[own[:, k], k] @ gain >= 0).all())
        totals += leads[:, k] @ gain
    assert (totals >= 0).all()


def assert_is_bounded_as_defined(rng: Generator, game: Game, cases: Cases, case: Case) -> None:
    (phases, responses, leads), u = cases.layout(case), np.array(game.learner)
    chosen = tuple(
        (k, int(rng.integers(1, 2**60))) for k in rng.integers(len(leads), size=3).tolist()
    )
    added, paces = sum(w * leads[k].astype(object) for k, w in chosen) @ u.T, []
    for actions, rival, _ in some_constraints(rng, game.n, 2):
        start, end = sorted(rng.choice(range(-1, len(case)), 2, replace=False).tolist())
        pace = by_definition.margins(game.learner, actions, rival).T[responses]
        pace[phases <= start] = u[:, case[start].leaders[0]] - u[:, rival]
        pace[phases > end] = 0
        assert (cases.paced(case, phases, responses, (start, end, actions, rival), u) == pace).all()
        paces.append(((start, end, actions, rival), int(rng.integers(1, 2**60))))
        added += paces[-1][1] * pace
    scale = Fraction(1, 3**38)
    bound = (np.array(game.optimizer_payoffs()).T[responses] + scale * added).max()
    assert cases.bound(case, Multipliers(chosen, tuple(paces)), scale) == bound


@exact("own-cases", share=0.02, supporting=True)
def a_trajectory_lies_in_one_part_of_each_division_and_obeys_it(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(steerable_games(rng, (2, 5), (3, 4), (3, 7), (4, 6), (5, 3), (4, 4))):
        walls, contest = walls_of(game.learner), Contest(game.learner)
        apart = [(a, b) for a in range(game.n) for b in range(a + 1) if (a, b) not in walls]
        cases = Cases(contest, game.optimizer_payoffs(), apart)
        assert list(cases.roots()) == by_definition.first_cases(walls)
        path = merged(roaming(rng, game.learner, 8))
        word, count = path.fingerprint, len(path.segments)
        [case] = (c for c in cases.roots() if c[0].leaders == (word[0], *word)[-2:])
        ends = [count - 1, count][-len(case) :]  # How many segments have passed after each phase.
        for _ in range(5):
            assert_obeys(game, cases, case, ends, path)
            if not (wide := [at for at, phase in enumerate(case) if len(phase.actions) > 2]):
                break
            actions, leaders = case[at := int(rng.choice(wide))]
            inner = tuple(j for j in actions if j in leaders or rng.random() < 0.5)
            parts = list(cases.parts(case, Division(at, inner)))
            assert parts == list(by_definition.parts(walls, case, Division(at, inner)))
            divided = [Phase(inner, leaders)]
            for t in range(ends[at], max([1, *ends[:at]]) - 1, -1):
                a, b = word[t - 1 : t + 1]
                if not {a, b} <= set(inner):
                    divided[:0] = Phase(actions, (a, b)), Phase((b,), (b, word[t + 1]))
                    ends[at:at] = t, t + 1
                    break
            case = *case[:at], *divided, *case[at + 1 :]
            assert case in parts
        assert_is_bounded_as_defined(rng, game, cases, case)

        for a, b in rng.integers(game.n, size=(12, 2)).tolist():
            weights = (
                distribution(rng, game.n) + (rng.random() < 0.3) * integers(rng, (game.n,), 1) / 9
            )
            weights[b] -= rng.choice([0, 1]) * Fraction(1, 2)
            weights[a] -= weights.sum() + (rng.random() < 0.2)
            is_mixture = weights.sum() == 0 and (np.delete(weights, [a, b]) >= 0).all()
            is_ahead = (np.array(game.learner) @ weights > 0).all()
            assert keeps_apart(contest, a, b, tuple(weights)) == (is_mixture and is_ahead)


@exact("own-cases", share=0.02, supporting=True)
def the_bound_by_cases_is_the_greatest_of_those_left_undivided(draw: Draw) -> None:
    """The optimizer is paid for the learner's swap regret, so that cases are worth dividing."""
    rng = generator(draw)
    for learner in in_turn([cones(rng, (3, 4)), PAYOFFS["tied but for a hair"](rng, (4, 3))]):
        game = Game(learner.tolist(), ((np.roll(learner, 1, axis=1) - learner + 3) / 6).tolist())
        u, contest, walls = game.optimizer_payoffs(), Contest(game.learner), walls_of(game.learner)
        search = Search(game, contest.floats, u, roaming(rng, game.learner, 0))
        bound = CaseBound(contest, u, search, tolerance=Fraction(0))
        bound.divide(Steps(12))
        proof, waiting, bounds = bound.certificate(), by_definition.first_cases(walls), {}
        assert {pair[:2] for pair in proof.apart} == {
            (a, b) for b in range(game.n) for a in range(b + 1)
        } - walls
        for k, step in enumerate(proof.cases):
            case = waiting.pop(0)
            if isinstance(step, Division):
                waiting[:0] = by_definition.parts(walls, case, step)
            else:
                bounds[k] = [bound.cases.bound(case, each, proof.scale) for each in (step, NONE)]
        assert not waiting and proof.bound == max(own for own, _ in bounds.values())
        assert proof.in_units(Fraction(-2), Fraction(5)).holds(game, 5 * np.array(u) - 2)
        assert not replace(proof, bound=proof.bound - LEAST).holds(game)
        for k in min(bounds), int(rng.choice(list(bounds))), max(bounds):
            bare = replace(proof, cases=(*proof.cases[:k], NONE, *proof.cases[k + 1 :]))
            assert bare.holds(game) == (bounds[k][1] <= proof.bound)
        # The same multipliers give each case a bound of its own.
        alike = tuple(NONE if k in bounds else step for k, step in enumerate(proof.cases))
        most = max(bound for _, bound in bounds.values())
        for short in 0, LEAST:
            assert replace(proof, bound=most - short, cases=alike).holds(game) == (not short)


@exact("own-cases", supporting=True)
def a_division_or_a_multiplier_that_the_case_lacks_is_refused() -> None:
    """The bound is ample, and each case has its step, so that nothing else is wrong."""
    game = Game(np.eye(4, 5, dtype=int), np.zeros((4, 5), int))
    useless = 4, 4, tuple(map(Fraction, (1, 1, 1, 1, -4)))
    contest, u = Contest(game.learner), game.optimizer_payoffs()
    cases = Cases(contest, u, [(4, 4)])
    *others, last = cases.roots()  # It has a phase that ends where 2 and 3 tie, and then plays 3.

    def ending(*steps: Division | Multipliers) -> CaseCertificate:
        return CaseCertificate(AMPLE, (useless,), Fraction(1), (NONE,) * len(others) + steps)

    def divided(at: int, *inner: int) -> CaseCertificate:
        return ending(Division(at, inner), *(NONE for _ in cases.parts(last, Division(at, inner))))

    count, whole = len(cases.layout(last)[-1]), ending(NONE)
    assert divided(0, 1, 2, 3).holds(game) and replace(whole, scale=Fraction(0)).holds(game)
    assert ending(Multipliers(((0, 0), (count - 1, 1)), (((-1, 1, (0, 1), 0), 1),))).holds(game)
    spans = (0, 0), (1, 0), (-2, 0), (0, 2)
    paces: list[tuple[Pace, int]] = [((start, end, (0, 1), 0), 1) for start, end in spans]
    paces += [((0, 1, own, rival), w // 1) for _, (own, rival, w) in false_constraints(5)]
    fewer = {b: (NONE,) * len(list(Cases(contest, u, [(4, 4), (0, b)]).roots())) for b in (0, 1)}
    for false in (
        *(ending(), ending(NONE, NONE), ending(Division(2, (2, 3))), replace(whole, scale=-LEAST)),
        *(
            divided(0, 1, 2),
            divided(0, 1, 3),
            divided(0, 2, 3, 3),
            divided(1, 2, 3),
            divided(-2, 2, 3),
        ),
        *(ending(Multipliers(((0, 1), lead), ())) for lead in [(-1, 1), (count, 1), (1, -1)]),
        *(ending(Multipliers((), (pace,))) for pace in paces),
        *(replace(whole, apart=(useless, (0, b, useless[2])), cases=fewer[b]) for b in fewer),
    ):
        assert not false.holds(game)
