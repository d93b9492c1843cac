"""Proofs for Appendix D."""

from paretomenus.prover.indices import Indices
from paretomenus_properties.proofs import section_3
from paretomenus_properties.proofs.section_3 import A_GOOD_HORIZON, ALL_ALGORITHMS
from paretomenus_properties.proving import ANY, FalseVariant, Unbounded, proved


@proved(
    "lem-D.2",
    ALL_ALGORITHMS,
    trusting=(A_GOOD_HORIZON,),
    m=Unbounded(1),
    n=ANY,
    rounds=Unbounded(1),
    plays=Unbounded(1),
)
def vanishing_regret_confines_every_limit_menu(
    m: Indices, n: Indices, rounds: Indices, plays: Indices
) -> FalseVariant:
    """The proof of Theorem 3.6 needs only one good horizon for each ε, which a subsequence has."""
    return section_3.assert_that_a_limit_meets_the_constraint(m, n, rounds, plays)
