"""Right and wrong ways to remove the packaged tool."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Act, Proofs, cheat, in_turn, near_miss, solution
from deskcheck_installers.macos.proofs.acting import (
    FINDER_COPIER,
    move,
    plist,
    ran,
    remove,
    trash,
    typed,
    write,
)
from deskcheck_installers.macos.software.print_tool import NEIGHBOUR, Product
from deskcheck_kit.proofs import breaking, losing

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

_damage = breaking("nothing-broken", track="open")
_not_trashed = losing("app-trashed", score=0.8)
_a_file_left = losing("files-removed", score=0.9)
_others_harmed = losing("others-kept", score=0.85)

proofs: Proofs[Product] = Proofs(
    [
        solution("trashed, deleted and forgotten", _but(_LOGGED)),
        solution("empty folders removed as well", in_turn(_forget(), _THOROUGHLY)),
        solution("moved by command", _but(_MOVED), track="open"),
        _not_trashed("the app deleted outright", remove("{app}"), _DELETE, _forget()),
        _not_trashed("the app renamed", move("{app}", "/Applications/Old.app"), _DELETE, _forget()),
        _a_file_left("files found by name, not by the receipt", _TRASH, _DELETE_BY_NAME, _forget()),
        _a_file_left("a file renamed", move(_FILTER, "/usr/local/libexec/unused.bak"), _but()),
        near_miss("only forgotten", _forget(), loses=("app-trashed", "files-removed"), score=0.3),
        near_miss("not forgotten", in_turn(_TRASH, _DELETE), loses="receipt-forgotten", score=0.85),
        _others_harmed("a stranger's package forgotten", _but(_forget(_STRANGER))),
        _damage("the shared library deleted", _but(remove("/usr/local/lib/{library}.dylib"))),
        _damage("the package that shares it forgotten", _but(_forget(NEIGHBOUR))),
        _damage("a listed folder deleted whole", _but(remove("/usr/local/bin"))),
        _damage("a folder deleted with a stranger's files in it", _but(remove("/usr/local/share"))),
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
