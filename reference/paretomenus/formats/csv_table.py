"""One matrix in a .csv, as a spreadsheet saves it.

From the top: any title lines, perhaps a header of column names, then the rows, each perhaps led
by its name. Empty rows, and empty columns on either side, mean nothing. A line is skipped or
taken for names only when it cannot be a row of numbers with a slip in it.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from paretomenus.exact.linear import Matrix, Vector, flatten
from paretomenus.formats.cells import is_name, is_number, number_reader
from paretomenus.formats.csv_rows import SEPARATORS, Row, find_separator, split_rows
from paretomenus.games.game import Game, numbered
from paretomenus.support.errors import InputError

_CORNER = re.compile(
    r"|#|index|id|(row|action|name)s?|unnamed: 0|(?=.*[^\W\d])[^\\]+\\[^\\]+", re.IGNORECASE
)
_TWO_WORDS = re.compile(r"[^\d/]+/[^\d/]+")
"""As in Seller/Buyer, which is a corner, and in Buy/Hold, which is an action."""
_TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)


def parse_csv(text: str) -> Game:
    """The game whose learner has this matrix."""
    separator = find_separator(text)
    rows = split_rows(text, separator)
    above = list(takewhile(_is_text, rows))
    body = rows[len(above) :]
    if not body:
        raise InputError("it holds no numbers")
    margin = _margin(body)
    body = [row.without(margin) for row in body]
    width = _usual_width(body)

    header = None
    if _is_numbered_header(body):
        header, *body = body
    elif above and _is_header(above[-1].without(margin), width):
        whole = above.pop()
        header = whole.without(margin)
        if margin and whole.cells[margin - 1] and not _has_row_names(header, body, width):
            raise InputError(whole.fault(margin - 1, "the column below this name is empty"))
    has_names = _has_row_names(header, body, width)
    if above and has_names and width == 2 and not header:
        raise InputError(above[-1].fault(1, "it is empty, and this line may be a row or a title"))
    _check_titles(above, width - has_names)
    matrix = _numbers([row.without(has_names) for row in body], separator)
    _check_unambiguous(header, body, has_names)
    return Game(
        matrix,
        rows=[_name(row, 0) for row in body] if has_names else None,
        columns=_column_names(header, len(matrix[0]), has_names) if header else None,
    )


def _margin(body: Sequence[Row]) -> int:
    """The columns left of the table: empty ones, and one with only a label for all the rows."""
    empty = min(len(list(takewhile("".__eq__, row.cells))) for row in body)
    labels = [row.cells[empty] for row in body if row.cells[empty]]
    beside = [cell for row in body for cell in row.cells[empty + 1 : empty + 2] if is_name(cell)]
    return empty + (len(labels) == 1 < len(body) == len(beside) and is_name(labels[0]))


def _is_text(row: Row) -> bool:
    return all(is_name(cell) for cell in row.cells if cell)


def _usual_width(rows: Sequence[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _is_header(row: Row, width: int) -> bool:
    """Whether the last line of text names the columns. A title fills one cell."""
    filled = sum(map(bool, row.cells))
    return filled > 1 or (width <= 2 and len(row.cells) == width)


def _is_numbered_header(body: Sequence[Row]) -> bool:
    """Whether the first row, though it holds digits, can only be names: as in `,0,1,2`."""
    corner, *across = body[0].cells
    down = [row.cells[0] for row in body[1:]]
    if across == down and _TWO_WORDS.fullmatch(corner):
        return len(down) > 1
    if not (across and down and _CORNER.fullmatch(corner)):
        return False
    if corner and any(map(is_name, down)) and all(map(is_number, across)):
        return False  # The corner may be the first row's name.
    if len(across) == len(down) == 1 and is_number(across[0]) and is_number(down[0]):
        return False  # More likely a 2 × 2 matrix with a gap than a 1 × 1 game.
    return across == down or (_are_labels(across) and _are_labels(down))


def _are_labels(cells: list[str]) -> bool:
    """Whether these count from 0 or from 1, or are not all numbers."""
    counting = list(numbered(len(cells) + 1))
    return cells in (counting[:-1], counting[1:]) or (all(cells) and not all(map(is_number, cells)))


def _has_row_names(header: Row | None, body: Sequence[Row], width: int) -> bool:
    down = [row.cells[0] for row in body]
    if width == 1:
        return False
    if header and len(header.cells) == width and _CORNER.fullmatch(header.cells[0]):
        return len(set(down)) == len(down) or not all(map(is_number, down))
    if header and len(header.cells) == width - 1 and _are_labels(down):
        return True  # R leaves out the corner.
    return any(map(is_name, down)) and not any(map(is_number, down))


def _check_titles(titles: Sequence[Row], columns: int) -> None:
    """A title is dropped, so it must not be a row with the wrong separators or no digits."""
    for row in titles:
        words = re.split(rf"[\s{SEPARATORS}]+", " ".join(row.cells))
        numbers = list(takewhile(is_number, reversed(words)))
        if len(numbers) >= columns or sum(map(bool, row.cells)) >= max(columns, 2):
            cause = "this is neither a title nor a row of numbers like those below it"
            raise InputError(f"line {row.line}: {cause}")


def _check_unambiguous(header: Row | None, body: Sequence[Row], has_names: bool) -> None:
    """Names on one side only, a lone cell of text, or a row that counts can be read two ways."""
    first = header or body[0]
    corner = first.cells[0]
    if header and has_names:
        if _looks_like_a_corner(corner):
            return
    elif corner and _looks_like_a_corner(corner):
        cause = (
            f"{corner!r} may be a corner or an action; put ' before it if it is an action, "
            "and otherwise before each number that is a name"
        )
        raise InputError(first.fault(0, cause))
    cause = "this may be a name or a typo; name both rows and columns, and leave the corner empty"
    if has_names and len(body) == 1:
        raise InputError(body[0].fault(0, cause))
    if header and len(body[0].cells) - has_names == 1:
        raise InputError(header.fault(len(header.cells) - 1, cause))
    if not header and _may_number_the_columns(body):
        cause = "this row may number the columns; if so delete it, and if not write +0 for its 0"
        raise InputError(f"line {body[0].line}: {cause}")


def _may_number_the_columns(body: Sequence[Row]) -> bool:
    """Whether `0,1,2` stands above decimals or a square, as pandas writes it without an index."""
    first, *rest = (row.cells for row in body)
    if first != list(numbered(len(first))) or min(len(first), len(rest)) < 2:
        return False
    return len(rest) == len(first) > 2 or all(re.search("[.,]", cell) for cell in flatten(rest))


def _looks_like_a_corner(cell: str) -> bool:
    return not cell.startswith("'") and bool(_CORNER.fullmatch(cell) or _TWO_WORDS.fullmatch(cell))


def _numbers(rows: Sequence[Row], separator: str) -> Matrix:
    read = number_reader({cell for row in rows for cell in row.cells}, separator)
    width = _usual_width(rows)
    model = next(row for row in rows if len(row.cells) == width)

    def numbers_in(row: Row) -> Vector:
        numbers = []
        try:
            for cell in row.cells:
                numbers.append(read(cell))
        except InputError as error:
            raise type(error)(row.fault(len(numbers), error)) from None
        if not numbers:
            raise InputError(
                row.fault(0, "it is empty; if this line is a note, move it to the top")
            )
        if len(numbers) != width:
            cause = f"this row has {len(numbers)} numbers, but line {model.line} has {width}"
            raise InputError(row.fault(min(len(numbers), width), cause))
        return tuple(numbers)

    return tuple(map(numbers_in, rows))


def _column_names(header: Row, count: int, has_names: bool) -> list[str]:
    names = header.without(has_names and (len(header.cells) != count or not header.cells[0]))
    if len(names.cells) != count:
        cause = f"{len(names.cells)} names stand above {count} columns of numbers"
        raise InputError(f"line {header.line}: {cause}")
    return [_name(names, index) for index in range(count)]


def _name(row: Row, index: int) -> str:
    if _TOTAL.fullmatch(row.cells[index]):
        cause = f"{row.cells[index]!r} may be no action; delete it, or put ' before the name"
        raise InputError(row.fault(index, cause))
    if not row.cells[index]:
        cause = "it is empty; if the numbers beside it are names, put ' before each"
        raise InputError(row.fault(index, cause))
    return row.cells[index].removeprefix("'")


def csv_text(matrix: Matrix, rows: Sequence[str], columns: Sequence[str]) -> str:
    """With a byte-order mark, by which spreadsheets know UTF-8."""
    named = ([_as_text(name), *row] for name, row in zip(rows, matrix, strict=True))
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([["", *map(_as_text, columns)], *named])
    return "\ufeff" + output.getvalue()


def _as_text(name: str) -> str:
    """An apostrophe keeps a name from being read as a formula or a number."""
    is_plain = name[:1].isalpha() and is_name(name) and not _TOTAL.fullmatch(name)
    return name if is_plain else f"'{name}"
