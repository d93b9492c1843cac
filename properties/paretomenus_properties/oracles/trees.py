"""Plans, best responses and regrets on a tree or a DAG, by recursion on their definitions.

Nothing here needs the list of all pure strategies, so the trees may be large. Each maximum is taken
by `greatest`, which a linear program replaces with a variable that lies above every candidate.
"""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.dag import DecisionDag
from paretomenus.trees.problem import TreeProblem

Greatest = Callable[[list[Any]], Any]
DIGITS = 1e-11
"""How far floats may be from an oracle's answer, as a share of the inputs' size."""


def agree(found: Any, expected: Any, size: float = 1) -> bool:
    """Exactly, unless floats are expected."""
    found, expected = np.asarray(found), np.asarray(expected)
    if found.shape != expected.shape or expected.dtype != float:
        return np.array_equal(found, expected)
    return found.dtype != object and bool((abs(found - expected) <= DIGITS * size).all())


def points_after(dag: DecisionDag) -> list[list[int]]:
    following: list[list[int]] = [[] for _ in range(dag.size)]
    for point in range(len(dag.widths)):
        for option in dag.leading_to(point):
            following[option].append(point)
    return following


def plans(problem: TreeProblem) -> Indices:
    """The pure strategies. Those that choose an earlier action at an earlier point come first."""
    following = points_after(problem)

    def after(sequence: int) -> list[Indices]:
        own = np.eye(1, problem.size, sequence, int)[0]
        ways = ([x for a in problem.options(j) for x in after(a)] for j in following[sequence])
        return [sum(chosen, own) for chosen in product(*ways)]

    return np.array(sorted(after(0), key=list, reverse=True))


def misses(dag: DecisionDag, flow: Numbers) -> list[Any]:
    """By how much a vector misses each constraint on a flow."""
    points = range(len(dag.widths))
    surpluses = (flow[dag.options(j)].sum() - flow[dag.leading_to(j)].sum() for j in points)
    return [abs(flow[0] - 1), max(0, -min(flow)), *map(abs, surpluses)]


def _best_from(
    dag: DecisionDag, following: list[list[int]], u: Numbers, greatest: Greatest
) -> Callable[[int], Any]:
    @cache
    def facing(point: int) -> Any:
        return greatest([sum(map(facing, following[a]), u[a]) for a in dag.options(point)])

    return facing


def best_value(dag: DecisionDag, u: Numbers, greatest: Greatest = max) -> Any:
    following = points_after(dag)
    return sum(map(_best_from(dag, following, u, greatest), following[0]), u[0])


def regret_by_definition(
    problem: TreeProblem, name: str, pure: Indices, told: Numbers, greatest: Greatest = max
) -> Any:
    """Row s of `told` is the sum of the utilities in the rounds in which `pure[s]` was drawn."""
    earned = np.where(pure, told, 0).sum(axis=0)
    if name == "external":
        return best_value(problem, told.sum(axis=0), greatest) - earned.sum()
    if name == "swap":
        return sum(best_value(problem, u, greatest) for u in told) - earned.sum()
    if name != "trigger":
        count = 1 if name == "linear" else int(name.removeprefix("degree-"))
        return best_mediated_value(problem, count, pure, told, greatest) - earned.sum()
    following = points_after(problem)
    gains = [regret_by_definition(problem, "external", pure, told, greatest)]
    for trigger in reversed(range(1, problem.size)):
        facing = _best_from(problem, following, told[pure[:, trigger] == 1].sum(axis=0), greatest)
        gains.append(facing(int(problem.point_of[trigger])) - earned[trigger])
        earned[problem.previous[trigger]] += earned[trigger]  # It is given up with its parent.
    return greatest(gains)


def best_mediated_value(
    problem: TreeProblem, mediators: int, pure: Indices, told: Numbers, greatest: Greatest = max
) -> Any:
    """What a player earns who questions so many mediators, by the rules of that game."""
    following, actions = (
        points_after(problem),
        list(map(problem.options, range(len(problem.widths)))),
    )

    @cache
    def utilities(answers: tuple[int, ...]) -> list[Any]:
        return list(told[pure[:, answers].all(axis=1)].sum(axis=0).tolist())

    def after(sequence: int, answers: tuple[int, ...]) -> Any:
        return sum((facing(j, answers) for j in following[sequence]), utilities(answers)[sequence])

    @cache
    def facing(point: int, answers: tuple[int, ...]) -> Any:
        worths = [after(sequence, answers) for sequence in actions[point]]
        for mediator, latest in enumerate(answers):
            others = answers[:mediator] + answers[mediator + 1 :]
            for asked in following[latest]:
                heard = (tuple(sorted((*others, answer))) for answer in actions[asked])
                worths.append(sum(facing(point, each) for each in heard))
        return greatest(worths)

    return after(0, (0,) * mediators)


def accepts(check: Callable[..., object], *arguments: Any) -> bool:
    try:
        check(*arguments)
    except InputError:
        return False
    return True
