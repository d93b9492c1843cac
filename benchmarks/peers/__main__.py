"""Print the table of `docs/performance.md`. It needs Linux or macOS, `lrs` and `.[peers]`."""

import os
import secrets
from importlib import import_module
from random import Random

import click
from benchmarks.peers.race import Race, finish

GROUPS = {
    "vertices": ("polytopes", "vertex_races"),
    "values": ("polytopes", "value_races"),
    "learners": ("learners", "races"),
    "trees": ("trees", "races"),
    "files": ("trees", "file_races"),
}
PATIENCE = 60
"""Seconds for a program's first run. Once a peer has finished, the next get thrice its time."""


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def row(race: Race) -> str:
    ours, patience, finished = finish(race.ours, PATIENCE), float(PATIENCE), []
    assert ours is not None
    for peer in race.peers:
        if theirs := finish(peer, patience):
            if race.agree and not race.agree(ours.answer, theirs.answer):
                raise click.ClickException(f"{race.work}: {peer.name} gives another answer")
            finished.append((theirs.seconds, peer.name))
            patience = min(patience, 1 + 3 * theirs.seconds)
    seconds, name = min(finished, default=(PATIENCE, "none finished"))
    cells = race.work, duration(ours.seconds), f"{name}, {duration(seconds)}"
    return f"| {' | '.join(cells)} | {seconds / ours.seconds:.1f}× | {race.goal}× |"


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--seed", type=int, help="By default the inputs are fresh.")
def main(groups: tuple[str, ...], seed: int | None) -> None:
    """Run us and the peers on one core each, check that the answers agree, and print ratios."""
    for threads in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
        os.environ[threads] = "1"
    seed = secrets.randbelow(10**6) if seed is None else seed
    click.echo(f"Seed {seed}\n\n| Work | paretomenus | Fastest peer | Ratio | Goal |")
    click.echo("|---|--:|--:|--:|--:|")
    for group in groups or GROUPS:
        module, function = GROUPS[group]
        for race in getattr(import_module(f"benchmarks.peers.{module}"), function)(Random(seed)):
            click.echo(row(race))


main()
