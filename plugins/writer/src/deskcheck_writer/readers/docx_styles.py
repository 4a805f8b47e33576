"""Word's styles and shading, resolved to how text looks (ECMA-376, part 1, 17.3, 17.4 and 17.7)."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lxml.etree import _Element
from msgspec.structs import replace

from deskcheck import limits, sight
from deskcheck_writer.readers.looks import PAPER, PATTERN, Look

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_SHOWN_CAPITALISED = re.compile("caption|footer|header|heading [1-9]")
_OFF = {"0", "false", "off", "none"}
_SWITCHES = {"b": "bold", "i": "italic", "u": "underlined", "vanish": "hidden", "strike": "struck"}
_SIDES = {"start": "left", "end": "right", "both": "justify"}
_HUES = {
    "red": "#ff0000",
    "green": "#00ff00",
    "blue": "#0000ff",
    "cyan": "#00ffff",
    "magenta": "#ff00ff",
    "yellow": "#ffff00",
}
_GREYS = {"black": "#000000", "white": "#ffffff", "darkGray": "#808080", "lightGray": "#c0c0c0"}
_HIGHLIGHTS = _HUES | _GREYS | {f"dark{n.title()}": c.replace("ff", "80") for n, c in _HUES.items()}
# The switches of a table's look, as bits of its older form.
_TABLE_LOOK = ("firstRow", "lastRow", "firstColumn", "lastColumn", "noHBand", "noVBand")
_FIRST_BIT = 0x20
_USUAL_TABLE_LOOK = "04A0"


class Styles:
    """Resolves styles to how text looks."""

    def __init__(self, root: _Element) -> None:
        self._by_id = {style.get(f"{W}styleId", ""): style for style in root.iter(f"{W}style")}
        usual = root.find(f"{W}style[@{W}type='paragraph'][@{W}default='1']")
        self._usual = "" if usual is None else usual.get(f"{W}styleId", "")
        self.default = applied(root.findall(f"{W}docDefaults/*"), Look(points=10))

    def paragraph(self, element: _Element, outer: Look) -> tuple[str, Look, int | None]:
        """Return a paragraph's named style, that style's look, and its outline level."""
        style_id = value(element, "pPr", "pStyle") or self._usual
        chain = self.chain(style_id)
        levels = (value(holder, "pPr", "outlineLvl") for holder in (element, *reversed(chain)))
        level = next(filter(None, levels), "")
        name = (chain and value(chain[-1], "name")) or style_id or "Normal"
        name = name.capitalize() if _SHOWN_CAPITALISED.fullmatch(name) else name
        heading = int(level) + 1 if re.fullmatch("[0-8]", level) else None
        return name, applied(chain, outer), heading

    def chain(self, style_id: str | None) -> list[_Element]:
        """Return a style's ancestors, and then itself."""
        chain: list[_Element] = []
        while style_id in self._by_id:
            chain.insert(0, self._by_id[style_id or ""])
            limits.NESTING.check(len(chain), "a style's line of parents")
            style_id = value(chain[0], "basedOn")
        return chain


