"""Proofs for Section 3."""

from fractions import Fraction
from functools import partial

from z3 import ForAll, Implies

from paretomenus import regret, swap_regret
from paretomenus.exact.linear import ONE, ZERO, total
from paretomenus.prover.indices import (
    Entries,
    Index,
    Indices,
    Table,
    always_zero,
    never_negative,
    table,
)
from paretomenus.prover.symbolic import assume, either, unknown
from paretomenus.statements.section_3 import best_response_parts, profile_of_play
from paretomenus_properties.premises import Step
from paretomenus_properties.proofs import any_size, unknowns
from paretomenus_properties.proofs import formulas as f
from paretomenus_properties.proofs.any_size import AnyGame
from paretomenus_properties.proving import (
    ANY,
    OWN_FUNCTION,
    FalseVariant,
    Unbounded,
    follows,
    proved,
    proved_in_part,
)

ALL_PROFILES = "all real u_L and all profiles"
ALL_ALGORITHMS = "all u_L in [−1, 1] and all algorithms"
A_GOOD_HORIZON = (
    "for each ε > 0 some horizon has regret at most ε a round and a menu within ε of the limit"
)


def assert_that_a_limit_meets_the_constraint(
    m: Indices, n: Indices, rounds: Indices, plays: Indices
) -> FalseVariant:
    """Theorem 3.6 and Lemma D.2, for any point of a limit of the menus at some horizons.

    For every ε there is a horizon at which no play has regret above ε a round, and at which some
    average of plays is within ε of the point. Take an ε too small for the point's excess.
    Only the regret against one map is used, so this serves for both kinds of regret.
    """
    game, limit = AnyGame.of(m, n), table("limit", m, n)
    assume(never_negative(lambda i, j: 1 + game.u(i, j), m, n))
    assume(never_negative(lambda i, j: 1 - game.u(i, j), m, n))
    swap = n.any_map(n)  # Constraint (3) has every map, and (2) the constant ones.
    constraint = game.matrix(lambda i, j: game.u(i, swap(j)) - game.u(i, j))
    excess = game.payoff(constraint, limit)
    epsilon = excess / 4 if excess > 0 else ONE

    x, y = table("x", plays, rounds, m), table("y", plays, rounds, n)
    weights, horizon = any_size.masses("weight", plays), any_size.size(rounds)
    assume((mass := plays.sum(weights)) > 0)

    def gain(p: Index, t: Index) -> Fraction:
        paid = Table(lambda k: game.action_payoff(partial(x, p, t), k), n)
        return n.sum(lambda j: y(p, t, j) * (paid(swap(j)) - paid(j)))

    def played(i: Index, j: Index) -> Fraction:
        return plays.sum(lambda p: weights(p) * rounds.sum(lambda t: x(p, t, i) * y(p, t, j)))

    unspent = Table(lambda p: epsilon * horizon - rounds.sum(partial(gain, p)), plays)
    assume(never_negative(unspent, plays))
    assert never_negative(lambda p: weights(p) * unspent(p), plays)
    near = game.matrix(lambda i, j: played(i, j) / mass / horizon)
    assert game.payoff(constraint, near) <= epsilon

    distance, error = table("distance", m, n), game.matrix(lambda i, j: limit(i, j) - near(i, j))
    assume(game.total(distance) <= epsilon)

    def assert_a_product_of_two_bounds(sign: int) -> None:
        room = game.matrix(lambda i, j: distance(i, j) + sign * error(i, j))
        assume(never_negative(room, m, n))
        assert never_negative(lambda i, j: 2 - sign * constraint(i, j), m, n)
        assert never_negative(lambda i, j: (2 - sign * constraint(i, j)) * room(i, j), m, n)

    assert_a_product_of_two_bounds(1)
    assert_a_product_of_two_bounds(-1)
    assert game.payoff(constraint, error) <= 2 * epsilon
    assert excess <= 0
    return lambda: excess == 0


@proved(
    "thm-3.6",
    ALL_ALGORITHMS,
    trusting=(A_GOOD_HORIZON,),
    m=Unbounded(1),
    n=ANY,
    rounds=Unbounded(1),
    plays=Unbounded(1),
)
def vanishing_regret_confines_the_menu(
    m: Indices, n: Indices, rounds: Indices, plays: Indices
) -> FalseVariant:
    return assert_that_a_limit_meets_the_constraint(m, n, rounds, plays)


@proved_in_part("thm-3.6", OWN_FUNCTION, m=2, n=2, rounds=(1, 3))
def violations_are_average_regrets(m: int, n: int, rounds: int) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)
    xs, ys = unknowns.matrix("x", rounds, m), unknowns.matrix("y", rounds, n - 1)
    profile = profile_of_play(u, [(x, (*y, 1 - total(y))) for x, y in zip(xs, ys, strict=True)])
    return lambda: regret(u, profile) == swap_regret(u, profile)


@proved("lem-3.7", OWN_FUNCTION, m=(2, 3), n=2)
def no_swap_regret_means_that_each_part_is_a_best_response(m: int, n: int) -> FalseVariant:
    u, profile = unknowns.matrix("u_L", m, n), unknowns.profile("φ", m, n)
    parts = best_response_parts(u, profile)
    return lambda: swap_regret(u, profile) != 0 or len(parts) == 1


