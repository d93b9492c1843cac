"""The lecture: coarse correlated equilibria (CCE), correlated equilibria (CE) and Φ-equilibria.

A *profile* gives each player one pure strategy, by its number. A player's payoffs and a joint
distribution μ are both tables by profile, and μ may leave out those that it never draws. A
deviation φ is the list of its values. A player's *gap* is the most that one deviation in Φ gains.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import log, prod, sqrt
from typing import TypeAlias

from paretomenus.deviations.constant import Constants
from paretomenus.deviations.learners import OverPureStrategies
from paretomenus.exact.linear import ZERO, Table, Vector, flatten, total
from paretomenus.games.bundled import chicken
from paretomenus.games.normal_form import NormalFormGame
from paretomenus.games.sequence_form import sequence_form
from paretomenus.learners.ftrl import Hedge
from paretomenus.statements.lecture_runs import BoundedRun, regret_against, self_play
from paretomenus.statements.registry import ROUNDING, conclude, is_distribution, statement, suppose

Profile: TypeAlias = tuple[int, ...]
ByProfile: TypeAlias = Mapping[Profile, Fraction]
Map: TypeAlias = Sequence[int]

CHICKEN = chicken()
CHICKEN_VERTICES = (0, 1, 0, 0), (0, 0, 1, 0), (5, 1, 1, 0), (0, 5, 5, 1), (25, 5, 5, 1)
"""The vertices of the set of Chicken's correlated equilibria, before they are scaled to sum 1."""


@statement("phi-cce-from-regret")
def no_regret_play_nears_a_cce(game: NormalFormGame, horizon: int) -> list[BoundedRun]:
    """Slide 2. If every player runs a no-regret learner, their average play is nearly a CCE.

    Let μ̄ be the average of the T rounds' product distributions. A player's gap is the most that one
    fixed action gains in μ̄. It equals the player's external regret over T. With Hedge (the slides'
    MWU) on n actions, it is therefore at most √(2 ln n / T). Return each player's run.
    """
    suppose(max(map(abs, flatten(game.payoffs))) <= 1, "the payoffs lie in [−1, 1]")
    form = sequence_form(game)
    runs = self_play(form, [OverPureStrategies(x, horizon, Hedge) for x in form.problems], horizon)
    average = average_profile(
        list(zip(*(run.strategies[:, 1:].tolist() for run in runs), strict=True))
    )
    results = []
    for player, n in enumerate(game.shape):
        gap = max(gain(_payoffs(game, player), average, player, phi) for phi in constant_maps(n))
        regret = regret_against(runs[player], Constants(form.problems[player]))
        bound = sqrt(2 * horizon * log(n))
        conclude(abs(gap - regret / horizon) <= ROUNDING, "the gap is the average regret")
        conclude(regret <= bound + ROUNDING, "the gap is at most √(2 ln n / T)")
        results.append(BoundedRun(runs[player], regret, bound))
    return results


@statement("phi-cce-dominated")
def dominated_action_in_a_cce() -> tuple[NormalFormGame, ByProfile]:
    """Slide 4. A coarse correlated equilibrium (CCE) can play a strictly dominated strategy.

    The slide leaves the example as homework. Here the row A strictly dominates the row C, and the
    column player is indifferent, yet (C, L)/2 + (B, R)/2 is a CCE. Return the game and that CCE.
    """
    a, b, c = (2, 0), (0, 2), (1, -1)
    game = NormalFormGame.from_arrays([a, b, c], [(0, 0)] * 3, actions=["ABC", "LR"])
    joint = dict.fromkeys(game.profiles(), ZERO) | {(2, 0): Fraction(1, 2), (1, 1): Fraction(1, 2)}
    conclude(a[0] > c[0] and a[1] > c[1], "A strictly dominates C")
    conclude(is_phi_equilibrium(game, joint, constant_maps), "(C, L)/2 + (B, R)/2 is a CCE")
    return game, joint


@statement("phi-chicken")
def gains_in_chicken(joint: Sequence[Fraction]) -> Vector:
    """Slides 12–13. In Chicken, any mixture of (Stop, Go) and (Go, Stop) is a CE, and so a CCE.

    Stopping pays 0. Going pays 1 if the other player stops, and −5 if not. More generally, let a,
    b, c and d be the chances of (Stop, Stop), (Stop, Go), (Go, Stop) and (Go, Go). This is a
    correlated equilibrium (CE), and equally a coarse one (CCE), exactly when no player gains by
    disobeying Stop or Go. Return those four gains, the row player's first.
    """
    suppose(is_distribution(joint), "the four chances form a distribution")
    a, b, c, d = joint
    gains = a - 5 * b, 5 * d - c, a - 5 * c, 5 * d - b
    obeyed, mu = all(each <= 0 for each in gains), dict(zip(CHICKEN.profiles(), joint, strict=True))
    conclude(obeyed == is_phi_equilibrium(CHICKEN, mu, all_maps), "the gains decide the CEs")
    conclude(obeyed == is_phi_equilibrium(CHICKEN, mu, constant_maps), "they decide the CCEs too")
    conclude(obeyed or b + c < 1, "a mixture of (Stop, Go) and (Go, Stop) is an equilibrium")
    return gains


