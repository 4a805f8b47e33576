"""A note's frontmatter, read by the rules of YAML 1.2 as Obsidian reads it.

PyYAML's own loaders follow YAML 1.1, where `NO` is false and `2024-07-21` is a date. So only its
parser is used, and values are built from its events, which also bounds what anchors expand to.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml

from deskcheck import Malformed, limits

_VALUES = limits.PARTS.of("values")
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
        OverLimit: It is nested or expanded beyond reason.
    """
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
        self._values = limits.Budget(_VALUES, "what the frontmatter holds or expands to")
        self._repeated = limits.Budget(limits.PHRASE_LENGTH, "what YAML aliases and keys repeat")

    def value(self, event: yaml.Event, depth: int) -> Any:
        value: Any
        self._count(depth)
        match event:
            case yaml.ScalarEvent(value=text):
                typed = _TYPED.fullmatch(text) if event.implicit[0] else None
                value = _CORE_SCHEMA[str(typed.lastgroup)][1](text) if typed else text
            case yaml.SequenceStartEvent():
                value = [self.value(item, depth + 1) for item in self._children()]
            case yaml.MappingStartEvent():
                value = self._mapping(depth + 1)
            case _:
                return self._aliased(getattr(event, "anchor", None), depth)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping = {}
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                # Keys within keys are escaped again, and so double, at each level.
                key = str(self.value(event, depth))
                self._repeated.spend(len(key))
            else:
                key = event.value
                if event.anchor:
                    self._anchors[event.anchor] = key
            if key in mapping:
                raise Malformed(f"the frontmatter is not valid YAML: it sets {key!r} twice")
            mapping[key] = self.value(next(self._events), depth)
        return mapping

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _aliased(self, anchor: str | None, depth: int) -> Any:
        if anchor not in self._anchors:
            raise Malformed(f"the frontmatter is not valid YAML: no anchor &{anchor}")
        self._charge(self._anchors[anchor], depth)
        return self._anchors[anchor]

    def _charge(self, value: object, depth: int) -> None:
        self._count(depth)
        if isinstance(value, str):
            self._repeated.spend(len(value))
        elif isinstance(value, dict | list):
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                self._charge(part, depth + 1)

    def _count(self, depth: int) -> None:
        limits.NESTING.check(depth, "the frontmatter")
        self._values.spend()
