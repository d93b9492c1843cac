"""The description and the JSON record of what `learn`, `nash` and `solve` find."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import paretomenus as pm
from paretomenus.display.blocks import Block, Name, Note, Picture, Table, Text
from paretomenus.exact.spelling import float_text, readable
from paretomenus.formats.json_text import stamp

if TYPE_CHECKING:
    from paretomenus.equilibria.learn import Learnt
    from paretomenus.equilibria.nash import Nash
    from paretomenus.equilibria.solve import Solved
    from paretomenus.equilibria.stopping import Run

DECISIONS_SHOWN = 40
DECIMALS_SHOWN = 4


def describe_learning(run: "Learnt", name: str = "gap") -> Iterator[Block]:
    columns = zip(map(Name, run.players), run.payoffs, run.gaps, run.algorithms, strict=True)
    rows = [
        (player, float_text(payoff, 6), f"{gap:.3g}", rule) for player, payoff, gap, rule in columns
    ]
    yield Table(["player", "payoff", "gap", "algorithm"], rows)
    yield from describe_deviations(run.players, run.covers)
    yield from _convergence(run, name)


def learning_record(run: "Learnt", deviations: str) -> dict[str, object]:
    return _run_record("learn", run) | {
        "deviations": deviations,
        "covers": run.covers,
        "algorithms": run.algorithms,
        "gaps": run.gaps,
        "joint": None if run.joint is None else run.joint.tolist(),
    }


def describe_nash(run: "Nash") -> Iterator[Block]:
    players = list(map(Name, run.players))
    payoffs = [float_text(payoff, 6) for payoff in run.payoffs]
    yield Table(["player", "payoff"], list(zip(players, payoffs, strict=True)))
    rows = [
        (
            Name(f"{player}, at {name or number}") if len(names) > 1 else player,
            _mixture(actions, mix),
        )
        for player, names, own in zip(players, run.names, run.behaviour, strict=True)
        for number, ((name, actions), mix) in enumerate(zip(names, own, strict=True))
    ]
    if len(rows) > DECISIONS_SHOWN:
        yield Note(f"The strategies cover {len(rows):,} information sets; `--json` lists them.")
    else:
        yield Table(["player", "strategy"], rows)
    yield from _convergence(run, run.algorithm)


def nash_record(run: "Nash") -> dict[str, object]:
    details = {"algorithm": run.algorithm, "strategies": run.behaviour, "names": run.names}
    return _run_record("nash", run) | details


def describe_solution(solved: "Solved") -> Iterator[Block]:
    players = list(map(Name, solved.form.players))
    rows = [
        [drawn.probability, *map(_pure_strategy, solved.form.names, solved.actions(drawn))]
        for drawn in solved.distribution
    ]
    yield Table(["probability", *players], [*rows, ["payoff", *solved.payoffs]])
    yield from describe_deviations(players, solved.covers)
    yield Text(f"Welfare {readable(solved.welfare)}.")


def solution_record(solved: "Solved", deviations: str) -> dict[str, object]:
    distribution = []
    for drawn in solved.distribution:
        actions = solved.actions(drawn)
        profile = [own[0] for own in actions] if solved.form.is_normal_form else actions
        distribution.append({"probability": drawn.probability, "profile": profile})
    return stamp("solve") | {
        "payoffs": solved.payoffs,
        "welfare": solved.welfare,
        "deviations": deviations,
        "covers": solved.covers,
        "distribution": distribution,
    }


def _run_record(kind: str, run: "Run") -> dict[str, object]:
    return stamp(kind) | {
        "rounds": run.rounds,
        "gap": run.gap,
        "payoffs": run.payoffs,
        "seconds": run.seconds,
        "stopped_by": run.stopped_by,
        "checkpoints": [{"round": each.round, "gap": each.gap} for each in run.checkpoints],
    }


def _convergence(run: "Run", name: str) -> Iterator[Block]:
    rounds = "1 round" if run.rounds == 1 else f"{run.rounds:,} rounds"
    yield Text(f"Gap {run.gap:.3g} after {rounds} ({run.seconds:.2g} s).")
    yield Picture(lambda: pm.plot_gaps({name: run}))


def describe_deviations(players: Sequence[str], covers: Sequence[str]) -> list[Text]:
    if len(set(covers)) == 1:
        return [Text(f"Deviations: {covers[0]}.")]
    pairs = zip(players, covers, strict=True)
    return [Text(f"Deviations of {player}: {words}.") for player, words in pairs]


def _mixture(actions: Sequence[str], probabilities: Sequence[float]) -> Name:
    """Actions whose probability rounds to 0 are left out."""
    rounded = zip(actions, (round(p, DECIMALS_SHOWN) for p in probabilities), strict=True)
    return Name(", ".join(f"{action}: {p:g}" for action, p in rounded if p))


def _pure_strategy(
    names: Sequence[tuple[str, Sequence[str]]], actions: Sequence[int | None]
) -> Name:
    """An information set or an action without a name goes by its number."""
    choices = (
        (f"{name or number}: " if len(names) > 1 else "") + (labels[action] or str(action))
        for number, ((name, labels), action) in enumerate(zip(names, actions, strict=True))
        if action is not None
    )
    return Name(", ".join(choices))
