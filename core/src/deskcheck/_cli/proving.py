"""The commands for trying tasks out and for writing new ones."""

from __future__ import annotations

import os
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import click

from deskcheck import ProofResult, demo, new, prove
from deskcheck._cli.options import Exit, Report, command, reporting
from deskcheck._cli.output import Output, safe
from deskcheck._cli.render import mark, verdict_lines, wrapped

_MOST_MUTANTS_SHOWN = 5


@reporting
@click.option("--yes", is_flag=True, help="Install what a desktop lacks without asking.")
def demo_command(report: Report, yes: bool) -> Exit:
    """Have a scripted agent work a real app, and grade it. There is nothing to configure."""

    def agree(install: str) -> bool:
        click.echo(f"A desktop needs packages, which this installs:\n  {install}", err=True)
        return yes or (sys.stdin.isatty() and click.confirm("Run it?", default=True, err=True))

    shown = demo(agree=agree)
    report([], ["The agent is told:", *wrapped(shown[0].instruction, "  ")])
    for label, each in zip(("A right", "A wrong"), shown, strict=True):
        heading = safe(f"{label} end state ({each.done}):")
        report([each.verdict], ["", heading, *verdict_lines(each.verdict, loud=True)])
    return Exit.GRADER if any(each.verdict.error for each in shown) else Exit.OK


@reporting
@click.argument("names", nargs=-1, metavar="[TASK|FAMILY]...")
@click.option("--seeds", type=click.IntRange(1), default=1, metavar="N", help="Try seeds 0 to N-1.")
@click.option("--keep", metavar="DIR", help="Leave the episodes in this folder.")
@click.option("--live", is_flag=True, help="Work the real apps, each on a private desktop.")
@click.option("-j", "--jobs", type=click.IntRange(1), default=1, help="Desktops at once (1).")
@click.option(
    "--mutants", type=click.IntRange(0), default=24, metavar="N", help="Small changes to try (24)."
)
def prove_command(report: Report, **given: Any) -> Exit:
    """Check that tasks pass right end states and fail wrong ones."""
    results: list[ProofResult] = []
    for _, group in groupby(prove(**given), key=lambda each: each.task):
        first = len(results)
        for result in group:
            results.append(result)
            report([result], [])
        report([], proof_lines(results[first:]))
    report([], ["", f"{_held(results)}."])
    return Exit.NOT_PASSED if any(result.ok is False for result in results) else Exit.OK


@command
@click.argument("name")
@click.option("--out", "folder", metavar="DIR", help="Where to write it; by default, ./NAME.")
@click.option("--tasks", metavar="DIR", help="Ship this folder of task files, and no Python.")
def new_command(out: Output, name: str, folder: str | None, tasks: str | None) -> None:
    """Write a new plugin, with your task files or one working task to start from."""
    made = new(name, folder, tasks=tasks)
    place = shlex.quote(os.path.join(os.curdir, made.folder))  # noqa: PTH118 - pip needs the ./
    steps = [f"pip install -e {place}", f"deskcheck prove {made.family}"]
    out.lines([safe(f"Wrote {made.folder}. Next, where deskcheck is installed:")])
    out.lines(safe(f"  {step}") for step in steps)


def proof_lines(results: Sequence[ProofResult]) -> Iterator[str]:
    """Say how one task's proofs went, as `prove` does."""
    status = "failed" if any(result.ok is False for result in results) else "ok"
    yield f"{mark(status, 6)}  {safe(results[0].task)}: {_held(results)}"
    alike = defaultdict(list)
    for each in (each for each in results if not each.ok):
        alike[each.problem].append(each)
    for problem, (first, *rest) in alike.items():
        more = f" (and {len(rest)} more)" if rest else ""
        kept = f" [{first.episode}]" if first.episode else ""
        said = f"{first.kind} '{first.name}', seed {first.seed}, {first.os}{more}: {problem}{kept}"
        yield from wrapped(said, "  not run: " if first.ok is None else "  failed: ")
    uncaught = [each for each in results if each.kind == "mutant" and not _is_caught(each)]
    for each in uncaught[:_MOST_MUTANTS_SHOWN]:
        kept = f" [{each.episode}]" if each.episode else ""
        if each.score == 1:
            yield from wrapped(each.name + kept, "  still passes: ")
        else:
            yield from wrapped(f"{each.name}: {each.problem}{kept}", "  not graded: ")
    if rest := uncaught[_MOST_MUTANTS_SHOWN:]:
        yield f"  and {len(rest)} more, which --json lists"


def _is_caught(mutant: ProofResult) -> bool:
    return mutant.score is not None and mutant.score < 1


def _held(results: Sequence[ProofResult]) -> str:
    proofs = [each.ok is True for each in results if each.kind != "mutant"]
    mutants = [_is_caught(each) for each in results if each.kind == "mutant"]
    caught = f", and {sum(mutants)} of {len(mutants)} mutants are caught" if mutants else ""
    return f"{sum(proofs)} of {len(proofs)} proofs hold{caught}"
