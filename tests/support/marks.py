"""Planting a marked secret, and looking for it in every file of an episode."""

import re
import sqlite3
import zlib
from contextlib import closing, suppress

from msgspec.structs import replace

from deskcheck._plugins.registry import default_registry
from deskcheck._proofs.prove import benches
from deskcheck.proofs import in_turn

MARK = "MARKED-5ECRE7"

_COMPRESSED = re.compile(rb"(?=\x1f\x8b\x08|\x78[\x01\x5e\x9c\xda])")


def has_mark(data):
    """Whether it is there as UTF-8 or UTF-16, in the clear or in a gzip or zlib stream."""
    texts = [data]
    for start in _COMPRESSED.finditer(data):
        with suppress(zlib.error):
            texts.append(zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(data[start.start() :]))
    return any(MARK.encode() in text.replace(b"\0", b"") for text in texts)


def marked(folder):
    """Return the files that have the mark, but for the user's own that `reset` will put back."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "kept")
    return [path for path in files if has_mark(path.read_bytes())]


def write_database(path, script, logged=""):
    """Run `script`, and leave what `logged` does only in the `-wal`, as a running app does."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"PRAGMA secure_delete = OFF; {script}")
        database.executescript(f"PRAGMA journal_mode = WAL; {logged}")
        files = {each: each.read_bytes() for each in path.parent.glob(f"{path.name}*")}
    for each, data in files.items():
        each.write_bytes(data)


def solved_among_secrets(task, episode, *, start=None, end=None, os=None):
    """Grade a task's first solution, with secrets planted before setup or after the work."""
    bench, proof = next(
        (bench, proof)
        for bench, proof in benches(default_registry(), task, [0])
        if proof.kind == "solution" and os in {None, bench.os}
    )
    opening = in_turn(*filter(None, (bench.proofs.start, start)))
    bench = replace(bench, proofs=replace(bench.proofs, start=opening))
    return bench.play(in_turn(*filter(None, (proof.act, end))), proof.track, episode)
