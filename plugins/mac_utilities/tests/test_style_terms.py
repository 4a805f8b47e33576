"""What is accepted in each column of the style sheet, against entries written out here."""

import json

import pytest

from deskcheck import Unavailable
from stand_in_mac import StandInMac

TASK = "mac_utilities/style-terms"
SOURCES = ("New Oxford American Dictionary", "Oxford American Writer's Thesaurus")
WORDS = "temper buttress quixotic candid harbor meticulous venture austere foster tenuous"
SYNONYMS = ("(fit of) rage", "one's well-worn way", "here, there", "fury")


def mac_with(folder, part="verb", synonyms=SYNONYMS):
    spans = [("pos", part), ("se2", ""), ("se2", ""), *(("syn", each) for each in synonyms)]
    content = "".join(f'<span class="{name}">{text}</span>' for name, text in spans)
    entry = '<d:entry xmlns:d="urn:d" d:title="{}">{}</d:entry>'
    found = {word: [entry.format(word, content)] for word in WORDS.split()}
    mac = StandInMac(folder)
    mac.script_output = json.dumps(dict.fromkeys(SOURCES, found)).encode()
    return mac


@pytest.mark.parametrize(
    ("old", "new", "right"),
    [
        ("", "", [1, 1, 1]),
        ("verb", "V.", [1, 1, 1]),
        ("verb", "(verb)", [1, 1, 1]),
        ("verb", "verb [reporting verb] (tempers, tempering)", [1, 1, 1]),
        ("verb", "verb (usually noun)", [0, 1, 1]),
        ("verb", "adverb", [0, 1, 1]),
        ("verb", "preposition", [0, 1, 1]),
        ("verb", "", [0, 1, 1]),
        ("2", "2 (or 3)", [1, 0, 1]),
        ("2", "12", [1, 0, 1]),
        ("(fit of) rage, one's well-worn", "Rage; one’s well worn", [1, 1, 1]),
        ("(fit of) rage", "outrage", [1, 1, 0]),
        (", here, there", "", [1, 1, 0]),
        ("there", "there, fury", [1, 1, 0]),
        ("| (fit of) rage, one's well-worn way, here, there", "", [1, 1, 0]),
        ("| 2", "| 2 | 3", [0, 0, 0]),
    ],
)
def test_one_line_earns_a_tenth_of_each_column_that_is_right(tmp_path, old, new, right):
    mac = mac_with(tmp_path)
    mac.setup(TASK)
    typed = "temper | verb | 2 | (fit of) rage, one's well-worn way, here, there"
    mac.type_note(f"Style terms\n{typed.replace(old, new)}", "green")
    assert [10 * each.earned for each in mac.grade().criteria] == right


@pytest.mark.parametrize("lacking", [{"part": ""}, {"synonyms": ()}, {"synonyms": [", "]}])
def test_an_entry_that_gives_no_key_stops_the_setup(tmp_path, lacking):
    with pytest.raises(Unavailable, match="markup is of a kind that is not known"):
        mac_with(tmp_path, **lacking).setup(TASK)
