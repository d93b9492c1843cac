"""What counts as a proof, and what it does to a statement's evidence."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import z3

from paretomenus.games import profiles
from paretomenus.prover import signs
from paretomenus.prover.symbolic import assume, either, unknown
from paretomenus.statements import appendix_e, lecture_linear
from paretomenus.statements.spec import entries
from paretomenus.support.errors import Undecided
from paretomenus_properties import proving, verification
from paretomenus_properties.premises import Step, check_step
from paretomenus_properties.proofs import formulas
from paretomenus_properties.proving import (
    ANY,
    Proof,
    check_proof,
    is_proved_whole,
    prove,
    proved,
    proved_in_part,
    unbounded_of,
)
from paretomenus_properties.verification import verify_one

ROOT = Path(__file__).parents[2]


def proof_that(claim, given=lambda x, n: True, variant=lambda x: x > 100):
    def function(n):
        x = unknown("x")
        assume(given(x, n))
        assert claim(x, n)
        return lambda: variant(x)

    return Proof(function, "all real x", {"n": range(1, 4)})


def test_a_proof_passes_and_states_the_sizes_that_it_ran():
    proof = proof_that(lambda x, n: x * x + n > 0)
    assert check_proof(proof) is None and proof.scope == "all real x (n ≤ 3)"


def test_a_claim_that_fails_at_the_last_size_is_refuted():
    failure = check_proof(proof_that(lambda x, n: n < 3 or 7 * x != 1))
    assert "x = 1/7" in failure and "{'n': 3}" in failure


def test_hypotheses_must_be_met_at_every_size():
    failure = check_proof(proof_that(lambda x, n: True, given=lambda x, n: x * x + n < 3))
    assert failure == "nothing was found to meet the hypotheses, with sizes {'n': 3}"


@pytest.mark.parametrize("variant", [lambda x: x * x >= 0, lambda x: 1 / (x - x)])
def test_the_false_variant_must_be_false(variant):
    assert "false variant" in check_proof(proof_that(lambda x, n: True, variant=variant))


def test_a_proof_must_assert_something():
    assert prove(lambda: assume(unknown("x") > 0)) == "it asserts nothing"


def test_each_case_must_be_met():
    def claim():
        x = unknown("x")
        assume(x * x + 1 < either([2, 0]))
        assert x < 1

    assert "option 1 of the choice in claim" in prove(claim)


def test_each_assertion_must_be_reached():
    def claim(limit):
        def function():
            x = unknown("x")
            assert x < x + 1
            if x * x + 1 < limit:
                assert x < 1

        return function

    assert prove(claim(2)) is None
    assert prove(claim(0)).startswith("no input reaches the assertion in line")


def test_an_undecided_proof_is_neither_failure_nor_success(run, monkeypatch):
    monkeypatch.setattr(signs, "MAX_EFFORT", 1)
    result = verify_one("lem-E.12", 0, 2)
    assert (result.status, result.scope) == ("undecided", None) and result.evidence != "proved"
    assert "neither proved nor refuted" in result.failure
    for command in "verify", "cite":
        done = run(command, "lem-E.12", "--examples", 2)
        assert done.exit_code == 3 and "lem-E.12 is undecided" in done.output
        assert "was proved" not in done.output


def test_a_proof_catches_a_fault_that_no_example_meets(monkeypatch):
    right = lecture_linear.total
    monkeypatch.setattr(lecture_linear, "total", lambda xs: right(xs) * (right(xs) * 1009 != 1))
    failure = verify_one("phi-affine-cube", 0, 20).failure
    assert failure.startswith("the_weights_make_a_mixture") and "1/1009" in failure


def test_a_proof_runs_the_reference_code(monkeypatch):
    monkeypatch.setattr(appendix_e, "tying_mix", lambda u, first, second: (1, 0))
    assert "It is refuted by" in check_proof(proving.proofs_of("claim-E.7")[0])


def test_a_step_records_its_scope_and_lifts_no_evidence():
    result = verify_one("lem-4.3", 0, 2)
    assert result.evidence == "exact" and result.scope.startswith("in part only: ")


def test_the_manual_counts_the_proofs():
    whole = [each for each in entries() if is_proved_whole(each)]
    unbounded = [set(unbounded_of(each)) for each in whole]
    lengths = sum(bool(kinds & {"segments", "rounds"}) for kinds in unbounded)
    actions = sum("actions" in kinds for kinds in unbounded)
    assert len(whole) >= 30 and lengths >= 10 and actions >= 10
    assert set(proving._proofs) <= set(entries())
    page = " ".join((ROOT / "docs" / "measurements.md").read_text("utf-8").split())
    assert f"{len(whole)} statements are `proved`: {lengths} for any number of segments" in page
    assert f"and {actions} for any number of actions" in page
    rows = re.findall(r"\| (actions[^|]*|segments|rounds|none of these) \| ([^|]+) \|", page)
    listed = {each: kinds for kinds, ids in rows for each in re.findall("`(.+?)`", ids)}
    assert listed == {each: ", ".join(unbounded_of(each)) or "none of these" for each in whole}


@pytest.fixture
def declare(monkeypatch):
    """Proofs that are declared in a test take the place of all others."""
    proving.proofs_of("lem-3.7")
    monkeypatch.setattr(proving, "_proofs", {})
    return lambda statement_id, **sizes: proved(statement_id, "all", **sizes)(print)


def test_a_kind_is_unbounded_only_if_one_proof_frees_all_its_sizes(declare):
    declare("lem-3.7", m=ANY, n=(1, 3), rounds=ANY)
    assert unbounded_of("lem-3.7") == ("rounds",)
    declare("lem-3.7", m=ANY, n=ANY, rounds=2)
    assert len(unbounded_of("lem-3.7")) == 1
    proved_in_part("lem-3.4", "a step", rounds=ANY)(print)
    assert unbounded_of("lem-3.4") == ()


def test_a_proof_is_no_stronger_and_no_wider_than_its_premises(declare):
    declare("lem-3.8", given=("lem-3.7",), m=ANY, n=ANY, rounds=ANY)
    assert not is_proved_whole("lem-3.8") and unbounded_of("lem-3.8") == ()
    assert proving.scope_of("lem-3.8").endswith("given Lemma 3.7, which is only tested here")
    declare("lem-3.7", m=2, n=2)
    assert is_proved_whole("lem-3.8") and unbounded_of("lem-3.8") == ("rounds",)


def test_a_premise_must_be_an_edge_of_the_graph(declare, monkeypatch):
    monkeypatch.setattr(verification, "check_proof", lambda *_: None)
    declare("lem-3.8", given=("thm-4.1",), m=2)
    assert "Uses lack the premise thm-4.1" in verification.check_proofs("lem-3.8")[0][1].failure


def test_a_statement_falls_with_the_proof_of_a_premise(monkeypatch):
    monkeypatch.setattr(profiles, "payoff", lambda u, profile: 7)
    failed = {name for name, run in verification.check_proofs("thm-3.9") if run.failure}
    assert "vanishing_regret_confines_the_menu" in failed


def test_a_step_must_follow_and_need_its_premises():
    a, b, c = z3.Bools("a b c")
    assert check_step(lambda: Step(b, {"first": a, "second": z3.Implies(a, b)})) is None
    assert check_step(lambda: Step(b, {"first": b, "idle": c})) == "the premise idle is not needed"
    assert "contradict" in check_step(lambda: Step(b, {"first": a, "second": z3.Not(a)}))
    assert "whatever" in check_step(lambda: Step(z3.Or(a, z3.Not(a)), {}))
    with pytest.raises(Undecided, match="does not follow"):
        check_step(lambda: Step(b, {"first": a}))


def test_a_premise_about_one_menu_is_not_taken_for_one_about_all():
    is_menu = formulas.is_menu(formulas.M)
    assert "free variable" in check_step(
        lambda: Step(z3.ForAll(formulas.M, is_menu), {"": is_menu})
    )


def test_a_whole_step_concludes_the_formula_that_later_steps_assume():
    for statement_id in entries():
        for proof in proving.proofs_of(statement_id):
            if proof.is_abstract and (proof.argued or not proof.is_step):
                assert proof.function().conclusion.eq(formulas.STATEMENTS[statement_id])


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_edited_script_is_replaced_only_by_force(run, tmp_path, jobs):
    command = "verify", "H.11", "phi-chicken", "--examples", 2, "--jobs", jobs, "--smt", tmp_path
    assert run(*command).exit_code == run(*command).exit_code == 0
    script = min(tmp_path.glob("*.smt2"))
    script.write_text(edited := (written := script.read_text()) + "; A note of my own.\n")
    refused = run(*command)
    assert refused.exit_code == 2 and "--force" in refused.output
    assert script.read_text() == edited
    assert run(*command, "--force").exit_code == 0 and script.read_text() == written


@pytest.mark.skipif(sys.platform == "win32", reason="the script limits cvc5 by a POSIX timer")
def test_cvc5_confirms_the_exported_obligations_and_not_a_weakened_one(run, tmp_path):
    pytest.importorskip("cvc5")
    done = run("verify", "H.11", "phi-chicken", "--examples", 2, "--jobs", 1, "--smt", tmp_path)
    assert done.exit_code == 0 and len(list(tmp_path.glob("*.smt2"))) >= 2
    command = [
        sys.executable,
        ROOT / "benchmarks" / "second_solver.py",
        tmp_path,
        "--seconds",
        "5",
    ]
    checked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert checked.returncode == 0 and " 0 sat, 0 undecided" in checked.stdout
    [script] = tmp_path.glob("phi-chicken.2*")
    script.write_text(re.sub(r"\(assert .*\n\(check-sat", "(check-sat", script.read_text("utf-8")))
    assert subprocess.run(command, capture_output=True, check=False).returncode == 1


def test_a_size_may_be_a_number():
    def claim(n):
        assert sum(unknown(f"x{k}") ** 2 for k in range(n)) >= 0

    assert prove(claim, n=2) is None


def test_a_statement_trusts_what_its_premises_trust():
    trusted = proving.scope_of("thm-3.9").partition("trusting")[2]
    for premise in "thm-3.6", "lem-3.8":
        facts = [fact for proof in proving.proofs_of(premise) for fact in proof.trusting]
        assert facts and all(fact in trusted for fact in facts)
