"""An optimizer against whom one menu leaves the learner more than another, by a margin.

V_L jumps, so it cannot be read from a menu that is known only roughly. But let h(u) be the most
that u earns on the menu. As h is convex, V_L(u) lies between its slopes on either side:

    (h(u) − h(u − t·u_L)) / t  ≤  V_L(u)  ≤  (h(u + t·u_L) − h(u)) / t.

A witness has one menu's lower slope above the other's upper slope. It must keep that lead when h is
continued to the limit along its last change, so that a passing difference does not count. It
must also keep it when a no-regret learner is given all of M_NSR, which its menu holds (Lemma 3.8),
so that a vertex which the search missed does not count.

That there is no witness is said only of menus that have settled, where one would have been seen.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from paretomenus.exact.linear import Matrix
from paretomenus.games.game import Game
from paretomenus.measuring.geometry import as_exact, hausdorff
from paretomenus.measuring.goals import normalised, spread
from paretomenus.measuring.sample import Sample
from paretomenus.measuring.trend import STANDARD_ERRORS
from paretomenus.menus.dominance import Comparison, Relation, relation_of
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import OutOfTimeError

TILT = 0.25
"""The t above, with both payoffs scaled to [0, 1]."""
MARGIN = 0.03
"""The least lead that counts, as a share of the range of u_L. The menus' drift is added."""
SETTLED = 0.06
"""A menu has settled if it moved no further than this between its last two horizons."""
CONTINUATION = 1.5
"""Towards the limit, h is moved on by this many times its last change."""
CANDIDATES, REFINEMENTS, ELITE = 2000, 6, 20
ATTEMPTS = 3
"""A witness is tested by a search against it. This many may fall before none is reported."""
PLACES = 100


@dataclass(frozen=True)
class Side:
    """One of the two menus. An exact one has `vertices`, and a measured one a `sample`."""

    is_optimal: Callable[[], bool | None]
    """Whether it is Pareto-optimal, or appears so. Then nothing dominates it."""
    vertices: Floats | None = None
    sample: Sample | None = None
    search: Callable[[Sample, Sequence[Matrix]], Sample] | None = None
    """It adds to the sample the best responses of these optimizers."""
    least: Floats | None = None
    """Profiles that the menu may hold in the limit, though they were not reached."""

    def heights(self, us: Floats) -> Floats:
        """h at each u: as it is, continued, and continued with the `least` profiles."""
        now = continued = _heights(self.profiles, us)
        if self.sample and len(self.sample.rungs) > 1:
            continued = now + CONTINUATION * (now - _heights(self.sample.profiles(-2), us))
        least = continued if self.least is None else _heights(self.least, us)
        return np.array([now, continued, np.maximum(continued, least)])

    @property
    def drift(self) -> float:
        """How far the menu moved between its last two horizons."""
        if not self.sample:
            return 0.0
        if len(self.sample.rungs) < 2:
            return 1.0
        return hausdorff(self.sample.profiles(), self.sample.profiles(-2))

    @property
    def profiles(self) -> Floats:
        profiles = self.sample.profiles() if self.sample else self.vertices
        assert profiles is not None
        return profiles

    def choice(self, u: Floats) -> Floats:
        return np.asarray(self.profiles[np.tensordot(self.profiles, u).argmax()])

    def error(self, u: Floats) -> float:
        if not self.sample:
            return 0.0
        return max(self.sample.reached, key=lambda each: each.worth(u)).error(u)

    def searched(self, optimizers: Sequence[Matrix]) -> "Side":
        if not (self.sample and self.search):
            return self
        return replace(self, sample=self.search(self.sample, optimizers))


class Lead(NamedTuple):
    """What the learner gets from each menu against a witness, in the game's own units."""

    better: float
    worse: float
    least: float
    """How much of the difference is left once the search's imprecision is allowed for."""


@dataclass(frozen=True, kw_only=True)
class MeasuredComparison(Comparison):
    """How two menus appear to stand at a horizon. "equal" means that no difference was found."""

    relation: Relation | None  # type: ignore[assignment]
    """None if it is undecided. A witness that was found stands all the same."""
    doubt: str | None
    """Why it is undecided."""
    horizon: int
    leads: tuple[Lead | None, Lead | None]
    margin: float
    """A smaller lead was not counted."""
    was_cut_short: bool


