"""The statements as `spec/` gives them, in its order.

An entry opens with `<a id="lem-3.7"></a>` and a heading, and ends with a list of named fields.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from paretomenus.support.errors import InputError

PAPER = "Pareto-Optimal Algorithms for Learning in Games"
LECTURE = "Learning Stronger Notions of Equilibrium"
PROJECT = "paretomenus"
"""The work that the results past the sources belong to."""
WORKS = (PAPER, LECTURE, PROJECT)
LINK_FIELDS = "Function", "Property", "Control", "Counterexample", "Proof"
"""The fields of an entry that list its code."""

Erratum = Literal["false", "edge case", "typo"]

_ENTRY = re.compile(r'^<a id="([^"]+)"></a>\s+## ([^:\n]+): (.+)$', re.MULTILINE)
_FIELD = re.compile(r"^- \*\*([\w ]+):\*\* (.+(?:\n  .+)*)", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    id: str
    page: str
    label: str
    """Its name in the source, such as "Lemma 3.7"."""
    title: str
    text: str
    fields: dict[str, str]

    @property
    def work(self) -> str:
        if self.page.startswith("beyond_"):
            return PROJECT
        return LECTURE if self.page.startswith("lecture_") else PAPER

    @property
    def uses(self) -> list[str]:
        return re.findall(r"#([^)]+)\)", self.fields.get("Uses", ""))

    def is_elsewhere(self, function: Callable[..., object]) -> bool:
        """Whether a function's file is not named as this entry's page is."""
        return f"{function.__module__.rpartition('.')[2]}.md" != self.page

    @property
    def is_cited(self) -> bool:
        """Stated only, because no finite run can check it."""
        return "Cited" in self.fields

    @property
    def is_narrowed(self) -> bool:
        """Checked under an added assumption or one reading; the printed form is not shown false."""
        return "Narrowed" in self.fields

    @property
    def erratum(self) -> Erratum | None:
        """The kind of fault in the statement itself. One in a footnote or a proof has none."""
        text = self.fields.get("Erratum", "")
        return next((kind for kind in get_args(Erratum) if text.startswith(kind)), None)


def spec_folder() -> Path:
    """Inside the package in a wheel, and at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "spec" if (package / "spec").is_dir() else package.parents[1] / "spec"


@cache
def entries() -> dict[str, Entry]:
    """Every statement by its id: the paper's, the lecture's, and then this project's."""
    found, index = [], (spec_folder() / "index.md").read_text(encoding="utf-8")
    for page in dict.fromkeys(re.findall(r"\((\w[\w-]*\.md)\)", index)):
        _, *parts = _ENTRY.split((spec_folder() / page).read_text(encoding="utf-8"))
        for statement_id, label, title, body in zip(*[iter(parts)] * 4, strict=True):
            text = _FIELD.split(body)[0].strip()
            fields = {name: " ".join(value.split()) for name, value in _FIELD.findall(body)}
            found.append(Entry(statement_id, page, label, title, text, fields))
    return {entry.id: entry for entry in sorted(found, key=_place)}


def _place(entry: Entry) -> tuple[int, str, int]:
    """The paper's statements go by their numbers, and the others keep the order of the index."""
    section, number = entry.id.partition("-")[2].split(".") if entry.work == PAPER else ("", "0")
    return WORKS.index(entry.work), section, int(number)


def find(names: Iterable[str]) -> list[Entry]:
    """Entries by id, in any letter case, or by bare number such as "3.7". No names means all."""
    known = {alias: e for e in entries().values() for alias in (e.id, e.id.partition("-")[2])}
    known |= {e.label.split()[-1]: e for e in entries().values() if e.work == PROJECT}
    known = {alias.lower(): entry for alias, entry in known.items()}
    chosen = {}
    for name in names:
        if (entry := known.get(name.lower())) is None:
            close = get_close_matches(name, entries(), n=3)
            hint = f"; did you mean {' or '.join(close)}?" if close else "."
            raise InputError(f"{name}: no such statement{hint} `paretomenus show` lists them")
        chosen[entry.id] = entry
    return list((chosen or entries()).values())


def plain(markdown: str) -> str:
    """Text for a terminal. The mathematics in `spec/` is written to read well without its marks."""
    text = re.sub(r"\[([^\]]+)\]\([^)\s]+\)", r"\1", markdown)
    text = re.sub(r"\\(?:mathrm|text)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\sqrt\{(\w)\}", r"√\1", text)
    text = re.sub(r"\\sqrt\{([^{}]*)\}", r"√(\1)", text)
    text = re.sub(r"([_^])\{(\w+)\}", r"\1\2", text)
    text = text.replace(r"\lbrace ", "{").replace(r"\rbrace", "}").replace(r"\ast", "*")
    return re.sub(r"\$|\*\*|\\", "", text)
