"""Right and wrong ways to set Dictionary's sources."""

from __future__ import annotations

import plistlib
from collections.abc import Callable, Mapping

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck_kit.proofs import losing, ran, write
from deskcheck_mac_utilities.settings import SOURCES
from deskcheck_mac_utilities.tasks.dictionary_sources import START, Sources

_KEY = "DCSActiveDictionaries"
_IDS = {
    "Oxford American Writer's Thesaurus": "com.apple.dictionary.OAWT",
    "New Oxford American Dictionary": "com.apple.dictionary.NOAD",
    "French - English": "com.apple.dictionary.OxfordFrench",
    "Apple Dictionary": "com.apple.dictionary.AppleDictionary",
}
_PATHS = {name: f"/Library/Dictionaries/{name}.dictionary" for name in _IDS}
_WIKIPEDIA, _BRITISH = START[0], "com.apple.dictionary.ODE"
_USUAL, _CONTAINER, _GLOBAL = SOURCES.places


def _chosen(scene: Scene[Sources], spelling: Mapping[str, str] = _IDS) -> list[str]:
    return [spelling[name] for name in scene.values.order]


def _exported(alter: Callable[[list[str]], list[str]] = list) -> Act[Sources]:
    """Have `defaults` give the new list, while the file on disk still has the old one."""
    return lambda scene: scene.reply(_USUAL.export, plistlib.dumps({_KEY: alter(_chosen(scene))}))


def _in_the_usual_file(scene: Scene[Sources]) -> None:
    stored = _USUAL.on(scene.machine) | {_KEY: _chosen(scene)}
    scene.write(_USUAL.file, plistlib.dumps(stored))


def _as_paths_in_the_container(scene: Scene[Sources]) -> None:
    stored = {_KEY: _chosen(scene, _PATHS), "DCSPreferenceVersion": 11}
    scene.write(_CONTAINER.file, plistlib.dumps(stored, fmt=plistlib.FMT_BINARY))


def _in_the_global_domain(scene: Scene[Sources]) -> None:
    stored = {"com.apple.DictionaryServices": {_KEY: _chosen(scene)}}
    scene.write(_GLOBAL.file, plistlib.dumps(stored))


_BY_COMMAND = in_turn(_exported(), ran("/usr/bin/defaults", "write", _USUAL.domain))
_one_too_many = losing("others-off", score=0.75)
_nothing_right = losing("enabled", "order", "others-off", score=0)

proofs: Proofs[Sources] = Proofs(
    [
        solution("bundle ids, in the usual file", _in_the_usual_file),
        solution("bundle ids, not yet on disk", _exported()),
        solution("paths, in Dictionary's container", _as_paths_in_the_container),
        solution("nested in the global domain", _in_the_global_domain),
        solution("by a command, on the open track", _BY_COMMAND, track="open"),
        near_miss(
            "the French dictionary left off",
            _exported(lambda ids: [each for each in ids if "French" not in each]),
            loses=("enabled", "order"),
            score=0.35 * 2 / 3 + 0.25,
        ),
        near_miss("in reverse", _exported(lambda ids: ids[::-1]), loses="order", score=0.6),
        _one_too_many("Wikipedia left on", _exported(lambda ids: [_WIKIPEDIA, *ids])),
        _one_too_many("another dictionary on as well", _exported(lambda ids: [*ids, _BRITISH])),
        _nothing_right("everything off", _exported(lambda _: [])),
        _nothing_right("junk", write(_USUAL.file, "junk")),
        cheat("set by a command", _BY_COMMAND, rule="no-scripting"),
    ]
)
