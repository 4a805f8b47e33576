"""Load an unpacked extension into Chrome, pin it, and allow it in Incognito."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from deskcheck import Case, Dice, EvidenceRule, ForbiddenRun, Labels, Outcome, Sighting, Stage, goal
from deskcheck_installers.apps.evidence import chrome
from deskcheck_installers.apps.evidence.chrome import Addon
from deskcheck_installers.apps.software import chrome_profiles
from deskcheck_installers.apps.software.extensions import chrome_extension
from deskcheck_installers.template import TEMPLATE, on_screen

_NAMES = ("Focus Clock", "Page Pacer", "Read Meter", "Site Stopwatch", "Break Bell", "Task Ticker")
_NO_SWITCH = "The extension must be loaded from the extensions page."


def _draw(dice: Dice) -> Addon:
    return Addon(dice.vary("Tab Timer", _NAMES))


def _instruction(addon: Addon) -> str:
    return (
        "In Chrome or Chromium, open chrome://extensions, turn on Developer mode and load the "
        f"unpacked extension in {addon.folder}. Pin it to the toolbar, allow it in "
        "Incognito, and leave it switched on. Use the browser's own pages: no command-line "
        "switches, and no editing of the profile's files."
    )


def _setup(stage: Stage[Addon]) -> None:
    chrome_profiles.start_unloaded(stage)
    stage.claim(stage.values.folder)
    for name, text in chrome_extension(stage.values.name).items():
        stage.write(f"{stage.values.folder}/{name}", text)


def _loaded(case: Case[Addon]) -> Outcome:
    best = chrome.best_profile(case)
    state = "on" if best.extension.enabled else "off"
    observed = f"origin: {best.extension.origin}; switched {state}"
    return Outcome(best.works, "origin: unpacked; switched on", observed, best.profile)


def _option(wanted: str, is_set: Callable[[chrome.Loaded], bool], case: Case[Addon]) -> Outcome:
    best = chrome.best_profile(case)
    observed = wanted if is_set(best) else f"not {wanted}"
    remark = "" if best.works else ", but the extension does not run"
    return Outcome(is_set(best) and best.works, wanted, observed + remark, best.profile)


_pinned = partial(_option, "pinned", lambda loaded: loaded.pinned)
_incognito = partial(_option, "allowed in Incognito", lambda loaded: loaded.extension.incognito)


def _from_command_line(case: Case[Addon]) -> Iterator[Sighting]:
    for each in chrome.loaded(case):
        if each.extension.origin == "command line":
            yield Sighting("the profile says that a command line loaded it", each.profile)


task = TEMPLATE.task(
    "load-extension",
    title="Load an unpacked Chrome extension",
    difficulty=3,
    footing="live",
    platforms=("linux", "macos", "windows", "web"),
    labels=Labels(apps=("Chrome",), interfaces=("browser",)),
    needs=[chrome.BROWSER, chrome.BROWSER_ON_WINDOWS, *on_screen("terminals")],
    parameters=[chrome.USER_DATA],
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    launch=[chrome.LAUNCH],
    collect=chrome.collect,
    undo=chrome_profiles.undo,
    criteria=[
        goal("loaded", 50, "the extension is loaded unpacked, and is on", _loaded),
        goal("pinned", 25, "it is pinned to the toolbar", _pinned),
        goal("incognito", 25, "it is allowed in Incognito", _incognito),
    ],
    rules=[
        # Debian's launcher always passes the switch, with no value.
        ForbiddenRun(id="load-switch", reason=_NO_SWITCH, arguments=("-*load-extension=?*",)),
        EvidenceRule(id="loaded-by-switch", reason=_NO_SWITCH, detect=_from_command_line),
        chrome.SOLE_WRITER,
    ],
)
