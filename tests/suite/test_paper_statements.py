"""The paper's statements refuse what they do not cover, and notice when a claim is false."""

from fractions import Fraction

import numpy as np
import pytest

from paretomenus.exact.linear import unit
from paretomenus.games.examples import CONTRACT
from paretomenus.games.tree_examples import opt_out
from paretomenus.mean_based import rewrites
from paretomenus.mean_based.trajectories import Segment, Trajectory
from paretomenus.statements import bridge, section_4, section_5_polytope
from paretomenus.support.errors import AssumptionError

N_AGAINST_A = Segment(unit(2, 0), Fraction(1), 0)


def test_what_a_statement_cannot_answer_is_refused():
    with pytest.raises(AssumptionError, match="normal form"):
        section_4.constant_menu(opt_out().as_game())
    with pytest.raises(AssumptionError, match="the level"):
        bridge.both_stay_in_the_menu(CONTRACT, np.eye(2), np.arange(2), depth=2, level=7)


def test_a_wrong_witness_breaks_the_conclusion(monkeypatch):
    monkeypatch.setattr(rewrites, "merged", lambda trajectory: trajectory)
    with pytest.raises(AssertionError, match="it alternates"):
        section_5_polytope.alternating_form(CONTRACT.learner, Trajectory((N_AGAINST_A,) * 2))
    monkeypatch.setattr(section_4, "without_vertex", lambda menu, vertex: menu)
    with pytest.raises(AssertionError, match="dominates it"):
        section_4.menu_dominating_no_regret()
