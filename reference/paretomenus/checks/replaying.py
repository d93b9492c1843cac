"""Run a saved witness again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from paretomenus.blackbox import inspection
from paretomenus.blackbox.runs import BlackBox, BreachError
from paretomenus.blackbox.workers import Workers
from paretomenus.checks.adapters import ADAPTERS
from paretomenus.checks.witness import PROTOCOL, Replayed, Witness, read_witness
from paretomenus.display.blocks import Block, Text
from paretomenus.support.budget import Budget
from paretomenus.support.errors import InputError
from paretomenus.support.files import FilePath
from paretomenus.trees.spaces import Simplex


@dataclass(frozen=True)
class Replay:
    name: str
    witness: Witness
    replayed: Replayed

    def as_json(self) -> dict[str, object]:
        fails, account, trace = self.replayed
        return {
            "learner": self.name,
            "claim": self.witness.claim,
            "fails": fails,
            "reason": account,
            "trace": trace and trace.as_json(),
        }

    def describe(self) -> Iterator[Block]:
        fails, account, trace = self.replayed
        yield Text(f"The witness is {self.witness}")
        if trace:
            yield from trace.describe("Some of its rounds")
        yield Text(f"{self.name} {'fails' if fails else 'does not fail'}: {account}")


def replay(path: FilePath, name: str | None = None) -> Replay:
    """The witness in a file, on the learner that the file names, or on another."""
    witness, record = read_witness(path)
    if not isinstance(chosen := name or record.get("learner"), str):
        raise InputError(f"{path}: it names no learner; add FILE.py:NAME to the command")
    if (adapter := record.get("adapter")) not in (None, *ADAPTERS):
        raise InputError(f'{path}: "adapter" must be null, {" or ".join(ADAPTERS)}')
    learner, script = BlackBox(chosen, ADAPTERS.get(adapter or "")), witness.script
    # Another learner may be a bandit where the first was not.
    is_agnostic = isinstance(script.setting.space, Simplex) and not script.setting.game
    named = None if name and is_agnostic else script.setting.feedback
    with Workers((), Budget(), jobs=1) as workers:
        try:
            # A learner that cannot be loaded is bad input, and no failure.
            look = partial(inspection.kind, learner, named, script.setting.space.size)
            kind = workers.call(look, "starting")
            if {kind, script.setting.feedback} == {"full", "bandit"}:
                setting = replace(script.setting, feedback=kind)
                witness = replace(witness, script=replace(script, setting=setting))
            replayed = workers.call(partial(witness.replay, learner), "replaying")
        except BreachError as breach:
            replayed = Replayed(True, breach.message)
    broke_protocol = replayed.fails and not replayed.trace and witness.claim != PROTOCOL
    if broke_protocol and isinstance(record.get("game"), list):
        raise InputError(
            f"{path}: it holds the learner's payoffs and no more of the game, which may be why "
            f"{chosen} did not run ({replayed.account}); run `check --save` again"
        )
    return Replay(chosen, witness, replayed)
