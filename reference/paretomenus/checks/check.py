"""`check_learner`: the one set of checks behind the command, Python and pytest."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike

import numpy as np

from paretomenus.blackbox import inspection
from paretomenus.blackbox.adversaries import Adversary, Given, UserAdversary
from paretomenus.blackbox.handshakes import offers
from paretomenus.blackbox.protocol import ROUNDS, probe
from paretomenus.blackbox.runs import NEEDS_SEED, BlackBox, BreachError
from paretomenus.blackbox.starts import long_run, with_actions
from paretomenus.checks.adapters import ADAPTERS
from paretomenus.checks.bound_search import (
    BoundFinding,
    Ratios,
    Reached,
    counting,
    finding_of,
    search_bound,
)
from paretomenus.checks.bounds import Bound, Declared
from paretomenus.checks.measures import (
    CLAIMS,
    MEAN_BASED,
    NO_PROFILE_SWAP_REGRET,
    NO_REGRET,
    claims_in,
)
from paretomenus.checks.on_game import OnGame, on_game
from paretomenus.checks.referee import RefereedWorkers
from paretomenus.checks.report import Point, Report, Verdict
from paretomenus.checks.shrinking import bound_witness, limit_witness, protocol_witness
from paretomenus.checks.tournament import Contestant, Tournament
from paretomenus.checks.verdicts import FIRST_HORIZON, LAST_HORIZON, Finding, decide, ladder
from paretomenus.checks.witness import PROTOCOL, Witness
from paretomenus.formats.read import read_game
from paretomenus.games.extensive_form import AnyGame, ExtensiveFormGame, as_game
from paretomenus.games.game import Game
from paretomenus.games.sequence_form import sequence_form
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.playing.setting import Factory, Setting, parameters
from paretomenus.support.budget import Budget
from paretomenus.support.errors import InputError, OutOfTimeError
from paretomenus.support.files import FilePath
from paretomenus.trees.spaces import Simplex

DEFAULT_GAMES, DEFAULT_TREE = ("contract", "chicken"), "kuhn"
MAX_HORIZON = 4**11
MAX_CELLS = 2**26
"""The most payoffs in one run. A large game or tree therefore has a shorter ladder of horizons."""
USER_SIZES = 2, 3, 5
"""The numbers of actions at which a user's adversary is tried."""
SEARCH_SHARE = 0.85
"""The share of the time in which claims are decided. Witnesses and games get the rest."""
NO_TIME = "time ran out before the first short runs ended; allow more (--seconds)"
ANY_SIZE = (
    "(A learner that is built from n_actions is checked with any number of them. For the {n} of "
    "this game alone, call its first argument `game`, or wrap it in pm.informed.)"
)
TOO_TIGHT = (
    "Its regret per round does fall, so look at the bound. Is its constant for payoffs of this "
    "range, and for the rate that the learner uses? Is a lower-order term missing?"
)


def check_learner(
    learner: Factory | str,
    claims: Iterable[str] = (),
    game: AnyGame | FilePath | None = None,
    *,
    bounds: Mapping[str, Declared] | None = None,
    adversaries: Iterable[UserAdversary | str] = (),
    setting: str | None = None,
    adapter: str | None = None,
    seed: int = 0,
    horizon: int | None = None,
    seconds: float = 120,
    jobs: int | None = None,
) -> Report:
    """Check a learner's protocol, its three guarantees, and its play on a game.

    `learner` is a class or function that builds one, or its name as `FILE.py:NAME`. Its `setting`
    (full, bandit, opponent or tree) is worked out unless it is named. `claims` are the guarantees
    that `Report.ok` requires, and `bounds` maps a claim to a bound on its total regret.
    `adversaries` join those that are searched. A pass must reach `horizon`, if one is given, and
    the whole check ends within `seconds`.

    >>> report = pm.check_learner(pm.learners.FollowTheLeader, "no-regret", horizon=4096)
    >>> report.ok, report.claims["no-regret"].verdict
    (False, 'fails')
    """
    budget, declared = Budget(seconds), {c: Bound(bound) for c, bound in (bounds or {}).items()}
    claimed = tuple(dict.fromkeys([*([claims] if isinstance(claims, str) else claims), *declared]))
    _require_valid(claimed, declared, seed, horizon, seconds, adapter)
    if not isinstance(learner, str):
        parameters(learner)
    box, own = BlackBox(learner, ADAPTERS.get(adapter or "")), list(adversaries)
    name = str(game) if isinstance(game, str | PathLike) else "the game"
    game = read_game(game) if isinstance(game, str | PathLike) else game
    origin = {"learner": learner, "adapter": adapter} if isinstance(learner, str) else {}
    users_objects = filter(callable, [learner, *own, *(b.declared for b in declared.values())])

    with RefereedWorkers(list(users_objects), budget, jobs) as workers:
        check = _Check(workers, Contestant(box, seed), claimed, declared, horizon)
        try:
            check.run(setting, {name: game} if game else {}, own)
        except BreachError as breach:
            check.record(breach)
        except OutOfTimeError:
            pass
    unjudged = "mend the protocol first" if check.protocol.verdict == "fails" else NO_TIME
    shown = claims_in(check.settings[0]) if check.settings else claims_in(Setting(Simplex(2)))
    verdicts = dict.fromkeys([*shown, *claimed], Verdict("inconclusive", unjudged)) | check.verdicts
    described = str(check.settings[0]) if check.settings else ""
    return Report(
        box.name, check.protocol, verdicts, claimed, check.games, described, origin, seed=seed
    )


