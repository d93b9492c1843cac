"""Measured answers, checked by replaying their moves in a loop of our own, and by exact menus."""

import json
from dataclasses import replace
from fractions import Fraction as F
from math import sqrt
from pathlib import Path

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.blackbox.adversaries import Phases
from paretomenus.blackbox.runs import BlackBox
from paretomenus.learners import BlumMansour, Exp3, FollowTheLeader, Hedge, RegretMatchingPlus
from paretomenus.measuring import geometry
from paretomenus.measuring.climb import Rung, ladder
from paretomenus.measuring.comparison import Side, measured_comparison
from paretomenus.measuring.openings import LEADS, led
from paretomenus.measuring.sample import Sample
from paretomenus.measuring.trend import trend
from paretomenus.measuring.trials import Reached, inspected
from paretomenus.measuring.verdict import appears_optimal
from paretomenus.reports import measured

CONTRACT = pm.read_game("contract")
SPANNING = pm.Game(
    [[1, -1, 0.2], [-1, 0.5, 0.1], [0, 0.3, -0.4]], [[0, 4, 1], [5, 1, 2], [1, 0, 3]]
)
LEARNERS = """
import time
import numpy as np

class Predictive:
    def __init__(self, n_actions, horizon):
        self.regrets, self.last = np.zeros(n_actions), np.zeros(n_actions)
    def strategy(self):
        weights = np.maximum(self.regrets + self.last, 0)
        self.y = weights / weights.sum() if weights.any() else weights + 1 / len(weights)
        return self.y
    def observe(self, payoffs):
        self.last = payoffs - payoffs @ self.y
        self.regrets = np.maximum(self.regrets + self.last, 0)

class Sharing(Predictive):
    regrets = np.zeros(3)
    def __init__(self, n_actions, horizon): self.last = np.zeros(n_actions)
    def observe(self, payoffs): self.regrets[: len(payoffs)] += np.maximum(payoffs, 0)

class Hedge:
    def __init__(self, n_actions, horizon):
        self.totals, self.rate = np.zeros(n_actions), 1 / np.sqrt(horizon)
    def strategy(self):
        weights = np.exp(self.rate * (self.totals - self.totals.max()))
        return weights / weights.sum()
    def observe(self, payoffs): self.totals += payoffs

class Exploring(Hedge):
    def strategy(self): return 0.9888 * super().strategy() + 0.0112 / len(self.totals)

class AtAFixedRate(Hedge):
    def __init__(self, n_actions, horizon): super().__init__(n_actions, 1000)

class MostlySwap:
    def __init__(self, n_actions, horizon):
        from paretomenus.learners import BlumMansour
        self.swap, self.hedge = BlumMansour(n_actions, horizon), Hedge(n_actions, horizon)
    def strategy(self): return 0.93 * self.swap.strategy() + 0.07 * self.hedge.strategy()
    def observe(self, payoffs): self.swap.observe(payoffs), self.hedge.observe(payoffs)

class Sleepy(Hedge):
    def observe(self, payoffs):
        time.sleep(2e-4)
        super().observe(payoffs)

class Busy(Hedge):
    def observe(self, payoffs):
        for _ in range(1000):
            pass
        super().observe(payoffs)

class OnTree(Hedge):
    def __init__(self, problem, horizon): super().__init__(problem.size - 1, horizon)
    def strategy(self): return np.append(1, super().strategy())
    def observe(self, utilities): super().observe(utilities[1:])
"""


@pytest.fixture(autouse=True)
def little_work(monkeypatch, tmp_path):
    """Searches get a part of their usual work, but for those of `menus`."""
    from paretomenus.measuring.experiment import Bench

    planned = Bench.planned

    def less(bench, effort):
        rounds, work = planned(bench, effort)
        return rounds, work / (3 if bench.subject.is_compiled else 20)

    monkeypatch.setattr(Bench, "planned", less)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(LEARNERS)


