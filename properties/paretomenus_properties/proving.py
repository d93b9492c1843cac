"""How a proof is declared and checked.

    @proved("lem-3.7", "all real u_L and all profiles", m=(1, 3), n=(1, 3))
    def best_responses_have_no_swap_regret(m: int, n: int) -> FalseVariant:
        u, x = unknowns.matrix("u", m, n), unknowns.distribution("x", m)
        assume(...)
        assert ...
        return lambda: ...

The function runs on unknown reals, at every size within the bounds. It is a proof if no input makes
it raise. So that it cannot be an empty one, some input of each size must meet its hypotheses, each
case and each assertion must be reached, and some input must refute the deliberately false variant
of the claim that it returns.

For a size given as `ANY`, the function gets an `Indices`. It is checked as above at one small size,
and then run with no size at all. Such a proof must cover the whole statement by itself.

With its sizes freed, what a proof covers must be the whole statement. A fact about limits or hulls
that it uses by the way that it states its claim is named in `trusting`, and so stands in its scope.
If any other step is left to argument, use `proved_in_part`. Where that step is all that is missing,
`argued` names it. A step from earlier statements alone is declared with `follows`.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any, TypeAlias, TypeVar

from paretomenus.exact.paths import find_failure, find_success, prove_at_every_size
from paretomenus.prover.indices import Indices
from paretomenus.prover.obligations import logged_in
from paretomenus.prover.paths import Path
from paretomenus.prover.symbolic import assume
from paretomenus.statements.spec import entries
from paretomenus.support.discovery import import_submodules
from paretomenus.support.errors import Undecided
from paretomenus_properties.premises import Step, check_step
from paretomenus_properties.runner import REFUTATIONS, describe
from paretomenus_properties.witnesses import Witnesses


@dataclass(frozen=True)
class Unbounded:
    """Any size. Witnesses are found, and the reference code is compared, at the size `listed`."""

    listed: int = 2


ANY = Unbounded()
KINDS = {
    "actions": {"m", "n", "actions", "dimension", "sequences"},
    "segments": {"segments"},
    "rounds": {"rounds", "length"},
}
"""The names of the sizes that count each kind of thing."""
OWN_FUNCTION = "the statement's own function"
"""The scope of a proof that runs all of it at small sizes, beside one that has no bound."""
SEARCHED_SIZES = 1, 2, 3
"""A counterexample is sought at these, when a proof fails with no size."""

FalseVariant: TypeAlias = Callable[[], bool]
Bounds: TypeAlias = int | tuple[int, int] | Unbounded
"""One size, or the least and the greatest, or any."""

F = TypeVar("F", bound=Callable[..., FalseVariant])
S = TypeVar("S", bound=Callable[[], Step])


@dataclass(frozen=True)
class Proof:
    function: Callable[..., object]
    covers: str
    sizes: dict[str, range]
    is_step: bool = False
    argued: str = ""
    free: dict[str, Unbounded] = field(default_factory=dict)
    """The sizes that have no bound."""
    premises: tuple[str, ...] = ()
    is_abstract: bool = False
    """Whether the function returns a `Step`, in which a game is an element of an abstract sort."""
    trusting: tuple[str, ...] = ()

    @property
    def scope(self) -> str:
        """The sizes in it are written from those that are run."""
        bounds = [_bounds_in_words(name, span) for name, span in self.sizes.items()]
        free = self.unbounded if self.is_abstract and self.is_whole else [*self.free]
        bounds += [f"no bound on {_listed(free)}"] if free else []
        scope = f"{self.covers} ({', '.join(bounds)})" if bounds else self.covers
        trusted = f"trusting that {', and that '.join(self.trusted)}" if self.trusted else ""
        return ", ".join(filter(None, [scope, _premises_in_words(self.premises), trusted]))

    @property
    def trusted(self) -> list[str]:
        """What it trusts itself, and what the proofs of its premises do."""
        behind = [_widest(premise) for premise in self.premises] if self.is_whole else []
        facts = [*self.trusting, *(fact for proof in behind for fact in proof.trusted)]
        return list(dict.fromkeys(facts))

    @property
    def is_whole(self) -> bool:
        """It is no stronger than its premises."""
        return not self.is_step and all(map(is_proved_whole, self.premises))

    @property
    def unbounded(self) -> tuple[str, ...]:
        """It is no wider than its premises. `check_proof` sees that each free size is used."""
        of_premises = [_widest(premise) for premise in self.premises]
        free = {kind for kind, names in KINDS.items() if names & {*self.free}}
        if self.is_abstract:
            free = {"actions"}.union(*(premise.unbounded for premise in of_premises))
        if any("actions" not in premise.unbounded for premise in of_premises):
            free -= {"actions"}
        return tuple(k for k, names in KINDS.items() if k in free and not names & self._bounded)

    @property
    def _bounded(self) -> set[str]:
        return {*self.sizes}.union(*(_widest(premise)._bounded for premise in self.premises))


def _bounds_in_words(name: str, span: range) -> str:
    if len(span) == 1:
        return f"{name} = {span[0]}"
    return f"{name} ≤ {span[-1]}" if span[0] == 1 else f"{span[0]} ≤ {name} ≤ {span[-1]}"


def _premises_in_words(premises: Sequence[str]) -> str:
    """The source proves each premise, so none is called "not proved"."""
    given = f"given {_listed([*map(_name_of, premises)])}" if premises else ""
    tested = [_name_of(each) for each in premises if not is_proved_whole(each)]
    if not tested:
        return given
    if len(tested) == len(premises):
        return f"{given}, which {'is' if len(tested) == 1 else 'are'} only tested here"
    return f"{given}, with {_listed(tested)} only tested here"


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _name_of(statement_id: str) -> str:
    return statement_id if statement_id.startswith("phi-") else entries()[statement_id].label


_proofs: dict[str, list[Proof]] = {}


def proved(
    statement_id: str,
    covers: str,
    *,
    given: tuple[str, ...] = (),
    trusting: tuple[str, ...] = (),
    **sizes: Bounds,
) -> Callable[[F], F]:
    """With any other proofs of this id, it proves the whole statement at these sizes.

    `given` names the earlier statements that it takes as premises.
    """
    return _declare(statement_id, covers, sizes, "", given, is_step=False, trusting=trusting)


def proved_in_part(
    statement_id: str, covers: str, *, argued: str = "", **sizes: Bounds
) -> Callable[[F], F]:
    """It proves only the step that `covers` names, and leaves the evidence as it was."""
    return _declare(statement_id, covers, sizes, argued, (), is_step=True)


def _declare(
    statement_id: str,
    covers: str,
    sizes: dict[str, Bounds],
    argued: str,
    given: tuple[str, ...],
    is_step: bool,
    trusting: tuple[str, ...] = (),
) -> Callable[[F], F]:
    free = {name: size for name, size in sizes.items() if isinstance(size, Unbounded)}
    spans = {
        name: range(size, size + 1) if isinstance(size, int) else range(size[0], size[1] + 1)
        for name, size in sizes.items()
        if not isinstance(size, Unbounded)
    }

    def register(function: F) -> F:
        proof = Proof(function, covers, spans, is_step, argued, free, given, trusting=trusting)
        _proofs.setdefault(statement_id, []).append(proof)
        return function

    return register


def follows(statement_id: str, covers: str, *, in_part: bool = False) -> Callable[[S], S]:
    """The function returns a `Step`. The premises are read from it, and so is what is argued."""

    def register(function: S) -> S:
        step = function()
        argued, premises = "; ".join(step.argued), tuple(step.premises)
        proof = Proof(function, covers, {}, in_part or bool(argued), argued, {}, premises, True)
        _proofs.setdefault(statement_id, []).append(proof)
        return function

    return register


def proofs_of(statement_id: str) -> list[Proof]:
    import_submodules("paretomenus_properties.proofs")
    return _proofs.get(statement_id, [])


def _stand_alone(statement_id: str) -> list[Proof]:
    """The proofs that each cover the whole statement."""
    return [p for p in proofs_of(statement_id) if (p.free or p.is_abstract) and p.is_whole]


def _widest(statement_id: str) -> Proof:
    candidates = _stand_alone(statement_id) or proofs_of(statement_id)
    return max(candidates, key=lambda proof: len(proof.unbounded))


def is_proved_whole(statement_id: str) -> bool:
    are_all_whole = {proof.is_whole for proof in proofs_of(statement_id)} == {True}
    return are_all_whole or bool(_stand_alone(statement_id))


def unbounded_of(statement_id: str) -> tuple[str, ...]:
    """Those of "actions", "segments" and "rounds" on which one proof of it all sets no limit."""
    return _widest(statement_id).unbounded if _stand_alone(statement_id) else ()


def proofs_behind(statement_id: str) -> list[Proof]:
    """Its own proofs and, where its evidence rests on premises, theirs."""
    found = list(proofs_of(statement_id))
    for proof in found:
        for premise in proof.premises if proof.is_whole else ():
            needed = [_widest(premise)] if _stand_alone(premise) else proofs_of(premise)
            found += [each for each in needed if each not in found]
    return found


def scope_of(statement_id: str) -> str | None:
    """What the statement's proofs cover, as `spec/` and `verify` state it."""
    proofs = proofs_of(statement_id)
    if not proofs:
        return None
    argued = [f"argued and not machine-checked: {proof.argued}" for proof in proofs if proof.argued]
    scope = "; ".join(dict.fromkeys([*(proof.scope for proof in proofs), *argued]))
    return scope if is_proved_whole(statement_id) else f"in part only: {scope}"


