"""The record of one run of the suite: JSON to keep, and a table to read."""

import json
import platform
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import get_args

from tabulate import tabulate

from paretomenus.display.blocks import Block, Note, Table, Text
from paretomenus.formats.json_text import stamp
from paretomenus.statements.spec import entries, plain
from paretomenus.support.files import make_folder, write_whole
from paretomenus.support.revision import revision
from paretomenus_properties.verification import Evidence, Result, Status

JSON_NAME, TABLE_NAME = "verification.json", "verification.md"
LIBRARIES = "hypothesis", "z3-solver", "python-flint", "numpy"
"""A run repeats exactly only with the same versions of these."""
CAVEATS = {
    "assumes": "Assumes",
    "narrowed": "Narrowed",
    "as_printed": "As printed",
    "not_computed": "Not computed",
}
"""The fields of `spec/` that qualify a result, by their keys in the record."""
LABELS = (
    "`proved` holds within the scope given and no further."
    " `exact` and `simulated` are tests on examples. `repaired` means that the"
    " statement as printed has a counterexample, by a finding that the authors have not"
    " confirmed; the evidence is then for the corrected statement. `narrowed` means checked"
    " under an added assumption or one reading, and the printed form is not shown false."
    " `cited` is not checked."
)
GLOSSARY = (
    "The *standing assumptions* are that the learner has one best pair of actions, and no action"
    " that is a best response but never the only one. The *errata* are the software's"
    " `spec/errata.md` and `spec/lecture-errata.md`."
)


@dataclass(frozen=True)
class Record:
    seed: int
    examples: int
    results: Sequence[Result]

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        """Only a statement that passes counts as evidence. "undecided" is listed if any is."""
        statuses = Counter(result.status for result in self.results)
        evidence = Counter(result.evidence for result in self.results if not result.failure)
        listed = [each for each in get_args(Status) if statuses[each] or each != "undecided"]
        return {
            "status": {status: statuses[status] for status in listed},
            "evidence": {kind: evidence[kind] for kind in get_args(Evidence)},
        }

    @property
    def summary(self) -> str:
        statuses, evidence = (
            ", ".join(f"{count} {name}" for name, count in tally.items())
            for tally in self.counts.values()
        )
        checked = f"{len(self.results)} checked with seed {self.seed}"
        return f"{checked}: {statuses}.\nEvidence: {evidence}."

    def describe(self) -> Iterator[Block]:
        """A table for a paper, in which no label stands without its meaning or its scope."""
        rows = [(r.id, r.status, r.evidence or "", r.scope or "") for r in self.results]
        yield Table(["statement", "status", "evidence", "proved for"], rows, sentences=True)
        yield Text(" ".join(self.summary.splitlines()))
        yield Note(LABELS)

    def as_json(self) -> dict[str, object]:
        software = {name: version(name) for name in ("paretomenus", *LIBRARIES)}
        return {
            **stamp("verification"),
            "software": {**software, "python": platform.python_version()},
            "revision": revision(),
            "seed": self.seed,
            "examples": self.examples,
            "complete": len(self.results) == len(entries()),
            "counts": self.counts,
            "statements": [asdict(result) | _caveats(result) for result in self.results],
        }

    def as_markdown(self) -> str:
        headers = "statement", "says", "status", "evidence", "examples", "cases met", "proved for"
        table = tabulate(map(_row, self.results), headers, "github", disable_numparse=True)
        failures = (f"## {r.headline}\n\n```\n{r.failure}\n```" for r in self.results if r.failure)
        parts = (
            f"# Verification by paretomenus {version('paretomenus')}",
            f"This run, of revision {revision() or 'unknown'}, covers {len(self.results)} of the"
            f" {len(entries())} statements, with `--seed {self.seed} --examples {self.examples}`.",
            self.summary,
            LABELS,
            table,
            GLOSSARY,
            *failures,
            *self._bounds_section(),
            *self._caveat_sections(),
        )
        return "\n\n".join(parts) + "\n"

    def _bounds_section(self) -> Iterator[str]:
        rows = [
            (r.id, _cell(b.quantity), b.value, b.bound, b.largest, ", ".join(map(str, b.horizons)))
            for r in self.results
            for b in r.bounds
        ]
        if rows:
            yield "## Simulated bounds"
            yield (
                "An example counts only if its bounds are below the largest possible values. Each"
                " row is the counted example whose bound came nearest to that value."
            )
            headers = "statement", "quantity", "value", "bound", "largest possible", "horizons"
            yield tabulate(rows, headers, "github", floatfmt=".3g", disable_numparse=[5])

    def _caveat_sections(self) -> Iterator[str]:
        for key, heading in CAVEATS.items():
            if items := [f"- {r.id}: {text}" for r in self.results if (text := _caveats(r)[key])]:
                yield f"## {heading}\n\n" + "\n".join(items)

    def save(self, folder: Path) -> None:
        """Each file is replaced whole or not at all."""
        text, table = json.dumps(self.as_json(), indent=2, ensure_ascii=False), self.as_markdown()
        make_folder(folder)
        write_whole(folder / JSON_NAME, text + "\n")
        write_whole(folder / TABLE_NAME, table)


def _caveats(result: Result) -> dict[str, str | None]:
    """A statement that needs no remark on its printed form has none."""
    fields = entries()[result.id].fields
    texts = {key: plain(fields.get(name, "")) for key, name in CAVEATS.items()}
    return {key: None if text in ("", "holds.") else text for key, text in texts.items()}


def _row(result: Result) -> list[str]:
    title = plain(entries()[result.id].title)
    cases = "; ".join(f"{case}: {count}" for case, count in result.cases.items())
    status = result.status + (f" (erratum: {result.erratum})" if result.erratum else "")
    examples = result.examples if result.evidence else None
    cells = result.id, title, status, result.evidence, examples, cases, result.scope
    return list(map(_cell, cells))


def _cell(value: object) -> str:
    return str("" if value is None else value).replace("|", r"\|")
