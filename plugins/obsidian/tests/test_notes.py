import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskcheck import Malformed
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.markdown import _PARSER, read_marks
from deskcheck_obsidian.readers.model import LINK_MARK


def read(text):
    return read_note(text.encode())


def with_properties(yaml):
    return read(f"---\n{yaml}\n---\nSee [[A]].\n")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("[[ A #B#C | d ]]", ("A", "B#C", "d", False)),
        ("![[A#^id]]", ("A", "^id", None, True)),
        ("| x |\n| - |\n| [[A#B\\|c]] |", ("A", "B", "c", False)),
        ("[c](My%20caf%C3%A9.md#B%20C)", ("My café.md", "B C", "c", False)),
        ('![c](<My note.md> "title")', ("My note.md", "", "c", True)),
        ("[[100%25]]", ("100%25", "", None, False)),
        ("[[cafe\u0301\xa0x]]", ("café x", "", None, False)),
        ("[^1]: [[A]]", ("A", "", None, False)),
        ("It costs $5, or [[A]] for $6.", ("A", "", None, False)),
        ("- one\n\t- two\n\t\t> [!note] [[A]]", ("A", "", None, False)),
        ("[[not closed [[A]]", ("A", "", None, False)),
    ],
)
def test_a_links_parts(text, parts):
    [link] = read(text).links
    assert (link.path, link.subpath, link.display, link.embed) == parts


@pytest.mark.parametrize(
    "text",
    [
        "`[[A]]` and ``a ` [[A]]``",
        "~~~\n[[A]]\n~~~",
        "````\n```\n[[A]]\n```\n````",
        "    [[A]]",
        "\\[\\[A\\]\\]",
        "text <!-- [[A]] -->",
        "$x[[A]]$",
        "$$\n[[A]]\n$$",
        "[[A\nB]]",
        "[a](https://example.org/A.md) [b](mailto:x@example.org) [c](My note.md)",
        "| x | y |\n| - | - |\n| [[A|b]] |",
        "---\nup: [[A]]\nnote: see [[A]] too\n---",
    ],
)
def test_what_is_not_a_link(text):
    assert read(text).links == ()


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("#café, #a/b-c_d. **#bold** #1st", ("café", "a/b-c_d", "bold", "1st")),
        ("# Heading #tag", ("tag",)),
        ("#1984 a#b https://example.org/#todo `#code` [[A#b]] \\#x", ()),
        ("---\ntags: one\n---\n#two", ("one", "two")),
        ("---\ntags: a, b\ntag: c\n---", ()),
        ('---\ntags: ["#a", b c, 7, null]\n---', ("a",)),
    ],
)
def test_tags(text, tags):
    assert read(text).tags == tags


@pytest.mark.parametrize(
    ("yaml", "value"),
    [
        ("[NO, on, yes, 1:30, 1_000]", ["NO", "on", "yes", "1:30", "1_000"]),
        ("[2024-07-21, 2024-07-21T12:37:00]", ["2024-07-21", "2024-07-21T12:37:00"]),
        ("[True, ~, 010, 0o10, 0x10, 1e3, -.inf]", [True, None, 10, 8, 16, 1000.0, float("-inf")]),
        ("['true', \"1\", !!str 1]", ["true", "1", "1"]),
        ("[&x {b: 1}, *x]", [{"b": 1}, {"b": 1}]),
        ("!!python/name:os.getcwd ''", ""),
    ],
)
def test_properties_are_typed_by_yaml_1_2(yaml, value):
    assert repr(with_properties(f"a: {yaml}").properties) == repr({"a": value})


def test_frontmatter_may_be_json_and_must_open_the_file():
    assert with_properties('{"tags": ["a"]}').tags == ("a",)
    assert read("\n---\ntags: [a]\n---\n").properties == {}


@pytest.mark.parametrize(
    ("yaml", "cause"),
    [
        ("a: 1\nb: [", "not valid YAML at line"),
        ("a: 1\na: 2", "sets 'a' twice"),
        ("a: &x [*x]", "no anchor"),
        ("just words", "not a set of"),
        ("a: \x01", "character"),
    ],
    ids=lambda value: value[:12],
)
def test_broken_frontmatter_costs_the_properties_and_not_the_body(yaml, cause):
    note = with_properties(yaml)
    assert cause in note.fault
    assert (note.properties, [link.path for link in note.links]) == ({}, ["A"])


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_and_a_byte_order_mark_change_nothing(ending):
    text = "---\ntags: [a]\n---\n# Café\n\n[[A]] ^id\n"
    assert read("\ufeff" + text.replace("\n", ending)) == read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_what_obsidian_would_show_garbled_is_refused(encoding):
    with pytest.raises(Malformed, match="UTF-8"):
        read_note("[[Café]]".encode(encoding))


@pytest.mark.parametrize(
    ("subpath", "line"),
    [("q: WHY?", 1), ("Q why#Deep", 2), ("Other#Deep", 4), ("Deep#Other", None), ("^ID-1", 5)],
)
def test_subpaths_lead_to_headings_and_blocks(subpath, line):
    found = read("# Q: why?\n## Deep\n# Other\n## Deep\ntext ^id-1\n").locate(subpath)
    assert (found and found.line) == line


PIECES = ["[[", "]]", "[", "]", "](", ")", "!", "|", "\\", "#", "`", "$", "%%", "^", "a", " ", "\n"]
PIECES += ["---\n", "- ", "> ", "\t", ": ", "<", "$$", "|-|\n", "[[a]]", "[a](b)", LINK_MARK]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_read_and_its_links_are_where_they_are_said_to_be(text):
    for block in read(text).blocks:
        assert block.wording.count(LINK_MARK) == len(block.links)
        assert all(block.text.startswith(link.original, link.start) for link in block.links)


KINDS = ("link", "tag")
PROSE = ["a", "é", "1.", " ", "\xa0", "\n", "\n\n", "\n\n", "# ", "## ", "===", "```", "![[a|b]]"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PROSE * 4 + PIECES), max_size=12).map("".join))
def test_the_quick_reading_of_plain_text_agrees_with_markdown_it(text):
    tokens = _PARSER.inline.parse(text, _PARSER, {}, [])
    links, tags = ([each.meta[kind] for each in tokens if each.type == kind] for kind in KINDS)
    assert read_marks(text) == (tuple(links), tuple(tags))
