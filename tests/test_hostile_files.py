"""Each task is solved, and then every file that the solution wrote is replaced by a hostile one."""

import gzip
import io
import os
import zipfile
from functools import cache

import pytest

import deskcheck
from deskcheck._plugins.registry import default_registry
from deskcheck._proofs.prove import benches

TOO_MUCH = 300 << 20


@cache
def zip_bomb():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", bytes(TOO_MUCH))
    return data.getvalue()


@cache
def gzip_bomb():
    return gzip.compress(bytes(1 << 20)) * (TOO_MUCH >> 20)


def entities():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<?xml version="1.0"?><!DOCTYPE plist [<!ENTITY e0 "x">{levels}]><plist>&e9;</plist>'


def anchors():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))
    return f"---\na0: &a0 x\n{levels}---\n"


def instead(make):
    return lambda path: (path.unlink(), make(path))


HARMS = {
    "junk": lambda path: path.write_bytes(bytes(range(256)) * 4),
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "zip bomb": lambda path: path.write_bytes(zip_bomb()),
    "gzip bomb": lambda path: path.write_bytes(gzip_bomb()),
    "entities": lambda path: path.write_text(entities()),
    "anchors": lambda path: path.write_text(anchors()),
    "deep JSON": lambda path: path.write_text('{"a":' * 50_000),
    "deep plist": lambda path: path.write_text(
        f"<plist>{'<array>' * 9000}{'</array>' * 9000}</plist>"
    ),
    "other JSON": lambda path: path.write_text("[1]"),
    "pipe": instead(lambda path: os.mkfifo(path)),  # noqa: PLW0108 - Windows has none to name
    "link": instead(lambda path: path.symlink_to(__file__)),
    "folder": instead(lambda path: path.mkdir()),
}
MOST_HARMED = 8
BEHIND_AN_API = ("notion/", "onenote/", "excel_charts/sheets-")
TASKS = [task.id for task in deskcheck.tasks() if not task.id.startswith(BEHIND_AN_API)]


def files(scene):
    found = (path for path in scene.machine.root.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found if not path.is_symlink()}


@pytest.mark.parametrize(
    "harm", [pytest.param(name, marks=[pytest.mark.slow] * (name != "junk")) for name in HARMS]
)
@pytest.mark.parametrize("task", TASKS)
def test_what_the_agent_broke_is_graded_and_is_no_error(task, harm):
    planned = benches(default_registry(), task, [0])
    bench, solution = next(pair for pair in planned if pair[1].kind == "solution")

    def act(scene):
        start = files(scene)
        solution.act(scene)
        written = [path for path, content in files(scene).items() if start.get(path) != content]
        for path in sorted(written)[:MOST_HARMED]:
            HARMS[harm](path)

    verdict = bench.play(act, "open")
    assert verdict.error is None
