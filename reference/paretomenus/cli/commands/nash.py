"""`paretomenus nash`."""

import click

from paretomenus.cli import equilibria
from paretomenus.cli.inputs import any_game_argument
from paretomenus.cli.output import json_option, show
from paretomenus.cli.plots import plot_option
from paretomenus.games.extensive_form import AnyGame, with_players
from paretomenus.games.normal_form import Side


@click.command("nash")
@any_game_argument
@equilibria.goal_options
@click.option(
    "--algorithm",
    type=click.Choice(["cfr", "cfr+", "discounted", "predictive"]),
    help="By default, discounted on large trees and predictive otherwise.",
)
@plot_option
@json_option
def command(
    game: AnyGame,
    learner: Side,
    plot: str | None,
    as_json: bool,
    rounds: int | None,
    gap: float | None,
    time_limit: float | None,
    algorithm: str | None,
) -> None:
    """Solve a two-player constant-sum game by CFR.

    The gap is the sum of what the two players gain by best responses, in the game's units. One
    table alone holds the learner's payoffs, which the optimizer loses.
    """
    from paretomenus.equilibria.nash import nash, with_opponent
    from paretomenus.reports.equilibria import describe_nash, nash_record
    from paretomenus.support.progress import running_clock

    game = with_players(with_opponent(game), learner)
    with running_clock("solving"):
        run = nash(game, rounds, gap, time_limit=time_limit, algorithm=algorithm)
    show(describe_nash(run), nash_record(run), as_json, plot)
    equilibria.report_shortfall(run, gap)
