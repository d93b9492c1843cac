"""Find the modules of a package, so that adding one needs no entry in a list."""

from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType


def import_submodules(package: str) -> list[ModuleType]:
    found = walk_packages(import_module(package).__path__, prefix=f"{package}.")
    return [import_module(module.name) for module in found]
