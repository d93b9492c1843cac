"""Each statement refuses an input that lies just outside one of its hypotheses.

The inputs are listed by statement, in the `OUTSIDE` tables of the modules that are imported here.
"""

import numpy as np

from paretomenus.statements import registry
from paretomenus.support.errors import AssumptionError
from paretomenus_properties.harness import exact, in_turn
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.supporting.lecture_hypotheses import OUTSIDE as LECTURE
from paretomenus_properties.supporting.mean_based_hypotheses import OUTSIDE as SECTION_5
from paretomenus_properties.supporting.optimality_statements import OUTSIDE as SECTION_4
from paretomenus_properties.supporting.section_3_hypotheses import OUTSIDE as SECTION_3
from paretomenus_properties.supporting.tree_hypotheses import OUTSIDE as TREES

TABLES = SECTION_3, SECTION_4, SECTION_5, LECTURE, TREES


def _declare(statement_id: str) -> None:
    @exact(statement_id, supporting=True)
    def an_input_just_outside_a_hypothesis_is_refused() -> None:
        for row, call in in_turn(enumerate(c for t in TABLES for c in t.get(statement_id, []))):
            assert refuses(AssumptionError, call), f"row {row} was accepted"


for each in {statement_id: None for table in TABLES for statement_id in table}:
    _declare(each)


@exact("thm-3.3", supporting=True)
def nothing_false_or_missing_passes_for_a_hypothesis_or_a_conclusion() -> None:
    for false in False, None, np.False_, 0, ():
        assert refuses(AssumptionError, registry.suppose, false, "it holds")
        assert refuses(AssertionError, registry.conclude, false, "it holds")
    assert refuses(AssertionError, registry.exists, None, "there is one")
    assert registry.exists(0, "there is one") == 0
