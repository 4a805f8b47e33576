"""The objects inside a .numbers file."""

from __future__ import annotations

import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Final

from google.protobuf.empty_pb2 import Empty  # type: ignore[import-untyped]
from numbers_parser import iwafile  # type: ignore[import-untyped]
from numbers_parser.generated import TSCHArchives_GEN_pb2  # type: ignore[import-untyped]
from numbers_parser.model import _NumbersModel  # type: ignore[import-untyped]

from deskcheck import limits
from deskcheck.reading import parsing

Message = Any
"""A protobuf message. Their classes are made at run time, and have no types."""

KIND: Final = "a Numbers document"

# The library refuses a whole file for one kind of object that is newer than it. Pass over those.
iwafile.ID_NAME_MAP = defaultdict(lambda: Empty, iwafile.ID_NAME_MAP)


class _InMemory(io.BytesIO):
    """A file's bytes, which answer what numbers-parser asks of a path."""

    suffix = ".numbers"

    def exists(self) -> bool:
        return True

    def is_dir(self) -> bool:
        return False


class Objects:
    """Every archived object, by its identifier.

    Attributes:
        parser: numbers-parser's model. Its public `Document` gives no access to objects, and
            refuses a file whose tables are older than Numbers 10, though its charts can be read.
    """

    def __init__(self, data: bytes) -> None:
        with parsing(KIND), warnings.catch_warnings(action="ignore"):
            self.parser = _NumbersModel(_InMemory(data), password=None)

    def of_kind(self, kind: str) -> dict[int, Message]:
        """Return the objects of one class, by their identifiers."""
        return {key: self.parser.objects[key] for key in self.parser.find_refs(kind)}

    def follow(self, reference: Message, kind: str) -> Message | None:
        """Return the object that a reference leads to, if it is of this class."""
        stored, key = self.parser.objects, reference.identifier
        return stored[key] if key in stored and type(stored[key]).__name__ == kind else None

    def lineage(self, reference: Message, kind: str) -> Iterator[Message]:
        """Yield a style, then those that it inherits from."""
        for _ in range(limits.NESTING.most):
            if (style := self.follow(reference, kind)) is None:
                return
            if style.DESCRIPTOR.full_name == "TSWP.ShapeStyleArchive":
                style = style.super  # its outer layer is about the text in the shape
            yield style
            reference = style.super.parent
        raise limits.NESTING.passed("a chain of styles")

    def inherited(
        self, reference: Message, kind: str, part: Callable[[Message], Message]
    ) -> dict[str, Any]:
        """Return what one part of a style sets or inherits, without the prefix `tschchart`."""
        found: dict[str, Any] = {}
        for style in self.lineage(reference, kind):
            for field, value in part(style).ListFields():
                found.setdefault(field.name.removeprefix("tschchart"), value)
        return found

    def settings(self, reference: Message, kind: str) -> dict[str, Any]:
        """Return what a chart's style object sets or inherits. It keeps all in one extension."""
        extension = getattr(TSCHArchives_GEN_pb2, kind).current
        return self.inherited(reference, kind, lambda style: style.Extensions[extension])


def text_of(field: str | bytes) -> str:
    """Return a field of text, which protobuf leaves as bytes if it is not UTF-8."""
    return field if isinstance(field, str) else field.decode(errors="replace")
