"""The thirteen kinds of check. Each is its fields, what it asks of them, and how it is judged."""

from __future__ import annotations

from typing import get_args

from deskcheck_file_checks.checks.base import Check, Subject
from deskcheck_file_checks.checks.files import FileAbsent, FilePresent
from deskcheck_file_checks.checks.lines import LineCount, LinesAbsent, LinesPresent
from deskcheck_file_checks.checks.rows import RowAbsent, RowCount, RowPresent
from deskcheck_file_checks.checks.values import (
    MemberCount,
    TextContains,
    TextEquals,
    ValueAbsent,
    ValueEquals,
)

__all__ = ["KINDS", "AnyCheck", "Check", "Subject"]

AnyCheck = (
    FilePresent
    | FileAbsent
    | LinesPresent
    | LinesAbsent
    | LineCount
    | ValueEquals
    | ValueAbsent
    | TextEquals
    | TextContains
    | MemberCount
    | RowPresent
    | RowAbsent
    | RowCount
)

KINDS: dict[str, type[Check]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyCheck)}
