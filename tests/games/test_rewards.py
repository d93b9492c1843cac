import numpy as np
import pytest

import paretomenus as pm
from paretomenus.games.rewards import learner_rewards


def test_a_learner_who_always_gets_the_same_sees_no_reward():
    """Each cell is weighted by the prior, so the cells differ although the profiles do not."""
    types = [["seller"], {"low": "3/10", "middle": "1/2", "high": "1/5"}]
    game = pm.bayesian_game(types, [[0, 1]] * 2, lambda *_: (0, 1)).as_game()
    assert learner_rewards(game).tolist() == [[0] * 6] * 2


@pytest.mark.parametrize("offset", [0, 1000, 10**20, -(10**20)])
def test_a_common_offset_costs_no_digits_when_both_players_have_types(offset):
    types = [{"a": "1/3", "b": "2/3"}, {"low": "3/10", "middle": "1/2", "high": "1/5"}]
    paid = np.zeros((2, 3, 2, 2, 2), object)
    paid[..., 1, 1] = 1
    game = pm.bayesian_game(types, [[0, 1]] * 2, paid + offset).as_game()
    xs, ys = (np.array(space.pure_strategies) for space in game.spaces)
    expected = ys[:, 1::2] @ [0.3, 0.5, 0.2] - (offset < 0)
    assert np.allclose(xs @ learner_rewards(game) @ ys.T, expected, rtol=0, atol=1e-15)
