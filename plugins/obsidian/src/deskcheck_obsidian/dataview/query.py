"""Parsing a query: LIST or TABLE, then FROM, then WHERE, SORT and LIMIT in any order."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec import Struct

from deskcheck import Malformed, Unavailable, limits
from deskcheck.text import quoted
from deskcheck_obsidian.readers.model import TAG_LETTER

T = TypeVar("T")

_DATE = r"\d{4}-\d\d(?:-\d\d(?:T[\d:]+)?)?"
_TOKEN = re.compile(
    rf"""//.*|"(?:\\.|[^"\\])*"|\#{TAG_LETTER}+|\[\[.*?\]\]|(?<=date\(){_DATE}|\d+(?:\.\d+)?"""
    r"|[^\W\d_][\w-]*|[<>!]=|=>|\S"
)
_CLAUSES = {"from", "where", "sort", "limit", "group", "flatten"}
_LOGIC = {"and": "and", "&": "and", "or": "or", "|": "or"}
_COMPARISONS = {sign: sign for sign in ("=", "!=", "<", "<=", ">", ">=")}
_CONSTANTS = {"true": True, "True": True, "false": False, "False": False, "null": None}


class Field(Struct, frozen=True):
    """A property of the row, such as `created` or `file.name`."""

    names: tuple[str, ...]


class Call(Struct, frozen=True):
    """A function or an operator, applied. In FROM, `tag` and `folder` are functions too."""

    name: str
    arguments: tuple[Expression, ...]


Expression = Field | Call | str | float | bool | None


class Where(Struct, frozen=True):
    """Keeps the rows for which a condition holds. FROM is read as one."""

    condition: Expression


class Sort(Struct, frozen=True):
    """Orders the rows by one key, and leaves ties as they were."""

    key: Expression
    descends: bool


class Limit(Struct, frozen=True):
    """Keeps the first rows."""

    count: int


Step = Where | Sort | Limit


class Query(Struct, frozen=True):
    """A parsed query.

    Attributes:
        kind: `table`, `list`, `task` or `calendar`. Only the first two are read further.
        columns: What each row shows, the note's link first unless WITHOUT ID leaves it out.
        steps: What is done to the rows, in order.
    """

    kind: str
    columns: tuple[Expression, ...] = ()
    steps: tuple[Step, ...] = ()


def fields(expressions: Iterable[Expression]) -> set[str]:
    """Return the fields of a row that some expressions use, such as `file.name`."""
    used = (each for each in walk(expressions) if isinstance(each, Field))
    return {".".join(field.names).removeprefix("row.") for field in used}


def walk(expressions: Iterable[Expression]) -> Iterator[Expression]:
    """Yield some expressions, and all their parts."""
    for expression in expressions:
        yield expression
        if isinstance(expression, Call):
            yield from walk(expression.arguments)


def parse_query(text: str, language: str = "dataview") -> Query:
    """Parse the text of a code block."""
    if language != "dataview":
        raise unsupported(f"a {language} block")
    return _Parser(text).query()


def unsupported(what: str) -> Unavailable:
    """Return the error that says that a query cannot be evaluated here."""
    return Unavailable(f"{what} is outside the evaluated subset of Dataview")


