"""The `paretomenus` command."""

import io
import sys
from typing import Any

import click

from paretomenus.cli.overwriting import sparing_inputs
from paretomenus.support.discovery import import_submodules
from paretomenus.support.errors import ParetoMenusError


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Turns each expected failure into one message and exit status 2."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        sys.set_int_max_str_digits(0)  # Exact answers can be long; the readers limit their input.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ParetoMenusError as error:
            raise BadInput(str(error)) from None


@click.group(
    "paretomenus",
    cls=Commands,
    commands=[
        sparing_inputs(each.command) for each in import_submodules("paretomenus.cli.commands")
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="paretomenus")
def main() -> None:
    """Check the theorems of learning in games, and apply them to your games and learners.

    Start with `paretomenus verify`. Exit status: 0 done; 1 a statement or a claimed guarantee
    fails; 2 bad input.
    """
