"""How the suite runs unless told otherwise. Importing this loads no solver."""

DEFAULT_SEED = 0
DEFAULT_EXAMPLES = 50
