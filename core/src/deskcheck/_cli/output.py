"""Standard output, kept for results whatever a plugin prints."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from itertools import chain
from typing import TextIO

import click
import msgspec

from deskcheck.limits import TEXT_SIZE

# Control characters, and the marks that reorder text on a screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: str) -> str:
    """Escape what an agent's text could use to take over a terminal. Line feeds stay."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


class Output:
    """Prints a command's results."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def lines(self, lines: Iterable[str]) -> None:
        """Print text, with its colours if this is a terminal that wants them."""
        color = False if os.environ.get("NO_COLOR") else None
        click.echo("\n".join(lines), self._stream, color=color)

    def json(self, value: object, *, indent: int = -1) -> None:
        """Print JSON, by default on one line. It is UTF-8 on every system."""
        data = msgspec.json.encode(value)
        # Indented, a long and deep value could take a hundred times the memory.
        shown = msgspec.json.format(data, indent=indent if len(data) <= TEXT_SIZE.most else -1)
        click.echo(_escaped(shown), self._stream)

    def long_json(self, value: object, items: Iterable[object]) -> None:
        """Print an object that ends with an empty list, filling that in one item at a time."""
        start = msgspec.json.encode(value).removesuffix(b"]}")
        rest = (b"," * bool(n) + msgspec.json.encode(each) for n, each in enumerate(items))
        for part in chain([start], rest, [b"]}\n"]):
            click.echo(_escaped(part), self._stream, nl=False)


def _escaped(json: bytes) -> bytes:
    """Escape what could reach a terminal, or split a line for a careless reader."""
    unsafe = "[\x7f-\x9f\u2028-\u202e]"
    return re.sub(unsafe, lambda match: f"\\u{ord(match[0]):04x}", json.decode()).encode()


@contextmanager
def reserved_stdout() -> Iterator[Output]:
    """Send all other printing, by Python, C or a child process, to standard error."""
    results = sys.stdout
    with ExitStack() as stack:
        try:
            descriptor, errors = results.fileno(), sys.stderr.fileno()
        except (AttributeError, io.UnsupportedOperation):
            pass  # the streams are in memory, so only Python can print to them
        else:
            results.flush()
            original, copy = results, os.dup(descriptor)
            results = stack.enter_context(
                os.fdopen(copy, "w", encoding=original.encoding, errors="backslashreplace")
            )
            os.dup2(errors, descriptor)
            stack.callback(os.dup2, copy, descriptor)
            stack.callback(original.flush)
        stack.enter_context(redirect_stdout(sys.stderr))
        yield Output(results)
