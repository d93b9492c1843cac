import json

import pytest
from click.testing import CliRunner
from hypothesis import settings

from paretomenus.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def run():
    """Run the command line, and return click's result."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def run_json(run):
    """Run a command that must succeed with --json, and return its object."""

    def parsed(*words):
        result = run(*words, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return parsed
