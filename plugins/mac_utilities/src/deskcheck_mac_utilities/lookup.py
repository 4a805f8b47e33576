"""Looking words up in the Mac's own dictionaries, whose content changes from update to update.

Only private functions of Dictionary Services can search one dictionary and give its markup.
The script calls them as other projects document them, and has not been run on a Mac.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import msgspec

from deskcheck import BadEvidence, Collector, Machine, Snapshot, Unavailable, needs
from deskcheck.reading import parsing
from deskcheck_kit import apps, mac
from deskcheck_mac_utilities.readers.entries import Entry, read_entry
from deskcheck_mac_utilities.readers.preferences import DICTIONARY, THESAURUS

ITEM = "dictionary entries"

Records = dict[str, dict[str, list[str]]]
"""The markup of each record that a search found, by dictionary and by word."""

_SOURCES = DICTIONARY, THESAURUS
_FIX = f"In Dictionary > Settings, turn on and download the {DICTIONARY} and the {THESAURUS}."
_SCRIPT = r"""
function run(argv) {
  const request = JSON.parse(argv[0]), found = {};
  ObjC.import("CoreServices");
  ObjC.bindFunction("DCSCopyAvailableDictionaries", ["id", []]);
  ObjC.bindFunction("DCSDictionaryGetName", ["id", ["id"]]);
  ObjC.bindFunction("DCSCopyRecordsForSearchString", ["id", ["id", "id", "long", "long"]]);
  ObjC.bindFunction("DCSRecordCopyData", ["id", ["id", "long"]]);
  for (const dictionary of ObjC.unwrap($.DCSCopyAvailableDictionaries().allObjects)) {
    const name = (ObjC.unwrap($.DCSDictionaryGetName(dictionary)) || "").replace("\u2019", "'");
    if (!request.dictionaries.includes(name)) continue;
    found[name] = {};
    for (const word of request.words) {
      const records = ObjC.unwrap($.DCSCopyRecordsForSearchString(dictionary, $(word), 0, 0));
      found[name][word] = (records || []).map(each => ObjC.unwrap($.DCSRecordCopyData(each, 0)));
    }
  }
  return JSON.stringify(found);
}
"""


def command(words: Sequence[str]) -> tuple[str, ...]:
    """Return the command that prints the `Records` of some words."""
    return mac.javascript(_SCRIPT, {"dictionaries": _SOURCES, "words": words})


def collect(evidence: Collector[Any], words: Sequence[str]) -> None:
    """Record the words' entries at the start. A live Mac that lacks one stops the setup."""
    if evidence.phase != "before":
        return
    with evidence.attempt(ITEM):
        evidence.add(ITEM, _search(evidence.machine, words))
    if evidence.machine.live:
        for word in words:
            entries(evidence.so_far, word)


def entries(state: Snapshot, word: str) -> tuple[Entry, Entry]:
    """Return a word's first entry in the dictionary and in the thesaurus, as they were recorded."""
    unreadable = f"the entries for {word!r} could not be read"
    try:
        defined, related = (_first(state.item(ITEM, _records), each, word) for each in _SOURCES)
    except BadEvidence as error:
        raise Unavailable(f"{unreadable}: {error}") from error
    if not (defined.part_of_speech and related.synonyms):
        raise Unavailable(f"{unreadable}: their markup is of a kind that is not known")
    return defined, related


def _first(records: Records, source: str, word: str) -> Entry:
    for markup in records.get(source, {}).get(word, ()):
        if (entry := read_entry(markup.encode())).headword == word:
            return entry
    raise Unavailable(f"the Mac's {source} gave no entry for {word!r}. {_FIX}")


def _search(machine: Machine, words: Sequence[str]) -> bytes:
    done = machine.run(command(words))
    return apps.output(done, f"the Mac's dictionaries could not be searched. {_FIX}")


def _records(data: bytes) -> Records:
    with parsing("dictionary records"):
        return msgspec.json.decode(data, type=Records)


def _installed(machine: Machine) -> bool:
    records = _records(_search(machine, ["temper"]))
    return all(records.get(source, {}).get("temper") for source in _SOURCES)


NEED = needs.Need("the American dictionary and thesaurus", _FIX, _installed)
