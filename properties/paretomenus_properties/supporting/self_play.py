"""`learn` and `nash` run the published learners, and report the true gaps of their play."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import cycle, islice, pairwise, permutations, product
from typing import Any, cast
from unittest.mock import Mock, patch

import numpy as np

import paretomenus as pm
from paretomenus import Game, NormalFormGame, TreeProblem, sequence_form
from paretomenus.deviations.learners import OverPureStrategies, TreeSwapOnTree
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.regret import measure
from paretomenus.equilibria import learn, nash
from paretomenus.equilibria.joint_play import JointPlay
from paretomenus.equilibria.learn import ALGORITHMS
from paretomenus.equilibria.stopping import Goal, Run
from paretomenus.games.extensive_form import AnyGame
from paretomenus.games.sequence_form import SequenceForm
from paretomenus.kernels.compiler import compiled
from paretomenus.learners import BlumMansour, RegretMatchingPlus
from paretomenus.statements.lecture_summary import HIERARCHY
from paretomenus.trees.cfr import CFR, PREDICTIVE, VARIANTS
from paretomenus.trees.mixtures import as_mixture, mean
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles.joint_play import (
    average_joint,
    gaps_in_joint,
    payoff_tensor,
)
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.trees import accepts, agree, best_value
from paretomenus_properties.strategies.awkward import HAIR, integers
from paretomenus_properties.strategies.related import related_games
from paretomenus_properties.strategies.tree_inputs import any_games, game_on

POWERS = {"cfr": 0, "cfr+": 1, "discounted": 2, "predictive": 4}


def published_learner(problem: TreeProblem, name: str, algorithm: str, horizon: int) -> Any:
    if algorithm == "ggm":
        return pm.phi_learner(problem, horizon, name, PREDICTIVE)
    if algorithm == "tree-swap":
        return TreeSwapOnTree(problem, horizon, partial(CFR, variant=PREDICTIVE))
    return OverPureStrategies(problem, horizon, partial(BlumMansour, inner=RegretMatchingPlus))


def check_stop(run: Run, horizon: int, target: float | None) -> None:
    met = [t for t, gap in run.checkpoints if target and gap <= target]
    assert (run.rounds, run.stopped_by) == ((met[0], "gap") if met else (horizon, "rounds"))


def from_its_origin(form: SequenceForm) -> SequenceForm:
    """Payoffs are measured from their origin, since floats would lose those that are far from 0."""
    shifted: Any = np.array(form.payoffs) - np.array(form.units)[:, :1]
    return replace(form, payoffs=shifted)


def check_learnt(
    game: AnyGame, name: str, algorithm: str | None, horizon: int, target: float | None = None
) -> None:
    form = sequence_form(game)
    learnt = pm.learn(game, name, horizon, target, algorithm=algorithm, keep_history=True)
    check_stop(learnt, horizon, target)
    assert len(learnt.history) == learnt.rounds
    if horizon < 1000:
        brief = pm.learn(game, name, horizon, target, algorithm=algorithm)
        assert brief == replace(learnt, seconds=brief.seconds) and not brief.history
        assert agree(brief.joint, learnt.joint)
    for player, problem in enumerate(form.problems):
        covers = deviations_named(name, problem).covers
        is_few = covers == "every map" and problem.count_pure_strategies() <= 200
        chosen = algorithm or ("blum-mansour" if is_few else "ggm")
        assert (learnt.algorithms[player], learnt.covers[player]) == (chosen, covers)
        twin = published_learner(problem, name, chosen, horizon)
        for plays in learnt.history:
            assert all(map(agree, as_mixture(plays[player]), as_mixture(twin.strategy())))
            twin.observe(form.reward_vector(player, list(map(mean, plays))))

    (origins, scales), shifted = np.array(form.units, float).T, from_its_origin(form)
    for t, gap in learnt.checkpoints[:2] + learnt.checkpoints[-2:]:
        joint = average_joint(form, list(zip(*learnt.history[:t], strict=True)))
        gaps = gaps_in_joint(shifted, name, joint)
        assert agree(gap, max(gaps), max(scales))
    assert all(map(agree, learnt.gaps, gaps, scales)) and learnt.gap == max(learnt.gaps)
    earned = [np.vdot(payoff_tensor(shifted, i).astype(float), joint) for i in range(len(gaps))]
    assert all(map(agree, learnt.payoffs, origins + earned, scales + abs(origins)))
    assert agree(learnt.joint, joint if form.is_normal_form else None)


@simulated("phi-regret-to-equilibrium", share=0.02, supporting=True)
def joint_play_has_the_gaps_of_whichever_meters_are_given(draw: Draw) -> None:
    for game in in_turn(islice(any_games(generator(draw)), 8)):
        form = sequence_form(game)
        own = [measure(deviations_named("external", problem), [], []) for problem in form.problems]
        (play := JointPlay(form, [*map(CFR, form.problems)], own, keep_history=True)).until(4)
        plays, means = [*zip(*play.history, strict=True)], [[*map(mean, xs)] for xs in play.history]
        shown = [[form.reward_vector(i, xs) for xs in means] for i in range(len(own))]
        meters = [*map(measure, (deviations_named("swap", p) for p in form.problems), plays, shown)]
        scales = [float(scale) for _, scale in form.units]
        for name, found in ("external", play.gaps), ("swap", play.gaps_by(meters)):
            gaps = gaps_in_joint(from_its_origin(form), name, average_joint(form, plays))
            assert all(map(agree, found, gaps, scales))


@simulated("phi-regret-to-equilibrium", share=0.02, supporting=True)
def learn_runs_the_published_learners_and_reports_the_gaps_of_their_play(draw: Draw) -> None:
    rng = generator(draw)
    settings = rng.permutation(np.array([*product(HIERARCHY, (None, *ALGORITHMS))]))
    for game, (name, algorithm) in in_turn(zip(any_games(rng), cycle(settings))):
        check_learnt(game, name, algorithm, horizon=int(rng.integers(1, 12)))
    for game, (name, algorithm) in in_turn(zip(related_games(rng, (3, 3)), cycle(settings[::-1]))):
        check_learnt(game, name, algorithm, horizon=2)
    larger = [(cube(8), "swap", None), *((cube(3), name, None) for name in HIERARCHY)]
    for problem, name, algorithm in in_turn([*larger, *product([cube(3)], ["swap"], ALGORITHMS)]):
        game = game_on([cube(1), problem], integers(rng, (2, 3, problem.size), 9))
        check_learnt(game, name, algorithm, horizon=6)
    check_learnt(pm.read_game("kuhn"), "trigger", None, horizon=99, target=0.2)
    check_learnt(pm.read_game("chicken"), "swap", None, horizon=99, target=0.2)
    for algorithm in ALGORITHMS:
        check_learnt(Game(*rng.integers(-90, 99, (2, 3, 4)).tolist()), "external", algorithm, 1300)


@simulated("phi-cce-from-regret", supporting=True)
def players_who_meet_at_two_places_in_turn_have_negative_gaps() -> None:
    game, places = Game([[6, 0], [0, 6]], [[2, 0], [0, 2]]), 1.0 * cube(1).pure_strategies
    with patch.object(learn, "own_learner", lambda *_: Mock(strategy=cycle(places).__next__)):
        learnt = pm.learn(game, "external", rounds=2)
    gaps = pm.equilibrium_gaps(game, "external", [(0.5, [x, x]) for x in places])
    assert learnt.gaps == gaps == (-1, -3) and learnt.gap == -1


def interpreted_loop() -> Any:
    """`nash`'s loop calls steps that are compiled already, and counts in machine integers."""
    names = "_push_flow", "_write_utilities", "cfr_step"
    steps: dict[str, Any] = {name: compiled(getattr(nash, name)) for name in names}
    return patch.multiple(nash, create=True, compiled=lambda loop: loop, range=np.arange, **steps)


