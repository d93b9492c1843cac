"""Trajectories: their validity, their rewrites, their fingerprints, and the walks of M_MB."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise, product
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

from paretomenus import Game, mean_based_menu
from paretomenus.exact.linear import Matrix, normalized, unit
from paretomenus.exact.numbers import as_matrix
from paretomenus.games.examples import CONTRACT
from paretomenus.games.regions import corner_strategies, integer_payoffs
from paretomenus.mean_based import rewrites
from paretomenus.mean_based.fingerprints import best_trajectory, cone_normals
from paretomenus.mean_based.menu import Walk, listed_walks, mean_based_notes, walk_payoffs
from paretomenus.mean_based.states import A, C
from paretomenus.mean_based.trajectories import (
    Segment,
    Trajectory,
    growth,
    is_spiral,
    is_valid,
    profile,
    segment_along,
)
from paretomenus.menus.menu import Hull
from paretomenus.statements import section_5_polytope
from paretomenus.statements.section_5_polytope import corner_trajectories
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles import trajectories as by_definition
from paretomenus_properties.oracles.brute_force import worth
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.oracles.trajectories import Path, profile_of
from paretomenus_properties.strategies.awkward import HAIR, integers
from paretomenus_properties.strategies.trajectories import (
    cones,
    roaming,
    steerable_games,
    with_useless_columns,
)


def near_misses(rng: Generator, path: Path, n: int) -> Iterator[Path]:
    """Each changes the start, or one segment and drops those after it. Most do so by a hair.

    The last ones keep that segment's response on a detour, out towards an axis and back to the ray.
    """
    axes, k = np.identity(len(path.states[0]), int), int(rng.integers(len(path.segments)))
    one, other = axes[rng.integers(len(axes), size=2)]
    own, hair = path.segments[k], HAIR**3
    for changed in (
        *(replace(own, response=j) for j in rng.permutation(n)[:3].tolist()),
        *(replace(own, response=own.response + shift) for shift in (-n, n)),
        *(replace(own, x=tuple(own.x + hair * d)) for d in (one, -one, one - other, other - one)),
        *(own.stretched(factor) for factor in (1 + hair, 1 - hair, -hair)),
    ):
        yield replace(path, segments=(*path.segments[:k], changed))
    first = path.segments[0]
    for shift in (*axes, -one):
        yield Trajectory((first,), tuple(path.states[0] + hair * shift))
    yield replace(
        path, segments=(replace(first, response=int(rng.integers(n))), *path.segments[1:])
    )
    end = np.array(path.states[k + 1])
    for out in 99 * axes[end > 0] * end:
        detour = (segment_along(tuple(move), own.response) for move in (out, 100 * end - out))
        yield replace(path, segments=(*path.segments[: k + 1], *detour))


@exact("lem-5.8", share=0.02, supporting=True)
def validity_and_the_normal_forms_agree_with_their_definitions(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(steerable_games(rng, (1, 3), (3, 1), (2, 6), (3, 5), (4, 8), (7, 3))):
        u, path = game.learner, roaming(rng, game.learner, 2, spiral=rng.random() < 0.5)
        for each in in_turn([path, *near_misses(rng, path, game.n)]):
            assert is_valid(u, each) == by_definition.is_valid(u, each)
        for form in path, rewrites.merged(path), rewrites.with_short_runs(path):
            assert rewrites.is_proper(u, form) == by_definition.is_proper(u, form)
            assert rewrites.is_primitive(form) == by_definition.is_primitive(form)
            assert is_spiral(form) == by_definition.is_spiral(form)
            assert profile(form, game.n) == profile_of(path, game.n)

        assert not is_valid((*u, u[0]), path) and not is_valid(u[:-1] or u * 2, path)

        *before, last = path.segments
        pause = replace(last, duration=Fraction(0))
        assert is_valid(u, replace(path, segments=(*before, last, pause)))
        assert not is_valid(u, idle := Trajectory((pause,), path.states[-1])) and not is_spiral(
            idle
        )
        paused = (*before, replace(pause, response=(last.response + 1) % game.n), last)
        assert rewrites.merged(replace(path, segments=paused)) == rewrites.merged(path)
        for one, other in product(np.identity(game.m, int), repeat=2):
            aside = segment_along(tuple(1 + HAIR * (one - other)), 0)
            assert is_spiral(Trajectory((aside,), (Fraction(3),) * game.m)) == all(one == other)


def assert_one_wrong_segment_is_enough(rng: Generator, u: Matrix, path: Path) -> None:
    """A segment gives way to others that move the state just as far."""
    own = path.segments[k := int(rng.integers(len(path.segments)))]
    before, after = (by_definition.leaders(u, state) for state in path.states[k : k + 2])
    j, scale = int(rng.integers(len(u[0]))), Fraction(2) ** int(rng.choice([-1, 1]))
    for segments, expected in (
        ([replace(own, response=j)], j in before & after),
        ([own, own.stretched(-HAIR), own.stretched(HAIR)], False),
        ([Segment(tuple(scale * p for p in own.x), own.duration / scale, own.response)], False),
    ):
        changed = Trajectory((*path.segments[:k], *segments, *path.segments[k + 1 :]))
        assert is_valid(u, changed) == expected


@exact("lem-5.8", share=0.02, supporting=True)
def each_rewrite_of_a_long_play_keeps_its_profile_and_has_its_form(draw: Draw) -> None:
    rng, paper = generator(draw), section_5_polytope
    for game in in_turn(steerable_games(rng, (1, 3), (2, 6), (3, 5), (5, 3))):
        u, path = game.learner, roaming(rng, game.learner, int(rng.choice([3, 6, 20])))
        aim, spiral = profile_of(path, game.n), roaming(rng, u, 2, spiral=True)
        for each in path, spiral:
            merged, short = paper.alternating_form(u, each), paper.form_with_short_runs(u, each)
            assert merged.fingerprint == tuple(b for b, _ in groupby(each.fingerprint))
            for form in merged, short:
                assert (form.start, form.states[-1]) == (each.start, each.states[-1])
                assert by_definition.alternates(form)
            steps = zip(pairwise(by_definition.averages(short)), short.fingerprint, strict=True)
            for is_along, run in groupby(steps, lambda step: step[0][0] in (None, step[0][1])):
                responses = [b for _, b in run]
                assert not is_along or len(responses) == len(set(responses))
        assert_one_wrong_segment_is_enough(rng, u, path)
        parts = rewrites.primitive_parts(u, path)
        assert by_definition.mixed_profile(parts, game.n) == aim
        for _, part in parts:
            assert by_definition.is_valid(u, part) and by_definition.is_primitive(part)
            assert part.start is None or by_definition.is_spiral(part)
            assert len(part.segments) == 1 or len(by_definition.leaders(u, part.states[-1])) > 1
        parts = rewrites.primitive_parts(u, offset := replace(spiral, segments=spiral.segments[:5]))
        assert by_definition.mixed_profile(parts, game.n) == profile_of(offset, game.n)
        assert all(by_definition.is_valid(u, part) for _, part in parts)
        (weight, first), *rest = paper.primitive_decomposition(u, path)
        assert by_definition.mixed_profile([(weight, first), *rest], game.n) == aim
        assert all(by_definition.is_primitive(part) for _, part in [(weight, first), *rest])

        turns, factor = int(rng.choice([1, 2, 13])), 1 + spiral.duration / sum(spiral.states[0])
        unrolled, distance = paper.trajectory_near_spiral(u, spiral, turns)
        assert growth(spiral) == factor and distance == 2 / factor**turns
        assert unrolled.fingerprint[1:] == spiral.fingerprint * turns
        assert rewrites.unrolled(spiral, 0).states[1:] == (spiral.start,)


@exact("lem-5.6", supporting=True)
def a_decomposition_is_refused_for_any_one_fault() -> None:
    u, half, one = CONTRACT.learner, Fraction(1, 2), Fraction(1)
    n, y, wrong = (Trajectory((Segment(unit(2, i), one, b),)) for i, b in [(0, A), (1, C), (1, A)])
    is_average_of = partial(section_5_polytope.is_average_of, u)
    assert is_average_of(n, [(half, n), (half, n)])
    assert not is_average_of(wrong, [(one, wrong)])
    for parts in [(1 - HAIR, n), (HAIR, y)], [(one, n), (0 * one, y)], [(2 * one, n), (-one, n)]:
        assert not is_average_of(n, parts)


@exact("lem-5.10", share=0.02, supporting=True)
def the_best_trajectory_of_a_fingerprint_solves_the_printed_program(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(steerable_games(rng, (1, 3), (2, 6), (3, 5), (3, 8), (4, 4), (6, 3))):
        u, ties_by = game.optimizer_payoffs(), as_matrix(integers(rng, game.shape, 1), "ties")
        for is_offset in False, True:
            drawn = roaming(rng, game.learner, 4 if is_offset else 8, is_offset)
            word, ray = list(drawn.fingerprint[:14]), drawn.start
            if rng.random() < 0.6:
                changed = slice(-4, None) if rng.random() < 0.5 else slice(0, 1)
                word[changed] = rng.integers(game.n, size=rng.integers(1, 4)).tolist()
            u, ties_by = ties_by, u
            best = best_trajectory(game, u, word, ray, ties_by)
            values = by_definition.best_of_fingerprint(game.learner, word, ray, u, ties_by)
            found = [best] if best else []
            can_start = word[0] in by_definition.leaders(game.learner, ray)
            assert bool(best) == bool(values and can_start)
            if best:
                reached = profile_of(best, game.n)
                assert values == (worth(u, reached), worth(ties_by, reached), sum(best.states[0]))
                assert best.duration == 1
            if len(word) * game.m <= 12:
                found += (corners := corner_trajectories(game, word, ray))
                earned = [worth(u, profile_of(corner, game.n)) for corner in corners]
                assert max(earned, default=None) == (values[0] if values else None)
            for each in found:
                responses, (start, *_, end) = iter(word), by_definition.averages(each)
                assert by_definition.is_valid(game.learner, each)
                assert all(b in responses for b in each.fingerprint)
                assert start in (None, end) and (end == normalized(ray) if ray else not start)


@exact("lem-5.10", supporting=True)
def only_a_spiral_gives_each_row_its_own_copy_of_b() -> None:
    """From s·(1/3, 2/3), a third of N stays in B's cone just when s ≥ 1/3."""
    game, ray = Game([(*row, row[1]) for row in CONTRACT.learner]), (Fraction(1, 3), Fraction(2, 3))
    best = best_trajectory(game, (unit(4, 1), unit(4, 3)), (1, 3), ray)
    assert best is not None and best.start == (Fraction(1, 9), Fraction(2, 9))
    assert profile_of(best, 4) == as_matrix([[0, "1/3", 0, 0], [0, 0, 0, "2/3"]], "zigzag")
    assert profile_of(best, 4) in mean_based_menu(game).vertices
    dominated = Game([[1, 0]])
    assert best_trajectory(dominated, dominated.learner, [1]) is None
    assert refuses(InputError, best_trajectory, dominated, dominated.learner, [0, -2])


