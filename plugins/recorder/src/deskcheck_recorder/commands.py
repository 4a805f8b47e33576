"""The command `record`."""

from __future__ import annotations

import shlex
import signal
import sys
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory
from typing import IO, Any, get_args

import click
from msgspec.structs import replace

import deskcheck
from deskcheck import UsageError
from deskcheck.cli import Exit, Output, command, proof_lines, safe, wrapped
from deskcheck.reading import decode_text
from deskcheck_file_checks.learning import Difference
from deskcheck_recorder.beginning import begin
from deskcheck_recorder.folder import Kind, Take, TaskFolder
from deskcheck_recorder.learning import learn

_WAYS = ("actions", "is_open", "done", "discard", "port", "browser")
_MOST_SHOWN = 30


@command
@click.argument("folder")
@click.argument("app", nargs=-1, metavar="[-- COMMAND...]")
@click.option("--instruction", metavar="TEXT", help="To begin a task: what the agent is told.")
@click.option("--start", metavar="PATH", help="With that: its starting file, or a folder of them.")
@click.option("--window", default="", metavar="TEXT", help="With that: the title to wait for.")
@click.option("--watch", multiple=True, metavar="PATH", help="With that: a hidden file to check.")
@click.option("--idle", metavar="NAME", help="Take a run that only saves.")
@click.option("--right", metavar="NAME", help="Take a right run.")
@click.option("--wrong", metavar="NAME", help="Take a wrong run.")
@click.option("--actions", type=click.File("rb"), help="Do the run by this JSON list of actions.")
@click.option("--open", "is_open", is_flag=True, help="Leave the run open, for `deskcheck act`.")
@click.option("--done", is_flag=True, help="Keep the run that was left open.")
@click.option("--discard", is_flag=True, help="Drop the run that was left open.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The page's, on loopback.")
@click.option("--browser/--no-browser", default=True, help="Open the page, or do not.")
def record_command(out: Output, folder: str, app: tuple[str, ...], **given: Any) -> Exit:
    """Make a task by doing it in the real app.

    With no run named, it takes those that the task still needs. Then it learns the checks anew.
    """
    if sys.platform != "linux":
        raise UsageError("desktops run only on Linux: there, or write a task file with `diff`")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    task = TaskFolder(folder)
    named = [Take(kind, given[kind]) for kind in get_args(Kind) if given[kind] is not None]
    ways = [name for name in ("actions", "is_open", "done", "discard") if given[name]]
    if len(named) > 1 or len(ways) > 1:
        raise UsageError("take one run at a time, in one way: leave the others out")
    first = {name: given[name] for name in ("instruction", "start", "window", "watch")}
    if app or any(first.values()):
        if not (app and given["instruction"]):
            raise UsageError("to begin a task, give --instruction, and the app's command after --")
        begin(folder, app, **first)
    task.template()
    if not _take(out, task, named, **{name: given[name] for name in _WAYS}):
        return Exit.OK
    return _report(out, task, learn(folder))


def _take(
    out: Output,
    task: TaskFolder,
    named: list[Take],
    *,
    actions: IO[bytes] | None,
    is_open: bool,
    done: bool,
    discard: bool,
    **page: Any,
) -> bool:
    """Take the runs, and return whether to go on and learn from them."""
    from deskcheck_recorder import taking

    if done or discard:
        take = taking.close_run(task, keep=done)
        out.lines([f"Recorded {take}." if done else "The run is dropped."])
        return done
    takes = named or task.owed()
    if (actions or is_open) and not takes:
        raise UsageError("say what this run is: --right NAME, --wrong NAME or --idle NAME")
    if is_open:
        episode = shlex.quote(str(taking.open_run(task, takes[0])))
        steps = [f"act --episode {episode} JSON --out screen.png", f"record {_quoted(task)} --done"]
        out.lines([f"{taking.brief(task, takes[0])}. Send actions, and then end the run:"])
        out.lines(safe(f"  deskcheck {step}") for step in steps)
        return False
    for take in takes[:1] if actions else takes:
        if actions:
            taking.by_actions(task, take, decode_text(actions.read()))
        else:
            taking.by_hand(
                task, take, announce=partial(_announce, taking.brief(task, take)), **page
            )
        out.lines([f"Recorded {take}."])
    return True


def _report(out: Output, task: TaskFolder, found: Difference) -> Exit:
    """Say what was learnt. Once no run is owed, prove the task."""
    if owed := task.owed():
        take = owed[0]
        out.lines([safe(f"Next: deskcheck record {_quoted(task)} --{take.kind} {take.name}")])
        return Exit.OK
    if not found.checks and len(task.template().first.checks) == 1:
        raise UsageError(
            " ".join(["the right runs share no change that the idle run lacks.", *found.remarks()])
            + " Did each save? An app may write its settings only as it quits. To take a run "
            "again, delete its folder"
        )
    out.lines(_learnt_lines(found))
    with TemporaryDirectory(prefix="deskcheck-") as episodes:
        results = list(deskcheck.prove([str(task.file)], keep=episodes))
        for wrong in (each for each in results if each.kind == "wrong" and each.ok):
            out.lines(wrapped(_why(str(wrong.episode)), f"The wrong run {wrong.name} fails: "))
    out.lines(["", *proof_lines([replace(each, episode=None) for each in results])])
    if any(each.ok is False for each in results):
        return Exit.NOT_PASSED
    out.lines([safe(f"Next: deskcheck prove {_quoted(task)} --live")])
    return Exit.OK


def _learnt_lines(found: Difference) -> Iterator[str]:
    free = [
        f"{each.file}, {place}".removesuffix(", ")
        for each in found.ignores
        for place in (*each.pointers, *(f"the order of {p}" for p in each.order)) or [""]
    ]
    for heading, lines in (("Checked:", found.said), ("Left free:", free)):
        yield from [heading] * bool(lines)
        for line in lines[:_MOST_SHOWN]:
            yield from wrapped(line.lstrip(), " " * (2 + len(line) - len(line.lstrip())))
        yield from [f"  and {len(lines) - _MOST_SHOWN} more"] * (len(lines) > _MOST_SHOWN)
    for remark in found.remarks():
        yield from wrapped(remark, "")


def _why(episode: str) -> str:
    verdict = deskcheck.grade(episode)
    reasons = [each.id for each in verdict.criteria if each.earned != 1]
    reasons += [each.observed for each in verdict.vetoes if each.earned != 1]
    return "; ".join(reasons + [each.rule for each in verdict.findings])


def _announce(brief: str, address: str) -> None:
    click.echo(f"{brief}: open {address}\nKeep that address to yourself. Ctrl-C stops.", err=True)


def _quoted(task: TaskFolder) -> str:
    return shlex.quote(str(task.path))
