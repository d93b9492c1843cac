"""What a page says about the menus of a two-player game. Each part has a limit of size."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import inf

from paretomenus.display.blocks import Block, Note, Picture, Table, Text
from paretomenus.display.html import Section
from paretomenus.exact.linear import Matrix
from paretomenus.exploitation.exploit import exploit
from paretomenus.exploitation.menu import BracketedOutcome, SearchedMenu, mean_based_menu
from paretomenus.formats.menus import named_profile
from paretomenus.games.assumptions import broken_assumptions, weakly_dominated_actions
from paretomenus.games.game import Game
from paretomenus.games.normal_form import NormalFormGame
from paretomenus.games.values import Outcome
from paretomenus.mean_based.menu import mean_based_notes
from paretomenus.menus.design import design
from paretomenus.menus.dominance import Comparison, compare, guess_better_at
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.optimality import pareto_optimality
from paretomenus.reports.answer import MB, NSR, Findings
from paretomenus.reports.equilibrium_sections import EXACT, exact_section
from paretomenus.reports.exploitation import describe_exploitation
from paretomenus.reports.games import describe_game, describe_matrix
from paretomenus.reports.menu_plots import plot_menus
from paretomenus.reports.menus import (
    CELLS_LISTED,
    describe_comparison,
    describe_vertices,
    few_vertices,
    optimality_sentence,
)
from paretomenus.support.budget import Budget
from paretomenus.support.errors import TooLargeError

CELLS_JUDGED = 1600
"""In a larger game the menus are neither drawn, judged nor exploited."""
CELLS_SOLVED = 10_000
PAIRS_COMPARED = 3000
"""Deciding dominance may take a linear program for each pair of vertices."""
SECONDS_FOR_EXTRAS = 3.0
"""For the designed learner, and for an optimizer that gains from an inner bound of M_MB."""

ROLES = "The optimizer picks the row, and the learner the column."
MENU = "A learner's menu is the set of average plays that an optimizer can steer it to."
WITH_U_O = "The optimizer picks a menu's rightmost point, and among those the highest."
WITHOUT_U_O = "With no u_O, the menus are spread by what one swap would gain the learner."
NEEDS_U_O = "which needs u_O. Give it with `--optimizer FILE`."
EXPLOITED = "Against a mean-based learner"

Listing = list[tuple[Menu, Sequence[Matrix] | None]]


def game_section(game: Game) -> Section:
    return "The game", [Text(ROLES), *describe_game(game, listed_by="info --json")]


def menu_sections(found: Findings) -> Iterator[Section]:
    """Each section adds what it finds to `found`."""
    game = found.game
    yield game_section(game)
    menus: list[Menu] = [no_swap_regret_menu(game), no_regret_menu(game)]
    listing = [(menu, few_vertices(menu)) for menu in menus]
    if listing[0][1] is not None:
        mean_based = mean_based_menu(game)
        if game.optimizer:
            mean_based = mean_based.searched_for(game.optimizer)
        menus.insert(1, mean_based)
        listing.insert(1, (mean_based, mean_based.vertices))
    yield "Menus", list(_overview(found, menus))
    yield "Pareto-optimality", list(_optimality(found, menus))
    yield "Dominance", list(_dominance(found, listing))
    if game.optimizer:
        yield EXPLOITED, list(_exploit(found, menus[1]))
        yield exact_section(NormalFormGame.from_game(game), [])
    else:
        yield EXPLOITED, [Note(f"Left out: the optimizer's best schedule, {NEEDS_U_O}")]
        yield EXACT, [Note(f"Left out: this section, {NEEDS_U_O}")]
    yield vertex_section(listing)


def vertex_section(listing: Listing) -> Section:
    return "Vertices", [b for pair in listing for b in describe_vertices(*pair, by="menu --json")]


def describe_choices(found: Findings) -> Iterator[Block]:
    """The optimizer's choice from each menu, and what a menu that is made for it would earn."""
    game = found.game
    rows = [
        (name, own.optimizer, own.learner, named_profile(game, own.profile))
        for name, own in found.choices.items()
    ]
    headers = ["menu", "optimizer", "learner", "the optimizer picks"]
    if rows:
        yield Table(headers, rows, "Payoffs at the optimizer's choice", sentences=True)
    try:
        with Budget(SECONDS_FOR_EXTRAS).enforced():
            found.designed = design(game, [(1, game.optimizer_payoffs())])
    except TooLargeError:
        yield Note("Left out: the best no-regret menu against this optimizer. Try `design`.")


