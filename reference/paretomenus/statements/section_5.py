"""Section 5 and 5.1: what every mean-based learner concedes."""

from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from paretomenus.exact.linear import N, Table, total
from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.mean_based.schedules import Schedule, schedule
from paretomenus.mean_based.states import A, B, C, tying_mix
from paretomenus.mean_based.trajectories import Segment, Trajectory
from paretomenus.menus.menu import Menu
from paretomenus.statements.registry import statement
from paretomenus.statements.section_4 import dominating_menu


@statement("thm-5.1")
def game_where_ftrl_is_dominated() -> tuple[Game, Menu | None]:
    """Game (4), and a menu that dominates M_MB, which is that of FTRL there (Theorem 5.13)."""
    return CONTRACT, dominating_menu(mean_based_menu(CONTRACT))


@dataclass(frozen=True)
class Route:
    """Play the schedule, and the average profile ends within `radius` of its aim, in ℓ₁."""

    schedule: Schedule
    radius: float


@statement("lem-5.2")
def route_along(game: Game, trajectory: Trajectory[Fraction], horizon: int, gamma: float) -> Route:
    """How to lead any γ-mean-based learner to the profile of a trajectory from the origin.

    The schedule itself is within slack + 2k/T of it. In a round where the intended response leads
    by γT, the learner puts at most (n − 1)γ on the others. Any other round may be lost wholly.
    A slack of 2√γ buys leads of order √γ·T, so the radius tends to 0 with γ.
    """
    slack = Fraction(min(1, 2 * sqrt(gamma))).limit_denominator(horizon)
    planned = schedule(game, trajectory, horizon, slack)
    unclear = float((planned.leads < gamma * horizon).mean())
    rounding = 2 * len(trajectory.segments) / horizon
    return Route(planned, slack + rounding + 2 * unclear + 2 * (game.n - 1) * gamma)


@statement("thm-5.3")
@statement("thm-E.3")
def trajectory_to_a_worst_point(u_learner: Table[N]) -> Trajectory[N]:
    """Keep C just ahead of B; then play N, against B, until A draws level.

    It ends at the minimax mix, so the learner gets U_ZS, though A would have done better than B.
    """
    level_with_c, level_with_a = tying_mix(u_learner, B, C), tying_mix(u_learner, A, B)
    one = total(level_with_c)
    first = level_with_a[1] / level_with_c[1]
    return Trajectory((Segment(level_with_c, first, C), Segment((one, one - one), one - first, B)))
