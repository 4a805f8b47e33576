"""DrawingML's colours, lines and fonts, resolved through the theme."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Final

from msgspec import Struct, field

from deskcheck_excel_charts.readers.colours import (
    Rgb,
    adjusted,
    encoded,
    linear,
    to_hex,
    to_rgb,
    translucent,
)
from deskcheck_excel_charts.readers.markup import NOTHING, Node, to_number
from deskcheck_excel_charts.readers.model import INVISIBLE, Font, Line

EMU_PER_POINT: Final = 12_700

_HEX = re.compile("[0-9A-Fa-f]{6}")
_PLAIN: Final = {"dk1": "#000000", "lt1": "#FFFFFF"}
_USUAL_MAP: Final = {"tx1": "dk1", "bg1": "lt1", "tx2": "dk2", "bg2": "lt2"}
_SYSTEM: Final = {"windowText": "000000", "window": "FFFFFF"}
_CELL_ORDER: Final = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)))
_MIXED_FILLS: Final = {"gradFill": "gradient", "pattFill": "pattern", "blipFill": "picture"}
_SMALLEST_SIZE: Final = 100


class Theme(Struct, frozen=True):
    """The colours and fonts that a chart can name.

    Attributes:
        scheme: Each colour, by its slot.
        typefaces: The two typefaces, by their aliases.
        slots: The slot for which each other name of a colour stands.
    """

    scheme: Mapping[str, str] = field(default_factory=_PLAIN.copy)
    typefaces: Mapping[str, str] = {}
    slots: Mapping[str, str] = field(default_factory=_USUAL_MAP.copy)

    def overridden(self, elements: Node, mapping: Node = NOTHING) -> Theme:
        """Return it with some of a theme's elements laid over it, and a chart's `clrMapOvr`."""
        if not elements and not mapping:
            return self
        colours = {slot.name: _literal(slot.first) for slot in (elements / "clrScheme").children()}
        typefaces = {
            alias: (elements / "fontScheme" / name / "latin").get("typeface")
            for alias, name in (("+mn-lt", "minorFont"), ("+mj-lt", "majorFont"))
        }
        return Theme(
            {**self.scheme, **{slot: colour for slot, colour in colours.items() if colour}},
            {**self.typefaces, **{alias: name for alias, name in typefaces.items() if name}},
            {**self.slots, **mapping.attributes},
        )

    def accent(self, index: int) -> str | None:
        """Return the colour that Excel gives a series by itself. It shades those after six."""
        return self.named(f"accent{index + 1}")

    def fill(self, holder: Node) -> str | None:
        """Return the fill that a shape, line or run sets, or None if it sets none."""
        if solid := holder / "solidFill":
            return self.colour(solid.first)
        if mixed := next(holder.children(*_MIXED_FILLS), None):
            parts = mixed.descendants("gs", "fgClr", "bgClr")
            colours = filter(None, (self.colour(part.first) for part in parts))
            return " ".join([_MIXED_FILLS[mixed.name], *dict.fromkeys(colours)])
        return INVISIBLE if holder / "noFill" else None

    def named(self, name: str) -> str | None:
        """Return a colour of the theme, such as `tx1`."""
        return self.scheme.get(self.slots.get(name, name))

    def line(self, shape: Node, automatic: str | None = None) -> Line:
        """Return a shape's line, in the `automatic` colour if it sets none."""
        if not (line := shape / "ln"):
            return Line(automatic)
        width, dash = line.number("w"), (line / "prstDash").get()
        return Line(
            self.fill(line) or automatic,
            None if width is None else round(width / EMU_PER_POINT, 2),
            "custom" if line / "custDash" else None if dash == "solid" else dash,
        )

    def font(self, *runs: Node) -> Font:
        """Return the font of text, given the run properties that apply, nearest first."""
        typeface = next(filter(None, ((run / "latin").get("typeface") for run in runs)), "+mn-lt")
        size = next(filter(None, (run.number("sz") for run in runs)), 1000)
        colour = next(filter(None, map(self.fill, runs)), None)
        named = self.typefaces.get(typeface) if typeface.startswith("+") else typeface
        highlight = next(filter(None, (run / "highlight" for run in runs)), NOTHING)
        return Font(named, max(size, _SMALLEST_SIZE) / 100, colour, self.colour(highlight.first))

    def fonts(self, body: Node, *inherited: Node) -> list[Font]:
        """Return each font in which a body of text has letters."""
        found = (
            self.font(*filter(None, (run / "rPr", paragraph / "pPr" / "defRPr", *inherited)))
            for paragraph in body.children("p")
            for run in paragraph.children("r", "fld")
            if (run / "t").text.strip()
        )
        return list(dict.fromkeys(found))

    def cell_colour(self, colour: Node) -> str | None:
        """Return a colour in the form that cells and sparklines use."""
        slot = dict(enumerate(_CELL_ORDER)).get(colour.integer("theme", default=-1), "")
        if not (base := self.scheme.get(slot) or _from_digits((colour.get("rgb") or "")[-6:])):
            return None
        tint = colour.number("tint") or 0
        return to_hex(adjusted(to_rgb(base), lightness=1 - abs(tint), offset=max(tint, 0)))

    def colour(self, colour: Node) -> str | None:
        """Return what an element such as `schemeClr` comes to."""
        base = self.named(colour.get() or "") if colour.name == "schemeClr" else _literal(colour)
        if base is None or not colour.first:
            return base
        rgb, opacity = to_rgb(base), 1.0
        for change in colour.children():
            if change.name == "alpha":
                opacity = _share(change)
            else:
                rgb = _changed(rgb, change.name, _share(change))
        return translucent(to_hex(rgb), opacity)


def _literal(colour: Node) -> str | None:
    value = colour.get() or ""
    match colour.name:
        case "scrgbClr":
            return to_hex([encoded(_share(colour, channel)) for channel in "rgb"])
        case "sysClr":
            value = colour.get("lastClr") or _SYSTEM.get(value, "")
        case "prstClr":
            value = _preset(value)
    return _from_digits(value)


def _from_digits(digits: str) -> str | None:
    return f"#{digits.upper()}" if _HEX.fullmatch(digits) else None


def _preset(name: str) -> str:
    """Look up a preset colour. They are those of CSS, with some words shortened."""
    from PIL.ImageColor import colormap, getrgb

    for short, word in (("dk", "dark"), ("lt", "light"), ("med", "medium")):
        name = re.sub(f"^{short}(?=[A-Z])", word, name)
    return bytes(getrgb(name)).hex() if name.lower() in colormap else ""


def _share(node: Node, attribute: str = "val") -> float:
    text = node.get(attribute) or ""
    return (to_number(text.removesuffix("%")) or 0) / (100 if text.endswith("%") else 100_000)


def _changed(rgb: Rgb, change: str, amount: float) -> Rgb:
    match change:
        case "lumMod":
            return adjusted(rgb, lightness=amount)
        case "lumOff":
            return adjusted(rgb, offset=amount)
        case "satMod":
            return adjusted(rgb, saturation=amount)
        case "shade" | "tint":
            white = 1 - amount if change == "tint" else 0
            return [encoded(linear(share) * amount + white) for share in rgb]
    return rgb