def check_proof(proof: Proof, obligations: list[str] | None = None) -> str | None:
    """Why this is no proof, or None if it is one. It raises `Undecided` if z3 cannot tell.

    Each query whose answer the proof rests on is added to `obligations`, in SMT-LIB.
    """
    if proof.is_abstract:
        with logged_in(obligations):
            return check_step(proof.function)
    sizes = [dict(zip(proof.sizes, size, strict=True)) for size in product(*proof.sizes.values())]
    listed = {name: size.listed for name, size in proof.free.items()}
    claims = [_at(proof, size, listed) for size in sizes]
    with logged_in(obligations):
        fault = _fault_of(proof.function, claims)
        for size in sizes if proof.free else ():
            fault = fault or _fault_with_no_size(proof, size)
    return fault or _fault_of_variant(claims)


def prove(claim: Callable[..., object], **sizes: int | Unbounded) -> str | None:
    """Why a claim is false or empty, or None if it is proved. It may raise `Undecided`."""
    free = {name: size for name, size in sizes.items() if isinstance(size, Unbounded)}
    fixed = {name: size for name, size in sizes.items() if not isinstance(size, Unbounded)}
    proof, listed = Proof(claim, "", {}, free=free), {n: size.listed for n, size in free.items()}
    fault = _fault_of(claim, [_at(proof, fixed, listed)])
    return fault or (_fault_with_no_size(proof, fixed) if free else None)