class TableStyle:
    """What a table and its style give each cell."""

    def __init__(self, table: _Element, styles: Styles) -> None:
        self._whole = [*styles.chain(value(table, "tblPr", "tblStyle")), table]
        self._parts = [part for each in self._whole for part in each.iterfind(f"{W}tblStylePr")]
        look = table.find(f"{W}tblPr/{W}tblLook")
        stated = {} if look is None else dict(look.items())
        packed = re.fullmatch("[0-9A-Fa-f]{1,4}", str(stated.get(f"{W}val", _USUAL_TABLE_LOOK)))
        bits = int(packed[0], 16) if packed else 0
        self._on = {
            name
            for place, name in enumerate(_TABLE_LOOK)
            if stated.get(W + name, str(bits & _FIRST_BIT << place)) not in _OFF
        }

    def holders(self, row: int, rows: int, column: int, columns: int) -> list[_Element]:
        """Return what formats the cell at a place, the weakest first."""
        on = self._on
        bands = {
            f"band{1 + (column - ('firstColumn' in on)) % 2}Vert": "noVBand" not in on,
            f"band{1 + (row - ('firstRow' in on)) % 2}Horz": "noHBand" not in on,
        }
        edges = {
            "firstCol": "firstColumn" in on and column == 0,
            "lastCol": "lastColumn" in on and column == columns - 1,
            "firstRow": "firstRow" in on and row == 0,
            "lastRow": "lastRow" in on and row == rows - 1,
        }
        parts = edges if edges["firstRow"] else bands | edges
        names = [name for name, applies in parts.items() if applies]
        found = (part for name in names for part in self._parts if part.get(f"{W}type") == name)
        return [*self._whole, *found]


def value(element: _Element, *steps: str, attribute: str = "val") -> str | None:
    """Return a property's value. One that is there without a value is `on`."""
    found = element.find("/".join(W + step for step in steps))
    return None if found is None else found.get(W + attribute, "on")


def is_on(element: _Element, *steps: str) -> bool:
    """Whether a switch is there, and not turned off."""
    return (value(element, *steps) or "off") not in _OFF


def colour(written: str | None) -> str | None:
    """Return a colour as `#rrggbb`, or None for the automatic one."""
    found = re.fullmatch("#?([0-9a-f]{6})(?: .*)?", (written or "").lower())
    return f"#{found[1]}" if found else None


def shades(holder: _Element, *properties: str) -> Iterator[str | None]:
    """Yield the shading that each of some groups of properties sets. None is no shading."""
    for shading in (s for each in properties for s in holder.iterfind(f"{W}{each}/{W}shd")):
        pattern, fill = shading.get(f"{W}val", "clear"), colour(shading.get(f"{W}fill"))
        if share := re.fullmatch("pct([0-9]{1,2})|solid", pattern):
            dots = colour(shading.get(f"{W}color")) or "#000000"
            yield sight.blend(dots, fill or PAPER, int(share[1] or 100) / 100).lower()
        else:
            yield {"nil": None, "clear": fill}.get(pattern, PATTERN)


def applied(holders: Sequence[_Element], look: Look) -> Look:
    """Return a look with the properties of some styles, paragraphs or runs applied in turn."""
    for holder in holders:
        if next(holder.iterchildren(f"{W}rPr", f"{W}pPr"), None) is not None:
            look = replace(look.having(_details(holder)), **_changes(holder))
    return look


def _changes(holder: _Element) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for tag, field in _SWITCHES.items():
        if (switch := value(holder, "rPr", tag)) is not None:
            changes[field] = switch not in _OFF
    if is_on(holder, "rPr", "dstrike"):
        changes["struck"] = True
    if size := re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?)(pt)?", value(holder, "rPr", "sz") or ""):
        changes["points"] = float(size[1]) / (1 if size[2] else 2)
    if (ink := value(holder, "rPr", "color")) is not None:
        changes["colour"] = colour(ink)
    if (highlight := value(holder, "rPr", "highlight")) is not None:
        changes["highlight"] = _HIGHLIGHTS.get(highlight)
    for field, properties in (("background", "rPr"), ("shading", "pPr")):
        changes.update((field, shade) for shade in shades(holder, properties))
    if re.fullmatch("[A-Za-z]{1,20}", side := value(holder, "pPr", "jc") or ""):
        changes["alignment"] = _SIDES.get(side, side)
    return changes


def _details(holder: _Element) -> dict[str, str]:
    found = {
        "font-family": value(holder, "rPr", "rFonts", attribute="ascii"),
        "text-position": value(holder, "rPr", "vertAlign"),
    }
    unset = {"on", "baseline"}
    return {name: "" if v in unset else v.lower() for name, v in found.items() if v is not None}
