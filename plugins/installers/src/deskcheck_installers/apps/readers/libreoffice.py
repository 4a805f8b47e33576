"""LibreOffice extensions: packed, installed, and chosen as a grammar checker. Seen: 7.4."""

from __future__ import annotations

from urllib.parse import unquote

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

    That `folder` is below `uno_packages`. It is `usable` if its licence was accepted and its
    requirements were met.
    """

    id: str
    version: str
    folder: str
    usable: bool


def read_oxt(data: bytes) -> Oxt:
    """Read an .oxt file."""
    archive = Archive(data)
    description = archive.xml("description.xml")
    id, version = (
        str(description.xpath(f"string(*[local-name()='{tag}'][last()]/@value)"))
        for tag in ("identifier", "version")
    )
    if not id:
        raise Malformed("the extension's description has no identifier")
    checkers = [
        node.get(f"{_OOR}name", "")
        for name in archive
        if name.endswith(".xcu")
        for node in archive.xml(name).iterfind(f".//node[@{_OOR}name='GrammarCheckers']/node")
    ]
    return Oxt(id, version, description.findtext("{*}display-name/{*}name") or id, tuple(checkers))


def read_registrations(data: bytes) -> list[Registration]:
    """Read `uno_packages.pmap`: a mark, then a line with an id and a line of fields for each."""
    if data and not data.startswith(b"Pmp1"):
        raise Malformed("it is not LibreOffice's map of extensions")
    limits.TEXT_SIZE.check(len(data), "the map of extensions")
    lines = data[4:].replace(b"%%", b"%").split(b"\n")  # the one escape that a name can hold
    registrations = []
    for key, value in zip(lines[::2], lines[1::2], strict=False):
        if key.startswith(b"\xff"):
            fields = (each.decode(errors="replace") for each in (key[1:], *value.split(b"\xff")))
            id, temporary, file, _, version, failed, *_ = *fields, "", "", "", ""
            folder = f"{temporary}_/{file}"
            registrations.append(Registration(id, version, folder, failed in {"", "0"}))
    return registrations


def read_disabled(data: bytes) -> list[str]:
    """Read the bundle backend's `backenddb.xml`, and return the folders that are switched off."""
    revoked = parse_xml(data).iterfind("{*}extension[@revoked='true']")
    return [unquote(each.get("url", "")).partition("/uno_packages/")[2] for each in revoked]


def read_grammar_checkers(data: bytes) -> dict[str, tuple[str, ...]]:
    """Read `registrymodifications.xcu`, and return the checkers listed for each language.

    LibreOffice uses only the first of each list.
    """
    checkers = {}
    for prop in parse_xml(data).iterfind(f"item[@{_OOR}path='{_CHECKER_LIST}']/prop"):
        names = [each.text or "" for each in prop.iterfind("value/it")]
        checkers[prop.get(f"{_OOR}name", "")] = tuple(names or prop.findtext("value", "").split())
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
