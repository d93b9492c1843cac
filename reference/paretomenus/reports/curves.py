"""Learning over time: regret against T beside its bound, and the gaps of an equilibrium."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from paretomenus.equilibria.stopping import Run
from paretomenus.learners.play import play
from paretomenus.learners.protocol import LearnerFactory
from paretomenus.reports.figures import BLUE, COLOURS, INK, add_legend, panel
from paretomenus.reports.labels import drawable
from paretomenus.support.errors import InputError

HORIZONS = 16
DASHES = ["-", "--", "-.", ":"]


def plot_regret(
    factory: LearnerFactory,
    payoffs: ArrayLike,
    bound: Callable[[int, int], float] | None = None,
    swap: bool = False,
    axes: Axes | None = None,
) -> Figure:
    """Total regret, or swap regret, against T. `bound(n_actions, T)` is drawn beside it.

    Each point is a new learner, built for the horizon T and shown the first T rows of `payoffs`.
    """
    whole = play(factory, payoffs)
    rounds, n_actions = whole.payoffs.shape
    horizons = np.unique(np.geomspace(1, rounds, HORIZONS).round().astype(int)).tolist()
    histories = [*(play(factory, whole.payoffs[:horizon]) for horizon in horizons[:-1]), whole]
    regrets = [history.swap_regret if swap else history.regret for history in histories]
    bounds = [bound(n_actions, horizon) for horizon in horizons] if bound else []
    name = drawable(getattr(factory, "__name__", ""), "the learner")
    figure, axes = panel(axes, height=3.8)
    measure = "swap regret" if swap else "regret"
    draw_regret(axes, horizons, measure, (name, regrets), ("bound", bounds))
    figure.set_label(f"Total {measure} against T. It is {regrets[-1]:.3g} at T = {rounds:,}.")
    return figure


def draw_regret(
    axes: Axes,
    horizons: Sequence[int],
    measure: str,
    measured: tuple[str, Sequence[float]],
    bound: tuple[str, Sequence[float]],
) -> None:
    """The scale is logarithmic, and linear near 0, as regret can be negative."""
    entries = [(axes.plot(horizons, measured[1], "o-", color=BLUE, markersize=4)[0], measured[0])]
    if bound[1]:
        entries.append((axes.plot(horizons, bound[1], "--", color=INK, linewidth=1)[0], bound[0]))
    axes.set(xscale="log", xlabel="horizon T", ylabel=f"total {measure}")
    axes.set_yscale("symlog", linthresh=1, linscale=0.4)
    axes.update_datalim([(horizons[0], 0), (horizons[0], 1)])
    axes.autoscale_view()
    axes.grid(color="#eeeeee")
    add_legend(axes, entries, columns=2)


def plot_gaps(runs: Run | Mapping[str, Run], axes: Axes | None = None) -> Figure:
    """The gap against the rounds, for a result of `learn` or `nash`, or for several by name.

    A gap of 0 or less has no logarithm. It is marked on the bottom edge.
    """
    named = dict(runs) if isinstance(runs, Mapping) else {"gap": runs}
    if not named or not all(isinstance(run, Run) for run in named.values()):
        raise InputError("expected a result of learn or nash, or a dictionary of them")
    figure, axes = panel(axes, height=3.8)
    entries: list[tuple[Artist, str]] = []
    for (name, run), colour, dashes in zip(named.items(), cycle(COLOURS), cycle(DASHES)):
        rounds, gaps = np.transpose(run.checkpoints)
        shown = np.where(gaps > 0, gaps, np.nan)
        [line] = axes.plot(rounds, shown, color=colour, ls=dashes, marker="o", markevery=[-1], ms=4)
        label = drawable(str(name), f"run {len(entries) + 1}")
        entries.append((line, f"{label}: {run.gap:.3g} at round {run.rounds:,}"))
        if len(closed := rounds[gaps <= 0]):
            edge = axes.get_xaxis_transform()
            [marks] = axes.plot(
                closed, 0 * closed, "v", c=colour, ms=4, transform=edge, clip_on=False
            )
            entries.append((marks, f"{label}: no deviation gains"))
    longest = max(run.rounds for run in named.values())
    axes.set(xlim=(0.8, max(10, 1.3 * longest)), xscale="log", xlabel="rounds")
    axes.set_ylabel("gap, in the game's units")
    if any(gap > 0 for run in named.values() for _, gap in run.checkpoints):
        axes.set_yscale("log")
    else:
        axes.set(ylim=(0, 1), yticks=[0])
    axes.grid(color="#eeeeee")
    add_legend(axes, entries)
    ends = "; ".join(f"{name}: {run.gap:.3g}" for name, run in named.items())
    figure.set_label(f"The gap against the rounds, on logarithmic axes. At the end, {ends}.")
    return figure
