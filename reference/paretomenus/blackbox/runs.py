"""One run of a stranger's learner against one adversary. All of this runs in a child process."""

import errno
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from paretomenus.blackbox import child
from paretomenus.blackbox.adversaries import Adversary
from paretomenus.blackbox.loading import describe, load_learner
from paretomenus.playing.answers import ProtocolError
from paretomenus.playing.history import History
from paretomenus.playing.loop import Reaction, play_against
from paretomenus.playing.setting import Factory, Setting
from paretomenus.support.arrays import Floats

HINTS: dict[type[BaseException], str] = {
    OverflowError: "Subtract the largest score before exp.",
    ZeroDivisionError: "Is it the first round, or are all the weights 0?",
    np.linalg.LinAlgError: "A stationary distribution need not be unique.",
    TypeError: "A learner is built from (n_actions, horizon), with strategy() and "
    "observe(payoffs), or with act() and observe(action, payoff).",
}
HINTS[AttributeError] = HINTS[TypeError]
NEEDS_SEED = "it draws the same numbers whatever the seed; give it an argument `seed`, and use that"

onlookers: list[Callable[[Adversary, Sequence[History]], None]] = []
"""Each is shown every run of a learner that does not vary, and every mean that is taken of runs."""


@dataclass(frozen=True)
class BlackBox:
    """A learner of which only the play is known."""

    source: Factory | str
    """A class or function, or its name as `load_learner` takes it."""
    adapter: Callable[[Factory], Factory] | None = None
    randomised: bool = False
    ignores_seed: bool = False
    """It draws, but the same numbers in every run. So its runs have no mean to estimate."""

    @property
    def varies(self) -> bool:
        """Whether other seeds give other runs."""
        return self.randomised and not self.ignores_seed

    @property
    def factory(self) -> Factory:
        factory = load_learner(self.source) if isinstance(self.source, str) else self.source
        return self.adapter(factory) if self.adapter else factory

    @property
    def name(self) -> str:
        if isinstance(self.source, str):
            return self.source
        return str(getattr(getattr(self.source, "func", self.source), "__name__", "learner"))


@dataclass(frozen=True, eq=False)
class Script:
    """Moves that are fixed in advance. There may be fewer than the horizon."""

    setting: Setting
    horizon: int
    seed: int
    moves: Floats


@dataclass(frozen=True, eq=False)
class Occasion:
    """A run that is about to be made, from which its script can be had again."""

    adversary: Adversary
    horizon: int
    seed: int

    def script(self, rounds: int) -> Script | None:
        """Its first rounds, unless the adversary reacts to the learner."""
        moves = self.adversary.opponent(self.horizon)
        if callable(moves):
            return None
        return Script(self.adversary.setting, self.horizon, self.seed, moves[:rounds])


@dataclass(frozen=True)
class Company:
    """A run of several learners together. A fault is reported under its player's name."""

    names: Sequence[str]


class BreachError(Exception):
    """The learner broke the protocol, on this script if it is known."""

    def __init__(self, message: str, script: Script | None, is_fatal: bool = False) -> None:
        super().__init__(message, script, is_fatal)
        self.message, self.script = message, script
        self.is_fatal = is_fatal
        """Whether it hung, or ended its process."""


def fatal_breach(cause: str, round_number: int, player: int, run: object) -> BreachError:
    """What became of a run that was logged, and never ended."""
    rounds = max(1, round_number)
    script = run.script(rounds) if isinstance(run, Occasion) else None
    if isinstance(run, Script):
        script = replace(run, moves=run.moves[:rounds])
    message = _blamed(f"{place(round_number)}: {cause}", player, run)
    return BreachError(message, script, is_fatal=True)


def _blamed(message: str, player: int, run: object) -> str:
    return f"{run.names[player]}: {message}" if isinstance(run, Company) else message