def check_nash(
    game: AnyGame, algorithm: str | None, horizon: int, target: float | None = None
) -> None:
    with interpreted_loop():
        run = pm.nash(game, horizon, target, algorithm=algorithm)
    is_bare = isinstance(game, Game) and game.optimizer is None
    form = sequence_form(cast(Game, game).as_zero_sum() if is_bare else game)
    is_large = max(len(problem.widths) for problem in form.problems) > 100
    algorithm = algorithm or ("discounted" if is_large else "predictive")
    learners, rounds = [CFR(problem, variant=VARIANTS[algorithm]) for problem in form.problems], []
    for _ in range(run.rounds):
        for player, learner in enumerate(learners):
            learner.observe(form.reward_vector(player, [each.strategy() for each in learners]))
        rounds.append([each.strategy() for each in learners])
    origins, scales = np.array(form.units, float).T
    for t, gap in run.checkpoints[:2] + run.checkpoints[-2:]:
        weights = np.arange(1.0, t + 1) ** POWERS[algorithm]
        xs = [np.average(own, 0, weights) for own in zip(*rounds[:t], strict=True)]
        shown = [scale * form.reward_vector(i, xs) for i, scale in enumerate(scales)]
        earned = np.array([*map(np.dot, shown, xs)])
        assert agree(gap, sum(map(best_value, form.problems, shown)) - sum(earned), max(scales))
    assert all(map(agree, run.strategies, xs))
    assert all(map(agree, run.payoffs, origins + earned, scales + abs(origins)))
    assert run.behaviour == tuple(map(TreeProblem.behaviour, form.problems, run.strategies))
    assert (run.algorithm, run.names) == (algorithm, form.names)
    check_stop(run, horizon, target)


