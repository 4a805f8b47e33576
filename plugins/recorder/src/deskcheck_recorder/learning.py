"""Learning a task's checks from its runs, and writing them into its file."""

from __future__ import annotations

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from deskcheck.reading import decode_text
from deskcheck_file_checks.learning import Difference, diff
from deskcheck_file_checks.tasks.states import Entries, read_start
from deskcheck_file_checks.tasks.values import Values, spelt, whole_word
from deskcheck_file_checks.toml import table_lines
from deskcheck_recorder.folder import STAND_IN, TaskFolder

_FIXED = {"id", "kind", "view", "role", "table", "sha256"}


def learn(folder: str | PathLike[str]) -> Difference:
    """Rewrite the learnt part of a task file from all its runs, and return what was learnt.

    What the author's own checks ask for, or their own tables ignore, is not learnt again.
    """
    task = TaskFolder(folder)
    template, takes = task.template(), task.takes()
    file, values = template.first, template.first_values
    idle, right, wrong = (
        [task.path / str(take) / "home" for take in takes if take.kind == kind]
        for kind in ("idle", "right", "wrong")
    )
    found, start = Difference(), read_start(template, values)
    if right:
        with TemporaryDirectory(prefix="deskcheck-") as scratch:
            found = diff(
                _laid_out(start, Path(scratch)),
                *right,
                idle=idle,
                wrong=wrong,
                watch=file.watch,
                given=[c for c in file.checks if getattr(c, "file", None) != STAND_IN],
                ignored=file.ignore,
            )
    old = "\n".join(
        decode_text(data) for data in start.values() if isinstance(data, bytes) and values
    )
    defaults = table_lines("[defaults]", found.defaults) if found.defaults else []
    task.write([*_tables(found, values, old), *([] if file.defaults else defaults)])
    for homes in (found.empty, found.passing):
        homes[:] = [Path(home).parent.name for home in homes]
    return found


def _laid_out(start: Entries, home: Path) -> Path:
    for path, content in start.items():
        if path.startswith("~/") and content is not None:
            (place := home / path.removeprefix("~/")).parent.mkdir(parents=True, exist_ok=True)
            if content == "folder":
                place.mkdir(exist_ok=True)
            else:
                place.write_bytes(content)
    return home


def _tables(found: Difference, values: Values, old: str) -> Iterator[str]:
    for name, tables in (("checks", found.checks), ("ignore", found.ignores)):
        for table in tables:
            yield from table_lines(f"[[{name}]]", _varied(msgspec.to_builtins(table), values, old))


def _varied(data: Any, values: Values, old: str) -> Any:
    """Put placeholders for seed 0's values, but not in a text that the start has as it is."""
    if isinstance(data, list | tuple):
        return [_varied(each, values, old) for each in data]
    if isinstance(data, dict):
        varied = {k: v if k in _FIXED else _varied(v, values, old) for k, v in data.items()}
        number = next((v for v in values.values() if spelt(v) == data.get("value")), "")
        if data.get("kind") == "value_equals" and type(number) in {int, float}:
            varied.setdefault("tolerance", 0)  # the file has a numeral, and the value is a number
        return varied
    for name, value in sorted(values.items(), key=lambda pair: -len(spelt(pair[1]))):
        if data == spelt(value) or (type(data) in {int, float} and data == value):
            return f"{{{{{name}}}}}"
        if isinstance(data, str) and data not in old:
            data = whole_word(value).sub(f"{{{{{name}}}}}", data)
    return data
