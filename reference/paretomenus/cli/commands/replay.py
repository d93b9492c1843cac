"""`paretomenus replay`."""

import click

from paretomenus.cli.output import json_option, print_json
from paretomenus.support.errors import InputError


@click.command("replay")
@click.argument("path", metavar="WITNESS")
@click.argument("name", metavar="[FILE.py:NAME]", required=False)
@json_option
def command(path: str, name: str | None, as_json: bool) -> None:
    """Run a witness that `check --save` wrote.

    This loads and runs the learner that the witness names, unless you name another. The exit
    status is 1 if the failure is still there.
    """
    from paretomenus.checks.adapters import ADAPTERS
    from paretomenus.checks.guard import output_aside
    from paretomenus.checks.loading import Named
    from paretomenus.checks.witness import read_witness

    witness, record = read_witness(path)
    name = name or record.get("learner")
    if not isinstance(name, str):
        raise InputError(f"{path}: it names no learner; add FILE.py:NAME to the command")
    if (adapter := record.get("adapter")) not in (None, *ADAPTERS):
        raise InputError(f'{path}: "adapter" must be null, {" or ".join(ADAPTERS)}')
    learner = Named(name, adapter)
    with output_aside():
        learner.load()  # A name that is not found is bad input, and no failure of the learner.
        fails, account = witness.replay(learner)
    if as_json:
        print_json({"learner": name, "claim": witness.claim, "fails": fails, "reason": account})
    else:
        click.echo(f"{witness}\n{name} {'fails' if fails else 'does not fail'}: {account}")
    raise SystemExit(int(fails))
