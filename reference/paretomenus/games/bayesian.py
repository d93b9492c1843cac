"""Bayesian games, typed as types, a prior, actions and payoffs.

Chance draws a type for each player. Each sees only their own, and all then act at once.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from reprlib import repr as abridged
from typing import Any, TypeAlias

from paretomenus.exact.linear import Vector, uniform
from paretomenus.exact.numbers import VectorLike, as_vector
from paretomenus.games.building import Chance, Decision, Tree, build_tree
from paretomenus.games.extensive_form import ExtensiveFormGame
from paretomenus.games.names import in_order, unwrapped
from paretomenus.games.normal_form import numbered_players
from paretomenus.support.errors import InputError, TooLargeError

MAX_OUTCOMES = 200_000

Labels: TypeAlias = tuple[Any, ...]
"""Types or actions, as the user gave them. Their names are their `str`."""
Nested: TypeAlias = Iterable[object]
"""A table. Each level is a list in order, or a dictionary or a Series by name."""


def bayesian_game(
    types: Nested,
    actions: Nested,
    payoffs: Callable[[Labels, Labels], VectorLike] | Nested,
    prior: Nested | None = None,
) -> ExtensiveFormGame:
    """The tree of a Bayesian game. With two players, the second is the learner.

    `types` and `actions` have an entry for each player, in a list or by the players' names. A
    player's types are a list, if they are equally likely, or a dictionary of their probabilities.
    For types that are correlated, give lists, and the table `prior[type₁][type₂]`. A player's
    actions are a list, or a dictionary with a list for each type. `payoffs(types, actions)` returns
    what each player gets; it may also be the table `payoffs[type₁][type₂][action₁][action₂]`.

    >>> def sale(types, actions):
    ...     (_, value), (price, reply) = types, actions
    ...     return (price, value - price) if reply == "buy" else (0, 0)
    >>> game = pm.bayesian_game([["seller"], {1: "2/3", 4: "1/3"}], [[1, 3], ["buy", "pass"]], sale)
    >>> game.as_game().columns
    ('1: buy', '1: pass', '4: buy', '4: pass')
    """
    given = _labels(types := unwrapped(types, "types"), "types", distinct=False)
    players = tuple(map(str, given)) if isinstance(types, Mapping) else numbered_players(len(given))
    own_types = [unwrapped(own, "types") for own in _entries(types, players, "types")]
    kinds = [_labels(own, f"types of {who}") for who, own in zip(players, own_types, strict=True)]
    choices = [
        _actions_by_type(own, kind, f"actions of {who}")
        for who, kind, own in zip(
            players, kinds, _entries(actions, players, "actions"), strict=True
        )
    ]
    if (count := prod(sum(map(len, own)) for own in choices)) > MAX_OUTCOMES:
        raise TooLargeError(f"{count:,} outcomes pass the limit of {MAX_OUTCOMES:,}")
    odds = _prior(players, own_types, kinds, prior)

    def subtree(state: tuple[int, ...], played: tuple[int, ...]) -> Tree:
        open_to = [own[k] for own, k in zip(choices, state, strict=True)]
        if (player := len(played)) < len(players):
            following = {
                str(a): subtree(state, (*played, k)) for k, a in enumerate(open_to[player])
            }
            return Decision(player, str(kinds[player][state[player]]), following)
        drawn, chosen = _picked(kinds, state), _picked(open_to, played)
        place = f"payoffs at types {_text(drawn)} and actions {_text(chosen)}"
        if callable(payoffs):
            paid = payoffs(drawn, chosen)
        else:
            paid = _look_up(payoffs, [*kinds, *open_to], state + played, "payoffs")
        return as_vector(_entries(paid, players, place), place)

    states = {str(list(map(str, _picked(kinds, state)))): subtree(state, ()) for state in odds}
    root = Chance(states, list(odds.values()))
    return build_tree(root, players)


def _prior(
    players: Sequence[str], given: list[Any], kinds: list[Labels], prior: Nested | None
) -> dict[tuple[int, ...], Fraction]:
    """The probability of each list of types that can occur."""
    states = list(product(*(range(len(own)) for own in kinds)))
    if prior is None:
        own_odds = [
            _distribution(own.values(), f"types of {who}")
            if isinstance(own, Mapping)
            else uniform(len(kind))
            for who, own, kind in zip(players, given, kinds, strict=True)
        ]
        odds: Vector = tuple(Fraction(prod(_picked(own_odds, state))) for state in states)
    elif any(isinstance(own, Mapping) for own in given):
        raise InputError("give the probabilities either with the types or as the prior, not both")
    else:
        odds = _distribution([_look_up(prior, kinds, state, "prior") for state in states], "prior")
    possible = {state: p for state, p in zip(states, odds, strict=True) if p}
    for who, own, occurring in zip(
        players, kinds, map(set, zip(*possible, strict=True)), strict=True
    ):
        if never := [kind for k, kind in enumerate(own) if k not in occurring]:
            raise InputError(f"types of {who}: {never[0]} has probability 0; leave it out")
    return possible


def _distribution(values: Iterable[Any], place: str) -> Vector:
    odds = as_vector(list(values), place)
    if min(odds) < 0 or sum(odds) != 1:
        raise InputError(f"{place}: probabilities must be at least 0 and sum to 1, not {sum(odds)}")
    return odds


def _actions_by_type(given: object, kinds: Labels, place: str) -> list[Labels]:
    if isinstance(given := unwrapped(given, place), Mapping):
        return [_labels(unwrapped(own, place), place) for own in _entries(given, kinds, place)]
    return [_labels(given, place)] * len(kinds)


def _labels(given: object, place: str, distinct: bool = True) -> Labels:
    labels = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else ()
    if not labels:
        raise InputError(f"{place}: expected a list, found {abridged(given)}")
    if distinct and any(isinstance(label, list | dict | None) for label in labels):
        raise InputError(f"{place}: expected a list of names or numbers, found {abridged(given)}")
    if distinct and len(set(map(str, labels))) < len(labels):
        raise InputError(f"{place}: a name appears twice in {abridged(_text(labels))}")
    return labels


def _entries(level: object, labels: Sequence[object], place: str) -> list[Any]:
    """One level of a table, in the order of these labels."""
    entries = _labels(in_order(level, tuple(map(str, labels)), place), place, False)
    if len(entries) != len(labels):
        raise InputError(f"{place}: {len(entries)} entries for {abridged(_text(labels))}")
    return list(entries)


def _look_up(table: Any, axes: Sequence[Labels], position: Sequence[int], place: str) -> Any:
    for labels, k in zip(axes, position, strict=True):
        table, place = _entries(table, labels, place)[k], f"{place}[{labels[k]}]"
    return table


def _picked(axes: Sequence[Sequence[Any]], position: Sequence[int]) -> Labels:
    return tuple(labels[k] for labels, k in zip(axes, position, strict=True))


def _text(labels: Iterable[object]) -> str:
    return ", ".join(map(str, labels))