@proved("lem-3.7", ALL_PROFILES, m=ANY, n=ANY, parts=ANY)
def no_swap_regret_is_an_average_of_best_responses(
    m: Indices, n: Indices, parts: Indices
) -> FalseVariant:
    game = AnyGame.of(m, n)
    if either(["any profile of M_NSR", "any average of best responses"]) == "any profile of M_NSR":
        profile, j = game.profile("φ"), n.any()
        excess, share = game.swap_regret(profile)
        assume(excess <= 0)
        assert never_negative(share, n) and never_negative(lambda i: profile(i, j), m)
        if weight := m.sum(lambda i: profile(i, j)):
            x = Table(lambda i: profile(i, j) / weight, m)
            assert never_negative(x, m) and m.sum(x) == 1 and game.in_cone(x, j)
        else:
            assert always_zero(lambda i: profile(i, j), m)
    else:
        weighted, response = any_size.masses("weight·x", parts, m), n.any_map(parts)

        def lead(p: Index, k: Index) -> Fraction:
            x = partial(weighted, p)
            return game.action_payoff(x, response(p)) - game.action_payoff(x, k)

        assume(never_negative(lead, parts, n))
        profile = game.matrix(
            lambda i, j: parts.sum(lambda p: weighted(p, i) * n.same(j, response(p)))
        )
        swap = n.any_map(n)
        assert never_negative(lambda p: lead(p, swap(response(p))), parts)
        assert n.sum(lambda j: game.swap_gain(profile, j, swap(j))) <= 0
    return lambda: game.regret(profile) == 0


@proved(
    "lem-3.8",
    "all real u_L with no weakly dominated action, and all consistent algorithms",
    given=("lem-3.7",),
    trusting=(
        "long horizons have as little regret a round as we like",
        "M(A) is convex and holds each limit of play",
    ),
    m=Unbounded(1),
    n=ANY,
    rounds=Unbounded(1),
)
def a_nudge_leads_any_no_regret_learner_to_a_best_response(
    m: Indices, n: Indices, rounds: Indices
) -> FalseVariant:
    """Play comes within 4ε of any x ⊗ b in which b best-responds. Their hull is M_NSR."""
    game, b, epsilon, lead = AnyGame.of(m, n), n.any(), unknown("ε"), unknown("lead")
    x, lure = any_size.distribution("x", m), any_size.distribution("x*", m)
    assume(0 < epsilon < 1 and lead > 0 and game.in_cone(x, b))

    def loss(strategy: Entries, k: Index) -> Fraction:
        return game.action_payoff(strategy, b) - game.action_payoff(strategy, k)

    # As b is not weakly dominated, it is the only best response to some x*.
    spare = Table(lambda k: loss(lure, k) - lead * (1 - n.same(k, b)), n)
    assume(never_negative(spare, n))
    nudged = Table(lambda i: (1 - epsilon) * x(i) + epsilon * lure(i), m)

    def step(state: tuple[Table, Fraction]) -> tuple[Table, Fraction]:
        (counts, regret), y = state, any_size.distribution("y", n)
        missed = n.sum(lambda k: y(k) * loss(nudged, k))
        return Table(lambda k: counts(k) + y(k), n), regret + missed

    def invariant(state: tuple[Table, Fraction]) -> bool:
        counts, regret = state
        return never_negative(counts, n) and regret == n.sum(lambda k: counts(k) * loss(nudged, k))

    counts, regret = rounds.induction((Table(lambda _: ZERO, n), ZERO), step, invariant)
    assume((horizon := n.sum(counts)) > 0)
    assume(regret <= epsilon * epsilon * lead * horizon)  # So it is, at any long horizon.
    assert never_negative(lambda k: (1 - epsilon) * counts(k) * loss(x, k), n)
    assert never_negative(lambda k: epsilon * counts(k) * spare(k), n)
    assert epsilon * lead * (horizon - counts(b)) <= epsilon * epsilon * lead * horizon

    y = Table(lambda k: counts(k) / horizon, n)
    error = game.matrix(lambda i, j: nudged(i) * y(j) - x(i) * n.same(j, b))
    nudge = game.matrix(lambda i, j: epsilon * (x(i) + lure(i)) * y(j))
    stray = game.matrix(lambda i, j: x(i) * (y(j) + n.same(j, b) - 2 * y(j) * n.same(j, b)))
    i, j = m.any(), n.any()
    assert x(i) >= 0 and lure(i) >= 0 and 0 <= y(j) <= 1
    too_much = epsilon * lure(i) * y(j), x(i) * y(j) * (1 - n.same(j, b))
    too_little = epsilon * x(i) * y(j), x(i) * n.same(j, b) * (1 - y(j))
    assert all(part >= 0 for part in (*too_much, *too_little))
    assert error(i, j) == sum(too_much) - sum(too_little)
    assert nudge(i, j) + stray(i, j) == sum(too_much) + sum(too_little)
    assert game.total(nudge) == 2 * epsilon and game.total(stray) == 2 * (1 - y(b))
    assert 1 - y(b) <= epsilon
    return lambda: y(b) == 1


@follows(
    "thm-3.9", "all u_L in [−1, 1] with no weakly dominated action, and all consistent algorithms"
)
def the_two_inclusions_meet() -> Step:
    a_constant_is_a_swap = Implies(f.no_swap_regret(f.g, f.A), f.no_regret(f.g, f.A))
    definitions = f.SETS_ARE_THEIR_POINTS, ForAll([f.g, f.A], a_constant_is_a_swap)
    return f.step("thm-3.9", "thm-3.6", "lem-3.8", definitions=definitions)
