"""LibreOffice extensions: packed, installed, and chosen as a grammar checker. Seen: 7.4."""

from __future__ import annotations

from urllib.parse import unquote_to_bytes

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import Archive, parse_xml

_OOR = "{http://openoffice.org/2001/registry}"
_CHECKER_LIST = "/org.openoffice.Office.Linguistic/ServiceManager/GrammarCheckerList"


class Oxt(Struct, frozen=True):
    """A packed extension, with the names of the grammar checkers that it registers."""

    id: str
    version: str
    name: str
    grammar_checkers: tuple[str, ...]


class Registration(Struct, frozen=True):
    """An entry of `uno_packages.pmap`. A removed extension has none, though its folder stays.

    Attributes:
        id: Which extension.
        version: Its version.
        folder: Where it is unpacked, below `uno_packages`.
        usable: Whether its licence was accepted and its requirements were met.
    """

    id: str
    version: str
    folder: str
    usable: bool


def read_oxt(data: bytes) -> Oxt:
    """Read an .oxt file."""
    archive = Archive(data)
    description = archive.xml("description.xml")
    values = {
        tag: element.get("value", "")
        for tag in ("identifier", "version")
        for element in description.iterfind(f"{{*}}{tag}")
    }
    if not values.get("identifier"):
        raise Malformed("the extension's description has no identifier")
    configurations = [name for name in archive if name.endswith(".xcu")]
    checkers = [
        node.get(f"{_OOR}name", "")
        for name in configurations
        for node in archive.xml(name).iterfind(f".//node[@{_OOR}name='GrammarCheckers']/node")
    ]
    name = description.findtext("{*}display-name/{*}name") or values["identifier"]
    return Oxt(values["identifier"], values.get("version", ""), name, tuple(checkers))


def read_registrations(data: bytes) -> list[Registration]:
    """Read `uno_packages.pmap`: a mark, then a line with an id and a line of fields for each."""
    if not data.startswith(b"Pmp1"):
        if data:
            raise Malformed("it is not LibreOffice's map of extensions")
        return []
    limits.TEXT_SIZE.check(len(data), "the map of extensions")
    lines, registrations = data[4:].split(b"\n"), []
    for key, value in zip(lines[::2], lines[1::2], strict=False):
        if key.startswith(b"\xff"):
            temporary, file, _, version, failed, *_ = map(
                _text, (value + b"\xff" * 4).split(b"\xff")
            )
            folder = f"{temporary}_/{file}"
            registrations.append(Registration(_text(key[1:]), version, folder, failed in {"", "0"}))
    return registrations


def _text(field: bytes) -> str:
    """Undo the map's one escape that can occur in a name."""
    return field.replace(b"%%", b"%").decode(errors="replace")


def read_disabled(data: bytes) -> list[str]:
    """Read the bundle backend's `backenddb.xml`, and return the folders that are switched off."""
    urls = [
        unquote_to_bytes(extension.get("url", "")).decode(errors="replace")
        for extension in parse_xml(data).iterfind("{*}extension")
        if extension.get("revoked") == "true"
    ]
    return [url.partition("/uno_packages/")[2] for url in urls]


def read_grammar_checkers(data: bytes) -> dict[str, tuple[str, ...]]:
    """Read `registrymodifications.xcu`, and return the checkers listed for each language.

    LibreOffice uses only the first of each list.
    """
    checkers = {}
    for item in parse_xml(data).iterfind("item"):
        for prop in item.iterfind("prop") if item.get(f"{_OOR}path") == _CHECKER_LIST else ():
            names = [each.text or "" for each in prop.iterfind("value/it")]
            checkers[prop.get(f"{_OOR}name", "")] = tuple(
                names or (prop.findtext("value") or "").split()
            )
    return checkers


def excerpt_settings(data: bytes) -> bytes:
    """Return `registrymodifications.xcu` with only the lists of grammar checkers."""
    from lxml.builder import E
    from lxml.etree import tostring

    lists = (
        E.prop({f"{_OOR}name": language}, E.value(*map(E.it, names)))
        for language, names in read_grammar_checkers(data).items()
    )
    return tostring(E(f"{_OOR}items", E.item({f"{_OOR}path": _CHECKER_LIST}, *lists)))
