"""Mutation testing of what decides a verdict: `python tools/mutate.py writer`.

The mutants are mutmut's. Its own runner would build each proof's end state again for each of
them, which takes days, so this one builds them once and only regrades. It needs `fork`.
"""

import os
import shutil
from collections import Counter
from pathlib import Path

import click
import pytest

import deskcheck
from mutation.checks import Check, Runner, proof_checks, test_check
from mutation.mutants import mutants_of

ROOT = Path(__file__).resolve().parent.parent
HARMLESS = ROOT / "tools" / "mutation" / "harmless"
NOT_CRITERIA = {"readers", "proofs", "fixtures"}
SCORING = ("_grading/*.py", "_tasks/outcome.py", "_plugins/family.py")


def sources(package: str) -> tuple[Path, list[Path]]:
    """Return a package's folder, and the files in it that may hold criteria or scoring."""
    if package == "core":
        folder = ROOT / "core/src/deskcheck"
        return folder, sorted(path for pattern in SCORING for path in folder.glob(pattern))
    folder = ROOT / "plugins" / package / "src" / f"deskcheck_{package}"
    found = sorted(folder.rglob("*.py"))
    return folder, [path for path in found if not NOT_CRITERIA & {*path.relative_to(folder).parts}]


def listed(*paths: Path) -> set[str]:
    """Return the lines of some files, less the comments."""
    lines = (line for path in paths if path.exists() for line in path.read_text().splitlines())
    return {line for line in lines if line and not line.startswith("#")}


class Campaign:
    """A pytest plugin that tries the collected tests on each mutant, instead of running them."""

    def __init__(self, package: str, tasks: list[str], only: tuple[str, ...], kept: Path) -> None:
        self._folder, files = sources(package)
        self._files = [path for path in files if not only or any(s in str(path) for s in only)]
        self._is_core = package == "core"
        self._tasks = tasks
        self._kept = kept
        self._harmless = listed(*HARMLESS.glob(f"{package}*.txt"))
        self.counts: Counter[str] = Counter()

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Print each mutant that no check notices, and that is not listed as harmless."""
        checks: list[Check] = [*proof_checks(self._tasks, self._kept)]
        runner = Runner(
            [*checks, *map(test_check, session.items)], self._files, whole=self._is_core
        )
        record = self._kept / "killed.txt"
        killed = listed(record)
        with record.open("a", buffering=1) as log:
            for path in self._files:
                for mutant in filter(runner.judges, mutants_of(path, self._folder)):
                    if mutant.key in self._harmless:
                        self.counts["listed as harmless"] += 1
                    elif mutant.key in killed:
                        self.counts["killed"] += 1
                    elif runner.kills(mutant):
                        self.counts["killed"] += 1
                        print(mutant.key, file=log)
                    else:
                        self.counts["survived"] += 1
                        unreached = "" if runner.reaching(mutant) else ", which nothing reaches"
                        print(f"# line {mutant.lines[0]}{unreached}\n{mutant.key}", flush=True)
        return True


@click.command(help=__doc__)
@click.argument("package")
@click.option("--only", multiple=True, help="Mutate only the files whose path holds this.")
@click.option("--task", "tasks", multiple=True, help="Use these tasks' proofs, not the family's.")
@click.option("--tests", multiple=True, help="Use these tests, not all the package's.")
@click.option("--kept", type=Path, help="Where episodes and kills are kept for the next run.")
@click.option("--fresh", is_flag=True, help="Forget those, as is needed when a proof has changed.")
def main(
    package: str,
    only: tuple[str, ...],
    tasks: tuple[str, ...],
    tests: tuple[str, ...],
    kept: Path | None,
    fresh: bool,
) -> None:
    """Exit with 1 if a mutant survives."""
    kept = kept or ROOT / "build" / "mutation" / package
    if fresh:
        shutil.rmtree(kept / "episodes", ignore_errors=True)
        (kept / "killed.txt").unlink(missing_ok=True)
    kept.mkdir(parents=True, exist_ok=True)
    own = [task.id for task in deskcheck.tasks() if task.family == package]
    campaign = Campaign(package, list(tasks) or own, only, kept)
    tests = tests or (os.fspath(sources(package)[0].parent.parent / "tests"),)
    quick = ["-m", "not live", "-k", "not test_proofs_hold_and_regrade_alike"]
    if pytest.main([*tests, *quick, "-qqs", "--assert=plain"], [campaign]):
        raise SystemExit(2)
    print("#", ", ".join(f"{count} {fate}" for fate, count in sorted(campaign.counts.items())))
    raise SystemExit(bool(campaign.counts["survived"]))


if __name__ == "__main__":
    main()
