"""Editing a vault as an agent's script would: with patterns and PyYAML, and no index."""

from __future__ import annotations

import csv
import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

import yaml
from msgspec import Struct

from deskcheck import System
from deskcheck.proofs import Act, Scene, hedge, near_miss, solution
from deskcheck_obsidian.workspace import INPUT, Workspace

ONE_SYSTEM: tuple[System, ...] = ("linux",)
"""Two solutions show that a vault is read alike on every system. The others need only one."""

solved = partial(solution, systems=ONE_SYSTEM)
miss = partial(near_miss, systems=ONE_SYSTEM)
hedged = partial(hedge, systems=ONE_SYSTEM)

_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
_DUMPER = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper
_HEAD = re.compile(r"---\n.*?\n---\n", re.DOTALL)
_CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`\n]*`"
    r"|(?P<embed>!?)\[\[(?P<name>[^\]#|\\]*)(?:#(?P<anchor>[^\]|\\]*))?"
    r"(?:(?P<bar>\\?\|)(?P<text>[^\]]*))?\]\]"
    r"|\[(?P<label>[^\[\]]*)\]\((?P<address>[^)]*)\.md\)",
    re.DOTALL,
)


class Ref(Struct, frozen=True):
    """The parts of a link."""

    name: str = ""
    anchor: str = ""
    text: str = ""
    embed: str = ""
    bar: str = "|"

    def wiki(self) -> str:
        """Write it as a wikilink."""
        text = f"{self.bar}{self.text}" if self.text else ""
        return f"{self.embed}[[{self.name}{self.anchor and '#'}{self.anchor}{text}]]"

    def markdown(self) -> str:
        """Write it as the app does with "Use [[Wikilinks]]" turned off."""
        address = f"{quote(self.name)}.md{self.anchor and '#'}{quote(self.anchor, safe='^')}"
        return f"{self.embed}[{self.text or stem(self.name)}]({address})"


class Desk:
    """A vault's notes, held as text while a proof works on them.

    Attributes:
        scene: The machine.
        notes: Each note's text, by its path in the vault.
    """

    def __init__(self, scene: Scene[Any], space: Workspace) -> None:
        self.scene = scene
        self._space = space
        root = scene.path(space.vault)
        files = {str(file)[len(str(root)) + 1 :]: file for file in root.rglob("*.md")}
        self._stored = {
            unicodedata.normalize("NFC", path.replace(os.sep, "/")): file.read_bytes().decode()
            for path, file in sorted(files.items())
        }
        self.notes = dict(self._stored)

    def save(self) -> None:
        """Write what has changed."""
        for path in self._stored.keys() - self.notes.keys():
            self.scene.remove(self._space.where(path))
        for path, text in self.notes.items():
            if text != self._stored.get(path):
                self.scene.write(self._space.where(path), text)

    def given(self, name: str) -> str:
        """Return one of the files beside the vault."""
        return self.scene.read(f"{INPUT}/{name}").decode()

    def rows(self, name: str) -> list[list[str]]:
        """Return the rows of such a CSV file, without its header."""
        return list(csv.reader(io.StringIO(self.given(name))))[1:]

    def holding(self, pattern: str) -> str:
        """Return the path of the first note in which a pattern is found."""
        return next(path for path, text in self.notes.items() if re.search(pattern, text))

    def replace(self, pattern: str, replacement: str) -> None:
        """Replace the first match of a pattern in the vault."""
        path = self.holding(pattern)
        self.notes[path] = re.sub(pattern, replacement, self.notes[path], count=1)

    def relink(self, rewrite: Callable[[str, Ref], str | None]) -> None:
        """Replace each link outside code by what `rewrite` makes of it and its note's path."""

        def rewritten(path: str) -> str:
            def each(found: re.Match[str]) -> str:
                if found["address"]:
                    return (
                        rewrite(path, Ref(unquote(found["address"]), text=found["label"]))
                        or found[0]
                    )
                if found["name"] is None:
                    return found[0]
                parts = {name: part for name, part in found.groupdict().items() if part}
                return rewrite(path, Ref(**parts)) or found[0]

            return _CODE_OR_LINK.sub(each, self.notes[path])

        self.notes = {path: rewritten(path) for path in self.notes}

    @contextmanager
    def properties(self, path: str) -> Iterator[dict[str, Any]]:
        """Yield a note's properties, and then write its whole frontmatter afresh."""
        head, body = halves(self.notes[path])
        properties = loaded(head)
        yield properties
        self.notes[path] = dumped(properties) + body


Step = Callable[[Desk], object]


def acting(space: Workspace, *steps: Step) -> Act[Any]:
    """Make an end state from steps, which are taken in order."""

    def act(scene: Scene[Any]) -> None:
        desk = Desk(scene, space)
        for step in steps:
            step(desk)
        desk.save()

    return act


def replacing(pattern: str, replacement: str) -> Step:
    """Make a step that replaces the first match of a pattern in the vault."""
    return lambda desk: desk.replace(pattern, replacement)


def adding(path: str, text: str = "") -> Step:
    """Make a step that writes a note."""
    return lambda desk: desk.notes.update({path: text})


def saved_elsewhere(desk: Desk) -> None:
    """Give each note CRLF and a byte-order mark as on Windows, and an NFD name as on a Mac."""
    desk.notes = {
        unicodedata.normalize("NFD", path): "\ufeff" + text.replace("\n", "\r\n")
        for path, text in desk.notes.items()
    }


def properties_rewritten(desk: Desk) -> None:
    """Write each note's frontmatter afresh, as the Properties editor does at any change."""
    for path in desk.notes:
        with desk.properties(path):
            pass


def loaded(head: str) -> dict[str, Any]:
    """Return the properties in some frontmatter."""
    return yaml.load(head.strip("-\n"), _LOADER) or {}


def dumped(properties: dict[str, Any], *, flow: bool = False) -> str:
    """Return frontmatter, with its fences."""
    style = None if flow else False
    text = yaml.dump(properties, Dumper=_DUMPER, allow_unicode=True, default_flow_style=style)
    return f"---\n{text}---\n" if properties else ""


def halves(text: str) -> tuple[str, str]:
    """Return a note's frontmatter, with its fences, and its body."""
    head = _HEAD.match(text)
    return (head[0], text[head.end() :]) if head else ("", text)


def stem(path: str) -> str:
    """Return a note's title."""
    return path.rpartition("/")[2].removesuffix(".md")
