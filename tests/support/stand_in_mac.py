"""A folder that answers as a live Mac would, for testing what is sent across that boundary."""

import json
import plistlib
import re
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
USER, ROOT = "501", "0"
_AS_USER = ["launchctl", "asuser", USER, "sudo", "-H", "-u", f"#{USER}"]
_APPLESCRIPT_SECONDS = 120


class StandInMac(FolderMachine):
    """Plays Notes, `defaults`, `open` and `pgrep`. Tests change its attributes to break it.

    `running` and `preferences` are the user's. Commands run as `account`, which sees only its own.
    """

    live = True

    def __init__(self, folder):
        super().__init__(MachineSpec(str(folder / "mac"), "macos"))
        self.episode = folder / "episode"
        self.registry = Registry({"stand_in": _Plugin(self)})
        self.commands = []
        self.account = USER
        self.running = set()
        self.running_for_others = set()
        self.in_a_dialog = set()
        self.quit_error = b""
        self.pgrep_fails = False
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
        account, words = self._as_whom(list(argv))
        match words:
            case ["id", "-u"] | ["stat", "-f", "%u", "~/"]:
                out = f"{account if words[0] == 'id' else USER}\n".encode()
            case ["pgrep", *options, name]:
                seen = self.running if USER in options else self.running | self.running_for_others
                status = 3 if self.pgrep_fails else int(name not in seen)
            case ["osascript" | "open", *_] if account != USER:
                status, err = 1, b"Application isn't running. (-600)"
            case ["osascript", "-e", script]:
                err = self.quit_error or self._quit(script, timeout)
                status = int(bool(err))
            case ["osascript", "-l", "JavaScript", *_] if self.script_error:
                status, err = 1, self.script_error
            case ["osascript", "-l", "JavaScript", "-e", script, request]:
                out = self._script(script, json.loads(request))
            case ["open", "-b", bundle, *_]:
                self.running.add(bundle.rpartition(".")[2])
                self.on_open()
            case ["defaults", verb, domain, *rest]:
                status, out, err = self._defaults(account, verb, domain, *rest)
            case _:
                raise Unavailable(f"the stand-in has no {argv[0]}")
        return Completed(tuple(argv), status, out, err)

    def _as_whom(self, words):
        if self.account == ROOT and words[: len(_AS_USER)] == _AS_USER:
            return USER, words[len(_AS_USER) :]
        return self.account, words

    def _defaults(self, account, verb, domain, key, value=None):
        preferences = self.preferences if account == USER else {}
        if self._forbids(domain):
            return 1, b"", b"Operation not permitted"
        if verb == "export":
            return 0, plistlib.dumps(preferences.get(domain, {})), b""
        if verb == "delete":
            return int(preferences.get(domain, {}).pop(key, None) is None), b"", b""
        parsed = plistlib.loads(f"<plist>{value}</plist>".encode())
        preferences.setdefault(domain, {})[key] = parsed
        return 0, b"", b""

    def _quit(self, script, timeout):
        """An app in a dialog never replies, so the script waits for as long as it is told to."""
        named = {name for name in self.running if f'{name.lower()}"' in script.lower()}
        if not named & self.in_a_dialog:
            self.running -= named
            return b""
        patience = re.search(r"with timeout of (\d+) seconds", script)
        if (int(patience[1]) if patience else _APPLESCRIPT_SECONDS) >= timeout:
            raise Unavailable(f"osascript did not end within {timeout} s", retry=True)
        return b"AppleEvent timed out. (-1712)"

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