def _require_valid(
    claimed: Iterable[str],
    bounds: Mapping[str, Bound],
    seed: int,
    horizon: int | None,
    seconds: float,
    adapter: str | None,
) -> None:
    if unknown := [claim for claim in claimed if claim not in CLAIMS]:
        raise InputError(f"{unknown[0]!r} is no claim; the claims are {', '.join(CLAIMS)}")
    if MEAN_BASED in bounds:
        raise InputError("a bound is on a kind of regret, and mean-based is none")
    if seed < 0:
        raise InputError(f"the seed must be from 0 up, not {seed}")
    if horizon is not None and not FIRST_HORIZON <= horizon <= MAX_HORIZON:
        raise InputError(f"the horizon must be {FIRST_HORIZON} to {MAX_HORIZON:,}, not {horizon}")
    if not seconds > 0:
        raise InputError(f"the seconds must be above 0, not {seconds}")
    if adapter not in (None, *ADAPTERS):
        raise InputError(f"adapter: {adapter!r} is none of {', '.join(ADAPTERS)}")


def settings_of(
    kind: str, name: str, game: AnyGame | None, claimed: Sequence[str] = ()
) -> list[Setting]:
    """Where a learner of this kind is checked: on any simplex, in its game, or on its trees.

    Profile swap regret depends on the game, so a learner on a tree that claims it plays the game.
    """
    if kind == "tree" and NO_PROFILE_SWAP_REGRET in claimed:
        known = as_game(game or read_game(DEFAULT_TREE))
        return [Setting(known.spaces[1], "full", known)]
    if kind == "tree":
        problems = sequence_form(game or read_game(DEFAULT_TREE)).problems
        shapes = {repr(p): p for p in problems if p.count_pure_strategies() > 1}
        if not shapes:
            raise InputError("no player of this game has a choice to make")
        return list(map(Setting, shapes.values()))
    if kind != "opponent" and (
        isinstance(game, ExtensiveFormGame) or getattr(game, "is_tree", False)
    ):
        raise InputError(
            f"the game is a tree, and {name} was taken for a learner on the simplex; call its "
            "first argument `problem`, or name its setting (--setting tree)"
        )
    if kind != "opponent":
        return [Setting(Simplex(2), kind)]
    if game is None:
        raise InputError(f"{name} is built from a game; say which (--game, game=)")
    known = as_game(game)
    return [Setting(known.spaces[1], kind, known)]


