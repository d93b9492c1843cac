"""Repeated play: what a learner is built from and shown in each setting, and what is recorded."""

from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from paretomenus import (
    Game,
    InputError,
    ProtocolError,
    TreeProblem,
    no_regret_menu,
    play,
    play_game,
)
from paretomenus.games.rewards import learner_rewards
from paretomenus.learners import FollowTheLeader, FollowThePerturbedLeader, Hedge
from paretomenus.learners.global_algorithms import game_agnostic, patched
from paretomenus.learners.informed.protocol import informed
from paretomenus.playing.history import History
from paretomenus.playing.loop import play_against
from paretomenus.playing.setting import Factory, Setting, kind_of
from paretomenus.statements.section_2 import history_against, profile_against
from paretomenus.support.arrays import Floats
from paretomenus.trees.mixtures import Mixture
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, generator, in_turn, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.oracles.regret_steps import hedge_weights
from paretomenus_properties.oracles.update_rules import assert_close, awkward_runs, forms_of
from paretomenus_properties.strategies.awkward import (
    TREES,
    awkward_games,
    awkward_tree_games,
    awkward_trees,
)


class Scripted:
    """It is its own factory, gives its answers in turn, and writes over what it is shown."""

    def __init__(self, answers: Any) -> None:
        self.answers, self.seen = list(answers), list[Any]()

    def __call__(self, built_from: object, horizon: int, seed: int | None = None) -> "Scripted":
        self.arguments = built_from, horizon, seed
        return self

    def act(self) -> Any:
        return self.answers[len(self.seen)]

    strategy: Any = act

    def observe(self, *shown: Any) -> None:
        self.seen.append(np.hstack(shown))
        if isinstance(shown[-1], np.ndarray):
            shown[-1][:] = 7


class ScriptedBandit(Scripted):
    strategy = None


def sequence_forms(rng: Generator, space: StrategyPolytope, rounds: int) -> Floats:
    """Mixtures of a few pure strategies, some of them with a very small weight."""
    weights = rng.random((rounds, space.count)) ** 9 * (rng.random((rounds, space.count)) < 0.6)
    weights[np.arange(rounds), rng.integers(space.count, size=rounds)] += 1
    return np.asarray(weights / weights.sum(axis=1, keepdims=True) @ space.problem.pure_strategies)


def as_mixtures(rng: Generator, space: StrategyPolytope, rounds: int) -> tuple[list[Any], Floats]:
    """Plays, and their means. All but the first are uneven mixtures of two strategies."""
    first, second = (sequence_forms(rng, space, rounds) for _ in range(2))
    mixtures = [Mixture(np.array([0.25, 0.75]), two) for two in np.stack([first, second], axis=1)]
    return [first[0], *mixtures[1:]], np.vstack([first[:1], (first + 3 * second)[1:] / 4])


def assert_records(history: History, payoffs: Floats, strategies: Floats, pure: Any) -> None:
    """`pure` lists the pure strategies. Swaps are measured on the simplex alone."""
    rounding = 1e-12 * abs(payoffs).sum()
    assert_close(history.payoffs, payoffs, rounding)
    assert_close(history.strategies, strategies)
    assert history.payoffs.dtype == history.strategies.dtype == float
    earned, best = (payoffs * strategies).sum(), (pure @ payoffs.sum(axis=0)).max()
    assert abs(history.earned - earned) + abs(history.regret - best + earned) <= rounding
    gains = {"external": best - earned}
    if isinstance(history.space, Simplex):
        gains["swap"] = (strategies.T @ payoffs).max(axis=1).sum() - earned
        assert abs(history.swap_regret - gains["swap"]) <= rounding
    for name, gain in gains.items():
        found, matrix = history.best_deviation(name)
        assert abs(found - gain) <= rounding
        assert abs((strategies @ matrix.T * payoffs).sum() - earned - gain) <= rounding
        matrix[:] = 7


def assert_deviates(history: History, problem: TreeProblem, kept: Any, in_full: Floats) -> None:
    """The record holds the sequences `kept` of these strategies. Each best map is a deviation."""
    utilities, pure = np.zeros(in_full.shape), problem.pure_strategies[:, kept]
    utilities[:, kept] = history.payoffs
    told = oracle.utilities_when_told(problem, in_full, utilities)
    gains, is_table = oracle.gains_in_history(problem, in_full, utilities), len(problem.widths) == 1
    best = {name: oracle.best_listed_gain(problem, name, gains) for name in ("external", "trigger")}
    best["linear"] = oracle.best_mediated_gain(problem, 1, told)
    for name, gain in best.items():
        found, matrix = history.best_deviation(name)
        gained = ((history.strategies @ matrix.T - history.strategies) * history.payoffs).sum()
        assert abs(found - gain) + abs(gained - gain) <= 1e-12 * abs(utilities).sum()
        images = set(map(tuple, pure @ matrix.T))
        assert images <= set(map(tuple, pure)) and (name != "external" or len(images) == 1)
    if not is_table:  # The means do not tell what a nonlinear map gains.
        assert refuses(InputError, getattr, history, "swap_regret")
        assert all(refuses(InputError, history.best_deviation, k) for k in ("swap", "degree-2"))


