"""Checks as text that can be pasted into a task file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

import msgspec

from deskcheck_file_checks.checks import Check

# JSON leaves these as they are. TOML refuses the first, and a terminal would act on the rest.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class _Null(Exception):
    """A value is null, which TOML cannot spell."""


def toml_lines(check: Check) -> Iterator[str]:
    """Yield a check as a `[[checks]]` table, or as a comment if only JSON can spell it."""
    fields = msgspec.to_builtins(check)
    try:
        assignments = [f"{name} = {_spelt(value)}" for name, value in fields.items()]
    except _Null:
        yield f"# TOML has no null, so this needs a JSON task file: {json.dumps(fields)}"
    else:
        yield from ("[[checks]]", *assignments)


def _spelt(value: object) -> str:
    if value is None:
        raise _Null
    if isinstance(value, list):
        return f"[{', '.join(map(_spelt, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_spelt(k)} = {_spelt(v)}' for k, v in value.items())} }}"
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
