"""Installed packages, and the files that each one owns."""

from __future__ import annotations

from typing import Any

from deskcheck import Collector, Snapshot
from deskcheck_installers.macos.readers.installs import read_bom, read_receipt

RECEIPTS = "/private/var/db/receipts"


def receipt_files(identifier: str) -> tuple[str, str]:
    """Return the paths of a package's receipt and of its bill of materials."""
    return f"{RECEIPTS}/{identifier}.plist", f"{RECEIPTS}/{identifier}.bom"


def record_packages(evidence: Collector[Any], *identifiers: str) -> None:
    """Record which receipts there are, and these packages' receipts and files in full.

    Forgetting a package deletes its list of files, so the start's list is used at the end too.
    """
    evidence.tree(RECEIPTS, depth=1, content=False)
    for identifier in identifiers:
        for path in receipt_files(identifier):
            evidence.file(path)
        for path in owned_files(evidence.before or evidence.so_far, identifier):
            evidence.file(path)


def owned_files(state: Snapshot, identifier: str) -> list[str]:
    """Return the files and links that a package's receipt lists."""
    receipt, bom = receipt_files(identifier)
    return state.read(receipt, read_receipt).files(state.read(bom, read_bom))
