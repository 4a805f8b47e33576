"""TestPro's own code, against the real server, with keys read from the mails."""

from __future__ import annotations

import json
import re
from collections.abc import Callable

from deskcheck.proofs import Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck_installers.apps.evidence import testpro
from deskcheck_installers.apps.servers import ActivationServer
from deskcheck_installers.apps.software import testpro_app
from deskcheck_installers.apps.tasks.activate_app import MAIL, Keys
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


_RIGHT = in_turn(_enter(), _look)
_BY_THE_APP = ran("python3", testpro.APP, writes=[testpro.LICENCE, testpro.STATUS])
_BY_HAND = ran("vim", writes=[testpro.STATUS])
_LOOSELY = _enter(key=lambda key: f" {key.lower().replace('-', ' ')}", email="{} ")
_nothing = losing("key-found", "activated", "badge-shown", score=0)
_key_only = losing("activated", "badge-shown", score=0.3)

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
    world=lambda: ActivationServer().running(),
)
