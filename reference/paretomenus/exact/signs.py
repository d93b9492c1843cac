"""Can some polynomials take given signs, all at one real point? z3 decides.

Effort is counted in z3's own resource units and never in seconds, so that a busy machine reaches
the same verdict.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

import z3

from paretomenus.exact.ratios import Polynomial
from paretomenus.exact.smt import Term, rational_values

MAX_EFFORT = 3_000_000
PROCEDURE = "qfnra-nlsat"
"""It is complete for real arithmetic. z3's default switches between procedures by a clock."""

Signs: TypeAlias = frozenset[int]
Fact: TypeAlias = tuple[Polynomial, Signs]
"""The polynomial has one of these signs."""

ANY_SIGN: Signs = frozenset({-1, 0, 1})
_RELATIONS = {(-1,): "<", (0,): "=", (1,): ">", (-1, 0): "<=", (0, 1): ">=", (-1, 1): "distinct"}


class SignSolver:
    """It has a z3 context of its own, so that no other work can sway its answers."""

    def __init__(self) -> None:
        self._context = z3.Context()
        self._linear = z3.SimpleSolver(ctx=self._context)
        self._held: list[Fact] = []
        self._relaxed: dict[Fact, Term] = {}

    def solve(
        self, facts: Iterable[Fact], unknowns: int
    ) -> tuple[Fraction, ...] | Literal["none", "unknown"]:
        """Values of v0, v1, … for which the facts hold."""
        names = [f"v{i}" for i in range(unknowns)]
        claims = re.sub(r"\|(.+?)\|", r"(* 1 \1)", "".join(map(_asserted, facts)))
        solver = z3.Tactic(PROCEDURE, self._context).solver()
        solver.set(rlimit=MAX_EFFORT)
        solver.from_string(_declared(names) + claims)
        verdict = solver.check()
        if verdict == z3.sat:
            return rational_values(solver.model(), (z3.Real(name, self._context) for name in names))
        return "none" if verdict == z3.unsat else "unknown"

    def rules_out(self, facts: Sequence[Fact]) -> bool:
        """Whether the facts clash even with each monomial taken for an unknown of its own.

        That is linear arithmetic, which is quick. Facts shared with the last call are kept.
        """
        while self._held != facts[: len(self._held)]:
            self._held.pop()
            self._linear.pop()
        for fact in facts[len(self._held) :]:
            if fact not in self._relaxed:
                self._relaxed[fact] = z3.parse_smt2_string(_relaxed(fact), ctx=self._context)
            self._held.append(fact)
            self._linear.push()
            self._linear.add(self._relaxed[fact])
        return bool(self._linear.check() == z3.unsat)


def _asserted(fact: Fact) -> str:
    polynomial, signs = fact
    return f"(assert ({_RELATIONS[tuple(sorted(signs))]} {polynomial} 0))"


def _relaxed(fact: Fact) -> str:
    """All that is kept of a product is that it vanishes with any of its unknowns."""
    monomials = re.findall(r"\|(.+?)\|", fact[0])
    names = dict.fromkeys([*monomials, *" ".join(monomials).split()])
    vanishing = (
        f"(or (distinct {name} 0) (= |{product}| 0))"
        for product in monomials
        for name in product.split()
        if name != product
    )
    return f"{_declared(names)}{_asserted(fact)}(assert (and true {' '.join(vanishing)}))"


def _declared(names: Iterable[str]) -> str:
    return "".join(f"(declare-const |{name}| Real)" for name in names)
