"""No command writes over one of its inputs."""

import pytest

import paretomenus as pm
from paretomenus.cli.main import main
from paretomenus.cli.overwriting import OUTPUTS


@pytest.mark.parametrize(
    "command",
    [
        "menu g.json nr -o g.json",
        "menu contract m.json -o ./m.json",
        "menu contract nr --optimizer g.json -o g.json",
        "value g.json nr --plot link.svg",
        "design contract --belief link.svg --plot link.svg",
        "convert g.json g.json --force",
        "convert l.csv new.csv --optimizer o.csv --optimizer-output o.csv --force",
        "report g.json",
        "report g.json -o g-report.html",
        "check Hedge --game no-regret.json --save .",
        "check mine.py:Mine --report g-report.html",
    ],
)
def test_an_input_is_spared(run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    game = pm.read_game("contract")
    pm.write_game(game, "g.json")
    pm.write_game(game, "l.csv", "o.csv")
    (tmp_path / "m.json").write_text('{"vertices": [[[1, 0, 0], [0, 0, 0]]]}')
    for name in "link.svg", "g-report.html", "no-regret.json", "mine.py":
        (tmp_path / name).hardlink_to("g.json")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(*command.split())
    assert result.exit_code == 2 and "this command reads that file" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_every_file_option_is_known_as_an_input_or_an_output():
    options = (option for command in main.commands.values() for option in command.params)
    names = {option.name for option in options if option.metavar == "FILE"}
    assert names - {"optimizer", "path"} == set(OUTPUTS)
