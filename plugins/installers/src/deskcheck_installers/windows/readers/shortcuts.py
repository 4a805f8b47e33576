"""Shortcuts: `.lnk` files."""

from __future__ import annotations

import struct
import warnings
from typing import Any

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import parsing

_MAGIC = bytes.fromhex("4c0000000114020000000000c000000000000046")
_HAS_TARGET_BLOCK = 0x200


class Shortcut(Struct, frozen=True):
    """What a shortcut opens. Its file's name says nothing of that.

    The `target` may hold `%variables%`. A Store shortcut has none, nor has an MSI one, which has
    a `product_code`.
    """

    target: str | None
    arguments: str
    working_folder: str
    product_code: str | None


def read_shortcut(data: bytes) -> Shortcut:
    """Read a shortcut."""
    from LnkParse3 import lnk_file  # type: ignore[import-untyped]

    if not data.startswith(_MAGIC):
        raise Malformed("not a Windows shortcut")
    limits.TEXT_SIZE.check(len(data), "the shortcut")
    with parsing("a Windows shortcut"), warnings.catch_warnings(action="ignore"):
        stored = lnk_file(indata=data).get_json()
    strings, blocks = stored["data"], stored["extra"]
    environment = blocks.get("ENVIRONMENTAL_VARIABLES_LOCATION_BLOCK", {})
    return Shortcut(
        target=_local_path(stored["link_info"]) or environment.get("target_unicode") or None,
        arguments=strings.get("command_line_arguments") or "",
        working_folder=strings.get("working_directory") or "",
        product_code=blocks.get("DARWIN_BLOCK", {}).get("product_code_id"),
    )


def excerpt_shortcut(data: bytes) -> bytes:
    """Return a shortcut with only its target, in the block that may hold variables."""
    target = (read_shortcut(data).target or "").encode("utf-16-le", "replace")
    header = _MAGIC + struct.pack("<I36xI12x", _HAS_TARGET_BLOCK, 1)
    return header + struct.pack("<II260x520s4x", 0x314, 0xA0000001, target)


def _local_path(info: dict[str, Any]) -> str:
    base, suffix = (
        info.get(f"{part}_unicode") or info.get(part) or ""
        for part in ("local_base_path", "common_path_suffix")
    )
    return f"{base}{suffix}" if base else ""
