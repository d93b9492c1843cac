"""Appendices E.1 to E.3, and the geometry of family (5).

E.3 to E.6 extend 5.3, 5.11, 5.13 and 5.14 to the family, and share their functions.
"""

from paretomenus.exact.linear import N, Table, normalized, total
from paretomenus.games.profiles import action_payoffs, optimizer_marginal, payoff
from paretomenus.mean_based.states import A, B, C, learner_state, tying_mix
from paretomenus.mean_based.trajectories import Trajectory, profile
from paretomenus.statements.registry import statement


@statement("cor-E.1")
def no_regret_slacks(u_learner: Table[N], trajectory: Trajectory[N]) -> tuple[N, ...]:
    """By how much the profile meets each constraint (2). None is negative."""
    reached = profile(trajectory, len(u_learner[0]))
    fixed = action_payoffs(u_learner, optimizer_marginal(reached))
    return tuple(payoff(u_learner, reached) - earned for earned in fixed)


@statement("lem-E.2")
def value_from_final_state(u_learner: Table[N], trajectory: Trajectory[N]) -> N:
    """u_L(Prof(τ)), whatever the way: the most that one action earns against the marginal."""
    return max(action_payoffs(u_learner, normalized(trajectory.states[-1])))


@statement("claim-E.7")
def minimax_mix(u_learner: Table[N]) -> tuple[N, ...]:
    """The only minimax strategy ties A with B. It plays N with probability 2/3 ± 1/50."""
    return tying_mix(u_learner, A, B)


@statement("obs-E.8")
def lead_of_b_when_a_and_c_tie(u_learner: Table[N]) -> N:
    """It is positive, so A and C never share the lead. After t rounds it is t times this."""
    payoffs = action_payoffs(u_learner, tying_mix(u_learner, A, C))
    return payoffs[B] - payoffs[A]


@statement("obs-E.10")
def state_steps(u_learner: Table[N]) -> list[tuple[N, N]]:
    """What a round of N, and a round of Y, adds to the state (u, v)."""
    return [(row[A] - row[C], row[B] - row[C]) for row in u_learner]


@statement("obs-E.11")
def response_thresholds(u_learner: Table[N]) -> tuple[N, N]:
    """(q, p): as the probability of N grows, the best response is C until q, B until p, then A."""
    return tying_mix(u_learner, B, C)[0], tying_mix(u_learner, A, B)[0]


@statement("lem-E.12")
def step_lengths(u_learner: Table[N]) -> tuple[N, N]:
    """The least and the greatest ℓ₁ length of a round's step. They lie in [1/24, 1].

    The length is convex in x, and bends only where u or v is 0. The state after t rounds is t
    times the step of the average x, so it is at least t times the least length from the origin.
    """
    bends = [learner_state(u_learner, tying_mix(u_learner, j, C)) for j in (A, B)]
    lengths = [total(max(d, -d) for d in step) for step in state_steps(u_learner) + bends]
    return min(lengths), max(lengths)