def assert_payoffs_are_those_of_the_profiles(game: Game, walks: Sequence[Walk]) -> None:
    """No two cells pay alike, not even those of equal actions."""
    u: Matrix = tuple(tuple(Fraction(2**i * 3**j) for j in range(game.n)) for i in range(game.m))
    assert walk_payoffs(walks, u) == [worth(u, walk.profile(game.n)) for walk in walks]


@exact("thm-5.11", share=0.02, supporting=True)
def with_two_optimizer_actions_no_vertex_is_missing(draw: Draw) -> None:
    rng = generator(draw)
    twins = (Game(np.tile(cones(rng, (2, n)), copies)) for n, copies in [(3, 3), (4, 2)])
    for game in in_turn([*steerable_games(rng, (2, 1), (2, 3), (2, 5), (2, 6)), *twins]):
        menu, reached = mean_based_menu(game), by_definition.one_way_profiles(game.learner)
        assert menu.complete and len(set(menu.vertices)) == len(menu.vertices)
        assert set(menu.vertices) == set(Hull(game, sorted(reached)).vertices)
        assert profile_of(roaming(rng, game.learner, 8, spiral=rng.random() < 0.5), game.n) in menu
        assert_payoffs_are_those_of_the_profiles(game, listed_walks(game)[0])


