"""An agent's answer to `repair-links-by-script`, which uses only what the instruction says.

Run it with the home folder as its argument. It needs nothing but the standard library.
"""

import csv
import re
import sys
from pathlib import Path

CODE_OR_TARGET = re.compile(r"```.*?```|`[^`\n]*`|(?<=\[\[)([^\]#|\\]+)", re.DOTALL)


def main(home: Path) -> None:
    """Rewrite each link that names a note by what it is no longer called."""
    vault = home / "input" / "vault_course"
    files = sorted(vault.rglob("*.md"))
    current = {file.stem.lower() for file in files}
    current |= {file.relative_to(vault).as_posix().removesuffix(".md").lower() for file in files}
    moves = {}
    with (home / "input" / "rename_map.csv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            old, new = (row[column].removesuffix(".md") for column in ("old_path", "new_path"))
            moves[old.lower()] = moves[old.lower().rpartition("/")[2]] = new

    def repaired(found: re.Match[str]) -> str:
        if found[1] is None or found[1].lower() in current:
            return found[0]
        return moves[found[1].lower()]

    for file in files:
        file.write_text(CODE_OR_TARGET.sub(repaired, file.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
