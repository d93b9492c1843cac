"""A description as HTML: a piece for a notebook, or a page of sections.

All text is escaped. Pictures are embedded, so that a page needs no other file and no network.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, TypeAlias

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from paretomenus.display import latex
from paretomenus.display.blocks import (
    COMMAND,
    DIGITS,
    POWER,
    SYMBOL,
    Block,
    Table,
    cell_text,
    speller,
)
from paretomenus.exact.spelling import decimal_text
from paretomenus.support.files import PAGE_ENDINGS, FilePath, require_writable, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Section: TypeAlias = tuple[str, Sequence[Block]]

SIGNS = {"passes": "✓", "fails": "✗", "inconclusive": "?"}


class Number(str):
    """A cell whose number has been spelt."""


def render(blocks: Iterable[Block]) -> str:
    """A notebook has a theme of its own, so here figures do not follow the system's."""
    return _templates().get_template("blocks.html").render(blocks=blocks, is_page=False)


def write_page(path: FilePath, title: str, sections: Iterable[Section]) -> None:
    require_writable(path, PAGE_ENDINGS)
    template, listed = _templates().get_template("page.html"), list(sections)
    page = template.render(
        title=title, sections=listed, version=version("paretomenus"), is_page=True
    )
    write_whole(path, page)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("paretomenus.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["SIGNS"] = SIGNS
    environment.filters.update(
        cells=_cells, typeset=_typeset, images=_images, latex=latex.render, anchor=_anchor
    )
    environment.tests["block"] = lambda block, kind: type(block).__name__ == kind
    return environment


def _images(figure: "Figure", with_dark: bool) -> object:
    from paretomenus.display.images import images_of

    return images_of(figure, with_dark)


def _anchor(heading: str) -> str:
    return "-".join(re.findall(r"\w+", heading.lower()))


def _cells(table: Table) -> list[list[object]]:
    spell = speller(cell for row in table.rows for cell in row)

    def shown(cell: object) -> object:
        if isinstance(cell, Fraction):
            text = decimal_text(cell, DIGITS) if table.decimals else spell(cell)
            return Number(text.replace("-", "−"))
        return Number(cell_text(cell).replace("-", "−")) if isinstance(cell, float) else cell

    return [list(map(shown, row)) for row in table.rows]


def _typeset(cell: object) -> Markup:
    """A command is left as it must be typed."""
    pieces = COMMAND.split(str(escape(str(cell))))
    pieces[1::2] = (f"<code>{command}</code>" for command in pieces[1::2])
    pieces[::2] = map(_with_symbols, pieces[::2])
    return Markup("".join(pieces))


def _with_symbols(prose: str) -> str:
    prose = SYMBOL.sub(r"<i>\1</i><sub>\2</sub>", prose)
    return POWER.sub(lambda power: f"<i>T</i><sup>{power[1].replace('-', '−')}</sup>", prose)
