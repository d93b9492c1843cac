"""A two-player game in JSON: `{"learner": …, "optimizer": …, "rows": …, "columns": …}`.

A Bayesian game has the arguments of `bayesian_game` for its keys.
"""

import json
from collections.abc import Mapping
from difflib import get_close_matches
from fractions import Fraction
from reprlib import repr as abridged
from typing import Any

from paretomenus.exact.numbers import MAX_DIGITS, as_matrix
from paretomenus.exact.spelling import decimal_text
from paretomenus.formats.json_text import check_format, parse_json, stamp
from paretomenus.games.bayesian import bayesian_game
from paretomenus.games.extensive_form import ExtensiveFormGame
from paretomenus.games.game import Game
from paretomenus.support.errors import InputError

KEYS = ("learner", "optimizer", "rows", "columns")
BAYESIAN_KEYS = ("types", "actions", "payoffs", "prior")


def parse_json_game(text: str) -> Game | ExtensiveFormGame:
    if is_bayesian(value := parse_json(text)):
        return _bayesian(value)
    record = _record(value, "learner")
    return Game(record["learner"], record.get("optimizer"), *stored_names(record))


def parse_json_optimizer(text: str) -> Game | ExtensiveFormGame:
    """The optimizer's matrix alone, in the learner's place, or a Bayesian game that holds it."""
    if is_bayesian(value := parse_json(text)):
        return _bayesian(value)
    record = _record(value, "optimizer")
    return Game(as_matrix(record["optimizer"], "optimizer"), None, *stored_names(record))


def is_bayesian(value: object) -> bool:
    return isinstance(value, dict) and "types" in value and not value.keys() & KEYS[:2]


def _bayesian(value: dict[str, Any]) -> ExtensiveFormGame:
    for needed in ("actions", "payoffs"):
        _record(value, needed, BAYESIAN_KEYS)
    _require_text(
        [json.dumps([value["types"], value["actions"]], ensure_ascii=False, default=str)],
        "types and actions",
    )
    types, actions = _as_typed(value["types"]), _as_typed(value["actions"])
    return bayesian_game(types, actions, value["payoffs"], value.get("prior"))


def _as_typed(names: Any) -> Any:
    """A number in a list of names, such as the price 9.99, keeps its decimal form."""
    if isinstance(names, dict):
        return {key: _as_typed(own) for key, own in names.items()}
    if isinstance(names, list):
        return [decimal_text(x, MAX_DIGITS) if isinstance(x, Fraction) else x for x in names]
    return names


def _record(value: object, needed: str, keys: tuple[str, ...] = KEYS) -> dict[str, Any]:
    """A bare matrix stands for the needed key. Unknown keys are notes, unless they are typos."""
    record = value if isinstance(value, dict) else {needed: value}
    check_format(record, "game")
    missing = [key for key in keys if key not in record]
    for key in record:
        meant = get_close_matches(key[:20].lower().strip(), missing, cutoff=0.7)
        if meant and key not in keys:
            raise InputError(f'unknown key {abridged(key)}; did you mean "{meant[0]}"?')
    if needed not in record:
        raise InputError(f'the key "{needed}" is missing')
    return record


def _require_text(names: list[object], key: str) -> None:
    if any("\ud800" <= letter <= "\udfff" for name in names for letter in str(name)):
        raise InputError(f"{key}: a name holds half of a surrogate pair, which is not text")


def stored_names(record: Mapping[str, Any]) -> tuple[list[str] | None, list[str] | None]:
    for key in ("rows", "columns"):
        names = [] if record.get(key) is None else record[key]
        if not isinstance(names, list) or not all(isinstance(x, str | Fraction) for x in names):
            raise InputError(f"{key}: expected a list of names")
        _require_text(names, key)
    return _as_typed(record.get("rows")), _as_typed(record.get("columns"))


def json_game_text(game: Game) -> str:
    """One line for each row of a matrix."""
    short = stamp("game") | {"rows": game.rows, "columns": game.columns}
    entries = [f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in short.items()]
    for key, matrix in {"learner": game.learner, "optimizer": game.optimizer}.items():
        if matrix:
            rows = (json.dumps([str(entry) for entry in row]) for row in matrix)
            entries.append(f'"{key}": [\n    ' + ",\n    ".join(rows) + "\n  ]")
    return "{\n  " + ",\n  ".join(entries) + "\n}\n"
