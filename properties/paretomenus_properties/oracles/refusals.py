"""Whether a function declines to answer."""

from collections.abc import Callable


def refuses(
    error: type[BaseException], function: Callable[..., object], *arguments: object
) -> bool:
    try:
        function(*arguments)
    except error:
        return True
    return False
