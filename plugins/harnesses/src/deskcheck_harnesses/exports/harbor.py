"""Harbor's task folders. The key lies beside the folders that Harbor sends to an environment."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

import msgspec
from msgspec import Struct

from deskcheck import limits
from deskcheck_harnesses.draws import Draw
from deskcheck_harnesses.exports.frozen import Export, Exported, Frozen
from deskcheck_harnesses.solutions import Solution, Tree, write_tree

KEY_FILE = "deskcheck-key.json"
VERIFIER = "deskcheck_harnesses.adapters.harbor:Verifier"
USAGE = f"harbor run -p {{}} -a AGENT --verifier {VERIFIER}"

_AGENT_SECONDS = 900
# Without a reward file Harbor records an error, which is what a forgotten option should give.
_TEST = f"""#!/bin/sh
echo 'This task is graded from the host. Add: --verifier {VERIFIER}' >&2
exit 1
"""


class _Content(Struct):
    text: str | None = None


class _Step(Struct):
    source: str
    message: str | list[_Content]


class _Trajectory(Struct):
    steps: list[_Step]


def export(draws: Sequence[Draw], to: Export) -> list[Exported]:
    """Write a dataset, with a task folder for each instance that can be graded from files."""
    exported = []
    for each in to.freeze(draws, keeps_folders=True):
        task = to.folder / each.name
        write_tree(task, _files(each, to.image))
        write_tree(task / "environment/home", each.start)
        write_tree(task / "solution/home", each.solution.written)
        for script in ("solution/solve.sh", "tests/test.sh"):
            (task / script).chmod(0o755)
        exported.append(Exported(each.task, each.name, str(task)))
    return exported


def final_message(logs: Path) -> str | None:
    """Return an agent's last words, or None if its logs do not hold them."""
    if (trajectory := _logged(logs / "trajectory.json")) is not None:
        return last_words(trajectory)
    printed = _logged(logs / "oracle.txt")
    return None if printed is None else printed.decode(errors="replace")


def last_words(trajectory: bytes) -> str | None:
    """Return the agent's last message in a trajectory, or None if that cannot be read."""
    if trajectory.count(b"{") > limits.VALUES.most:  # only its objects take more room than it does
        return None
    try:
        steps = msgspec.json.decode(trajectory, type=_Trajectory).steps
    except (ValueError, RecursionError):
        return None
    said = next((step.message for step in reversed(steps) if step.source == "agent"), "")
    return said if isinstance(said, str) else "".join(part.text or "" for part in said)


def _logged(path: Path) -> bytes | None:
    """Read a log, if it is a file within the limit. The agent's link could lead to the key."""
    with suppress(OSError):
        status = path.lstat()
        if S_ISREG(status.st_mode) and status.st_size <= limits.FILE_SIZE.most:
            return path.read_bytes()
    return None


def _files(frozen: Frozen, image: str) -> Tree:
    home = frozen.key.home
    texts = {
        "instruction.md": f"{frozen.instruction}\n",
        "task.toml": (
            f'schema_version = "1.4"\n\n[metadata]\ndeskcheck_task = "{frozen.task}"\n\n'
            f"[agent]\ntimeout_sec = {_AGENT_SECONDS}\n"
        ),
        "environment/Dockerfile": (
            f"FROM {image}\nENV HOME={home}\nWORKDIR {home}\nCOPY home/ {home}/\n"
        ),
        "solution/solve.sh": _solve(frozen.solution, home),
        "tests/test.sh": _TEST,
        KEY_FILE: msgspec.json.encode(frozen.key).decode(),
    }
    return {name: text.encode() for name, text in texts.items()}


def _solve(solution: Solution, home: str) -> str:
    lines = [
        "#!/bin/sh",
        "set -e",
        *(shlex.join(["rm", "-rf", f"{home}/{path}"]) for path in solution.removed),
        *([f'cp -R "$(dirname "$0")/home/." {home}/'] if solution.written else []),
        shlex.join(["printf", "%s", solution.message]),
    ]
    return "\n".join(lines) + "\n"