@statement("phi-special-cases")
def is_phi_equilibrium(
    game: NormalFormGame, joint: ByProfile, deviations: Callable[[int], Iterable[Map]]
) -> bool:
    """Slide 22. A joint distribution μ is a Φ-equilibrium if no player gains by a map in Φ.

    The gain of player i from a map φ of its own strategies is E[u_i(φ(x_i), x_−i) − u_i(x)], with x
    drawn from μ. `deviations(n)` lists Φ for a player who has n strategies.
    """
    suppose(is_distribution(list(joint.values())), "μ is a distribution")
    maps = ((player, phi) for player, n in enumerate(game.shape) for phi in deviations(n))
    return all(gain(_payoffs(game, player), joint, player, phi) <= 0 for player, phi in maps)


@statement("phi-special-cases")
def coarse_correlated_gap(payoffs: ByProfile, joint: ByProfile, player: int) -> Fraction:
    """Slide 22. When Φ holds the constant maps, the Φ-equilibria are the CCEs.

    A coarse correlated equilibrium (CCE) asks that no player gain by ignoring the recommendation
    and playing one fixed strategy. The most so gained is the gain of the best constant map.
    """
    own = range(max(payoffs)[player] + 1)
    gap = max(total(_gain_when_told(payoffs, joint, player, a, b) for a in own) for b in own)
    gains = [gain(payoffs, joint, player, phi) for phi in constant_maps(len(own))]
    conclude(all(gap >= each for each in gains) and gap in gains, "the best constant gains as much")
    return gap


@statement("phi-special-cases")
def correlated_gap(payoffs: ByProfile, joint: ByProfile, player: int) -> Fraction:
    """Slide 22. When Φ holds all maps, the Φ-equilibria are the CEs.

    A correlated equilibrium (CE) asks that no player gain by hearing the recommendation a and then
    choosing a strategy b, which gains `told[a][b]`. The most so gained is the gain of the best of
    all maps.
    """
    own = range(max(payoffs)[player] + 1)
    told = [[_gain_when_told(payoffs, joint, player, a, b) for b in own] for a in own]
    best = [max(own, key=told[a].__getitem__) for a in own]
    gap = total(told[a][best[a]] for a in own)
    conclude(gain(payoffs, joint, player, best) == gap, "one map gains as much")
    for phi in all_maps(len(own)):
        conclude(gain(payoffs, joint, player, phi) <= gap, "no map gains more")
    return gap


@statement("phi-regret-to-equilibrium")
def gains_in_the_average_profile(
    payoffs: ByProfile, rounds: Sequence[Table[Fraction]], player: int, deviations: Iterable[Map]
) -> list[Fraction]:
    """Slide 26. If all players have Φ-regret at most εT, their average play is an ε-Φ-equilibrium.

    A round lists each player's mixed strategy, and μ̄ is the average of the T rounds' product
    distributions. Each map φ gains in μ̄ exactly the player's regret against φ, over T. So if no
    regret exceeds εT, no map in Φ gains more than ε. Return the gain of each map in `deviations`.
    """
    average, gains = average_profile(rounds), []
    chances = [(x, _chance(x, played)) for played in rounds for x in payoffs]
    for phi in deviations:
        regret = total(p * (payoffs[_moved(x, player, phi)] - payoffs[x]) for x, p in chances)
        gains.append(gain(payoffs, average, player, phi))
        conclude(len(rounds) * gains[-1] == regret, "φ gains in μ̄ the average regret against φ")
    return gains


def gain(payoffs: ByProfile, joint: ByProfile, player: int, phi: Map) -> Fraction:
    """E[u(φ(x_i), x_−i) − u(x)], with the profile x drawn from `joint`."""
    moved = (x for x in joint if phi[x[player]] != x[player])
    return sum((joint[x] * (payoffs[_moved(x, player, phi)] - payoffs[x]) for x in moved), ZERO)


def average_profile(rounds: Sequence[Table[Fraction]]) -> ByProfile:
    """μ̄, which draws a round uniformly, and then each player's strategy independently."""
    profiles, horizon = product(*(range(len(own)) for own in rounds[0])), Fraction(len(rounds))
    return {x: total(_chance(x, played) for played in rounds) / horizon for x in profiles}


def constant_maps(n: int) -> list[Map]:
    return [(value,) * n for value in range(n)]


def all_maps(n: int) -> list[Map]:
    return list(product(range(n), repeat=n))


def _gain_when_told(payoffs: ByProfile, joint: ByProfile, player: int, a: int, b: int) -> Fraction:
    """What the player gains by playing b whenever told to play a."""
    told = (x for x in joint if x[player] == a)
    return sum((joint[x] * (payoffs[_moved(x, player, {a: b})] - payoffs[x]) for x in told), ZERO)


def _payoffs(game: NormalFormGame, player: int) -> ByProfile:
    return dict(zip(game.profiles(), game.payoffs[player], strict=True))


def _chance(profile: Profile, strategies: Table[Fraction]) -> Fraction:
    first, *others = (own[action] for own, action in zip(strategies, profile, strict=True))
    return prod(others, start=first)


def _moved(profile: Profile, player: int, phi: Map | Mapping[int, int]) -> Profile:
    return (*profile[:player], phi[profile[player]], *profile[player + 1 :])
