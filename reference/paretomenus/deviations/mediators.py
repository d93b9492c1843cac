"""Untimed communication (UTC) deviations: a player who may question mediators that hold x.

At the state (j, τ₁ … τ_k) the player faces the decision point j, and τ_i is the latest answer of
mediator i. The player may

- *act*: play a, and go on to (j′, τ₁ … τ_k) for each point j′ that follows ja; or
- *query* mediator i about a point that follows τ_i, and go on to one state for each answer.

Acting writes the term φ(x)[ja] += flow · x[τ₁] ⋯ x[τ_k]. One mediator gives exactly the linear
maps. k of them give maps of degree at most k, though not all of those; |J| of them give all maps.

States are numbered j·nᵏ + (τ₁ … τ_k in base n). A state's options are its acts, then its queries.
"""

from functools import cached_property

import numpy as np

from paretomenus.deviations.base import Proposal, Terms, TreeDeviations, terms
from paretomenus.deviations.fixed_points import linear_fixed_point
from paretomenus.deviations.nonlinear import NonlinearDeviations
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import Indices, Loop, Numbers, is_exact, offsets, unsigned, zeros
from paretomenus.trees.dag import DecisionDag
from paretomenus.trees.mixtures import Play, as_mixture, local_strategies
from paretomenus.trees.problem import TreeProblem


class LinearMaps(TreeDeviations):
    """The deviations with one mediator, which are exactly the linear maps."""

    covers = "every linear map"

    @property
    def size(self) -> int:
        return _count_options(self.problem, 1)

    def _build(self) -> tuple[DecisionDag, Terms]:
        return _communication_dag(self.problem, 1)

    def matrix(self, flow: Numbers) -> Numbers:
        """The acting flow A, with φ(x) = Ax."""
        n = self.problem.size
        acting = zeros(n * n, is_exact(flow))
        acting[0], acting[n:] = flow[0], flow[self.terms.option[1:]]
        return acting.reshape(n, n)

    def queries(self, flow: Numbers) -> Numbers:
        """The query flow B: at the real point j, B[j, k] asks about the point k."""
        problem = self.problem
        states = np.add.outer(np.arange(len(problem.widths)) * problem.size, problem.parents)
        return flow[self.dag.first[states] + problem.widths[:, np.newaxis] + _ranks(problem)]

    def fixed_point(self, deviation: Proposal, /) -> Numbers:
        return linear_fixed_point(self.problem, self.matrix(deviation.flow))


class Mediators(NonlinearDeviations):
    """The deviations with k mediators. The features are the nᵏ products x[τ₁] ⋯ x[τ_k]."""

    def __init__(self, problem: TreeProblem, count: int, iterates: int | None = None) -> None:
        if count < 1:
            raise InputError(f"there must be at least one mediator, not {count}")
        super().__init__(problem, iterates)
        self.arity = count
        self.covers = (
            f"every deviation with {count} mediators: all linear maps, and some of degree up to "
            f"{count}, but in general not all of those"
        )

    @property
    def size(self) -> int:
        return _count_options(self.problem, self.arity)

    def _build(self) -> tuple[DecisionDag, Terms]:
        return _communication_dag(self.problem, self.arity)

    def features(self, play: Play) -> Numbers:
        total = zeros(self.problem.size**self.arity, is_exact(as_mixture(play).weights))
        for weight, local in local_strategies(self.problem, play):
            factors = np.append(local, 0)
            total += weight * _products(*self._factorisation, factors, np.empty_like(total))
        return total

    def strategies_with(self, feature: int) -> Indices:
        answers = np.unravel_index(feature, (self.problem.size,) * self.arity)
        return np.flatnonzero(self.problem.pure_strategies[:, answers].all(axis=1))

    @cached_property
    def _factorisation(self) -> tuple[Indices, Indices]:
        """Each product as an earlier one, times a factor: under β(x), points choose independently.

        Step back from the latest answer τ. The factor is τ's local probability, unless another
        answer is at τ's point: then it is 1 if they agree, and 0 if they do not.
        """
        problem, answers = self.problem, _answers(self.problem, self.arity)
        latest = answers.max(axis=0)
        place = problem.size ** (self.arity - 1 - answers.argmax(axis=0))
        earlier = np.arange(len(latest)) - (latest - problem.previous[latest]) * place
        agree = (answers == latest).sum(axis=0)
        meet = (problem.point_of[answers] == problem.point_of[latest]).sum(axis=0)
        factor = np.select([meet > agree, agree > 1], [problem.size, 0], latest)
        return unsigned(earlier), unsigned(factor)


@Loop
def _products(earlier: Indices, factor: Indices, factors: Numbers, products: Numbers) -> None:
    products[0] = factors[0]
    for product in range(1, len(products)):
        products[product] = products[earlier[product]] * factors[factor[product]]


def _count_options(problem: TreeProblem, mediators: int) -> int:
    n, points = problem.size, len(problem.widths)
    return 1 + ((n - 1) * n + mediators * points**2) * int(n ** (mediators - 1))


def _answers(problem: TreeProblem, mediators: int) -> Indices:
    """Every (τ₁ … τ_k), as a column."""
    places = problem.size ** np.arange(mediators)[::-1, np.newaxis]
    return np.arange(problem.size**mediators) // places % problem.size


def _ranks(problem: TreeProblem) -> Indices:
    """The place of each point among those with the same parent."""
    order = np.argsort(problem.parents, kind="stable")
    ranks, parents = np.empty_like(order), problem.parents[order]
    ranks[order] = np.arange(len(order)) - np.searchsorted(parents, parents)
    return ranks


def _communication_dag(problem: TreeProblem, mediators: int) -> tuple[DecisionDag, Terms]:
    answers = _answers(problem, mediators)
    tuples = np.arange(answers.shape[1])
    queries = np.bincount(problem.parents, minlength=problem.size)[answers]
    widths = np.add.outer(problem.widths, queries.sum(axis=0))
    first = offsets(widths.ravel(), start=1)[:-1].reshape(widths.shape)
    states = np.arange(widths.size).reshape(widths.shape)

    point = problem.point_of[1:]
    action = np.arange(1, problem.size) - problem.first[point]
    acts = first[point] + action[:, np.newaxis]  # acts[σ − 1, answers]
    opening = problem.parents == 0
    edges = [
        (np.zeros(opening.sum(), np.int64), states[opening, 0]),
        (acts[problem.parents[~opening] - 1], states[~opening]),
    ]
    ranks = _ranks(problem)
    for mediator, answer in enumerate(answers):
        asked, heard = tuples[answer > 0], answer[answer > 0]
        place = problem.size ** (mediators - 1 - mediator)
        before = asked - (heard - problem.previous[heard]) * place
        among_queries = queries[:mediator, before].sum(axis=0) + ranks[problem.point_of[heard]]
        query = first[:, before] + np.add.outer(problem.widths, among_queries)
        edges.append((query, states[:, asked]))

    sources, targets = (np.concatenate(ends, axis=None) for ends in zip(*edges, strict=True))
    written = np.repeat(np.arange(1, problem.size), len(tuples))
    read = np.tile(tuples, problem.size - 1)
    dag = DecisionDag(widths.ravel(), sources, targets)
    return dag, terms(np.append(0, acts), np.append(0, written), np.append(0, read))
