"""The commands `run`, `report`, `play` and `watch`."""

from __future__ import annotations

import re
import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import ExitStack, closing
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

import deskcheck_runs
from deskcheck import MachineSpec, System, UsageError, Verdict
from deskcheck.cli import Exit, Output, as_json, command, pairs, safe, verdict_lines
from deskcheck_runs.running.plan import Agent, Settings

_COUNT = click.IntRange(1)
_SEED = click.IntRange(0, 2**63 - 1)
_SECONDS = click.FloatRange(0, min_open=True)
_FILE = click.Path(dir_okay=False, path_type=Path)
_USUAL_GROUPS = ("family", "difficulty")
_BAR_WIDTH = 30

_port = click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The page's, on loopback."
)
_browser = click.option("--browser/--no-browser", default=True, help="Open the page, or do not.")


def _size(_context: click.Context, _option: object, text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"(\d{1,5})x(\d{1,5})", text, re.IGNORECASE)):
        raise click.BadParameter(f"{text!r} is not of the form 1280x800")
    return int(size[1]), int(size[2])


@command
@click.argument("tasks", nargs=-1, metavar="[TASK|FAMILY]...")
@click.option("--agent", "commands", multiple=True, required=True, help="An agent's command.")
@click.option("--name", "names", multiple=True, help="Its name; one for each --agent, in order.")
@click.option("--out", "folder", required=True, metavar="DIR", help="Where runs are kept.")
@click.option("-k", "repeats", type=_COUNT, default=3, help="Runs of each instance (3).")
@click.option("--seeds", "count", type=_COUNT, default=1, help="Secret seeds for each task (1).")
@click.option("--seed", "known", type=_SEED, multiple=True, help="A seed.")
@click.option("--machine", "addresses", multiple=True, help="desktop, or another machine.")
@click.option("--os", type=click.Choice(["linux", "macos", "windows"]), help="As for setup.")
@click.option("--home", metavar="PATH", help="As for setup.")
@click.option("-j", "--jobs", type=_COUNT, default=1, help="Desktops or folders at once (1).")
@click.option("--restore", metavar="COMMAND", help="Restores a machine before each attempt.")
@click.option("--time-limit", type=_SECONDS, default=900, help="Seconds for the agent (900).")
@click.option("--max-steps", type=_COUNT, help="Actions for the agent, on a desktop.")
@click.option("--screen", default="1280x800", metavar="WxH", callback=_size, help="A desktop's.")
@click.option("--watch", "is_watched", is_flag=True, help="Show the desktops in a browser.")
@click.option("--share", "shared", multiple=True, metavar="PATH", help="Let the agent use it too.")
@click.option("--unconfined", is_flag=True, help="Run the agent where it can reach the answers.")
@click.option("--patience", type=_SECONDS, default=300, help="Seconds to wait out a reboot (300).")
@click.option("--strace", is_flag=True, help="Record the agent's processes for the audit.")
@click.option("--track", type=click.Choice(["gui", "open"]), default="gui", help="As for grade.")
@click.option("--policy", default="gated", metavar="P", help="As for grade.")
@pairs("--set", "parameters", "Give a parameter to the tasks that take it.")
@pairs("--label", "labels", "Label every run.")
@click.option("--force", is_flag=True, help="As for setup.")
@as_json
def run_command(
    out: Output,
    tasks: tuple[str, ...],
    commands: tuple[str, ...],
    names: tuple[str, ...],
    folder: str,
    count: int,
    known: tuple[int, ...],
    addresses: tuple[str, ...],
    os: System | None,
    home: str | None,
    is_watched: bool,
    as_json: bool,
    **rest: Any,
) -> Exit:
    """Run agents on tasks, grade them, and report. Run it again to resume.

    With --machine desktop and no task named, it runs every task that is ready.
    """
    from deskcheck_runs.reporting import output
    from deskcheck_runs.running.runner import run

    names = names or tuple(filter(None, [rest["labels"].get("agent")]))
    if names and len(names) != len(commands):
        raise UsageError("give one --name for each --agent, or none")
    if (os or home) and not addresses:
        raise UsageError("--os and --home describe a machine: add --machine")
    agents = [Agent(each, name) for each, name in zip_longest(commands, names, fillvalue="")]
    machines = [MachineSpec(address, os, home) for address in addresses]
    settings = Settings(seeds=known or count, machines=machines, **rest)
    if not (tasks or settings.has("desktop")):
        raise UsageError("name a task or a family, or add --machine desktop to run all that it can")
    if is_watched and not settings.has("desktop"):
        raise UsageError("only a desktop can be watched: add --machine desktop")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # end the agents, and reset
    last: dict[object, Verdict] = {}
    try:
        with ExitStack() as stack:
            if is_watched:
                _announce("watch", stack.enter_context(deskcheck_runs.watch(folder)))
            verdicts = run(tasks, agents, folder, settings, progress=_show_progress)
            for each in stack.enter_context(closing(verdicts)):
                last[each.task, each.seed, *map(each.labels.get, ("agent", "run"))] = each
                if as_json:
                    out.json(each)
    except KeyboardInterrupt:
        click.echo("\nStopped. Give the same command again to resume.", err=True)
        raise
    summary = deskcheck_runs.report([folder])
    page = output.write_run_page(summary, Path(folder))
    if not as_json:
        out.lines([*output.lines(summary, ["family"]), "", safe(f"Every episode is in {page}")])
    return _exit(last.values())


