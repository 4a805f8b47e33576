"""Check that episodes which were made on one system grade the same on another.

`crossing.py make FOLDER` leaves episodes there, each with the verdict that it got.
`crossing.py check FOLDER` grades them again, and fails unless every verdict is the same in full.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

import deskcheck
from deskcheck import MachineSpec, Verdict
from deskcheck._plugins.registry import default_registry
from deskcheck._proofs.prove import benches

TASKS = (
    "excel_charts/branded-columns",
    "installers/custom-install",
    "obsidian/merge-duplicates",
    "obsidian/repair-links",
    "obsidian/roadmap-canvas",
    "obsidian/split-notes",
    "obsidian/tag-inbox",
    "onenote/tag-meetings",
    "stickies/symbol-sheet",
    "win_calculator/trip-currency",
)
NAME, LINE = "Café 東京.txt", "5 € → Zoë"
OWN_TASK = {
    "instruction": f"Write {LINE} in ~/{NAME}.",
    "start": {NAME: {"text": "3 €\n"}},
    "checks": [{"kind": "lines_present", "file": NAME, "lines": [LINE]}],
}


def proved(folder: Path) -> Iterator[tuple[bool, Verdict]]:
    """Yield each task's solution and near miss, for Windows if it has them, and if they pass."""
    for task in TASKS:
        proofs = sorted(benches(default_registry(), task, [1]), key=lambda p: p[0].os != "windows")
        for kind in ("solution", "near_miss"):
            bench, proof = next(pair for pair in proofs if pair[1].kind == kind)
            episode = folder / f"{task.replace('/', '-')}-{kind}"
            yield kind == "solution", bench.play(proof.act, proof.track, episode)


def written(folder: Path) -> Iterator[tuple[bool, Verdict]]:
    """Likewise for a task whose file, text, label and message are not ASCII."""
    (task := folder / "task.json").write_text(json.dumps(OWN_TASK))
    for name, line in (("solution", LINE), ("near_miss", LINE.replace("ë", "e"))):
        machine, episode = folder / f"{name}-machine", folder / f"größe-{name}"
        spec = MachineSpec(str(machine), "windows")
        deskcheck.setup(str(task), spec, episode, labels={"agent": "Zoë"})
        (machine / "home" / NAME).write_text(f"{line}\n", "utf-8")
        yield line == LINE, deskcheck.collect_and_grade(episode, message=line)


def make(folder: Path) -> None:
    """Make the episodes, and keep their verdicts by their names."""
    folder.mkdir()
    verdicts = {}
    for passes, verdict in (*proved(folder), *written(folder)):
        if verdict.error or passes != (verdict.status == "passed"):
            sys.exit(f"the verdict is wrong where it was made: {verdict!a}")
        verdicts[Path(str(verdict.episode)).name] = verdict
    (folder / "verdicts.json").write_bytes(msgspec.json.encode(verdicts))


def check(folder: Path) -> None:
    """Grade the episodes again. Only where each lies may differ."""
    verdicts = json.loads((folder / "verdicts.json").read_bytes())
    for name, there in verdicts.items():
        here = json.loads(msgspec.json.encode(deskcheck.grade(folder / name, track=there["track"])))
        if differences := [key for key in here if key != "episode" and here[key] != there[key]]:
            sys.exit(f"{name!a} differs: {[(key, there[key], here[key]) for key in differences]!a}")
    sys.stdout.write(
        f"{len(verdicts)} episodes from {folder.name} grade the same on {sys.platform}\n"
    )


if __name__ == "__main__":
    {"make": make, "check": check}[sys.argv[1]](Path(sys.argv[2]))
