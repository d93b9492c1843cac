"""Matches are checked against plain loops, known dynamics, and exact gaps."""

import json
import random
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.blackbox import workers
from paretomenus.learners import Exp3, Hedge, OptimisticHedge, RegretMatching
from paretomenus.matches.seats import game_seen_by

learn = partial(pm.learn, jobs=1)
ROW = np.array([[4, -2], [0, 1], [-1, 3]])
COLUMN = np.array([[1, 3], [6, 2], [4, 5]])
GENERAL = pm.NormalFormGame.from_arrays(ROW, COLUMN)
BIASED = pm.Game([[0, 2, -1], [-1, 0, 1], [1, -1, 0]]).as_zero_sum()
"""Rock-paper-scissors with one double stake, so that uniform play is no equilibrium."""

LEARNERS = """
import os, time
import numpy as np

class Uniform:
    def __init__(self, n_actions, horizon):
        self.n, self.t, self.horizon = n_actions, 0, horizon
    def strategy(self):
        print("chatter")
        return [1 / self.n] * self.n
    def observe(self, payoffs):
        self.t += 1
        assert self.t <= self.horizon
        if self.t == 7:
            self.stumble()
    def stumble(self):
        pass

class Raises(Uniform):
    def stumble(self):
        raise KeyError("lost")

class Exits(Uniform):
    def stumble(self):
        os._exit(7)

class Hangs(Uniform):
    def stumble(self):
        time.sleep(600)

class Unnormalised(Uniform):
    def strategy(self):
        return [1] * self.n

class Slow(Uniform):
    def observe(self, payoffs):
        time.sleep(0.05)

class LeastLoss(Uniform):
    total = 0
    def strategy(self):
        return np.eye(self.n)[np.argmin(self.total)]
    def observe(self, losses):
        assert min(losses) >= 0
        self.total = self.total + losses

def leader(history):
    return np.eye(history.shape[1])[history.sum(axis=0).argmax()]
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(LEARNERS)


def test_every_figure_agrees_with_a_plain_loop():
    match = learn(GENERAL, "swap", 200, players=[Hedge, Exp3], seeds=3, seed=5)
    assert [run.seed for run in match.runs] == [5, 6, 7] and match.kinds == ("full", "bandit")
    assert len({seed for run in match.runs for seed in run.player_seeds}) == 6
    for run in match.runs:
        row, column, xs, ys = Hedge(3, 200), Exp3(2, 200, run.player_seeds[1]), [], []
        for _ in range(200):
            x, action = np.array(row.strategy()), column.act()
            row.observe(ROW[:, action] / 4)
            column.observe(action, (x @ COLUMN[:, action] - 1) / 5)
            xs.append(x), ys.append(np.eye(2)[action])
        xs, ys = np.array(xs), np.array(ys)
        for stretch, first in (run.average, 0), (run.recent, 180), (run.last, 199):
            joint = xs[first:].T @ ys[first:] / (200 - first)
            x, y = joint.sum(axis=1), joint.sum(axis=0)
            assert stretch.first_round == first + 1 and stretch.joint == pytest.approx(joint)
            assert np.concatenate(stretch.strategies) == pytest.approx([*x, *y])
            assert stretch.payoffs == pytest.approx([np.vdot(joint, u) for u in (ROW, COLUMN)])
            gains = max(ROW @ y) + max(x @ COLUMN) - x @ (ROW + COLUMN) @ y
            assert stretch.nash_gap == pytest.approx(gains, abs=1e-9)
        for player, moment in enumerate([xs.T @ ys @ ROW.T, ys.T @ xs @ COLUMN]):
            external, swap = moment.sum(axis=0).max(), moment.max(axis=1).sum()
            assert run.regrets["external"][player] == pytest.approx(external - moment.trace())
            assert run.gaps[player] == pytest.approx((swap - moment.trace()) / 200)
    gaps = [run.gap for run in match.runs]
    expected = np.mean(gaps), np.std(gaps, ddof=1), min(gaps), max(gaps)
    assert match.spread(lambda run: run.gap) == pytest.approx(expected) and expected[1] > 0
    assert match.gap == pytest.approx(expected[0])
    assert "±" in pm.as_html(match) and len(pm.plot_match(match).axes) == 4


def test_hedge_cycles_where_optimistic_hedge_converges():
    plain, optimistic = (
        learn(BIASED, rounds=3000, players=partial(rule, rate=rate), seeds=1).runs[0]
        for rule, rate in ((Hedge, 0.05), (OptimisticHedge, 0.4))
    )
    assert plain.average.nash_gap < 0.05 and plain.last.nash_gap > 0.3
    assert optimistic.last.nash_gap < 1e-6
    assert optimistic.last.strategies[0] == pytest.approx([1 / 4, 1 / 3, 5 / 12], abs=1e-6)
    assert len(plain.samples) <= 1024 and len({sample.round % 2 for sample in plain.samples}) == 2


def test_a_game_aware_learner_gets_the_game_from_its_own_side():
    def aware(game, horizon):
        own, other = (ROW.T, COLUMN.T) if game.n == 3 else (COLUMN, ROW)
        assert np.array_equal(game.learner, own) and np.array_equal(game.optimizer, other)
        return pm.informed(Hedge)(game, horizon)

    informed, agnostic = (learn(GENERAL, rounds=50, players=own, seeds=1) for own in (aware, Hedge))
    assert informed.kinds == ("opponent",) * 2
    assert informed.joint == pytest.approx(agnostic.joint)


def test_three_players_of_three_kinds():
    tables = np.random.default_rng(0).integers(-9, 10, (3, 2, 3, 4))
    tables[:, 0, 0, 0] = 9
    game = pm.NormalFormGame.from_arrays(*tables)
    match = learn(game, rounds=40, players=["cfr", pm.informed(Hedge), Hedge], seeds=1)
    learners, joint = [RegretMatching(2, 40), Hedge(3, 40), Hedge(4, 40)], 0
    for _ in range(40):
        x, y, z = (np.array(learner.strategy()) for learner in learners)
        learners[0].observe(np.einsum("ijk,j,k", tables[0], y, z) / 9)
        learners[1].observe(np.einsum("ijk,i,k", tables[1], x, z) / 9)
        learners[2].observe(np.einsum("ijk,i,j", tables[2], x, y) / 9)
        joint += np.einsum("i,j,k", x, y, z) / 40
    assert match.joint == pytest.approx(joint)


def test_on_a_tree_the_gaps_are_those_of_the_history():
    def on_trees(problem, horizon):
        return pm.phi_learner(problem, horizon, "trigger")

    game = pm.read_game("kuhn")
    for players in [on_trees, Exp3], [Hedge, pm.informed(Hedge)]:
        match = learn(game, "linear", 20, players=players, seeds=1, keep_history=True)
        drawn = [(Fraction(1, 20), profile) for profile in match.history]
        for name, regrets in match.runs[0].regrets.items():
            assert np.divide(regrets, 20) == pytest.approx(pm.equilibrium_gaps(game, name, drawn))
        assert set(match.runs[0].regrets) == {"linear", "external", "trigger"}


def test_a_tree_as_a_table_pays_what_its_sequence_form_pays():
    form = pm.sequence_form(pm.read_game("signals"))
    first, second = (problem.pure_strategies.astype(object) for problem in form.problems)
    seen = game_seen_by(form, 0)
    for (i, x), (j, y) in product(enumerate(first), enumerate(second)):
        assert seen.learner[j][i] == form.utilities(0, [x, y]) @ x
        assert seen.optimizer[j][i] == form.utilities(1, [x, y]) @ y


def test_local_regret_matching_is_cfr():
    game = pm.read_game("kuhn3")
    local = learn(game, rounds=30, players=RegretMatching, settings="local", seeds=1)
    cfr = learn(game, rounds=30, players="cfr", seeds=1)
    assert local.payoffs == pytest.approx(cfr.payoffs) and local.gaps == pytest.approx(cfr.gaps)


def test_our_own_algorithm_in_every_seat_is_self_play():
    game = pm.read_game("kuhn")
    match, alone = (
        learn(game, "trigger", gap=1e-2, players="ggm"),
        pm.learn(game, "trigger", gap=1e-2),
    )
    assert match.gaps == alone.gaps and match.rounds == alone.rounds and match.stopped_by == "gap"
    assert len(match.runs) == 2 and "same play" in match.notes[0]


def test_global_generators_are_seeded_and_workers_change_nothing():
    class Careless:
        def __init__(self, n_actions, horizon):
            self.n, self.generator = n_actions, np.random.default_rng()

        def act(self):
            return (random.randrange(self.n) + self.generator.integers(self.n)) % self.n

        def observe(self, action, payoff):
            pass

    game = pm.read_game("chicken")
    match = pm.learn(game, rounds=300, players=Careless, jobs=2)
    alone = learn(game, rounds=300, players=Careless, seeds=1, seed=7)
    assert len({run.readings for run in match.runs}) == 10
    assert alone.runs[0].readings == match.runs[7].readings
    assert match.joint == pytest.approx(np.full((2, 2), 1 / 4), abs=0.04)


def test_a_gap_alone_lengthens_the_horizon():
    match = learn(BIASED, gap=0.005, players="AnytimeHedge", seeds=1)
    assert match.stopped_by == "gap" and match.gap <= 0.005
    assert 1000 < match.rounds <= match.horizon


def test_the_command_with_adapters(run, mine, tmp_path):
    words = "learn", "contract", "--rounds", 60, "--jobs", 1, "--json"
    players = "--player", "mine.py:LeastLoss", "--player", "mine.py:leader"
    done = run(*words, *players, "--adapter", "losses", "--adapter", "history", "--plot", "a.png")
    found, plain = (
        json.loads(done.stdout),
        json.loads(run(*words, "--player", "FollowTheLeader").stdout),
    )
    assert found["payoffs"] == pytest.approx(plain["payoffs"]) and (tmp_path / "a.png").exists()
    assert (found["rounds"], found["deviations"], found["seeds"]) == (60, "external", [0, 1])
    assert found["gap"] == max(found["gaps"]) == found["spread"]["gap"]["max"]
    assert found["seconds"] > 0 and found["runs"][0]["last"]["first_round"] == 60


def test_play_that_starts_at_rest_is_pointed_out(run, mine):
    done = run("learn", "rock-paper-scissors", "--player", "mine.py:Uniform", "--seeds", 1)
    assert "ever left its first strategy" in done.stdout and "chatter" not in done.stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Raises", "seed 0: round 7: KeyError: 'lost' (mine.py, line"),
        ("Exits", "seed 0: round 7: the learner ended the process, with 7"),
        ("Hangs", "seed 0: round 7: no answer in"),
        ("Unnormalised", "seed 0: round 1: strategy() returned [1, 1], whose sum is 2"),
        ("Missing", "no learner is named 'Missing'"),
    ],
)
def test_a_fault_names_its_player(run, mine, monkeypatch, name, cause):
    monkeypatch.setattr(workers, "PATIENCE", 2.0)
    seat = len(name) % 2
    players = ["mine.py:Uniform"] * 2
    players[seat] = f"mine.py:{name}"
    done = run("learn", "chicken", "--seeds", 1, *(f"--player={each}" for each in players))
    assert done.exit_code == 2 and not done.stdout
    assert f"player {seat + 1} (mine.py:{name})" in done.stderr and cause in done.stderr


def test_time_ends_a_match_with_what_was_played(run, mine):
    words = "learn", "chicken", "--rounds", 10**7, "--jobs", 1, "--json", "--time-limit"
    done = run(*words, 10, "--player", "mine.py:Slow", "--gap", 1e-3)
    found = json.loads(done.stdout)
    assert done.exit_code == 3 and found["stopped_by"] == "time" and found["seeds"] == [0]
    assert found["payoffs"] == pytest.approx([-1, -1]) and "in the first seed" in found["notes"][0]
    assert run(*words, 2, "--player", "mine.py:Hangs").exit_code == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("chicken", "Missing option '--deviations'"),
        ("chicken --deviations swap --seeds 3", "need --player"),
        ("kuhn3 --player cfr --player cfr", "one for each of the 3 players; not 2"),
        ("chicken --player Hedge --algorithm ggm", "replace the algorithm"),
        ("chicken --player Hedge --setting psychic", "'psychic' is none of"),
        ("chicken --player cfr --adapter losses", "takes no adapter"),
        ("chicken --player Hedge --seeds 99999", "at most 10,000 seeds"),
        ("chicken --player Hedge --rounds 999999999999", "would take days"),
        ("kuhn3 --player Hedge --seeds 1", "--setting local"),
    ],
)
def test_bad_requests_are_refused(run, words, cause):
    done = run("learn", *words.split())
    assert done.exit_code == 2 and cause in done.stderr


COORDINATION = pm.Game([[1, 0], [0, 1]], [[1, 0], [0, 1]])


class Coin:
    def __init__(self, n_actions, horizon, seed=0):
        self.random, self.actions = np.random.default_rng(seed), np.eye(n_actions)

    def strategy(self):
        return self.random.choice(self.actions)

    def observe(self, payoffs):
        pass


def test_seeds_reach_a_learner_through_informed():
    plain, wrapped = (
        learn(COORDINATION, rounds=30, players=each, seeds=3) for each in (Coin, pm.informed(Coin))
    )
    assert wrapped.payoffs == plain.payoffs and plain.payoffs[0] < 0.8


def test_two_bandits_with_the_default_seed_are_refused():
    with pytest.raises(pm.InputError, match="argument `seed`"):
        learn(COORDINATION, rounds=30, players=lambda n, horizon: Exp3(n, horizon))


def test_learners_that_ignore_their_seeds_are_not_taken_for_independent():
    def fixed(n_actions, horizon):
        return Coin(n_actions, horizon)

    for game, settings in (COORDINATION, None), (pm.read_game("kuhn"), ["local", None]):
        with pytest.raises(pm.InputError, match="argument `seed`"):
            learn(game, rounds=9, players=[fixed, "cfr" if settings else fixed], settings=settings)
    [note] = learn(COORDINATION, rounds=9, players=[Coin, fixed], seeds=2).notes
    assert "player 2" in note and "argument `seed`" in note
