"""M(A^T): the hull of the profiles that an optimizer can reach in T rounds (Section 3.1)."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from fractions import Fraction
from functools import partial
from itertools import combinations
from operator import add
from typing import TypeAlias

from paretomenus.exact.linear import Vector, flatten, normalized, reshape, unit
from paretomenus.exact.numbers import VectorLike, as_matrix, as_vector
from paretomenus.exact.polytopes import extreme_points
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.profiles import product
from paretomenus.learners.informed.protocol import Algorithm, InformedLearner, build
from paretomenus.learners.informed.state_digest import Unwritten, state_digest
from paretomenus.learners.protocol import ROUNDING, require_counts
from paretomenus.menus.menu import Hull
from paretomenus.support.errors import InputError, TooLargeError

MAX_STATES = 2_000
MAX_PROFILES = 50_000
"""The most profiles to be sifted, over all rounds. Each takes a linear program."""
ELSEWHERE = "for a long horizon, use measured_menu, or `paretomenus menu GAME FILE.py:NAME`"

ShownAndCounted: TypeAlias = tuple[Vector, list[Vector]]
"""A move is the strategy that the learner sees, and those that it may count as in the profile."""
Reached: TypeAlias = tuple[list[Vector], list[Vector]]
"""A state of the learner: one way to it, and all the sums of x ⊗ y with which play can reach it."""


def finite_horizon_menu(
    algorithm: Algorithm, game: AnyGame, horizon: int, moves: Iterable[VectorLike] | None = None
) -> Hull:
    """The menu of a deterministic algorithm, in exact arithmetic.

    An optimizer has infinitely many mixed strategies. If the learner's class sets
    `reacts_to_support_only`, finitely many stand for them all, and the result is the closure of
    M(A^T). Otherwise the optimizer is held to `moves`, the pure ones by default, and the result is
    an inner bound, with `complete` false. For a long horizon, see `measured_menu`.

    Each branch of play is run from the start on a fresh learner, which may keep its state anywhere.

    >>> leader = pm.informed(pm.learners.FollowTheLeader)
    >>> len(pm.finite_horizon_menu(leader, pm.Game([[1, 0], [0, 1]]), horizon=2).vertices)
    4
    """
    (game := as_game(game)).require_normal_form()
    require_counts(horizon=horizon)
    fresh = partial(build, algorithm, game, horizon := int(horizon))
    if (start := fresh()) is fresh():  # The algorithm hands out one learner, so copies must play.
        fresh = partial(deepcopy, start)
    complete = game.m == 1 or (moves is None and getattr(start, "reacts_to_support_only", False))
    allowed = list(_corners_of_supports(game.m)) if complete else _listed(game.m, moves)
    states: list[Reached] = [([], [(Fraction(0),) * (game.m * game.n)])]
    replayer = _Replayer(fresh, game.n)
    sifted, choices = 0, sum(len(counted) for _, counted in allowed)
    for t in range(1, horizon + 1):
        this_round = choices * sum(len(sums) for _, sums in states)
        if sifted + this_round * (horizon - t + 1) > MAX_PROFILES:
            raise TooLargeError(
                f"at the rate of round {t}, {horizon:,} rounds reach over {MAX_PROFILES:,} "
                f"profiles; {replayer.advice}"
            )
        sifted += this_round
        states = _play_round(replayer, states, allowed, t)
    totals = extreme_points(point for _, sums in states for point in sums)
    averages = [reshape([cell / horizon for cell in total], game.n) for total in totals]
    return Hull(game, averages, complete, extreme=True)


def _corners_of_supports(m: int) -> Iterator[ShownAndCounted]:
    """An x with a given support comes as close as it likes to each pure strategy in it."""
    for size in range(1, m + 1):
        for support in combinations(range(m), size):
            shown = normalized([Fraction(i in support) for i in range(m)])
            yield shown, [unit(m, i) for i in support]


def _listed(m: int, moves: Iterable[VectorLike] | None) -> list[ShownAndCounted]:
    xs = [unit(m, i) for i in range(m)] if moves is None else as_matrix(moves, "moves")
    if any(len(x) != m or sum(x) != 1 or min(x) < 0 for x in xs):
        raise InputError(f"moves: each must be {m} probabilities")
    return [(x, [x]) for x in xs]


class _Replayer:
    """It runs one learner at a time, since learners of one algorithm may share their memory."""

    def __init__(self, fresh: Callable[[], InformedLearner], n: int) -> None:
        self._fresh, self._n = fresh, n
        self._learner, self._shown = fresh(), list[Vector]()
        self.advice = ELSEWHERE

    def play(self, past: list[Vector], x: Vector) -> tuple[Vector, object]:
        """The y that meets x after these moves, and the learner's state once it has seen x."""
        if past != self._shown:
            self._learner = learner = self._fresh()
            for shown in past:
                learner.strategy()
                learner.observe(shown)
        y = as_vector(self._learner.strategy(), "strategy")
        if len(y) != self._n or min(y) < -ROUNDING or abs(float(sum(y)) - 1) > ROUNDING:
            raise InputError(f"round {len(past) + 1}: the strategy is not {self._n} probabilities")
        self._learner.observe(x)
        self._shown = [*past, x]
        if isinstance(state := state_digest(self._learner), Unwritten):
            self.advice = (
                "no two histories are merged, because the learner's state cannot be compared "
                f"({state.cause}); {ELSEWHERE}"
            )
        return y, state


def _play_round(
    replayer: _Replayer, states: list[Reached], allowed: list[ShownAndCounted], t: int
) -> list[Reached]:
    """Histories that leave the learner in the same state are merged."""
    merged: dict[object, Reached] = {}
    for past, sums in states:
        answers = [replayer.play(past, shown) for shown, _ in allowed]
        if any(y != answers[0][0] for y, _ in answers):
            raise InputError(
                f"round {t}: the same moves led to different strategies; the algorithm must build "
                "a new, deterministic learner at each call"
            )
        y = normalized([max(weight, Fraction(0)) for weight in answers[0][0]])
        ways: list[tuple[object, Vector]] = []
        for (shown, counted), (_, state) in zip(allowed, answers, strict=True):
            merged.setdefault(state, ([*past, shown], []))
            ways += [(state, x) for x in counted]
        for state, x in dict.fromkeys(ways):
            (_, reached), played = merged[state], flatten(product(x, y))
            reached += [tuple(map(add, old, played)) for old in sums]
        if len(merged) > MAX_STATES:
            raise TooLargeError(
                f"there are over {MAX_STATES:,} states to follow by round {t}; {replayer.advice}"
            )
    return [(past, extreme_points(reached)) for past, reached in merged.values()]
