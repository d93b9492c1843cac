"""`paretomenus learn`."""

import click

import paretomenus as pm
from paretomenus.cli import equilibria
from paretomenus.cli.inputs import full_game_argument
from paretomenus.cli.output import json_option, show
from paretomenus.cli.plots import plot_option
from paretomenus.cli.workers import jobs_option, scheduler_option
from paretomenus.games.extensive_form import ExtensiveFormGame
from paretomenus.games.normal_form import NormalFormGame


@click.command("learn")
@full_game_argument
@click.option(
    "--deviations",
    metavar="D",
    help=f"{equilibria.DEVIATIONS_HELP}  [default with --player: external]",
)
@equilibria.goal_options
@click.option(
    "--algorithm",
    type=click.Choice(["ggm", "blum-mansour", "tree-swap"]),
    help="By default, the one that suits each player's size.",
)
@click.option(
    "--player",
    "players",
    multiple=True,
    metavar="LEARNER",
    help="One for each player, in order, or one for all.",
)
@click.option(
    "--adapter",
    "adapters",
    multiple=True,
    type=click.Choice(["losses", "rewards", "history", "none"]),
    help="As in `check`. One for each player, or one for all.",
)
@click.option(
    "--setting",
    "settings",
    multiple=True,
    metavar="SETTING",
    help="full, bandit, opponent, tree or auto; or local, for a copy at each decision point. "
    "One for each player, or one for all.",
)
@click.option(
    "--seeds",
    type=click.IntRange(min=1),
    metavar="N",
    help="Play N times.  [default: 10, or 2 if those give the same play]",
)
@click.option("--seed", type=click.IntRange(min=0), metavar="S", help="The first.  [default: 0]")
@jobs_option
@scheduler_option
@plot_option
@json_option
def command(
    game: NormalFormGame | ExtensiveFormGame,
    deviations: str | None,
    plot: str | None,
    as_json: bool,
    rounds: int | None,
    gap: float | None,
    time_limit: float | None,
    algorithm: str | None,
    players: tuple[str, ...],
    adapters: tuple[str, ...],
    settings: tuple[str, ...],
    seeds: int | None,
    seed: int | None,
    jobs: int | None,
) -> None:
    """Learn an equilibrium in self-play, or play learners against each other.

    The gap is the most that any player gains from any deviation in D, in the game's units.

    LEARNER is FILE.py:NAME as `check` takes it, or one of ours, such as Hedge, Exp3 or cfr.
    """
    from paretomenus.support.progress import running_clock

    if players:
        from paretomenus.reports.matches import describe_match, match_record

        with running_clock("learning"):
            match = pm.learn(
                game,
                deviations,
                rounds,
                gap,
                time_limit,
                algorithm,
                players=players,
                adapters=adapters or None,
                settings=settings or None,
                seeds=seeds,
                seed=seed,
                jobs=jobs,
            )
        show(describe_match(match), match_record(match) if as_json else {}, as_json, plot)
        equilibria.report_shortfall(match, gap)
        return
    if adapters or settings or (seeds, seed, jobs) != (None, None, None):
        raise click.UsageError("--adapter, --setting, --seeds, --seed and --jobs need --player.")
    if deviations is None:
        raise click.UsageError("Missing option '--deviations', or '--player'.")
    from paretomenus.reports.equilibria import describe_learning, learning_record

    with running_clock("learning"):
        run = pm.learn(game, deviations, rounds, gap, time_limit=time_limit, algorithm=algorithm)
    description = describe_learning(run, deviations)
    show(description, learning_record(run, deviations), as_json, plot)
    equilibria.report_shortfall(run, gap)
