"""A folder that answers as a live Mac would, for testing what is sent across that boundary."""

import json
import plistlib
import subprocess
from datetime import datetime

import deskcheck
from deskcheck import Completed, MachineSpec, Registry, Unavailable, hookimpl
from deskcheck._machines.folder import FolderMachine
from deskcheck_apple_notes.forge.editor import editing, new_store
from deskcheck_apple_notes.store import STORE
from deskcheck_stickies.board import Note
from deskcheck_stickies.stores import macos as stickies

ADDRESS = "stand-in://mac"


class StandInMac(FolderMachine):
    """Plays Notes, `defaults`, `open` and `pgrep`. Tests change its attributes to break it."""

    live = True

    def __init__(self, folder):
        super().__init__(MachineSpec(str(folder / "mac"), "macos"))
        self.episode = folder / "episode"
        self.registry = Registry({"stand_in": _Plugin(self)})
        self.commands = []
        self.running = set()
        self.preferences = {}
        self.windows = {}
        self.script_error = b""
        self.script_output = b""
        self.keeps_dates = True
        self.on_open = lambda: None
        self.forbidden = None
        self.accessible = True
        self.written = []
        with new_store() as notes:
            super().write(STORE, notes.database.serialize())

    def setup(self, task, **options):
        return deskcheck.setup(task, ADDRESS, self.episode, registry=self.registry, **options)

    def grade(self):
        return deskcheck.collect_and_grade(self.episode, force=True, registry=self.registry)

    def reset(self):
        return deskcheck.reset(self.episode, registry=self.registry)

    def missing(self, task):
        """Return what `doctor` finds missing, each with its fix."""
        (found,) = deskcheck.doctor([task], machine=ADDRESS, registry=self.registry).tasks
        return {lack.what: lack.fix for lack in found.missing}

    def notes(self):
        return editing(FolderMachine.locate(self, STORE))

    def type_note(self, text, colour, *, rtf=None):
        """Leave Stickies with this one note."""
        note = Note(id="7", text=text, colour=colour)
        self.write(stickies.text_path(note), rtf.encode() if rtf else stickies.rtf_of(note))
        self.write(stickies.STATE, plistlib.dumps([stickies.entry_of(note)]))

    def locate(self, path, *, follow=False):
        if self._forbids(path):
            raise PermissionError(1, "Operation not permitted")
        return super().locate(path, follow=follow)

    def write(self, path, content, **options):
        self.written.append(path)
        super().write(path, content, **options)

    def ui_tree(self, app):
        if not self.accessible:
            raise Unavailable("allow it in System Settings > Privacy & Security > Accessibility")
        return self.windows.get(app)

    def run(self, argv, *, stdin=b"", timeout=60):
        self.commands.append(tuple(argv))
        status, out, err = 0, b"", b""
        match argv:
            case ["pgrep", *_, name]:
                status = int(name not in self.running)
            case ["osascript", "-e", script]:
                self.running = {name for name in self.running if f'"{name}"' not in script}
            case ["osascript", "-l", "JavaScript", *_] if self.script_error:
                status, err = 1, self.script_error
            case ["osascript", "-l", "JavaScript", "-e", script, request]:
                out = self._script(script, json.loads(request))
            case ["open", *_, bundle]:
                self.running.add(bundle.rpartition(".")[2])
                self.on_open()
            case ["defaults", _, domain, *_] if self._forbids(domain):
                status, err = 1, b"Operation not permitted"
            case ["defaults", "export", domain, "-"]:
                out = plistlib.dumps(self.preferences.get(domain, {}))
            case ["defaults", "write", domain, key, value]:
                parsed = plistlib.loads(f"<plist>{value}</plist>".encode())
                self.preferences.setdefault(domain, {})[key] = parsed
            case ["defaults", "delete", domain, key]:
                del self.preferences[domain][key]
            case _:
                raise Unavailable(f"the stand-in has no {argv[0]}")
        return Completed(tuple(argv), status, out, err)

    def _forbids(self, path):
        return self.forbidden and path.startswith(self.forbidden)

    def _script(self, script, request):
        if "com.apple.Notes" not in script:
            return self.script_output
        self.running.add("Notes")
        with self.notes() as notes:
            if isinstance(request, list):
                self._make(notes, request)
            else:
                _remove(notes, request)
        return b""

    def _make(self, notes, drafts):
        for folder in {draft["folder"] for draft in drafts} - {None}:
            notes.add_folder(folder)
        for draft in drafts:
            text = draft["body"].replace("<h1>", "").replace("</h1>", "").replace("<br>", "")
            lines = text.removeprefix("<div>").removesuffix("</div>").split("</div><div>")
            dated = self.keeps_dates and draft["created"]
            created = datetime.fromisoformat(draft["created"]) if dated else None
            notes.add_note(lines, draft["folder"] or "Notes", created=created)


def _remove(notes, request):
    trash = "ZFOLDER = (SELECT Z_PK FROM ZICCLOUDSYNCINGOBJECT WHERE ZFOLDERTYPE = 1)"
    for kind, change in (("notes", trash), ("folders", "ZMARKEDFORDELETION = 1")):
        rows = [[id.rpartition("/p")[2]] for id in request[kind]]
        query = f"UPDATE ZICCLOUDSYNCINGOBJECT SET {change} WHERE Z_PK = ?"
        notes.database.executemany(query, rows)


class _Plugin:
    API_VERSION = 1

    def __init__(self, machine):
        self._machine = machine

    @hookimpl
    def open_machine(self, spec):
        return self._machine if spec.address == ADDRESS else None


def run_in_node(argv, stand_ins, report):
    """Run an `osascript` command's JavaScript after `stand_ins`, and return `report`'s value."""
    script, argument = argv[-2:]
    program = f"{stand_ins}\n{script}\nconst result = run([{json.dumps(argument)}]);"
    program += f"console.log(JSON.stringify({report}));"
    return json.loads(subprocess.check_output(["node", "-"], input=program, text=True))
