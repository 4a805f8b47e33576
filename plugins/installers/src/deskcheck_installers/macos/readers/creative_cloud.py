"""Creative Cloud: its switches for automatic updates, and an app's languages.

Adobe documents none of this. The element names follow what public admin tools read, and the window
is taken to be a page of switches, each labelled by its own name or by the text beside it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from deskcheck import Malformed, UiNode
from deskcheck.reading import parse_xml
from deskcheck.text import plain
from deskcheck_installers.macos.readers.plists import flag

PHOTOSHOP = "Photoshop"

_APPS = {
    "ACR": "Camera Raw",
    "AEFT": "After Effects",
    "AICY": "InCopy",
    "AME": "Media Encoder",
    "APRO": "Acrobat",
    "AUDT": "Audition",
    "CHAR": "Character Animator",
    "DRWV": "Dreamweaver",
    "FLPR": "Animate",
    "IDSN": "InDesign",
    "ILST": "Illustrator",
    "KBRG": "Bridge",
    "LRCC": "Lightroom",
    "LTRM": "Lightroom Classic",
    "PHSP": PHOTOSHOP,
    "PHSPBETA": "Photoshop (Beta)",
    "PPRO": "Premiere Pro",
}
_BY_LABEL = {name.casefold(): name for name in _APPS.values()}
_AUTO_UPDATE = re.compile(r"auto(?:matic)?[- ]?updates?", re.IGNORECASE)
_DECORATION = re.compile(r"\b(?:adobe|enable|for)\b|\(?\b20[0-9]{2}\b\)?|:", re.IGNORECASE)
_SWITCH_ROLES = {"AXCheckBox", "AXSwitch", "CheckBox"}
_MASK = "(not kept)"


class AutoUpdates(Struct, frozen=True):
    """The master switch, which is None if it was not seen, and each app's own."""

    master: bool | None
    apps: dict[str, bool]


class Preferences(Struct, frozen=True):
    """A `.prefs` file: its plain properties, and the switches if it is the one that has them.

    The property `keepAppAlwaysUpToDate` is about Creative Cloud itself, not about its apps.
    """

    properties: dict[str, str]
    auto_updates: AutoUpdates | None


def read_preferences(data: bytes) -> Preferences:
    """Read a `com.adobe.*.prefs` file. An app's switch that was never touched is on."""
    root = parse_xml(data)
    if root.tag != "prefs":
        raise Malformed("the XML is not a file of Creative Cloud's preferences")
    properties = {each.get("key", ""): each.text or "" for each in root.iterfind("property")}
    panel = properties.pop("Apps_Panel_Pref", "").strip()
    section = parse_xml(panel.encode()).find(".//autoUpdatePreferences") if panel else None
    if section is None:
        return Preferences(properties, None)
    apps = {}
    for app in section.iterfind("app"):
        code = app.findtext("sapcode", "").strip()
        apps[_APPS.get(code, code)] = flag(app.findtext("autoUpdatePreference")) is not False
    return Preferences(properties, AutoUpdates(flag(section.findtext("autoUpdateEnabled")), apps))


def write_preferences(switches: AutoUpdates | None, digest: str) -> bytes:
    """Return a `.prefs` file with only the switches, and the digest of the file that had them."""
    from lxml.builder import E
    from lxml.etree import tostring

    root = E.prefs(E.property(digest, key="sha256"))
    if switches is not None:
        apps = (
            E.app(E.sapcode(name), E.autoUpdatePreference(str(is_on)))
            for name, is_on in switches.apps.items()
        )
        panel = E.panel(E.autoUpdatePreferences(E.autoUpdateEnabled(str(switches.master)), *apps))
        root.append(E.property(tostring(panel).decode(), key="Apps_Panel_Pref"))
    return tostring(root)


def excerpt_application(data: bytes) -> bytes:
    """Return `AMT/application.xml` with only the languages, and no serial number."""
    from lxml.builder import E
    from lxml.etree import tostring

    languages = E.Data(",".join(read_languages(data)), key="installedLanguages")
    return tostring(E.Configuration(languages))


def read_languages(data: bytes) -> list[str]:
    """Read the installed languages from an app's `AMT/application.xml`."""
    codes = parse_xml(data).findtext(".//Data[@key='installedLanguages']", "")
    return [code.strip() for code in codes.split(",") if code.strip()]


def mentions_auto_updates(window: UiNode) -> bool:
    """Whether a window speaks of automatic updates at all."""
    return any(_AUTO_UPDATE.search(_words(node)) for node in window.walk())


def read_switches(window: UiNode) -> AutoUpdates:
    """Read the page of automatic updates. Other options on that page are left out."""
    master, apps = None, dict[str, bool]()
    for label, is_on in _switches(window) if mentions_auto_updates(window) else ():
        subject = _subject(label)
        if app := _BY_LABEL.get(subject):
            apps[app] = apps.get(app, False) or is_on
        elif not subject and _AUTO_UPDATE.search(label):
            master = is_on
    return AutoUpdates(master, apps)


def excerpt_window(node: UiNode) -> UiNode:
    """Return a window in which all text is masked, but for the labels and states of switches."""
    return UiNode(
        role=node.role,
        name=_masked(node.name),
        value=node.value and _masked(node.value),
        states=node.states,
        children=tuple(map(excerpt_window, node.children)),
    )


def _masked(words: str) -> str:
    if _subject(plain(words)) in {"", "on", "off", "0", "1", *_BY_LABEL}:
        return words
    return f"auto-update {_MASK}" if _AUTO_UPDATE.search(plain(words)) else _MASK


def _subject(label: str) -> str:
    return plain(_DECORATION.sub(" ", _AUTO_UPDATE.sub(" ", label))).casefold()


def _switches(window: UiNode) -> Iterator[tuple[str, bool]]:
    """Yield each switch with its label: its own name, or else the first text in its row."""
    # Windows calls a switch a button, which passes for one only if it is on or says so.
    roles = _SWITCH_ROLES | {node.role for node in window.walk() if "checked" in node.states}
    pending = [(window, "")]
    while pending:
        node, row = pending.pop()
        if node.role in roles:
            name, is_on = plain(node.name), "checked" in node.states or node.value == "1"
            is_bare = name.casefold() in {"", "on", "off"} or _AUTO_UPDATE.fullmatch(name)
            says_so = name.casefold() == "off" or _AUTO_UPDATE.search(name)
            if is_on or says_so or node.role in _SWITCH_ROLES:
                yield (row if is_bare and row else name), is_on
            continue
        if not row and sum(each.role in roles for each in node.walk()) == 1:
            row = next(filter(None, (_words(n) for n in node.walk() if n.role not in roles)), "")
        pending += [(child, row) for child in reversed(node.children)]


def _words(node: UiNode) -> str:
    return plain(node.name or node.value or "")