@pytest.fixture(scope="module")
def menus():
    return {
        learner: pm.measured_menu(CONTRACT, learner, plans=False, jobs=1)
        for learner in (Hedge, BlumMansour)
    }


def replayed(learner, rewards, moves):
    profile, rounds = np.zeros(np.shape(rewards)), sum(move["rounds"] for move in moves)
    for move in moves:
        x = np.array(move["x"])
        assert x.min() >= 0 and x.sum() == pytest.approx(1)
        payoffs = x @ np.array(rewards, float)
        for _ in range(move["rounds"]):
            if hasattr(learner, "act"):
                y = np.eye(len(payoffs))[action := learner.act()]
                learner.observe(action, payoffs[action])
            else:
                y = np.array(learner.strategy())
                learner.observe(payoffs.copy())
            profile += np.outer(x, y) / rounds
    return profile


def worth(u, profile):
    return np.vdot(np.array(u, float), profile)


@pytest.mark.parametrize("learner", [Hedge, FollowTheLeader, RegretMatchingPlus])
def test_the_moves_earn_what_is_reported(learner):
    found = pm.exploit_learner(SPANNING, learner, rounds=1000)
    profile = replayed(learner(3, 1000), SPANNING.learner, found.moves)
    assert sum(move["rounds"] for move in found.moves) == found.rounds == 1000
    assert worth(SPANNING.optimizer, profile) == pytest.approx(found.optimizer)
    assert worth(SPANNING.learner, profile) == pytest.approx(found.learner)
    assert found.optimizer > found.stackelberg - F(1, 10)


def test_a_bandit_is_reported_as_the_mean_over_its_seeds():
    found = pm.exploit_learner(SPANNING, Exp3, rounds=256)
    runs = [replayed(Exp3(3, 256, seed=s), SPANNING.learner, found.moves) for s in found.best.seeds]
    earned = [worth(SPANNING.optimizer, profile) for profile in runs]
    assert found.optimizer == pytest.approx(np.mean(earned))
    assert found.payoffs(found.best)[2] == pytest.approx(np.std(earned, ddof=1) / sqrt(len(runs)))


def test_a_learner_that_holds_a_menu_is_offered_a_handshake():
    game = CONTRACT.against([[0, 3, 1], [3, 0, 2]])
    largest = pm.no_regret_menu(game)
    found = pm.exploit_learner(game, pm.learner_for(largest), rounds=4096)
    assert found.optimizer > pm.mean_based_menu(game).value().optimizer + F(1, 5)


def test_the_search_finds_what_the_plan_for_mean_based_learners_misses(run_json):
    options = "mine.py:Predictive", "--rounds", 1024
    record = run_json("exploit", "contract", "--against", *options)
    scope, against = {}, record["against"]
    exec(LEARNERS, scope)
    profile = replayed(
        scope["Predictive"](3, 1024), 2 * np.array(CONTRACT.learner), against["moves"]
    )
    assert worth(CONTRACT.optimizer, profile) == pytest.approx(against["optimizer"])
    assert against["optimizer"] > 1 / 3 - 0.01 and record["no_regret"] == "5/12"
    assert [each["rounds"] for each in against["horizons"]] == [64, 256, 1024]


def test_a_lasting_gain_is_told_from_a_passing_one():
    assert pm.exploit_learner(CONTRACT, Hedge, rounds=1024).gain == "lasting"
    assert pm.exploit_learner(CONTRACT, BlumMansour, rounds=1024).gain == "passing"


@pytest.mark.parametrize(
    ("learner", "limit"), [(Hedge, pm.mean_based_menu), (BlumMansour, pm.no_swap_regret_menu)]
)
def test_from_the_black_box_alone_a_menu_approaches_its_limit(menus, learner, limit):
    menu, exact = menus[learner], limit(CONTRACT)
    distances = menu.distances[exact.name]
    assert distances == sorted(distances, reverse=True) and distances[-1] < 0.05
    assert sqrt(pm.squared_hausdorff_distance(menu, exact)) == pytest.approx(
        distances[-1], abs=1e-5
    )


