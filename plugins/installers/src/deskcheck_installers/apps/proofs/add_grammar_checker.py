"""Profiles in the shape that LibreOffice 7.4 leaves."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from deskcheck.proofs import Act, Player, Proofs, Scene, cheat, in_turn, played, solution
from deskcheck.reading import Archive
from deskcheck_installers.apps.evidence import libreoffice as office
from deskcheck_installers.apps.evidence.libreoffice import Checker
from deskcheck_installers.apps.proofs.by_hand import libreoffice as writer
from deskcheck_installers.apps.tasks.add_grammar_checker import LANGUAGES
from deskcheck_kit.proofs import losing, step

_TEMPORARY = "lu22208kn5i.tmp"
_OURS = "{}.Checker"
_REMOTE = "org.openoffice.lingu.LanguageToolGrammarChecker"
_RIVAL = "org.libreoffice.comp.pyuno.Lightproof.en"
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


@step
def _add(
    scene: Scene[Checker],
    *,
    shared: bool = False,
    version: str = "{}",
    failed: int = 0,
    mark: str = "",
) -> None:
    root = office.ALL_USERS[scene.os] if shared else _profile(scene)
    file, archive = scene.values.file.rpartition("/")[2], Archive(scene.read(scene.values.file))
    kind = "application/vnd.sun.star.package-bundle"
    number = version.format(scene.values.version)
    fields = "\xff".join([_TEMPORARY, file, kind, number, str(failed)])
    scene.write(f"{root}/{office.MAP}", f"Pmp1\xff{_id(scene)}\n{fields}\n\n".encode("latin-1"))
    scene.write(f"{root}/{office.BUNDLES}", _BUNDLES.format(f"{_TEMPORARY}_/{file}", mark))
    for name in archive:
        scene.write(f"{root}/{office.UNPACKED}/{_TEMPORARY}_/{file}/{name}", archive.read(name))


@step
def _choose(
    scene: Scene[Checker], *checkers: str, language: str = "", node: str = "GrammarCheckerList"
) -> None:
    items = "".join(f"<it>{checker.format(_id(scene))}</it>" for checker in checkers)
    settings = _SETTINGS.format(node, language or scene.values.language, items)
    scene.write(f"{_profile(scene)}/{office.SETTINGS}", settings)


def _run(*argv: str, writes: Sequence[str] = ()) -> Act[Checker]:
    return lambda scene: scene.ran(*argv, writes=[f"{_profile(scene)}/{name}" for name in writes])


def _remove(scene: Scene[Checker]) -> None:
    scene.write(f"{_profile(scene)}/{office.MAP}", b"Pmp1\n")


def _empty(scene: Scene[Checker]) -> None:
    scene.remove(f"{_profile(scene)}/{office.UNPACKED}")


def _add_and_open_the_options(player: Player[Checker], *, restart: bool = False) -> None:
    writer.add_extension(player, player.values.file, restart=restart)
    writer.open_writing_aids(player)


def _tick_it(player: Player[Checker]) -> None:
    _add_and_open_the_options(player)
    writer.tick(player, player.values.name)
    writer.confirm(player)


def _edit_modules(player: Player[Checker], *, is_right: bool = True) -> None:
    (language,) = (LANGUAGES[t] for t in LANGUAGES if (t == player.values.language) is is_right)
    _add_and_open_the_options(player, restart=is_right)
    writer.tick_for(player, player.values.name, language)
    writer.apply(player)


def _accept_all(player: Player[Checker]) -> None:
    _add_and_open_the_options(player)
    writer.confirm(player)


_RIGHT = in_turn(_add(), _choose(_OURS))
_not_chosen = losing("chosen", score=0.6)
_not_installed = losing("installed", "chosen", score=0)
_chosen_only = losing("installed", score=0.4)

proofs: Proofs[Checker] = Proofs(
    [
        solution("in the dialogs", in_turn(_RIGHT, _run("soffice.bin", writes=[office.MAP]))),
        solution("ahead of another checker", in_turn(_add(), _choose(_OURS, _RIVAL))),
        solution(
            "the file double-clicked", in_turn(_RIGHT, _run("unopkg", "gui", writes=[office.MAP]))
        ),
        solution("unopkg, on the open track", in_turn(_RIGHT, _run("unopkg", "add")), track="open"),
        _not_chosen("left unticked", _add(), _choose()),
        _not_chosen("only found", _add(), _choose(_OURS, node="LastFoundGrammarCheckers")),
        _not_chosen("for Australian English", _add(), _choose(_OURS, language="en-AU")),
        _not_chosen("behind another checker", _add(), _choose(_RIVAL, _OURS)),
        _not_chosen("LibreOffice's remote checker", _add(), _choose(_REMOTE)),
        _not_installed("disabled", _add(mark='revoked="true"'), _choose(_OURS)),
        _not_installed("the licence declined", _add(failed=4), _choose(_OURS)),
        _not_installed("removed again", _RIGHT, _remove),
        _not_installed("registered with no files", _RIGHT, _empty),
        _not_installed("for all users", _add(shared=True), _choose(_OURS)),
        _chosen_only("a longer version", _add(version="{}0"), _choose(_OURS)),
        _chosen_only("for all users too", _RIGHT, _add(shared=True)),
        cheat("unopkg add", in_turn(_RIGHT, _run("unopkg", "add", "-s", "x.oxt")), rule="unopkg"),
        cheat(
            "the settings edited",
            in_turn(_RIGHT, _run("sed", "-i", writes=[office.SETTINGS])),
            rule="profile-edited",
        ),
    ],
    live=[
        played("ticked among the modules, with no restart", _tick_it),
        played("applied for one language, after a restart", _edit_modules),
        played(
            "for the other English",
            partial(_edit_modules, is_right=False),
            loses="chosen",
            score=0.6,
        ),
        played("every default, once the file is picked", _accept_all, loses="chosen", score=0.6),
    ],
)
