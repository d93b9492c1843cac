import csv
import os
import subprocess
import sys
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.sweeps.digests import digest
from paretomenus.sweeps.sweep import random_game

sweep = partial(pm.sweep, jobs=1)
GAMES = [pm.Game([[k, 0], [0, 1]]) for k in range(4)]
TEXTS = [
    "=1+1",
    " +A1",
    "-2+3",
    "@x",
    "\t=1",
    "a;=1",
    'a, "b"\nc',
    "'q",
    "007",
    "1/2",
    "yes",
    "é",
    "",
]


def corner(game):
    return game.learner[0][0]


def table_in(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_verdict_on_random_games_is_counted():
    result = sweep(lambda game: corner(game) > 0, (2, 3), 50, seed=4)
    truth = [corner(random_game((2, 3), 4, index)) > 0 for index in range(50)]
    assert [row["answer"] for row in result.rows] == truth and result.yes == sum(truth)
    assert result.interval[0] < result.yes / 50 < result.interval[1]


def test_games_come_in_any_form_and_values_keep_their_types(tmp_path):
    def question(game, seed):
        values = {"exact": Fraction(-1, 3), "float": np.float32(0.5), "int": np.int8(2)}
        return {"kind": type(game).__name__, **values, "flag": np.True_, "no": None, "draw": seed}

    games = {"tree": "kuhn", "matrix": [[1, 2]], 3: GAMES[0]}
    fresh, resumed = (sweep(question, games, output=tmp_path / "a.csv") for _ in range(2))
    assert fresh == resumed == pm.sweep(question, games=games, jobs=2) and fresh.interval is None
    first = {"game": 0, "name": "tree", "kind": "ExtensiveFormGame", "exact": Fraction(-1, 3)}
    first |= {"float": 0.5, "int": 2, "flag": True, "no": None}
    assert repr(fresh.rows[0]).startswith(repr(first)[:-1]) and fresh.rows[2]["name"] == "3"
    assert len({row["draw"] for row in fresh.rows}) == 3
    assert "mean -0.3333" in pm.as_html(fresh) and len(pm.plot_sweep(fresh).axes) == 4


def test_our_questions_take_given_games():
    drawn = sweep("dominated", (3, 3), 6)
    given = sweep("dominated", games=[random_game((3, 3), 0, index) for index in range(6)])
    assert given.amounts == drawn.amounts and given.yes == drawn.yes and given.interval is None


def test_text_stays_text_wherever_a_run_is_cut(tmp_path):
    def question(game):
        return {"=column": TEXTS[int(corner(game))]}

    games = {text: pm.Game([[k]]) for k, text in enumerate(TEXTS)}
    path, partial_path = tmp_path / "a.csv", tmp_path / "a.csv.partial"
    result = sweep(question, games=games, output=path)
    assert [(row["name"], row["=column"]) for row in result.rows] == [(t, t) for t in TEXTS]
    for row in table_in(path):
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in [*row, *row.values()])
    whole = path.read_bytes()
    assert b'"a;=1"' in whole
    for cut in whole.rindex(b"\nc") + 1, whole.index(b"\nc"), whole.index("é".encode()) + 1, 0:
        path.unlink()
        partial_path.write_bytes(whole[:cut])
        assert sweep(question, games=games, output=path) == result and path.read_bytes() == whole


def test_a_fault_names_its_game_and_the_rows_before_it_are_kept(tmp_path):
    calls, path = [], tmp_path / "a.csv"

    def question(game):
        calls.append(int(corner(game)))
        return 1 / (len(calls) - 3)

    with pytest.raises(pm.InputError, match=r"game 2: the question raised ZeroDiv.*line \d+"):
        sweep(question, games=GAMES, output=path, version="1")
    assert sweep(question, games=GAMES, output=path, version="1").games == 4
    assert calls == [0, 1, 2, 2, 3]


def test_other_games_are_never_resumed(tmp_path):
    sweep(corner, games=GAMES[:3], output=(path := tmp_path / "a.csv"))
    before = path.read_bytes()
    for others in GAMES[1:], [GAMES[0].as_zero_sum()], {"named": GAMES[0]}:
        with pytest.raises(
            pm.InputError, match=r"line 2 is not from this sweep: its (digest|name)"
        ):
            sweep(corner, games=others, output=path)
    for question, *drawn in (corner, (2, 2), 3), ("dominated", GAMES):
        with pytest.raises(pm.InputError, match="not from this sweep"):
            sweep(question, *drawn, output=path)
    assert sweep(corner, games=GAMES[:1], output=path).games == 1 and path.read_bytes() == before
    assert [row["answer"] for row in sweep(corner, games=GAMES, output=path).rows] == [0, 1, 2, 3]


