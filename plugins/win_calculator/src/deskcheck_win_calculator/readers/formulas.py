"""Comparing an equation from the graph's list by its values, however it was written.

What a math box gives through UI Automation is not documented, so the three likely forms are read:
linear text, RichEdit's built-up text, and MathML.
"""

from __future__ import annotations

import ast
import html
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping

from deskcheck import Unavailable, limits

_SAMPLES = (-3.5, 0.25, 1.0, 7.0, 113.0, 391.5)
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SIGNS = str.maketrans(
    {"\u2212": "-", "\xf7": "/", "\u2044": "/", ",": ".", "\u3016": "(", "\u3017": ")"}
    | {"\xb2": "^2", "\xb3": "^3"}
    | dict.fromkeys("\xd7\xb7\u22c5\u2217\u2062", "*")
)
# RichEdit brackets a built-up object's parts so, and does not say what kind of object it is.
_BUILT_UP_POWER = re.compile("\ufdd0(x)\ufdee(\\d)\ufdef")
_MATHML_TOKEN = re.compile(r"<(/?)(?:\w+:)?(\w+)[^<>]*(?<!/)>|<[^<>]*>|([^<]+)")


def plotted(text: str, functions: Mapping[str, Callable[[float], float]]) -> str | None:
    """Return the name of the function of x that an equation gives as y, if it is one of these.

    Nothing in it is ever run. `f(x)=` is not `y=`: Calculator takes the f for a constant.

    Raises:
        Unavailable: The text is in a form that is not understood, and so may be anything.
    """
    values = _samples(text)
    for name, function in functions.items():
        if values and all(math.isclose(y, function(x), abs_tol=1e-6) for x, y in values.items()):
            return name
    return None


def _samples(text: str) -> dict[float, float]:
    """Return y at some values of x; nothing, unless the equation gives it by arithmetic alone."""
    from simpleeval import InvalidExpression, simple_eval  # type: ignore[import-untyped]

    sides = [side for side in _linear(text).split("=") if side != "y"]
    if len(sides) != 1 or not re.fullmatch(r"[\dx.()+*/^-]+", sides[0]):
        return {}
    source = _as_python(re.findall(r"\d*\.?\d+|.", sides[0]))
    # Each operator or bracket can be one more level of the tree.
    limits.NESTING.check(len(re.findall(r"[-+*/(]|\.(?!\d)", source)), "the equation")
    try:
        return {x: float(simple_eval(source, _OPERATORS, {}, {"x": x})) for x in _SAMPLES}
    except (InvalidExpression, SyntaxError, TypeError, ValueError, ArithmeticError):
        return {}


def _linear(text: str) -> str:
    """Return an equation as plain signs and digits on one line, with no spaces."""
    limits.PHRASE_LENGTH.check(len(text), "the equation")
    is_mathml = "<" in text and "math" in text
    unmarked = html.unescape(_without_markup(text)) if is_mathml else text
    normal = unicodedata.normalize("NFKC", unmarked.translate(_SIGNS)).lower()
    linear = _BUILT_UP_POWER.sub(r"\1^\2", normal)
    if any(unicodedata.category(each) in {"Cn", "Co"} or each == "\ufffc" for each in linear):
        raise Unavailable(f"Calculator gives an equation as {text[:80]!r}, which cannot be read")
    return "".join(each for each in linear if unicodedata.category(each)[0] not in "CZ")


def _without_markup(mathml: str) -> str:
    """Make MathML linear, by bracketing its rows and joining the two parts of a power."""
    written: list[str] = []
    open_tags: list[tuple[str, int]] = []
    for closing, name, text in _MATHML_TOKEN.findall(mathml):
        if text.strip():
            written.append(text)
        elif name and not closing:
            open_tags.append((name, len(written)))
        elif name and open_tags:
            tag, start = open_tags.pop()
            joined = {"msup": "^", "mfrac": "/"}.get(tag, "").join(written[start:])
            is_group = tag in {"mrow", "mfenced", "mfrac"} and "=" not in joined
            written[start:] = [f"({joined})" if is_group else joined]
    return "".join(written)


def _as_python(tokens: list[str]) -> str:
    """Write out implied products. A digit straight after x is a superscript, so a power."""
    source, previous = [], "("
    for token in tokens:
        is_number = token[-1].isdigit()
        follows_value = previous in {"x", ")"} or previous[-1].isdigit()
        if follows_value and (is_number or token in {"x", "("}):
            source.append("**" if previous == "x" and is_number else "*")
        source.append(repr(float(token)) if is_number else token.replace("^", "**"))
        previous = token
    return "".join(source)
