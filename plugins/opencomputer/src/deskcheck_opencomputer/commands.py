"""The command `opencomputer`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

import click
import msgspec

import deskcheck
from deskcheck import Registry, UsageError
from deskcheck.cli import Output, as_json, command, safe, table
from deskcheck.writing import write_whole
from deskcheck_opencomputer import offer
from deskcheck_opencomputer.checkout import Source, sources
from deskcheck_opencomputer.offer import Idle
from deskcheck_opencomputer.survey import idle_run
from deskcheck_opencomputer.tasks import FAMILY


@command
@click.argument("names", nargs=-1, metavar="[APP|TASK]...")
@click.option(
    "--survey",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="First run an idle agent on each, keeping the episodes and survey.jsonl here.",
)
@click.option("-j", "--jobs", type=click.IntRange(1), default=1, help="Tasks to survey at once.")
@as_json
def opencomputer_command(
    out: Output, names: Sequence[str], folder: Path | None, jobs: int, as_json: bool
) -> None:
    """List OpenComputer's tasks, with the reason for each that is not offered."""
    chosen = _chosen(names)
    survey = offer.findings() if folder is None else _survey(chosen, folder, jobs)
    reasons = {each.spec.id: offer.reason(each, survey) for each in chosen}
    if as_json:
        for spec in (each.spec for each in chosen):
            out.json({"task": f"{FAMILY}/{spec.id}", "app": spec.app, "reason": reasons[spec.id]})
        return
    rows = [(name, safe(why or "offered")) for name, why in reasons.items()]
    out.lines(table([("TASK", "STATUS"), *rows]))
    out.lines([f"\n{[*reasons.values()].count(None)} of {len(reasons)} tasks are offered."])
    if tried := [each for each in (survey or {}).values() if each.task in reasons]:
        out.lines(_figures(tried))
    if folder is not None:
        out.lines([f"To go by this survey, set {offer.SURVEY}={folder.absolute()}/survey.jsonl"])


def _chosen(names: Sequence[str]) -> list[Source]:
    found, wanted = sources(), {name.removeprefix(f"{FAMILY}/") for name in names}
    if unknown := wanted - {name for each in found for name in (each.spec.app, each.spec.id)}:
        apps = ", ".join(sorted({each.spec.app for each in found}))
        raise UsageError(f"the checkout has no app or task {min(unknown)!r}: its apps are {apps}")
    return [each for each in found if not wanted or wanted & {each.spec.app, each.spec.id}]


def _survey(chosen: Sequence[Source], folder: Path, jobs: int) -> dict[str, Idle]:
    os.environ[offer.SURVEY] = offer.UNSURVEYED  # for the workers that grade, too
    registry = Registry()
    if not (fit := [each for each in chosen if each.obstacle is None]):
        raise UsageError("none of these tasks can be run: leave out --survey to see why")
    names = [f"{FAMILY}/{each.spec.id}" for each in fit]
    deskcheck.fit(names, machine="desktop", registry=registry).require_ready()
    found, pool = {}, ThreadPoolExecutor(jobs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for idle in pool.map(lambda each: idle_run(each, folder, registry), fit):
            found[idle.task] = idle
            click.echo(
                f"{len(found)}/{len(fit)} {idle.task}: {safe(idle.reason or 'ok')}", err=True
            )
        write_whole(folder / "survey.jsonl", msgspec.json.Encoder().encode_lines(found.values()))
    except OSError as error:
        raise UsageError(f"cannot write in {folder} ({error.strerror}): choose another") from error
    finally:
        pool.shutdown(cancel_futures=True)
    return found


def _figures(tried: Sequence[Idle]) -> Iterator[str]:
    yield f"An idle agent was run on {len(tried)}."
    for whose, scores in (
        ("their scoring", [each.theirs for each in tried if each.theirs is not None]),
        ("ours", [each.ours for each in tried if each.ours is not None]),
    ):
        if scores:
            paid = f"{sum(map(bool, scores))} of the {len(scores)} that have a score pay it"
            yield f"Under {whose}, {paid}, and its mean is {fmean(scores):.3f}."
