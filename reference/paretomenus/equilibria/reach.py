"""Refuse a set of deviations that is too large for a game, and name one that is not."""

from collections.abc import Callable

from paretomenus.support.errors import TooLargeError
from paretomenus.trees.problem import about

FALLBACKS = ("degree-3", "degree-2", "linear", "trigger", "external")


def require_small(
    deviations: str, size: Callable[[str], int], limit: int, unit: str, last_resort: str = ""
) -> None:
    if (needed := size(deviations)) <= limit:
        return
    cheaper = next((f"; `{name}` is within it" for name in FALLBACKS if size(name) <= limit), "")
    raise TooLargeError(
        f"`{deviations}` deviations need {about(needed)} {unit} in this game, and the limit is "
        f"{limit:,}{cheaper or last_resort}"
    )
