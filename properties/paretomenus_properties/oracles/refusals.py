"""Whether a function declines to answer."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

from paretomenus.support.errors import AssumptionError

T = TypeVar("T")
Calls: TypeAlias = list[Callable[[], object]]


def refuses(
    error: type[BaseException], function: Callable[..., object], *arguments: object
) -> bool:
    try:
        function(*arguments)
    except error:
        return True
    return False


def just_past(call: Callable[[T], object], inside: T, outside: T) -> Callable[[], object]:
    """The call with an argument that breaks a hypothesis, after one that barely meets it."""

    def row() -> object:
        assert not refuses(AssumptionError, call, inside), f"{inside} was refused"
        return call(outside)

    return row


def at_least(least: float, call: Callable[[float], object]) -> Callable[[], object]:
    """The call takes a bound on its learner, and `least` is the least that the learner keeps."""
    return just_past(call, least, 0.999 * least)
