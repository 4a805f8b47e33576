"""Writing the tables of a task file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

# JSON leaves these as they are. TOML refuses the first, and a terminal would act on the rest.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FIRST = ("id", "kind", "file", "view")
_WIDTH = 100


def table_lines(header: str, fields: Mapping[str, Any]) -> list[str]:
    """Return a table, such as `[[checks]]`, or a comment if only JSON can spell it."""
    try:
        return list(_table(header, fields))
    except TypeError as error:
        return [f"# {error}, so this needs a JSON task file: {json.dumps(fields)}"]


def assignments(fields: Mapping[str, Any]) -> Iterator[str]:
    """Yield the lines that give some fields their values. A long list has one for each member."""
    for name, value in fields.items():
        key = name if name.isidentifier() else spelt(name)
        line = f"{key} = {spelt(value)}"
        if isinstance(value, list | tuple) and len(line) > _WIDTH:
            yield from (f"{key} = [", *(f"    {spelt(each)}," for each in value), "]")
        else:
            yield line


def _table(header: str, fields: Mapping[str, Any]) -> Iterator[str]:
    ordered = {name: fields[name] for name in (*_FIRST, *fields) if name in fields}
    nested = ordered.pop("checks", ())
    yield from ("", header, *assignments(ordered))
    for each in nested:
        yield from _table(header.replace("]]", ".checks]]"), each)


def spelt(value: object) -> str:
    """Return a value in TOML."""
    if value is None:
        raise TypeError("TOML has no null")
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spelt, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{spelt(k)} = {spelt(v)}' for k, v in value.items())} }}"
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