@dataclass
class _Check:
    """One check. Whenever it is cut short, its fields hold what is known."""

    workers: RefereedWorkers
    contestant: Contestant
    claimed: Sequence[str]
    bounds: Mapping[str, Bound]
    horizon: int | None
    settings: Sequence[Setting] = ()
    protocol: Verdict = Verdict("inconclusive", NO_TIME)  # noqa: RUF009
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    games: list[OnGame] = field(default_factory=list)
    tested: dict[str, BoundFinding] = field(default_factory=dict)
    columns: int | None = None
    """The learner's number of actions, if the user names a game in normal form."""

    def run(
        self, named: str | None, games: Mapping[str, AnyGame], own: Sequence[UserAdversary | str]
    ) -> None:
        workers, (learner, seed) = self.workers, (self.contestant.learner, self.contestant.seed)
        chosen = next(iter(games.values()), None)
        self.columns = chosen.n if isinstance(chosen, Game) and not chosen.is_tree else None
        look = partial(inspection.kind, learner, named, max(2, self.columns or 0))
        kind = workers.call(look, "starting")
        self.settings = settings_of(kind, learner.name, chosen, self.claimed)
        if self.settings[0].tree_game and NO_PROFILE_SWAP_REGRET in self.claimed:
            no_swap_regret_menu(self.settings[0].tree_game)  # A game that is too large is refused.
        first = self.settings[0]
        if unfit := [claim for claim in self.claimed if claim not in claims_in(first)]:
            raise InputError(
                f"{first}, so its claims are {', '.join(claims_in(first))}; not {unfit[0]}"
            )
        matrix_games = {
            name: as_game(game)
            for name, game in (games or {name: read_game(name) for name in DEFAULT_GAMES}).items()
            if kind != "tree" and not first.tree_game
        }
        learner = workers.call(partial(probe, learner, self.settings, seed), "first runs")
        self.contestant = Contestant(learner, seed)
        self.protocol = Verdict("passes", f"{first}; time allowed only runs of {ROUNDS} rounds")
        handshakes = workers.call(partial(offers, learner, first), "first runs")
        self._decide([*handshakes, *_as_adversaries(own, self.settings)], matrix_games)

    def _decide(self, given: Sequence[Adversary], games: Mapping[str, Game]) -> None:
        workers, first = self.workers, self.settings[0]
        widest = max(max(setting.move_size, setting.space.size) for setting in self.settings)
        usual = LAST_HORIZON if isinstance(first.space, Simplex) else LAST_HORIZON // 4
        while usual * widest > MAX_CELLS:
            usual //= 4
        if (longest := self.horizon or usual) * widest > MAX_CELLS:
            raise InputError(f"in a game this large the horizon is at most {MAX_CELLS // widest:,}")
        tournament = Tournament(self.contestant, workers, self.settings, ladder(longest), given)
        workers.referees = [Ratios(self.contestant, *each) for each in self.bounds.items()]
        once = partial(self.contestant.excess, NO_REGRET, longest, long_run(first))
        with workers.beside(once, f"one run of {longest:,} rounds") as ended_in_time:
            with workers.within(SEARCH_SHARE):
                with suppress(OutOfTimeError):
                    for ratios in workers.referees:
                        self.tested[ratios.claim] = search_bound(tournament, ratios, self.horizon)
                found = decide(tournament, self.horizon)
            with suppress(OutOfTimeError):
                self._judge(tournament, found)
                self._play(games, given, found)
            self.protocol = Verdict(
                "passes", _tried(tournament, longest if ended_in_time() else None)
            )
        self._judge(tournament, found)

    def _judge(self, tournament: Tournament, found: Mapping[str, Finding]) -> None:
        """Give the claims their verdicts by all the runs so far, and each new failure a witness."""
        stale = set(found) - set(self.verdicts)
        for ratios in self.workers.referees:
            before = self._refuting(ratios.claim)
            with suppress(OutOfTimeError):  # The bound is then untested.
                self._count_runs(tournament, ratios)
            if self._refuting(ratios.claim) is not before:
                stale.add(ratios.claim)
        for claim, finding in found.items():
            witness = None if claim in stale else self.verdicts[claim].witness
            verdict = self._verdict(tournament, claim, finding, self.tested.get(claim))
            self.verdicts[claim] = replace(verdict, witness=witness)
        self._add_witnesses(tournament, {c: found[c] for c in found if c in stale})

    def _count_runs(self, tournament: Tournament, ratios: Ratios) -> None:
        """One run can refute a bound though its search was cut short. Only a search can pass it."""
        seen, tested = self.workers.seen.pop(ratios.claim, []), self.tested.pop(ratios.claim, None)
        is_by_one_run = not (self.contestant.learner.randomised or ratios.bound.has_free_constant)
        if not tested and is_by_one_run and any(reached.is_above for reached in seen):
            tested = finding_of(seen, ratios, tournament)
        if tested:
            self.tested[ratios.claim] = counting(seen, tested, ratios, self.workers)

    def _play(
        self, games: Mapping[str, Game], given: Sequence[Adversary], found: Mapping[str, Finding]
    ) -> None:
        """The theorems are about limits, so a declared bound that is too tight changes nothing."""
        outcomes = {claim: finding.outcome for claim, finding in found.items()}
        for name, game in games.items():
            place = Setting(Simplex(game.n), self.settings[0].feedback, game)
            optimizers = [adversary for adversary in given if adversary.setting.game]
            with self.workers.budget.enforced():
                played = on_game(self.workers, self.contestant, name, place, outcomes, optimizers)
            self.games.append(played)

    def _verdict(
        self, tournament: Tournament, claim: str, finding: Finding, tested: BoundFinding | None
    ) -> Verdict:
        outcome, reason = finding.outcome, finding.reason
        if tested and self._refuting(claim):
            outcome, reason = "fails", _refutation(claim, tested, self.contestant.learner)
        elif outcome != "fails" and tested and tested.refuting:
            doubt = f"one run above the bound says nothing of the mean, and {NEEDS_SEED}"
            outcome, reason = "inconclusive", f"{reason}; but {doubt}"
        elif (
            outcome == "passes" and claim in self.bounds and not (tested and not tested.is_doubtful)
        ):
            doubt = "the least C grows" if tested else "time ran out before the bound was tested"
            outcome, reason = "inconclusive", f"{reason}; but {doubt}"
        curve = [
            Point(horizon, *mean, tested.per_round(horizon) if tested else None)
            for horizon, mean in tournament.worst(claim).means.items()
        ]
        return Verdict(outcome, reason, None, curve, tested)

    def _refuting(self, claim: str) -> Reached | None:
        """A bound on a mean is not refuted by the one draw of a learner that ignores its seed."""
        is_decided = claim in self.tested and not self.contestant.learner.ignores_seed
        return self.tested[claim].refuting if is_decided else None

    def _add_witnesses(self, tournament: Tournament, found: Mapping[str, Finding]) -> None:
        calls: dict[str, Callable[[], Witness]] = {}
        for claim, (_, _, entry, horizon) in found.items():
            if above := self._refuting(claim):
                ratios = Ratios(self.contestant, claim, self.bounds[claim])
                calls[claim] = partial(bound_witness, ratios, above)
            elif entry:
                level = tournament.measured[entry.adversary][horizon][claim, False].value
                calls[claim] = partial(
                    limit_witness, self.contestant, claim, entry.adversary, horizon, level
                )
        for claim, witness in zip(
            calls, self.workers.map(list(calls.values()), "shrinking"), strict=True
        ):
            if found[claim].outcome == "passes" and witness.trace:
                witness = replace(witness, trace=replace(witness.trace, suggestion=TOO_TIGHT))
            self.verdicts[claim] = replace(self.verdicts[claim], witness=witness)

    def record(self, breach: BreachError) -> None:
        """A broken protocol outweighs all else. A hang or an exit is too costly to shrink."""
        learner, script, message = self.contestant.learner, breach.script, breach.message
        witness = Witness(PROTOCOL, script, learner.randomised) if script else None
        if script and not breach.is_fatal:
            with suppress(OutOfTimeError, BreachError):
                call = partial(protocol_witness, learner, script)
                witness, account = self.workers.call(call, "shrinking")
                message = account or message
        if witness and isinstance(space := witness.script.setting.space, Simplex):
            message = f"with {space.size} actions, {message}"
            if self.columns not in (None, space.size) and script and len(script.moves) == 1:
                message = f"{message} {ANY_SIZE.format(n=self.columns)}"
        self.protocol, self.verdicts, self.games = Verdict("fails", message, witness), {}, []


