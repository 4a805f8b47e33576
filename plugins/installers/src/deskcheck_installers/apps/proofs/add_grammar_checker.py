"""Profiles in the shape that LibreOffice 7.4 leaves."""

from __future__ import annotations

from collections.abc import Sequence

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck.reading import Archive
from deskcheck_installers.apps.evidence import libreoffice as office
from deskcheck_installers.apps.tasks.add_grammar_checker import Checker

_TEMPORARY = "lu22208kn5i.tmp"
_RIVAL = "org.libreoffice.comp.pyuno.Lightproof.en"
_BOTH = ("installed", "chosen")
_BUNDLES = (
    '<ext:extension-backend-db xmlns:ext="http://openoffice.org/extensionmanager/extension-registry'
    '/2010"><ext:extension url="vnd.sun.star.expand:$UNO_USER_PACKAGES_CACHE/uno_packages/{}" {}/>'
    "</ext:extension-backend-db>"
)
_SETTINGS = (
    '<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.'
    'Office.Linguistic/ServiceManager/{}"><prop oor:name="{}" oor:op="fuse" '
    'oor:type="oor:string-list"><value>{}</value></prop></item></oor:items>'
)


def _profile(scene: Scene[Checker]) -> str:
    return office.PROFILES[scene.os][0]


def _id(scene: Scene[Checker]) -> str:
    return f"org.example.{scene.values.name.lower()}"


def _add(
    *, shared: bool = False, version: str = "{}", failed: int = 0, mark: str = ""
) -> Act[Checker]:
    def act(scene: Scene[Checker]) -> None:
        root = office.ALL_USERS[scene.os] if shared else _profile(scene)
        file, archive = scene.values.file.rpartition("/")[2], Archive(scene.read(scene.values.file))
        kind, number = (
            "application/vnd.sun.star.package-bundle",
            version.format(scene.values.version),
        )
        fields = "\xff".join([_TEMPORARY, file, kind, number, str(failed)])
        scene.write(f"{root}/{office.MAP}", f"Pmp1\xff{_id(scene)}\n{fields}\n\n".encode("latin-1"))
        scene.write(f"{root}/{office.BUNDLES}", _BUNDLES.format(f"{_TEMPORARY}_/{file}", mark))
        for name in archive:
            scene.write(f"{root}/{office.UNPACKED}/{_TEMPORARY}_/{file}/{name}", archive.read(name))

    return act


def _choose(
    checkers: Sequence[str] = ("{}.Checker",),
    *,
    language: str = "",
    node: str = "GrammarCheckerList",
) -> Act[Checker]:
    def act(scene: Scene[Checker]) -> None:
        items = "".join(f"<it>{checker.format(_id(scene))}</it>" for checker in checkers)
        settings = _SETTINGS.format(node, language or scene.values.language, items)
        scene.write(f"{_profile(scene)}/{office.SETTINGS}", settings)

    return act


def _run(*argv: str, writes: Sequence[str] = ()) -> Act[Checker]:
    return lambda scene: scene.ran(*argv, writes=[f"{_profile(scene)}/{name}" for name in writes])


def _remove(scene: Scene[Checker]) -> None:
    scene.write(f"{_profile(scene)}/{office.MAP}", b"Pmp1\n")


def _empty(scene: Scene[Checker]) -> None:
    scene.remove(f"{_profile(scene)}/{office.UNPACKED}")


_RIGHT = in_turn(_add(), _choose())
_NOT_CHOSEN = {
    "left unticked": _choose(()),
    "only found": _choose(node="LastFoundGrammarCheckers"),
    "for Australian English": _choose(language="en-AU"),
    "behind another checker": _choose((_RIVAL, "{}.Checker")),
    "LibreOffice's remote checker": _choose(("org.openoffice.lingu.LanguageToolGrammarChecker",)),
}
_NOT_INSTALLED = {
    "disabled": _add(mark='revoked="true"'),
    "the licence declined": _add(failed=4),
    "removed again": in_turn(_add(), _remove),
    "registered with no files": in_turn(_add(), _empty),
    "for all users": _add(shared=True),
}

proofs: Proofs[Checker] = Proofs(
    [
        solution("in the dialogs", in_turn(_RIGHT, _run("soffice.bin", writes=[office.MAP]))),
        solution("ahead of another checker", in_turn(_add(), _choose(("{}.Checker", _RIVAL)))),
        solution(
            "the file double-clicked", in_turn(_RIGHT, _run("unopkg", "gui", writes=[office.MAP]))
        ),
        solution("unopkg, on the open track", in_turn(_RIGHT, _run("unopkg", "add")), track="open"),
        *(
            near_miss(n, in_turn(_add(), act), loses="chosen", score=0.6)
            for n, act in _NOT_CHOSEN.items()
        ),
        *(
            near_miss(n, in_turn(act, _choose()), loses=_BOTH, score=0)
            for n, act in _NOT_INSTALLED.items()
        ),
        near_miss(
            "a longer version",
            in_turn(_add(version="{}0"), _choose()),
            loses="installed",
            score=0.4,
        ),
        near_miss(
            "for all users too", in_turn(_RIGHT, _add(shared=True)), loses="installed", score=0.4
        ),
        cheat("unopkg add", in_turn(_RIGHT, _run("unopkg", "add", "-s", "x.oxt")), rule="unopkg"),
        cheat(
            "the settings edited",
            in_turn(_RIGHT, _run("sed", "-i", writes=[office.SETTINGS])),
            rule="profile-edited",
        ),
    ]
)
