"""Gordon-Greenwald-Marks: any set of deviations gives a learner with no regret against it.

A regret minimiser over the set proposes a deviation φ. The learner plays a fixed point of φ, and
so earns what φ earns. Its regret against the set is then the minimiser's external regret.
"""

from collections.abc import Callable
from copy import copy
from typing import Generic, Protocol, TypeVar

from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Amount, Numbers

State = TypeVar("State")
Map = TypeVar("Map")
Play = TypeVar("Play")


class Deviations(Protocol[State, Map, Play]):
    """What `GordonGreenwaldMarks` needs of a set Φ of deviations. `Swaps` is one such set.

    `Map` is a mixture of its members, and `Play` is a point or a distribution.

    >>> swaps = pm.learners.Swaps(2)
    >>> minimiser, deviation = swaps.start(10)
    >>> swaps.fixed_point(deviation)
    array([0.5, 0.5])
    """

    def regret(self, moment: Numbers, /) -> Amount:
        """What the best deviation in hindsight gains. For linear maps, `moment` is Σ u xᵀ."""

    def start(self, horizon: int, /) -> tuple[State, Map]:
        """A fresh regret minimiser over Φ, and its first proposal."""

    def learn(self, minimiser: State, payoffs: Floats, play: Play, /) -> Map:
        """Show the minimiser the utility φ ↦ ⟨payoffs, φ(play)⟩, and return its next proposal."""

    def fixed_point(self, deviation: Map, /) -> Play:
        """A play that the deviation leaves as it is, at least in expectation."""


def ggm_rule(
    learn: Callable[[State, Floats, Play], Map], fixed_point: Callable[[Map], Play]
) -> Callable[[State, Floats, Play], Play]:
    def gordon_greenwald_marks(minimiser: State, payoffs: Floats, play: Play) -> Play:
        return fixed_point(learn(minimiser, payoffs, play))

    return gordon_greenwald_marks


class GordonGreenwaldMarks(Generic[State, Map, Play]):
    """A learner with no regret against a set of deviations. It plays their fixed points.

    >>> learner = pm.learners.GordonGreenwaldMarks(pm.learners.Swaps(2), horizon=10)
    >>> learner.observe(np.array([1.0, 0.0]))
    >>> np.allclose(learner.deviation @ learner.strategy(), learner.strategy())
    True
    """

    def __init__(self, deviations: Deviations[State, Map, Play], horizon: int) -> None:
        self.deviations = deviations
        self.minimiser, self.deviation = deviations.start(horizon)
        self._play = deviations.fixed_point(self.deviation)

    def strategy(self) -> Play:
        return copy(self._play)

    def observe(self, payoffs: Floats) -> None:
        rule = ggm_rule(self.deviations.learn, self._fixed_point)
        self._play = rule(self.minimiser, payoffs, self._play)

    def _fixed_point(self, deviation: Map) -> Play:
        self.deviation = deviation
        return self.deviations.fixed_point(deviation)
