"""A Wine prefix, laid out so that it is a folder machine too, and a machine that runs in it."""

import subprocess
from contextlib import contextmanager
from tempfile import TemporaryFile

import deskcheck
from deskcheck import Completed, MachineSpec
from deskcheck._machines.folder import FolderMachine
from desktop import PATIENCE, desktop, require

HOME = r"C:\users\user"


class Prefix:
    """A booted prefix with a drive D:, on a desktop of its own."""

    def __init__(self, root, screen):
        self.root = root
        self.screen = screen
        self.spec = MachineSpec(str(root), "windows", home=HOME)
        screen.env |= {
            "WINEPREFIX": str(root),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d",
            "USER": "user",
        }

    def boot(self):
        self.run("wineboot", "--init")
        self.settle()
        (self.root / "C").symlink_to("drive_c")
        (self.root / "D").mkdir()
        (self.root / "dosdevices/d:").unlink(missing_ok=True)
        (self.root / "dosdevices/d:").symlink_to("../D")
        own_desktop = self.root / "drive_c/users/user/Desktop"
        if own_desktop.is_symlink():
            own_desktop.unlink()
            own_desktop.mkdir()

    def run(self, *argv):
        """Run a Windows program. It prints to a file, as Wine's services would hold a pipe."""
        with TemporaryFile() as out:
            status = self._host("wine", *argv, stdout=out)
            out.seek(0)
            return Completed(argv, status, out.read(), b"")

    def processes(self):
        """Return the process ids by program name."""
        table = self.run("wmic", "process", "get", "name,processid").stdout
        rows = [line.rsplit(maxsplit=1) for line in table.replace(b"\0", b"").splitlines()[1:]]
        return {row[0].decode().strip(): int(row[1]) for row in rows if len(row) == 2}

    def settle(self):
        """Wait until every program has ended, and the registry is on disk."""
        self._host("wineserver", "--wait")

    def shut_down(self):
        """End this prefix's own server, and with it the programs that were started in it."""
        self._host("wineserver", "--kill")
        self.settle()

    def as_running_machine(self):
        """Return a spec and a registry with which deskcheck runs its commands in this prefix."""
        prefix = self

        class Plugin:
            API_VERSION = 1

            @deskcheck.hookimpl
            def open_machine(self, spec):
                return _Running(prefix) if spec.address == "wine://" else None

        return MachineSpec("wine://", "windows"), deskcheck.Registry({"wine": Plugin()})

    def _host(self, *argv, stdout=subprocess.DEVNULL):
        streams = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": subprocess.DEVNULL}
        return subprocess.call(argv, env=self.screen.env, timeout=PATIENCE, **streams)


class _Running(FolderMachine):
    live = True

    def __init__(self, prefix):
        super().__init__(prefix.spec)
        self._prefix = prefix

    def native(self, path):
        return path.replace("~", HOME).replace("/", "\\")

    def run(self, argv, **_):
        if argv[0] != "tasklist":
            return self._prefix.run(*argv)
        # Wine 8's tasklist prints nothing.
        rows = [f'"{name}","{pid}"\r\n' for name, pid in self._prefix.processes().items()]
        return Completed(tuple(argv), 0, "".join(rows).encode(), b"")


@contextmanager
def wine_prefix(folder):
    """Yield a fresh `Prefix` in an empty folder."""
    require("wine", "wineserver", "makensis")
    (folder / "home").mkdir()
    with desktop(folder / "home") as screen:
        prefix = Prefix(folder / "prefix", screen)
        try:
            prefix.boot()
            yield prefix
        finally:
            prefix.shut_down()
