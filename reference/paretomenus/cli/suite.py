"""The options that `verify` and `cite` share."""

import click

from paretomenus_properties.defaults import DEFAULT_EXAMPLES, DEFAULT_SEED

seed_option = click.option("--seed", default=DEFAULT_SEED, help="Another seed draws other games.")
examples_option = click.option(
    "--examples",
    type=click.IntRange(min=1),
    default=DEFAULT_EXAMPLES,
    help="Examples for each property; a costly one runs a share of them.",
)
