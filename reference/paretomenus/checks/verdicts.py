"""From trends to verdicts. No finite run settles a limit, so each verdict states its horizons."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import TypeAlias

from paretomenus.checks.adversaries import Adversary
from paretomenus.checks.battery import Battery
from paretomenus.checks.guard import OutOfTime
from paretomenus.checks.measures import (
    CLAIMS,
    MEAN_BASED,
    NO_REGRET,
    NO_SWAP_REGRET,
    QUANTITIES,
    excesses,
)
from paretomenus.checks.subject import Subject
from paretomenus.checks.trends import Trend
from paretomenus.checks.witness import Witness

Bound: TypeAlias = Callable[[int, int], float]
"""The most total regret, or swap regret, that the user allows at `(n_actions, horizon)`."""

Findings: TypeAlias = dict[str, tuple[str, Trend]]

FIRST_HORIZON, FIRST_VERDICT, DECIDING_HORIZON = 4**4, 4**6, 4**7
LATE_HORIZON, LAST_HORIZON = 4**8, 4**9
QUOTAS = {FIRST_VERDICT: 5, DECIDING_HORIZON: 3}
"""Adversaries kept for each claim. Shorter horizons have them all, and longer ones two."""
TOO_SHORT = f"a trend needs T = {FIRST_VERDICT:,}; allow more time or rounds (--seconds, --horizon)"
CLASH = "yet Theorem 5.3 rules out either no-swap-regret or mean-based; longer runs may tell which"


@dataclass(frozen=True)
class Verdict:
    verdict: str
    """`passes`, `fails` or `inconclusive`."""
    reason: str
    witness: Witness | None = None
    curve: tuple[tuple[int, float, float | None], ...] = ()
    """Each horizon, the worst excess there, and the declared bound per round."""

    def shrunk(self, subject: Subject) -> "Verdict":
        return replace(self, witness=self.witness and self.witness.shrunk(subject))

    def as_json(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            "reason": self.reason,
            "horizons": [horizon for horizon, _, _ in self.curve],
            "excess": [excess for _, excess, _ in self.curve],
            "witness": self.witness and self.witness.as_json(),
        }


def decide(battery: Battery, limit: int, bounds: Mapping[str, Bound]) -> dict[str, Verdict]:
    """Climb the horizons until every claim is settled, or the horizon or the time runs out.

    The witnesses are not yet shrunk.
    """
    findings = _climb(battery, limit)
    battery.trial = replace(battery.trial, deadline=inf)
    verdicts = dict.fromkeys(CLAIMS, Verdict("inconclusive", TOO_SHORT))
    verdicts |= {claim: _explained(battery, claim, *found) for claim, found in findings.items()}
    for claim, verdict in _consistent(verdicts, battery.trial.subject.game is None).items():
        bound = bounds.get(claim)
        curve = tuple(
            (h, trend.values[h], bound(trend.adversary.n_actions, h) / h if bound else None)
            for h, trend in battery.envelope(claim).items()
        )
        refuted = _over_bound(battery, claim, bound) if bound else None
        verdicts[claim] = replace(refuted or verdict, curve=curve)
    return verdicts


def _climb(battery: Battery, limit: int) -> Findings:
    findings: Findings = {}
    horizon = FIRST_HORIZON
    with suppress(OutOfTime):
        battery.add_searched()
        while horizon <= limit and (chosen := _worth_running(battery, findings, horizon)):
            battery.run(chosen, horizon)
            for claim in _open_claims(findings, horizon) if horizon >= FIRST_VERDICT else ():
                found = battery.judge(claim, horizon, 3 if horizon == DECIDING_HORIZON else 2)
                # A pass stays as it was worded when the full battery last had its say.
                if found[0] != "passes" or not _has_passed(findings, claim, horizon):
                    findings[claim] = found
            horizon *= 4
    return findings


def _worth_running(battery: Battery, findings: Findings, horizon: int) -> list[Adversary]:
    if horizon < FIRST_VERDICT:
        return battery.adversaries
    claims = _open_claims(findings, horizon)
    chosen = battery.adversaries[:1] if claims and horizon <= LATE_HORIZON else []
    for claim in claims:
        if not _has_passed(findings, claim, horizon):
            chosen += battery.threats(claim, horizon // 4, QUOTAS.get(horizon, 2))
            chosen += [findings[claim][1].adversary] if findings else []
    return chosen


def _has_passed(findings: Findings, claim: str, horizon: int) -> bool:
    return horizon > DECIDING_HORIZON and findings[claim][0] == "passes"


def _open_claims(findings: Findings, horizon: int) -> list[str]:
    """Past the deciding horizon, a failure is final."""
    if horizon <= DECIDING_HORIZON:
        return list(CLAIMS)
    failed = {claim for claim in CLAIMS if findings[claim][0] == "fails"}
    failed |= {NO_SWAP_REGRET} if NO_REGRET in failed else set()
    return [claim for claim in CLAIMS if claim not in failed]


def _explained(battery: Battery, claim: str, verdict: str, trend: Trend) -> Verdict:
    horizons, quantity = list(trend.values)[-3:], QUANTITIES[claim]
    course = " → ".join(f"{trend.values[h]:.2g}" for h in horizons)
    span = f"T = {horizons[0]:,} to {horizons[-1]:,}"
    if verdict == "fails":
        reason = f"{quantity} per round did not fall: {course} for {span}, against {trend}"
        return Verdict(verdict, reason, _witness(battery, claim, trend, trend.horizon))
    if verdict == "inconclusive":
        more = f"T = {4 * trend.horizon:,} (--horizon, --seconds) could settle it"
        reason = f"{quantity} per round: {course} for {span}, against {trend}; {more}"
        return Verdict(verdict, reason)
    rate = f"fell like T^{trend.exponent:.2f}" if trend.last > 1e-9 else "stayed at 0"
    return Verdict(verdict, f"the worst {quantity} per round {rate}: {course} for {span}")


def _witness(
    battery: Battery, claim: str, trend: Trend, horizon: int, threshold: float | None = None
) -> Witness:
    """The median run, cut where its excess peaks. Shrinking may cost a twentieth of that."""
    subject = battery.trial.subject
    runs = battery.trial.runs(trend.adversary, horizon)
    measured = [(excesses(subject, *run)[claim], run[0]) for run in runs]
    excess, script = sorted(measured, key=lambda pair: pair[0])[len(runs) // 2]
    script = replace(script, moves=script.moves[: excess.rounds])
    least = 0.95 * excess.value if threshold is None else threshold
    return Witness(claim, script, subject.game, subject.randomised, least)


def _over_bound(battery: Battery, claim: str, bound: Bound) -> Verdict | None:
    """The shortest run above the bound. Dice are allowed 6√T, as the bound is on their mean."""
    noisy = battery.trial.subject.randomised
    for horizon in battery.envelope(claim):
        for trend in battery.trends[claim].values():
            allowed = bound(trend.adversary.n_actions, horizon)
            threshold = (allowed + noisy * 6 * sqrt(horizon)) / horizon + 1e-9
            if (found := trend.values.get(horizon, -inf)) > threshold:
                reason = (
                    f"{'median ' * noisy}{QUANTITIES[claim]} {found * horizon:.4g} is above the "
                    f"declared bound {allowed:.4g} at T = {horizon:,}, against {trend}"
                    f"{'' if noisy else '; this run is a proof'}"
                )
                return Verdict("fails", reason, _witness(battery, claim, trend, horizon, threshold))
    return None


def _consistent(verdicts: dict[str, Verdict], agnostic: bool) -> dict[str, Verdict]:
    """Swap regret is at least regret, and by Theorem 5.3 no mean-based learner is free of it."""
    regret, swap, mean_based = (verdicts[claim] for claim in CLAIMS)
    if regret.verdict == "fails" and swap.verdict != "fails":
        witness = regret.witness and replace(regret.witness, claim=NO_SWAP_REGRET)
        reason = f"swap regret is at least regret, and {regret.reason}"
        verdicts[NO_SWAP_REGRET] = Verdict("fails", reason, witness)
    elif agnostic and swap.verdict == mean_based.verdict == "passes":
        for claim in (NO_SWAP_REGRET, MEAN_BASED):
            reason = f"{verdicts[claim].reason}; {CLASH}"
            verdicts[claim] = replace(verdicts[claim], verdict="inconclusive", reason=reason)
    return verdicts
