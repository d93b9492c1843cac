"""A description as LaTeX, for \\input. Names stay text, and numbers stay exact.

Pictures are left out: `save_figure` writes them as PDF.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from paretomenus.display.blocks import (
    COMMAND,
    POWER,
    SYMBOL,
    Block,
    Code,
    Mixture,
    Name,
    Picture,
    Table,
    Text,
    WeightedPairs,
    cell_text,
)

LINES_ON_A_PAGE = 20
"""A longer table breaks across pages, and needs the longtable package."""
LETTERS_IN_A_LINE = 35
"""About so many fit in a column that wraps."""
ZEROS_SPELT = 6
"""An integer that ends in more zeros is written with a power of ten."""

TYPESET = re.compile(f"{COMMAND.pattern}|{SYMBOL.pattern}|{POWER.pattern}")
ESCAPES = str.maketrans(
    {sign: rf"\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "-": "-{}",
        "[": "{[}",
        "*": "{*}",
        "−": "$-$",
        "≈": r"$\approx$",
        "⊗": r"$\otimes$",
        "⊆": r"$\subseteq$",
        "⁻": "$^-$",
        "→": r"$\to$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "√": r"$\surd$",
        "γ": r"$\gamma$",
        "ε": r"$\varepsilon$",
        "φ": r"$\varphi$",
    }
)


def render(blocks: Iterable[Block]) -> str:
    return "\n".join(f"{_block(block)}\n" for block in blocks if not isinstance(block, Picture))


def _block(block: Text | Code | Table) -> str:
    if isinstance(block, Table):
        return f"{_typeset(block.caption)}:\n\n{_table(block)}" if block.caption else _table(block)
    if isinstance(block, Code):
        return "\n\n".join(rf"\texttt{{{escaped(line)}}}" for line in block.text.splitlines())
    return _typeset(block.text)


def _table(table: Table) -> str:
    is_long = sum(map(_lines, table.rows)) > LINES_ON_A_PAGE
    kind = "longtable" if is_long else "tabular"

    def spell(words: str) -> str:
        return escaped(words) if table.matrix or isinstance(words, Name) else _typeset(words)

    columns = zip(*table.rows or [table.headers], strict=True)
    alignment = ["l" if isinstance(column[0], str) else "r" for column in columns]
    rows = [
        [spell(cell) if isinstance(cell, str) else _cell(cell) for cell in row]
        for row in table.rows
    ]
    for place, cell in enumerate(table.rows[0] if table.rows else ()):
        is_sentence = table.sentences and place == len(alignment) - 1
        if is_sentence or isinstance(cell, WeightedPairs | Mixture):
            alignment[place] = r"p{0.5\linewidth}"
            for row in rows:
                row[place] = rf"\raggedright {row[place]}"
    lines = [r"% This needs \usepackage{longtable}."] if is_long else []
    lines += [
        r"{\linespread{1.3}\selectfont",
        rf"\begin{{{kind}}}{{{''.join(alignment)}}}",
        r"\hline",
    ]
    if table.headers:
        rule = r" \\ \hline\endhead" if is_long else r" \\ \hline"
        lines.append(" & ".join(map(spell, table.headers)) + rule)
    lines += [" & ".join(row) + r" \tabularnewline" for row in rows]
    return "\n".join([*lines, r"\hline", rf"\end{{{kind}}}}}"])


def _lines(row: Sequence[object]) -> int:
    return 1 + max(len(cell_text(cell)) for cell in row) // LETTERS_IN_A_LINE


def _cell(cell: object) -> str:
    if isinstance(cell, WeightedPairs):
        return f"${' + '.join(_term(*term) for term in cell.terms)}$"
    if isinstance(cell, Mixture):
        return ", ".join(f"{escaped(name)}:~${number(weight)}$" for name, weight in cell.terms)
    if isinstance(cell, float):
        digits, _, power = cell_text(cell).partition("e")
        return rf"${digits} \cdot 10^{{{int(power)}}}$" if power else f"${digits}$"
    return f"${number(cell)}$" if isinstance(cell, Fraction) else escaped(cell_text(cell))


def _term(weight: Fraction, row: str, column: str) -> str:
    pair = rf"\mbox{{{escaped(row)}}}{{\otimes}}\mbox{{{escaped(column)}}}"
    return pair if weight == 1 else rf"{number(weight)}\,{pair}"


def _typeset(text: str) -> str:
    pieces, start = [], 0
    for found in TYPESET.finditer(text):
        command, letter, subscript, power = found.groups()
        pieces.append(escaped(text[start : found.start()]))
        if command:
            pieces.append(rf"\texttt{{{escaped(command)}}}")
        else:
            pieces.append(
                f"$T^{{{power}}}$" if power else rf"${letter}_{{\mathrm{{{subscript}}}}}$"
            )
        start = found.end()
    return "".join(pieces) + escaped(text[start:])


def escaped(name: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return printable.translate(ESCAPES)


def number(value: Fraction) -> str:
    sign, top = "-" if value < 0 else "", _integer(abs(value.numerator))
    if value.denominator == 1:
        return sign + top
    return rf"{sign}\frac{{{top}}}{{{_integer(value.denominator)}}}"


def _integer(value: int) -> str:
    digits = str(value).rstrip("0")
    zeros = len(str(value)) - len(digits)
    if zeros <= ZEROS_SPELT:
        return str(value)
    return ("" if digits == "1" else rf"{digits} \cdot ") + f"10^{{{zeros}}}"
