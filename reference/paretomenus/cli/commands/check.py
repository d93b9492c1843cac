"""`paretomenus check`."""

import sys
from dataclasses import replace

import click
from click.core import ParameterSource

import paretomenus as pm
from paretomenus.cli.faults import FAILS, UNDECIDED
from paretomenus.cli.inputs import Reading, reading_options
from paretomenus.cli.output import json_option, print_json, show, wants_latex
from paretomenus.cli.plots import page_path, plot_option
from paretomenus.cli.time_limits import time_option
from paretomenus.cli.workers import jobs_option, scheduler_option
from paretomenus.display.blocks import Code
from paretomenus.support.errors import InputError

STATUS = {"passes": 0, "fails": FAILS, "inconclusive": UNDECIDED}
NOT_REPEATED = "name", "save", "plot", "page", "as_json", "latex", "force", "jobs", "scheduler"


@click.command("check")
@click.argument("name", metavar="FILE.py:NAME")
@click.option(
    "--claim",
    "claims",
    multiple=True,
    type=click.Choice(
        [
            "no-regret",
            "no-swap-regret",
            "mean-based",
            "no-trigger-regret",
            "no-linear-regret",
            "no-profile-swap-regret",
        ]
    ),
    help="Exit with status 1 if this guarantee fails, and 3 if it is undecided.",
)
@click.option(
    "--bound",
    "bounds",
    multiple=True,
    metavar="[CLAIM=]FORMULA",
    help="A bound on total regret, such as 'sqrt(2*T*log(n))'. "
    "With a free constant, as in 'C*sqrt(T)', it finds how large C must be.",
)
@click.option(
    "--adversary",
    "adversaries",
    multiple=True,
    metavar="FILE.py:NAME",
    help="An adversary of your own, to run beside those that are searched.",
)
@click.option("--game", metavar="GAME", help="The game to play.  [default: contract, chicken]")
@reading_options
@click.option(
    "--adapter",
    type=click.Choice(["losses", "rewards", "history"]),
    help="NAME observes losses or rewards in [0, 1], or is a function of the history.",
)
@click.option(
    "--setting",
    metavar="SETTING",
    help="full, bandit, opponent or tree.  [default: as NAME's arguments and methods show]",
)
@click.option("--save", metavar="FOLDER", help="Write each witness there, for `replay`.")
@click.option("--seed", default=0, help="Seeds the searches and the learner.")
@click.option(
    "--horizon", type=int, help="The longest run, which a pass must reach.  [default: as needed]"
)
@time_option("--seconds", "The time allowed for the whole check.", 120.0)
@plot_option
@click.option(
    "--report", "page", metavar="FILE", callback=page_path, help="Also write one .html page."
)
@jobs_option
@scheduler_option
@json_option
def command(
    name: str,
    claims: tuple[str, ...],
    bounds: tuple[str, ...],
    adversaries: tuple[str, ...],
    game: str | None,
    reading: Reading,
    adapter: str | None,
    setting: str | None,
    save: str | None,
    seed: int,
    horizon: int | None,
    seconds: float,
    plot: str | None,
    page: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Check your learner's guarantees, and find its bugs.

    NAME is a class or function of (n_actions, horizon), with strategy() and observe(payoffs); or
    for a bandit, with act() and observe(action, payoff). On a tree its first argument is
    `problem`. module:NAME works too, and so does the name of one of ours, such as Hedge.
    """
    from paretomenus.checks.bounds import parse_bound

    if reading.optimizer and not game:
        raise InputError("--optimizer needs --game")
    declared: dict[str, str] = {}
    for claim, formula in map(parse_bound, bounds):
        if claim in declared:
            raise InputError(f"--bound: {claim} has two bounds; give one for each claim")
        declared[claim] = formula
    report = pm.check_learner(
        name,
        claims,
        reading.game(game) if game else None,
        bounds=declared,
        adversaries=adversaries,
        setting=setting,
        adapter=adapter,
        seed=seed,
        horizon=horizon,
        seconds=seconds,
        jobs=jobs,
    )
    games = [replace(played, name=game or played.name) for played in report.games]
    report = replace(report, games=games, command=_words_that_repeat_it(), folder=save)
    if save:
        report.save_witnesses(save)
    if as_json:
        print_json(report.as_json())
    else:
        show(report.describe() if wants_latex() else [Code(str(report))])
    if plot:
        pm.save_figure(pm.plot_check(report), plot)
    if page:
        pm.write_check_report(report, page)
    sys.exit(STATUS[report.outcome])


def _words_that_repeat_it() -> list[str]:
    """This command with its seed, and without the options that only say where output goes."""
    context = click.get_current_context()
    words = ["paretomenus", "check", context.params["name"]]
    for option in context.command.params:
        given = context.get_parameter_source(str(option.name)) == ParameterSource.COMMANDLINE
        if (given or option.name == "seed") and option.name not in NOT_REPEATED:
            value = context.params[str(option.name)]
            for each in value if isinstance(value, tuple) else [value]:
                words += option.opts[:1] if each is True else [option.opts[0], str(each)]
    return words
