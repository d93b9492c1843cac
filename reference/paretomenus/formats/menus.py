"""Menus in files: `{"vertices": [matrix, …]}`, with rows for the optimizer's actions."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from paretomenus.display import latex
from paretomenus.display.blocks import Table, WeightedPairs
from paretomenus.exact.linear import Matrix, flatten
from paretomenus.formats.json_game import stored_names
from paretomenus.formats.json_text import check_format, read_json, stamp
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game
from paretomenus.games.names import Names, Unnamed, matching, numbered
from paretomenus.games.profile_space import pure_pairs
from paretomenus.games.profiles import payoff
from paretomenus.games.regions import quick_swap_regret
from paretomenus.games.replies import strategy_name
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import WithActions, least_menu
from paretomenus.menus.menu import Hull, Menu, hull
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.sizes import within_reach
from paretomenus.support.errors import InputError, TooLargeError, naming
from paretomenus.support.files import FilePath, require_writable, write_whole
from paretomenus.support.progress import progress

MAX_LATEX_ROWS = 5000
MENU_ENDINGS = ".json", ".tex"


def read_menu(game: AnyGame, path: FilePath) -> Menu:
    """Read a .json file of profiles, and return their hull. They need not all be extreme.

    If the file names its rows and columns, they are matched to the game's.

    >>> game = pm.read_game("contract")
    >>> pm.write_menu(pm.no_regret_menu(game), "menu.json")
    >>> pm.read_menu(game, "menu.json") == pm.no_regret_menu(game)
    True
    """
    game, record = as_game(game), read_json(path)
    with naming(path):
        check_format(record, "menu")
        if isinstance(record, Mapping) and record.get("vertices") is None and "extends" in record:
            return _extended(game, record, str(path))
        if not isinstance(record, Mapping) or not isinstance(record.get("vertices"), list):
            raise InputError('expected an object whose "vertices" is a list of matrices')
        complete = record.get("complete", True)
        if not isinstance(complete, bool):
            raise InputError('"complete" must be true or false')
        name = str(path) if complete else f"the menu in {path}"
        return hull(game, _aligned(game, record, "vertices"), complete, name=name)


def names_record(game: Game) -> dict[str, Names]:
    """The names by which a file's profiles are matched to a game. Unnamed actions have none."""
    names = {"rows": game.rows, "columns": game.columns}
    return {key: own for key, own in names.items() if not isinstance(own, Unnamed)}


def _aligned(game: Game, record: Mapping[str, Any], key: str) -> list[Any]:
    """The profiles under this key, with their rows and columns in the game's order."""
    rows, columns = (
        numbered(count) if names is None else tuple(map(str, names))
        for names, count in zip(stored_names(record), game.shape, strict=True)
    )
    if rows != columns and (columns, rows) == (game.rows, game.columns):
        raise InputError(
            "this is a menu of the other player; check --learner (in Python, learner=)"
        )
    if (len(rows), len(columns)) != game.shape:
        raise InputError(f"it names {len(rows)} × {len(columns)} actions, not {game.m} × {game.n}")
    down, across = matching(rows, game.rows, "rows"), matching(columns, game.columns, "columns")
    if (down, across) == (range(game.m), range(game.n)):
        return list(record[key])
    listed = (game.matrix(each, f"profile {k}") for k, each in enumerate(record[key], start=1))
    return [[[profile[i][j] for j in across] for i in down] for profile in listed]


def _extended(game: Game, record: Mapping[str, Any], name: str) -> Menu:
    base, added = record["extends"], record.get("added")
    if base not in ("M_NSR", "M_least") or not isinstance(added, list):
        raise InputError('"extends" must be "M_NSR" or "M_least", and "added" a list of matrices')
    points = hull(game, _aligned(game, record, "added")).points if added else ()
    if not all(map(no_regret_menu(game)._holds, points)):
        raise InputError('"added" has a profile with regret, so this is a menu of another game')
    if base == "M_NSR":
        return Extended(game, points, name)
    if isinstance(least := least_menu(game).menu, WithActions):
        return Extended(game, points, name, least)
    return Hull(game, [*least.vertices, *points], name=name)


