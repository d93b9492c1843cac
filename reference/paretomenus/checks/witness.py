"""A witness: one run that shows a failure. It can be saved, and replayed on any learner."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from paretomenus.blackbox.protocol import sharing
from paretomenus.blackbox.runs import BlackBox, BreachError, Script, follow
from paretomenus.checks.measures import CLAIMS, claims_in, excess
from paretomenus.checks.trace import Trace, in_brackets, trace
from paretomenus.exact.linear import flatten
from paretomenus.exact.numbers import as_matrix
from paretomenus.formats.efg import efg_text, parse_efg
from paretomenus.formats.json_text import check_format, read_json, stamp
from paretomenus.games.game import Game, Spaces
from paretomenus.games.rewards import Unit
from paretomenus.games.tree_game import TreeGame
from paretomenus.playing.setting import FEEDBACK, Setting
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError, TooLargeError, naming
from paretomenus.support.files import FilePath
from paretomenus.trees.problem import TreeProblem
from paretomenus.trees.spaces import Simplex, StrategyPolytope

PROTOCOL = "protocol"
MAX_ACTIONS, MAX_CELLS = 5000, 60_000_000
LONGEST_PERIOD = 64
SEGMENTS_SHOWN = 3


class Replayed(NamedTuple):
    fails: bool
    account: str
    trace: Trace | None = None


@dataclass(frozen=True, eq=False)
class Witness:
    """Moves on which a learner breaks the protocol, or has an excess above `threshold`."""

    claim: str
    script: Script
    randomised: bool = False
    threshold: float = 0.0
    trace: Trace | None = None
    """What the learner that failed did."""

    def replay(self, learner: BlackBox) -> Replayed:
        """Whether this learner fails on the same run, and what happens."""
        learner = replace(learner, randomised=self.randomised)
        try:
            history = follow(learner, self.script)
        except BreachError as breach:
            return Replayed(True, breach.message)
        if self.claim == PROTOCOL:
            shared = sharing(learner, self.script)
            return Replayed(bool(shared), shared or "the learner follows the protocol")
        found = excess(history, self.claim, self.script.horizon, self.randomised).value
        fails, quantity = found > self.threshold, CLAIMS[self.claim].quantity
        side = "above" if fails else "not above"
        account = f"{quantity} is {found:.4g}·T, {side} {self.threshold:.4g}·T"
        return Replayed(
            fails, account, trace(history, self.claim, self.randomised) if fails else None
        )

    def as_json(self) -> dict[str, object]:
        """The segments repeat until `rounds` have been played."""
        script, space, game = self.script, self.script.setting.space, self.script.setting.game
        tree = None
        if isinstance(space, TreeProblem):
            tree = {"parents": space.parents.tolist(), "widths": space.widths.tolist()}
        return stamp("witness") | {
            "claim": self.claim,
            "feedback": script.setting.feedback,
            "n_actions": space.size,
            "tree": tree,
            "horizon": script.horizon,
            "rounds": len(script.moves),
            "seed": script.seed,
            "randomised": self.randomised,
            "threshold": self.threshold,
            "game": game and _game_record(game),
            "spaces": script.setting.tree_game and game and list(map(asdict, game.spaces)),
            "segments": [{"rounds": k, "move": move} for move, k in _cycle(script.moves)],
        }

    def __str__(self) -> str:
        script, cycle = self.script, _cycle(self.script.moves)
        shown = cycle[:SEGMENTS_SHOWN]
        parts = [f"{k:,} × {in_brackets(move)}" for move, k in shown]
        if sum(k for _, k in shown) < len(script.moves):
            parts.append("…" if len(cycle) > len(shown) else "repeated")
        return f"{len(script.moves):,} of {script.horizon:,} rounds: {', '.join(parts)}"


def _game_record(game: Game) -> dict[str, object]:
    """All that a learner can read of its game."""
    tables = {"learner": game.learner, "optimizer": game.optimizer}
    record: dict[str, object] = {"rows": list(game.rows), "columns": list(game.columns)}
    record |= {key: u and [list(map(str, row)) for row in u] for key, u in tables.items()}
    if isinstance(game, TreeGame):
        record |= {"efg": efg_text(game.tree), "side": game.tree.learner}
    return record


def _segments(moves: Floats) -> list[tuple[list[float], int]]:
    return [(move, len(list(same))) for move, same in groupby(moves.tolist())]


def _cycle(moves: Floats) -> list[tuple[list[float], int]]:
    longest = min(LONGEST_PERIOD, len(moves) // 2)
    periods = (p for p in range(2, longest + 1) if (moves[p:] == moves[:-p]).all())
    return min(_segments(moves), _segments(moves[: next(periods, None)]), key=len)


def read_witness(path: FilePath) -> tuple[Witness, dict[str, Any]]:
    """The witness in a file, and the file's other keys."""
    record = read_json(path)
    with naming(path):
        check_format(record, "witness")
        setting = _setting(record)
        claim = _field(record, "claim", lambda value: value in (*claims_in(setting), PROTOCOL))
        horizon, rounds = (_count(record, key) for key in ("horizon", "rounds"))
        segments = _field(record, "segments", lambda value: isinstance(value, list) and value)
        table = as_matrix([_field(part, "move", bool) for part in segments], "moves")
        lengths, width = [_count(part, "rounds") for part in segments], setting.move_size
        if max(horizon, sum(lengths)) * max(setting.space.size, width) > MAX_CELLS:
            raise TooLargeError(f"the limit is {MAX_CELLS:,} payoffs")
        if len(table[0]) != width or any(abs(x) > 1 for move in table for x in move):
            raise InputError(f"each move must be {width} numbers in [-1, 1]")
        if rounds > horizon:
            raise InputError("its sizes contradict each other")
        moves = np.resize(np.array(table, dtype=float).repeat(lengths, axis=0), (rounds, width))
        script = Script(setting, horizon, _count(record, "seed", least=0), moves)
        threshold = float(_field(record, "threshold", lambda value: -1e9 < value < 1e9))
        if setting.game and record.get("version", 1) == 1:
            # Version 1 measured in halves of the range of u_L.
            payoffs = flatten(setting.game.learner)
            threshold *= float((max(payoffs) - min(payoffs)) / 2 / (Unit.of(payoffs).scale or 1))
        return Witness(claim, script, bool(record.get("randomised")), threshold), record


