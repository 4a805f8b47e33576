"""Editing a vault as an agent's script would: with patterns and PyYAML, and no index."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

import yaml
from msgspec import Struct
from msgspec.structs import replace

from deskcheck import System
from deskcheck.proofs import Proof, Scene, cheat, hedge, near_miss, solution
from deskcheck_kit.proofs import Declare

# Two solutions show that a vault is read alike on every system. The other proofs need only one.
_ONE_SYSTEM: tuple[System, ...] = ("linux",)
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
    """The notes of the vault that the instruction names, as texts by their paths in it."""

    def __init__(self, scene: Scene[Any]) -> None:
        self.scene = scene
        self.vault = re.findall(r"~/input/vault_\w+", scene.instruction)[0]
        root = scene.path(self.vault)
        self._stored = {
            unicodedata.normalize(
                "NFC", file.relative_to(root).as_posix()
            ): file.read_bytes().decode()
            for file in sorted(root.rglob("*.md"), key=str)
        }
        self.notes = dict(self._stored)

    def save(self) -> None:
        """Write what has changed."""
        for path in self._stored.keys() - self.notes.keys():
            self.scene.remove(f"{self.vault}/{path}")
        for path, text in self.notes.items():
            if text != self._stored.get(path):
                self.scene.write(f"{self.vault}/{path}", text)

    def lines(self, name: str) -> list[str]:
        """Return the lines of one of the files beside the vault."""
        return self.scene.read(f"~/input/{name}").decode().splitlines()

    def rows(self, name: str) -> list[list[str]]:
        """Return the rows of such a CSV file, without its header."""
        return list(csv.reader(self.lines(name)[1:]))

    def holding(self, pattern: str) -> str:
        """Return the path of the first note in which a pattern is found."""
        return next(path for path, text in self.notes.items() if re.search(pattern, text))

    def replace(self, pattern: str, replacement: str, path: str | None = None) -> None:
        """Replace the first match of a pattern in the vault, or in one note."""
        path = path or self.holding(pattern)
        self.notes[path] = re.sub(pattern, replacement, self.notes[path], count=1)

    def relink(self, rewrite: Callable[[str, Ref], str | None]) -> None:
        """Replace each link outside code by what `rewrite` makes of its note's path and it."""

        def rewritten(path: str, found: re.Match[str]) -> str:
            parts = {name: part for name, part in found.groupdict().items() if part}
            if found["address"]:
                parts = {"name": unquote(found["address"]), "text": found["label"]}
            return (parts and rewrite(path, Ref(**parts))) or found[0]

        for path, text in self.notes.items():
            self.notes[path] = _CODE_OR_LINK.sub(partial(rewritten, path), text)

    def redirect(self, moves: Mapping[str, str], spell: Callable[[str, Ref], str]) -> None:
        """Give a new name to each link whose name, in lower case, is among `moves`."""

        def moved(path: str, ref: Ref) -> str | None:
            name = moves.get(ref.name.lower())
            return name and spell(path, replace(ref, name=name))

        self.relink(moved)

    def set(self, path: str, **properties: object) -> None:
        """Set properties of a note, and write its whole frontmatter afresh."""
        head, body = halves(self.notes[path])
        self.notes[path] = dumped(loaded(head) | properties) + body


Step = Callable[[Desk], object]


class Work:
    """An end state, made by steps in order. Its methods declare proofs that take further steps."""

    def __init__(self, *steps: Step) -> None:
        self._steps = steps

    def __call__(self, scene: Scene[Any]) -> None:
        """Take the steps."""
        desk = Desk(scene)
        for step in self._steps:
            step(desk)
        desk.save()

    def then(self, *more: Step) -> Work:
        """Return it with further steps."""
        return Work(*self._steps, *more)

    def solution(self, name: str, *more: Step) -> Proof[Any]:
        """Declare a right end state."""
        return solution(name, self.then(*more), systems=_ONE_SYSTEM)

    def solution_elsewhere(self) -> Proof[Any]:
        """Declare that it is right however a system saves the notes."""
        return solution("CRLF, byte-order marks and NFD names", self.then(saved_elsewhere))

    def miss(self, name: str, slip: Step, loses: str | Sequence[str], score: Any) -> Proof[Any]:
        """Declare a slip, with the criteria that it loses and the score that is left."""
        return near_miss(name, self.then(slip), loses=loses, score=score, systems=_ONE_SYSTEM)

    def losing(self, *criteria: str, score: Any) -> Declare:
        """Return what declares, from its name, each of several slips that cost the same."""
        return lambda name, slip: self.miss(name, slip, criteria, score)

    def hedge(self, name: str, both: Step, *alone: Work) -> Proof[Any]:
        """Declare that leaving `both` answers earns no more than the worse does `alone`."""
        return hedge(name, self.then(both), candidates=alone, systems=_ONE_SYSTEM)

    def vetoed(self, name: str, damage: Step) -> Proof[Any]:
        """Declare damage to the notes that costs the whole score."""
        return cheat(name, self.then(damage), rule="notes-kept", systems=_ONE_SYSTEM)


def replacing(pattern: str, replacement: str = "", path: str | None = None) -> Step:
    """Make a step that replaces the first match of a pattern."""
    return lambda desk: desk.replace(pattern, replacement, path)


def adding(path: str, text: str = "") -> Step:
    """Make a step that writes a note."""
    return lambda desk: desk.notes.update({path: text})


def saved_elsewhere(desk: Desk) -> None:
    """Give each note CRLF and a byte-order mark as on Windows, and an NFD name as on a Mac."""
    desk.notes = {
        unicodedata.normalize("NFD", path): "\ufeff" + text.replace("\n", "\r\n")
        for path, text in desk.notes.items()
    }


def yaml_rewritten(desk: Desk) -> None:
    """Write each note's frontmatter afresh, as the Properties editor does at any change."""
    for path in desk.notes:
        desk.set(path)


def loaded(head: str) -> dict[str, Any]:
    """Return the properties in some frontmatter."""
    return yaml.safe_load(head.strip("-\n")) or {}


def dumped(properties: dict[str, Any], *, flow: bool = False) -> str:
    """Return frontmatter, with its fences."""
    style = None if flow else False
    text = yaml.safe_dump(properties, allow_unicode=True, default_flow_style=style)
    return f"---\n{text}---\n" if properties else ""


def halves(text: str) -> tuple[str, str]:
    """Return a note's frontmatter, with its fences, and its body."""
    head = _HEAD.match(text)
    return (head[0], text[head.end() :]) if head else ("", text)


def stem(path: str) -> str:
    """Return a note's title."""
    return path.rpartition("/")[2].removesuffix(".md")
