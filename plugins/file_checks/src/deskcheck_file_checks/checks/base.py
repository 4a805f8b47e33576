"""What every check has, and what it is given to look at."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from deskcheck import Outcome
from deskcheck_file_checks.readers.model import Stored

Text = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0)]

_MOST_SHOWN = 200


class Subject:
    """The file that a check looks at, read only if the check asks.

    Attributes:
        kind: What is at its path, such as `file` or `folder`; None if nothing is.
    """

    def __init__(self, kind: str | None, read: Callable[[], Stored | None]) -> None:
        self.kind = kind
        self._read = read

    @cached_property
    def content(self) -> Stored | None:
        """Its content, or None if it is not there."""
        return None if self.kind is None else self._read()


class Check(
    Struct,
    frozen=True,
    kw_only=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    tag_field="kind",
    tag=lambda name: re.sub("(?<!^)(?=[A-Z])", "_", name).lower(),
):
    """One thing that must hold of one file.

    Attributes:
        id: Its name in verdicts.
        file: Its path, below the home folder unless it starts at `~`, `/` or a drive.
        description: What it wants, without giving the answer away.
        weight: Its share, relative to the other checks'.
        role: `guard` or `veto`. By default it is a goal, unless it holds at the start.
    """

    id: Text | None = None
    file: Text
    description: Text | None = None
    weight: Annotated[float, Meta(gt=0, le=1e9)] = 1
    role: Literal["guard", "veto"] | None = None

    def __post_init__(self) -> None:
        machine_path(self.file)

    @property
    def kind(self) -> str:
        """Its kind, as a task file spells it."""
        return str(self.__struct_config__.tag)

    @property
    def model(self) -> str | None:
        """The view whose typed model it reads, if it does not read the file as stored."""
        return None

    def judge(self, subject: Subject) -> Outcome:
        """Say whether it holds. A file that it cannot read raises `BadEvidence`."""
        raise NotImplementedError


class Counting(Check, frozen=True, kw_only=True):
    """A check that counts things, and holds the count to exactly one bound."""

    equals: Count | None = None
    at_least: Count | None = None
    at_most: Count | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if [self.equals, self.at_least, self.at_most].count(None) != 2:
            raise ValueError("give exactly one of equals, at_least and at_most")
        if self.at_least == 0:
            raise ValueError("at_least = 0 holds of every count: raise it")

    def compare(self, count: int, things: str, where: str) -> Outcome:
        """Hold a count to the bound."""
        if self.at_least is not None:
            met, bound = count >= self.at_least, f"at least {self.at_least}"
        elif self.at_most is not None:
            met, bound = count <= self.at_most, f"at most {self.at_most}"
        else:
            met, bound = count == self.equals, f"exactly {self.equals}"
        return Outcome(met, f"{bound} of {things}", f"{count} of them", where)


def machine_path(file: str) -> str:
    """Return the machine path that a task file means.

    Raises:
        ValueError: It is not a path that a task may use.
    """
    spelt = file.replace("\\", "/")
    path = spelt if re.match("~/|/|[A-Za-z]:/", spelt) else f"~/{spelt}"
    if {"", ".", ".."} & {*path.split("/")[1:]} or "\0" in path:
        raise ValueError(f"{file!r} should name a file, with no empty, '.' or '..' step")
    return path


def same(found: object, wanted: object) -> bool:
    """Whether two values are equal as JSON, in which `true` is not `1`."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(same(found[k], wanted[k]) for k in wanted)
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(same, found, wanted))
    return found == wanted and isinstance(found, bool) == isinstance(wanted, bool)


def shown(value: object) -> str:
    """Spell a value for a verdict, as JSON cut to a readable length."""
    encoded = msgspec.json.encode(value, enc_hook=lambda _: None)
    text = msgspec.json.format(encoded, indent=0).decode()
    return text if len(text) <= _MOST_SHOWN else f"{text[: _MOST_SHOWN - 1]}\u2026"


def require_json(name: str, value: object) -> None:
    """Refuse what TOML or Python can spell and no view holds, such as a date."""
    if not same(msgspec.json.decode(msgspec.json.encode(value)), value):
        raise ValueError(f"{name} holds what JSON cannot, such as a date: put it in quotes")
