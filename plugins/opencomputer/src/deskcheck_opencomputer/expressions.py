"""Evaluating a check's expression with simpleeval, to the result that their `eval` gives."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import simpleeval  # type: ignore[import-untyped]

from deskcheck import Unavailable

_Names = Mapping[str, object]

_FUNCTIONS = {
    **{each.__name__: each for each in (abs, all, any, len, max, min, next, round, sorted, sum)},
    **{each.__name__: each for each in (bool, dict, float, int, list, set, str, tuple)},
    "isinstance": partial(isinstance),  # the library refuses the builtin itself
}
_METHODS = {
    *("count", "endswith", "find", "get", "index", "items", "join", "keys", "lower", "lstrip"),
    *("replace", "rstrip", "split", "splitlines", "startswith", "strip", "upper", "values"),
}
_SYNTAX = (
    *(ast.Expression, ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Subscript),
    *(ast.Slice, ast.IfExp, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.boolop),
    *(ast.expr_context, ast.keyword, *simpleeval.DEFAULT_OPERATORS),
)


def holds(expression: str, result: object) -> bool:
    """Whether an expression is true of a verifier's result. As for them, one that raises is not.

    Raises:
        Unavailable: It cannot be evaluated here, or it could never hold in their harness.
    """
    try:
        tree = ast.parse(expression.strip(), mode="eval")
    except SyntaxError as error:
        raise Unavailable(f"a check's expression is not Python ({error.msg})") from error
    _vet(tree, {"result"})
    try:
        return bool(_value(tree.body, {"result": result}))
    except simpleeval.AttributeDoesNotExist:
        return False
    except simpleeval.InvalidExpression as error:
        raise Unavailable(f"the evaluator refused a check's expression ({error})") from error
    except (ArithmeticError, LookupError, StopIteration, TypeError, ValueError):
        return False


def _vet(node: ast.AST, names: set[str]) -> None:
    """Refuse what is not understood, even in a branch that this result does not take."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.GeneratorExp(generators=[first, *_]) | ast.ListComp(generators=[first, *_]):
            _vet(first.iter, names)
            children.remove(first)
            children += [first.target, *first.ifs]
            # Their `result` is a local of `eval`, which the inside of a comprehension cannot see.
            targets = (each.target for each in node.generators)
            names = names - {"result"} | {e.id for e in targets if isinstance(e, ast.Name)}
        case ast.Name(id=name) if name not in names and name not in _FUNCTIONS:
            raise Unavailable(f"a check's expression uses `{name}` where it is not defined")
        case ast.Attribute(attr=name) if name not in _METHODS:
            raise Unavailable(f"a check's expression uses `.{name}`, which is not allowed")
        case ast.Name() | ast.Attribute() | ast.Call() | ast.comprehension():
            pass
        case _ if not isinstance(node, _SYNTAX):
            kind = type(node).__name__
            raise Unavailable(f"a check's expression has a {kind}, which is not allowed")
    for child in children:
        _vet(child, names)


def _value(node: ast.expr, names: _Names) -> object:
    evaluator = simpleeval.EvalWithCompoundTypes(functions=dict(_FUNCTIONS), names=names)
    evaluator.ATTR_INDEX_FALLBACK = False
    # The library makes a list of a generator, so `any` would not stop early, nor `next` work.
    each = partial(_generated, names=names)
    evaluator.nodes[ast.GeneratorExp] = lambda inner: each(inner.elt, inner.generators)
    evaluator.nodes[ast.ListComp] = lambda inner: list(each(inner.elt, inner.generators))
    return evaluator.eval("", previously_parsed=node)


def _generated(
    element: ast.expr, clauses: Sequence[ast.comprehension], names: _Names
) -> Iterator[object]:
    if not clauses:
        yield _value(element, names)
        return
    for item in _value(clauses[0].iter, names):  # type: ignore[attr-defined]
        inner = {**names, ast.unparse(clauses[0].target): item}
        if all(_value(test, inner) for test in clauses[0].ifs):
            yield from _generated(element, clauses[1:], inner)
