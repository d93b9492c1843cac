"""Self-play: if every player has little Φ-regret, the average play is nearly a Φ-equilibrium.

The equilibrium is the average of the rounds' product distributions. Each player's gap in it equals
their regret over the number of rounds, and is measured from the plays and utilities alone.
"""

from dataclasses import dataclass, field
from functools import partial

from paretomenus.deviations.base import MAX_OPTIONS, TreeDeviations
from paretomenus.deviations.learners import OverPureStrategies, TreeSwapOnTree
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.regret import RegretMeter
from paretomenus.deviations.swap import AllMaps
from paretomenus.equilibria.joint_play import JointPlay
from paretomenus.equilibria.size_limits import require_small
from paretomenus.equilibria.stopping import DEFAULT_ROUNDS, Goal, Run
from paretomenus.games.extensive_form import AnyGame
from paretomenus.games.sequence_form import SequenceForm, sequence_form
from paretomenus.learners.ggm import GordonGreenwaldMarks
from paretomenus.learners.protocol import Learner
from paretomenus.learners.regret_matching import RegretMatchingPlus
from paretomenus.learners.swaps import BlumMansour
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.trees.cfr import CFR, PREDICTIVE
from paretomenus.trees.mixtures import Play

ALGORITHMS = ("ggm", "blum-mansour", "tree-swap")
BLUM_MANSOUR_UP_TO = 200
"""A round over N pure strategies costs N³. Past this N, expected fixed points are faster."""
BLUM_MANSOUR_LIMIT = 3000
ROUND_OVERHEAD = 2000
"""What a player's round costs however small the game, in steps."""


@dataclass(frozen=True, repr=False)
class Learnt(Run):
    """The result of `learn`. Its `gap` is the most that any player gains from any deviation.

    >>> run = pm.learn(pm.read_game("chicken"), "external", rounds=100)
    >>> run.joint.shape, run.gap == max(run.gaps)
    ((2, 2), True)
    """

    gaps: tuple[float, ...]
    algorithms: tuple[str, ...]
    covers: tuple[str, ...]
    """Each player's deviations, in words."""
    joint: Floats | None = field(compare=False)
    """In normal form, the equilibrium itself: an array with one axis for each player."""
    history: tuple[tuple[Play, ...], ...] = field(compare=False)
    """Each round's profile, if it was asked for. The equilibrium draws one of them uniformly."""


def learn(
    game: AnyGame,
    deviations: str,
    rounds: int | None = None,
    gap: float | None = None,
    time_limit: float | None = None,
    algorithm: str | None = None,
    keep_history: bool = False,
) -> Learnt:
    """Run until the first of `rounds`, `gap` and `time_limit` (in seconds).

    Each player's algorithm suits their size, unless one of `ALGORITHMS` is named.
    """
    goal, form = Goal(rounds, gap, time_limit), sequence_form(game)
    sets = sets_within_reach(form, deviations, goal)
    if algorithm == "tree-swap" and goal.horizon is None:
        raise InputError("tree-swap must know the number of rounds in advance; give it")
    algorithms = tuple(algorithm or _suitable(own) for own in sets)

    def start(keep_history: bool) -> JointPlay:
        horizon = goal.horizon or DEFAULT_ROUNDS
        learners = [
            own_learner(own, name, horizon) for own, name in zip(sets, algorithms, strict=True)
        ]
        return JointPlay(form, learners, list(map(RegretMeter, sets)), keep_history)

    start(keep_history=False).until(1)  # Compiling is no part of `seconds`.
    play = start(keep_history)
    checkpoints, stopped_by = goal.pursue(play.until, lambda: max(play.gaps))
    return Learnt(
        checkpoints,
        stopped_by,
        form.players,
        form.in_game_units(play.earned / play.rounds),
        play.seconds,
        play.gaps,
        algorithms,
        tuple(own.covers for own in sets),
        play.joint / play.rounds if form.is_normal_form else None,
        tuple(play.history),
    )


def sets_within_reach(
    form: SequenceForm, deviations: str, goal: Goal, runs: int = 1
) -> list[TreeDeviations]:
    """Each player's deviations, unless they or so many runs are past a limit."""
    require_small(deviations, partial(count_options, form), MAX_OPTIONS, "options")
    sets = [deviations_named(deviations, problem) for problem in form.problems]
    round_size = sum(own.size + len(form.leaves) + ROUND_OVERHEAD for own in sets)
    goal.require_within_reach(form, runs * round_size)
    return sets


def count_options(form: SequenceForm, deviations: str) -> int:
    return sum(deviations_named(deviations, problem).size for problem in form.problems)


def _suitable(deviations: TreeDeviations) -> str:
    few = isinstance(deviations, AllMaps) and deviations.n_strategies <= BLUM_MANSOUR_UP_TO
    return "blum-mansour" if few else "ggm"


def own_learner(deviations: TreeDeviations, algorithm: str, horizon: int) -> Learner:
    """One of `ALGORITHMS`, for a player who has these deviations."""
    problem = deviations.problem
    if algorithm == "ggm":
        deviations.variant = PREDICTIVE
        return GordonGreenwaldMarks(deviations, horizon)
    if algorithm == "tree-swap":
        return TreeSwapOnTree(problem, horizon, partial(CFR, variant=PREDICTIVE))
    if algorithm != "blum-mansour":
        raise InputError(f"algorithm: {algorithm!r} is none of {', '.join(ALGORITHMS)}")
    if problem.count_pure_strategies() > BLUM_MANSOUR_LIMIT:
        raise TooLargeError(
            f"blum-mansour takes at most {BLUM_MANSOUR_LIMIT} pure strategies; try ggm"
        )
    return OverPureStrategies(problem, horizon, partial(BlumMansour, inner=RegretMatchingPlus))
