"""A page is a list of sections, and a section a list of blocks. Only the templates hold HTML.

All text is escaped. Figures are embedded, so that a page needs no other file and no network.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from paretomenus.reports.labels import short
from paretomenus.support.errors import InputError
from paretomenus.support.files import FilePath, require_writable, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Note:
    """A caveat, or what was left out."""

    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its heading. A grid holds a matrix, and users' names."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""
    grid: bool = False


@dataclass(frozen=True)
class Image:
    figure: "Figure"
    caption: str = ""

    @property
    def source(self) -> str:
        from paretomenus.reports.figures import figure_bytes

        return f"data:image/svg+xml;base64,{b64encode(figure_bytes(self.figure, 'svg')).decode()}"


Block: TypeAlias = Text | Note | Code | Table | Image
Section: TypeAlias = tuple[str, Sequence[Block]]


def unless_refused(what: str, blocks: Callable[[], Iterable[Block]]) -> list[Block]:
    """The blocks, or a note of why the library refuses to compute them."""
    try:
        return list(blocks())
    except InputError as error:
        return [Note(f"Left out: {what}. The reason: {error}.")]


def fragment(blocks: Iterable[Block]) -> str:
    return _templates().get_template("blocks.html").render(blocks=blocks)


def write_page(path: FilePath, title: str, sections: Iterable[Section]) -> None:
    require_page_path(path)
    template = _templates().get_template("page.html")
    write_whole(
        path, template.render(title=title, sections=sections, version=version("paretomenus"))
    )


def require_page_path(path: FilePath) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: expected a name ending in .html")
    require_writable(path)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("paretomenus.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(spelt=_spelt, typeset=_typeset)
    environment.tests["block"] = lambda block, kind: type(block).__name__ == kind
    return environment


def _spelt(cell: object) -> str:
    if isinstance(cell, Fraction):
        return short(cell)
    return f"{cell:.4g}".replace("-", "−") if isinstance(cell, float) else str(cell)


def _typeset(cell: object) -> Markup:
    """The paper's symbols, such as M_NSR, get their subscripts, and a `command` its font."""
    text = re.sub(r"`([\w -]+)`", r"<code>\1</code>", str(escape(_spelt(cell))))
    return Markup(re.sub(r"\b([MUVu])_(NSR|NR|MB|ZS|L|O)\b", r"<i>\1</i><sub>\2</sub>", text))
