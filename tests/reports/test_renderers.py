import subprocess
import sys
from fractions import Fraction

import pytest

import paretomenus as pm
from paretomenus.display import html, latex, terminal
from paretomenus.display.blocks import (
    Code,
    Mixture,
    Name,
    Note,
    Picture,
    Table,
    Text,
    WeightedPairs,
    cell_text,
    speller,
)
from paretomenus.exact.spelling import at_least, at_most

LONG = Fraction(20011, 3407)


def undrawable():
    raise AssertionError("the picture was drawn")


def test_a_long_fraction_is_rounded_for_the_eye_and_exact_in_latex():
    table = Table(["payoff", "vertex"], [(LONG, WeightedPairs([(LONG, "N", "A")]))])
    assert terminal.render([table]).split()[-3:] == ["≈5.8735", "≈5.8735", "N⊗A"]
    assert '≈5.8735 <span class="name">N</span>⊗' in html.render([table])
    assert latex.render([table]).count(r"\frac{20011}{3407}") == 2
    assert terminal.render([Table([], [("payoff", LONG)])]) == "payoff  20011/3407 (≈5.8735)"


def test_symbols_are_typeset_in_prose_and_not_in_the_names_of_actions():
    prose, matrix = Note("On M_NSR <b>"), Table(["", "u_L"], [("[u_O", Fraction(1))], matrix=True)
    assert "<i>M</i><sub>NSR</sub> &lt;b&gt;" in html.render([prose])
    assert latex.render([prose]).startswith(r"On $M_{\mathrm{NSR}}$ \textless{}b")
    assert "<sub>" not in html.render([matrix])
    assert r"{[}u\_O & $1$" in latex.render([matrix])


def test_names_in_cells_are_never_typeset():
    name, half = "M_NR `x` -1", Fraction(1, 2)
    cells = Name(name), Mixture([(name, half)]), WeightedPairs([(half, name, name)])
    table = Table([Name(name), "", ""], [cells])
    assert html.render([table]).count(name) == 5
    assert latex.render([table]).count(latex.escaped(name)) == 5


def test_a_table_has_fractions_or_decimals_and_never_both():
    brief = Table(["a", "b"], [(Fraction(461, 192), Fraction(1, 4)), (Fraction(3), Fraction(3))])
    mixed = Table(["a", "b"], [*brief.rows, (LONG, Fraction(1))])
    assert terminal.render([brief]).split()[4:6] == ["461/192", "1/4"]
    assert terminal.render([mixed]).split()[4:] == ["≈2.40104", "0.25", "3", "3", "≈5.8735", "1"]
    longer = Table(["a", "b"], [(Fraction(461, 192), Fraction(1133, 246))])
    assert terminal.render([longer]).split()[4:] == ["461/192", "1133/246"]
    assert "≈2.40104" in html.render([mixed])
    assert r"\frac{461}{192}" in latex.render([mixed])
    assert str(Mixture([("a", Fraction(1, 4)), ("b", LONG)])) == "a: 0.25, b: ≈5.8735"


@pytest.mark.parametrize("renderer", [terminal, latex])
def test_a_picture_is_not_drawn_where_it_cannot_be_shown(renderer):
    assert renderer.render([Picture(undrawable), Text("Done.")]).strip() == "Done."


def test_the_terminal_wraps_sentences_and_never_commands():
    words = "some words " * 20
    for block in Text(words), Table([], [("claim", words)], sentences=True):
        assert max(map(len, terminal.render([block]).splitlines())) <= terminal.WIDTH
    assert terminal.render([Code(words)]) == words


def test_a_result_may_bring_its_own_description():
    class Mine:
        def describe(self):
            yield Table(["share"], [[Fraction(1, 3)]])

    assert "1/3" in pm.as_html(Mine())
    assert r"$\frac{1}{3}$" in pm.as_latex(Mine())
    with pytest.raises(pm.InputError, match="not a list"):
        pm.as_latex([])


def test_an_answer_in_the_terminal_loads_nothing_that_draws():
    script = (
        "import sys; from paretomenus.cli.main import main\n"
        "main(['compare', 'contract', 'nsr', 'nr'], standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"incomparable" in done.stdout
    assert not {b"matplotlib", b"jinja2"} & set(done.stdout.split())


@pytest.mark.parametrize("offset", [10**6, 10**14, 10**40])
def test_different_numbers_look_different(offset):
    numbers = [offset + Fraction(k, 3) for k in (6, 7, 8)]
    spelt = list(map(speller(numbers), numbers))
    assert sorted({Fraction(text.lstrip("≈")) for text in spelt}) == [
        Fraction(text.lstrip("≈")) for text in spelt
    ]


@pytest.mark.parametrize(
    ("bound", "low", "high"),
    [(Fraction(1, 6), "0.16", "0.17"), (-0.3656, "-0.37", "-0.36"), (0.1, "0.1", "0.1")],
)
def test_a_bound_is_rounded_outwards(bound, low, high):
    assert (at_least(bound), at_most(bound)) == (low, high)


def test_an_offset_hides_no_decimals_of_a_measurement():
    assert [cell_text(x) for x in (1001.903, 1.90312, 1e20)] == ["1001.9", "1.903", "1e+20"]