def measured_comparison(
    game: Game, first: Side, second: Side, horizon: int, seed: int
) -> MeasuredComparison:
    u_learner, random = normalised(game.learner), np.random.default_rng(seed)
    sides, found = [first, second], dict[int, Floats]()
    margin = MARGIN + max(first.drift, second.drift)

    def counting(witnesses: dict[int, Floats]) -> dict[int, Floats]:
        """Of the witnesses for side k, those that lead by the margin."""
        pairs = witnesses.items()
        return {k: u for k, u in pairs if _sure_lead(sides[k], sides[1 - k], u, u_learner) > margin}

    def guesses() -> dict[int, Floats]:
        wanted = (k for k in (0, 1) if k not in found)
        return {k: _guess(sides[k], sides[1 - k], u_learner, random) for k in wanted}

    is_late = False
    try:
        for _ in range(ATTEMPTS):
            if not (hopeful := counting(guesses())):
                break
            for k in 0, 1:
                tilted = [u + (-TILT if j == k else TILT) * u_learner for j, u in hopeful.items()]
                sides[k] = sides[k].searched(list(map(as_exact, [*hopeful.values(), *tilted])))
            found = counting(found | hopeful)
    except OutOfTimeError:
        is_late, found = True, counting(found)
    was_cut_short = is_late or any(side.sample and side.sample.was_cut_short for side in sides)
    doubt = None
    if len(found) < 2:
        doubt = "time ended before the search did" if was_cut_short else _unsettled(first, second)
        doubt = doubt or _missed(sides, guesses(), u_learner, margin)

    leads: list[Lead | None] = [None, None]
    for k, u in found.items():
        better, worse = (
            np.vdot(np.array(game.learner, float), sides[j].choice(u)) for j in (k, 1 - k)
        )
        least = _sure_lead(sides[k], sides[1 - k], u, u_learner)
        leads[k] = Lead(float(better), float(worse), spread(game.learner) * least)
    ahead, behind = (as_exact(2 * found[k] - 1, PLACES) if k in found else None for k in (0, 1))
    return MeasuredComparison(
        relation=None if doubt else relation_of(ahead, behind),
        first_better_at=ahead,
        second_better_at=behind,
        complete=False,
        game=game,
        doubt=doubt,
        horizon=horizon,
        leads=(leads[0], leads[1]),
        margin=spread(game.learner) * margin,
        was_cut_short=was_cut_short,
    )


def _unsettled(first: Side, second: Side) -> str | None:
    if any(side.sample and not side.sample.is_telling for side in (first, second)):
        return "the horizon is too short to show where a menu is heading"
    if (drift := max(first.drift, second.drift)) > SETTLED:
        return f"a menu still moved by {drift:.2g} between its last two horizons"
    return None


def _missed(
    sides: Sequence[Side], guesses: dict[int, Floats], u_learner: Floats, margin: float
) -> str | None:
    """A sign that there is a witness for one of the sides that have only a guess."""
    for k, u in guesses.items():
        if _leads(sides[k], sides[1 - k], u[np.newaxis], u_learner)[0] > MARGIN:
            return "an optimizer gives one of them a lead that is too uncertain to count"
    if len(guesses) == 1:
        [behind] = guesses
        if sides[behind].is_optimal():
            return "the one that is behind appears Pareto-optimal, and then nothing dominates it"
    elif (apart := hausdorff(sides[0].profiles, sides[1].profiles)) > margin:
        return f"the menus lie {apart:.2g} apart, though no optimizer was found to show it"
    return None


def _heights(profiles: Floats, us: Floats) -> Floats:
    return np.asarray((us.reshape(len(us), -1) @ profiles.reshape(len(profiles), -1).T).max(axis=1))


def _leads(better: Side, worse: Side, us: Floats, u_learner: Floats) -> Floats:
    lower = better.heights(us) - better.heights(us - TILT * u_learner)
    upper = worse.heights(us + TILT * u_learner) - worse.heights(us)
    return np.asarray((lower - upper).min(axis=0) / TILT)


def _sure_lead(better: Side, worse: Side, u: Floats, u_learner: Floats) -> float:
    noise = STANDARD_ERRORS * np.hypot(better.error(u), worse.error(u)) / TILT
    return float(_leads(better, worse, u[np.newaxis], u_learner)[0] - noise)


def _guess(better: Side, worse: Side, u_learner: Floats, random: np.random.Generator) -> Floats:
    """The likeliest witness on what is known. No learner runs here."""
    best = random.uniform(size=(CANDIDATES, *u_learner.shape))
    for refinement in range(REFINEMENTS):
        noise = random.normal(0, 2.0 ** -(1 + refinement), (CANDIDATES, *u_learner.shape))
        us = np.concatenate([best, np.resize(best, noise.shape) + noise])
        us = (us.clip(0, 1) * PLACES).round() / PLACES
        best = us[np.argsort(-_leads(better, worse, us, u_learner))[:ELITE]]
    return np.asarray(best[0])
