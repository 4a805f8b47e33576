"""The commands that take an episode through its life."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import click

from deskcheck import UsageError, Verdict, collect, collect_and_grade, grade_all, reset, setup
from deskcheck._cli import options
from deskcheck._cli.options import Exit, Report, reporting
from deskcheck._cli.output import safe
from deskcheck._cli.render import verdict_lines
from deskcheck._errors import log
from deskcheck._grading.case import TRACKS
from deskcheck._machines.base import DESKTOP

_MOVED = "Where the machine is now, if it has moved since setup."
_MOST_NAMED = 10


@reporting
@click.argument("task")
@click.option("--machine", required=True, metavar="M", help="desktop, local, a folder, kind://...")
@click.option("--episode", required=True, metavar="DIR", help="A new folder for the run's record.")
@options.seed
@options.of_machine
@options.parameters
@options.pairs("--label", "labels", "Label the run, such as agent=NAME.")
@click.option("--force", is_flag=True, help="Replace what is in the way; reset puts it back.")
@click.option("--open", "open_apps", is_flag=True, help="Start the task's apps.")
@click.option("--unconfined", is_flag=True, help="Go on though the agent can read the episode.")
def setup_command(report: Report, **given: Any) -> None:
    """Put a task's starting state on a machine, and record it."""
    machine = options.machine_spec(given)
    prepared, episode = setup(machine=machine, **given), shlex.quote(given["episode"])
    files = prepared.files
    placed = ", ".join(files) if len(files) <= 5 else f"{len(files)} files, from {files[0]}"
    lines = [f"Set up {prepared.task}, seed {prepared.seed}."]
    lines += [f"Placed {placed}"] if files else []
    lines += [
        f"Opened {each.app}" if each.opened else f"Open {each.app}: {' '.join(each.command)}"
        for each in prepared.launch
    ]
    steps = [f"Afterwards: deskcheck grade {episode} --machine {shlex.quote(machine.address)}"]
    if machine.address == DESKTOP:
        acting = f"deskcheck act --episode {episode} JSON --out screen.png"
        steps = [f"To act: {acting}", *steps, f"To end it: deskcheck reset {episode}"]
    report([prepared], map(safe, [*lines, "", prepared.instruction, "", *steps]))


@reporting
@click.argument("episode")
@click.option("--before", is_flag=True, help="Record the start again, not the end.")
@click.option("--machine", default="", metavar="M", help=_MOVED)
@options.collecting
@click.option("--record", metavar="DIR", help="Save the run here too, to replay as a proof.")
def collect_command(report: Report, episode: str, **given: Any) -> None:
    """Record the state that the agent left."""
    machine = options.machine_spec(given)
    collected = collect(episode, machine=machine, **given)
    for name, reason in collected.gaps.items():
        log.warning("%s was not collected: %s", name, reason)
    state = "start" if collected.phase == "before" else "end state"
    report([collected], [safe(f"Recorded the {state} in {episode}.")])


@reporting
@click.argument("episodes", nargs=-1, required=True)
@click.option("--machine", metavar="M", help="Collect from this machine first.")
@options.collecting
@click.option(
    "--track", type=click.Choice(TRACKS), default="gui", help="open waives rules on the route."
)
@click.option("--policy", default="gated", metavar="P", help="gated (default), catalog or strict.")
@click.option("--require-audit", is_flag=True, help="Give an error without a full process log.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1), default=1, metavar="N", help="Processes to grade in."
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this cluster, such as Dask's.")
def grade_command(
    report: Report, episodes: tuple[str, ...], jobs: int, scheduler: str | None, **given: Any
) -> Exit:
    """Grade episodes, or all those under a folder."""
    grading = {name: given.pop(name) for name in ("track", "policy", "require_audit")}
    verdicts: Iterable[Verdict]
    if given["machine"] is None:
        if stray := [name for name, value in given.items() if value not in {None, False}]:
            raise UsageError(f"--{stray[0]} is for collecting: add --machine, or leave it out")
        verdicts = grade_all(episodes, jobs=jobs, scheduler=scheduler, **grading)
    elif scheduler is not None:
        raise UsageError("a cluster only grades: collect first, then leave out --machine")
    elif len(episodes) > 1:
        raise UsageError("a machine holds the end of one run: give one episode with --machine")
    else:
        machine = options.machine_spec(given)
        verdicts = [collect_and_grade(episodes[0], machine=machine, **given, **grading)]
    counts: Counter[str] = Counter()
    for verdict in verdicts:
        gap = [""] if counts else []
        source = click.style(f"  episode {safe(verdict.episode)}", dim=True)
        report([verdict], chain(gap, verdict_lines(verdict), [source]))
        counts[verdict.status] += 1
    if counts.total() > 1:
        tallies = ", ".join(f"{count} {status}" for status, count in counts.most_common())
        report([], ["", f"{counts.total()} episodes: {tallies}"])
    if counts["error"]:
        return Exit.GRADER
    return Exit.OK if counts["passed"] == counts.total() else Exit.NOT_PASSED


@reporting
@click.argument("episode")
@click.option("--machine", default="", metavar="M", help=_MOVED)
def reset_command(report: Report, episode: str, machine: str) -> None:
    """Put back what setup changed."""
    done = reset(episode, machine=machine)
    lines = [f"Put back {path}" for path in done.restored]
    named, rest = done.set_aside[:_MOST_NAMED], done.set_aside[_MOST_NAMED:]
    lines += [f"Kept a copy of a file that was in the way: {copy}" for copy in named]
    lines += [f"Kept {len(rest):,} more in {Path(episode, 'set-aside')}"] if rest else []
    report([done], map(safe, lines or ["The episode is reset: nothing of its setup is left."]))
