"""Appendix G: in game (4), no mean-based no-regret algorithm has the menu M_NR."""

from paretomenus.exact.linear import N, Table, total
from paretomenus.exact.numbers import as_matrix
from paretomenus.statements.registry import statement

MISSING_PROFILE = as_matrix([["1/3", 0, 0], ["1/3", 0, "1/3"]], "(NA + YA + YC)/3")


@statement("lem-G.1")
def separating_height(profile: Table[N]) -> N:
    """NA − 2·YA + 2·NB + 2·YB. It is −1/3 at `MISSING_PROFILE`, and at least 0 on such a menu."""
    (na, nb, _), (ya, yb, _) = profile
    doubled = nb + yb - ya
    return total([na, doubled, doubled])


def least_height(gamma: float, average_regret: float, horizon: int) -> float:
    """The least `separating_height` of T rounds against a γ-mean-based learner.

    Whichever of A and C last contends first, in round t, B then leads clearly for t − 12γT
    rounds. So that action is played at most e = 15γ + 2/T more than B. If it is A, the height is
    at least −2e. If it is C, no regret towards B makes it at least −6·regret − e.
    """
    excess = 15 * gamma + 2 / horizon
    return -max(2 * excess, 6 * average_regret + excess)
