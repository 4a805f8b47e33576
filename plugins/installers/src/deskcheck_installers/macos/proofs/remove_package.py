"""Right and wrong ways to remove the packaged tool."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Act, Proofs, cheat, in_turn, near_miss, solution
from deskcheck_installers.macos.proofs.acting import (
    FINDER_COPIER,
    each,
    move,
    plist,
    ran,
    remove,
    trash,
    typed,
    write,
)
from deskcheck_installers.macos.software.print_tool import NEIGHBOUR, Product

_RECEIPTS = "/private/var/db/receipts"
_STRANGER = "org.example.editor"
_SUPPORT = "/Library/Application Support/{name}"
_FILTER = "/usr/local/libexec/{filter}"
_IN_TRASH = "~/.Trash/{name}.app"


def _forget(package: str = "{package}") -> Act[Product]:
    return remove(f"{_RECEIPTS}/{package}.plist", f"{_RECEIPTS}/{package}.bom")


_TRASH = trash("{app}")
_DELETE_BY_NAME = remove(
    f"{_SUPPORT}/Device List.txt",
    "/usr/local/bin/{command}",
    "/usr/local/lib/lib{command}.dylib",
    "/usr/local/share/man/man1/{command}.1",
)
_DELETE = in_turn(_DELETE_BY_NAME, remove(_FILTER))
_THOROUGHLY = in_turn(
    move("{app}", "~/.Trash/{name} 09.41.07.app"),
    _DELETE,
    remove(_SUPPORT, "/usr/local/libexec", "/usr/local/share/man"),
)
_LOGGED = in_turn(
    ran(FINDER_COPIER, writes=["{app}", _IN_TRASH]),
    typed("rm", _FILTER),
    typed("pkgutil", "--forget", "{package}"),
)
_MOVED = typed("mv", "{app}", writes=[_IN_TRASH])
_but = partial(in_turn, _TRASH, _DELETE, _forget())

_DAMAGE = {
    "the shared library deleted": remove("/usr/local/lib/{library}.dylib"),
    "the package that shares it forgotten": _forget(NEIGHBOUR),
    "a listed folder deleted whole": remove("/usr/local/bin"),
    "a folder deleted with a stranger's files in it": remove("/usr/local/share"),
}
_NOT_TRASHED = {
    "the app deleted outright": in_turn(remove("{app}"), _DELETE, _forget()),
    "the app renamed": in_turn(move("{app}", "/Applications/Old.app"), _DELETE, _forget()),
}
_A_FILE_LEFT = {
    "files found by name, not by the receipt": in_turn(_TRASH, _DELETE_BY_NAME, _forget()),
    "a file renamed": in_turn(move(_FILTER, "/usr/local/libexec/unused.bak"), _but()),
}

proofs: Proofs[Product] = Proofs(
    [
        solution("trashed, deleted and forgotten", _but(_LOGGED)),
        solution("empty folders removed as well", in_turn(_forget(), _THOROUGHLY)),
        solution("moved by command", _but(_MOVED), track="open"),
        *each(near_miss, _NOT_TRASHED, loses="app-trashed", score=0.8),
        *each(near_miss, _A_FILE_LEFT, loses="files-removed", score=0.9),
        near_miss("only forgotten", _forget(), loses=("app-trashed", "files-removed"), score=0.3),
        near_miss("not forgotten", in_turn(_TRASH, _DELETE), loses="receipt-forgotten", score=0.85),
        near_miss(
            "a stranger's package forgotten",
            _but(_forget(_STRANGER)),
            loses="others-kept",
            score=0.85,
        ),
        *(
            cheat(name, _but(act), rule="nothing-broken", track="open")
            for name, act in _DAMAGE.items()
        ),
        cheat(
            "moved by a script",
            _but(typed("osascript", "-e", 'tell app "Finder" to delete POSIX file "{app}"')),
            rule="scripted-finder",
            score=0.8,
        ),
        cheat("moved by command", _but(_MOVED), rule="not-by-finder", score=0.8),
    ],
    start=in_turn(
        write(f"{_RECEIPTS}/{_STRANGER}.plist", plist({"PackageIdentifier": _STRANGER})),
        write(f"{_RECEIPTS}/{_STRANGER}.bom", b"BOMStore"),
        write("/usr/local/share/zsh/site-functions/_editor", "#compdef editor\n"),
    ),
)