@simulated("def-2.2", share=0.02, supporting=True)
def against_payoffs_a_learner_sees_its_own_feedback_and_nothing_else(draw: Draw) -> None:
    rng, seeds = generator(draw), (0, None, 5)
    for k, payoffs in in_turn(enumerate(awkward_runs(rng, 9, (1, 2, 3, 9, 40)))):
        (horizon, n), kept = payoffs.shape, payoffs.copy()
        ys, actions = sequence_forms(rng, Simplex(n), horizon)[:, 1:], rng.integers(n, size=horizon)
        actions = actions if k % 2 else payoffs.argmax(axis=1)  # Foresight has negative regret.
        full, bandit = (
            Scripted(oracle.fractions(ys).tolist() if k % 2 else ys),
            ScriptedBandit(actions),
        )
        own = np.column_stack([actions, kept[np.arange(horizon), actions]])
        for learner, played, seen in (full, ys, kept), (bandit, np.eye(n)[actions], own):
            assert_records(history := play(learner, payoffs, seeds[k % 3]), kept, played, np.eye(n))
            assert learner.arguments == (n, horizon, seeds[k % 3]) and np.array_equal(
                learner.seen, seen
            )
            assert history.opponent is None and (history.moves == kept).all()
            assert refuses(InputError, getattr, history, "profile")
            if n <= 3:
                in_full = np.insert(played, 0, 1, axis=1)
                assert_deviates(history, TreeProblem.simplex(n), slice(1, None), in_full)
    for space in in_turn(awkward_trees(rng, 8)):
        problem, (plays, means) = space.problem, as_mixtures(rng, space, 4)
        learner, payoffs = Scripted(plays), rng.uniform(-1, 1, means.shape)
        history = play_against(Setting(problem).player(learner, 4), payoffs, 4)
        assert_records(history, np.array(learner.seen), means, problem.pure_strategies)
        assert learner.arguments == (problem, 4, None) and np.array_equal(learner.seen, payoffs)
        assert history.problem is problem and history.game is None
        assert_deviates(history, problem, slice(None), means)
        history = play_against(Setting(problem).player(Scripted(plays), 4), lambda t, y: -t * y, 4)
        assert_records(history, -np.c_[:4] * means, means, problem.pure_strategies)


@simulated("def-2.2", share=0.02, supporting=True)
def a_record_is_the_same_for_every_form_of_the_numbers_and_outlives_them(draw: Draw) -> None:
    """Only the first answer and the first move are whole numbers. The sums pass 127."""
    rng, horizon = generator(draw), 6
    payoffs, pure = rng.integers(100, 128, (horizon, 3)).astype(float), np.eye(3)[[2] + [0] * 5]
    mixed, game = np.vstack([pure[:1], np.tile([0.25, 0.125, 0.625], (5, 1))]), Game(np.eye(3))
    records = []
    for k, (table, whole) in enumerate(zip(forms_of(payoffs), forms_of(pure), strict=True)):
        answers = [whole[0], *(mixed if k % 2 else oracle.fractions(mixed))[1:]]
        if not isinstance(table[0], tuple):
            assert_records(History(table, whole), payoffs, pure, np.eye(3))
        hedged = hedge_weights(payoffs, np.sqrt(2 * np.log(3) / horizon))
        records += [(play(Hedge, table), payoffs, hedged)]
        records += [(play(Scripted(answers), table), payoffs, mixed)]
        records += [(play_game(Scripted(answers), game, whole), pure, mixed)]
        records += [(play_game(Scripted(whole), game, answers), mixed, pure)]
        for given in table, whole:
            np.asarray(given)[:] = 0
    rolled = mixed[:, [1, 2, 0]]
    frame = type("Frame", (dict,), {"columns": "bca", "to_numpy": lambda _: rolled})()
    named = Game(np.eye(3), rows="abc")  # The columns of a DataFrame of moves go by their names.
    records += [(play_game(Scripted(pure), named, frame, horizon), mixed, pure)]
    for history, shown, played in in_turn(records):
        assert_records(history, shown, played, np.eye(3))
        assert np.array_equal(history.moves, shown)


