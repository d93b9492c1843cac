"""What users stored with a release must open, whole, in every later one.

Each numbered folder holds files of that format version. They are never rewritten.
"""

import shutil
from pathlib import Path

import paretomenus as pm
from paretomenus.games.examples import CONTRACT

FIRST = Path(__file__).parent / "1"


def test_a_game_opens():
    game = pm.read_game(FIRST / "game.json")
    assert (game.rows, game.columns) == (("N", "Y"), ("A", "B", "C"))
    assert game.learner == CONTRACT.learner
    assert game.optimizer == pm.Game([[0, "1/2", 1], [0, 0, 0]]).learner


def test_a_menu_opens():
    menu = pm.read_menu(CONTRACT, FIRST / "menu.json")
    assert menu.complete and menu == pm.no_swap_regret_menu(CONTRACT)


def test_a_witness_replays(run):
    assert run("replay", FIRST / "witness.json").exit_code == 1
    assert run("replay", FIRST / "witness.json", "Hedge").exit_code == 0


def test_a_sweep_resumes(tmp_path):
    table = Path(shutil.copy(FIRST / "sweep.csv", tmp_path))
    stored = table.read_text("utf-8").splitlines()
    pm.sweep("dominated", (3, 3), 5, table, jobs=1)
    *kept, added = table.read_text("utf-8").splitlines()
    assert kept == stored and added.split(",")[4] == "4"
