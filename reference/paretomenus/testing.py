"""The checks of `check_learner`, as cases in your own pytest suite."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from paretomenus.checks.check import check_learner
from paretomenus.checks.subject import Subject


def parametrize_with_checks(
    learners: Any, claims: Iterable[str] = ("no-regret",), **options: Any
) -> Any:
    """A mark that supplies `learner` and `check`. The test's body is `check(learner)`.

    Each learner gets a case for the protocol and one for each claim, all from one run of
    `check_learner` with these `options`. An inconclusive claim is skipped, with its reason.
    """
    import pytest

    claims = [claims] if isinstance(claims, str) else list(claims)
    claims = list(dict.fromkeys([*claims, *options.get("bounds", ())]))
    report = cache(partial(check_learner, claims=claims, **options))

    def case(claim: str) -> Callable[[Any], None]:
        def check(learner: Any) -> None:
            found = report(learner).claims.get(claim, report(learner).protocol)
            if found.verdict == "inconclusive":
                pytest.skip(found.reason)
            if found.verdict == "fails":
                raise AssertionError(f"{claim} fails: {found.reason}\nwitness: {found.witness}")

        return check

    cases = [
        pytest.param(learner, case(claim), id=f"{Subject(learner).name}-{claim}")
        for learner in ([learners] if callable(learners) else learners)
        for claim in ("protocol", *claims)
    ]
    return pytest.mark.parametrize(("learner", "check"), cases)
