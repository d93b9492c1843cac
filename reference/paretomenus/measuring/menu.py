"""The part of a learner's menu that a search reaches, at a horizon."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from paretomenus.exact.linear import Matrix, reshape, unit
from paretomenus.games.assumptions import weakly_dominated_actions
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import PayoffsLike
from paretomenus.games.values import Outcome
from paretomenus.measuring.comparison import MeasuredComparison, Side, measured_comparison
from paretomenus.measuring.experiment import Effort, Experiment
from paretomenus.measuring.geometry import (
    as_exact,
    as_profile,
    corners,
    exact_menus,
    hausdorff,
    overhang,
)
from paretomenus.measuring.goals import generous, normalised
from paretomenus.measuring.response import RESPONSE
from paretomenus.measuring.sample import Sample
from paretomenus.measuring.searches import for_menu, for_optimizers
from paretomenus.measuring.trials import Reached
from paretomenus.measuring.verdict import MeasuredOptimality, appears_optimal
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.optimality import pareto_optimality
from paretomenus.playing.setting import Factory
from paretomenus.support.errors import TooLargeError

MENU = Effort(work=4_000_000, rounds=16_384, compiled_rounds=65_536, runs=200)
HANDSHAKES, WHIM = 24, 0.01
"""A learner that holds a menu is offered the favourites of random and of hostile optimizers."""


class Sandwich(NamedTuple):
    """The exact menu that the measured guarantees imply, and how near the measurement comes."""

    outer: Menu
    gap: float | None
    """The distance from what was reached to the farthest vertex of `outer`, if they are listed."""
    overshoot: float | None
    """How far outside `outer` a learner can be led at this horizon."""


class MeasuredMenu(Hull):
    """The hull of the profiles that were reached in `horizon` rounds, rounded to millionths.

    >>> game, leader = pm.read_game("contract"), pm.learners.FollowTheLeader
    >>> pm.measured_menu(game, leader, rounds=256, jobs=1).horizon
    256
    """

    def __init__(self, experiment: Experiment, sample: Sample) -> None:
        self.experiment, self.sample, self.horizon = experiment, sample, sample.horizon
        self._schedules = {as_profile(each.profile): each for each in sample.reached}
        super().__init__(sample.game, list(self._schedules), complete=False, name=experiment.name)

    @property
    def was_cut_short(self) -> bool:
        """Whether time ended before the search did. If not, the same inputs give the same menu."""
        return self.sample.was_cut_short

    @property
    def schedules(self) -> list[Reached]:
        """For each vertex, the schedule that reaches it."""
        return [self._schedules[vertex] for vertex in self.vertices]

    @cached_property
    def sandwich(self) -> Sandwich:
        game, vanishes = self.game, self.sample.vanishes
        outer: Menu
        if not vanishes("regret"):
            cells = game.m * game.n
            pure = [reshape(unit(cells, cell), game.n) for cell in range(cells)]
            outer = Hull(game, pure, extreme=True, name="all profiles")
        else:
            outer = (no_swap_regret_menu if vanishes("swap_regret") else no_regret_menu)(game)
        if (vertices := corners(outer)) is None:
            return Sandwich(outer, None, None)
        reached = self.sample.profiles()
        return Sandwich(outer, overhang(vertices, reached), overhang(reached, vertices))

    @cached_property
    def distances(self) -> dict[str, list[float]]:
        """For each exact menu that can be listed, the Hausdorff distance at each horizon."""
        listed = {str(menu): corners(menu) for menu in exact_menus(self.game)}
        rungs = range(len(self.sample.rungs))
        return {
            name: [hausdorff(self.sample.profiles(rung), vertices) for rung in rungs]
            for name, vertices in listed.items()
            if vertices is not None
        }

    def value(self, u_optimizer: "PayoffsLike | None" = None) -> Outcome:
        """Near ties go to the learner. An optimizer other than the game's gets its own search."""
        u, sample = self.game.optimizer_payoffs(u_optimizer), self.sample
        if u != self.game.optimizer:
            sample = self._searched(sample, [u, as_exact(generous(self.game, u))])
        return Outcome.at(as_profile(sample.choice(u).profile), self.game, u, complete=False)

    def measured_optimality(self) -> MeasuredOptimality:
        return appears_optimal(self.sample)

    def measured_comparison(self, first: Menu, second: Menu) -> MeasuredComparison:
        """Two learners are compared at the shorter of their horizons."""
        horizon = min(menu.horizon for menu in (first, second) if isinstance(menu, MeasuredMenu))

        def side(menu: Menu) -> Side:
            if isinstance(menu, MeasuredMenu):
                sample = menu.sample.up_to(horizon)
                may_be_no_regret = sample.trend("regret") != "lasting"
                holds = may_be_no_regret and not weakly_dominated_actions(self.game)
                return Side(
                    lambda: appears_optimal(sample).optimal,
                    sample=sample,
                    search=menu._searched,
                    least=corners(no_swap_regret_menu(self.game)) if holds else None,
                )
            if (vertices := corners(menu)) is None:
                raise TooLargeError(f"{menu} has too many vertices to compare with a learner")
            return Side(lambda: pareto_optimality(menu).optimal, vertices)

        seed = self.experiment.seed
        return measured_comparison(self.game, side(first), side(second), horizon, seed)

    def _searched(self, sample: Sample, optimizers: Sequence[Matrix]) -> Sample:
        with replace(self.experiment, rounds=sample.horizon).opened() as bench:
            horizon, work = bench.planned(RESPONSE)
            search = for_optimizers(bench.subject, optimizers, work)
            return sample.joined(bench.climb(search, horizon, optimizers))

    def __str__(self) -> str:
        return f"the measured menu of {self.name} at T = {self.horizon:,}"


def measured_menu(
    game: AnyGame,
    learner: Factory | str,
    *,
    rounds: int | None = None,
    seed: int = 0,
    seconds: float | None = None,
    jobs: int | None = None,
    plans: bool = True,
) -> MeasuredMenu:
    """Search a learner's menu in many directions, and return the hull of what was reached.

    It is a `Menu`, on which `compare` and `pareto_optimality` give measured answers. The arguments
    are those of `exploit_learner`. Without `plans`, the search knows nothing of M_MB.

    >>> menu = pm.measured_menu(pm.read_game("contract"), pm.learners.Hedge, rounds=4096)
    >>> menu.sandwich.outer.name, pm.pareto_optimality(menu).label
    ('M_NR', 'appears dominated at T = 4,096')
    """
    game = as_game(game)
    experiment = Experiment(game, learner, rounds, seed, seconds, jobs)
    drawn = np.random.default_rng(seed).normal(size=(HANDSHAKES, *game.shape))
    with experiment.opened() as bench:
        horizon, work = bench.planned(MENU)
        search = for_menu(bench.subject, work, plans)
        hostile = WHIM * drawn - normalised(game.learner)
        rungs = bench.climb(search, horizon, list(map(as_exact, [*drawn, *hostile])))
    return MeasuredMenu(experiment, Sample(game, rungs))
