from fractions import Fraction as F

import pytest

import paretomenus as pm
from paretomenus.formats.efg import MAX_DEPTH, parse_efg
from paretomenus.formats.nfg import parse_nfg

NFG = 'NFG 1 R "" { "A" "B" } '
EFG = 'EFG 2 R "" { "A" "B" } '
MOVE = 'p "" 1 1 "" { "l" "r" } 0 '
LEAF = 't "" 0 '


def lottery(*probabilities):
    actions = " ".join(f'"" {p}' for p in probabilities)
    return EFG + f'c "" 1 "" {{ {actions} }} 0 ' + LEAF * len(probabilities)


@pytest.mark.parametrize(
    "text",
    [
        NFG + "{ 3 2 } 1 7 2 8 3 9 4 10 5 11 6 12",
        'NFG\n1\nD"two\nlines, a \\" and a {"{"A""B"}{3 2}"note"1 7 2 8 3 9 4 10 5 11 6 12\r\n',
        NFG + '{ { "" "" "" } { "x" "x" } } 1.0 +7 4/2 .8e1 3 9 4 1e+1 5 11 6 120e-1',
        NFG + '{ 3 2 } { { "" 6, 12, } { "unused" 0 0 } { "" 1 7 } { "" 2, 8 } { "" 3 9 }'
        '{ "" 4 10 } { "" 5 11 } } 3 4 5 6 7 1',
    ],
)
def test_the_first_players_strategy_varies_fastest(file, text):
    game = pm.read_game(file("GAME.NFG", text))
    assert game.optimizer == ((1, 4), (2, 5), (3, 6))
    assert game.learner == ((7, 10), (8, 11), (9, 12))


def test_one_player_and_three():
    assert parse_nfg('NFG 1 R "" { "A" } { 2 } 0.1 -3/4').payoffs == ((F(1, 10), F(-3, 4)),)
    game = parse_nfg('NFG 1 R "" { "" "" "" } { 2 3 2 } ' + " ".join(map(str, range(36))))
    assert game.payoffs_at((1, 2, 0)) == (15, 16, 17)
    assert game.payoffs_at((0, 0, 1)) == (18, 19, 20)


def test_outcomes_may_be_shared_and_outcome_0_pays_nothing():
    assert parse_nfg(NFG + '{ 3 1 } { { "" 5 6 } } 1 0 1').payoffs == ((5, 0, 5), (6, 0, 6))
    assert parse_nfg(NFG + "{ 1 1 } { } 0").payoffs == ((0,), (0,))


def test_only_a_quotation_mark_is_escaped():
    game = parse_nfg(r'NFG 1 R "" { "Zoë \"Z\"" "a\\b\n" } { 1 1 } 0 0')
    assert game.players == ('Zoë "Z"', r"a\\b\n")


def test_outcomes_on_inner_nodes_add_up():
    game = parse_efg(
        EFG + 'p "" 1 1 "" { "in" "out" } 0 p "" 2 1 "" { "l" "r" } 1 "fee" { -2 2 } '
        't "" 2 "" { 3 -3 } t "" 3 "" { -1 1 } t "" 0'
    )
    assert game.uniform_payoffs() == (F(-1, 2), F(1, 2))
    assert [leaf.payoffs[0] for leaf in game.leaves] == [1, -3, 0]


def test_numbers_are_arbitrary_and_descriptions_may_be_left_out():
    game = parse_efg(
        EFG + 'c "n" 7 "" { "h" 1/4 "t" 0.75 "edge" 0 } 0 '
        'p "n" 2 7 " s " { "a" "a" } 0 t "n" 90 "" { 0.5, 1, } t "n" 4 "" { 2 0 } '
        'p "n" 2 7 0 t "" 90 t "" 90 "" { 1/2 1 } p "" 1 7 "" { "x" } 0 t "" 4'
    )
    assert [infoset.player for infoset in game.infosets] == [-1, 1, 0]
    assert game.uniform_payoffs() == (F(11, 16), F(7, 8))


def test_a_restated_lottery_is_compared_by_value():
    coin = 'c "" 1 "" {{ "h" {} "t" {} }} 0 '
    start = 'EFG 2 D "" { "A" } ' + coin.format("0.5", ".5") + LEAF
    assert len(parse_efg(start + coin.format("1/2", "5e-1") + LEAF * 2).infosets) == 1
    with pytest.raises(pm.InputError, match="described differently"):
        parse_efg(start + coin.format("1/3", "2/3") + LEAF * 2)


def test_a_path_may_revisit_an_information_set():
    assert parse_efg(EFG + MOVE + LEAF + MOVE + LEAF + LEAF).forgetful_players == (0,)


