"""What the commands share: their options, their output and their exit statuses."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, BinaryIO, TypeVar

import click

from deskcheck._cli.output import Output, reserved_stdout
from deskcheck._errors import log
from deskcheck._machines.base import MachineSpec
from deskcheck._machines.paths import SYSTEMS
from deskcheck._plugins.registry import default_registry

F = TypeVar("F", bound=Callable[..., Any])

Report = Callable[[Iterable[object], Iterable[str]], None]
"""Prints some results as JSON Lines, or else the lines that say the same to a person."""


class Exit(IntEnum):
    """The exit statuses, from best to worst."""

    OK = 0
    NOT_PASSED = 1
    USAGE = 2
    GRADER = 3


def command(function: Callable[..., Exit | None]) -> click.Command:
    """Make a command of a function that takes an `Output` and may return an exit status."""

    @functools.wraps(function)
    def run(**options: object) -> None:
        with reserved_stdout() as out:
            try:
                status = function(out, **options)
            finally:
                for problem in default_registry().problems:
                    log.warning("%s", problem)
        click.get_current_context().exit(status or Exit.OK)

    return click.command(function.__name__.removesuffix("_command"))(run)


def reporting(function: Callable[..., Exit | None]) -> click.Command:
    """Make a command with `--json`, of a function that takes a `Report` in place of an `Output`."""

    @functools.wraps(function)
    def run(out: Output, as_json: bool, **options: object) -> Exit | None:
        def report(results: Iterable[object], lines: Iterable[str]) -> None:
            if as_json:
                for result in results:
                    out.json(result)
            elif text := list(lines):
                out.lines(text)

        return function(report, **options)

    return as_json(command(run))


def machine_spec(options: dict[str, Any]) -> MachineSpec:
    """Take `--machine` and the options of `of_machine` out of those that a command was given."""
    return MachineSpec(*map(options.pop, ("machine", "os", "home", "recordings")))


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    return lambda function: functools.reduce(lambda f, add: add(f), reversed(options), function)


def _pairs(_context: click.Context, _option: object, given: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{text!r} is not of the form NAME=VALUE")
        if pairs.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is given twice")
    return pairs


def pairs(flag: str, name: str, help: str) -> Callable[[F], F]:
    """Make an option that gathers `NAME=VALUE` pairs into a dict."""
    return click.option(flag, name, multiple=True, metavar="NAME=VALUE", callback=_pairs, help=help)


def _content(_context: click.Context, _option: object, file: BinaryIO | None) -> bytes | None:
    return None if file is None else file.read()


def _file_content(flag: str, help: str) -> Callable[[F], F]:
    return click.option(flag, type=click.File("rb"), metavar="FILE", callback=_content, help=help)


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
seed = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="N", help="Which instance."
)
system = click.option("--os", type=click.Choice(SYSTEMS), help="The system a folder stands for.")
parameters = pairs("--set", "parameters", "Give a parameter of the task.")
of_machine: Callable[[Any], Any] = _together(
    system,
    click.option("--home", metavar="PATH", help="Where the home folder is on the machine."),
    click.option(
        "--recordings", metavar="DIR", help="Commands and UI trees for a folder to replay."
    ),
)
collecting: Callable[[Any], Any] = _together(
    of_machine,
    _file_content("--message", "The agent's final message; - reads standard input."),
    _file_content("--transcript", "The record of the agent's steps."),
    click.option("--audit", metavar="FILE", help="A process log of the run."),
    click.option("--force", is_flag=True, help="Replace an end state that is already recorded."),
)