@simulated("phi-cfr", share=0.02, supporting=True)
def nash_alternates_cfr_and_reports_the_gap_of_its_weighted_averages(draw: Draw) -> None:
    games = any_games(rng := generator(draw), constant_sum=True)
    for game, algorithm in in_turn(zip(games, cycle([None, *VARIANTS]))):
        check_nash(game, algorithm, horizon=int(rng.integers(1, 20)))
    for algorithm in VARIANTS:
        check_nash(Game(rng.integers(-99, 99, (4, 5)).tolist()), algorithm, horizon=1100)
    check_nash(pm.read_game("kuhn"), None, horizon=99, target=0.01)
    for problems in [cube(100), cube(1)], [cube(1), cube(101)]:
        own = rng.integers(-9, 9, [problem.size for problem in problems])
        check_nash(game_on(problems, np.stack([own, own * -1])), None, horizon=3)

    # The sum may vary by what rounding to 15 digits explains, if that cannot matter to a player.
    own = fractions([[3, -1], [-2, 1]])
    for scale, shift, miss, is_constant in (
        (1, 0, 5e-14, True),
        (1, 0, -7e-14, False),
        (HAIR, 0, 1e-33, False),
        (1, 10**12, 4e-6, True),
        (1, 10**12, 6e-6, False),
    ):
        stakes, missed = own * np.array(scale), fractions([[0, 0], [miss, 0]])
        game = Game((stakes + shift).tolist(), (missed - stakes).tolist())
        assert accepts(check_nash, game, None, 1) == is_constant
    for sums in permutations([0, 4e-14, 8e-14]):
        game = Game([[3, -3, 1]], fractions([sums]) - [3, -3, 1])
        assert not accepts(check_nash, game, None, 1)
    for game in in_turn(related_games(rng, (3, 3))):
        sums = np.array(game.learner) + np.array(game.optimizer)
        assert accepts(check_nash, game, None, 2) == (np.ptp(sums) <= 2 * HAIR)
    three_players = NormalFormGame.from_arrays(*np.zeros((3, 2, 2, 2), int))
    assert not accepts(check_nash, three_players, None, 1)


@simulated("phi-cfr", supporting=True)
def late_rounds_keep_their_weights_and_each_goal_reaches_the_run() -> None:
    """The loop skips ahead, to rounds whose powers no machine integer holds."""
    form, rounds = sequence_form(game := Game([[3, -1], [-2, 1]]).as_zero_sum()), [5e9, 7e9, 9e9]
    with interpreted_loop():
        for algorithm, variant in in_turn(VARIANTS.items()):
            play = nash._Alternation(form, variant, nash.AVERAGING[algorithm])
            learners, played = [CFR(problem, variant=variant) for problem in form.problems], []
            for t in map(int, rounds):
                play.rounds = learners[0].rounds = learners[1].rounds = t - 1
                play.until(t)
                for player, learner in enumerate(learners):
                    learner.observe(form.reward_vector(player, [*map(CFR.strategy, learners)]))
                played.append([*map(CFR.strategy, learners)])
            assert agree(play.averages, np.average(played, 0, np.power(rounds, POWERS[algorithm])))
        runs: list[Any] = [partial(pm.nash, game), partial(pm.learn, game, "external")]
        for run in in_turn(runs):
            check_stop(run(gap=0.01), 0, 0.01)
            hurried, first = run(99, time_limit=1e-9), run(1)
            assert hurried == replace(first, stopped_by="time", seconds=hurried.seconds)


@exact("phi-regret-to-equilibrium", supporting=True)
def a_run_stops_at_the_first_of_its_goals() -> None:
    """The gap is 1/t. It is measured in each early round, and then as t grows by a sixteenth."""
    for goal, least, most, reason in (
        (Goal(), 1000, 1000, "rounds"),
        (Goal(10**6 + 1), 10**6 + 1, 10**6 + 1, "rounds"),
        (Goal(gap=1 / 8), 8, 8, "gap"),
        (Goal(gap=1e-12), 10**12, 17 * 10**12 // 16, "gap"),
        (Goal(8, gap=1 / 8), 8, 8, "gap"),
        (Goal(7, gap=1 / 8), 7, 7, "rounds"),
        (Goal(7, time_limit=1e-9), 1, 1, "time"),
        (Goal(1, time_limit=1e-9), 1, 1, "rounds"),
    ):
        played: list[int] = []
        checkpoints, stopped_by = goal.pursue(played.append, lambda: 1 / played[-1])  # noqa: B023
        assert checkpoints == tuple((t, 1 / t) for t in played) and played[0] == 1
        assert all(0 < later - t <= max(1, t / 16) for t, later in pairwise(played))
        assert least <= played[-1] <= most and stopped_by == reason

    # A gap that floats cannot measure is never reported as reached.
    for scale, gap, is_measurable in (
        (1, 2e-13, True),
        (1, 9e-14, False),
        (1e9, 9e-5, False),
        (1e301, 1e300, False),
        (1e-301, 1, False),
    ):
        form = sequence_form(Game([[Fraction(scale), 0]], [[0, 0]]))
        for rounds in None, 10:
            assert accepts(Goal(rounds, gap).require_within_reach, form, 1) == is_measurable
