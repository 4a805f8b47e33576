"""The extensions and settings of VS Code and the editors built from it."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Absent, Case, Collector, Outcome, Snapshot, System, Unavailable, all_of, needs
from deskcheck_installers.apps.evidence import code_server
from deskcheck_installers.apps.readers import vscode
from deskcheck_kit.desktop_needs import off_a_desktop

EDITOR = off_a_desktop(
    needs.app(
        "VS Code",
        *("code", "code-insiders", "codium", "code-server", "/Applications/Visual Studio Code.app"),
        fix="Install it, and leave the setting extensions.autoUpdate on.",
    )
)

_APP_DATA: dict[System, str] = {
    "linux": "~/.config",
    "macos": "~/Library/Application Support",
    "windows": "~/AppData/Roaming",
}
_DESKTOP = {"Code": ".vscode", "Code - Insiders": ".vscode-insiders", "VSCodium": ".vscode-oss"}


class Addon(Struct, frozen=True):
    """The extension to install."""

    name: str
    version: str

    @property
    def file(self) -> str:
        """Where setup puts it."""
        return f"~/fixtures/{self.name}-{self.version}.vsix"


class Editor:
    """One edition's files, given the folder of its extensions and its `User` folder."""

    def __init__(self, extensions: str, user: str) -> None:
        self.extensions = extensions
        self.index = f"{extensions}/extensions.json"
        self.settings = f"{user}/settings.json"
        self.database = f"{user}/globalStorage/state.vscdb"
        self._is_served = user.startswith(code_server.DATA)

    def installed(self, state: Snapshot) -> list[vscode.Installed]:
        """Return the extensions that it lists."""
        return state.read(self.index, vscode.read_extensions) if state.exists(self.index) else []

    def unpacked(self, state: Snapshot, entry: vscode.Installed, vsix: bytes) -> vscode.Package:
        """Return what a listed extension's files are. They must add what the packed ones do."""
        path = f"{self.extensions}/{entry.folder}/package.json"
        if path not in state.files(self.extensions):
            raise Absent("the extension is listed, but its files are missing", where=path)
        manifest, packed = state.read(path, vscode.read_manifest), vscode.read_packed_manifest(vsix)
        adds = manifest.contributes
        if adds is not None and adds.keys() != (packed.contributes or {}).keys():
            fault = "the extension is listed, but its files are not the packed ones"
            raise Absent(fault, where=path)
        return manifest.package

    def updates_automatically(self, state: Snapshot) -> bool:
        """Whether the setting for all extensions is on."""
        absent = not state.exists(self.settings)
        return absent or state.read(self.settings, vscode.read_settings).auto_update

    def held_back(self, state: Snapshot) -> set[str]:
        """Return the extensions that are known not to update, whatever that setting is."""
        pinned = {each.package.id for each in self.installed(state) if each.pinned}
        return pinned.union(self._stored(state).not_updated)

    def disabled(self, state: Snapshot) -> set[str]:
        """Return the extensions that are known to be switched off."""
        return set(self._stored(state).disabled)

    def storage(self, state: Snapshot) -> str:
        """Return where its Auto Update boxes, and which extensions are off, were read from."""
        is_in_browser = self._is_served and state.names(code_server.STORAGE)
        return code_server.STORAGE if is_in_browser else self.database

    def _stored(self, state: Snapshot) -> vscode.State:
        if self.storage(state) == code_server.STORAGE:
            return state.item(code_server.STORAGE, vscode.read_browser_state)
        is_there = state.exists(self.database)
        return state.sqlite(self.database, vscode.read_state) if is_there else vscode.State()

    def require_readable_auto_update(self, state: Snapshot) -> None:
        """Raise `Unavailable` for an edition that keeps the Auto Update boxes out of reach."""
        if self._is_served and self.storage(state) == self.database:
            raise Unavailable(
                "code-server keeps a changed Auto Update box in the browser's storage, which is "
                "collected only on --machine desktop: use that, or desktop VS Code"
            )


def editors(os: System) -> list[Editor]:
    """Return every edition that a system may have."""
    desktop = [
        Editor(f"~/{folder}/extensions", f"{_APP_DATA[os]}/{name}/User")
        for name, folder in _DESKTOP.items()
    ]
    return [*desktop, Editor(f"{code_server.DATA}/extensions", f"{code_server.DATA}/User")]


def collect(evidence: Collector[Addon]) -> None:
    """Record each edition's extensions, and what its settings and state say of updating them."""
    if evidence.phase == "before":
        evidence.file(evidence.values.file)
    for editor in editors(evidence.os):
        evidence.tree(
            editor.extensions, include=["package.json"], depth=2, keep=vscode.excerpt_manifest
        )
        evidence.file(editor.index, keep=vscode.excerpt_extensions)
        evidence.file(editor.settings, keep=vscode.excerpt_settings)
        evidence.sqlite(editor.database, keep=vscode.excerpt_state)
    if evidence.machine.is_desktop and evidence.phase == "after":
        code_server.collect_storage(evidence)


def find(case: Case[Addon]) -> tuple[vscode.Package, Editor, vscode.Installed]:
    """Return what the .vsix file holds, the edition that lists it, and its entry there."""
    wanted = case.before.read(case.values.file, vscode.read_vsix)
    found = [
        (wanted, editor, entry)
        for editor in editors(case.os)
        for entry in editor.installed(case.after)
        if entry.package.id == wanted.id
    ]
    return case.one_of(f"installed {wanted.id}", found, where=editors(case.os)[0].index)


def others_kept(case: Case[Addon]) -> Outcome:
    """Judge that automatic updates are still on, and all other extensions are as they were."""
    before, after, parts = case.before, case.after, []
    spared = before.read(case.values.file, vscode.read_vsix).id
    for editor in editors(case.os):
        if not editor.updates_automatically(after) and editor.updates_automatically(before):
            parts.append(Outcome(0, "extensions.autoUpdate on", "it is off", editor.settings))
        others = {each.package.id for each in editor.installed(before)} - {spared}
        harms = {
            "uninstalled": others - {each.package.id for each in editor.installed(after)},
            "disabled": editor.disabled(after) - editor.disabled(before),
            "Auto Update changed": editor.held_back(before) ^ editor.held_back(after),
        }
        for harm, ids in harms.items():
            if harmed := ", ".join(sorted(ids & others)):
                expected = "the other extensions as they were"
                parts.append(Outcome(0, expected, f"{harm}: {harmed}", editor.index))
    kept = "automatic updates as they were"
    return all_of(Outcome(1, kept, kept), *parts)
