"""Printing: one JSON object for a program, or a short table for a person."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

import click

import paretomenus as pm
from paretomenus.display import latex, terminal
from paretomenus.display.blocks import Block, Code, Note, Picture

OPENING = "paretomenus.opening"
"""Where the running command keeps the line that opens its answer."""

AS_LATEX = "paretomenus.latex"
"""Where it keeps whether `--latex` was given."""


json_flag = click.option(
    "--json", "as_json", is_flag=True, is_eager=True, help="Print one JSON object."
)
"""For a command that prints no description, and so has no `--latex`."""


def json_option(command: Callable[..., None]) -> Callable[..., None]:
    """Pass the command `as_json`. With it comes `--latex`, which `show` obeys."""
    latex_flag = click.option(
        "--latex",
        is_flag=True,
        expose_value=False,
        callback=_note_latex,
        help="Print the sentences and tables as LaTeX, with exact fractions.",
    )
    return json_flag(latex_flag(command))


def _note_latex(context: click.Context, _: click.Parameter, is_given: bool) -> None:
    if is_given and context.params["as_json"] is True:
        raise click.UsageError("Give just one of --json and --latex.")
    context.meta[AS_LATEX] = is_given


def wants_latex() -> bool:
    return bool(click.get_current_context().meta.get(AS_LATEX))


def open_with(line: str) -> None:
    """Put the line before the description that is shown next. A refusal still prints nothing."""
    click.get_current_context().meta[OPENING] = [Code(line)]


def print_json(record: Mapping[str, object]) -> None:
    """Fractions come out as strings such as "-1/6", and floats as numbers."""
    click.echo(json.dumps(record, default=_exact_text, allow_nan=False))


def _exact_text(value: object) -> str:
    if not isinstance(value, Fraction):
        raise TypeError(f"{type(value).__name__} has no JSON form")
    return str(value)


def show(
    description: Iterable[Block],
    record: Mapping[str, object] | Iterable[str] = (),
    as_json: bool = False,
    plot: str | None = None,
    notes: Sequence[str] | None = None,
) -> None:
    """Print a result's description, or for `--json` its record. `--plot` saves its picture.

    A long record may come as pieces of JSON text. Notes follow the description, and in a record
    of keys they stand under "notes".
    """
    blocks = [*description, *map(Note, notes or ())] if plot or not as_json else []
    if plot:
        picture = next(block for block in blocks if isinstance(block, Picture))
        pm.save_figure(picture.draw(), plot)
    if wants_latex():
        click.echo(latex.render(blocks), nl=False)
    elif not as_json:
        opening = click.get_current_context().meta.pop(OPENING, [])
        click.echo(terminal.render([*opening, *blocks]))
    elif isinstance(record, Mapping):
        print_json(record if notes is None else {**record, "notes": notes})
    else:
        sys.stdout.writelines(record)