def unlisted_record(menu: Menu) -> dict[str, object]:
    """What `read_menu` needs in place of the vertices, if the menu has such a description."""
    if not isinstance(menu, Extended):
        return {"vertices": None}
    described = {"vertices": None, "extends": menu.base.name, "added": menu.added}
    return {**stamp("menu"), **names_record(menu.game), **described}


def menu_json(menu: Menu, **more: object) -> Iterator[str]:
    """One JSON object, in pieces, so that a long list of vertices is never held as text."""
    vertices = menu.vertices
    head = {**stamp("menu"), "name": menu.name, "complete": menu.complete, **more}
    head |= names_record(menu.game)
    yield json.dumps(head, default=str).removesuffix("}") + ', "vertices": ['
    for position, vertex in enumerate(progress(vertices, "writing vertices")):
        yield ("," if position else "") + "\n" + json.dumps([list(map(str, row)) for row in vertex])
    yield "\n]}\n"


def write_menu(menu: Menu, path: FilePath) -> None:
    """Write a .json file, which `read_menu` reads back, or a .tex table; whole or not at all.

    >>> pm.write_menu(pm.no_swap_regret_menu(pm.read_game("contract")), "vertices.tex")
    """
    require_writable(path, MENU_ENDINGS)
    as_table = Path(path).suffix.lower() == ".tex"
    write_whole(path, latex_table(menu) if as_table else "".join(menu_json(menu)))


def latex_table(menu: Menu) -> str:
    """Every vertex, with both players' payoffs if the game has them."""
    if (count := len(menu.vertices)) > MAX_LATEX_ROWS:
        raise TooLargeError(f"{count:,} vertices pass a table's limit of {MAX_LATEX_ROWS:,} rows")
    caption = "" if menu.complete else "This is an inner bound, and the menu may have more points"
    return latex.render([vertex_table(menu.game, menu.vertices, caption, menu.game.optimizer)])


def vertex_table(
    game: Game, vertices: Iterable[Matrix], caption: str = "", u_optimizer: Matrix | None = None
) -> Table:
    """One row for each vertex, from the learner's worst to its best."""
    players = {"learner": game.learner} | ({"optimizer": u_optimizer} if u_optimizer else {})
    measures: dict[str, Callable[[Matrix], Fraction]] = {
        name: partial(payoff, u) for name, u in players.items()
    }
    if game.is_normal_form:
        measures["swap regret"] = partial(quick_swap_regret, game.learner)
    elif "nsr" in within_reach(game):
        measures["profile swap regret"] = no_swap_regret_menu(game).regret
    rows = [
        (
            *(measure(v) for measure in measures.values()),
            named_profile(game, v),
        )
        for v in progress(vertices, "tabulating vertices")
    ]
    rows.sort(key=lambda row: (row[:-1], str(row[-1])))
    return Table([*measures, "vertex"], rows, caption)


def named_profile(game: Game, profile: Matrix) -> WeightedPairs:
    """A profile with the game's own names. On a tree it is a mixture of pure strategies."""
    if not game.is_normal_form:
        mixture = pure_pairs(game, profile)
        return WeightedPairs(
            [
                (p, strategy_name(game.rows, x), strategy_name(game.columns, y))
                for p, x, y in mixture
            ]
        )
    pairs = zip(flatten(profile), product(game.rows, game.columns), strict=True)
    return WeightedPairs([(weight, row, column) for weight, (row, column) in pairs if weight])


def profile_text(game: Game, profile: Matrix) -> str:
    """A profile in words, such as "1/2 N⊗B + 1/2 Y⊗C"."""
    return str(named_profile(game, profile))
