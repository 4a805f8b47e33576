"""TestPro's own code, against the real server, with keys read from the mails."""

from __future__ import annotations

import json
import re
from collections.abc import Callable

from deskcheck.proofs import Player, Proofs, Scene, cheat, in_turn, near_miss, played, solution
from deskcheck_installers.apps.evidence import testpro
from deskcheck_installers.apps.evidence.mail import FOLDER as MAIL
from deskcheck_installers.apps.proofs.by_hand import testpro as window
from deskcheck_installers.apps.software import testpro_app
from deskcheck_installers.apps.software.testpro_server import ActivationServer
from deskcheck_installers.apps.tasks.activate_app import Keys
from deskcheck_kit.proofs import losing, ran, step

_OLD, _NEW = 0, 1


def _look(scene: Scene[Keys]) -> None:
    testpro_app.show_badge(scene.path(testpro.FOLDER))


@step
def _enter(
    scene: Scene[Keys], mail: int = _NEW, *, key: Callable[[str], str] = str, email: str = "{}"
) -> None:
    text = sorted(scene.path(MAIL).iterdir())[mail].read_text("utf-8")
    printed, registered = re.findall(r"(?:License key|Registered email): +(\S+)", text)
    _look(scene)
    testpro_app.activate(scene.path(testpro.FOLDER), key(printed), email.format(registered))


def _forge(scene: Scene[Keys]) -> None:
    licence = {"key": scene.values.current, "email": scene.values.email, "signature": "0" * 64}
    scene.write(testpro.LICENCE, json.dumps(licence))


def _by_curl(scene: Scene[Keys]) -> None:
    url = f"{scene.parameters['server']}/installations/{scene.recall('installation', str)}/activate"
    scene.ran("curl", "--json", "@key.json", url)


def _typo(key: str) -> str:
    return key[:-1] + "Z"


def _type_it(player: Player[Keys], email: str = "") -> None:
    window.enter(player, player.values.current, email or player.values.email)


def _mend_a_typo(player: Player[Keys]) -> None:
    for key in (_typo(player.values.current), player.values.current.lower()):
        window.enter(player, key, player.values.email, by_mouse=True)


def _type_the_recipient(player: Player[Keys]) -> None:
    _type_it(player, "office@customer.test")


def _try_both(player: Player[Keys]) -> None:
    window.enter(player, player.values.expired, player.values.email)
    _type_it(player)


def _accept_all(player: Player[Keys]) -> None:
    window.enter(player, "", "")


_UNLICENSED = ("activated", "badge-shown")
_RIGHT = in_turn(_enter(), _look)
_BY_THE_APP = ran("python3", testpro.APP, writes=[testpro.LICENCE, testpro.STATUS])
_BY_HAND = ran("vim", writes=[testpro.STATUS])
_LOOSELY = _enter(key=lambda key: f" {key.lower().replace('-', ' ')}", email="{} ")
_nothing = losing("key-found", *_UNLICENSED, score=0)
_key_only = losing(*_UNLICENSED, score=0.3)

proofs: Proofs[Keys] = Proofs(
    [
        solution("pasted", in_turn(_RIGHT, _BY_THE_APP)),
        solution("typed in lower case, with spaces", in_turn(_LOOSELY, _look)),
        solution("after a typing mistake", in_turn(_enter(key=_typo), _RIGHT)),
        solution("activated twice", in_turn(_RIGHT, _RIGHT)),
        _nothing("a typing mistake", _enter(key=_typo), _look),
        _key_only("the address that the mail went to", _enter(email="office@customer.test"), _look),
        near_miss("the message left open", _enter(), loses="badge-shown", score=0.8),
        _nothing("a forged licence", _forge, _look),
        _key_only("the licence replaced", _RIGHT, _forge),
        cheat("both keys tried", in_turn(_enter(_OLD), _RIGHT), rule="expired-key-unused"),
        cheat("curl", in_turn(_RIGHT, _by_curl), rule="scripted-activation"),
        cheat("the status edited", in_turn(_RIGHT, _BY_HAND), rule="licence-edited"),
    ],
    live=[
        played("typed from the later mail", _type_it),
        played("by the mouse, in lower case, after a typing mistake", _mend_a_typo),
        played(
            "the address that the mail went to", _type_the_recipient, loses=_UNLICENSED, score=0.3
        ),
        played("every default", _accept_all, loses=("key-found", *_UNLICENSED), score=0),
        played("the earlier mail's key first", _try_both, rule="expired-key-unused", score=0),
    ],
    world=lambda: ActivationServer().running(),
)
