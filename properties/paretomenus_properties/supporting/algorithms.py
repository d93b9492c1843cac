"""Game-agnostic learners as algorithms for a game, and the pool of algorithms for every game."""

from functools import partial
from math import sqrt

import numpy as np
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus.playing.setting import Setting
from paretomenus_properties.harness import Draw, generator, in_turn, meets, simulated
from paretomenus_properties.oracles.requests import Bystander
from paretomenus_properties.statements.section_3 import handshake_error
from paretomenus_properties.strategies.awkward import awkward_games, distribution
from paretomenus_properties.strategies.games import (
    regular_games,
)
from paretomenus_properties.strategies.global_algorithms import BLUM_MANSOUR, POOL
from paretomenus_properties.strategies.optimizers import cycles


@simulated("thm-3.6", share=0.02, supporting=True)
def an_informed_learner_sees_what_each_action_earns_on_a_scale_of_one(draw: Draw) -> None:
    """If all payoffs have one sign, the one nearest to 0 is subtracted first."""
    rng, notes = generator(draw), list[object]()
    algorithm = pm.informed(partial(Bystander, notes))
    for game in in_turn(awkward_games(rng, most=9)):
        u, horizon = np.array(game.learner), int(rng.integers(3, 10**9))
        u -= sorted([u.min(), 0, u.max()])[1]
        learner = algorithm(game, horizon)
        assert notes[-2:] == [game.n, horizon]
        for x in (distribution(rng, game.m) for _ in range(3)):
            learner.observe(x)
            rewards = (x @ u / (abs(u).max() or 1)).astype(float)
            assert abs(rewards - notes[-1]).max() <= 1e-14 and learner.strategy() == [len(notes)]

    # A seed goes on to a learner that takes one, which otherwise keeps its own.
    seeded = pm.informed(lambda n, horizon, seed=9: Bystander(notes, n, seed))  # type: ignore[misc]
    for factory, seed, noted in (seeded, 0, 0), (seeded, None, 9), (algorithm, 5, 3):
        Setting(game.spaces[1], "opponent", game).player(factory, 3, seed)
        assert notes[-1] == noted


@simulated("def-H.5", cases=["it reads the game"], share=0.2, supporting=True)
def each_algorithm_of_the_pool_plays_the_menu_that_it_declares(draw: Draw) -> None:
    """Theorem 3.9 checks Blum-Mansour's. A constant learner grants a request by ignoring it."""
    game, horizon = draw(regular_games(2)), 1600
    algorithm = draw(st.sampled_from([each for each in POOL[::-1] if each is not BLUM_MANSOUR]))
    menu, error = algorithm.menu(game), handshake_error(game, horizon)
    vertex = draw(st.sampled_from(menu.vertices[::-1]))
    asked = pm.play_game(algorithm.algorithm, game, pm.handshake_moves(game, vertex, horizon))
    assert np.linalg.norm(np.array(asked.profile, float) - np.array(vertex, float)) <= error
    wandering = pm.play_game(algorithm.algorithm, game, draw(cycles(game, 400)).moves(400))
    assert (
        menu.squared_distance(wandering.profile)
        <= (handshake_error(game, 400) + sqrt(2 / 400)) ** 2
    )
    meets("it reads the game", not algorithm.is_game_agnostic)
