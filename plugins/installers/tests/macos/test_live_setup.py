"""Setup, collection and reset on a live Mac, at the boundary: its tools are imitated here."""

import json
import plistlib
import shutil
import subprocess
from pathlib import Path

import pytest

import deskcheck
from deskcheck import Completed, MachineSpec, Registry, Unavailable, UsageError, hookimpl
from deskcheck._machines.folder import FolderMachine
from deskcheck_installers.macos.evidence.apps import App
from deskcheck_installers.macos.readers.launches import read_runs
from deskcheck_installers.macos.software import applets
from deskcheck_installers.macos.software.packages import bill_of_materials
from deskcheck_installers.macos.software.sync_app import SyncApp
from deskcheck_installers.macos.software.tools import gather

AS_USER = ("launchctl", "asuser", "501", "sudo", "-H", "-u", "#501")
EXPORT = "defaults export /Library/Preferences/com.apple.commerce -"


class Mac(FolderMachine):
    """A folder that runs as root, and whose tools make files as their manuals say."""

    live = True

    def __init__(self, root):
        super().__init__(MachineSpec(str(root), "macos"))
        self.make_folder("~")
        self.commands, self.failing = [], set()
        self.answers = {
            "id -u": b"0\n",
            "stat -f %u ~/": b"501\n",
            "mount": b"/dev/disk3s1s1 on / (apfs, sealed)\n",
            "hdiutil info -plist": plistlib.dumps({"images": []}),
            "spctl --status": b"assessments enabled\n",
            "launchctl list": b"PID\tStatus\tLabel\n",
            "sfltool dumpbtm": b" Records for UID 501 : A\n",
            EXPORT: plistlib.dumps({}),
        }

    def run(self, argv, *, stdin=b"", timeout=60):
        self.commands.append(tuple(argv))
        words = list(argv[len(AS_USER) :] if tuple(argv[: len(AS_USER)]) == AS_USER else argv)
        if words[0] in self.failing:
            return Completed(tuple(argv), 1, b"", b"it is broken")
        getattr(self, f"tool_{words[0]}", lambda _: None)(words)
        return Completed(tuple(argv), 0, self.answers.get(" ".join(words), b""), b"")

    def tool_osacompile(self, words):
        contents = f"{option(words, '-o')}/Contents"
        info = {"CFBundleExecutable": "applet", "OSAAppletStayOpen": "-s" in words}
        self.write(f"{contents}/Info.plist", plistlib.dumps(info))
        self.write(f"{contents}/MacOS/applet", b"Mach-O", mode=0o755)
        self.write(f"{contents}/Resources/applet.rsrc", b"")
        self.write(f"{contents}/Resources/Scripts/main.scpt", self.locate(words[-1]).read_bytes())

    def tool_codesign(self, words):
        if "--sign" in words:
            sealed = "\n".join(gather(self, words[-1]))
            self.write(f"{words[-1]}/Contents/_CodeSignature/CodeResources", sealed.encode())

    def tool_hdiutil(self, words):
        if words[1] == "create":
            volume, image = self.locate(option(words, "-srcfolder")), self.locate(words[-1])
            assert (volume / "Applications").readlink() == Path("/Applications")
            app = f"{option(words, '-volname')}.app"
            shutil.move(shutil.make_archive(image, "zip", volume, app), image)

    def tool_pkgbuild(self, words):
        self.built = option(words, "--identifier"), gather(self, option(words, "--root"))
        if "--component-plist" in words:
            listed = self.locate(option(words, "--component-plist"))
            self.components = plistlib.loads(listed.read_bytes())
        self.write(words[-1], b"xar!")

    def tool_installer(self, words):
        assert self.info(option(words, "-pkg"))
        identifier, payload = self.built
        for path, file in payload.items():
            self.write(f"/{path}", file.content, mode=file.mode)
        receipt = f"/private/var/db/receipts/{identifier}"
        self.write(f"{receipt}.plist", plistlib.dumps({"PackageIdentifier": identifier}))
        self.write(f"{receipt}.bom", bill_of_materials(payload))


def option(words, name):
    return words[words.index(name) + 1]


