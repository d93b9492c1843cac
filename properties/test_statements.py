"""`pytest properties`: one test for each statement, running what `paretomenus verify` runs."""

import pytest

from paretomenus.statements.spec import entries
from paretomenus_properties.verification import verify


@pytest.mark.parametrize("statement_id", entries())
def test_statement(statement_id, pytestconfig):
    seed, examples = pytestconfig.getoption("seed"), pytestconfig.getoption("examples")
    [result] = verify([statement_id], seed, examples)
    if result.failure:
        pytest.fail(result.failure, pytrace=False)
