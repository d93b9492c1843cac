"""Proofs for Appendices E.1 to E.3."""

from fractions import Fraction

from z3 import And, ForAll, Implies

from paretomenus import best_responses, regret
from paretomenus.exact.linear import combine_matrices, normalized, unit
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profiles import action_payoffs, payoff
from paretomenus.mean_based.states import A, B, C
from paretomenus.mean_based.trajectories import Trajectory, is_valid, profile, segment_along
from paretomenus.prover.indices import (
    Indices,
)
from paretomenus.prover.symbolic import assume
from paretomenus.statements import appendix_e as paper
from paretomenus_properties.premises import Step
from paretomenus_properties.proofs import any_length, section_5, unknowns
from paretomenus_properties.proofs import formulas as f
from paretomenus_properties.proofs.any_size import AnyGame
from paretomenus_properties.proofs.section_5 import BY_HALF_SPACES
from paretomenus_properties.proofs.section_5_ftrl import NO_REGRET
from paretomenus_properties.proving import (
    ANY,
    OWN_FUNCTION,
    FalseVariant,
    Unbounded,
    follows,
    proved,
)

FAMILY = "all of family (5)"


@proved("cor-E.1", "all real u_L", trusting=(BY_HALF_SPACES,), m=ANY, n=ANY, segments=ANY)
def every_trajectory_meets_every_no_regret_constraint(
    m: Indices, n: Indices, segments: Indices
) -> FalseVariant:
    game, fixed = AnyGame.of(m, n), n.any()
    reached = any_length.profile_in_any_game(game, segments)
    slack = game.payoff(lambda i, j: game.u(i, j) - game.u(i, fixed), reached)
    assert slack == game.slack(reached, fixed) and slack >= 0
    return lambda: slack == 0


@proved("lem-E.2", "all real u_L and all valid trajectories", m=ANY, n=ANY, segments=ANY)
def each_segment_keeps_the_regret_at_zero(
    m: Indices, n: Indices, segments: Indices
) -> FalseVariant:
    game = AnyGame.of(m, n)
    reached = any_length.profile_in_any_game(game, segments)
    assert game.regret(reached) == 0
    return lambda: game.payoff(game.u, reached) == 0


@proved(
    "lem-E.2", "the same, with each step by the reference code", m=2, n=3, segments=Unbounded(1)
)
def each_step_of_the_code_keeps_the_regret_at_zero(
    m: int, n: int, segments: Indices
) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)
    reached = any_length.profile_without_regret(u, segments)
    assert regret(u, reached) == 0
    return lambda: payoff(u, reached) == 0


@proved("lem-E.2", OWN_FUNCTION, m=(2, 3), n=(2, 3), segments=(1, 2))
def a_trajectory_has_exactly_zero_regret(m: int, n: int, segments: int) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)
    value = paper.value_of_trajectory(u, trajectory := unknowns.trajectory(u, segments))
    assert value == max(action_payoffs(u, normalized(trajectory.states[-1])))
    return lambda: value == max(action_payoffs(u, trajectory.segments[-1].x))


@proved("lem-E.2", "an average with negative regret, in game (4)")
def an_average_of_trajectories_can_have_negative_regret() -> FalseVariant:
    u, weights = CONTRACT.learner, unknowns.mix_of_two("weight")
    assume(all(weight > 0 for weight in weights))
    pure = [Trajectory((segment_along(unit(2, row), j),)) for row, j in enumerate([A, C])]
    average = combine_matrices(weights, [profile(each, 3) for each in pure])
    assert all(is_valid(u, each) for each in pure) and regret(u, average) < 0
    return lambda: regret(u, average) > -weights[0] / 100


@proved("thm-E.3", FAMILY, trusting=(BY_HALF_SPACES,), segments=Unbounded(1))
def on_the_family_a_worst_point_has_swap_regret(segments: Indices) -> FalseVariant:
    u, _ = unknowns.perturbed_contract()
    return section_5.assert_a_worst_point_has_swap_regret(u, Fraction(1, 24), segments)


@proved("claim-E.7", f"{FAMILY}, with 2ε for O(ε)")
def every_other_mix_concedes_more() -> FalseVariant:
    u, epsilon = unknowns.perturbed_contract()
    best = paper.minimax_mix(u, unknowns.mix_of_two("x"), epsilon)
    return lambda: abs(best[0] - Fraction(2, 3)) <= epsilon


@proved("obs-E.8", f"{FAMILY}, and all states other than 0")
def a_and_c_never_share_the_lead() -> FalseVariant:
    (u, _), state = unknowns.perturbed_contract(), unknowns.masses("X", 2)
    paper.lead_of_b_when_a_and_c_tie(u, state)
    return lambda: not {A, B} <= set(best_responses(u, state))


@follows("cor-E.6", "all FTRL algorithms")
def on_the_family_the_menu_of_ftrl_has_a_worst_point_too_many() -> Step:
    is_no_regret = And(f.is_regular(f.g), f.is_no_regret_menu(f.g, f.M_MB(f.g)))
    argued = {NO_REGRET: ForAll(f.g, Implies(f.among(f.FAMILY, f.g), is_no_regret))}
    return f.step("cor-E.6", "thm-4.1", "thm-E.3", "thm-E.4", "thm-E.5", argued=argued)
