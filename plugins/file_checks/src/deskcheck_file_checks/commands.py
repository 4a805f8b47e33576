"""The commands `diff` and `checks`, which print checks to be pasted into a task file."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from deskcheck.cli import Output, as_json, command, safe
from deskcheck_file_checks.checks import Check
from deskcheck_file_checks.diff import diff
from deskcheck_file_checks.tasks.loading import read_task_file

# JSON leaves these as they are. TOML refuses the first, and a terminal would act on the rest.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@command
@click.argument("before")
@click.argument("after")
@click.option("--file", metavar="PATH", help="For two files, their path in the checks.")
@click.option("--raw", is_flag=True, help="Compare files as stored, not by their typed models.")
@as_json
def diff_command(
    out: Output, before: str, after: str, file: str | None, raw: bool, as_json: bool
) -> None:
    """Show what changed between two files or folders, as checks."""
    found = diff(before, after, file=file, raw=raw)
    _print(out, found.checks, as_json=as_json)
    for name in found.unexplained:
        click.echo(safe(f"{name} changed only in noise, in order, or as binary data."), err=True)
    for name, reason in found.refused.items():
        click.echo(safe(f"{name} was not compared: {reason}."), err=True)
    if not (found.checks or found.unexplained or found.refused):
        click.echo("Nothing changed, apart from any logs, caches and locks.", err=True)


@command
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@as_json
def checks_command(out: Output, file: Path, as_json: bool) -> None:
    """Print the checks of a task file, or of a bundle's verify.py."""
    _print(out, read_task_file(file.read_bytes(), file).checks, as_json=as_json)


def _print(out: Output, checks: Sequence[Check], *, as_json: bool) -> None:
    for check in checks:
        if as_json:
            out.json(check)
        else:
            out.lines(["", *toml_lines(check)])


def toml_lines(check: Check) -> list[str]:
    """Return a check as a `[[checks]]` table, or as a comment if only JSON can spell it."""
    fields = msgspec.to_builtins(check)
    try:
        return ["[[checks]]", *(f"{name} = {_spelt(value)}" for name, value in fields.items())]
    except TypeError as error:
        return [f"# {error}, so this needs a JSON task file: {json.dumps(fields)}"]


def _spelt(value: object) -> str:
    if value is None:
        raise TypeError("TOML has no null")
    if isinstance(value, list):
        return f"[{', '.join(map(_spelt, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_spelt(k)} = {_spelt(v)}' for k, v in value.items())} }}"
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
