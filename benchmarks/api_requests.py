"""Count the requests that each Notion and OneNote task needs, beside the services' limits.

Each task is set up against the stand-in servers, solved by its first proof, graded and reset.
The solver's own requests are left out. The stand-ins enforce the real limits on a clock that
skips ahead, so the waits are those that a real service would impose, without its latency.

    python benchmarks/api_requests.py [--seed N]
"""

from __future__ import annotations

import argparse
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

import deskcheck
from deskcheck_kit.web.server import StandIn
from deskcheck_notion.stand_in import NotionStandIn
from deskcheck_onenote.stand_in import GraphStandIn

STEPS = ("setup", "grade", "reset")
HOUR = 3600


class Meter:
    """Splits the requests that some servers get, and the time that passes, into steps."""

    def __init__(self, *servers: StandIn[Any]) -> None:
        self.servers = servers
        self.requests: dict[str, dict[str, int]] = {each.service.name: {} for each in servers}
        self.seconds: dict[str, float] = {}
        self._since = servers[0].clock.now()

    def end(self, step: str) -> None:
        """Close a step, and let the limits recover before the next."""
        clock = self.servers[0].clock
        self.seconds[step] = clock.now() - self._since
        for server in self.servers:
            self.requests[server.service.name][step] = len(server.requests)
            server.requests.clear()
        clock.sleep(HOUR)
        self._since = clock.now()


class Solver:
    """As much of a proof's scene as these solutions use, taken from an episode."""

    def __init__(self, values: type[Any], machine: Path, episode: Path) -> None:
        self._manifest = msgspec.json.decode((episode / "manifest.json").read_bytes())
        self._home = machine / "home"
        self.values = msgspec.convert(self._manifest["values"], values)

    def recall(self, name: str, kind: type[Any]) -> Any:
        """Return what setup noted."""
        return msgspec.convert(self._manifest["memo"][name], kind)

    def read(self, path: str) -> bytes:
        """Return a file that the agent was given."""
        return (self._home / path.removeprefix("~/")).read_bytes()


def measure(task_id: str, seed: int) -> Meter:
    """Take one task from setup to reset."""
    family, _, slug = task_id.partition("/")
    module = slug.replace("-", "_")
    task = import_module(f"deskcheck_{family}.tasks.{module}").task
    proofs = import_module(f"deskcheck_{family}.proofs.{module}").proofs
    with (
        TemporaryDirectory() as scratch,
        GraphStandIn.in_use() as graph,
        NotionStandIn.in_use(graph.clock) as notion,
    ):
        meter, machine, episode = (
            Meter(notion, graph),
            Path(scratch, "machine"),
            Path(scratch, "episode"),
        )
        deskcheck.setup(task_id, str(machine), episode, seed=seed)
        meter.end("setup")
        proofs.proofs[0].act(Solver(task.values, machine, episode))
        meter.end("solve")
        if (verdict := deskcheck.collect_and_grade(episode)).score != 1:
            raise SystemExit(f"{task_id} was not solved: {verdict}")
        meter.end("grade")
        deskcheck.reset(episode)
        meter.end("reset")
    return meter


def main() -> None:
    """Print a Markdown table. The waits are those of setup and of grading."""
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    rows = [
        "| Task | Service | Setup | Grade | Reset | Total | Of the hourly limit | Waiting |",
        "|---|---|--:|--:|--:|--:|--:|--:|",
    ]
    for task in deskcheck.tasks(families=["notion", "onenote"]):
        meter = measure(task.id, seed)
        for server in meter.servers:
            counts = [meter.requests[server.service.name][step] for step in STEPS]
            hourly = min(limit.requests * HOUR / limit.seconds for limit in server.service.rates)
            share = f"{sum(counts) / hourly:.0%} of {hourly:,.0f}"
            waits = f"{meter.seconds['setup']:.0f} s, {meter.seconds['grade']:.0f} s"
            cells = (f"`{task.id}`", server.service.name, *counts, sum(counts), share, waits)
            if any(counts):
                rows.append(f"| {' | '.join(map(str, cells))} |")
    sys.stdout.write("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
