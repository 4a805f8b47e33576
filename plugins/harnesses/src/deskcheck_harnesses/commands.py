"""The commands `export` and `helper`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import deskcheck
from deskcheck import Track, UsageError
from deskcheck.cli import Output, as_json, command, pairs, safe, table
from deskcheck_harnesses.draws import Terms, draws
from deskcheck_harnesses.exports import agentenv, harbor
from deskcheck_harnesses.exports.frozen import DEFAULT_HOME, DEFAULT_IMAGE, Export
from deskcheck_harnesses.helper import autostart, server

_FORMATS = {"harbor": harbor, "agentenv": agentenv}
_grader = click.option(
    "--grader", required=True, metavar="ACCOUNT", help="The account that the grader logs in as."
)


@command
@click.argument("harness", type=click.Choice(list(_FORMATS)))
@click.argument("tasks", nargs=-1, required=True, metavar="TASK|FAMILY...")
@click.option("--out", "folder", required=True, type=Path, metavar="DIR", help="A new folder.")
@click.option("--seeds", "count", type=click.IntRange(1), default=1, help="Secret seeds each (1).")
@click.option("--seed", "known", type=click.IntRange(0, 2**63 - 1), multiple=True, help="A seed.")
@click.option("--track", type=click.Choice(["gui", "open"]), default="open", help="(open)")
@click.option("--policy", default="gated", metavar="P", help="As for grade.")
@click.option("--home", default=DEFAULT_HOME, metavar="PATH", help=f"Where ~ is ({DEFAULT_HOME}).")
@click.option("--image", default=DEFAULT_IMAGE, help=f"The base image ({DEFAULT_IMAGE}).")
@pairs("--set", "parameters", "Give a parameter to the tasks that take it.")
@as_json
def export(
    out: Output,
    harness: str,
    tasks: tuple[str, ...],
    count: int,
    known: tuple[int, ...],
    track: Track,
    policy: str,
    parameters: dict[str, str],
    as_json: bool,
    **rest: Any,
) -> None:
    """Write tasks for Harbor or agentenv, with the key out of the agent's reach."""
    layout, to = _FORMATS[harness], Export(terms=Terms(track, policy), **rest)
    chosen = draws(tasks, known or count, parameters)
    try:
        exported = layout.export(chosen, to)
    except OSError as error:
        raise UsageError(f"cannot write {to.folder} ({error}): give another --out") from error
    if as_json:
        for each in exported:
            out.json(each)
        return
    rows = [("TASK", "WRITTEN TO"), *((each.task, each.path) for each in exported)]
    step = f"With deskcheck installed beside {harness}, run: {layout.USAGE.format(to.folder)}"
    out.lines([*table(rows), "", safe(step)])


@command
@_grader
def install(out: Output, grader: str) -> None:
    """Start the helper in this desktop session, and in each later one."""
    with deskcheck.open_machine("local") as machine:
        entry = autostart.install(machine, grader)
    out.lines([safe(f"The helper answers only {grader}. It starts at each login, from {entry}.")])
    if deskcheck.Registry().catalog.ids():
        click.echo(
            "warning: tasks are installed here, and an agent could read their solutions: "
            "keep only the core, accessibility and harnesses on a guest",
            err=True,
        )


@command
def uninstall(out: Output) -> None:
    """Start the helper no more."""
    with deskcheck.open_machine("local") as machine:
        autostart.uninstall(machine)
    out.lines(["The helper will not start again."])


@command
@_grader
def serve(out: Output, grader: str) -> None:
    """Run the helper in the foreground."""
    server.serve(grader)


@click.group(commands=[install, uninstall, serve])
def helper() -> None:
    """Let a remote grader read this desktop's UI trees, and open its apps."""
