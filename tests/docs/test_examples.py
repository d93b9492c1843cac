"""The manual's examples, run in order, each page in an empty folder.

A block with `title="NAME"` is saved as that file. A `pycon` block is a doctest. In a `console`
block each `$ ` line is run, and must print what follows it; `...` stands for anything.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+)")?\n((?s:.*?))^```$', re.MULTILINE)
COMMAND = re.compile(r"^\$ (.+)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
COUNT = re.compile(r"(?:(?<=proved)|(?<=exact)|(?<=simulated)) {2,}\d+ ")
"""The number of examples that `verify` drew, which depends on the version of Hypothesis."""
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def output_of(command):
    words = [sys.executable, "-m", *shlex.split(command)]
    return subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ).stdout


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("^```(pycon|console)", page.read_text("utf-8"), re.M)],
    ids=lambda page: page.stem,
)
def test_the_examples_print_what_the_page_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "__main__"}
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            outcome = doctest.DocTestRunner(optionflags=FLAGS).run(examples, clear_globs=False)
            assert outcome.attempted and not outcome.failed
            names = examples.globs
        elif language == "console":
            for command, expected in COMMAND.findall(text):
                expected, found = (COUNT.sub(" ", text) for text in (expected, output_of(command)))
                assert doctest.OutputChecker().check_output(expected, found, FLAGS), found


def test_ci_runs_the_test_command_of_the_readme():
    [line] = re.findall(
        r"^.*pytest -q -n auto properties$", PAGES[0].read_text("utf-8"), re.MULTILINE
    )
    script = (ROOT / ".ci" / "run").read_text().splitlines()
    assert all(step in script for step in line.split(" && "))
