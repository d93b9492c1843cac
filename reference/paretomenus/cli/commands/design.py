"""`paretomenus design`."""

import sys

import click

import paretomenus as pm
from paretomenus.cli.inputs import game_argument
from paretomenus.cli.menus import (
    print_notes,
    print_vertices,
)
from paretomenus.cli.output import json_option, print_table
from paretomenus.cli.plots import plot_option
from paretomenus.games.game import Game


@click.command("design")
@game_argument
@click.option(
    "--belief",
    "path",
    required=True,
    metavar="FILE",
    help='JSON: [{"weight": …, "optimizer": [[…]]}, …], with rows for the optimizer\'s actions.',
)
@plot_option
@json_option
def command(game: Game, path: str, plot: str | None, as_json: bool) -> None:
    """Design the best no-regret menu for a belief.

    The output of --json is a menu file, which the other commands read.
    """
    from paretomenus.formats.menus import menu_json, profile_text

    belief = pm.read_belief(game, path)
    best = pm.design(game, belief)
    baseline = belief.learner_value(pm.no_swap_regret_menu(game))
    verdict = pm.pareto_optimality(best.menu)
    if plot:
        pm.save_figure(pm.plot_design(best, belief), plot)
    if as_json:
        found = {"learner": best.learner, "no_swap_regret_learner": baseline}
        judged = {"optimal": verdict.optimal, "reason": verdict.reason}
        sys.stdout.writelines(menu_json(best.menu, **found, **judged))
        return
    click.echo(f"The learner expects {best.learner}; on M_NSR it would expect {baseline}.\n")
    print_table(
        [
            (weight, outcome.optimizer, outcome.learner, profile_text(game, outcome.profile))
            for weight, outcome in zip(belief.weights, best.outcomes, strict=True)
        ],
        ["belief", "optimizer", "learner", "the optimizer picks"],
    )
    click.echo()
    print_vertices(best.menu)
    print_notes([f"This menu: {verdict.label}, because {verdict.reason}."])
