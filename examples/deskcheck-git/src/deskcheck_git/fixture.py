"""Builds a repository as plain files, since no program runs on a folder machine."""

import hashlib
import zlib


class Repository:
    """The files of a `.git` folder, with `main` checked out. Its commits change no file."""

    def __init__(self) -> None:
        self.files = {
            "HEAD": b"ref: refs/heads/main\n",
            "config": b"[core]\n\trepositoryformatversion = 0\n\tbare = false\n",
        }
        self._tree = self._store("tree", "")
        self._time = 1_740_000_000

    def commit(self, message: str, *parents: str) -> str:
        """Add a commit, an hour after the last, and return its name."""
        self._time += 3600
        who = f"Ann Example <ann@example.org> {self._time} +0000"
        links = "".join(f"parent {parent}\n" for parent in parents)
        header = f"tree {self._tree}\n{links}author {who}\ncommitter {who}\n"
        return self._store("commit", f"{header}\n{message}\n")

    def point(self, ref: str, commit: str) -> None:
        """Point a reference, such as `refs/heads/main`, at a commit."""
        self.files[ref] = f"{commit}\n".encode()

    def _store(self, kind: str, text: str) -> str:
        body = text.encode()
        data = f"{kind} {len(body)}\0".encode() + body
        name = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        self.files[f"objects/{name[:2]}/{name[2:]}"] = zlib.compress(data)
        return name
