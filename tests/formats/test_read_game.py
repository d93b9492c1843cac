import gc
from fractions import Fraction as F

import pytest

import paretomenus as pm
from paretomenus.formats.read import as_matrix_game, read_as_given
from paretomenus.games.extensive_form import with_players


def test_json_keeps_every_digit(file):
    path = file("g.json", '{"note": "", "learner": [[0.10000000000000000001, "1/3"]]}')
    assert pm.read_game(path).learner == ((F(10**19 + 1, 10**20), F(1, 3)),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"learner":\n[[1, 2]', "line 2, column 8: not valid JSON"),
        ('{"learner": [[1, NaN]]}', "learner, row 1, entry 2"),
        ('{"learner": [[true]]}', "not a number"),
        ('{"learner": [[1e999999999]]}', "past the limit"),
        ('{"learner": [[1, 2], [3]]}', "row 2"),
        ('{"learner": [[1]], "learner": [[2]]}', "appears twice"),
        ('{"learner": [[1]], "optimiser": [[2]]}', 'did you mean "optimizer"'),
        ('{"learner": [[1]], "version": 2}', '"version"'),
        ('{"format": "paretomenus-menu"}', '"format"'),
        ('{"learner": [[1]], "rows": 3}', "list of names"),
        ('{"learner": [[1]], "rows": ["\\ud800"]}', "not text"),
        ("{}", '"learner" is missing'),
        pytest.param("[" * 100_000, "nested too deeply", id="nested lists"),
    ],
)
def test_bad_json_is_refused(refusal, text, cause):
    assert cause in refusal("g.json", text)


def test_a_refusal_leaves_the_garbage_collector_running(refusal):
    refusal("g.json", "[")
    assert gc.isenabled()


def test_the_learner_as_row_player(file, run_json):
    expected = pm.Game([[1], [2]], [[3], [4]])
    nfg = file("g.nfg", 'NFG 1 R "" { "A" "B" } { { "0" } { "0" "1" } } 1 3 2 4')
    json = file("g.json", '{"learner": [[1, 2]], "optimizer": [[3, 4]]}')
    assert pm.read_game(file("l.csv", "1,2"), file("o.csv", "3,4"), "row") == expected
    for path in (nfg, json):
        assert pm.read_game(path, learner="row") == expected
        assert with_players(read_as_given(path, None, "row"), "row").payoffs == ((1, 2), (3, 4))
        assert run_json("info", path, "--learner", "row")["uniform_payoffs"] == ["3/2", "7/2"]


def test_the_optimizers_actions_are_matched_by_name(file):
    game = file("l.csv", ",A,B\nN,0,0\nY,0,0")
    assert pm.read_game(game, file("o.csv", ",B,A\nY,4,3\nN,2,1")).optimizer == ((1, 2), (3, 4))
    assert pm.read_game(game, file("o.json", "[[1, 2], [3, 4]]")).optimizer == ((1, 2), (3, 4))
    with pytest.raises(pm.InputError, match=r"o\.csv: its rows are"):
        pm.read_game(game, file("o.csv", ",N,Y\nA,1,3\nB,2,4"))
    with pytest.raises(pm.InputError, match=r"o\.csv: optimizer is 1 × 2, not 2 × 2"):
        pm.read_game(game, file("o.csv", "1,2"))


def test_errors_name_the_game(run, file):
    three = file("g.nfg", 'NFG 1 R "" { "" "" "" } { 1 1 1 } 0 0 0')
    for source in ("kuhn", three):
        with pytest.raises(pm.InputError, match="two players in normal form"):
            as_matrix_game(pm.read_game(source))
    for source in ("kuhn3", three, "absent.csv", "contrct", file("l.csv", "1,2")):
        result = run("value", source, "nsr")
        assert result.exit_code == 2
        assert result.stderr.count(f"{source}: ") == 1


def test_info_without_an_optimizer(file, run, run_json):
    path = file("l.csv", "1,0\n0,1")
    facts = run_json("info", path)
    assert (facts["uniform_payoffs"], facts["zero_sum_value"]) == ([None, "1/2"], "1/2")
    assert facts["stackelberg"] is None
    assert "not unique" in run("info", path).stdout


def test_numbers_that_name_actions_keep_their_form(file):
    game = pm.read_game(file("g.json", '{"learner": [[1], [2]], "rows": [9.99, 100], "rounds": 5}'))
    assert game.rows == ("9.99", "100")


def test_a_belief_is_matched_to_the_game_by_its_names(file):
    entry = '[{"weight": 1, "optimizer": [[4, 5, 6], [1, 2, 3]], "rows": ["Y", "N"]}]'
    belief = pm.read_belief(pm.read_game("contract"), file("b.json", entry))
    assert belief.optimizers == (((1, 2, 3), (4, 5, 6)),)