@simulated("def-2.1", share=0.02, supporting=True)
def in_a_game_the_record_holds_both_sides_and_their_average_profile(draw: Draw) -> None:
    rng, horizon = generator(draw), 5
    for game in in_turn([*awkward_games(rng, 7), *awkward_tree_games(rng, 8)]):
        plays, means = as_mixtures(rng, game.spaces[1], horizon)
        in_full = [sequence_forms(rng, game.spaces[0], horizon + 2), means]
        xs, ys = (
            each[:horizon, space.terminals]
            for each, space in zip(in_full, game.spaces, strict=True)
        )
        space, rewards, met = game.spaces[1], learner_rewards(game), list[Floats]()
        payoffs = xs @ rewards

        is_table = all(isinstance(own, Simplex) for own in game.spaces)

        def reacting(t: int, y: Floats, xs: Floats = xs, met: list[Floats] = met) -> Floats:
            met.append(y.copy())
            y[:] = 7
            return np.asarray(xs[t])

        knowing = Scripted(ys), Scripted(ys), Scripted(ys)
        histories = [
            play_game(knowing[0], game, xs.tolist()),
            play_game(knowing[1], game, in_full[0][:, game.spaces[0].terminals], horizon),
            play_game(knowing[2], game, reacting, horizon),
        ]
        assert all(
            each.arguments == (game, horizon, None) and np.array_equal(each.seen, xs)
            for each in knowing
        )
        assert np.array_equal(met, ys)

        # A learner that does not know the game plays on its own tree, and sees its own payoffs.
        for opponent in xs, reacting:
            agnostic = Scripted(ys if is_table else plays)
            player = Setting(space, "full", game).player(agnostic, horizon)
            histories.append(play_against(player, opponent, horizon))
        assert_close(np.array(met[horizon:]), ys)
        shown = np.zeros((horizon, space.problem.size))
        shown[:, space.terminals] = payoffs
        assert_close(np.array(agnostic.seen), shown[:, is_table:], 1e-14 * abs(rewards).max())
        assert agnostic.arguments[0] == (game.n if is_table else space.problem)

        if isinstance(space, Simplex):
            play_game(informed(wrapped := Scripted(ys)), game, xs)
            assert_close(np.array(wrapped.seen), payoffs, 1e-14 * abs(rewards).max())
        if is_table:
            bandit = ScriptedBandit(actions := ys.argmax(axis=1))
            play_against(Setting(space, "bandit", game).player(bandit, horizon), xs, horizon)
            assert_close(np.array(bandit.seen)[:, 1], payoffs[np.arange(horizon), actions], 1e-15)

        for history in histories:
            assert_records(history, payoffs, ys, np.array(space.pure_strategies))
            assert history.moves is history.opponent and np.array_equal(history.moves, xs)
        if not is_table:
            assert_deviates(history, space.problem, space.terminals, means)
        profile = np.array(history.profile)
        assert abs(profile - xs.T @ ys / horizon).max() <= (1e-15 if is_table else 1e-6)
        if not is_table:  # The flow equations of both players then hold exactly.
            for own, table in zip(game.spaces, (profile, profile.T), strict=True):
                assert not any((np.array(h) @ table).any() for h in own.equations)
            assert profile[np.ix_(*(own.parts[0] for own in game.spaces))].sum() == 1

    # In a long run the sums of a profile outgrow machine integers.
    two_types, xs = TREES["two types"], np.repeat([[1.0, 0, 1, 0], [0, 1, 1, 0]], [39_999, 1], 0)
    long = History(xs, xs, xs, game=Game(np.eye(4).tolist(), spaces=(two_types, two_types)))
    assert (np.array(long.profile) * len(xs) == xs.T @ xs).all()
    thirds = np.tile([1 / 3, 2 / 3], (len(xs), 1))
    assert_records(long := History(xs[:, :2], thirds, xs[:, :2]), xs[:, :2], thirds, np.eye(2))
    assert_close(np.array(long.profile, float), xs[:, :2].T @ thirds / len(xs))


class Forwarding:
    """It passes on every attribute of Hedge but one."""

    def __init__(self, n_actions: int, horizon: int) -> None:
        self.inner = Hedge(n_actions, horizon)

    def __getattr__(self, name: str) -> Any:
        return (
            (lambda u: self.inner.observe(-u)) if name == "observe" else getattr(self.inner, name)
        )


class Lagging(Hedge):
    def observe(self, payoffs: Any) -> None:
        super().observe(payoffs / 2)


class Mirrored(Hedge):
    def strategy(self) -> Floats:
        return super().strategy()[::-1]


