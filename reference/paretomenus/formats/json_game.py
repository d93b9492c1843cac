"""A two-player game in JSON: `{"learner": …, "optimizer": …, "rows": …, "columns": …}`."""

import json
from difflib import get_close_matches
from fractions import Fraction
from reprlib import repr as abridged
from typing import Any

from paretomenus.exact.numbers import as_matrix
from paretomenus.formats.json_text import check_format, parse_json, stamp
from paretomenus.games.game import Game
from paretomenus.support.errors import InputError

KEYS = ("learner", "optimizer", "rows", "columns")


def parse_json_game(text: str) -> Game:
    record = _record(text, "learner")
    return Game(record["learner"], record.get("optimizer"), *_names(record))


def parse_json_optimizer(text: str) -> Game:
    """The optimizer's matrix alone, in the learner's place, as `parse_csv` gives it."""
    record = _record(text, "optimizer")
    return Game(as_matrix(record["optimizer"], "optimizer"), None, *_names(record))


def _record(text: str, needed: str) -> dict[str, Any]:
    """A bare matrix stands for the needed key. Unknown keys are notes, unless they are typos."""
    value = parse_json(text)
    record = value if isinstance(value, dict) else {needed: value}
    check_format(record, "game")
    missing = [key for key in KEYS if key not in record]
    for key in record:
        if key not in KEYS and (meant := get_close_matches(key[:20].lower().strip(), missing)):
            raise InputError(f'unknown key {abridged(key)}; did you mean "{meant[0]}"?')
    if needed not in record:
        raise InputError(f'the key "{needed}" is missing')
    return record


def _names(record: dict[str, Any]) -> tuple[list[str] | None, list[str] | None]:
    for key in ("rows", "columns"):
        names = [] if record.get(key) is None else record[key]
        if not isinstance(names, list) or not all(isinstance(x, str | Fraction) for x in names):
            raise InputError(f"{key}: expected a list of names")
        if any("\ud800" <= letter <= "\udfff" for name in names for letter in str(name)):
            raise InputError(f"{key}: a name holds half of a surrogate pair, which is not text")
    return record.get("rows"), record.get("columns")


def json_game_text(game: Game) -> str:
    """One line for each row of a matrix."""
    short = stamp("game") | {"rows": game.rows, "columns": game.columns}
    entries = [f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in short.items()]
    for key, matrix in {"learner": game.learner, "optimizer": game.optimizer}.items():
        if matrix:
            rows = (json.dumps([str(entry) for entry in row]) for row in matrix)
            entries.append(f'"{key}": [\n    ' + ",\n    ".join(rows) + "\n  ]")
    return "{\n  " + ",\n  ".join(entries) + "\n}\n"