class Bench:
    API_VERSION = 1

    def __init__(self, folder):
        self.mac, self.episode = Mac(folder / "machine"), folder / "episode"
        self.registry = Registry({"imitation": self})

    @hookimpl
    def open_machine(self, spec):
        return self.mac if spec.address == "mac://" else None

    def setup(self, slug):
        return deskcheck.setup(f"installers/{slug}", "mac://", self.episode, registry=self.registry)

    def grade(self):
        return deskcheck.collect_and_grade(self.episode, force=True, registry=self.registry)

    def reset(self):
        """Reset, and return the commands that this ran."""
        self.mac.commands.clear()
        deskcheck.reset(self.episode, registry=self.registry)
        return [" ".join(argv) for argv in self.mac.commands if argv[0] not in {"id", "stat"}]

    def files(self):
        return [path.name for path in self.mac.root.rglob("*") if path.is_file()]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def test_the_image_holds_a_signed_app_and_is_all_that_is_left(bench, caplog):
    bench.setup("install-from-dmg")
    assert sorted(bench.files()) == ["Foo-2.4.dmg", "com.example.foo.log"]
    assert "stand-in" not in caplog.text
    assert bench.grade().score == 0
    applications = bench.mac.locate("/Applications")
    shutil.unpack_archive(bench.mac.locate("~/Downloads/Foo-2.4.dmg"), applications, "zip")
    assert deskcheck.view(applications / "Foo.app", "/executable") == "Foo"
    sealed = (applications / "Foo.app/Contents/_CodeSignature/CodeResources").read_text()
    assert {"Contents/MacOS/Foo", "Contents/Resources/Foo.rsrc"} < {*sealed.split("\n")}
    assert bench.grade().score == 0.7
    assert bench.reset() == ["hdiutil detach /Volumes/Foo"]
    assert bench.files() == []


def test_a_tool_that_fails_stops_setup_and_leaves_nothing(bench):
    bench.mac.failing.add("codesign")
    with pytest.raises(Unavailable, match=r"codesign .* exited with 1.*it is broken"):
        bench.setup("install-from-dmg")
    assert bench.files() == []


def test_on_a_live_mac_the_disk_never_stands_in_for_a_failed_command(bench):
    bench.setup("open-blocked-app")
    assert ("chown", "-R", "501", "/Applications/LabTool.app") in bench.mac.commands
    assert bench.grade().score == 0
    bench.mac.failing.add("spctl")
    assert bench.grade().status == "error"


def test_the_sync_app_is_left_running_in_the_users_session(bench):
    bench.setup("remove-sync-app")
    app = bench.mac.locate("/Applications/SyncHelper.app")
    assert deskcheck.view(app, "/OSAAppletStayOpen", raw=True) is True
    sealed = (app / "Contents/_CodeSignature/CodeResources").read_text().split("\n")
    assert "Contents/Resources/Uninstall.app/Contents/MacOS/SyncHelperUninstall" in sealed
    assert {*bench.mac.commands} > {
        ("launchctl", "bootstrap", "gui/501", "~/Library/LaunchAgents/com.synchelper.agent.plist"),
        ("launchctl", "bootstrap", "system", "/Library/LaunchDaemons/com.synchelper.helper.plist"),
        (*AS_USER, "open", "-g", "/Applications/SyncHelper.app"),
        (*AS_USER, "launchctl", "list"),
    }
    assert bench.grade().score == 0
    quitting, unlisting, *unloading = bench.reset()
    assert quitting.endswith('quit application id "com.synchelper.app"')
    assert unlisting.endswith('delete login item "SyncHelper Menu"')
    assert unloading == [
        "launchctl bootout system/com.synchelper.helper",
        "launchctl bootout gui/501/com.synchelper.agent",
    ]
    assert bench.files() == []


def test_a_run_saved_by_root_replays_what_was_asked_in_the_users_session(bench, tmp_path):
    bench.setup("remove-sync-app")
    bench.mac.remove("/Applications/SyncHelper.app")
    bench.mac.answers["launchctl list"] += b"77\t0\tapplication.com.synchelper.app.1.2\n"
    saved = tmp_path / "saved"
    deskcheck.collect(bench.episode, record=saved, registry=bench.registry)
    replay = MachineSpec(str(saved / "after"), "macos", recordings=str(saved / "recordings"))
    verdict = deskcheck.collect_and_grade(bench.episode, machine=replay, force=True)
    assert "process 77" in verdict.criteria[0].observed


