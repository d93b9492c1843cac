"""A game in a table: list the readings that fit, and take one only if no other is plausible."""

import re
from collections.abc import Sequence
from itertools import pairwise, product
from reprlib import repr as abridged

from paretomenus.exact.linear import Matrix, flatten, transpose
from paretomenus.formats.cells import HEADING, halves, is_number, is_word, number_reader
from paretomenus.formats.grid import Grid, Words, settle
from paretomenus.formats.totals import actions, left_out, unnamed_actions
from paretomenus.games.game import Game
from paretomenus.support.errors import InputError

NAMES = {"no-names": (0, 0), "row-names": (0, 1), "column-names": (1, 0), "both-names": (1, 1)}
"""How many rows at the top, and columns on the left, hold names."""
_PAIRS, _TOTALS = ("pairs", "decimals"), ("drop-totals", "keep-totals")
CHOICES = NAMES, _PAIRS, _TOTALS, ("drop-notes",), ("one-table",)


def read_table(grid: Grid, layout: Words, shape: tuple[int, int] | None = None) -> Game:
    """Of pairs, the optimizer gets the first. A `shape` that is known rules out other readings."""
    top, left = _find_names(grid, layout, shape)
    down, across = [row[0] for row in grid.cells], grid.cells[0]
    rows, columns = [*range(top, len(down))], [*range(left, len(across))]
    if _may_be_no_single_table(grid, top, left):
        doubt = "if it holds two tables, split the file; if it lists profiles, pivot it"
        settle(layout, doubt, {"one-table": f"if it is one game of {len(rows)} × {len(columns)}"})
    if shape:  # The layout is the game's, and this second file holds one matrix of its shape.
        layout = [word for word in layout if word != "pairs"]
    rows, columns = _without_totals(grid, rows, columns, layout, shape)
    *first, u = _payoffs(grid, rows, columns, layout)
    sides = (left, down, rows), (top, across, columns)
    names = ([re.sub("^('|# )", "", side[k]) for k in ks] if on else None for on, side, ks in sides)
    return Game(u, first[0] if first else None, *names)


def _without_totals(
    grid: Grid, rows: list[int], columns: list[int], layout: Words, shape: tuple[int, int] | None
) -> tuple[list[int], list[int]]:
    """Unless told to, a second file loses no row for following an empty line."""
    top, left, whole = rows[0], columns[0], (rows, columns)
    down = [row[0] for row in grid.cells]
    lines = range(len(down)) if shape and "drop-totals" not in layout else grid.lines
    kept = (
        actions(rows, down, lines) if left else unnamed_actions(rows, grid.cells, lines),
        actions(columns, grid.cells[0], grid.columns) if top else columns,
    )
    if kept == whole:
        if "drop-totals" in layout and not shape:
            raise InputError("the layout says drop-totals, but no name is like Total; delete them")
        return whole
    if tuple(map(len, kept)) == shape and "keep-totals" not in layout:
        return kept
    rest = left_out(grid, {*rows} - {*kept[0]}, {*columns} - {*kept[1]}, top, left)
    readings = {
        "drop-totals": "{} × {}, without {}".format(*map(len, kept), rest),
        "keep-totals": "all are actions",
    }
    doubt = "it may hold totals or other calculations; if neither reading is right, delete them"
    return kept if settle(layout, doubt, readings) == "drop-totals" else whole


def _find_names(grid: Grid, layout: Words, shape: tuple[int, int] | None) -> tuple[int, int]:
    readings = {}
    for word, (top, left) in NAMES.items():
        down, across = [row[0] for row in grid.cells[top:]], grid.cells[0][left:]
        if word in layout and not (shape or (down and across)):
            raise InputError(f"the layout says {word}, which leaves no payoffs")
        if down and across and (word in layout or _is_plausible(grid, top, left)):
            if (len(down), len(across)) == shape:
                return top, left
            rows = f", rows {abridged(down)}" if left else ""
            columns = f", columns {abridged(across)}" if top else ""
            readings[word] = f"{len(down)} × {len(across)}{rows}{columns}"
    if not readings:  # A cell is damaged. Reading it as a payoff will say which.
        edges = grid.cells[0], [row[0] for row in grid.cells]
        top, left = (
            grid.are_names(a) and grid.are_names(a[1:], 1) and len(b) > 1
            for a, b in (edges, edges[::-1])
        )
        return top, left
    if len(readings) == 1:
        return NAMES[readings.popitem()[0]]
    return NAMES[settle(layout, "the first row or column may hold names or payoffs", readings)]