@exact("thm-5.11", share=0.02, supporting=True)
def in_any_game_the_bases_and_walks_are_listed_as_defined(draw: Draw) -> None:
    """The list is all of M_MB just if two rows or two responses are all that there are."""
    rng = generator(draw)
    tangents = Game([[-j * j for j in range(14)], [26 * j - j * j for j in range(14)]])
    games = steerable_games(rng, (1, 4), (3, 2), (3, 3), (3, 6), (4, 4), (6, 3))
    # The third action is best only at a tie, only against a mixture, or never.
    thirds = (Game([[4, 0, third], [0, 4, third], [2, 1, 0]]) for third in (2, 3, 1))
    for game in in_turn([tangents, *(with_useless_columns(rng, each) for each in thirds), *games]):
        corners = corner_strategies(game.learner, 10**4)
        paths = by_definition.bases_and_walks(game.learner, corners)
        expected = sorted(profile_of(path, game.n) for path in paths)
        menu, (walks, complete) = mean_based_menu(game), listed_walks(game)
        assert sorted(menu.vertices) == sorted(walk.profile(game.n) for walk in walks) == expected
        assert menu.complete == complete == (game.m <= 2 or sum(map(bool, corners)) <= 2)
        assert_payoffs_are_those_of_the_profiles(game, walks[:60])
        u = integer_payoffs(game.learner).T
        for b in range(game.n):
            assert cone_normals(game, b) == (u[b] - np.delete(u, b, axis=0)).tolist()
        inside, notes = by_definition.inner_leaders(game.learner), str(mean_based_notes(game))
        weak = [game.columns[b] for b in range(game.n) if corners[b] and {b} not in inside]
        assert f"({', '.join(weak)})" in notes if weak else "weakly dominated" not in notes


