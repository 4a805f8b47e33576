"""Time the vault index at two sizes, beside obsidiantools on the same vaults.

    python benchmarks/obsidian.py [--baseline PYTHON]

obsidiantools brings pandas and networkx, so it may live in an environment of its own, whose
interpreter `--baseline` names. Figures are CPU seconds, without imports.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from deskcheck import Dice
from deskcheck_obsidian.fixtures import zettelkasten
from deskcheck_obsidian.readers.vault import read_vault

_RUNS = 5
_MOST_GROWTH, _LEAST_LEAD = 15, 10
_BASELINE = """
import pathlib, sys, time
from obsidiantools.api import Vault
start = time.process_time()
notes = len(Vault(pathlib.Path(sys.argv[1])).connect().md_file_index)
print(time.process_time() - start, notes)
"""


def write_vault(folder: Path, boxes: int) -> None:
    """Write so many seeds of the 300-note vault as one, with the seed in each title."""
    for seed in range(boxes):
        for path, text in zettelkasten.draw(Dice("benchmark", seed)).notes.items():
            file = folder / path.replace(".md", f" {seed}.md")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(re.sub(r"\[\[[^\]#|\\]+", rf"\g<0> {seed}", text), "utf-8")


def time_index(folder: Path) -> float:
    """Return the time to read a vault from disk and follow every link to its heading or block."""
    start = time.process_time()
    vault = read_vault(folder)
    places = [vault.follow(link, path) for path, note in vault.notes.items() for link in note.links]
    spent = time.process_time() - start
    if not all(place and place.exists for place in places):
        sys.exit("a link of the benchmark's vault did not resolve")
    return spent


def time_baseline(python: str, folder: Path, notes: int) -> float:
    """Return the time that obsidiantools takes to index a vault's links, tags and frontmatter."""
    done = subprocess.run(
        [python, "-c", _BASELINE, folder], capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"{done.stderr}\nInstall obsidiantools for {python}, or give --baseline PYTHON.")
    spent, indexed = done.stdout.split()
    if int(indexed) != notes:
        sys.exit(f"obsidiantools indexed {indexed} notes of {notes}")
    return float(spent)


def main() -> int:
    """Print the figures, and return 1 if a target is missed."""
    parser = argparse.ArgumentParser(description="Time the Obsidian vault index.")
    parser.add_argument("--baseline", default=sys.executable, metavar="PYTHON")
    python = parser.parse_args().baseline
    ours, theirs = {}, {}
    print(f"{'notes':>6} {'deskcheck':>10} {'obsidiantools':>14}")
    for boxes in (1, 10):
        notes = 300 * boxes
        with TemporaryDirectory() as scratch:
            write_vault(Path(scratch), boxes)
            ours[notes] = min(time_index(Path(scratch)) for _ in range(_RUNS))
            theirs[notes] = time_baseline(python, Path(scratch), notes)
        print(f"{notes:>6} {ours[notes]:>9.3f}s {theirs[notes]:>13.2f}s")
    growth, lead = ours[3000] / ours[300], theirs[3000] / ours[3000]
    print(f"3,000 notes take {growth:.1f} times as long as 300 (at most {_MOST_GROWTH})")
    print(f"obsidiantools takes {lead:.0f} times as long on 3,000 (at least {_LEAST_LEAD})")
    return int(growth > _MOST_GROWTH or lead < _LEAST_LEAD)


if __name__ == "__main__":
    sys.exit(main())
