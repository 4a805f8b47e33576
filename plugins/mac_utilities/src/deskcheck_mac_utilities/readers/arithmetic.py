"""The arithmetic that people type into Math Notes, evaluated by recursive descent."""

from __future__ import annotations

import re
from collections.abc import Mapping
from decimal import Context, Decimal, localcontext

from deskcheck import limits

_NUMBER = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:[.,][0-9]+)?|\.[0-9]+"
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_SIGNS = str.maketrans("\xd7\xb7\u2219\u22c5\xf7\u2215[]", "****//()", "$\u20ac\xa3")
_CALL = re.compile(r"\b([^\W\d]\w*)\(")
_TIMES = {"*", "x", "of"}


class NotArithmetic(Exception):
    """The text is no expression that is known here, or it has no value."""


def evaluate(text: str, variables: Mapping[str, Decimal]) -> Decimal:
    """Return the value of an expression in lower case. Words before it are taken for a label."""
    used = sorted((name for name in variables if name in text), key=len, reverse=True)
    names = "".join(f"{re.escape(name)}\\b|" for name in used)
    tokens = re.findall(rf"{names}{_NUMBER}|x(?=[0-9])|\w[\w']*|\S", text.translate(_SIGNS))
    if {*_CALL.findall(text)} - {*used, *_TIMES}:
        raise NotArithmetic
    while tokens and tokens[0] not in variables and tokens[0][0].isalpha():
        del tokens[0]
    try:
        with localcontext(Context(Emax=100, Emin=-100)):
            return _Parser(tokens, variables).whole()
    except ArithmeticError:
        raise NotArithmetic from None
    except RecursionError:
        raise limits.NESTING.passed("a line of arithmetic") from None


class _Parser:
    def __init__(self, tokens: list[str], variables: Mapping[str, Decimal]) -> None:
        self._pending = tokens[::-1]
        self._variables = variables

    def whole(self) -> Decimal:
        value = +self._sum()
        if self._pending or not value.is_finite():
            raise NotArithmetic
        return value

    def _sum(self) -> Decimal:
        value = self._product()
        while sign := self._take("+", "-"):
            value += self._product() if sign == "+" else -self._product()
        return value

    def _product(self) -> Decimal:
        value = self._signed()
        while True:
            if self._take("/"):
                value /= self._signed()
            elif self._juxtaposed() or self._take(*_TIMES):
                value *= self._signed()
            else:
                return value

    def _signed(self) -> Decimal:
        if sign := self._take("+", "-"):
            return self._signed() if sign == "+" else -self._signed()
        value = self._atom()
        if self._take("%"):
            value /= 100
        return value ** self._signed() if self._take("^") else value

    def _atom(self) -> Decimal:
        token = self._pending.pop() if self._pending else ""
        if token in self._variables:
            return self._variables[token]
        if re.fullmatch(_NUMBER, token):
            return Decimal(token.replace(",", "" if _GROUPED.fullmatch(token) else "."))
        if token == "(":
            value = self._sum()
            if self._take(")"):
                return value
        raise NotArithmetic

    def _juxtaposed(self) -> bool:
        """Whether a factor follows with no sign, as in `12(a + b)` or `0.4 rent`."""
        return any(token == "(" or token in self._variables for token in self._pending[-1:])

    def _take(self, *tokens: str) -> str | None:
        return self._pending.pop() if self._pending and self._pending[-1] in tokens else None
