"""The fields of a `spec/` entry that follow from the code: its links, and the scope of its proofs.

`python -m paretomenus_properties.spec_links [PAGE...]` writes them anew.
"""

import inspect
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from textwrap import fill

from paretomenus.statements.registry import reference_functions
from paretomenus.statements.spec import LINK_FIELDS, Entry, entries, spec_folder
from paretomenus.support.files import write_whole
from paretomenus_properties.harness import properties_of
from paretomenus_properties.proving import proofs_of, scope_of

WIDTH = 108
_WRITTEN = re.compile(rf"^- \*\*(?:Proved|{'|'.join(LINK_FIELDS)}):\*\* .+(?:\n  .+)*\n", re.M)
_START_OF_ENTRY = re.compile(r'^(?=<a id="[^"]+"></a>\s+## )', re.M)
_LAST_FIELD = re.compile(r"(?:^- \*\*[\w ]+:\*\* .+(?:\n  .+)*\n)+", re.M)


def code_of(entry: Entry, supporting: bool = True) -> dict[str, list[Callable[..., object]]]:
    """The functions behind each of the `LINK_FIELDS`, in the order in which one reads them."""
    declared = properties_of(entry, supporting)
    parts: tuple[list[Callable[..., object]], ...] = (
        sorted(reference_functions()[entry.id], key=entry.is_elsewhere),
        [each.function for each in declared if each.kind in ("exact", "simulated")],
        [each.function for each in declared if each.kind == "control"],
        [each.function for each in declared if each.kind == "counterexample"],
        [proof.function for proof in proofs_of(entry.id)],
    )
    return {name: [*dict.fromkeys(part)] for name, part in zip(LINK_FIELDS, parts, strict=True)}


def _link(function: Callable[..., object]) -> str:
    path = Path(inspect.getfile(inspect.unwrap(function))).relative_to(spec_folder().parent)
    return f"[`{function.__name__}`](../{path.as_posix()})"


def _fields(entry: Entry) -> str:
    lines = []
    if scope := scope_of(entry.id):
        text = f"- **Proved:** {scope}."
        lines.append(fill(text, WIDTH, subsequent_indent="  ", break_on_hyphens=False))
    for name, functions in code_of(entry).items():
        if functions:
            lines.append(f"- **{name}:** " + ",\n  ".join(map(_link, functions)))
    return "".join(f"{line}\n" for line in lines)


def _renewed(part: str) -> str:
    entry = entries()[part.split('"')[1]]
    part = _WRITTEN.sub("", part)
    end = next(_LAST_FIELD.finditer(part)).end()
    return part[:end] + _fields(entry) + part[end:]


def current_text(page: str) -> str:
    opening, *parts = _START_OF_ENTRY.split((spec_folder() / page).read_text("utf-8"))
    return opening + "".join(map(_renewed, parts))


def write(pages: Iterable[str]) -> None:
    for page in pages:
        write_whole(spec_folder() / page, current_text(page))


if __name__ == "__main__":
    write([Path(page).name for page in sys.argv[1:]] or {e.page for e in entries().values()})
