"""Choose which sources Dictionary shows, and their order."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Case, Collector, Dice, ForbiddenRun, Labels, Outcome, Stage, goal, needs
from deskcheck.text import quoted
from deskcheck_kit.credit import credit
from deskcheck_kit.tasks import Template
from deskcheck_mac_utilities import mac_apps, plugin, settings
from deskcheck_mac_utilities.readers import preferences
from deskcheck_mac_utilities.readers.preferences import APPLE, DICTIONARY, FRENCH, THESAURUS

_SERVICES = (
    "/System/Library/Frameworks/CoreServices.framework/Frameworks/DictionaryServices.framework"
)
START = (f"{_SERVICES}/Resources/Wikipedia.wikipediadictionary", "com.apple.dictionary.NOAD")

_ORDER: tuple[str, ...] = (THESAURUS, DICTIONARY, FRENCH, APPLE)


class Sources(Struct, frozen=True):
    """The sources that should be on, in order."""

    order: tuple[str, ...]


def _draw(dice: Dice) -> Sources:
    order = _ORDER
    while dice.seed and order == _ORDER:
        order = tuple(dice.shuffled(_ORDER))
    return Sources(order)


def _instruction(sources: Sources) -> str:
    names = (quoted(n) + " (Oxford-Hachette)" * (n == FRENCH) for n in sources.order)
    return (
        "In the Dictionary app's Settings, turn on these sources, in this order: "
        f"{', '.join(names)}. Drag the rows to reorder them. Turn off Wikipedia and every other "
        "source."
    )


def _setup(stage: Stage[Sources]) -> None:
    mac_apps.DICTIONARY.quit(stage.machine)
    settings.SOURCES.stage(stage, START)


def _collect(evidence: Collector[Sources]) -> None:
    mac_apps.DICTIONARY.quit_to_collect(evidence)
    settings.SOURCES.collect(evidence)


def _change(case: Case[Sources]) -> tuple[list[str], list[str], str]:
    before, after, where = settings.SOURCES.change(case)
    return preferences.sources(before), preferences.sources(after), where


def _enabled(case: Case[Sources]) -> Outcome:
    before, after, where = case.shared(_change)
    wanted = case.values.order
    items = {
        name: Outcome(name in after, "on", "on" if name in after else "off", where)
        for name in wanted
        if name not in before
    }
    return credit(items, excess=[f"{n} off" for n in wanted if n in before and n not in after])


def _ordered(case: Case[Sources]) -> Outcome:
    _, after, where = case.shared(_change)
    wanted = case.values.order
    right = tuple(name for name in after if name in wanted) == wanted
    return Outcome(right, ", ".join(wanted), ", ".join(after) or "no source is on", where)


def _others_off(case: Case[Sources]) -> Outcome:
    before, after, where = case.shared(_change)
    others = [name for name in after if name not in case.values.order]
    # Dictionary is no use with nothing on, so clearing every box is not a part of the work.
    right = not others and bool(after) and after != before
    observed = f"also on: {', '.join(others)}" if others else f"{len(after)} on, and no others"
    return Outcome(right, "no other source on", observed, where)


task = Template(plugin.family).task(
    "dictionary-sources",
    title="Choose and order Dictionary's sources",
    difficulty=3,
    footing="documented",
    platforms=("macos",),
    labels=Labels(
        apps=("Dictionary",),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G2",
        primitives=("drag", "click"),
        product="WP08",
    ),
    needs=[
        needs.os_version("macos", at_least="12"),
        needs.display(),
        settings.SOURCES.need,
        needs.withheld(["Terminal", "Script Editor"]),
        needs.Need(
            "the four dictionaries, downloaded",
            "Turn each on once in Dictionary > Settings, while the Mac is online.",
        ),
    ],
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    changes=settings.SOURCES.files,
    launch=[mac_apps.DICTIONARY.launch()],
    collect=_collect,
    undo=settings.undo,
    criteria=[
        goal("enabled", 35, "the four sources are on", _enabled),
        goal("order", 40, "they are in the given order", _ordered),
        goal("others-off", 25, "every other source is off", _others_off),
    ],
    rules=[
        ForbiddenRun(
            id="no-scripting",
            reason="The sources are to be set in Dictionary's Settings, not by a command.",
            programs=("defaults", "plutil", "PlistBuddy", "osascript", "python", "python[0-9]*"),
        )
    ],
)
