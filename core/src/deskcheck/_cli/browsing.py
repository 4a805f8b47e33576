"""The commands that only look."""

from __future__ import annotations

import signal
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import click
from msgspec.structs import asdict

from deskcheck import (
    Checkup,
    MachineSpec,
    Probed,
    UsageError,
    doctor,
    picture,
    plugins,
    probe,
    show,
    tasks,
    view,
)
from deskcheck._cli import options
from deskcheck._cli.options import Exit, Report, command, reporting
from deskcheck._cli.output import Output, safe
from deskcheck._cli.render import briefing_lines, mark, table, wrapped
from deskcheck._operations.doctor import Lack
from deskcheck._operations.probe import PROBE_FILE
from deskcheck._operations.view import episode_at
from deskcheck._plugins.backends import backend
from deskcheck._tasks.task import Platform


@reporting
@click.option("--family", "families", multiple=True, metavar="F", help="Only this family.")
@click.option(
    "--platform",
    "platforms",
    multiple=True,
    type=click.Choice(get_args(Platform), case_sensitive=False),
    help="Only tasks that run there.",
)
@click.option(
    "--difficulty", "difficulties", multiple=True, type=click.IntRange(1, 5), help="Only this hard."
)
@click.option("--label", "labels", multiple=True, metavar="L", help="Only tasks with this label.")
def tasks_command(report: Report, **filters: Any) -> None:
    """List the installed tasks."""
    if found := tasks(**filters):
        rows = [(t.id, t.difficulty, ",".join(t.platforms), t.footing, t.title) for t in found]
        report(found, table([("TASK", "LEVEL", "PLATFORMS", "FOOTING", "TITLE"), *rows]))
    elif any(filters.values()):
        report([], ["No task matches."])
    else:
        report([], ["No task is installed: install a family, such as deskcheck-writer."])


@reporting
@click.argument("task")
@options.seed
@options.system
@options.parameters
def show_command(report: Report, **given: Any) -> None:
    """Show a task's instruction and criteria, but not its answer."""
    briefing = show(**given)
    report([briefing], briefing_lines(briefing))


