"""Have cvc5 check the proofs' obligations again: the figures in docs/measurements.md.

    paretomenus verify --smt obligations
    python benchmarks/second_solver.py obligations

It lists each obligation that cvc5 does not answer `unsat`. The exit status is 1 if cvc5 satisfies
one, which would contradict z3, and 3 if it leaves one undecided.
"""

import os
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

import click
import cvc5

STRATEGIES = {
    "QF_NRA": [
        {"nl-cov": "true", "nl-ext": "none"},
        {},
        {"nl-cov": "false", "nl-ext-tplanes": "true"},
        {"decision": "justification", "simplification": "none"},
    ],
    "UFLRA": [{"enum-inst": "true"}, {"finite-model-find": "true"}],
}
"""cvc5's options for each logic. They are tried in turn."""


def answer(logic: str, obligation: str, options: dict[str, str], seconds: float) -> str:
    """cvc5 can overrun its own limit by minutes, so the system ends this process instead."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    solver = cvc5.Solver(cvc5.TermManager())
    for name, value in options.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver)
    text = f"(set-logic {logic})\n{obligation}"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "obligation")
    while not (command := parser.nextCommand()).isNull():
        if complaint := command.invoke(solver, parser.getSymbolManager()):
            raise click.ClickException(complaint)
    result = solver.checkSat()
    signal.setitimer(signal.ITIMER_PROF, 0)
    return "unsat" if result.isUnsat() else "sat" if result.isSat() else "undecided"


class Checker:
    """It asks cvc5 in a worker process. An obligation that proofs share is checked once."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.worker = seconds, ProcessPoolExecutor(1)
        self.known: dict[str, str] = {}

    def attempt(self, logic: str, obligation: str, options: dict[str, str]) -> str:
        try:
            return self.worker.submit(answer, logic, obligation, options, self.seconds).result()
        except BrokenProcessPool:
            self.worker.shutdown()
            self.worker = ProcessPoolExecutor(1)
            return "undecided"

    def answers(self, script: str) -> Iterator[str]:
        """One for each `check-sat`."""
        opening, *blocks = script.split("(push 1)\n")
        logic = opening.removeprefix("(set-logic ").removesuffix(")\n")
        for block in blocks:
            if (text := block.partition("(check-sat)")[0]) not in self.known:
                tries = (self.attempt(logic, text, options) for options in STRATEGIES[logic])
                self.known[text] = next((t for t in tries if t != "undecided"), "undecided")
            yield self.known[text]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seconds", default=1.0, show_default=True, help="Processor time for an attempt.")
def main(folder: Path, seconds: float) -> None:
    if not (files := sorted(folder.glob("*.smt2"))):
        raise click.UsageError(f"{folder} has no .smt2 file")
    checker = Checker(seconds)
    for file in files:
        for number, verdict in enumerate(checker.answers(file.read_text("utf-8")), start=1):
            if verdict != "unsat":
                click.echo(f"{file.name}, obligation {number}: {verdict}")
    checker.worker.shutdown()
    tally = Counter(checker.known.values())
    counts = ", ".join(f"{tally[verdict]:,} {verdict}" for verdict in ("unsat", "sat", "undecided"))
    click.echo(f"cvc5 {cvc5.__version__}, {tally.total():,} distinct obligations: {counts}")
    click.echo(f"{len(files)} files, {sum(os.times()[:4]):.0f} processor seconds")
    sys.exit(1 if tally["sat"] else 3 if tally["undecided"] else 0)


if __name__ == "__main__":
    main()
