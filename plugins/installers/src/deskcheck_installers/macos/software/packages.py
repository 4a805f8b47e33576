"""Installer packages, built with `pkgbuild` and installed with `installer`."""

from __future__ import annotations

import plistlib
import posixpath
import stat
import struct
from typing import Any

from deskcheck import Stage
from deskcheck_installers.macos.evidence.packages import receipt_files
from deskcheck_installers.macos.readers.bundles import INFO
from deskcheck_installers.macos.software import tools
from deskcheck_installers.macos.software.tools import Files

_HEADER_BYTES = 512
_NODE_BYTES = 4096


def install_package(stage: Stage[Any], identifier: str, version: str, payload: Files) -> None:
    """Install files, given by their paths from the root, so that they have a receipt.

    A file that an earlier package of this setup installed is then owned by both.
    """
    apps = [path.removesuffix(f"/{INFO}") for path in payload if path.endswith(f".app/{INFO}")]
    for path in (*(f"/{path}" for path in (*apps, *payload)), *receipt_files(identifier)):
        stage.claim(path)
    if not stage.machine.live:
        tools.report_stand_in(f"the receipt of {identifier}", "pkgbuild")
        _imitate_installer(stage, identifier, version, payload)
        return
    with tools.workshop(stage) as folder:
        root, components, package = (f"{folder}/{name}" for name in ("root", "c.plist", "p.pkg"))
        tools.unpack(stage.machine, payload, root)
        options = ["--root", root, "--identifier", identifier, "--version", version]
        if apps:
            # Otherwise the installer updates any copy that it finds, even one in the Trash.
            fixed = [{"RootRelativeBundlePath": app, "BundleIsRelocatable": False} for app in apps]
            stage.machine.write(components, plistlib.dumps(fixed))
            options += ["--component-plist", components]
        tools.run(stage.machine, "pkgbuild", *options, "--install-location", "/", package)
        tools.run(stage.machine, "installer", "-pkg", package, "-target", "/")
    stage.files += [f"/{path}" for path in payload]


def _imitate_installer(stage: Stage[Any], identifier: str, version: str, payload: Files) -> None:
    for path, file in payload.items():
        stage.write(f"/{path}", file.content, mode=file.mode)
    receipt, bom = receipt_files(identifier)
    record = {"PackageIdentifier": identifier, "PackageVersion": version, "InstallPrefixPath": "/"}
    stage.write(receipt, plistlib.dumps(record, fmt=plistlib.FMT_BINARY))
    stage.write(bom, bill_of_materials(payload))


def bill_of_materials(payload: Files) -> bytes:
    """Write the list of a small payload's paths, as one leaf and without checksums."""
    folders = {
        "/".join(path.split("/")[:n]) for path in payload for n in range(path.count("/") + 1)
    }
    paths = sorted({*folders, *payload}, key=lambda path: path.split("/"))
    ids = {path: number for number, path in enumerate(paths, start=1)}
    blocks = [b""]

    def add(block: bytes) -> int:
        blocks.append(block)
        return len(blocks) - 1

    leaf = struct.pack(">2H2I", 1, len(paths), 0, 0)
    for path in paths:
        file = payload.get(path)
        kind, mode = (1, stat.S_IFREG | file.mode) if file else (2, stat.S_IFDIR | 0o755)
        size = len(file.content) if file else 0
        details = add(struct.pack(">2B2H4IBII", kind, 1, 3, mode, 0, 0, 0, size, 1, 0, 0))
        parent, name = posixpath.split(path)
        naming = struct.pack(">I", ids[parent] if path else 0) + (name or ".").encode() + b"\0"
        leaf += struct.pack(">2I", add(struct.pack(">2I", ids[path], details)), add(naming))
    tree = add(struct.pack(">4s4IB", b"tree", 1, add(leaf), _NODE_BYTES, len(paths), 0))
    variables = struct.pack(">2IB5s", 1, tree, 5, b"Paths")

    body, index = variables, struct.pack(">I", len(blocks))
    for block in blocks:
        index += struct.pack(">2I", _HEADER_BYTES + len(body) if block else 0, len(block))
        body += block
    index += struct.pack(">I", 0)  # no free blocks
    places = (_HEADER_BYTES + len(body), len(index), _HEADER_BYTES, len(variables))
    header = struct.pack(">8s6I", b"BOMStore", 1, len(blocks) - 1, *places)
    return header.ljust(_HEADER_BYTES, b"\0") + body + index
