"""Any result, for a notebook or a paper. Describing one starts no long computation."""

from collections.abc import Iterable

from paretomenus.display import html, latex
from paretomenus.display.blocks import Block, Described, Note
from paretomenus.equilibria.learn import Learnt
from paretomenus.equilibria.nash import Nash
from paretomenus.equilibria.solve import Solved
from paretomenus.exploitation.exploit import Exploitation
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.normal_form import NormalFormGame
from paretomenus.games.values import Outcome
from paretomenus.matches.results import Match
from paretomenus.menus.design import Design
from paretomenus.menus.dominance import Comparison
from paretomenus.menus.menu import Menu
from paretomenus.menus.optimality import Optimality
from paretomenus.reports import equilibria, exploitation, games, matches, measured, menus
from paretomenus.support.budget import BRIEF_SECONDS, Budget
from paretomenus.support.errors import InputError


def as_html(result: object) -> str:
    """A self-contained piece of HTML, in which the user's names are escaped.

    >>> "<table>" in pm.as_html(pm.Game([[1, 0], [0, 1]]))
    True
    """
    with Budget(BRIEF_SECONDS).shared():
        return html.render(describe(result))


def as_latex(result: object) -> str:
    r"""The result's sentences and tables as LaTeX, with exact fractions.

    >>> r"$\frac{1}{3}$" in pm.as_latex(pm.Game([["1/3", 0], [0, 1]]))
    True
    """
    return latex.render(describe(result))


def describe(result: object) -> Iterable[Block]:
    """A new kind of result gets a case here, or a method `describe` of its own."""
    if isinstance(result, Described):
        return result.describe()
    if isinstance(result, measured.Measurement):
        return measured.describe(result)
    if isinstance(result, AnyGame):
        is_table = isinstance(result, NormalFormGame)
        return games.describe_game(result if is_table else as_game(result))
    return _describe_computed(result)


def _describe_computed(result: object) -> Iterable[Block]:
    match result:
        case Outcome():
            return menus.describe_outcome(result)
        case Menu(game=game) if game.m * game.n > menus.CELLS_LISTED:
            return menus.describe_vertices(result, menus.few_vertices(result))
        case Menu():
            return menus.describe_menu(result, menus.few_vertices(result))
        case Comparison():
            return menus.describe_comparison(result)
        case Optimality(dominated_by=better):
            return menus.describe_optimality(result, "This menu", better.game if better else None)
        case Design():
            blocks = menus.describe_design(result, menus.few_vertices(result.menu))
            return [*blocks, Note(menus.design_conclusion(result))]
        case Exploitation():
            return exploitation.describe_exploitation(result)
        case Learnt() | Nash() | Solved():
            return _describe_equilibrium(result)
    raise InputError(f"expected a game, a menu or a result, not a {type(result).__name__}")


def _describe_equilibrium(result: Learnt | Nash | Solved) -> Iterable[Block]:
    if isinstance(result, Match):
        return matches.describe_match(result)
    if isinstance(result, Learnt):
        return equilibria.describe_learning(result)
    if isinstance(result, Nash):
        return equilibria.describe_nash(result)
    return equilibria.describe_solution(result)
