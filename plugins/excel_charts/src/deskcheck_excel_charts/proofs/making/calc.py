"""Embedding chart objects in a spreadsheet, as Calc 7.4 does."""

from __future__ import annotations

import re
from typing import Any, Final

from deskcheck.proofs import Scene
from deskcheck_excel_charts.fixtures import write_ods
from deskcheck_excel_charts.proofs.making.answer import Draft, Saver
from deskcheck_kit.archives import pack, unpack

_ODF: Final = "urn:oasis:names:tc:opendocument:xmlns"
GENERATOR: Final = "LibreOffice/7.4.7.2$Linux_X86_64 LibreOffice_project/40$Build-2"


def _save(scene: Scene[Any], draft: Draft) -> None:
    parts = {name: content.decode() for name, content in unpack(write_ods(draft.sheets)).items()}
    frames = entries = ""
    for number, chart in enumerate(draft.pieces, 1):
        parts[f"Object {number}/content.xml"] = chart
        frames += (
            '<draw:frame svg:width="6.2988in" svg:height="3.5429in" svg:x="6in" svg:y="0.2in">'
            f'<draw:object xlink:href="./Object {number}" xlink:type="simple"/></draw:frame>'
        )
        entries += _entry(f"Object {number}/", "application/vnd.oasis.opendocument.chart")
        entries += _entry(f"Object {number}/content.xml", "text/xml")
    shapes = (
        f'<table:shapes xmlns:draw="{_ODF}:drawing:1.0" xmlns:svg="{_ODF}:svg-compatible:1.0" '
        f'xmlns:xlink="http://www.w3.org/1999/xlink">{frames}</table:shapes>'
    )
    for name, place, addition in (
        ("content.xml", "(?=<table:table-column)", shapes),
        ("META-INF/manifest.xml", "(?=</manifest:manifest>)", entries),
        *[("meta.xml", "ODFPY[^<]*", GENERATOR)] * draft.by_app,
    ):
        parts[name] = re.sub(place, addition, parts[name], count=1)
    scene.write(draft.path, pack(parts))


save = Saver(_save, {"linux": "soffice.bin", "macos": "soffice", "windows": "soffice.bin"})


def _entry(path: str, kind: str) -> str:
    return f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{kind}"/>'