def test_a_vertex_that_no_fixed_aim_singles_out_is_reached(monkeypatch):
    monkeypatch.undo()
    menu = pm.measured_menu(CONTRACT, Hedge, rounds=16_384, seed=811, jobs=1, plans=False)
    assert menu.distances["M_MB"][-1] < 0.05


def test_each_vertex_has_its_schedule(menus):
    menu = menus[Hedge]
    for vertex, reached in zip(menu.vertices, menu.schedules, strict=True):
        xs = np.repeat(reached.strategies, reached.lengths, axis=0)
        ys = pm.play(Hedge, xs @ (2 * np.array(CONTRACT.learner, float))).strategies
        assert xs.T @ ys / menu.horizon == pytest.approx(np.array(vertex, float), abs=1e-6)


def test_the_outer_menu_follows_from_the_guarantees(menus):
    assert [menu.sandwich.outer.name for menu in menus.values()] == ["M_NR", "M_NSR"]
    assert menus[BlumMansour].sandwich.gap < 0.05 < menus[Hedge].sandwich.gap
    leader = pm.measured_menu(CONTRACT, FollowTheLeader, rounds=256, jobs=1)
    assert leader.sandwich.outer.name == "all profiles"
    assert pm.pareto_optimality(leader).optimal is None


def test_hedge_appears_dominated_by_a_menu_that_dominates_its_limit(menus):
    verdict, limit = pm.pareto_optimality(menus[Hedge]), pm.mean_based_menu(CONTRACT)
    assert verdict.optimal is False and verdict.label.startswith("appears")
    assert pm.swap_regret(CONTRACT.learner, verdict.spare_vertex) > F(1, 12) - F(1, 100)
    better = verdict.dominated_by
    assert pm.no_swap_regret_menu(CONTRACT) <= better and pm.learner_for(better)(CONTRACT, 64)
    mended = pm.pareto_optimality(limit).dominated_by
    assert pm.squared_hausdorff_distance(better, mended) < F(1, 20) ** 2
    assert pm.pareto_optimality(menus[BlumMansour]).optimal is True


def test_the_witnesses_of_a_comparison_hold_on_the_exact_limits(menus):
    found = pm.compare(menus[Hedge], menus[BlumMansour])
    limits = pm.mean_based_menu(CONTRACT), pm.no_swap_regret_menu(CONTRACT)
    assert found.relation == "incomparable" and not found.complete
    for u, (more, less) in (found.first_better_at, limits), (found.second_better_at, limits[::-1]):
        assert more.value(u).learner > less.value(u).learner
    for menu, limit in zip(menus.values(), limits, strict=True):
        assert pm.compare(limit, menu).relation == "equal"
    assert "appear incomparable" in found._repr_html_()


def test_near_ties_go_to_the_learner(run_json):
    record = run_json("value", "contract", "RegretMatchingPlus", "--rounds", 4096)
    assert (record["optimizer"], record["learner"]) == pytest.approx((1 / 3, 1 / 6), abs=0.01)


def test_the_commands_take_a_learner(run, run_json, tmp_path):
    options = "--rounds", 256, "--jobs", 1
    record = run_json(
        "menu", "contract", "mine.py:Predictive", *options, "-o", "m.json", "--plot", "m.svg"
    )
    assert record == json.loads((tmp_path / "m.json").read_text()) and not record["complete"]
    assert len(pm.read_menu(CONTRACT, "m.json").vertices) == len(record["schedules"])
    assert not record["cut_short"]
    verdict = run("pareto", "chicken", "Hedge", "--rounds", 1024, "--jobs", 1).stdout
    assert "appears Pareto-optimal at T = 1,024" in verdict and "No floor" in verdict


