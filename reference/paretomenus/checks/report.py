"""What a check found."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import paretomenus as pm
from paretomenus.checks.bound_search import BoundFinding
from paretomenus.checks.measures import CLAIMS, NO_REGRET
from paretomenus.checks.on_game import OnGame
from paretomenus.checks.verdicts import Outcome
from paretomenus.checks.witness import PROTOCOL, Witness
from paretomenus.display import terminal
from paretomenus.display.blocks import Block, Code, Name, Picture, Status, Table, Text
from paretomenus.exact.spelling import at_most
from paretomenus.support.files import FilePath, make_folder, write_whole
from paretomenus.support.notebook import Displayed

FOLDER = "witnesses"


class Point(NamedTuple):
    """The worst excess found at one horizon."""

    horizon: int
    excess: float
    error: float
    bound: float | None
    """The declared bound per round, in the same units."""


@dataclass(frozen=True)
class Verdict:
    """`passes`, `fails` or `inconclusive`, and why."""

    verdict: Outcome
    reason: str
    witness: Witness | None = None
    curve: Sequence[Point] = ()
    bound: BoundFinding | None = None

    def as_json(self) -> dict[str, object]:
        trace = self.witness and self.witness.trace
        return {
            "verdict": self.verdict,
            "reason": self.reason,
            "horizons": [point.horizon for point in self.curve],
            "excess": [point.excess for point in self.curve],
            "errors": [point.error for point in self.curve],
            "bound": self.bound and self.bound.as_json(),
            "witness": self.witness and self.witness.as_json(),
            "trace": trace and trace.as_json(),
        }


@dataclass(frozen=True, repr=False)
class Report(Displayed):
    """What `check_learner` found. It prints, and shows in a notebook.

    >>> report = pm.check_learner(pm.learners.FollowTheLeader, horizon=256, jobs=1)
    >>> report.protocol.verdict
    'passes'
    """

    name: str
    protocol: Verdict
    claims: Mapping[str, Verdict]
    claimed: Sequence[str] = ()
    games: Sequence[OnGame] = ()
    setting: str = ""
    """Where the learner was taken to play, and what it was shown."""
    origin: Mapping[str, str | None] = field(default_factory=dict)
    """How `replay` loads the learner, if it was checked by name."""
    command: Sequence[str] = ()
    """The words of the command that made this report, if one did."""
    folder: str | None = None
    """Where that command saved the witnesses."""
    seed: int | None = None

    @property
    def outcome(self) -> Outcome:
        """The worst verdict on the protocol and the claimed guarantees."""
        judged = {self.protocol.verdict, *(self.claims[claim].verdict for claim in self.claimed)}
        if "fails" in judged:
            return "fails"
        return "inconclusive" if "inconclusive" in judged else "passes"

    @property
    def ok(self) -> bool:
        """The protocol and every claimed guarantee pass. An undecided claim is not ok."""
        return self.outcome == "passes"

    @property
    def tree_regrets(self) -> dict[str, dict[int, float]]:
        """For a learner on a tree: the worst regret per round, by set of deviations and horizon."""
        if "no-trigger-regret" not in self.claims:
            return {}
        return {
            str(CLAIMS[claim].deviations): {point.horizon: point.excess for point in found.curve}
            for claim, found in self.claims.items()
        }

    def save_witnesses(self, folder: FilePath) -> list[Path]:
        """Write each witness to `folder/CLAIM.json`."""
        paths = []
        for claim, verdict in {PROTOCOL: self.protocol, **self.claims}.items():
            if verdict.witness:
                make_folder(folder)
                paths.append(Path(folder, f"{claim}.json"))
                record = {**verdict.witness.as_json(), **self.origin}
                write_whole(paths[-1], json.dumps(record) + "\n")
        return paths

    def replay_command(self, claim: str) -> str:
        """What to type to see this claim's witness again."""
        replay = ["paretomenus", "replay", str(Path(self.folder or FOLDER, f"{claim}.json"))]
        if self.folder:
            return shlex.join(replay)
        if self.command:
            return f"{shlex.join([*self.command, '--save', FOLDER])}; {shlex.join(replay)}"
        named = [] if self.origin else [f"FILE.py:{self.name}"]
        return f'{shlex.join([*replay, *named])}  # After report.save_witnesses("{FOLDER}").'

    @property
    def traced(self) -> str | None:
        """The failure that is shown in full: the first that was claimed, or else a weakest one."""
        failures = {PROTOCOL: self.protocol, **self.claims}
        return next((c for c in (PROTOCOL, *self.claimed, NO_REGRET) if failures[c].witness), None)

    def as_json(self) -> dict[str, object]:
        return {
            "learner": self.name,
            "setting": self.setting,
            "ok": self.ok,
            "protocol": self.protocol.as_json(),
            "claims": {claim: verdict.as_json() for claim, verdict in self.claims.items()},
            "games": [game.as_json() for game in self.games],
            "tree_regrets": self.tree_regrets,
        }

    def describe(self) -> Iterator[Block]:
        """The verdicts; then the failure that is traced; then the play on each game."""
        yield from self.describe_verdicts()
        if claim := self.traced:
            yield from self.describe_witness(claim)
        yield from self.describe_games()

    def describe_verdicts(self) -> Iterator[Block]:
        yield Table([], list(self._verdict_rows()), sentences=True)
        if any(found.curve for found in self.claims.values()):
            caption = "A guarantee needs its curve to fall towards 0."
            yield Picture(lambda: pm.plot_check(self), caption)

    def describe_witness(self, claim: str) -> Iterator[Block]:
        if witness := self.verdicts[claim].witness:
            if witness.trace:
                yield from witness.trace.describe(f"The witness against {claim}")
            yield from (Text("To replay it:"), Code(self.replay_command(claim)))

    def describe_games(self) -> Iterator[Block]:
        if self.games:
            yield Table(
                [], [row for game in self.games for row in _game_rows(game)], sentences=True
            )

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """Those on the protocol and the claims. With a broken protocol, the claims add nothing."""
        return {
            PROTOCOL: self.protocol,
            **({} if self.protocol.verdict == "fails" else self.claims),
        }

    def _verdict_rows(self) -> Iterator[tuple[str, str, str]]:
        for claim, found in self.verdicts.items():
            yield claim, Status(found.verdict), found.reason
            if found.bound:
                yield "", "bound", str(found.bound)
            if found.witness:
                yield "", "witness", str(found.witness)

    def __repr__(self) -> str:
        return f"{self.name}\n{terminal.render(self.describe())}"


def _game_rows(game: OnGame) -> Iterator[tuple[str, str, str]]:
    nsr, mb, nr = (None if far is None else at_most(far) for far in game.outside.values())
    known = "M_MB" if game.mean_based_complete else "the known part of M_MB"
    distance = "" if mb is None else f", and its play stayed within {mb} of {known}"
    sentence = (
        f"against the optimizers found at T = {game.horizon:,}, its swap regret per "
        f"round was at most {nsr} and its regret at most {nr}{distance}"
    )
    if game.extracted is not None:
        more = f"{game.extracted:.2g} more" if game.extracted else "no more"
        gap = f"{-game.extracted:.2g} less" if game.extracted < 0 else more
        sentence += (
            f"; the best optimizer found earns {gap} than its Stackelberg value {game.stackelberg}"
        )
    yield Name(game.name), "menu", sentence
    yield "", "theorem", game.theorem