@pytest.mark.parametrize(("p", "count"), [("0.333333", 3), ("0.1666666666666667", 6)])
def test_rounded_chance_is_rescaled_and_reported(file, run, p, count):
    path = file("g.efg", lottery(*[p] * count))
    assert pm.read_game(path).infosets[0].probabilities == (F(1, count),) * count
    result = run("info", path, "--json")
    assert '"rescaled_chance": 1' in result.stdout
    assert "scaled to sum to 1" in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "found the end of the file"),
        (NFG + "{ 2 1 }\n1 2 3", "line 2, column 6: the file ends after 3 of 4 payoffs"),
        (NFG + "{ 1 1 } 1 2\n3", "line 2, column 1: expected the end of the file"),
        (NFG + "{ 1 1 }\n1, 2", "line 2, column 2: ',' is not"),
        (NFG + "{ 1 1 }\n# note\n1 2", "line 2, column 1: '#' is not"),
        (NFG + "{ 1 1 }\n// note\n1 2", "line 2, column 1: '//' is not"),
        (NFG + '{ 1 1 } "one note" "another" 1 2', "is not a finite number"),
        (NFG + '{ 2 1 } { { "" 1 2 } } 1', "ends after 1 of 2 outcome numbers"),
        (NFG + '{ 1 1 } { { "" 1 2 } } 1 1', "expected the end of the file"),
        (NFG + "{ 1 1 } { { 1 2 } } 1", "expected an outcome's name"),
        (NFG + '{ 1 1 } { { "" 1 "2" } } 1', "expected a payoff"),
        (NFG + "{ 1 1 } 1 NaN", "'NaN' is not a finite number"),
        (NFG + "{ 1 1 } 1 1e999999999", "past the limit"),
        (NFG + "{ 1 1 } 1 1/0", "divides by zero"),
        (NFG + "{ 99999999 2 } 1 2", "99,999,999 × 2 strategies are past the limit"),
        (NFG + "{ 0 2 }", "player 1 has no strategies"),
        (NFG + "{ 2 } 1 2", "given for 1 players, not 2"),
        (NFG + '{ 1 1 } { { "" 1 2 } } 2', "there is no outcome 2"),
        (NFG + '{ 1 1 } { { "" 1,, 2 } } 1', "comma"),
        (NFG + '{ 1 1 } { { "" 1,5 2 } } 1', "3 payoffs, for 2 players"),
        (NFG + '{ 1 1 }\n"note 1 2', "line 2, column 1: a quotation mark is never closed"),
        pytest.param(NFG + "{" * 100_000, "never closed", id="nested braces"),
    ],
)
def test_a_bad_nfg_is_refused(refusal, text, cause):
    assert cause in refusal("g.nfg", text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NFG, "expected the header EFG 2 R"),
        (EFG + MOVE + LEAF, "expected another node"),
        (EFG + MOVE + LEAF * 3, "the tree is complete"),
        (EFG + '\np "" 1 1 { "l" } 0', "line 2, column 10: expected the information set's name"),
        (EFG + 'p "" 1 1 0', "expected the information set's name"),
        (EFG + MOVE + 'p "" 1 1 "" 0', "expected the actions"),
        (EFG + MOVE + 'p "" 1 1 "" { "l" } 0', "described differently"),
        (EFG + 'p "" 3 1 "" { "l" } 0', "there is no player 3"),
        (EFG + 'p "" 1 1 "" { } 0', "at least one action"),
        (EFG + 'p "" 1 1 "" { "l", "r" } 0', "found ','"),
        (EFG + 't "" 1', "at its first use"),
        (EFG + 't "" 0 "" { 1 2 }', "outcome 0 takes no name"),
        (EFG + MOVE + 't "" 1 "" { 1 2 } t "" 1 "" { 1 3 }', "other payoffs"),
        (lottery(*["0.33333"] * 3), "sum to 99999/100000"),
        (lottery("0.5000000000", "0.4999990000"), "sum to"),
        (lottery("3/2", "-1/2"), "negative"),
    ],
)
def test_a_bad_efg_is_refused(refusal, text, cause):
    assert cause in refusal("g.efg", text)


def test_a_tree_5000_deep(file, run_json):
    moves = "".join(f'p "" 1 {k} "" {{ "stop" "go" }} 0 {LEAF}' for k in range(5000))
    facts = run_json("info", file("g.efg", EFG + moves + 't "" 1 "" { 1 0 }'))
    assert F(facts["uniform_payoffs"][0]) == F(1, 2**5000)
    assert facts["perfect_recall"] is True


def test_a_tree_past_the_limit_of_depth(refusal):
    text = EFG + 'p "" 1 1 "" { "go" } 0 ' + 'p "" 1 1 0 ' * MAX_DEPTH + LEAF
    assert "deeper than the limit" in refusal("g.efg", text)