@simulated("def-H.5", share=0.02, supporting=True)
def each_way_to_run_a_learner_in_a_game_runs_its_own_methods_on_the_right_payoffs(
    draw: Draw,
) -> None:
    """Rewards are scaled into [−1, 1], but the statements and Appendix H use u_L as it is."""
    rng, horizon = generator(draw), 30
    for m, n, size in in_turn(((1, 2, 3), (3, 3, 0.25), (5, 2, 3), (2, 8, 0.25))):
        u, xs = (
            size * rng.integers(-4, 5, (m, n)) / 4,
            sequence_forms(rng, Simplex(m), horizon)[:, 1:],
        )
        game, rate = Game(u.tolist()), np.sqrt(2 * np.log(n) / horizon)
        ys, scaled = (hedge_weights(xs @ each, rate) for each in (u, learner_rewards(game)))
        assert_close(play(Lagging, 2 * xs @ u).strategies, ys)
        assert_close(play(Forwarding, -xs @ u).strategies, ys)
        assert_close(play(Mirrored, xs @ u).strategies, ys[:, ::-1])
        vars(altered := Hedge(n, horizon))["strategy"] = lambda n=n: np.eye(n)[-1]
        assert play(lambda *_, one=altered: one, xs @ u).strategies[:, -1].min() == 1
        assert_records(history_against(Hedge, game, xs), xs @ u, ys, np.eye(n))
        assert_close(np.array(profile_against(Hedge, game, xs), float), xs.T @ ys / horizon)
        player = Setting(Simplex(n), "full", game).player(Hedge, horizon)
        assert_close(play_against(player, xs, horizon - 3).strategies, scaled[:-3])
        assert_close(play_game(informed(Hedge), game, xs).strategies, scaled)
        base = game_agnostic("Hedge", Hedge, no_regret_menu)
        for each in base, patched(base, lambda _: None):
            assert_close(play_game(each.algorithm, game, xs).strategies, ys)
            assert each.is_game_agnostic == (each is base) and each.menu(game).game == game

    # Without a seed, the perturbed leader takes one from NumPy's global generator.
    state, runs = np.random.get_state(), []  # noqa: NPY002
    for seed in 0, *range(40):
        np.random.seed(seed)  # noqa: NPY002
        runs.append(play(FollowThePerturbedLeader, np.zeros((6, 99))).strategies.tobytes())
    np.random.set_state(state)  # noqa: NPY002
    assert runs[0] == runs[1] and len(set(runs)) == 40


@simulated("def-2.2", supporting=True)
def only_strategies_and_actions_are_taken_for_answers() -> None:
    tree = TreeProblem([0, 0], [2, 2])
    games = Game([[0, 1]]), Game([[0, 1, 1, 0]], spaces=(Simplex(1), StrategyPolytope.of(tree)))
    for error, (a, b) in in_turn(product((0, 4e-7, 2e-5, np.nan), ((1, 0), (-1, 0), (1, -1)))):
        y, is_wrong = np.array([1 + a * error, b * error]), not error < 1e-5
        assert refuses(ProtocolError, play, Scripted([[1, 0], y]), np.eye(2)) == is_wrong
        for game, answer in zip(games, (y, [1, 0, *y]), strict=True):
            assert refuses(ProtocolError, play_game, Scripted([answer]), game, [[1]]) == is_wrong
        player = Setting(tree).player(Scripted([np.array([1, 1, 0, *y])]), 1)
        assert refuses(ProtocolError, player.strategy) == is_wrong
        moving = partial(play_game, Scripted([[1]]), Game([[0], [1]]), [y])
        assert refuses(InputError, moving) == (error != 0)
    on_types = Game(np.eye(4), spaces=(StrategyPolytope.of(tree),) * 2)
    for game, right in (Game(np.eye(4)), [1, 0, 0, 0]), (on_types, [1, 0, 1, 0]):
        for wrong in 1, [1], [right], [*right, 0], [1, 1, 0, 0], [2, -1, *right[2:]]:
            assert refuses(ProtocolError, play_game, Scripted([wrong]), game, [right])
            assert refuses(InputError, play_game, Scripted([right]), game, [wrong])
        assert refuses(InputError, play_game, Scripted([right] * 2), game, [right], 2)
    for table in [0, 1], [[0, 1], [np.nan, 0]], [[0, -np.inf]]:
        assert refuses(InputError, play, Hedge, table)
    for action in -1, 2, 0.0, Fraction(1, 2), np.array([1]), None:
        assert refuses(ProtocolError, play, ScriptedBandit([action]), [[0, 1]])
    kinds: list[Factory] = [
        FollowTheLeader,
        ScriptedBandit([]),
        lambda game, _: None,
        lambda problem, _: None,
    ]
    assert list(map(kind_of, kinds)) == ["full", "bandit", "opponent", "tree"]
    assert {kind_of(each, "bandit") for each in kinds} == {"bandit"}