def test_another_question_is_resumed_only_on_the_users_word(tmp_path):
    def above(level):
        return lambda game: corner(game) > level

    sweep(above(0), games=GAMES[:2], output=(path := tmp_path / "a.csv"))
    version = table_in(path)[0]["version"]
    with pytest.raises(pm.InputError, match=f"pass version='{version}'"):
        sweep(above(2), games=GAMES, output=path)
    assert sweep(above(2), games=GAMES, output=path, version=version).yes == 2
    assert sweep(above(2), games=GAMES, output=path, force=True).yes == 1


PROGRAM = """
import dataclasses, functools, logging, threading
import numpy as np
import helpers
import paretomenus as pm

LEVEL, WORDS, TABLE = 10, {"a", "b", "c"}, np.array([11.0])
LOCK, LOG = threading.Lock(), logging.getLogger("mine")

@dataclasses.dataclass
class Judge:
    weight: int
    @property
    def margin(self):
        return 12
    @staticmethod
    def floor():
        return 13

@functools.cache
def cached(n):
    return 14 if n else cached(1)

JUDGE = Judge(15)

def ask(game, scale, shift=16):
    used = LOCK, LOG, WORDS, TABLE, JUDGE, pm.zero_sum, cached, helpers.help()
    return [LEVEL + 17 for _ in used]

question = functools.partial(ask, scale=18)
"""


def test_a_digest_follows_all_that_a_function_uses(tmp_path, monkeypatch):
    def digest_of(program):
        exec(program, names := {"__name__": "__main__"})
        return digest(names["question"])

    (tmp_path / "helpers.py").write_text("def help():\n    return 19\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "helpers", raising=False)
    ours = digest_of(PROGRAM)
    assert ours == digest_of("# A comment.\n\nUNUSED = 1" + PROGRAM)
    changed = {digest_of(PROGRAM.replace(str(number), "99")) for number in range(10, 19)}
    del sys.modules["helpers"]
    script = f"{PROGRAM}\nfrom paretomenus.sweeps.digests import digest\nprint(digest(question))"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    again = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert again.decode().strip() == ours
    (tmp_path / "helpers.py").write_text("def help():\n    return 999\n")
    assert len({ours, *changed, digest_of(PROGRAM)}) == 11
    del sys.modules["helpers"]


@pytest.mark.parametrize(
    "used",
    [
        "class C(typing.NamedTuple):\n a: int\n def f(self): return 1\nc = C(0)",
        "c = collections.namedtuple('C', ['a1', 'b'])(0, 0)",
        "c = collections.defaultdict(lambda: 1)",
        "class C(collections.Counter): pass\nc = C()\nc.level = 1",
        *(f"class C({base}):\n def f(self): return 1\nc = C()" for base in ("dict", "set", "list")),
        "class C(fractions.Fraction):\n def f(self): return 1\nc = C()",
        "class C(pm.Game):\n def f(self): return 1\nc = C([[0]])",
        "class M(type):\n level = 1\nclass c(metaclass=M): pass",
        "c = property(len, lambda self, value: 1)",
        "c = [list, list, tuple][1]()",
        "c = types.ModuleType('settings')\nc.level = 1",
        "def c(): return globals()['level']\nlevel = 1",
        "def c(): pass\nc.level = 1",
    ],
)
def test_a_digest_sees_what_a_container_or_a_function_carries(used):
    def digest_of(program):
        imports = "import collections, fractions, types, typing, paretomenus as pm"
        exec(f"{imports}\n{program}\ndef ask(game): return c", names := {"__name__": "__main__"})
        return digest(names["ask"])

    assert digest_of(used) == digest_of(used) != digest_of(used.replace("1", "2"))


@pytest.mark.parametrize(
    ("question", "games", "cause"),
    [
        (lambda game: [1], GAMES, "game 0: expected True.*found a list"),
        (lambda game: {str(corner(game)): 1}, GAMES, "game 1: the answers are"),
        (lambda game: {"game": 1}, GAMES, "its own column 'game'"),
        (lambda game: {}, GAMES, "one key or more"),
        (lambda game: "x" * 10**6, GAMES, "at most 32,000 characters"),
        (corner, [], "no games"),
        (corner, 5, "give a shape"),
        (corner, "chicken", "pass a list"),
        (corner, [GAMES[0], "nowhere.csv"], "game 1: nowhere.csv"),
        ("exploit", {"bare": GAMES[0]}, r"game 0 \(bare\): this needs the optimizer"),
    ],
)
def test_bad_input_is_refused(question, games, cause):
    with pytest.raises(pm.InputError, match=cause):
        sweep(question, games=games)
