"""Follow every path through a Python function whose numbers are unknown.

When the function asks for the sign of a polynomial and both answers may be possible, it gets one,
and is later run again from the start and given the other. The answers along a *path* are its
*facts*. Every real input takes one of the paths, so a function can never raise an exception if no
point has the facts of a path that does.
"""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeAlias

from paretomenus.prover.ratios import MAX_UNKNOWNS, Polynomial, Ratio
from paretomenus.prover.signs import ANY_SIGN, Fact, Irrational, Signs, SignSolver, Solution, Value
from paretomenus.support.errors import MACHINE_FAULTS, Undecided

MAX_PATHS = 100_000
MAX_QUESTIONS = 500
"""A path may ask this many, so a loop that an unknown can prolong for ever is stopped."""

Script: TypeAlias = tuple[tuple[object, int], ...]
"""A script lists the questions that a run asks, each with the answer that it gets."""

ZERO, NEGATIVE = frozenset({0}), frozenset({-1})
_ERRATIC = "the function does not behave alike when it is run again"


class Excluded(BaseException):
    """The path breaks a hypothesis. No `except Exception` in the code under proof can catch it."""


class Choice(NamedTuple):
    """A question with `options` answers, which is asked at this place in the source."""

    place: str
    options: int


class Path:
    """A path is one run. It follows its script, then leaves a new script at each turn not taken."""

    def __init__(
        self, solver: SignSolver, script: Script, values: Sequence[Fraction] | None = None
    ) -> None:
        self.values = values
        """If given, the unknowns are these plain Fractions."""
        self.names: list[str] = []
        self.turns_not_taken: list[Script] = []
        self.error: Exception | None = None
        self.doubt: str | None = None
        """What the run did with an unknown, that a Fraction would have answered otherwise."""
        self.depth = 0
        """How many sums over a set of no size the run is within. There it may not fork."""
        self._solver, self._script, self._asked = solver, list(script), 0
        self._facts: list[Fact] = []
        self._signs: dict[Polynomial, Signs] = {}
        self._signal: BaseException | None = None

    def follow(self, function: Callable[[], object]) -> bool:
        """Run the function, and tell whether the path meets its hypotheses."""
        token = current_path.set(self)
        try:
            if function() is False:
                self.doubt = "the function returns False, which refutes nothing; use `assert`"
        except Excluded:
            self._signal = self._signal or Excluded()
        except MACHINE_FAULTS:
            raise
        except Exception as error:
            self.error = error
        finally:
            current_path.reset(token)
        if isinstance(self._signal, Undecided):
            raise self._signal
        if self.values is None and self._asked < len(self._script):
            raise Undecided(_ERRATIC)
        if self._signal is not None:
            self.error = None
        return self._signal is None

    def stop(self, signal: Excluded | Undecided) -> NoReturn:
        """End the run. The signal counts even if a bare `except` catches it."""
        self._signal = self._signal or signal
        raise signal

    def new_unknown(self, name: str) -> int:
        """Number an unknown."""
        if len(self.names) == (MAX_UNKNOWNS if self.values is None else len(self.values)):
            self.stop(Undecided(f"a path has more than {len(self.names)} unknowns"))
        self.names.append(name)
        return len(self.names) - 1

    def choose(self, choice: Choice) -> int:
        """Return each of the options 0, 1, …, on a path of its own."""
        if not choice.options:
            self.stop(Undecided(f"there is nothing to choose from at {choice.place}"))
        return self._answer(choice, lambda: range(choice.options))

    def has_sign(self, ratio: Ratio, signs: Signs, imposed: bool = False) -> bool:
        """Ask about one factor at a time, which keeps the degrees low."""
        sign, factors = ratio.factors
        possible = {sign}
        for factor in factors:
            possible = {a * b for a in possible for b in self._signs.get(factor, ANY_SIGN)}
        if possible <= signs or not possible & signs:  # The earlier answers settle it.
            return possible <= signs
        for position, factor in enumerate(factors, start=1):
            if position == len(factors):
                own = frozenset(s for s in ANY_SIGN if s * sign in signs)
                return self._decide(factor, own, imposed)
            if self._decide(factor, ZERO):
                return 0 in signs
            if (1 in signs) != (-1 in signs) and self._decide(factor, NEGATIVE):
                sign = -sign
        return sign in signs

    def _decide(self, factor: Polynomial, signs: Signs, imposed: bool = False) -> bool:
        known = self._signs.get(factor, ANY_SIGN)
        signs_if = {False: known - signs, True: known & signs}
        if not all(signs_if.values()):  # The earlier answers leave only one.
            return bool(signs_if[True])

        def possible() -> Sequence[int]:
            for side in (False, True):
                if self._solver.rules_out([*self._facts, (factor, signs_if[side])]):
                    return [not side]
            return [True, False]

        answer = imposed or bool(self._answer((factor, signs), possible))
        self._signs[factor] = signs_if[answer]
        self._facts.append((factor, signs_if[answer]))
        return answer

    def _answer(self, question: object, possible: Callable[[], Sequence[int]]) -> int:
        if self.depth:
            self.stop(Undecided("a term of a sum may only compute"))
        if self._asked == MAX_QUESTIONS:
            self.stop(Undecided(f"a path asks more than {MAX_QUESTIONS} questions"))
        if self._asked == len(self._script):
            first, *others = possible()
            self.turns_not_taken += [(*self._script, (question, other)) for other in others]
            self._script.append((question, first))
        expected, answer = self._script[self._asked]
        if expected != question:
            self.stop(Undecided(_ERRATIC))
        self._asked += 1
        return answer

    def solve(self) -> Solution:
        """Find values of the unknowns that take this path."""
        if self._solver.rules_out(self._facts):
            return "none"
        return self._solver.solve(self._signs.items(), len(self.names))

    def on_numbers(self, values: Sequence[Value]) -> "Path":
        """Make a path with the same choices and these values, rounded where irrational."""
        numbers = [each.rounded if isinstance(each, Irrational) else each for each in values]
        return Path(self._solver, tuple(self.choices), numbers)

    @property
    def choices(self) -> list[tuple[Choice, int]]:
        return [(asked, answer) for asked, answer in self._script if isinstance(asked, Choice)]


current_path: ContextVar[Path] = ContextVar("current_path")


def every_path(
    function: Callable[[], object], after_each: Callable[[], None] = lambda: None
) -> Iterator[Path]:
    """Yield every path that meets the hypotheses or is in doubt. No input may take some of them."""
    solver, pending = SignSolver(), list[Script]([()])
    for _ in range(MAX_PATHS):
        path = Path(solver, pending.pop())
        meets_hypotheses = path.follow(function)
        after_each()
        if meets_hypotheses or path.doubt:
            yield path
        pending += path.turns_not_taken
        if not pending:
            return
    raise Undecided(f"there are more than {MAX_PATHS:,} paths")
