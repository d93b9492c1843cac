"""Bayesian games in Python and in JSON, and the menu commands on trees."""

import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

import paretomenus as pm
from paretomenus.cli.main import main

SALE = {
    "types": {"seller": ["any"], "buyer": {"low": "2/3", "high": "1/3"}},
    "actions": {"seller": ["cheap", "dear"], "buyer": ["buy", "pass"]},
    "payoffs": {
        "any": {
            "high": [[[1, 3], [0, 0]], [[3, 1], [0, 0]]],
            "low": {"dear": [[3, -1], [0, 0]], "cheap": [[1, 1], [0, 0]]},
        }
    },
}


def sale(types, actions):
    price, value = {"cheap": 1, "dear": 3}[actions[0]], {"low": 2, "high": 4}[types[1]]
    return (price, value - price) if actions[1] == "buy" else (0, 0)


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def answer(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "sale.json").write_text(json.dumps(SALE))
    return tmp_path / "sale.json"


def test_a_function_a_table_and_a_file_give_one_game(path):
    tree = pm.bayesian_game(SALE["types"], SALE["actions"], sale)
    assert tree == pm.bayesian_game(**SALE) == pm.read_game(path)
    game = tree.as_game()
    assert game.rows == ("cheap", "dear")
    assert game.columns == ("low: buy", "low: pass", "high: buy", "high: pass")
    assert game.learner[1] == (Fraction(-2, 3), 0, Fraction(1, 3), 0)


def test_correlated_types_and_actions_by_type():
    actions = [{"a": [0], "b": [0, 1]}, [0, 1]]
    prior = {"a": ["1/2", 0], "b": ["1/4", "1/4"]}
    tree = pm.bayesian_game([["a", "b"], [1, 2]], actions, lambda t, a: (a[0], t[1] * a[1]), prior)
    assert tree.uniform_payoffs() == (Fraction(1, 4), Fraction(5, 8))
    assert tree.as_game().shape == (3, 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"types": [["any"], {"low": "1/3", "high": "1/3"}], "actions": [[0, 1]] * 2},
            "sum to 1, not 2/3",
        ),
        ({"types": {"seller": ["any"], "buyer": {"low": 1, "high": 0}}}, "high has probability 0"),
        ({"types": {"seller": ["any"], "buyer": ["low", "low"]}}, "appears twice"),
        ({"types": {"seller": [["any"]], "buyer": ["low", "high"]}}, "names or numbers"),
        ({"types": 3}, "expected a list"),
        ({"prior": [["1/2", "1/2"]]}, "not both"),
        ({"actions": [["cheap", "dear"]]}, "1 entries"),
        ({"payoffs": {"any": {"low": [], "mid": []}}}, "mid"),
        ({"payoffs": [[[[[1, "x"], [0, 0]]] * 2] * 2]}, "types any, low and actions cheap, buy"),
        ({"payoffs": None}, "expected a list"),
        ({"priors": [[1, 0]]}, 'did you mean "prior"'),
    ],
)
def test_a_fault_gets_one_message(path, change, message):
    path.write_text(json.dumps(SALE | change))
    result = run("value", path, "nr")
    assert result.exit_code == 2 and message in " ".join(result.output.split())


def test_answers_name_types_and_actions(path):
    assert "cheap⊗[low: buy, high: buy]" in run("value", path, "nsr").output
    found = answer("value", path, "nsr")
    assert (found["optimizer"], found["rows"], found["columns"][0]) == (
        "2",
        ["cheap", "dear"],
        "low: buy",
    )
    assert answer("value", path, "nsr", "--learner", "row")["columns"] == ["cheap", "dear"]


def test_the_seat_survives_reading():
    first = pm.no_regret_menu(pm.read_game("kuhn", learner="row")).value()
    assert (
        first.learner
        == Fraction(-1, 18)
        == -pm.no_regret_menu(pm.read_game("kuhn")).value().learner
    )


def test_a_saved_menu_and_a_witness_are_read_back(tmp_path):
    saved, witness = tmp_path / "menu.json", tmp_path / "u.json"
    assert len(answer("menu", "opt-out", "linear", "-o", saved)["vertices"]) == 8
    assert answer("compare", "opt-out", saved, "linear")["relation"] == "equal"
    found = answer("compare", "opt-out", "nsr", "nr")
    assert (found["relation"], found["optimizers"]) == ("incomparable", "bilinear")
    witness.write_text(json.dumps(found["first_better_at"]))
    more, less = (answer("value", "opt-out", m, "--optimizer", witness) for m in ("nsr", "nr"))
    assert Fraction(more["learner"]) > Fraction(less["learner"])
    verdict = answer("pareto", "opt-out", "trigger", "--optimizers", "leaf")
    assert (verdict["optimal"], verdict["optimizers"]) == (False, "leaf")


def test_another_tree_stands_for_an_optimizer(path):
    generous = pm.bayesian_game(SALE["types"], SALE["actions"], lambda t, a: [sale(t, a)[1]] * 2)
    pm.write_game(generous, path.with_name("generous.efg"))
    assert (
        answer("value", path, "nr", "--optimizer", path.with_name("generous.efg"))["learner"]
        == "5/3"
    )
    belief = [{"weight": 1, "optimizer": name} for name in ("sale.json", "generous.efg")]
    path.with_name("belief.json").write_text(json.dumps(belief))
    assert answer("design", path, "--belief", path.with_name("belief.json"))["learner"] == "7/6"
    assert "same order" in run("value", "signals", "nr", "--optimizer", path).output


def test_the_report_has_the_four_menus(path):
    pm.write_report(pm.read_game(path), page := path.with_name("page.html"))
    text = page.read_text("utf-8")
    assert all(word in text for word in ("<sub>trigger</sub>", "low: buy", "bilinear optimizers"))


@pytest.mark.parametrize(
    "words",
    [
        ("value", "kuhn3", "nr"),
        ("value", "kuhn", "mb"),
        ("exploit", "kuhn"),
        ("menu", "kuhn", "nr"),
    ],
)
def test_refusals(words):
    result = run(*words)
    assert result.exit_code == 2 and result.output.count("Error:") == 1
