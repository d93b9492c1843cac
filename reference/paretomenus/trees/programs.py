"""Flows and best responses, as parts of exact linear programs."""

from collections.abc import Iterable, Sequence

from paretomenus.exact.lp import Linear, LinearProgram, Scalar, summed
from paretomenus.trees.dag import DecisionDag


def flow_variables(program: LinearProgram, dag: DecisionDag) -> list[Linear]:
    """New variables that form a flow. On a tree, a strategy in sequence form."""
    flow = program.variables(dag.size)
    program.require(flow[0].equals(1))
    for point in range(len(dag.widths)):
        entering = summed(flow[option] for option in dag.leading_to(point))
        program.require(summed(flow[option] for option in dag.options(point)).equals(entering))
    return flow


def best_response_ceiling(
    program: LinearProgram, dag: DecisionDag, utilities: Sequence[Iterable[Linear]], scale: Scalar
) -> Linear:
    """An expression that can be as low as the best response's value, and no lower.

    It is the best-response recursion with ≥ in place of max. Each option's utility comes as a list
    of terms, whose coefficients are of about the size `scale`.
    """
    worth = list(map(list, utilities))
    values = [scale * value for value in program.variables(len(dag.widths), free=True)]
    for point, value in enumerate(values):
        for option in dag.leading_to(point):
            worth[option].append(value)
    for point, value in enumerate(values):
        program.require(*(summed(worth[option]) <= value for option in dag.options(point)))
    return summed(worth[0])
