"""What a check found."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from textwrap import wrap

from paretomenus.checks.on_game import OnGame
from paretomenus.checks.verdicts import Verdict
from paretomenus.checks.witness import PROTOCOL
from paretomenus.support.errors import InputError
from paretomenus.support.files import FilePath, write_whole

WIDTH, MARGIN = 100, 30


@dataclass(frozen=True, repr=False)
class Report:
    name: str
    protocol: Verdict
    claims: Mapping[str, Verdict]
    claimed: Sequence[str] = ()
    games: Sequence[OnGame] = ()
    tree_regrets: Mapping[str, Mapping[int, float]] = field(default_factory=dict)
    """For a tree-form learner: the worst regret per round, by set of deviations and horizon."""
    origin: Mapping[str, str | None] = field(default_factory=dict)
    """How `replay` loads the learner, if it was checked by name."""

    @property
    def ok(self) -> bool:
        """The learner follows the protocol, and no claimed guarantee fails."""
        judged = [self.protocol, *(self.claims[claim] for claim in self.claimed)]
        return all(verdict.verdict != "fails" for verdict in judged)

    def save_witnesses(self, folder: FilePath) -> list[Path]:
        """Write each witness to `folder/CLAIM.json`."""
        paths = []
        for claim, verdict in {PROTOCOL: self.protocol, **self.claims}.items():
            if verdict.witness:
                try:
                    Path(folder).mkdir(parents=True, exist_ok=True)
                except OSError as error:
                    raise InputError(f"{folder}: cannot be made: {error.strerror}") from None
                paths.append(Path(folder, f"{claim}.json"))
                record = {**verdict.witness.as_json(), **self.origin}
                write_whole(paths[-1], json.dumps(record) + "\n")
        return paths

    def as_json(self) -> dict[str, object]:
        return {
            "learner": self.name,
            "ok": self.ok,
            "protocol": self.protocol.as_json(),
            "claims": {claim: verdict.as_json() for claim, verdict in self.claims.items()},
            "games": [game.as_json() for game in self.games],
            "tree_regrets": self.tree_regrets,
        }

    def rows(self) -> Iterator[tuple[str, str, str]]:
        """A topic, a verdict and a sentence."""
        broken = self.protocol.verdict == "fails"
        for claim, found in {PROTOCOL: self.protocol, **({} if broken else self.claims)}.items():
            yield claim, found.verdict, found.reason
            if found.witness:
                yield "", "witness", str(found.witness)
        for deviations, regrets in self.tree_regrets.items():
            course = ", ".join(f"{value:.2g} at T = {h:,}" for h, value in regrets.items())
            yield deviations, "measured", f"worst regret per round: {course}"
        for game in self.games:
            yield from _game_rows(game)

    def lines(self) -> Iterator[str]:
        yield self.name
        for topic, verdict, sentence in self.rows():
            head = f"{topic:<15} {verdict}".ljust(MARGIN - 1) + " "
            yield from wrap(sentence, WIDTH, initial_indent=head, subsequent_indent=" " * MARGIN)

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left;vertical-align:top">{}</td>'.format
        rows = (f"<tr>{''.join(cell(escape(text)) for text in row)}</tr>" for row in self.rows())
        return f"<table><caption>{escape(self.name)}</caption>{''.join(rows)}</table>"


def _game_rows(game: OnGame) -> Iterator[tuple[str, str, str]]:
    nsr, mb, nr = game.outside.values()
    known = "M_MB" if game.mean_based_complete else "the known part of M_MB"
    distance = "" if mb is None else f", {known} by {mb:.2g} (distance)"
    sentence = (
        f"{len(game.profiles)} runs at T = {game.horizon:,} miss M_NSR by up to {nsr:.2g} "
        f"(swap regret){distance} and M_NR by {nr:.2g} (regret)"
    )
    if game.extracted is not None:
        more = f"{game.extracted:.2g} more" if game.extracted else "no more"
        gap = f"{-game.extracted:.2g} less" if game.extracted < 0 else more
        sentence += (
            f"; the best optimizer earns {gap} than its Stackelberg value {game.stackelberg}"
        )
    yield game.name, "menu", sentence
    yield "", "theorem", game.theorem