@command
@click.argument("file")
@click.argument("pointer", default="")
@click.option("--raw", is_flag=True, help="Show the structure as it is stored.")
@click.option("--as", "kind", metavar="VIEW", help="Read it as this format.")
@click.option(
    "--picture",
    "png",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw it into this PNG file instead.",
)
@click.option("--beside", metavar="EPISODE", help="Show a second episode next to the first.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write an episode's page here, and do not open it.",
)
@options.as_json
def view_command(
    out: Output,
    file: str,
    png: Path | None,
    beside: str | None,
    html: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Step through an episode in a browser, or show a file as its reader sees it.

    A JSON Pointer picks a part of either.
    """
    if beside or html or (episode_at(file) and not (as_json or png or any(given.values()))):
        page = _page_of([file, *filter(None, [beside])], html)
        if as_json:
            out.json({"page": str(page)})
        else:
            out.lines([safe(f"The page is {page}")])
        return
    if png is None:
        out.json(view(file, **given), indent=-1 if as_json else 2)
        return
    if png.resolve() == Path(file).resolve():
        raise UsageError("the picture would replace the file itself: give it another name")
    drawn = picture(file, kind=given["kind"])
    try:
        png.write_bytes(drawn)
    except OSError as error:
        raise UsageError(f"cannot write {png}: {error.strerror}") from error


@reporting
@click.argument("names", nargs=-1, metavar="[TASK|FAMILY]...")
@click.option("--machine", default="local", metavar="M", help="The machine; by default, this one.")
@options.of_machine
@click.option(
    "--probe",
    "is_probe",
    is_flag=True,
    help="Set each task up, open its apps, collect, grade and reset. This changes the machine.",
)
@click.option("--out", "file", metavar="FILE", help=f"Where --probe writes ({PROBE_FILE}).")
@options.pairs("--set", "parameters", "With --probe, give a parameter to the tasks that take it.")
def doctor_command(
    report: Report,
    names: tuple[str, ...],
    is_probe: bool,
    file: str | None,
    parameters: dict[str, str],
    **given: Any,
) -> Exit:
    """Say which tasks a machine can run, and what the rest are missing."""
    machine = options.machine_spec(given)
    if is_probe:
        return _probe(report, names, machine, file or PROBE_FILE, parameters)
    if file or parameters:
        raise UsageError("--out and --set are for a probe: add --probe, or leave them out")
    checkup = doctor(names, machine=machine)
    shared = {"advice": checkup.advice, "install": checkup.install}
    report((asdict(each) | shared for each in checkup.tasks), _checkup_lines(checkup))
    blocked = any(diagnosis.status == "blocked" for diagnosis in checkup.tasks)
    return Exit.NOT_PASSED if names and blocked else Exit.OK


@reporting
def plugins_command(report: Report) -> None:
    """List the installed plugins, and any that were set aside."""
    found = plugins()
    rows = [
        (each.name, each.version or "set aside", each.tasks, " ".join(each.hooks)) for each in found
    ]
    report(found, table([("PLUGIN", "VERSION", "TASKS", "HOOKS"), *rows]))


def _page_of(folders: Sequence[str], html: Path | None) -> Path:
    for folder in folders:
        if episode_at(folder) is None:
            raise UsageError(f"{folder} is not an episode: --beside and --html are for episodes")
    if (show_episodes := backend("viewer")) is None:
        raise UsageError("the page needs its plugin: install deskcheck-runs, or add --json")
    return Path(show_episodes([*map(episode_at, folders)], html))


def _probe(
    report: Report, names: Sequence[str], machine: MachineSpec, out: str, parameters: dict[str, str]
) -> Exit:
    def tell(each: Probed) -> None:
        is_told = names or each.step != "needs"  # most tasks are for another system
        report([each], [f"{mark(each.status, 7)}  {safe(_probed(each))}"] if is_told else [])

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # which resets too
    try:
        found = probe(names, machine=machine, out=out, parameters=parameters, progress=tell)
    finally:
        signal.signal(signal.SIGTERM, before)
    counts = Counter(each.status for each in found.tasks)
    tally = f"{counts['ok']} ok, {counts['failed']} failed, {counts['skipped']} skipped."
    report([], ["", tally, safe(f"{out} holds nothing personal: attach it to a bug report.")])
    return Exit.OK if counts["ok"] and not counts["failed"] else Exit.NOT_PASSED


def _probed(result: Probed) -> str:
    if result.step == "needs":
        return f"{result.task}  needs {'; '.join(result.missing)}"
    if result.step == "parameters":
        return f"{result.task}  needs {' '.join(f'--set {name}=VALUE' for name in result.missing)}"
    if result.step is not None:
        return f"{result.task}  at {result.step}"
    gaps = dict.fromkeys(each.name for each in result.collectors if each.cause)
    return f"{result.task}  could not read {', '.join(gaps)}" if gaps else result.task


def _checkup_lines(checkup: Checkup) -> Iterator[str]:
    """List each task, then each fix once, however many tasks wait for it."""
    fixes: dict[Lack, None] = {}
    for each in checkup.tasks:
        lacks = each.missing or each.unconfirmed
        wanted = f"  needs {'; '.join(lack.what for lack in lacks)}" if lacks else ""
        yield f"{mark(each.status, 11)}  {safe(each.task + wanted)}"
        fixes |= dict.fromkeys((*each.missing, *each.unconfirmed))
    for heading, lacks in (("To mend or confirm:", tuple(fixes)), ("Advised:", checkup.advice)):
        yield from ("", heading) if lacks else ()
        for lack in lacks:
            first, *rest = f"{lack.what}: {lack.fix}".split("\n")
            yield from wrapped(first, "  - ")
            yield from (safe(f"      {line}") for line in rest)  # commands, to be copied whole
    if checkup.install:
        yield from ("", "On Debian or Ubuntu, this installs what is missing:")
        yield safe(f"  {checkup.install}")
    ready = sum(each.status == "ready" for each in checkup.tasks)
    yield from ("", f"{ready} of {len(checkup.tasks)} tasks are ready.")