def test_learners_that_differ_are_not_called_equal_at_a_short_horizon(run, run_json, tmp_path):
    words = "compare", "contract", "Hedge", "BlumMansour", "--jobs", 1, "--rounds"
    record = run_json(*words, 1024)
    assert record["relation"] is None and "still moved" in record["doubt"]
    printed = " ".join(run(*words, 64, "--plot", "c.svg").stdout.split())
    assert "is undecided, as the horizon is too short" in printed
    assert "Undecided at T = 64" in (tmp_path / "c.svg").read_text()


@pytest.mark.parametrize(
    ("name", "floor"), [("Exploring", 0.0056), ("AtAFixedRate", None), ("Hedge", 0)]
)
def test_a_small_floor_of_regret_is_seen_beneath_a_falling_worst_case(run_json, name, floor):
    """On matching pennies, a share ε of uniform play costs ε/2 a round against a pure row."""
    Path("pennies.json").write_text(json.dumps({"learner": [[1, 0], [0, 1]]}))
    record = run_json("pareto", "pennies.json", f"mine.py:{name}", "--rounds", 4096, "--jobs", 1)
    before, last = (each["regret"] for each in record["horizons"][-2:])
    assert last < 0.72 * before
    if floor == 0:
        assert record["optimal"] and not any(record["floors"].values())
    else:
        assert record["optimal"] is None and "its regret heads for" in record["reason"]
    if floor:
        assert record["floors"]["regret"] == pytest.approx(floor, rel=0.05)


def test_a_small_floor_of_swap_regret_is_seen():
    menu = pm.measured_menu(CONTRACT, "mine.py:MostlySwap", rounds=4096, jobs=1)
    assert menu.sample.trend("swap_regret") == "passing"
    assert menu.sandwich.outer.name == "M_NR" and pm.pareto_optimality(menu).optimal is not True


def test_a_learner_on_trees_plays_a_table_as_one_decision():
    found = pm.exploit_learner(SPANNING, "mine.py:OnTree", rounds=256)
    scope = {}
    exec(LEARNERS, scope)
    profile = replayed(scope["Hedge"](3, 256), SPANNING.learner, found.moves)
    assert worth(SPANNING.optimizer, profile) == pytest.approx(found.optimizer)


def test_work_is_counted_without_a_clock():
    scope = {}
    exec(LEARNERS, scope)
    paces = [inspected(BlackBox(scope[n]), CONTRACT, 0).pace for n in ("Hedge", "Sleepy", "Busy")]
    assert paces == [1, 1, 16]


def test_a_search_that_time_cut_short_says_so(monkeypatch, run_json):
    monkeypatch.setattr("paretomenus.measuring.experiment.LONGEST_SECONDS", 0)
    found = pm.exploit_learner(CONTRACT, Hedge)
    assert found.rounds == 64 and found.was_cut_short and "Time ended" in found._repr_html_()
    record = run_json("compare", "chicken", "Hedge", "nr", "--rounds", 1024, "--jobs", 1)
    assert record["relation"] is None and record["cut_short"] and record["rounds"] == 1024
    assert record["notes"][0].startswith("Time ended")


@pytest.mark.parametrize("words", [("contract", "Hedge", "nsr"), ("contract", "nr", "nsr")])
def test_compare_keeps_to_its_seconds(run, run_json, monkeypatch, words):
    if "Hedge" not in words:
        assert run_json("compare", *words, "--seconds", 600)["relation"] == "incomparable"
    monkeypatch.setattr("paretomenus.support.budget.GRACE_SECONDS", 0)
    result = run("compare", *words, "--seconds", 0, "--json")
    assert result.exit_code == 3 and json.loads(result.stdout)["relation"] is None


def schedule_rows(strategies, lengths):
    profile = np.full((1, 2, 3), 1 / 6)
    reached = Reached(np.array(strategies, float), tuple(lengths), (), profile)
    found = pm.Response("it", Sample(CONTRACT, [Rung(sum(lengths), [reached])]), F(1, 3))
    return [row[:-1] for row in [*measured.describe_response(found)][3].rows]


