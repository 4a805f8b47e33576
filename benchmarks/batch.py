"""How `deskcheck grade DIR` scales with the number of episodes, and of processes.

It measures wall time, so run it on a machine that is otherwise idle. Linux or macOS.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import deskcheck

SMALL, LARGE = 1_000, 10_000


def fill(folder: Path, originals: list[str], count: int) -> Path:
    """Make a folder of so many episodes, by linking to the files of a few."""
    for number in range(count):
        source = originals[number % len(originals)]
        shutil.copytree(source, folder / f"{number // 100}/{number}", copy_function=os.link)
    return folder


def measure(folder: Path, jobs: int) -> tuple[float, float]:
    """Return the seconds that grading takes, and its largest process's megabytes."""
    command = [sys.executable, "-m", "deskcheck", "grade", str(folder), "--json", f"-j{jobs}"]
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 1:  # some of the episodes pass, and some do not
        raise SystemExit(f"grading ended with status {process.returncode}")
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    """Print the figures."""
    with TemporaryDirectory() as scratch:
        kept = deskcheck.prove(["writer"], seeds=5, mutants=0, keep=Path(scratch, "originals"))
        originals = [proof.episode for proof in kept if proof.episode]
        small, large = (fill(Path(scratch, str(n)), originals, n) for n in (SMALL, LARGE))
        few, many, pooled = measure(small, 1), measure(large, 1), measure(large, 2)
    for count, jobs, (seconds, megabytes) in (
        (SMALL, 1, few),
        (LARGE, 1, many),
        (LARGE, 2, pooled),
    ):
        print(f"{count:>6,} episodes, -j {jobs}: {seconds:5.1f} s, {megabytes:.0f} MB")
    print(f"ten times the episodes take {many[0] / few[0]:.1f} times as long (at most 11)")
    print(f"-j 2 is {many[0] / pooled[0]:.2f} times as fast as -j 1 (at least 1.6)")


if __name__ == "__main__":
    main()
