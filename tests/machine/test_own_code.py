"""The code that runs in a worker, or is digested, is the code that the user gave."""

import os
import sys
from functools import partial, update_wrapper
from importlib import import_module, invalidate_caches
from operator import call, methodcaller

import cloudpickle
import pytest

import paretomenus as pm
from paretomenus.blackbox import loading, siblings
from paretomenus.blackbox.workers import Workers
from paretomenus.learners.informed import finite_horizon
from paretomenus.learners.informed.state_digest import state_digest
from paretomenus.support.budget import Budget
from paretomenus.sweeps.digests import digest

TUNED = """
import dataclasses, enum, functools, logging, os, random, threading
from random import random as draw
import numpy as np
import knobs

RATE, LOCK, LOG, FILE = 0, threading.Lock(), logging.getLogger("mine"), open(os.devnull, "w")

class Mode(enum.Enum):
    CALM = 0, "calm"
    def __init__(self, level, word):
        self.level = level

@dataclasses.dataclass
class Options:
    weight: int = 0

OPTIONS = Options()

@functools.cache
def cached():
    return RATE

def edited():
    return 0

class Base:
    explore = 0
    def values(self):
        return [self.explore, type(ONE) is L]

class L(Base):
    @functools.cached_property
    def held(self):
        return knobs
    def values(self):
        import late
        with LOCK:
            LOG.debug("%s", FILE.write(""))
        random.seed(0)
        first, _ = draw(), random.seed(0)
        knobs.count()
        sound = first == draw() and knobs.CALLS > 0 and Mode.CALM.level == 0
        tuned = [RATE, cached(), OPTIONS.weight, edited(), self.held.SIZE, late.SIZE]
        return [*super().values(), *tuned, sound]

ONE = L()

def ask(game=None):
    return str(L().values())
"""
KNOBS = "SIZE = CALLS = 0\ndef count():\n    global CALLS\n    CALLS += 1\n"
LEARNER = """
{imports}
class L:
    def __init__(self, n_actions, horizon): pass
    def strategy(self): return [1 - ACTION, ACTION]
    def observe(self, payoffs): pass
def late():
    import config
"""
SQUARE = pm.Game([[1, 0], [0, 1]])


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a folder that is on the path. Nothing imported from it outlives the test."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    monkeypatch.setattr(siblings, "_added", {})

    def written(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        invalidate_caches()
        return path

    yield written
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(getattr(module, "__spec__", "")):
            del sys.modules[name]


@pytest.fixture
def tuned(write):
    for name, text in ("tuned", TUNED), ("knobs", KNOBS), ("late", "SIZE = 0"):
        write(f"{name}.py", text)
    yield (module := import_module("tuned"))
    module.FILE.close()


def tune(tuned, write):
    tuned.Base.explore, tuned.RATE, tuned.OPTIONS.weight = 1, 2, 3
    tuned.knobs.SIZE, import_module("late").SIZE = 4, 5
    write("tuned.py", TUNED.replace("return 0", "return 999"))
    return str([1, True, 2, 2, 3, 0, 4, 5, True])


def in_a_worker(function, jobs=1):
    with Workers([function], Budget(), jobs) as workers:
        return workers.call(partial(call, function), "calling")


def test_a_worker_runs_an_imported_learner_as_it_now_stands(tuned, write, monkeypatch):
    """Without `fork`, so that locks, open files and enums must be no obstacle."""
    monkeypatch.delattr(os, "fork", raising=False)
    expected, registry = tune(tuned, write), cloudpickle.list_registry_pickle_by_value()
    assert in_a_worker(tuned.ask, jobs=2) == expected == tuned.ask()
    assert cloudpickle.list_registry_pickle_by_value() == registry


def test_what_differs_and_cannot_be_sent_is_inherited_or_refused(tuned, monkeypatch):
    tuned.RATE = (each for each in range(0))
    if hasattr(os, "fork"):
        assert in_a_worker(tuned.ask) == tuned.ask()
        monkeypatch.delattr(os, "fork")
    with pytest.raises(pm.InputError, match=r"cannot load this learner .*'generator'"):
        in_a_worker(tuned.ask)
    assert swept(tuned.ask) == [tuned.ask()] * 4


def swept(question, count=4):
    return [row["answer"] for row in pm.sweep(question, games=[SQUARE] * count, jobs=2).rows]


@pytest.mark.parametrize("seed", ["", "1"])
def test_no_two_workers_repeat_the_draws_of_one_generator(write, seed):
    write("noisy.py", f"import random\nRNG = random.Random({seed})\nask = lambda _: RNG.random()")
    assert len(set(swept(import_module("noisy").ask, 40))) == 40


def test_a_workers_cache_does_not_outlive_a_change(write):
    text = "import functools\nK = 1\nkept = functools.cache(lambda: K)\n"
    write("kept.py", text + "def plain(_): return K\ndef cached(_): return kept()")
    module = import_module("kept")
    for module.K in 1, 5, 7:
        module.kept.cache_clear()
        assert swept(module.plain) == swept(module.cached) == [module.K] * 4


def test_a_digest_sees_the_arguments_of_a_named_partial_and_each_entry_of_a_long_table():
    named = [update_wrapper(partial(round, ndigits=k), round) for k in (2, 3)]
    tables = [dict.fromkeys(range(5000), 0) | {4321: last} for last in (0, 1, 0.0)]
    assert len(set(map(digest, [*named, *tables]))) == 5


def test_the_workers_of_a_sweep_follow_each_change(tuned, write):
    def answers():
        return {row["answer"] for row in pm.sweep(tuned.ask, games=[SQUARE] * 4, jobs=2).rows}

    assert answers() == {str([0, True, 0, 0, 0, 0, 0, 0, True])}
    expected = tune(tuned, write)
    assert answers() == {expected}


@pytest.mark.parametrize(
    ("helper", "imports"),
    [
        ("config.py", "from config import ACTION"),
        ("config/__init__.py", "from config import ACTION"),
        ("config/bare.py", "from config.bare import ACTION"),
        ("src/config.py", "import sys; sys.path += [__file__[:-10] + 'src']; from config import *"),
    ],
)
def test_two_learners_keep_their_own_helpers(write, helper, imports):
    for action in 0, 1:
        write(f"v{action}/{helper}", f"ACTION = {action}")
        file = write(f"v{action}/learner.py", LEARNER.format(imports=imports))
        assert loading.load_learner(f"{file}:L")(2, 1).strategy()[action] == 1
    with pytest.raises(ImportError, match=r"'config' could be .*v0.* or .*v1"):
        loading.load_learner(f"{file}:late")()


def test_a_learners_helper_comes_before_the_callers_but_not_before_a_library(write):
    write("config.py", "ACTION = 0")
    assert import_module("config").ACTION == 0
    write("v1/config.py", "ACTION = 1")
    write("v1/colorsys.py", "raise SystemExit")
    file = write("v1/learner.py", LEARNER.format(imports="import colorsys; from config import *"))
    assert loading.load_learner(f"{file}:L")(2, 1).strategy() == [0, 1]


def test_an_installed_learner_may_keep_its_state_in_its_package(write, monkeypatch):
    source = LEARNER.format(imports="ACTION = 0")
    monkeypatch.syspath_prepend(write("site-packages/installed.py", source).parent)
    learner = (installed := import_module("installed")).L(2, 1)
    before, installed.ACTION = state_digest(learner), 1
    assert before != state_digest(learner) == state_digest(learner)
    assert in_a_worker(partial(methodcaller("strategy"), learner)) == [0, 1]


def test_naming_a_library_keeps_no_states_apart_and_a_refusal_names_its_cause(monkeypatch):
    import matplotlib as mpl
    import tqdm

    class Leader:
        def __init__(self, game, horizon):
            self.lead = 0

        def strategy(self):
            return [1, 0] if self.lead >= 0 else [0, 1]

        def observe(self, x):
            self.lead += x[0] - x[1]

        def show(self):
            return tqdm.tqdm.write, mpl.colors

    monkeypatch.setattr(finite_horizon, "MAX_STATES", 7)
    leader = pm.informed(pm.learners.FollowTheLeader)
    assert pm.finite_horizon_menu(Leader, SQUARE, 6) == pm.finite_horizon_menu(leader, SQUARE, 6)
    Leader.unwritten = (each for each in range(0))
    with pytest.raises(pm.TooLargeError, match=r"cannot be compared .*'generator'"):
        pm.finite_horizon_menu(Leader, SQUARE, 6)