def test_a_schedule_prints_no_row_twice_running():
    near = [[0.5, 0.5], [0.50001, 0.49999], [0.5, 0.5], [1, 0], [0.5, 0.5]]
    assert schedule_rows(near, [10, 1, 20, 5, 7]) == [("31",), ("5",), ("7",)]
    assert schedule_rows([[1, 0], [0, 1]] * 50, [1, 2] * 50) == [("100", "50"), ("50", "50")]


def stationary(vertices, horizons=(1024, 4096, 16384), optimal=None):
    """A learner that has reached just these profiles at every horizon."""
    profiles = np.array(vertices, float)
    rungs = [Rung(t, [Reached(p[:1], (t,), (), p[None]) for p in profiles]) for t in horizons]
    return Side(lambda: optimal, None, Sample(CONTRACT, rungs), lambda sample, _: sample)


def test_a_vertex_of_m_nsr_that_the_search_missed_is_no_witness():
    least = geometry.corners(pm.no_swap_regret_menu(CONTRACT))
    whole, part = stationary(least), stationary([v for v in least if not v[:, 1].any()])
    assert any(measured_comparison(CONTRACT, part, whole, 16384, 0).leads)
    found = measured_comparison(CONTRACT, replace(part, least=least), whole, 16384, 0)
    assert found.leads == (None, None) and found.relation is None


def test_a_response_with_a_narrow_region_gets_a_longer_opening():
    game = pm.Game([[-97, -71, 33], [-32, -38, -100], [10, 1, -70]])
    subject, vertices = inspected(BlackBox(Hedge), game, 0), pm.no_swap_regret_menu(game).vertices
    for vertex in np.array(vertices, float):
        [start] = led(subject.setting, vertex, 2**18, LEADS[0], "")
        assert np.linalg.norm(subject.trial(start, 2**18).profile - vertex) < 0.15


def test_a_missing_witness_counts_only_where_one_would_have_been_seen():
    def compared(first, second):
        return measured_comparison(CONTRACT, first, second, 16384, 0)

    limit = pm.mean_based_menu(CONTRACT)
    worse, better = limit.vertices, pm.pareto_optimality(limit).dominated_by.vertices
    assert compared(stationary(worse), stationary(worse)).relation == "equal"
    assert compared(stationary(better), stationary(worse)).relation == "dominates"
    early = compared(stationary(better, (64, 256)), stationary(worse, (64, 256)))
    assert early.relation is None and early.first_better_at and "too short" in early.doubt
    assert "optimal" in compared(stationary(better), stationary(worse, optimal=True)).doubt
    a, b = np.eye(6).reshape(6, 2, 3)[[0, 3]]  # Both pay the learner 0.
    assert "apart" in compared(stationary([a]), stationary([b])).doubt


def test_the_number_of_workers_changes_nothing():
    one, two = (pm.exploit_learner(SPANNING, Hedge, rounds=256, jobs=jobs) for jobs in (1, 2))
    assert one.moves == two.moves


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["menu", "contract", "mine.py"], "say which learner"),
        (["menu", "contract", "mine.py:Absent"], "no learner is named 'Absent'"),
        (["pareto", "contract", "mine.py:Sharing"], "class attribute"),
        (["menu", "kuhn", "mine.py:OnTree"], "`check LEARNER --game GAME`"),
        (["compare", "kuhn", "nr", "Hedge"], "`learn GAME --player LEARNER`"),
        (["value", "contract", "Hedge", "--rounds", 10**9], "at most 22,369,621 rounds"),
        (["value", "contract", "nsr", "--rounds", 100], "--rounds is for a learner"),
        (["exploit", "contract", "--against", "Hedge", "--play", "Hedge"], "just one"),
    ],
)
def test_bad_input_gets_one_message(run, words, message):
    result = run(*words)
    assert result.exit_code == 2 and message in " ".join(result.output.split())


def test_a_finite_horizon_menu_that_is_too_long_is_refused_with_a_pointer():
    with pytest.raises(pm.TooLargeError, match=r"round 1\d,.*measured_menu"):
        pm.finite_horizon_menu(pm.informed(FollowTheLeader), CONTRACT, 100)


