"""Solves a task, replaces the files that the solution wrote with hostile ones, and grades it.

As a script it does so within 1 GB and 10 s, and prints the verdict: `hostile.py TASK HARM`.
"""

import gzip
import os
import sqlite3
import sys
import zipfile
import zlib
from contextlib import closing

import msgspec

from solutions import first_solution

MIB = 1 << 20
TOO_MANY_MIB = 300
MOST_HARMED = 8


def zip_bomb(path):
    """Write a member that says how big it is. No reader should get as far as its bytes."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", bytes(MIB))
        archive.infolist()[0].file_size *= TOO_MANY_MIB


def huge_picture(path):
    def chunk(body):
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)

    side = 12_000
    header = b"IHDR" + side.to_bytes(4) * 2 + bytes([1, 0, 0, 0, 0])
    pixels = b"IDAT" + zlib.compress(bytes(side * (1 + side // 8)))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, pixels, b"IEND"))))


def looping_views(path):
    """Put an endless view in the place of each table."""
    if not path.read_bytes().startswith(b"SQLite"):
        return
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for (table,) in database.execute(tables).fetchall():
            endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT x FROM n"
            database.execute(f'ALTER TABLE "{table}" RENAME TO "old {table}"')
            database.execute(
                f'CREATE VIEW "{table}" AS SELECT t.* FROM "old {table}" t, ({endless})'
            )


def entities():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<?xml version="1.0"?><!DOCTYPE plist [<!ENTITY e0 "x">{levels}]><plist>&e9;</plist>'


def anchors():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))
    return f"---\na0: &a0 x\n{levels}---\n"


def deep_folders(path):
    path.joinpath(*"a" * 200).mkdir(parents=True)


def holding(content):
    return lambda path: path.write_text(content())


def instead(make):
    return lambda path: (path.unlink(), make(path))


HARMS = {
    "junk": lambda path: path.write_bytes(bytes(range(256)) * 4),
    "empty": holding(str),
    "cut short": lambda path: os.truncate(path, path.stat().st_size // 2),
    "huge file": lambda path: os.truncate(path, TOO_MANY_MIB * MIB),
    "zip bomb": zip_bomb,
    "gzip bomb": lambda path: path.write_bytes(gzip.compress(bytes(MIB)) * TOO_MANY_MIB),
    "huge picture": huge_picture,
    "looping views": looping_views,
    "entities": holding(entities),
    "anchors": holding(anchors),
    "deep JSON": holding(lambda: '{"a":' * 50_000 + "1" + "}" * 50_000),
    "deep plist": holding(lambda: f"<plist>{'<array>' * 9000}{'</array>' * 9000}</plist>"),
    "wide JSON": holding(lambda: f"[{'[],' * 5_000_000}1]"),
    "other JSON": holding(lambda: "[1]"),
    "dense text": holding(lambda: "[*_`{<1 " * (MIB // 9)),
    "pipe": instead(lambda path: os.mkfifo(path)),  # noqa: PLW0108 - Windows has none to name
    "link": instead(lambda path: path.symlink_to(__file__)),
    "folders": instead(deep_folders),
}


def files(scene):
    found = (path for path in scene.machine.root.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found if not path.is_symlink()}


def harmed(task, harm):
    """Return the verdict."""
    bench, solution = first_solution(task)

    def act(scene):
        start = files(scene)
        solution.act(scene)
        written = [path for path, content in files(scene).items() if start.get(path) != content]
        for path in filter(os.path.exists, sorted(written)[:MOST_HARMED]):  # a log may be merged
            HARMS[harm](path)

    return bench.play(act, "open")


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    sys.stdout.buffer.write(msgspec.json.encode(harmed(*sys.argv[1:])))
