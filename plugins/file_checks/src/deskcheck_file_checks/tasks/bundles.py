"""The checks in an exported agentenv bundle's `verify.py`, which is parsed and never run."""

from __future__ import annotations

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

_ASSIGNMENT = re.compile(r"^CHECKS\b[^=\n]*=", re.MULTILINE)


def is_verifier(text: str) -> bool:
    """Whether some text assigns `CHECKS` as a verifier does."""
    return _ASSIGNMENT.search(text) is not None


def read_verifier(text: str) -> dict[str, Any]:
    """Return a verifier as the fields of a task file.

    Raises:
        ValueError: It is not Python, or its `CHECKS` is not one literal.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except SyntaxError as error:
        raise ValueError(f"line {error.lineno}: {error.msg}") from error
    except MemoryError:  # which is how the parser says that its stack is full
        raise RecursionError from None
    return {
        "instruction": "Follow the prompt of the bundle that these checks come from.",
        "all_or_nothing": True,
        "checks": _checks(module),
    }


def _checks(module: ast.Module) -> Any:
    statements = [each for each in module.body if _touches(each)]
    match statements:
        case [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
            with suppress(ValueError, TypeError):
                return json.loads(json.dumps(ast.literal_eval(value)))  # which refuses a set
    place = f"line {statements[-1].lineno}: " if statements else ""
    raise ValueError(f"{place}CHECKS should be set once, to a literal list: the file is never run")


def _touches(statement: ast.stmt) -> bool:
    """Whether a statement sets `CHECKS`, or may change its value, as the module loads."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return False
    for node in ast.walk(statement):
        match node:
            case ast.Name("CHECKS", ast.Store()):
                return True
            case ast.Attribute(ast.Name("CHECKS")) | ast.Subscript(ast.Name("CHECKS")):
                return True
    return False
