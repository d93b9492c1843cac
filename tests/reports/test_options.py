import pytest

import paretomenus as pm

COMMANDS = [
    "menu contract mb",
    "value contract nr",
    "compare contract nsr nr",
    "compare contract nsr nsr",
    "design contract --belief belief.json",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "belief.json").write_text('[{"weight": 1, "optimizer": [[3, 0, 0], [2, 4, 0]]}]')
    (tmp_path / "folder.png").mkdir()


@pytest.mark.parametrize("command", COMMANDS)
def test_plot_writes_a_figure_and_leaves_the_json_alone(run_json, tmp_path, command):
    assert run_json(*command.split(), "--plot", "figure.svg")
    assert (tmp_path / "figure.svg").read_text("utf-8").endswith("</svg>\n")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", ["figure.jpg", "figure", "absent/figure.png", "folder.png"])
def test_a_bad_figure_is_refused_before_the_game_is_read(run, command, name):
    result = run(*command.replace("contract", "absent.json").split(), "--plot", name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"Error: {name}: ")


@pytest.mark.parametrize("command", ["report contract", "menu contract nr"])
@pytest.mark.parametrize("name", ["out.txt", "absent/out.html", "absent/out.tex"])
def test_a_bad_output_is_refused_before_the_work(run, monkeypatch, command, name):
    monkeypatch.setattr(pm, "write_report", None)
    monkeypatch.setattr(pm, "no_regret_menu", None)
    result = run(*command.split(), "-o", name)
    assert result.exit_code == 2
    assert result.stderr.startswith(f"Error: {name}: ")
