"""What is too big to read is refused, in words that name the limit."""

import pytest

from deskcheck_obsidian.workspace import Fixture

NOTE = "Inbox/A.md"
START = Fixture({NOTE: "Body.\n"}, {"topics.csv": "note,topics,abbreviations\nA,Art,X\n"})
END = {NOTE: "---\ntags: [art]\naliases: [X]\n---\nBody.\n"}
LAUGHS = "\n".join(["k0: &k0 [1, 1]", *(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]" for n in range(40))])


def with_property(yaml):
    return {NOTE: ("tags", f"{yaml}\ntags")}


def with_text(text):
    return {NOTE: ("Body.", text)}


FLOODS = {
    "anchors": (with_property(LAUGHS), "2,000,000 values"),
    "deep lists": (with_property(f"a: {'[' * 500}{']' * 500}"), "64 levels"),
    "keys within keys": (with_property("a: " + "{" * 60 + '"\'"' + "}" * 60), "characters"),
    "a long note": (with_text("a" * 2_000_000), "1 MiB"),
    "brackets": (with_text("[" * 500_000), "2,000 brackets"),
    "notes": ({f"{n}.md": "a" * 2**20 for n in range(16)}, "16 MiB"),
}


@pytest.mark.parametrize(("changes", "limit"), FLOODS.values(), ids=FLOODS)
def test_a_flood_in_a_right_answer_is_refused_and_fails(grade, changes, limit):
    verdict = grade("tag-inbox", START, END, changes)
    assert verdict.status == "failed"
    assert "over the limit" in verdict.criteria[0].observed
    assert limit in verdict.criteria[0].observed


def test_what_is_not_parsed_does_not_count_towards_a_vaults_text(grade):
    others = {"B.md": "a" * 17_000_000} | {f"{n}.png": "a" * 1_000_000 for n in range(17)}
    assert grade("tag-inbox", START, END, others).score == 0.8


def test_a_deep_canvas_is_refused_and_fails(grade):
    start = Fixture({"Epics/A.md": "A"}, {"deps.csv": "prerequisite,dependent\n"})
    verdict = grade("roadmap-canvas", start, start.notes, {"Roadmap.canvas": "[" * 100_000})
    assert verdict.status == "failed"
    assert "over the limit" in verdict.criteria[0].observed
