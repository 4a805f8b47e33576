"""How long each playable task takes to reset on a private desktop, and the memory that it needs.

The figures go to `docs/playable.json`, from which `docs/generate.py` writes the task table.
"""

import json
import os
import time
from pathlib import Path

import deskcheck
from deskcheck_runs import Rollout
from desktop import megabytes

FIGURES = Path(__file__).parent.parent / "docs/playable.json"
IDLE_SECONDS = 2


def measure(task: str) -> tuple[float, float]:
    """Return the seconds from nothing to the first screenshot, and the memory once it is idle."""
    began = time.perf_counter()
    with Rollout(task, machine="desktop") as rollout:
        rollout.observe()
        seconds = time.perf_counter() - began
        time.sleep(IDLE_SECONDS)
        return seconds, megabytes()


def main() -> None:
    """Measure each playable task that this computer is ready for, and keep the others' figures."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as after an install
    figures = json.loads(FIGURES.read_bytes()) if FIGURES.exists() else {}
    playable = [task.id for task in deskcheck.tasks() if task.footing == "live"]
    for each in deskcheck.doctor(playable, machine="desktop").tasks:
        if each.status == "ready":
            seconds, size = measure(each.task)
            figures[each.task] = {"seconds": round(seconds, 1), "megabytes": int(round(size, -1))}
            print(f"{each.task}: {seconds:.1f} s, {size:.0f} MB", flush=True)
    rows = (
        f"  {json.dumps(task)}: {json.dumps(figures[task])}" for task in playable if task in figures
    )
    FIGURES.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
