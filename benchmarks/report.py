"""How the time, memory and page of `deskcheck report --html` grow with verdicts and labels.

The verdicts are made up, with the installed tasks' criteria. Each seed expects other values, and
each lost criterion has found something of its own.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import deskcheck

MOST_GROWTH, MOST_MEGABYTES, MOST_PAGE_MEGABYTES = 12, 300, 5
AGENTS, REPEATS = 4, 3
TASKS = deskcheck.tasks()

Labels = Callable[[int], dict[str, str]]
CASES: dict[str, tuple[int, Callable[[int], tuple[int, Labels]]]] = {
    "verdicts": (10_000, lambda size: (size, lambda _: {})),
    "labels' names": (1_000, lambda size: (10_000, lambda n: {f"label-{n % size}": "yes"})),
    "a label's values": (1_000, lambda size: (10_000, lambda n: {"trial": str(n % size)})),
    "agents": (100, lambda size: (10_000, lambda n: {"agent": f"agent-{n % size}"})),
}


def verdicts(count: int, labels: Labels) -> Iterator[dict[str, object]]:
    """Yield verdicts as a run of several agents would store them."""
    dice = random.Random(0)
    for number in range(count):
        instance, agent, run = number // (AGENTS * REPEATS), number % AGENTS, number % REPEATS
        task, seed = TASKS[instance % len(TASKS)], 10**14 + instance
        criteria = []
        for each in (*task.criteria, *task.vetoes):
            is_lost = each.kind == "goal" and dice.random() < 0.3
            expected = f"{each.description}: {seed}" if each.kind == "goal" else each.description
            observed = f"{expected[:50]}, but for {dice.random()}" if is_lost else expected
            texts = {"expected": expected, "observed": observed, "where": f"~/{task.id}"}
            worth = {"id": each.id, "kind": each.kind, "weight": each.weight}
            criteria.append(worth | {"earned": float(not is_lost)} | texts)
        score = sum(each["weight"] * each["earned"] for each in criteria) / 100
        yield {
            "task": task.id,
            "seed": seed,
            "episode": f"runs/agent-{agent}/{task.id}/{seed}-{run}/1/episode",
            "labels": {"agent": f"agent-{agent}", "run": str(run), "attempt": "1"} | labels(number),
            "status": {0: "failed", 1: "passed"}.get(score, "partial"),
            "score": score,
            "steps": dice.randrange(99),
            "duration": dice.random() * 600,
            "criteria": criteria,
            "evidence": f"{dice.getrandbits(256):064x}",
        }


def measure(count: int, labels: Labels) -> tuple[float, float, float]:
    """Return the command's seconds, its peak megabytes, and the page's."""
    with TemporaryDirectory() as scratch:
        source, page = Path(scratch, "verdicts.jsonl"), Path(scratch, "page.html")
        with source.open("w") as file:
            file.writelines(f"{json.dumps(each)}\n" for each in verdicts(count, labels))
        command = [sys.executable, "-m", "deskcheck", "report", source, "--html", page]
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            usage = os.wait4(process.pid, 0)[2]
        return time.perf_counter() - began, usage.ru_maxrss / 1024, page.stat().st_size / 1e6


def main() -> None:
    """Measure each case at one size and at ten times that, and exit with 1 if an aim is missed."""
    misses = 0
    for name, (size, case) in CASES.items():
        (small, *_), (large, memory, page) = measure(*case(size)), measure(*case(size * 10))
        print(
            f"{size:,} to {size * 10:,} {name}: {small:.1f} to {large:.1f} s, "
            f"{large / small:.1f} times; {memory:.0f} MB, page {page:.1f} MB",
            flush=True,
        )
        misses += large > MOST_GROWTH * small or memory > MOST_MEGABYTES
        misses += page > MOST_PAGE_MEGABYTES
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
