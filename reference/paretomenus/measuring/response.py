"""The optimizer's best response to a learner that is known only by its play."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from paretomenus.exact.linear import Matrix, flatten
from paretomenus.exact.numbers import MatrixLike
from paretomenus.exact.spelling import float_text
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game
from paretomenus.games.values import stackelberg
from paretomenus.mean_based.schedules import usual_slack
from paretomenus.mean_based.trajectories import Trajectory
from paretomenus.measuring.experiment import Effort, Experiment, require_measurable
from paretomenus.measuring.geometry import as_exact
from paretomenus.measuring.goals import generous, normalised
from paretomenus.measuring.openings import plan
from paretomenus.measuring.sample import Sample
from paretomenus.measuring.searches import for_optimizers
from paretomenus.measuring.trend import Trend, trend
from paretomenus.measuring.trials import Reached
from paretomenus.playing.setting import Factory
from paretomenus.support.errors import OutOfTimeError
from paretomenus.support.notebook import Displayed

PLAYED_SLACKS = Fraction(2, 3), Fraction(1, 6), Fraction(2)
RESPONSE = Effort(work=750_000, rounds=4096, compiled_rounds=16_384, runs=40)


@dataclass(frozen=True, repr=False)
class Response(Displayed):
    """The best schedule found. The optimizer can earn at least this, in this many rounds.

    >>> game, leader = pm.read_game("contract"), pm.learners.FollowTheLeader
    >>> found = pm.exploit_learner(game, leader, rounds=256, jobs=1)
    >>> found.optimizer > found.stackelberg
    True
    """

    name: str
    sample: Sample
    stackelberg: Fraction

    @property
    def game(self) -> Game:
        """The game, with the u_O that was searched for."""
        return self.sample.game

    @property
    def horizons(self) -> list[Reached]:
        """The best schedule at each horizon, from the shortest."""
        u = normalised(self._u)
        return [max(rung.reached, key=lambda each: each.worth(u)) for rung in self.sample.rungs]

    @property
    def best(self) -> Reached:
        return self.horizons[-1]

    @property
    def rounds(self) -> int:
        return self.best.rounds

    @property
    def moves(self) -> list[dict[str, object]]:
        """A list of `{x, rounds}`. Played to a fresh learner, it earns these averages."""
        return self.best.moves

    @property
    def optimizer(self) -> float:
        return self.payoffs(self.best)[0]

    @property
    def learner(self) -> float:
        return self.payoffs(self.best)[1]

    def payoffs(self, reached: Reached) -> tuple[float, float, float]:
        """The optimizer's average, the learner's, and the standard error of the first."""
        u, u_learner = np.array([self._u, self.game.learner], float)
        return reached.worth(u), reached.worth(u_learner), reached.error(u)

    @property
    def gain(self) -> Trend:
        """What becomes of the gain over the Stackelberg value as the horizon grows."""
        low, high, u = min(flatten(self._u)), max(flatten(self._u)), normalised(self._u)
        committed = float((self.stackelberg - low) / (high - low or 1))
        return trend([each.worth(u) - committed for each in self.horizons], self.best.error(u))

    @property
    def was_cut_short(self) -> bool:
        """Whether time ended before the search did. If not, the same inputs give the same moves."""
        return self.sample.was_cut_short

    @property
    def _u(self) -> Matrix:
        return self.game.optimizer_payoffs()

    def __repr__(self) -> str:
        earned = f"earns {float_text(self.optimizer)} against {self.name}"
        return f"<a schedule that {earned} in {self.rounds:,} rounds>"


def play_plan(experiment: Experiment, trajectory: Trajectory[Fraction]) -> tuple[float, Fraction]:
    """The most that the trajectory's schedule earns at three slacks, and at which.

    A slow learner needs long leads, and a quick one makes them a waste. If time ends, the runs that
    were finished count.
    """
    u, rounds, runs = np.array(experiment.game.optimizer_payoffs(), float), experiment.rounds, []
    assert rounds
    with experiment.opened() as bench, suppress(OutOfTimeError):
        for slack in (min(share * usual_slack(rounds), Fraction(1)) for share in PLAYED_SLACKS):
            planned = plan(bench.subject.setting, trajectory, rounds, slack)
            trial = bench.workers.call(partial(bench.subject.trial, planned, rounds), "playing")
            runs.append((float(np.vdot(u, trial.profile)), slack))
    if not runs:
        raise OutOfTimeError
    return max(runs)


def exploit_learner(
    game: AnyGame,
    learner: Factory | str,
    u_optimizer: MatrixLike | None = None,
    *,
    rounds: int | None = None,
    seed: int = 0,
    seconds: float | None = None,
    jobs: int | None = 1,
    trajectory: Trajectory[Fraction] | None = None,
) -> Response:
    """Search for the schedule that earns the optimizer most against this learner.

    `learner` is a class or function that builds one of any kind, or its name as `FILE.py:NAME`.
    The result is a lower bound at the horizon `rounds`. `seconds` shortens the search, and raises
    `OutOfTimeError` if no run of that length ends. `trajectory` is that of `exploit`, if known.

    >>> found = pm.exploit_learner(pm.read_game("contract"), pm.learners.Hedge, rounds=4096)
    >>> found.optimizer > found.stackelberg, found.gain
    (True, 'lasting')
    """
    game = as_game(game)
    experiment = Experiment(game, learner, rounds, seed, seconds, jobs)
    return best_response(experiment, game.optimizer_payoffs(u_optimizer), trajectory)


def best_response(
    experiment: Experiment,
    u: Matrix,
    trajectory: Trajectory[Fraction] | None = None,
    with_ties: bool = False,
) -> Response:
    """`with_ties` also searches for schedules that earn as much, and leave the learner more."""
    require_measurable(game := experiment.game, u)
    optimizers = [u, as_exact(generous(game, u))] if with_ties else [u]
    with experiment.opened() as bench:
        horizon, work = bench.planned(RESPONSE)
        search = for_optimizers(bench.subject, optimizers, work, trajectory)
        sample = Sample(game.against(u), bench.climb(search, horizon, [u]))
    return Response(experiment.name, sample, stackelberg(game, u).optimizer)
