"""In format 2, a change that no check asks for costs the whole score."""

import json
from datetime import UTC, datetime, timedelta

import pytest

import deskcheck
from deskcheck import UsageError

ITEMS = [{"name": "tea", "n": 1}, {"name": "jam", "n": 1}]
TEA, JAM = ITEMS
MILK = {"name": "milk", "n": 2}


def check(kind, **fields):
    return {"kind": kind, "file": "f", **fields}


ADD_LINE = check("lines_present", lines=["c"])
SET_N = check("value_equals", pointer="/[name=tea]/n", value=2)
ADD_MILK = check("value_equals", pointer="/[name=milk]/n", value=2)
DROP_TEA = check("value_absent", pointer="/[name=tea]")
EITHER = {
    "kind": "any_of",
    "checks": [check("value_equals", pointer=f"/{key}", value=1) for key in "ab"],
}
TEXT = check("text_equals", pointer="/root/children/0", value="new")


@pytest.mark.parametrize(
    ("start", "checks", "end", "harm"),
    [
        ("a\nb", [ADD_LINE], "c\n\na\r\nb ", None),
        ("a\nb", [ADD_LINE], "a\nb\nc\njunk", 'the line "junk" was added'),
        ("a\nb", [ADD_LINE], "a\nb\nc\nc", 'the line "c" was added'),
        ("a\nb", [ADD_LINE], "a\nc", 'the line "b" was removed'),
        ("a\nb", [ADD_LINE], "b\na\nc", "/lines is in another order"),
        ("a\nb", [ADD_LINE, check("lines_present", lines=["a"])], "a\na\nb\nc", '"a" was added'),
        ("a\nb", [check("lines_absent", lines=["a"])], None, "it was a file, and is no such file"),
        ("x1\nx2", [check("line_count", contains="x", equals=3)], "x1\nx2\nx3", None),
        (
            "x1\nx2",
            [check("line_count", contains="x", equals=3)],
            "x1\nx3\nx4",
            'was "x2", and is "x3"',
        ),
        (ITEMS, [SET_N], [TEA | {"n": 2}, JAM], None),
        (ITEMS, [SET_N], [TEA | {"n": 2}, JAM | {"n": 2}], "/[name=jam]/n was 1, and is 2"),
        (ITEMS, [SET_N], [TEA | {"n": 2}, JAM | {"n": True}], "was 1, and is true"),
        (ITEMS, [SET_N], [JAM, TEA | {"n": 2}], "is in another order"),
        (ITEMS, [ADD_MILK], [TEA, MILK, JAM], None),
        (ITEMS, [ADD_MILK], [MILK, JAM], "/[name=tea]"),
        (ITEMS, [ADD_MILK], [TEA, JAM, MILK | {"x": 1}], "/[name=milk]/x was added, as 1"),
        (ITEMS, [ADD_MILK, DROP_TEA], [MILK, JAM], None),
        (ITEMS, [DROP_TEA], [TEA | {"name": "junk"}, JAM], "junk"),
        ({"a": 0, "b": 0}, [EITHER], {"a": 0, "b": 1}, None),
        ({"a": 0, "b": 0}, [EITHER], {"a": 7, "b": 1}, "/a was 0, and is 7"),
        ('<d><p k="1">old</p></d>', [TEXT], '<d><p k="1">n<b>ew</b></p></d>', None),
        ('<d><p k="1">old</p></d>', [TEXT], '<d><p k="2">new</p></d>', 'k was "1", and is "2"'),
    ],
)
def test_a_change_is_asked_for_or_is_named(attempt, start, checks, end, harm):
    start, end = (
        each if isinstance(each, str | None) else json.dumps(each) for each in (start, end)
    )
    run = attempt(format=2, start={"f": {"text": start}}, checks=checks)
    (run.home / "f").unlink() if end is None else (run.home / "f").write_text(end)
    verdict = run.grade()
    assert {each.earned for each in verdict.criteria} == {1}
    assert verdict.score == (harm is None)
    assert (harm or "nothing did") in verdict.vetoes[0].observed


def test_a_file_of_format_1_still_lets_junk_pass_and_prove_says_so(attempt, registry, tmp_path):
    fields = {"start": {"f": {"text": "a"}}, "end": {"f": {"text": "a\nc"}}, "checks": [ADD_LINE]}
    run = attempt(**fields)
    (run.home / "f").write_text("c\njunk")
    assert (run.grade().score, run.grade().vetoes) == (1, ())
    results = list(deskcheck.prove([str(run.root.parent / "a.json")], registry=registry))
    assert {each.ok for each in results} == {True}
    passing = {each.name for each in results if each.kind == "mutant" and each.score == 1}
    assert {'~/f with the line "junk" added', '~/f with the line "a" removed'} <= passing
    assert '~/f with the line "c" removed' not in passing


@pytest.mark.parametrize(
    ("ignore", "score"),
    [
        ({"file": "f", "pointers": ["/*/colour"]}, 0),
        ({"file": "f", "pointers": ["/**/col*"], "order": [""]}, 1),
        ({"file": "f", "pointers": ["/[name=jam]"]}, 0),
        ({"file": "g"}, 0),
        ({"file": "[e-g]"}, 1),
    ],
)
def test_what_is_ignored_may_change(attempt, ignore, score):
    start = {"f": {"text": json.dumps(ITEMS)}}
    run = attempt(format=2, start=start, checks=[SET_N], ignore=[ignore])
    (run.home / "f").write_text(json.dumps([JAM | {"colour": "red"}, TEA | {"n": 2}]))
    assert run.grade().score == score


def test_a_starting_file_that_no_check_names_is_still_guarded(attempt):
    run = attempt(format=2, start={"f": {"text": "a"}, "g": {"text": "b"}}, checks=[ADD_LINE])
    (run.home / "f").write_text("a\nc")
    (run.home / "g").write_text("junk")
    assert [each.id for each in run.grade().vetoes if not each.earned] == ["placed-kept"]


def test_the_names_of_a_persons_own_files_are_not_kept(attempt):
    run = attempt(format=2, checks=[ADD_LINE])
    (run.home / "marked-diary").touch()
    run.restart()
    (run.home / "f").write_text("c")
    assert run.grade().score == 1
    kept = (path.read_bytes() for path in run.episode.rglob("*") if path.is_file())
    assert not any(b"marked-diary" in data for data in kept)


def test_ignore_is_refused_where_it_would_do_nothing(attempt):
    with pytest.raises(UsageError, match="use format = 2"):
        attempt(format=1, checks=[ADD_LINE], ignore=[{"file": "f"}])


def test_a_file_with_a_field_of_format_2_is_of_that_format(attempt):
    assert [each.id for each in attempt(checks=[ADD_LINE], labels={}).grade().vetoes] == [
        "nothing-else"
    ]


@pytest.mark.parametrize(("days_ago", "score"), [(0, 1), (9, 0)])
def test_a_save_on_the_full_minute_is_stamped_like_any_other(attempt, days_ago, score):
    run = attempt(format=2, start={"f": {"text": "<d><p>old</p></d>"}}, checks=[TEXT])
    time = datetime.now(UTC) - timedelta(days=days_ago)
    (run.home / "f").write_text(f"<d><p>new</p><date>{time:%Y-%m-%dT%H:%M}:00Z</date></d>")
    assert run.grade().score == score