def _at(proof: Proof, sizes: dict[str, int], listed: dict[str, int]) -> partial[object]:
    return partial(proof.function, **sizes, **{n: Indices(n, size) for n, size in listed.items()})


def _refutation(claim: partial[object], passing: list[Path] | None = None) -> str | None:
    if (model := find_failure(claim, passing)) is None or model.error is None:
        return None
    if not isinstance(model.error, REFUTATIONS):
        raise model.error
    names = [name for name, _ in model.values]  # Each later unknown of one name gains a prime.
    values = [f"{n}{'′' * names[:k].count(n)} = {x}" for k, (n, x) in enumerate(model.values)]
    found = [", ".join(values), f"with sizes {claim.keywords}"]
    found += [f"and these options or indices, in turn: {model.choices}"] if model.choices else []
    return "\n    ".join([f"{describe(model.error)}\nIt is refuted by:", *found])


def _fault_of(function: Callable[..., object], claims: Sequence[partial[object]]) -> str | None:
    witnesses = Witnesses(function)
    for claim in claims:
        passing: list[Path] = []
        if refutation := _refutation(claim, passing):
            return refutation
        with logged_in(None):  # A witness is confirmed on Fractions, and needs no solver's word.
            if not witnesses.add(claim, passing):
                return f"nothing was found to meet the hypotheses, with sizes {claim.keywords}"
    return witnesses.gap()


def _fault_with_no_size(proof: Proof, sizes: dict[str, int]) -> str | None:
    """A path that fails with no size refutes nothing, unless some listed size bears it out."""
    try:
        used = prove_at_every_size(partial(proof.function, **sizes), list(proof.free))
    except Undecided:
        for size in SEARCHED_SIZES:
            with suppress(Undecided):
                if found := _refutation(_at(proof, sizes, dict.fromkeys(proof.free, size))):
                    return found
        raise
    unused = [name for name in proof.free if name not in used]
    return f"no sum and no induction ranges over {_listed(unused)}" if unused else None


def _fault_of_variant(claims: Sequence[Callable[[], object]]) -> str | None:
    doubt = None
    for claim in claims:
        try:
            if find_success(partial(_refute_variant, claim)):
                return None
        except Undecided as reason:  # Another size may still refute the variant.
            doubt = reason
    if doubt:
        raise doubt
    return "nothing was found to refute the false variant"


def _refute_variant(claim: Callable[[], Any]) -> None:
    false_variant = claim()
    assume(not false_variant())
