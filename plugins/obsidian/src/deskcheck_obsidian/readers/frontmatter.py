"""A note's frontmatter, read by the rules of YAML 1.2 as Obsidian reads it.

PyYAML's own loaders follow YAML 1.1, where `NO` is false and `2024-07-21` is a date. So only its
parser is used, and values are built from its events.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

import yaml

from deskcheck import Malformed, limits
from deskcheck.reading import bounded

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_CORE_SCHEMA: dict[str, Callable[[str], object]] = {
    r"~|null|Null|NULL|": lambda _: None,
    r"true|True|TRUE|false|False|FALSE": lambda text: text.lower() == "true",
    r"[-+]?[0-9]{1,18}": int,
    r"0o[0-7]{1,20}|0x[0-9a-fA-F]{1,15}": lambda text: int(text, 0),
    r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?": float,
    r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)": lambda text: float(text.replace(".", "")),
}
_TYPED = re.compile("|".join(f"({form})" for form in _CORE_SCHEMA))


def read_properties(source: str) -> dict[str, Any]:
    """Return the properties that some frontmatter sets. A repeated key is `Malformed`."""
    try:
        events = iter(yaml.parse(source, _LOADER))
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        documents = [_value(next(events), events, {}) for _ in starts]
    except yaml.MarkedYAMLError as error:
        place = f" at line {error.problem_mark.line + 2}" if error.problem_mark else ""
        raise Malformed(f"the frontmatter is not valid YAML{place}: {error.problem}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise Malformed("the frontmatter holds a character that YAML forbids") from error
    except RecursionError:
        raise limits.NESTING.passed("the frontmatter") from None
    match documents:
        case [] | [None]:
            return {}
        case [dict() as properties]:
            return bounded(properties, "the frontmatter") if "*" in source else properties
    raise Malformed("the frontmatter is not a set of `name: value` properties")


def _value(event: Any, events: Iterator[yaml.Event], anchors: dict[str, Any]) -> Any:
    """Build the value that starts with an event, from that and those which follow."""
    value: Any
    children = takewhile(lambda each: not isinstance(each, yaml.CollectionEndEvent), events)
    match event:
        case yaml.ScalarEvent(value=value):
            if event.implicit[0] and (typed := _TYPED.fullmatch(value)) and typed.lastindex:
                value = [*_CORE_SCHEMA.values()][typed.lastindex - 1](value)
        case yaml.SequenceStartEvent():
            value = [_value(child, events, anchors) for child in children]
        case yaml.MappingStartEvent():
            value = {}
            for child in children:
                name = _value(child, events, anchors)
                key = child.value if isinstance(child, yaml.ScalarEvent) else _spelt(name)
                if key in value:
                    raise Malformed(f"the frontmatter is not valid YAML: it sets {key!r} twice")
                value[key] = _value(next(events), events, anchors)
        case _ if event.anchor in anchors:
            return anchors[event.anchor]
        case _:
            raise Malformed(f"the frontmatter is not valid YAML: no anchor &{event.anchor}")
    anchors[event.anchor] = value
    return value


def _spelt(key: object) -> str:
    """Write a key that is a list or a mapping as text. Keys within keys double at each level."""
    text = str(bounded(key, "the frontmatter"))
    limits.PHRASE_LENGTH.check(len(text), "the name of a property")
    return text