def _is_plausible(grid: Grid, top: int, left: int) -> bool:
    """Words are names. Numbers may be, if the corner says so or they read like a list of prices."""
    corner, columns = grid.cells[0][0], transpose(grid.cells)
    words = [*filter(is_word, [*grid.cells[0][1:], *columns[0][1:]])]
    is_odd = corner.islower() and len(words) > 1 and all(word[0].isupper() for word in words)
    is_heading = is_odd or (HEADING.fullmatch(corner) and not any(map(HEADING.fullmatch, words)))
    is_action = words and len({re.sub(r"^[A-Z]$|\d+", "#", x) for x in (corner, *words)}) == 1

    def fits(lines: Sequence[Words], is_named: int, start: int) -> bool:
        edge, *others = (line[start:] for line in lines[:12])
        if not is_named:
            return all(map(grid.is_payoff, edge))
        is_marked = (is_heading and len(edge) > 1) or not corner if start else top * grid.has_header
        if is_marked or grid.are_names(edge, at_least=2 - start):
            return True
        return not (start and is_action) and _are_like_prices(edge, others, grid.mark)

    return fits(grid.cells, top, left) and fits(columns, left, top)


def _are_like_prices(edge: Words, others: Sequence[Words], mark: str) -> bool:
    """Whether numbers rise steadily, or are the only round ones, or are written unlike the rest."""
    try:
        read = number_reader({*edge, *flatten(others)}, mark)
        xs, *rest = ([*map(read, line)] for line in (edge, *others))
    except InputError:
        return False
    is_latin_square = all(set(line) == set(xs) for line in (*rest, *zip(xs, *rest, strict=True)))
    if min(len(xs), len(rest)) < 2 or len(set(xs)) < len(xs) or is_latin_square:
        return False
    own, usual = ({re.sub(r"[^.,$€£%]", "", x) for x in each} for each in (edge, flatten(others)))
    steps, *parallel = ({round(b - a, 9) for a, b in pairwise(ys)} for ys in (xs, *rest))
    is_round = all(x > 0 == x % 5 for x in xs) and any(y % 5 for y in flatten(rest))
    is_even = len(xs) > 2 and len(steps) == 1
    is_ladder = all(a > 0 and b / a in (2, 2.5, 10) for a, b in pairwise(xs[len(xs) > 3 :]))
    is_steady = min(steps) > 0 and (is_even or is_ladder) and any(s != steps for s in parallel)
    return xs == [*range(len(xs))] or is_steady or is_round or own.isdisjoint(usual)


def _payoffs(grid: Grid, rows: list[int], columns: list[int], layout: Words) -> list[Matrix]:
    """One matrix, or the row player's and the column player's."""
    body = [[grid.cells[i][j] for j in columns] for i in rows]
    cells = dict.fromkeys(flatten(body))
    pairs = {cell: parts for cell in cells if (parts := halves(cell))}
    if {*_PAIRS} & {*layout}:
        has_pairs = "pairs" in layout
    elif has_pairs := 2 * sum(not is_number(cell) for cell in pairs) > len(cells) - len(pairs):
        if len(columns) == 1 and not rows[0]:
            doubt = f"{body[0][0]} may be a row of a matrix; if so, remove its brackets or quotes"
            settle(layout, doubt, {"pairs": "if it is both players' payoffs"})
    elif len(pairs) == len(cells) and not _are_decimals(pairs, grid.mark):
        one = "one negative number" if (x := body[0][0])[0] == "(" else x.replace(",", ".")
        readings = {"pairs": " and ".join(pairs[x]), "decimals": one}
        settle(layout, f"{x} may be two payoffs or one", readings)
    read, values = number_reader(flatten([*pairs.values()]) if has_pairs else cells, grid.mark), {}
    for cell in cells:
        try:
            if has_pairs and cell not in pairs:
                raise InputError(f"{abridged(cell)} is not a pair of payoffs")
            values[cell] = [*map(read, pairs[cell] if has_pairs else [cell])]
        except InputError as error:
            i, j = divmod(flatten(body).index(cell), len(columns))
            raise type(error)(grid.fault(rows[i], columns[j], error)) from None
    players = (0, 1) if has_pairs else (0,)
    return [tuple(tuple([values[cell][k] for cell in row]) for row in body) for k in players]


def _are_decimals(pairs: dict[str, list[str]], mark: str) -> bool:
    """Whether all are like 0,35 or, where the comma is the usual decimal mark, like 2,35."""
    return all(
        a.strip("-−") == "0" or (mark == "," and len(a) < len(b) and cell[0] != "(")
        for cell, (a, b) in pairs.items()
    )


def _may_be_no_single_table(grid: Grid, top: int, left: int) -> bool:
    """Whether names repeat, an empty line parts unnamed rows, or each row is a pair of actions."""
    across, (down, *rest) = grid.cells[0][left:], transpose(grid.cells[top:])
    is_parted = any(a + 1 == b < c - 1 for (a, b), (_, c) in pairwise(pairwise(grid.lines[top:-1])))
    repeats = (left and len(set(down)) < len(down)) or (top and len(set(across)) < len(across))
    sides = [dict.fromkeys(side) for side in (down, *rest[:1]) if top and len(set(side)) > 1]
    is_list = len(rest) in (2, 3) and transpose([*product(*sides)]) == (down, rest[0])
    return bool(repeats or is_list or (is_parted and not left))