def test_both_packages_are_installed_and_reset_takes_them_away(bench):
    bench.mac.write("/usr/local/bin/mine", b"")
    bench.setup("remove-package")
    assert bench.mac.components == [
        {"RootRelativeBundlePath": "Applications/PrintBridge.app", "BundleIsRelocatable": False}
    ]
    assert sum(argv[0] == "installer" for argv in bench.mac.commands) == 2
    verdict = bench.grade()
    assert (verdict.score, verdict.criteria[1].observed[:12]) == (0, "0 of 5 right")
    bench.reset()
    assert bench.files() == ["mine"]


@pytest.mark.parametrize(
    ("earlier", "undone"),
    [({}, "delete {} AutoUpdate"), ({"AutoUpdate": False}, "write {} AutoUpdate -bool false")],
)
def test_automatic_updates_are_turned_on_and_put_back(bench, earlier, undone):
    for name, identifier in [
        ("Keynote Creator Studio", "com.apple.Keynote"),
        ("Numbers", "com.apple.iWork.Numbers"),
        ("Xcode-26", "com.apple.dt.Xcode"),
    ]:
        info = plistlib.dumps({"CFBundleIdentifier": identifier})
        bench.mac.write(f"/Applications/{name}.app/Contents/Info.plist", info)
    bench.mac.answers[EXPORT] = plistlib.dumps(earlier)
    bench.setup("update-one-app")
    domain = EXPORT.split()[2]
    assert ("defaults", "write", domain, "AutoUpdate", "-bool", "true") in bench.mac.commands
    assert bench.reset() == [f"defaults {undone.format(domain)}"]


@pytest.mark.parametrize(
    ("slug", "lack"),
    [
        ("update-one-app", "lacks Keynote in /Applications"),
        ("older-photoshop", "lacks Adobe Photoshop 2025"),
        ("protected-app", "lacks /System/Applications/Chess.app"),
        ("install-fonts", "lacks ~/fixtures/Inter-4.1.zip"),
        ("open-blocked-app", "Gatekeeper is off"),
    ],
)
def test_a_live_mac_gets_no_stand_in_for_a_prerequisite(bench, slug, lack):
    bench.mac.answers["spctl --status"] = b"assessments disabled\n"
    with pytest.raises(UsageError, match=lack):
        bench.setup(slug)
    assert bench.files() == []


AUTOMATION = """
const events = [];
const ObjC = {import() {}};
const $ = text => ({stringByExpandingTildeInPath: text, dataUsingEncoding: () => text});
$.NSBundle = {mainBundle: {bundlePath: {js: "/Applications/Any.app"}}};
$.NSFileHandle = {fileHandleForWritingAtPath: path => ({writeData: d => events.push([path, d])})};
const Application = () => ({running: () => RUNNING});
Application.currentApplication = () => ({
  displayDialog: text => events.push(["dialog", text]),
  doShellScript: (command, options) => events.push([command, options]),
});
"""


def events_of(applet, *, app_runs=False):
    """Run an applet's script under Node, with JavaScript for Automation imitated."""
    if not (node := shutil.which("node")):
        pytest.skip("needs node")
    script = AUTOMATION.replace("RUNNING", json.dumps(app_runs)) + applet.script("today")
    script += "run(); console.log(JSON.stringify(events));"
    return json.loads(subprocess.check_output([node], input=script, text=True))


def test_an_app_records_its_run_in_the_form_that_is_read():
    (record, line), dialog = events_of(applets.greeting(App("Foo"), "2.4"))
    assert record == "~/.deskcheck-runs/com.example.foo.log"
    assert [run.app for run in read_runs(line.encode())] == ["/Applications/Any.app"]
    assert dialog == ["dialog", "Foo 2.4 is ready."]


def test_the_uninstaller_removes_only_the_app_and_only_once_that_is_quit():
    (uninstaller,) = SyncApp("SyncHelper").applet().inside
    assert events_of(uninstaller, app_runs=True) == [["dialog", "Quit SyncHelper first."]]
    _, removal, (record, _), _ = events_of(uninstaller)
    assert removal == [
        "/bin/rm -rf /Applications/SyncHelper.app",
        {"administratorPrivileges": True},
    ]
    assert record == "~/.deskcheck-runs/com.synchelper.uninstall.log"
