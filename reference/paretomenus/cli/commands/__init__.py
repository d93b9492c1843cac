"""One module a command, each with a `command`.

A command imports the library inside its function, so that `--help` loads no solver.
"""
