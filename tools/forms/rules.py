"""Conditions and business rules, as simpleeval expressions over a form's values."""

import ast
import datetime as dt
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from simpleeval import EvalWithCompoundTypes, InvalidExpression

from tools.errors import Invalid, LegajoError
from tools.forms.form import Field, Form, Values

LONGEST = 500
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_SYNTAX = (
    ast.Expression, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Call, ast.Name, ast.Load,
    ast.Constant, ast.List, ast.Tuple, ast.boolop, ast.cmpop, ast.Not, ast.USub, ast.Add, ast.Sub, ast.Mult,
    ast.Div, ast.Mod,
)  # fmt: skip
_MOMENTS: dict[str, Callable[[str], object]] = {
    "date": dt.date.fromisoformat,
    "time": dt.time.fromisoformat,
    "date-time": lambda text: dt.datetime.fromisoformat(text).replace(tzinfo=None),
}
_CONSTANTS = {"true": True, "false": False, "null": None}


def days(first: dt.date, last: dt.date) -> int:
    """The days from `first` to `last`, counting both ends."""
    return (last - first).days + 1


def workdays(first: dt.date, last: dt.date) -> int:
    """Mondays to Fridays, counting both ends."""
    weeks, rest = divmod(max(days(first, last), 0), 7)
    return 5 * weeks + sum((first.weekday() + day) % 7 < 5 for day in range(rest))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "days": days, "workdays": workdays, "year": lambda day: day.year, "weekday": lambda day: day.isoweekday(),
    "date": dt.date.fromisoformat, "time": dt.time.fromisoformat, "len": len, "abs": abs, "min": min,
    "max": max, "round": round,
}  # fmt: skip


@lru_cache(maxsize=2048)
def names_in(expression: str) -> frozenset[str]:
    """The fields and lookups that an expression uses. Raises `Invalid` if it is not a plain one."""
    if len(expression) > LONGEST:
        raise Invalid("an expression has at most {longest} characters", longest=LONGEST)
    try:
        nodes = list(ast.walk(ast.parse(expression.strip(), mode="eval")))
    except (SyntaxError, ValueError) as error:
        raise Invalid(
            "{fault} in “{expression}”",
            cli="{fault} in `{expression}`",
            expression=expression,
            fault=error.args[0],
        ) from error
    functions = ", ".join(FUNCTIONS)
    if not all(isinstance(node, _SYNTAX) for node in nodes):
        raise Invalid(
            "“{expression}” may only compare, calculate, and call {functions}",
            cli="`{expression}` may only compare, calculate, and call {functions}",
            expression=expression,
            functions=functions,
        )
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for function in map(ast.unparse, called):
        if function not in FUNCTIONS:
            raise Invalid(
                "{function} is not one of the functions {functions}", function=function, functions=functions
            )
    used = {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}
    return frozenset(used - _CONSTANTS.keys())


def variables(form: Form, values: Values, today: dt.date) -> dict[str, Any]:
    """Valid values as rules see them: by identifier, with dates and times as Python objects."""

    def typed(field: Field) -> Any:
        read = None if field.many else _MOMENTS.get(field.kind)
        return read(values[field.name]) if read else values[field.name]

    fields = [field for field in form.fields.values() if field.name in values]
    return {"today": today} | {field.variable: typed(field) for field in fields}


def evaluate(expression: str, names: Mapping[str, Any]) -> Any:
    try:
        return EvalWithCompoundTypes(functions=dict(FUNCTIONS), names=_CONSTANTS | dict(names)).eval(
            expression
        )
    except (InvalidExpression, TypeError, ValueError, ArithmeticError, AttributeError) as error:
        raise LegajoError(
            "The form's rule “{expression}” failed: {error}. Ask an administrator to correct it.",
            cli="The form's rule `{expression}` failed: {error}. Ask an administrator to correct it.",
            expression=expression,
            error=error,
        ) from error
