"""The commands `diff` and `checks`, which print checks to be pasted into a task file."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
import msgspec

from deskcheck.cli import Exit, Output, as_json, command, safe
from deskcheck_file_checks.learning import diff
from deskcheck_file_checks.tasks.loading import Template
from deskcheck_file_checks.toml import table_lines


@command
@click.argument("start")
@click.argument("right", nargs=-1, required=True)
@click.option("--idle", multiple=True, metavar="STATE", help="An end with no change, but saved.")
@click.option("--wrong", multiple=True, metavar="STATE", help="An end that must not pass.")
@click.option("--watch", multiple=True, metavar="PATH", help="Check this hidden file too.")
@click.option("--file", metavar="PATH", help="For files, their path in the checks.")
@click.option("--raw", is_flag=True, help="Compare files as stored, not by their typed models.")
@as_json
def diff_command(
    out: Output, start: str, right: tuple[str, ...], as_json: bool, **options: Any
) -> Exit:
    """Show what all the right end states changed, as checks. States are files, or folders."""
    found = diff(start, *right, **options)
    if found.checks and not as_json:
        out.lines(["# With format = 2 at the top of the task file, all else is guarded."])
    _print(out, "checks", found.checks, as_json=as_json)
    _print(out, "ignore", found.ignores, as_json=as_json)
    if found.defaults and as_json:
        out.json({"defaults": found.defaults})
    elif found.defaults:
        out.lines(table_lines("[defaults]", found.defaults))
    remarks = found.remarks()
    if not (found.checks or remarks):
        remarks = ["Nothing changed, apart from any logs, caches and locks."]
    for remark in remarks:
        click.echo(safe(remark), err=True)
    return Exit.NOT_PASSED if found.passing else Exit.OK


@command
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@as_json
def checks_command(out: Output, file: Path, as_json: bool) -> None:
    """Print the checks of a task file, or of a bundle's verify.py."""
    _print(out, "checks", Template(file.read_bytes(), file).first.checks, as_json=as_json)


def _print(out: Output, name: str, tables: Iterable[object], *, as_json: bool) -> None:
    for table in tables:
        if as_json:
            out.json(table if name == "checks" else {name: table})
        else:
            out.lines(table_lines(f"[[{name}]]", msgspec.to_builtins(table)))