class _Parser:
    """Recursive descent. As in Dataview, `and` binds no tighter than `or`."""

    def __init__(self, text: str) -> None:
        limits.PHRASE_LENGTH.check(len(text), "the query")
        found = reversed(_TOKEN.findall(text))
        self._tokens: list[str] = [token for token in found if not token.startswith("//")]
        # Each operator nests the terms before it, so their number bounds the depth too.
        self._terms = limits.Budget(limits.NESTING.of("terms"), "the query")

    def query(self) -> Query:
        kind = self._next.lower()
        if kind in {"task", "calendar"}:
            return Query(kind)
        if not self._accept("table", "list"):
            raise self._refusal("TABLE or LIST")
        columns: list[Expression] = [Field(("file", "link"))]
        if self._accept("without"):
            if not self._accept("id"):
                raise self._refusal('"id"')
            columns.clear()
        if self._next and self._next.lower() not in _CLAUSES:
            columns += self._series(self._column) if kind == "table" else [self._expression()]
        steps: list[Step] = [Where(self._source())] if self._accept("from") else []
        while self._tokens:
            steps += self._clause()
        return Query(kind, tuple(columns), tuple(steps))

    def _column(self) -> Expression:
        shown = self._expression()
        if self._accept("as") and self._string() is None:
            self._name()
        return shown

    def _clause(self) -> Iterable[Step]:
        if self._accept("where"):
            return [Where(self._expression())]
        if self._accept("sort"):
            return reversed(self._series(self._sort))  # so that the first key has the last word
        if self._accept("limit"):
            if not isinstance(count := self._expression(), float):
                raise unsupported("a LIMIT that is not a number")
            return [Limit(int(min(count, 1e9)))]
        if self._next.lower() in {"group", "flatten"}:
            raise unsupported(self._next.upper())
        raise self._refusal("WHERE, SORT, LIMIT or the end")

    def _sort(self) -> Sort:
        key = self._expression()
        return Sort(key, self._accept("asc", "ascending", "desc", "descending").startswith("desc"))

    def _source(self) -> Expression:
        return self._chain(self._source_term, _LOGIC)

    def _source_term(self) -> Expression:
        self._terms.spend()
        if self._accept("-", "!"):
            return Call("!", (self._source_term(),))
        if self._accept("("):
            return self._closed(self._source())
        if self._next.startswith("#"):
            return Call("tag", (self._tokens.pop()[1:],))
        if (folder := self._string()) is not None:
            return Call("folder", (folder,))
        if self._next.startswith("[[") or self._next.lower() in {"outgoing", "csv"}:
            raise unsupported(f"FROM {self._next}")
        raise self._refusal('a #tag or a "folder"')

    def _expression(self) -> Expression:
        return self._chain(lambda: self._chain(self._operand, _COMPARISONS), _LOGIC)

    def _operand(self) -> Expression:
        self._terms.spend()
        operand = Call("!", (self._operand(),)) if self._accept("!") else self._atom()
        if self._next in {"+", "-", "*", "/", "%", "=>", "[", "."}:
            raise unsupported(f"the operator {self._next}")
        return operand

    def _atom(self) -> Expression:
        if self._accept("("):
            return self._closed(self._expression())
        if (text := self._string()) is not None:
            return text
        if re.fullmatch(_DATE, self._next):
            return self._tokens.pop()
        if self._next[:1].isdecimal():
            return float(self._tokens.pop())
        if self._next in _CONSTANTS:
            return _CONSTANTS[self._tokens.pop()]
        if self._next.startswith(("[", "{", "-")) or self._next == "dur":
            raise unsupported(f"a value that starts with {self._next}")
        return self._field_or_call()

    def _field_or_call(self) -> Expression:
        names = [self._name()]
        if self._accept("("):
            arguments = () if self._next == ")" else self._series(self._expression)
            return self._closed(Call(names[0], arguments))
        while self._accept("."):
            names.append(self._name())
        return Field(tuple(names))

    def _chain(self, operand: Callable[[], Expression], operators: dict[str, str]) -> Expression:
        left = operand()
        while sign := self._accept(*operators):
            left = Call(operators[sign], (left, operand()))
        return left

    def _series(self, item: Callable[[], T]) -> tuple[T, ...]:
        items = [item()]
        while self._accept(","):
            items.append(item())
        return tuple(items)

    def _string(self) -> str | None:
        if len(self._next) < 2 or not self._next.startswith('"'):
            return None
        return re.sub(r'\\(["\\])', r"\1", self._tokens.pop()[1:-1])

    def _name(self) -> str:
        if not self._next[:1].isalpha() or self._next.lower() in _CLAUSES - {"sort"}:
            raise self._refusal("a name or a value")
        return self._tokens.pop()

    def _closed(self, inner: Expression) -> Expression:
        if not self._accept(")"):
            raise self._refusal('")"')
        return inner

    @property
    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _accept(self, *words: str) -> str:
        return self._tokens.pop().lower() if self._next.lower() in words else ""

    def _refusal(self, wanted: str) -> Malformed:
        found = quoted(self._next) if self._tokens else "its end"
        return Malformed(f"Dataview cannot parse the query: it expects {wanted}, not {found}")