@pytest.mark.parametrize(
    ("learner", "words"),
    [([[0, 1], [3, 0]], "M_NR = M_NSR"), ([[3, 2, 0], [0, 2, 4], [1, -9, 1]], "polytope")],
)
def test_some_games_make_every_no_regret_learner_optimal(learner, words):
    game = pm.Game(learner)
    uniform = np.full((1, *game.shape), 1 / (game.m * game.n))
    sample = Sample(game, [Rung(64, [Reached(uniform[0].sum(axis=1)[None], (64,), (), uniform)])])
    verdict = appears_optimal(sample, no_regret=True, no_swap_regret=False)
    assert verdict.optimal and words in verdict.reason


@pytest.mark.parametrize("horizon", [1, 2, 7, 100])
def test_phases_give_each_row_its_share_of_any_horizon(horizon):
    random = np.random.default_rng(horizon)
    for _ in range(50):
        shares = random.random((5, 3)) ** 8 * (random.random((5, 1)) < 0.8) + [
            [1e-3, 0, 0]
        ] * np.eye(5, 1)
        moves = Phases("", None, shares / shares.sum()).opponent(horizon)
        assert moves.min() >= 0 and moves.sum(axis=1) == pytest.approx(np.ones(horizon))
        assert moves.mean(axis=0) == pytest.approx(shares.sum(axis=0) / shares.sum(), abs=1e-7)


def test_a_distance_in_floats_is_the_exact_one():
    menu = pm.no_swap_regret_menu(CONTRACT)
    for point in np.random.default_rng(0).dirichlet([0.3] * 6, 20).reshape(-1, 2, 3):
        exact = sqrt(menu.squared_distance(geometry.as_profile(point)))
        assert geometry.distance(point, geometry.corners(menu)) == pytest.approx(exact, abs=1e-5)


def test_trends_and_ladders():
    assert ladder(1000) == [250, 1000] and ladder(1) == [1]
    found = [
        trend(values) for values in ([0.1, 0.001], [0.1, 0.05], [0.1, 0.1], [0.1, 0.08], [0.1])
    ]
    assert found == ["absent", "passing", "lasting", "unclear", "unclear"]
    assert trend([0.1, 0.1], error=0.01) == "unclear"
    assert trend([0.07 + 0.5**k for k in (2, 3, 4)]) == "unclear"
    assert trend([0.5**k for k in (2, 3, 4)]) == "passing"


def test_a_learner_is_built_only_for_the_games_own_size():
    def for_three(n_actions, horizon):
        assert n_actions == CONTRACT.n == 3
        return Hedge(n_actions, horizon)

    assert inspected(BlackBox(for_three), CONTRACT, 0).setting.feedback == "full"


def test_a_compiled_learner_is_tried_on_the_seeds_of_the_search():
    def seeded(n_actions, horizon, seed):
        return Hedge(n_actions, horizon, rate=1 + seed)

    subject, moves = inspected(BlackBox(seeded), SPANNING, 0), np.tile([1.0, 0, 0], (8, 1))
    trial = subject.trial(Phases("one row", subject.setting, moves[:1]), 8)
    played = [pm.play(seeded, moves @ np.array(SPANNING.learner, float), s) for s in (0, 1)]
    assert np.allclose(trial.profile[0], np.mean([h.strategies for h in played], axis=(0, 1)))
    plain = inspected(BlackBox(lambda n, horizon, seed: Hedge(n, horizon)), SPANNING, 0)
    assert plain.is_compiled and plain.trial(trial.adversary, 8).profile.sum() == pytest.approx(1)


def test_no_unseen_seeds_are_claimed_for_a_learner_that_ignores_them():
    best = pm.exploit_learner(CONTRACT, lambda n, T: Exp3(n, T, 0), rounds=16, jobs=1).best
    assert best.ignores_seed and not best.seeds and len(best.profiles) == 1
