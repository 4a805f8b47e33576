"""A note's frontmatter, read by the rules of YAML 1.2 as Obsidian reads it.

PyYAML's own loaders follow YAML 1.1, where `NO` is false and `2024-07-21` is a date. So only its
parser is used, and values are built from its events, which also bounds what anchors expand to.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml

from deskcheck import Malformed, OverLimit
from deskcheck_obsidian.readers.limits import MAX_FRONTMATTER_CHARACTERS

_MAX_DEPTH = 32
_MAX_VALUES = 5_000

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_FENCED = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_CORE_SCHEMA: dict[str, tuple[str, Callable[[str], object]]] = {
    "null": (r"~|null|Null|NULL|", lambda _: None),
    "bool": (r"true|True|TRUE|false|False|FALSE", lambda text: text.lower() == "true"),
    "decimal": (r"[-+]?[0-9]{1,18}", int),
    "prefixed": (r"0o[0-7]{1,20}|0x[0-9a-fA-F]{1,15}", lambda text: int(text, 0)),
    "float": (r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?", float),
    "special": (r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)", lambda t: float(t.replace(".", ""))),
}
_TYPED = re.compile("|".join(f"(?P<{name}>{form})" for name, (form, _) in _CORE_SCHEMA.items()))


def split_frontmatter(text: str) -> tuple[str, str]:
    """Return the YAML that opens a note, which may be none, and the body after it."""
    fenced = _FENCED.match(text)
    return (fenced[1], text[fenced.end() :]) if fenced else ("", text)


def read_properties(source: str) -> dict[str, Any]:
    """Return the properties that some frontmatter sets.

    Raises:
        Malformed: It is not YAML, repeats a key, or is not a mapping.
        OverLimit: It is long, nested or expanded beyond reason.
    """
    if len(source) > MAX_FRONTMATTER_CHARACTERS:
        raise OverLimit("the frontmatter holds too much to be read")
    try:
        events = iter(yaml.parse(source, _LOADER))
        builder = _Builder(events)
        documents = [
            builder.value(next(events), 0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        place = f" at line {error.problem_mark.line + 2}" if error.problem_mark else ""
        raise Malformed(f"the frontmatter is not valid YAML{place}: {error.problem}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise Malformed("the frontmatter holds a character that YAML forbids") from error
    match documents:
        case [] | [None]:
            return {}
        case [dict() as properties]:
            return properties
    raise Malformed("the frontmatter is not a set of `name: value` properties")


class _Builder:
    """Builds values from a parser's events, charging an alias for all that it stands for."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str | None, Any] = {}
        self._values = 0
        self._aliased = 0

    def value(self, event: yaml.Event, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Malformed(f"the frontmatter is not valid YAML: no anchor &{event.anchor}")
            self._charge(self._anchors[event.anchor], depth)
            return self._anchors[event.anchor]
        self._count(depth)
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            typed = _TYPED.fullmatch(event.value) if event.implicit[0] else None
            value = _CORE_SCHEMA[str(typed.lastgroup)][1](event.value) if typed else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth + 1)
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping = {}
        for event in self._children():
            built = self.value(event, depth)
            key = event.value if isinstance(event, yaml.ScalarEvent) else str(built)
            if key in mapping:
                raise Malformed(f"the frontmatter is not valid YAML: it sets {key!r} twice")
            mapping[key] = self.value(next(self._events), depth)
        return mapping

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _charge(self, value: object, depth: int) -> None:
        self._aliased += len(value) if isinstance(value, str) else 0
        self._count(depth)
        if isinstance(value, dict | list):
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                self._charge(part, depth + 1)

    def _count(self, depth: int) -> None:
        self._values += 1
        if depth > _MAX_DEPTH:
            raise OverLimit(f"the frontmatter is nested more than {_MAX_DEPTH} deep")
        if self._values > _MAX_VALUES or self._aliased > MAX_FRONTMATTER_CHARACTERS:
            raise OverLimit("the frontmatter holds, or expands to, too much to be read")
