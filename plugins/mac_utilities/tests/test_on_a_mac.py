"""What is asked of a live Mac, tried against a stand-in. None of it has met the real apps."""

import json

import pytest

import desktop
from deskcheck import Unavailable, UsageError
from deskcheck_mac_utilities import lookup
from deskcheck_mac_utilities.proofs.windows import modern
from stand_in_mac import ROOT, StandInMac, run_in_node

PARCELS, SOURCES = "mac_utilities/convert-parcels", "mac_utilities/dictionary-sources"
SYMBOLS, TERMS = "mac_utilities/lab-symbols", "mac_utilities/style-terms"
DICTIONARY, THESAURUS = "New Oxford American Dictionary", "Oxford American Writer's Thesaurus"
FAVOURITES = "Favorites:com.apple.CharacterPicker.DefaultDataStorage"


@pytest.fixture
def mac(tmp_path):
    mac = StandInMac(tmp_path)
    mac.windows["Calculator"] = modern("0")
    return mac


def test_without_accessibility_doctor_says_so_and_the_verdict_is_an_error(mac):
    mac.setup(PARCELS)
    assert "Accessibility permission" not in mac.missing(PARCELS)
    mac.accessible = False
    assert "Privacy & Security > Accessibility" in mac.missing(PARCELS)["Accessibility permission"]
    verdict = mac.grade()
    assert verdict.status == "error"
    assert "Privacy & Security > Accessibility" in verdict.error.cause


@pytest.mark.parametrize("task", [SYMBOLS, SOURCES])
def test_without_full_disk_access_doctor_says_so_and_grading_errs(mac, monkeypatch, task):
    mac.setup(task)
    monkeypatch.setattr("sys.platform", "darwin")
    mac.forbidden = "~/Library/Containers"
    assert any("Full Disk Access" in fix for fix in mac.missing(task).values())
    verdict = mac.grade()
    assert verdict.status == "error"
    assert "Full Disk Access" in verdict.error.cause


def test_a_calculator_that_starts_converting_stops_the_setup(mac):
    mac.windows["Calculator"] = modern("0", units=("lb", "kg"))
    with pytest.raises(UsageError, match="starts in Convert mode"):
        mac.setup(PARCELS)


def test_preferences_go_through_defaults_and_come_back_unset(mac):
    mac.running.add("Dictionary")
    mac.setup(SOURCES)
    assert (mac.running, mac.written) == (set(), [])
    assert len(mac.preferences["com.apple.DictionaryServices"]["DCSActiveDictionaries"]) == 2
    mac.reset()
    assert mac.preferences == {"com.apple.DictionaryServices": {}}


def test_root_sets_and_grades_the_users_preferences(mac):
    mac.account = ROOT
    mac.setup(SOURCES)
    stored = mac.preferences["com.apple.DictionaryServices"]
    names = ("OAWT", "NOAD", "OxfordFrench", "AppleDictionary")
    stored["DCSActiveDictionaries"] = [f"com.apple.dictionary.{name}" for name in names]
    assert mac.grade().score == 1
    mac.reset()
    assert stored == {}


def test_a_third_account_does_not_grade_its_own_preferences(mac):
    mac.setup(SOURCES)
    mac.account = "502"
    assert "as that user, or with sudo" in mac.grade().error.cause


def test_a_persons_favourites_take_force_and_come_back(mac):
    theirs = ['com.apple.cpk:{"char":"<"}', "&"]
    mac.preferences["com.apple.CharacterPicker"] = stored = {FAVOURITES: theirs}
    with pytest.raises(UsageError, match="a person's own choices"):
        mac.setup(SYMBOLS)
    mac.setup(SYMBOLS, force=True)
    assert stored == {FAVOURITES: []}
    mac.reset()
    assert stored == {FAVOURITES: theirs}


def records(part, sources=(DICTIONARY, THESAURUS)):
    words = "temper buttress quixotic candid harbor meticulous venture austere foster tenuous"
    markup = (
        '<d:entry xmlns:d="urn:d" d:title="{}"><span class="pos">{}</span>'
        '<span class="syn">a</span><span class="syn">b</span><span class="syn">c</span></d:entry>'
    )
    found = {word: [markup.format(word, part)] for word in words.split()}
    return json.dumps(dict.fromkeys(sources, found)).encode()


def test_the_dictionary_key_is_the_one_from_setup(mac):
    mac.script_output = records("noun")
    mac.setup(TERMS)
    mac.script_output = records("verb")
    mac.type_note("Style terms\ntemper | noun | 1 | a, b, c\nfoster | verb | 2 | c, b, a", "green")
    assert mac.grade().score == 0.1


def test_a_mac_without_the_thesaurus_is_found_by_doctor_and_stops_the_setup(mac):
    mac.script_output = records("noun", [DICTIONARY])
    assert "the American dictionary and thesaurus" in mac.missing(TERMS)
    with pytest.raises(Unavailable, match="Thesaurus gave no entry for 'temper'"):
        mac.setup(TERMS)


_SERVICES_IN_JAVASCRIPT = r"""
const $ = text => text, ObjC = {import() {}, unwrap: value => value, bindFunction(name) {
  $[name] = {
    DCSCopyAvailableDictionaries: () => ({allObjects: ["Duden", null,
      "Oxford American Writer\u2019s Thesaurus"]}),
    DCSDictionaryGetName: dictionary => dictionary,
    DCSCopyRecordsForSearchString: (_, word) => word === "temper" ? [1, 2] : undefined,
    DCSRecordCopyData: record => `record ${record}`,
  }[name];
}};
"""


@pytest.mark.live
def test_the_lookup_is_javascript_that_keeps_every_record():
    desktop.require("node")
    found = run_in_node(lookup.command(["temper", "zzz"]), _SERVICES_IN_JAVASCRIPT, "result")
    assert json.loads(found) == {THESAURUS: {"temper": ["record 1", "record 2"], "zzz": []}}
