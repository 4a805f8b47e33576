"""Writing out the names in a formula, which formualizer cannot range over."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

import formualizer

from deskcheck import limits
from deskcheck.reading import parsing
from deskcheck_excel_charts.readers.ooxml.names import Names
from deskcheck_excel_charts.readers.ranges import Area

_TERMS: Final = limits.PHRASE_LENGTH.of("terms")
_NEWER_FUNCTION = re.compile(r"_xl(?:fn|ws)\.", re.IGNORECASE)


def expand(formula: str, names: Names, columns: Mapping[str, Area]) -> list[str]:
    """Return a formula's tokens, with its defined names and `LET` variables written out.

    Args:
        formula: A formula, or just a name.
        names: The workbook's names.
        columns: What each `table[column]` stands for, in lower case.
    """
    bound = {name: [str(area)] for name, area in columns.items()}
    sheet = formula.rpartition("!")[0] if names.formula(formula) else ""
    tokens = [formula] if names.formula(formula) else _tokens(formula)
    return _Expander(names, sheet).expand(tokens, bound, 0)


class _Expander(NamedTuple):
    names: Names
    sheet: str

    def expand(self, tokens: list[str], bound: dict[str, list[str]], depth: int) -> list[str]:
        limits.NESTING.check(depth, "a chain of defined names")
        result: list[str] = []
        rest = iter(tokens)
        for token in rest:
            if token.upper() == "LET(":
                result += ["(", *self._let(_arguments(rest), bound, depth), ")"]
            elif token.casefold() in bound:
                result += bound[token.casefold()]
            elif (formula := self.names.formula(token, self.sheet)) is not None:
                result += ["(", *self.expand(_tokens(formula), bound, depth + 1), ")"]
            else:
                result.append(token)
        _TERMS.check(len(result), "a formula with its names written out")
        return result

    def _let(self, parts: list[list[str]], bound: dict[str, list[str]], depth: int) -> list[str]:
        for name, value in zip(parts[:-1:2], parts[1::2], strict=False):
            meaning = ["(", *self.expand(value, bound, depth + 1), ")"]
            bound = bound | {"".join(name).strip().casefold(): meaning}
        return self.expand(parts[-1], bound, depth + 1)


def _tokens(formula: str) -> list[str]:
    """Split a formula. The two ends of `first:last` come apart if they could be names."""
    limits.PHRASE_LENGTH.check(len(formula), "a formula")
    with parsing("a formula"):
        stream = formualizer.tokenize("=" + formula.removeprefix("="))
        found = [token.value for token in stream if token is not None]
    tokens: list[str] = []
    for token in found:
        ends = re.fullmatch(r"""([^:"]+):([^:"]+)""", token)
        is_block = ends and re.search(r"(?:^|[!$])[A-Za-z]{0,3}\$?\d*$", ends[2])
        tokens += [ends[1], ":", ends[2]] if ends and not is_block else [token]
    return [_NEWER_FUNCTION.sub("", token) if token.endswith("(") else token for token in tokens]


def _arguments(tokens: Iterator[str]) -> list[list[str]]:
    """Take tokens up to the bracket that closes a call, and split them at its commas."""
    arguments, depth = [list[str]()], 0
    for token in tokens:
        depth += token.endswith(("(", "{")) - (token in {")", "}"})
        if depth < 0:
            break
        if token == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments
