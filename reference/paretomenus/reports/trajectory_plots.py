"""A trajectory or spiral among the learner's best-response cones, as in Figures 2 to 4.

The cones of more than three optimizer actions do not fit in a plane. Then time is drawn instead.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from paretomenus.display.figures import INK, add_legend, panel, split, tint
from paretomenus.display.layout import Label
from paretomenus.exact.linear import Matrix, Vector, normalized
from paretomenus.exact.numbers import as_matrix
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game
from paretomenus.games.profiles import action_payoffs
from paretomenus.mean_based.trajectories import Trajectory, is_spiral
from paretomenus.reports.cone_plots import colours_of, draw_quadrant, draw_simplex
from paretomenus.reports.labels import Scale, action_labels
from paretomenus.support.errors import InputError

N = TypeVar("N", Fraction, float)

UNPLAYED = "#a0a0a0"


def plot_trajectory(game: AnyGame, trajectory: Trajectory[N], axes: Axes | None = None) -> Figure:
    """Draw a trajectory. Each segment has the colour of the learner's response to it.

    >>> game = pm.read_game("contract")
    >>> pm.plot_trajectory(game, pm.exploit(game).trajectory).get_label()
    'A trajectory along which the learner plays C, then B.'
    """
    (game := as_game(game)).require_normal_form("a trajectory")
    states = as_matrix(trajectory.states, "the trajectory's states")
    responses = trajectory.fingerprint
    if len(states[0]) != game.m or not set(responses) <= set(range(game.n)) or not any(states[-1]):
        raise InputError(f"this is no trajectory of a {game.m} × {game.n} game")
    figure, axes = panel(axes, height=4.6)
    {2: draw_quadrant, 3: draw_simplex}.get(game.m, _draw_timeline)(axes, game, states, responses)
    if game.m == 2 and is_spiral(trajectory):
        ray = [float(share) for share in normalized(states[0])]
        axes.axline((0, 0), (ray[0], ray[1]), color=INK, linewidth=0.9, linestyle="--")
    names = action_labels(game.columns)
    entries = [(Line2D([], [], color=c), names[j]) for j, c in colours_of(responses).items()]
    if game.m not in (2, 3) and len(entries) < game.n:
        entries.append((Line2D([], [], color=UNPLAYED, linewidth=0.7), "not these"))
    add_legend(axes, entries, min(len(entries), 6), title="the learner plays")
    kind = "spiral" if is_spiral(trajectory) else "trajectory"
    played = ", then ".join(game.columns[j] for j in responses)
    figure.set_label(f"A {kind} along which the learner plays {played}.")
    return figure


def _draw_timeline(axes: Axes, game: Game, states: Matrix, responses: Sequence[int]) -> None:
    """Above, what the optimizer plays. Below, each action's total payoff less the leader's."""
    colours = colours_of(responses)
    length = sum(states[-1], Fraction(0))
    shares = [tuple(mass / length for mass in state) for state in states]
    times = [float(sum(state)) for state in shares]
    scores = [action_payoffs(game.learner, state) for state in shares]
    lags = [[score - max(own) for score in own] for own in scores]
    # The window fits the actions that are played; those far behind run out of it.
    shown = colours if len(colours) > 1 else range(game.n)
    y = Scale.fitting(depths := [lag[j] for lag in lags for j in shown])
    bottom = min(depths) or -Fraction(1)
    for j in range(game.n):
        style = {"color": colours[j], "zorder": 3} if j in colours else {"color": UNPLAYED}
        curve = [y(max(lag[j], 10**6 * bottom)) for lag in lags]
        axes.plot(times, curve, linewidth=2 if j in colours else 0.7, **style)
    for (start, end), j in zip(pairwise(times), responses, strict=True):
        axes.axvspan(start, end, color=tint(colours[j]), linewidth=0, zorder=0)
    axes.set(xlim=(times[0], 1), ylim=(1.15 * y(bottom), -0.06 * y(bottom)), xlabel="time")
    axes.set_ylabel(y.label("total payoff less the leader's"))
    _strategies(split(axes, height_ratios=[1, 2]), game, shares)


def _strategies(axes: Axes, game: Game, states: Sequence[Vector]) -> None:
    names, floats = action_labels(game.rows), np.array(states, float)
    for before, after in pairwise(floats):
        start, duration, bottom = before.sum(), (after - before).sum(), 0.0
        for i in np.flatnonzero(after > before):
            share = (after[i] - before[i]) / duration
            [bar] = axes.bar(start, share, duration, bottom, align="edge", fc="#e4e4e4", ec="white")
            middle = start + duration / 2, bottom + share / 2
            Label(axes, names[i], middle, inside=bar).set_fontsize(9)
            bottom += share
    axes.set(
        xlim=(floats[0].sum(), 1),
        ylim=(0, 1),
        yticks=[],
        ylabel="optimizer's\nstrategy",
        frame_on=False,
    )
    axes.xaxis.set_visible(False)
