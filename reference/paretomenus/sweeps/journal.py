"""A CSV file that grows row by row and survives an interruption.

Rows go to `FILE.partial` as they arrive. Only a finished table takes the name `FILE`.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock, Timeout

from paretomenus.support.errors import InputError
from paretomenus.support.files import FilePath, read_text, write_whole

Row: TypeAlias = list[str]


def complete_table(
    path: FilePath,
    header: Row,
    key: Callable[[int], Row],
    rows_from: Callable[[int], Iterable[Row]],
) -> list[Row]:
    """Keep the rows that are there, and add the rest. Row i must begin with `key(i)`."""
    finished, partial = Path(path), Path(f"{path}.partial")
    if not finished.parent.is_dir():
        raise InputError(f"{path}: its folder does not exist")
    try:
        with FileLock(f"{path}.lock", timeout=0):
            earlier = (_rows_of(each, header, key) for each in (finished, partial) if each.exists())
            rows: list[Row] = max(earlier, key=len, default=[])
            write_whole(partial, "".join(map(_line, [header, *rows])))
            with partial.open("a", encoding="utf-8", newline="") as file:
                for row in rows_from(len(rows)):
                    file.write(_line(row))
                    file.flush()
                    rows.append(row)
            partial.replace(finished)
    except Timeout:
        raise InputError(f"{path}: another sweep is writing it") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return rows


def _line(row: Sequence[str]) -> str:
    return ",".join(row) + "\n"  # Cells are our own words and numbers, and need no quoting.


def _rows_of(path: Path, header: Row, key: Callable[[int], Row]) -> list[Row]:
    """The whole lines of a file, which must belong to this very table."""
    lines = read_text(path).split("\n")[:-1]
    table = [line.split(",") for line in lines]
    for number, row in enumerate(table or [[]]):
        start = key(number - 1) if number else header
        if len(row) != len(header) or row[: len(start)] != start:
            raise InputError(f"{path}: line {number + 1} is not from this sweep; use another file")
    return table[1:]
