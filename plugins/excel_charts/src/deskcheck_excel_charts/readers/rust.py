"""Calling a library that is written in Rust."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from deskcheck import Malformed
from deskcheck.reading import parsing


@contextmanager
def in_rust(kind: str) -> Iterator[None]:
    """Like `parsing`, for a library whose panics arrive as a `BaseException`."""
    try:
        with parsing(kind):
            yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":
            raise Malformed(f"not readable as {kind} ({error})") from error
        raise
