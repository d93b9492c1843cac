"""The one style of every figure, and saving. Nothing here touches pyplot or needs a screen."""

from io import BytesIO
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from paretomenus.support.errors import InputError
from paretomenus.support.files import FilePath, require_writable, write_whole

BLUE, ORANGE, GREEN, PURPLE, RED, SKY = COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
)
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""
INK, GREY = "#222222", "#777777"

UNDATED: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
"""The formats, each with the metadata that makes the same figure give the same bytes."""


class Picture(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        return figure_bytes(self, "png", dpi=110)


def new_figure(panels: int = 1, width: float = 5.4, height: float = 4.0) -> Figure:
    """Styled panels side by side, in `figure.axes`. The size is each panel's, in inches."""
    figure = Picture((panels * width, height), layout="constrained", facecolor="white")
    for axes in figure.subplots(1, panels, squeeze=False).flat:
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[:].set_color(GREY)
        axes.tick_params(which="both", color=GREY, labelsize=9)
    return figure


def require_figure_path(path: FilePath) -> None:
    """Refuse now what `save_figure` would refuse after the work is done."""
    if _kind(path) not in UNDATED:
        raise InputError(f"{path}: expected a name ending in .png, .svg or .pdf")
    require_writable(path)


def save_figure(figure: Figure, path: FilePath) -> None:
    """Write a .png, .svg or .pdf file, whole or not at all."""
    require_figure_path(path)
    write_whole(path, figure_bytes(figure, _kind(path)))


def figure_bytes(figure: Figure, kind: str, dpi: int = 200) -> bytes:
    content = BytesIO()
    # Journals refuse the default Type 3 fonts.
    with matplotlib.rc_context({"pdf.fonttype": 42, "svg.hashsalt": "paretomenus"}):
        figure.savefig(content, format=kind, dpi=dpi, metadata=UNDATED[kind])
    return content.getvalue()


def _kind(path: FilePath) -> str:
    return Path(path).suffix.lower().removeprefix(".")