@command
@click.argument("sources", nargs=-1, required=True, metavar="VERDICTS.jsonl|DIR...")
@click.option("--by", multiple=True, help="Group by family, difficulty, task or a label's name.")
@click.option("-k", type=_COUNT, help="For pass@k and pass^k (3).")
@click.option("--against", metavar="OLD", help="Show which of these earlier verdicts changed.")
@click.option("--regrade", is_flag=True, help="Grade a run's episodes again.")
@click.option("--csv", type=_FILE, help="Write one row for each verdict.")
@click.option("--html", type=_FILE, help="Write one page, with plots and the episodes.")
@as_json
def report_command(
    out: Output,
    sources: tuple[str, ...],
    by: tuple[str, ...],
    csv: Path | None,
    html: Path | None,
    as_json: bool,
    **rest: Any,
) -> None:
    """Summarise verdicts, with confidence intervals."""
    from deskcheck_runs.reporting import output

    inputs = {Path(each).resolve() for each in (*sources, rest["against"]) if each}
    if any(path and path.resolve() in inputs for path in (csv, html)):
        raise UsageError("that would write over the verdicts: give the report another name")
    summary = deskcheck_runs.report(sources, **rest)
    if unknown := [each for each in by if each not in summary.traits]:
        traits = ", ".join(sorted(summary.traits))
        raise UsageError(f"no verdict has {unknown[0]!r}: group by one of {traits}")
    if csv is not None:
        output.write_spreadsheet(summary, csv)
    if html is not None:
        output.write_page(summary, html)
    if as_json:
        out.long_json(replace(summary, verdicts=[]), summary.verdicts)
    else:
        out.lines(output.lines(summary, by or _USUAL_GROUPS))


@command
@click.argument("task")
@click.option("--seed", type=_SEED, metavar="N", help="Which instance (a secret one).")
@click.option("--episode", metavar="DIR", help="Keep the game's record in this new folder.")
@pairs("--set", "parameters", "Give a parameter of the task.")
@pairs("--label", "labels", "Label the game, such as agent=NAME.")
@_port
@_browser
@as_json
def play_command(out: Output, task: str, as_json: bool, **rest: Any) -> Exit:
    """Do a task yourself, in a browser, and have it graded."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    verdict = deskcheck_runs.play(task, announce=lambda address: _announce("play", address), **rest)
    if as_json:
        out.json(verdict)
    else:
        out.lines(verdict_lines(verdict))
    return _exit([verdict])


@command
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(True, file_okay=False))
@_port
@_browser
def watch_command(_out: Output, folder: str | None, **rest: Any) -> None:
    """Watch agents in a browser: an episode's desktop, a run's, or all of yours."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with deskcheck_runs.watch(folder, **rest) as address:
        _announce("watch", address)
        threading.Event().wait()


def _announce(verb: str, address: str) -> None:
    click.echo(f"To {verb}, open {address}\nKeep that address to yourself. Ctrl-C stops.", err=True)


def _exit(verdicts: Iterable[Verdict]) -> Exit:
    statuses = {verdict.status for verdict in verdicts}
    if "error" in statuses:
        return Exit.GRADER
    return Exit.OK if statuses == {"passed"} else Exit.NOT_PASSED


def _show_progress(done: int, total: int) -> None:
    filled = _BAR_WIDTH * done // total
    bar = f"[{'#' * filled}{'-' * (_BAR_WIDTH - filled)}] {done}/{total} runs"
    redrawn = sys.stderr.isatty()
    click.echo(f"\r{bar}" if redrawn else bar, err=True, nl=done == total or not redrawn)
