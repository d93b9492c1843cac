"""The description and the JSON record of a menu, and of each answer about menus."""

from collections.abc import Iterator, Sequence

import paretomenus as pm
from paretomenus.display.blocks import Block, Note, Picture, Table, Text, speller
from paretomenus.exact.linear import Matrix
from paretomenus.exact.spelling import readable
from paretomenus.exploitation.menu import BracketedOutcome
from paretomenus.formats.json_text import stamp
from paretomenus.formats.menus import named_profile, names_record, vertex_table
from paretomenus.games.game import Game
from paretomenus.games.values import Outcome
from paretomenus.menus.design import Design
from paretomenus.menus.dominance import Comparison
from paretomenus.menus.feasibility import Feasibility
from paretomenus.menus.leaves import CLASSES
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.optimality import Optimality
from paretomenus.reports.games import describe_matrix
from paretomenus.support.budget import in_time
from paretomenus.support.errors import TooLargeError

VERTICES_SHOWN = 40
POINTS_SIFTED = 400
VERTICES_COUNTED = 2000
CELLS_LISTED = 144
"""A description lists no vertices of a hull of more points, a longer list, or a larger game."""

WITHOUT_A_LIST = "Try `menu`; `value` and `pareto` need no list."
INNER_BOUND = "This concerns an inner bound. The whole menu may give another answer."
RELATIONS = {
    "dominates": "{} dominates {}.",
    "dominated": "{} is dominated by {}.",
    "equal": "{} and {} give the learner the same against every optimizer.",
    "incomparable": "{} and {} are incomparable.",
}


def few_vertices(menu: Menu) -> Sequence[Matrix] | None:
    """The vertices, if they are known or quickly listed."""
    if "vertices" in vars(menu):
        return menu.vertices
    if isinstance(menu, Hull):
        return menu.vertices if len(menu.points) <= POINTS_SIFTED else None
    if menu.game.m * menu.game.n > CELLS_LISTED:
        return None
    try:
        return menu.list_vertices(VERTICES_COUNTED)
    except TooLargeError:
        return None


def describe_vertices(
    menu: Menu, vertices: Sequence[Matrix] | None, caption: str | None = None, by: str = "--json"
) -> Iterator[Block]:
    """By default the caption counts them. `by` is what to type to get those that are left out."""
    if vertices is None:
        yield Note(f"Left out: the vertices of {menu}, which may be very many. {WITHOUT_A_LIST}")
        return
    if caption is None:
        caption = f"{len(vertices):,} {'vertex' if len(vertices) == 1 else 'vertices'} of {menu}"
    yield vertex_table(menu.game, vertices[:VERTICES_SHOWN], caption)
    if len(vertices) > VERTICES_SHOWN:
        yield Note(f"Left out: {len(vertices) - VERTICES_SHOWN:,} more, which `{by}` lists.")


def describe_menu(menu: Menu, vertices: Sequence[Matrix] | None) -> Iterator[Block]:
    yield Picture(lambda: pm.plot_menus(menu))
    yield from describe_vertices(menu, vertices)


def feasibility_sentence(condition: Feasibility) -> str:
    verdict = {True: "It meets", False: "It fails", None: "It may or may not meet"}
    return f"{verdict[condition.feasible]} Theorem 3.3's condition: {condition.reason}."


def describe_value(outcome: Outcome, menu: Menu, name: str) -> Iterator[Block]:
    payoffs = [("optimizer", outcome.optimizer), ("learner", outcome.learner)]
    profile = named_profile(menu.game, outcome.profile)
    yield Table([], [("menu", name), *payoffs, ("profile", profile)])
    yield Picture(lambda: pm.plot_menus(menu))


def describe_outcome(outcome: Outcome) -> Iterator[Block]:
    profile = named_profile(outcome.game or Game(outcome.profile), outcome.profile)
    payoffs = [("optimizer", outcome.optimizer), ("learner", outcome.learner)]
    yield Table([], [*payoffs, ("profile", profile)])
    if isinstance(outcome, BracketedOutcome):
        yield Note(outcome.note)
    elif not outcome.complete:
        yield Note(INNER_BOUND)


def value_record(outcome: Outcome) -> dict[str, object]:
    return {
        "optimizer": outcome.optimizer,
        "learner": outcome.learner,
        "profile": outcome.profile,
        "complete": outcome.complete,
    }


