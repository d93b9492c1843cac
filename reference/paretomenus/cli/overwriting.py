"""No command writes over a file that another of its arguments names."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

import click

from paretomenus.support.errors import InputError

OUTPUTS = ("output", "optimizer_output", "plot", "page")
"""The parameters that name a file to write, in any command."""


def sparing_inputs(command: click.Command) -> click.Command:
    """The command, made to refuse before it starts its work."""
    callback = command.callback
    assert callback

    @wraps(callback)
    def checked(**given: Any) -> Any:
        for output in _outputs(given):
            require_no_input(output)
        return callback(**given)

    command.callback = checked
    return command


def require_no_input(output: str) -> None:
    """Files are compared and not names, since links and letter case give a file several."""
    given = click.get_current_context().params
    words = (word for key, word in given.items() if key not in OUTPUTS and isinstance(word, str))
    for word in words:
        for path in word, word.rpartition(":")[0] or word:  # A learner is FILE.py:NAME.
            with suppress(OSError):
                if Path(path).samefile(output):
                    raise InputError(f"{output}: this command reads that file; choose another name")


def _outputs(given: Mapping[str, Any]) -> Iterator[str]:
    yield from filter(None, map(given.get, OUTPUTS))
    if folder := given.get("save"):
        from paretomenus.checks.measures import CLAIMS
        from paretomenus.checks.witness import PROTOCOL

        yield from (str(Path(folder, f"{claim}.json")) for claim in (PROTOCOL, *CLAIMS))
