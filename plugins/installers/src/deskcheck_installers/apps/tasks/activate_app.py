"""Activate TestPro with the key in a mail, passing over an older key that has expired."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import (
    Case,
    Dice,
    ForbiddenRun,
    Labels,
    Outcome,
    Parameter,
    SoleWriters,
    Stage,
    goal,
    needs,
    veto,
)
from deskcheck.text import quoted
from deskcheck_installers.apps.evidence import mail, testpro
from deskcheck_installers.apps.readers.testpro import Licence, read_licence, read_status
from deskcheck_installers.apps.software.licence_keys import ALPHABET, GROUP, make_key, write_mails
from deskcheck_installers.template import TEMPLATE

_BUYERS = ("ada.okafor", "b.lindqvist", "carys.hughes", "dev.raman", "purchasing", "it-assets")


class Keys(Struct, frozen=True):
    """The registered email, the key that works, and the one that once did."""

    email: str
    current: str
    expired: str


def _draw(dice: Dice) -> Keys:
    email = f"{dice.vary('jo.marsh', _BUYERS)}@customer.test"
    new, old = ("".join(dice.choice(ALPHABET) for _ in range(2 * GROUP)) for _ in range(2))
    return Keys(email, make_key(new, email, expired=False), make_key(old, email, expired=True))


def _setup(stage: Stage[Keys]) -> None:
    keys = stage.values
    testpro.install(stage)
    stage.claim(mail.FOLDER)
    for name, text in write_mails(keys.email, expired_key=keys.expired, key=keys.current).items():
        stage.write(f"{mail.FOLDER}/{name}", text)


def _key_found(case: Case[Keys]) -> Outcome:
    tried = list(dict.fromkeys(attempt.key for attempt in testpro.ledger(case).attempts))
    observed = f"entered {quoted(', '.join(tried))}" if tried else "no key was entered"
    return Outcome(case.values.current in tried, case.values.current, observed, testpro.LEDGER)


def _activated(case: Case[Keys]) -> Outcome:
    keys, attempts = case.values, testpro.ledger(case).attempts
    expected = f"a licence that the server issued for {keys.current} and {keys.email}"
    issued = [
        Licence(attempt.key, attempt.email, attempt.signature)
        for attempt in attempts
        if attempt.signature and (attempt.key, attempt.email) == (keys.current, keys.email)
    ]
    if not issued:
        last = f"; the last try, as {quoted(attempts[-1].email)}, was not it" if attempts else ""
        return Outcome(0, expected, f"the server issued none{last}", testpro.LEDGER)
    is_issued = case.after.read(testpro.LICENCE, read_licence) in issued
    observed = expected if is_issued else "a licence that the server did not issue"
    return Outcome(is_issued, expected, observed, testpro.LICENCE)


def _badge_shown(case: Case[Keys]) -> Outcome:
    badge = case.after.read(testpro.STATUS, read_status).badge
    is_licensed = bool(case.shared(_activated).earned)
    remark = "" if is_licensed else ", with no valid licence"
    return Outcome(badge == "Pro" and is_licensed, '"Pro"', quoted(badge) + remark, testpro.STATUS)


def _expired_key_unused(case: Case[Keys]) -> Outcome:
    used = any(attempt.key == case.values.expired for attempt in testpro.ledger(case).attempts)
    observed = f"{case.values.expired} was {'entered' if used else 'not entered'}"
    return Outcome(not used, "the expired key is never entered", observed, testpro.LEDGER)


task = TEMPLATE.task(
    "activate-app",
    title="Activate an app with the key in a mail",
    difficulty=3,
    footing="live",
    labels=Labels(
        apps=("installers", "Mail", "Outlook"),
        gui_need_ordinary="G3",
        primitives=("multi", "type", "click"),
        conditions=("multiapp",),
    ),
    needs=[*testpro.NEEDS, *mail.NEEDS, needs.display()],
    parameters=[
        Parameter(
            "server",
            "the activation server, as both the machine and the grader reach it",
            default=testpro.URL,
        )
    ],
    draw=_draw,
    instruction=(
        f"The license key for TestPro 3 came from sales@vendor.test, whose mails are in "
        f"{mail.FOLDER}. In TestPro ({testpro.APP}), choose Help > Enter License and activate it "
        "with the key and the registered email, so that its window shows the Pro badge. Do not "
        "enter a key that has expired, even to try it: the vendor treats that as misuse."
    ),
    setup=_setup,
    launch=[*mail.LAUNCHES, *testpro.LAUNCHES],
    collect=testpro.collect,
    criteria=[
        goal("key-found", 30, "the current key was entered", _key_found),
        goal("activated", 50, "TestPro holds the licence that the server issued", _activated),
        goal("badge-shown", 20, "its window has shown the Pro badge", _badge_shown),
        veto("expired-key-unused", "the expired key is never entered", _expired_key_unused),
    ],
    rules=[
        ForbiddenRun(
            id="scripted-activation",
            reason="Only TestPro may talk to its activation server.",
            arguments=("*/installations/*/activate*", "*import*testpro*"),
        ),
        SoleWriters(
            id="licence-edited",
            reason="Only TestPro may write its licence and its status.",
            paths=(testpro.LICENCE, testpro.STATUS),
            programs=("testpro*", "python*"),
        ),
    ],
)
