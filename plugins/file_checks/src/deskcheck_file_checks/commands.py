"""The commands `diff` and `checks`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from deskcheck.cli import Output, as_json, command, safe
from deskcheck_file_checks.checks import Check
from deskcheck_file_checks.diff import diff
from deskcheck_file_checks.tasks.loading import read_task_file
from deskcheck_file_checks.tasks.writing import toml_lines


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
