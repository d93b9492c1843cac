"""Proofs for Section 5.1."""

from fractions import Fraction

from paretomenus import swap_regret
from paretomenus.exact.linear import Matrix
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profiles import action_payoffs, optimizer_marginal, payoff
from paretomenus.mean_based.trajectories import is_valid, profile
from paretomenus.prover.indices import Indices
from paretomenus.prover.symbolic import either
from paretomenus.statements.section_5 import trajectory_to_a_worst_point
from paretomenus_properties.premises import Step
from paretomenus_properties.proofs import any_length
from paretomenus_properties.proofs import formulas as f
from paretomenus_properties.proving import ANY, FalseVariant, follows, proved

BY_HALF_SPACES = "M_MB lies in each closed half-space that holds all valid trajectories"


def assert_a_worst_point_has_swap_regret(
    u: Matrix, at_least: Fraction, segments: Indices
) -> FalseVariant:
    """Theorems 5.3 and E.3. A trajectory earns what a best response would, and none earns less."""
    found = trajectory_to_a_worst_point(u)
    worst = profile(found, 3)
    if either(["the witness", "any trajectory"]) == "the witness":
        assert found.start is None
        assert is_valid(u, found) and swap_regret(u, worst) >= at_least
    else:
        reached = any_length.profile_without_regret(u, segments)
        best = max(action_payoffs(u, optimizer_marginal(reached)))
        assert payoff(u, reached) == best >= payoff(u, worst)
    return lambda: swap_regret(u, worst) >= Fraction(1, 6)


@proved("thm-5.3", "game (4)", trusting=(BY_HALF_SPACES,), segments=ANY)
def in_game_4_a_worst_point_has_swap_regret(segments: Indices) -> FalseVariant:
    return assert_a_worst_point_has_swap_regret(CONTRACT.learner, Fraction(1, 12), segments)


@follows("thm-5.1", "all FTRL algorithms")
def game_4_is_such_a_game() -> Step:
    return f.step("thm-5.1", "cor-5.14")