def _setting(record: Any) -> Setting:
    """Version 1 names no feedback, and has no trees."""
    if (n := _count(record, "n_actions")) > MAX_ACTIONS:
        raise TooLargeError(f"the limit is {MAX_ACTIONS:,} actions")
    game = _game(record) if record.get("game") else None
    usual = {"feedback": "opponent" if game else "full"}
    feedback = _field(usual | record, "feedback", FEEDBACK.__contains__)
    setting = Setting(game.spaces[1] if game else Simplex(n), feedback, game)
    if tree := record.get("tree"):
        setting = replace(setting, space=_tree(tree))
    if setting.space.size != n or (game.n != n if game else feedback == "opponent"):
        raise InputError("its sizes contradict each other")
    return setting


def _game(record: Any) -> Game:
    """Version 1 holds the learner's payoffs alone."""
    if not isinstance(game := record["game"], dict):
        return Game(game, spaces=_spaces(record))
    if "efg" in game:
        text, side = (_field(game, key, lambda x: isinstance(x, str)) for key in ("efg", "side"))
        return parse_efg(text).as_game(side).against(_field(game, "optimizer", bool))
    rows, columns = (
        _field(game, key, lambda x: isinstance(x, list)) for key in ("rows", "columns")
    )
    learner = _field(game, "learner", bool)
    return Game(learner, game.get("optimizer"), rows, columns, spaces=_spaces(record))


def _spaces(record: Any) -> Spaces | None:
    if not record.get("spaces"):
        return None
    first, second = _field(record, "spaces", lambda value: len(value) == 2)
    return StrategyPolytope.of(_tree(first)), StrategyPolytope.of(_tree(second))


def _tree(record: Any) -> TreeProblem:
    parents, widths = (
        list(map(int, _field(record, key, lambda value: all(0 <= x <= MAX_ACTIONS for x in value))))
        for key in ("parents", "widths")
    )
    if sum(widths) > MAX_ACTIONS:
        raise TooLargeError(f"the limit is {MAX_ACTIONS:,} sequences")
    return TreeProblem(parents, widths)


def _field(record: Any, key: str, is_valid: Callable[[Any], object]) -> Any:
    try:
        if is_valid(record[key]):
            return record[key]
    except (KeyError, TypeError):
        pass
    raise InputError(f'"{key}" is missing, or is not as `check --save` writes it')


def _count(record: Any, key: str, least: int = 1) -> int:
    return int(_field(record, key, lambda value: value >= least and value % 1 == 0))
