"""A bound as it is typed on the command line: `no-regret=sqrt(2*T*log(n))`."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from paretomenus.support.errors import InputError

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "log": math.log,
    "ln": math.log,
    "log2": math.log2,
}
_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


def parse_bound(text: str) -> tuple[str, Callable[[int, int], float]]:
    """The claim, which is no-regret if none is named, and the bound."""
    claim, _, formula = text.rpartition("=")

    def bound(n_actions: int, horizon: int) -> float:
        try:
            tree = ast.parse(formula.strip().replace("^", "**"), mode="eval")
            return _value(tree.body, {"n": n_actions, "T": horizon})
        except (SyntaxError, KeyError, ValueError, ArithmeticError, RecursionError):
            raise InputError(
                f"--bound {text}: expected a formula in n and T, with + - * / ^ sqrt and log"
            ) from None

    bound(2, 256)
    return claim.strip() or "no-regret", bound


def _value(node: ast.expr, names: dict[str, int]) -> float:
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.Name(id=name):
            return float(names[name])
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, names)
        case ast.BinOp(left=left, op=op, right=right):
            return float(_OPERATORS[type(op)](_value(left, names), _value(right, names)))
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            return _FUNCTIONS[name](_value(argument, names))
    raise ValueError(node)
