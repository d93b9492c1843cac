"""`paretomenus show`."""

import inspect
from collections.abc import Callable

import click

from paretomenus.cli.output import json_flag, print_json, show
from paretomenus.display.blocks import Table


@click.command("show")
@click.argument("name", metavar="[ID]", required=False)
@click.option("--supporting", is_flag=True, help="Also print the checks of code that it rests on.")
@json_flag
def command(name: str | None, supporting: bool, as_json: bool) -> None:
    """Print a statement with its function, property and proof.

    With no ID, list the statements.
    """
    from paretomenus.statements.spec import entries, plain

    if name is not None:
        _show_one(name, supporting, as_json)
    else:
        listed = [{"id": e.id, "title": plain(e.title)} for e in entries().values()]
        show([Table([], [list(each.values()) for each in listed])], {"statements": listed}, as_json)


def _show_one(name: str, supporting: bool, as_json: bool) -> None:
    from paretomenus.statements.spec import LINK_FIELDS, find, plain
    from paretomenus_properties.proving import scope_of
    from paretomenus_properties.spec_links import code_of

    [entry] = find([name])
    source = f"{entry.label} of “{entry.work}”"
    fields = {key: plain(value) for key, value in entry.fields.items() if key not in LINK_FIELDS}
    functions, *tests, proofs = (
        [*map(_listing, part)] for part in code_of(entry, supporting).values()
    )
    checks = [listing for part in tests for listing in part]
    if as_json:
        stated = {"id": entry.id, "title": plain(entry.title), "statement": plain(entry.text)}
        code = {"function": "\n\n".join(functions), "property": "\n\n".join(checks)}
        proved = {"proof": "\n\n".join(proofs) or None, "scope": scope_of(entry.id)}
        print_json({**stated, "source": source, "notes": fields, **code, **proved})
        return
    click.echo(f"{entry.id}: {plain(entry.title)}\nSource: {source}; spec/{entry.page}\n")
    click.echo(click.wrap_text(plain(entry.text), preserve_paragraphs=True) + "\n")
    for key, value in fields.items():
        click.echo(click.wrap_text(f"{key}: {value}", subsequent_indent="  "))
    click.echo("\n" + "\n\n".join([*functions, *checks, *proofs]))


def _listing(function: Callable[..., object]) -> str:
    return f"# {function.__module__}\n{inspect.getsource(function).rstrip()}"