def follow(learner: BlackBox, script: Script) -> History:
    """A fresh learner's play against the script."""
    with watched(script, script.seed, lambda rounds: replace(script, moves=script.moves[:rounds])):
        player = script.setting.player(learner.factory, script.horizon, script.seed)
        return play_against(player, script.moves, len(script.moves), child.logged_rounds)


def face(learner: BlackBox, adversary: Adversary, horizon: int, seed: int) -> History:
    """A fresh learner's play against the adversary.

    An adversary can foresee the strategy of a deterministic learner, but not a random draw.
    """
    setting, occasion = adversary.setting, Occasion(adversary, horizon, seed)
    _seed_generators(seed)  # A user's adversary may draw from them too.
    opponent, made = adversary.opponent(horizon), list[Floats]()
    if callable(opponent):
        opponent = _noting(opponent, made, setting.space.uniform() if learner.randomised else None)

    def so_far(rounds: int) -> Script | None:
        moves = np.array([*made, *made[-1:]][:rounds])
        return Script(setting, horizon, seed, moves) if made else occasion.script(rounds)

    with watched(occasion, seed, so_far):
        player = setting.player(learner.factory, horizon, seed)
        history = play_against(player, opponent, horizon, child.logged_rounds)
    if not learner.varies:
        show_onlookers(adversary, [history])
    return history


def show_onlookers(adversary: Adversary, histories: Sequence[History]) -> None:
    for onlooker in onlookers:
        onlooker(adversary, histories)


def runs(
    learner: BlackBox, adversary: Adversary, horizon: int, seeds: range
) -> Iterator[tuple[int, History]]:
    """A run for each seed, or just one if the seed changes nothing.

    The paper's optimizer fixes its sequence in advance. So an adversary that reacts to a randomised
    learner only rehearses, and the moves that it made then meet fresh seeds.
    """
    if not learner.varies:
        yield seeds[0], face(learner, adversary, horizon, seeds[0])
        return
    _seed_generators(seeds.stop)
    if callable(moves := adversary.opponent(horizon)):
        moves = face(learner, adversary, horizon, seeds.stop).moves
    for seed in seeds:
        yield seed, follow(learner, Script(adversary.setting, horizon, seed, moves))


def mean_history(histories: Sequence[History]) -> History:
    """The average play of several runs against the same moves."""
    return replace(histories[0], strategies=np.mean([h.strategies for h in histories], axis=0))


def _noting(react: Reaction, made: list[Floats], before: Floats | None) -> Reaction:
    """The reaction, with its moves noted. Given a strategy `before` all, it is one round late."""

    def noted(t: int, strategy: Floats) -> Floats:
        nonlocal before
        if before is not None:
            before, strategy = strategy, before
        try:
            made.append(react(t, strategy))
        except Exception as error:
            raise _AdversaryError(error) from None
        return made[-1]

    return noted


class _AdversaryError(Exception):
    """An adversary's fault, in the middle of a run. The learner is not to blame."""


@contextmanager
def watched(
    run: Script | Occasion | Company | None, seed: int, so_far: Callable[[int], Script | None]
) -> Iterator[None]:
    """Inside this block the learner's code runs, seeded. Whatever it raises is a `BreachError`."""
    _seed_generators(seed)
    with child.logged(run):
        try:
            yield
        except _AdversaryError as error:
            raise error.args[0] from None
        except BaseException as error:
            if isinstance(error, MemoryError) or getattr(error, "errno", 0) == errno.ENOSPC:
                raise
            message, t = str(error), child.current_round()
            if not isinstance(error, ProtocolError):
                hint = next((f" {HINTS[kind]}" for kind in HINTS if isinstance(error, kind)), "")
                message = f"{place(t)}: {describe(error)}.{hint}"
            message = _blamed(message, child.current_player(), run)
            raise BreachError(message, so_far(max(t, 1))) from None


def place(round_number: int) -> str:
    return f"round {round_number}" if round_number else "building the learner"


def _seed_generators(seed: int) -> None:
    """The global generators of Python, NumPy and PyTorch, and every unseeded `default_rng()`."""
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(seed).getrandbits
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)
