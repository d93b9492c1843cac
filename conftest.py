"""Options for `pytest properties`, named as those of `paretomenus verify`."""

from paretomenus_properties.defaults import DEFAULT_EXAMPLES, DEFAULT_SEED


def pytest_addoption(parser):
    parser.addoption("--seed", type=int, default=DEFAULT_SEED, help="seed of the properties")
    parser.addoption("--examples", type=int, default=DEFAULT_EXAMPLES, help="examples a property")