@exact("thm-5.11", supporting=True)
def among_seventy_cones_a_walk_joins_each_pair_of_inner_rays_both_ways() -> None:
    j = np.arange(70)
    walks, complete = listed_walks(game := Game([-(j**2), 138 * j - j**2]))
    assert complete and len(walks) == 2 * 70 + 69 * 68
    longest = max(walks, key=lambda walk: len(walk.steps))
    assert [response for _, response in longest.steps] == list(range(1, 69))
    assert longest.duration == 137  # The first row's share falls from 137/138 to 1/138.
    assert walk_payoffs(walks[:208], game.learner)[-1] == worth(game.learner, longest.profile(70))


@exact("thm-5.11", supporting=True)
def a_list_that_passes_the_limit_is_refused_or_else_not_called_complete() -> None:
    points = np.array([0, 1, 2, 2, 3, 4, 5, 6])
    two = Game([-(points**2), 12 * points - points**2])
    for game in two, Game([*two.learner, two.learner[0]]):
        whole = sorted(walk.profile(game.n) for walk in listed_walks(game)[0])
        for limit in range(1, len(whole) + 9, 9):
            limits: dict[str, Any] = {"MAX_CELLS": limit * game.m * game.n, "MAX_INNER_WALKS": 2}
            with patch.multiple("paretomenus.mean_based.menu", **limits), suppress(TooLargeError):
                walks, complete = listed_walks(game)
                listed = sorted(walk.profile(game.n) for walk in walks)
                assert complete == (listed == whole) and set(listed) <= set(whole)
                continue
            assert limit < len(whole)