def tree_record(game: Game, optimizers: str | None = None) -> dict[str, object]:
    """On a tree: the names of rows and columns, and the class that a verdict is about."""
    names: dict[str, object] = {"rows": game.rows, "columns": game.columns}
    return (names | ({"optimizers": optimizers} if optimizers else {})) if game.is_tree else {}


def describe_comparison(comparison: Comparison, *menus: Menu) -> Iterator[Block]:
    """Given the two menus, it names them and says what each gives the learner."""
    names = [str(menu) for menu in menus] or ["The first menu", "the second menu"]
    yield Text(RELATIONS[comparison.relation].format(*names))
    if comparison.optimizers == "leaf" or (menus and menus[0].game.is_tree):
        yield Note(f"This is about {CLASSES[comparison.optimizers]}.")
    for side, u in enumerate([comparison.first_better_at, comparison.second_better_at]):
        if u is None:
            continue
        if menus:
            payoffs = [menus[k].value(u).learner for k in (side, 1 - side)]
            more, less = map(speller(payoffs), payoffs)
            caption = f"{names[side]} gives the learner {more} instead of {less} against this u_O"
        else:
            caption = f"{names[side].capitalize()} gives the learner more against this u_O"
        game = menus[0].game if menus else comparison.game or Game(u)
        yield from describe_matrix(u, game.rows, game.columns, caption=caption)
    if menus:
        yield Picture(lambda: pm.plot_comparison(menus[0], menus[1], comparison))
    elif not comparison.complete:
        yield Note(INNER_BOUND)


def comparison_record(comparison: Comparison) -> dict[str, object]:
    return {
        "relation": comparison.relation,
        "first_better_at": comparison.first_better_at,
        "second_better_at": comparison.second_better_at,
        "complete": comparison.complete,
    }


def optimality_sentence(verdict: Optimality, name: str) -> Text:
    return Text(f"{name}: {verdict.label}, because {verdict.reason}.")


def describe_optimality(verdict: Optimality, name: str, game: Game | None) -> Iterator[Block]:
    yield optimality_sentence(verdict, name)
    if game and verdict.spare_vertex:
        yield Text(f"The vertex to give up: {named_profile(game, verdict.spare_vertex)}")
    if better := verdict.dominated_by:
        yield from describe_vertices(better, few_vertices(better), "A menu that dominates it")


def optimality_record(verdict: Optimality) -> dict[str, object]:
    """The menu that dominates is written as a menu file is, within the time that is left."""
    better = None
    if verdict.dominated_by:
        vertices = in_time(verdict.dominated_by.vertices)
        better = stamp("menu") | names_record(verdict.dominated_by.game)
        better["vertices"] = [[list(map(str, row)) for row in v] for v in vertices]
    return {
        "optimal": verdict.optimal,
        "reason": verdict.reason,
        "dominated_by": better,
        "spare_vertex": verdict.spare_vertex,
    }


def describe_design(design: Design, vertices: Sequence[Matrix] | None) -> Iterator[Block]:
    game, belief = design.menu.game, design.belief
    expected, otherwise = readable(design.learner), readable(design.no_swap_regret_learner)
    yield Text(f"The learner expects {expected}; on M_NSR it would expect {otherwise}.")
    rows = [
        (weight, outcome.optimizer, outcome.learner, named_profile(game, outcome.profile))
        for weight, outcome in zip(belief.weights, design.outcomes, strict=True)
    ]
    yield Table(["belief", "optimizer", "learner", "the optimizer picks"], rows)
    yield Picture(lambda: pm.plot_design(design, belief))
    if vertices:
        yield from describe_vertices(design.menu, vertices, caption="")


def design_conclusion(design: Design) -> str:
    if design.is_best:
        return "This menu is Pareto-optimal, and no no-regret menu earns more under this belief."
    return (
        "This menu is Pareto-optimal. Some of the learner's actions are equal, and it keeps the "
        "first of them; a no-regret menu that keeps another may earn more under this belief."
    )


def design_record(design: Design) -> dict[str, object]:
    return {
        "learner": design.learner,
        "no_swap_regret_learner": design.no_swap_regret_learner,
        "picks": [outcome.profile for outcome in design.outcomes],
        "is_best": design.is_best,
    }