def _overview(found: Findings, menus: list[Menu]) -> Iterator[Block]:
    game = found.game
    yield Text(
        f"{MENU} M_NSR is the most that a no-swap-regret learner can concede, M_MB is what every "
        "mean-based learner concedes, and M_NR is the most that a no-regret learner can concede."
    )
    if game.m * game.n > CELLS_JUDGED:
        yield Note(f"Left out: the picture, past {CELLS_JUDGED:,} cells. Try `value --plot`.")
    else:
        yield Picture(lambda: plot_menus(*menus), WITH_U_O if game.optimizer else WITHOUT_U_O)
    if game.optimizer:
        # This is the best point that is known of a menu, and the one that the picture marks.
        found.choices = {menu.name: Menu.value(menu) for menu in menus}
        yield from describe_choices(found)
        if isinstance(menus[1], SearchedMenu) and not found.is_settled(MB):
            bracket = BracketedOutcome(**vars(found.choices[MB]), upper=menus[1].value().upper)
            yield Note(f"On M_MB: {bracket.note}")
    else:
        yield Note(f"Left out: the optimizer's choice, {NEEDS_U_O}")
    if len(menus) == 2:
        yield Note(
            "Left out: M_MB, here and in the verdicts and lists below. It is built from a list of "
            "vertices too long for this page."
        )
    elif not menus[1].complete:
        yield Note(
            "Only an inner bound of M_MB is listed and drawn here. The whole may have more points."
        )


def _optimality(found: Findings, menus: list[Menu]) -> Iterator[Block]:
    game = found.game
    if game.m * game.n > CELLS_JUDGED:
        yield Note(f"Left out, past {CELLS_JUDGED:,} cells. Try `pareto`.")
        return
    yield from describe_verdicts(found, menus)
    found.has_weak_actions = bool(weakly_dominated_actions(game))
    if not broken_assumptions(game):
        found.meets_assumptions = True
        yield Text("The game meets both standing assumptions of Section 2.")


def describe_verdicts(found: Findings, menus: list[Menu]) -> Iterator[Block]:
    for menu in menus:
        verdict = pareto_optimality(menu)
        found.optimal[menu.name] = verdict.optimal
        yield optimality_sentence(verdict, menu.name)


def _dominance(found: Findings, listing: Listing) -> Iterator[Block]:
    counts = {menu.name: len(vertices) if vertices else inf for menu, vertices in listing}
    for first, second in combinations([menu for menu, _ in listing if menu.complete], 2):
        if counts[first.name] * counts[second.name] <= PAIRS_COMPARED:
            comparison: Comparison | None = compare(first, second)
        else:
            comparison = _incomparable(first, second)
        if not comparison:
            yield Note(f"Left out: {first} against {second}, with many vertices. Try `compare`.")
            continue
        blocks = describe_comparison(comparison, first, second)
        yield from (block for block in blocks if not isinstance(block, Picture))
        if first.name == NSR:
            found.relations[second.name] = comparison.relation
            if second.name == MB and (u := comparison.first_better_at):
                found.witnessed = first.value(u).learner, second.value(u).learner
    (safe, _), (middle, _), *_ = listing
    if not middle.complete:
        yield Note("Left out: M_MB against the others, as only an inner bound of it is known.")
        yield from _steering(found, safe, middle)


def _incomparable(first: Menu, second: Menu) -> Comparison | None:
    """A witness each way settles the matter, and a few guesses usually find them."""
    if first.game.m * first.game.n > CELLS_LISTED:
        return None
    ahead, behind = guess_better_at(first, second), guess_better_at(second, first)
    return Comparison("incomparable", ahead, behind, complete=True) if ahead and behind else None


def _steering(found: Findings, safe: Menu, inner: Menu) -> Iterator[Block]:
    """An optimizer who prefers a known point of M_MB to all of M_NSR, at the learner's cost."""
    u, game = None, found.game
    with suppress(TooLargeError), Budget(SECONDS_FOR_EXTRAS).enforced():
        u = guess_better_at(safe, inner)
    if u:
        found.witnessed = safe.value(u).learner, Menu.value(inner, u).learner
        caption = "An optimizer with this u_O gains by steering a mean-based learner to earn less"
        yield from describe_matrix(u, game.rows, game.columns, caption=caption)


def _exploit(found: Findings, menu: Menu) -> Iterator[Block]:
    game = found.game
    if game.m * game.n > CELLS_JUDGED:
        yield Note(f"Left out, past {CELLS_JUDGED:,} cells. Try `exploit`.")
        return
    u = game.optimizer_payoffs()
    try:
        result = menu.exploitation(u) if isinstance(menu, SearchedMenu) else exploit(game)
    except TooLargeError as error:
        yield Note(f"Left out: this section. The reason: {error}.")
        return
    found.choices.setdefault(MB, Outcome.at(result.profile, game, u, complete=False))
    found.mean_based_upper = result.upper
    yield Text("The first three figures are the optimizer's payoffs per round.")
    yield from describe_exploitation(result)
    if not result.is_closed:
        yield Note("The bounds have not met. `exploit --seconds` can search for longer.")
    yield from map(Note, mean_based_notes(game))
