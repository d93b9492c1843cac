"""A menu as a LaTeX table, for \\input. Names stay text, and numbers stay exact."""

from fractions import Fraction

from paretomenus.exact.linear import Matrix
from paretomenus.games.game import Game
from paretomenus.games.profiles import payoff, swap_regret
from paretomenus.menus.menu import Menu
from paretomenus.support.errors import TooLargeError

MAX_ROWS = 5000
ROWS_ON_A_PAGE = 20
"""A longer table breaks across pages, and needs the longtable package."""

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
        "−": "$-$",
    }
)


def latex_table(menu: Menu) -> str:
    """One row for each vertex, from the learner's worst to its best."""
    game, vertices = menu.game, menu.vertices
    if len(vertices) > MAX_ROWS:
        raise TooLargeError(f"{len(vertices):,} vertices pass a table's limit of {MAX_ROWS:,} rows")
    payoffs = [u for u in (game.learner, game.optimizer) if u]
    headers = [*["$u_L$", "$u_O$"][: len(payoffs)], "swap regret", "vertex"]
    rows = sorted(
        ([*(payoff(u, v) for u in payoffs), swap_regret(game.learner, v)], v) for v in vertices
    )
    kind = "tabular" if len(rows) <= ROWS_ON_A_PAGE else "longtable"
    bound = "" if menu.complete else " (an inner bound: the menu may have more points)"
    headers[-1] += bound
    lines = [
        *([r"% This needs \usepackage{longtable}."] if kind == "longtable" else []),
        r"{\linespread{1.3}\selectfont",
        rf"\begin{{{kind}}}{{{'r' * (len(headers) - 1)}p{{0.5\linewidth}}}}",
        r"\hline",
        " & ".join(headers) + r" \\ \hline" + (r"\endhead" if kind == "longtable" else ""),
        *(_row(game, numbers, vertex) for numbers, vertex in rows),
        r"\hline",
        rf"\end{{{kind}}}}}",
    ]
    return "\n".join(lines) + "\n"


def latex_text(name: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return printable.translate(ESCAPES)


def latex_number(number: Fraction) -> str:
    sign, top = "-" * (number < 0), _integer(abs(number.numerator))
    if number.denominator == 1:
        return sign + top
    return rf"{sign}\frac{{{top}}}{{{_integer(number.denominator)}}}"


def _integer(number: int) -> str:
    digits = str(number).rstrip("0")
    zeros = len(str(number)) - len(digits)
    if zeros < 7:
        return str(number)
    return ("" if digits == "1" else rf"{digits} \cdot ") + f"10^{{{zeros}}}"


def _row(game: Game, numbers: list[Fraction], vertex: Matrix) -> str:
    terms = (
        ("" if weight == 1 else rf"{latex_number(weight)}\,")
        + rf"\mbox{{{latex_text(row_name)}}}{{\otimes}}\mbox{{{latex_text(column_name)}}}"
        for row_name, row in zip(game.rows, vertex, strict=True)
        for column_name, weight in zip(game.columns, row, strict=True)
        if weight
    )
    cells = [f"${latex_number(number)}$" for number in numbers]
    return " & ".join([*cells, rf"\raggedright ${' + '.join(terms)}$"]) + r" \tabularnewline"
