import paretomenus as pm
from paretomenus.games.rewards import learner_rewards


def test_a_learner_who_always_gets_the_same_sees_no_reward():
    """Each cell is weighted by the prior, so the cells differ although the profiles do not."""
    types = [["seller"], {"low": "3/10", "middle": "1/2", "high": "1/5"}]
    game = pm.bayesian_game(types, [[0, 1]] * 2, lambda *_: (0, 1)).as_game()
    assert learner_rewards(game).tolist() == [[0] * 6] * 2