def _as_adversaries(own: Sequence[UserAdversary | str], settings: Sequence[Setting]) -> list[Given]:
    if isinstance(settings[0].space, Simplex) and not settings[0].game:
        settings = [with_actions(settings[0], n) for n in USER_SIZES]
    return [
        Given(BlackBox(function).name, setting, np.eye(setting.move_size), function)
        for function in own
        for setting in settings
    ]


def _refutation(claim: str, tested: BoundFinding, learner: BlackBox) -> str:
    quantity = CLAIMS[claim].quantity
    if tested.bound.has_free_constant:
        return f"no constant covers its {quantity}: the least C grows like a power of T"
    if learner.randomised:
        return f"its mean {quantity} is above the declared bound, by a factor of {tested.refuting}"
    return f"one run's {quantity} is above the declared bound, by a factor of {tested.refuting}"


def _tried(tournament: Tournament, long_run: int | None) -> str:
    sizes = sorted({adversary.setting.space.size for adversary in tournament.adversaries})
    unit = "actions" if isinstance(tournament.settings[0].space, Simplex) else "sequences"
    actions = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])
    longest = max(ROUNDS, *tournament.reached.values())
    parts = [str(tournament.settings[0])]
    if tournament.contestant.learner.ignores_seed:
        parts.append(f"no runs are averaged, as {NEEDS_SEED}")
    elif tournament.contestant.learner.randomised:
        parts.append("it is randomised, so its runs are averaged")
    if long_run:
        parts.append(f"it was run on {actions} {unit}, and once for {long_run:,} rounds")
    else:
        parts.append(f"time ran out before any run longer than {longest:,} rounds had ended")
    return "; ".join(parts)
