import json

import pytest

import paretomenus as pm

ROWS = [r"$\frac{$", "_<script>document.title='ran'</script>"]
COLUMNS = [
    '"><img src=x onerror="document.title=\'ran\'">',
    r"\input{x} 50% & #1 ~^",
    "石 {{ 7*7 }}",
]


@pytest.fixture
def contract():
    """Game (4), against an optimizer who picks another point from each menu."""
    return pm.read_game("contract").against([[0, 3, 1], [3, 0, 2]])


@pytest.fixture
def oddly_named(contract):
    return pm.Game(contract.learner, contract.optimizer, ROWS, COLUMNS)


@pytest.fixture
def saved(tmp_path):
    """Write a game to a file."""

    def path_of(game):
        record = {key: value for key, value in vars(game).items() if value}
        (path := tmp_path / "game.json").write_text(json.dumps(record, default=str))
        return path

    return path_of
