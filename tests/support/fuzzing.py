"""The parsers to fuzz. Each package lists its own as `TARGETS`, in `tests/fuzz_targets.py`.

`tools/fuzz.py` gives them to atheris, and `tests/test_fuzz.py` to Hypothesis.
"""

import io
import re
import runpy
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from deskcheck import BadEvidence
from deskcheck._episodes.episode import Episode
from solutions import first_solution

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Target:
    """A parser, which on any bytes must return or refuse.

    Attributes:
        parse: Reads the bytes, and uses the result as a judge would.
        seeds: Gives inputs that it accepts, to start from.
        words: Tokens of the format, to splice in.
        refusals: What it may raise.
    """

    parse: Callable[[bytes], object]
    seeds: Callable[[], Iterable[bytes]]
    words: Sequence[bytes] = ()
    refusals: tuple[type[Exception], ...] = (BadEvidence,)

    def __call__(self, data):
        with suppress(*self.refusals):
            self.parse(data)


def targets(package="*"):
    """Return the targets by `package/name`."""
    files = [*ROOT.glob(f"plugins/{package}/tests/fuzz_targets*.py")]
    files += ROOT.glob("core/tests/fuzz_targets.py") if fnmatch("core", package) else ()
    return {
        f"{path.parts[-3]}/{name}": target
        for path in sorted(files)
        for name, target in runpy.run_path(str(path))["TARGETS"].items()
    }


@cache
def solved(task):
    """Return the files, items and command output of a task's first solution, by name."""
    bench, proof = first_solution(task)
    with TemporaryDirectory() as folder:
        episode = Episode(Path(folder, "episode"))
        bench.play(proof.act, proof.track, episode.folder)
        end = episode.load()[0].after
        digests = {path: file.content for path, file in end.files.items()} | end.items
        digests |= {name: ran.stdout for name, ran in end.commands.items()}
        return {name: episode.evidence.get(each) for name, each in digests.items() if each}


def evidence(task, pattern):
    """Return seeds: whatever in a task's solved state is named like `pattern`."""
    return lambda: [data for name, data in solved(task).items() if fnmatch(name, pattern)]


def as_text(parse):
    """Return a parser of bytes for one of text."""
    return lambda data: parse(data.decode(errors="replace"))


def member(target, pattern):
    """Return a target that fuzzes one member of a zip file, past the checksum that guards it."""

    @cache
    def members():
        with zipfile.ZipFile(io.BytesIO(next(iter(target.seeds())))) as archive:
            found = {name: archive.read(name) for name in archive.namelist()}
        return found, next(name for name in found if fnmatch(name, pattern))

    def parse(data):
        (found, chosen), packed = members(), io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in (found | {chosen: data}).items():
                archive.writestr(name, content)
        return target.parse(packed.getvalue())

    return Target(parse, lambda: [members()[0][members()[1]]], target.words, target.refusals)


_VALUE = r"""(?x) (?<==")[^"<]*(?=") | (?<=>)[^<>]+(?=<) | "[^"\\\n]*" | -?\d+ | \w+ | \S"""
_ODD = [
    text.encode()
    for text in (
        *("0", "-1", "1e999", "nan", "inf", "0x", "9" * 20, "9" * 5000, "²", "٣", "İ"),
        *("null", "true", "[]", "{}", "[[]]", '""', "[" * 200, "(" * 200),
        *("", " ", "\n", "\0", ".", "..", "/", "%", "\\"),
    )
]


def edited(data, target, choose):
    """Change one token, most often for a value that is odd there, which keeps a document whole.

    Args:
        data: What to change.
        target: Whose words to use.
        choose: Picks from a sequence.
    """
    spans = [match.span() for match in re.finditer(_VALUE.encode(), data)] or [(0, 0)]
    (start, end), other = choose(spans), slice(*choose(spans))
    word = choose(choose([_ODD, _ODD, target.words or _ODD, [data[other]]]))
    return data[:start] + word + data[choose([end, end, end, start]) :]
