"""Menus, Pareto-optimal learning and Φ-regret, as an executable specification.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a program
pays only for the solvers and compilers that it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
