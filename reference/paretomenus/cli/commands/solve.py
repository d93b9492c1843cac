"""`paretomenus solve`."""

import click

import paretomenus as pm
from paretomenus.cli import equilibria
from paretomenus.cli.inputs import full_game_argument
from paretomenus.cli.output import json_option, show
from paretomenus.cli.time_limits import time_option
from paretomenus.games.extensive_form import ExtensiveFormGame
from paretomenus.games.normal_form import NormalFormGame


@click.command("solve")
@full_game_argument
@equilibria.deviations_option
@time_option(
    "--time-limit", "Give up after this long, with exit status 3.", payoffs=None, distribution=None
)
@json_option
def command(
    game: NormalFormGame | ExtensiveFormGame,
    deviations: str,
    time_limit: float | None,
    as_json: bool,
) -> None:
    """Find an exact equilibrium of greatest welfare.

    It takes games in normal form, and small trees.
    """
    from paretomenus.reports.equilibria import describe_solution, solution_record

    solved = pm.solve(game, deviations, time_limit)
    show(describe_solution(solved), solution_record(solved, deviations), as_json)
