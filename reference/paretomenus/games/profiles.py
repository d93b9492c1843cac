"""Correlated strategy profiles, payoffs and regret (Sections 2 and 3.3).

A profile φ is an m × n matrix of probabilities: φ[i][j] is the chance that the optimizer plays i
while the learner plays j. A payoff matrix u has the same shape. x is a mixed strategy of the
optimizer and y one of the learner. The definitions are generic in their number type.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from paretomenus.exact.linear import ZERO, Matrix, N, Table, combine, dot, flatten, total, transpose
from paretomenus.exact.numbers import as_fraction, is_data_frame
from paretomenus.support.errors import InputError


def product(x: Sequence[N], y: Sequence[N]) -> tuple[tuple[N, ...], ...]:
    """x ⊗ y: the profile of independent play."""
    return tuple(tuple(x_i * y_j for y_j in y) for x_i in x)


def against_pure(x: Sequence[Fraction], j: int, n: int) -> Matrix:
    """x ⊗ j, for the learner's pure action j out of n."""
    before, after = (ZERO,) * j, (ZERO,) * (n - j - 1)
    return tuple((*before, x_i, *after) for x_i in x)


def optimizer_marginal(profile: Table[N]) -> tuple[N, ...]:
    return tuple(total(row) for row in profile)


def learner_marginal(profile: Table[N]) -> tuple[N, ...]:
    return optimizer_marginal(transpose(profile))


def payoff(u: Table[N], profile: Table[N]) -> N:
    """u(φ): the expected payoff."""
    return dot(flatten(u), flatten(profile))


def action_payoffs(u_learner: Table[N], x: Sequence[N]) -> tuple[N, ...]:
    """u_L(x, j) for each action j of the learner. x need not sum to 1."""
    return combine(x, u_learner)


def best_responses(u_learner: Table[N], x: Sequence[N]) -> tuple[int, ...]:
    """Return BR_L(x): every action of the learner that earns most against the strategy x.

    Ties are exact. A float means its shortest decimal, as it does in a `Game`.

    >>> pm.best_responses([[1, 0], [0, 1]], [0.5, 0.5])
    (0, 1)
    """
    u_learner, [x] = _table(u_learner, "u_learner", exact=True), _table([x], "x", exact=True)
    if len(x) != len(u_learner):
        raise InputError(f"x: {len(x)} entries for the {len(u_learner)} rows of u_learner")
    payoffs = action_payoffs(u_learner, x)
    return tuple(j for j, own in enumerate(payoffs) if all(own >= other for other in payoffs))


def regret(u_learner: Table[N], profile: Table[N]) -> N:
    """Return what the learner's best fixed action would gain over a profile.

    The no-regret constraint (2) says that this is at most 0.

    >>> pm.regret([[1, 0], [0, 1]], [[0, 0.5], [0.5, 0]])
    0.5
    """
    u_learner, profile = _alike(u_learner, profile)
    best_fixed = max(action_payoffs(u_learner, optimizer_marginal(profile)))
    return best_fixed - payoff(u_learner, profile)


def swap_regret(u_learner: Table[N], profile: Table[N]) -> N:
    """Return what the learner would gain in a profile by the best replacement of each action.

    The no-swap-regret constraint (3) says that this is 0.

    >>> pm.swap_regret([[1, 0], [0, 1]], [[0, 0.5], [0.5, 0]])
    1.0
    """
    u_learner, profile = _alike(u_learner, profile)
    best_swap = total(max(action_payoffs(u_learner, column)) for column in transpose(profile))
    return best_swap - payoff(u_learner, profile)


def _alike(u_learner: Table[N], profile: Table[N]) -> tuple[Table[N], Table[N]]:
    u, phi = _table(u_learner, "u_learner"), _table(profile, "profile")
    if (len(phi), len(phi[0])) != (len(u), len(u[0])):
        raise InputError(f"profile is {len(phi)} × {len(phi[0])}, not {len(u)} × {len(u[0])}")
    return u, phi


def _table(given: Table[N], name: str, exact: bool = False) -> Table[Any]:
    """Floats stay as they are, unless the table must be exact. All else becomes Fractions."""
    if is_data_frame(given) or any(isinstance(row, str | Mapping) for row in given):
        raise InputError(f"{name}: expected numbers in lists or an array")
    table = [
        [float(x) if isinstance(x, float) and not exact else as_fraction(x) for x in row]
        for row in given
    ]
    if len(set(map(len, table))) != 1:
        raise InputError(f"{name}: expected rows of one length")
    return table
