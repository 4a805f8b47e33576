"""Collecting a screenshot, and reading it back from an episode."""

from __future__ import annotations

from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import msgspec
from msgspec.structs import replace

from deskcheck import BadEvidence, Collector, Snapshot, Unavailable
from deskcheck.needs import Need
from deskcheck.reading import parse_plist
from deskcheck_screens.model import INSTALL_OCR, Line, Screenshot

CAPTURE_TYPE = "com.apple.metadata:kMDItemScreenCaptureType"

NEEDS_OCR = Need(
    "OCR, where deskcheck collects",
    INSTALL_OCR,
    lambda _: all(map(find_spec, ("rapidocr", "onnxruntime"))),
)
"""For a task that collects with `ocr=True`."""


def collect(evidence: Collector[Any], path: str, *, ocr: bool = False) -> None:
    """Record a picture with its extended attributes, and if asked the text in it.

    OCR runs now, on the grader, so that grading needs none and always reads the same. A folder
    machine that has a recording of `deskcheck ocr PATH` replays that instead.
    """
    if evidence.file(path, attributes=evidence.os == "macos") is None or not ocr:
        return
    # A file that is no picture has no text, and `screenshot` will say what it is.
    with suppress(BadEvidence), evidence.attempt(_item(path)):
        evidence.add(_item(path), _recognised(evidence, path))


def screenshot(state: Snapshot, path: str, *, attributes: bool = False) -> Screenshot:
    """Return a collected picture, measured. On macOS, `attributes` fills in its `capture`."""
    from deskcheck_screens.pictures import read_screenshot

    shot = state.read(path, read_screenshot)
    stored = state.attributes(path).get(CAPTURE_TYPE) if attributes else None
    return shot if stored is None else replace(shot, capture=_capture_type(stored))


def lines(state: Snapshot, path: str) -> list[Line]:
    """Return the text that was read in a collected picture, from the top.

    Raises:
        Unavailable: OCR was not installed when it was collected.
    """
    screenshot(state, path)
    return state.item(_item(path), msgspec.json.Decoder(list[Line]).decode)


def was_read(state: Snapshot, path: str) -> bool:
    """Whether a picture was collected with `ocr`, as a task's earlier revision may not have."""
    return _item(path) in state.names()


def ocr_command(path: str) -> tuple[str, ...]:
    """Return the command that prints what OCR reads in a picture."""
    return "deskcheck", "ocr", path


def _item(path: str) -> str:
    return f"text of {path}"


def _recognised(evidence: Collector[Any], path: str) -> bytes:
    from deskcheck_screens.ocr import read_lines

    with suppress(Unavailable):
        if not evidence.machine.live and (reply := evidence.machine.run(ocr_command(path)).stdout):
            return reply
    return msgspec.json.encode(read_lines(evidence.so_far.data(path)))


def _capture_type(stored: bytes) -> str | None:
    try:
        kind = parse_plist(stored)
    except BadEvidence:
        return None
    return kind if isinstance(kind, str) else None
