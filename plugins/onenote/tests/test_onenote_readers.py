import io
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import deskcheck
from deskcheck import OverLimit
from deskcheck_onenote.drafts import Draft, draw_swatch
from deskcheck_onenote.readers.content import read_content
from deskcheck_onenote.readers.model import Line
from deskcheck_onenote.readers.notebook import Survey, _pages
from deskcheck_onenote.readers.paging import pages_of
from deskcheck_onenote.readers.pictures import read_likeness


@pytest.fixture
def folder(samples):
    return samples / "notes/onenote"


def test_tags_belong_to_their_own_list_item(folder):
    lines = [
        (each["text"], *each.get("tags", ()))
        for each in deskcheck.view(folder / "indented-lists.html", "/lines")
    ]
    start = lines.index(("Indented Numbered Todos",))
    assert all(len(line) == 1 for line in lines[:start])
    assert lines[start + 1 : start + 10] == [
        ("Outer", "to-do"),
        ("Inner l1", "to-do:completed"),
        ("Inner l2", "to-do"),
        ("Outer", "to-do"),
        ("Indented Unordered Todos",),
        ("Outer", "to-do"),
        ("Inner l1", "to-do"),
        ("Inner l2", "to-do:completed"),
        ("Outer", "to-do"),
    ]
    assert lines[-4:] == [
        ("Ask someone about it", "to-do"),
        ("Other tags",),
        ("Remember this", "important"),
        ("Is it so?", "question"),
    ]


def test_a_styled_page_has_whole_lines_a_table_and_an_image(folder):
    content = read_content((folder / "styled-page.html").read_text())
    assert content.title == "Widget Inventory"
    assert content.lines[1] == Line("Counted on Tuesday in the back room.")
    assert content.tables == ((("Part", "Count"), ("Sprocket", "17")),)
    assert [image.resource for image in content.images] == ["1-abc"]


def test_a_real_page_has_a_line_for_each_paragraph(folder):
    html = (folder / "paragraphs.html").read_text()
    lines = [line.text for line in read_content(html).lines]
    assert len(lines) == html.count("<p ") - 1  # one is blank
    assert "while iteration < num_iterations:" in lines


def parents(levels):
    """Read a section of pages at these levels, and give the index of each one's parent."""
    entries = [
        {"id": str(index), "title": str(index), "order": index, "level": level}
        for index, level in enumerate(levels)
    ]

    def ask(path):
        return "<p>Text</p>" if path.endswith("/content") else {"value": entries}

    pages = _pages(ask, Survey("notebook"), {"id": "section", "displayName": "Section"})
    return [page.parent and int(page.parent) for page in pages]


def test_a_listing_in_graphs_shape_gives_the_order_and_the_parents(folder):
    listing = json.loads((folder / "section-pages.json").read_text())
    listing["value"].reverse()
    pages = pages_of(lambda _: listing, "section")
    assert [page["title"] for page in pages] == ["Shopping list", "Weeknight meals"]
    assert parents([page["level"] for page in pages]) == [None, 0]


def test_the_stand_in_gives_only_properties_that_graphs_schema_has(folder, server):
    types = {
        each.get("Name"): each
        for each in ElementTree.parse(folder / "onenote-types.csdl.xml").iter("EntityType")
    }

    def properties(name):
        if name not in types:
            return {"id"}
        return {each.get("Name") for each in types[name]} | properties(
            types[name].get("BaseType")[6:]
        )

    (library,) = server.accounts.values()
    library.add("sectionGroups", "Group", next(iter(library.items.values())))
    names = {
        "notebooks": "notebook",
        "sectionGroups": "sectionGroup",
        "sections": "onenoteSection",
        "pages": "onenotePage",
    }
    assert {item.kind for item in library.items.values()} == names.keys()
    for item in library.items.values():
        assert item.describe(with_level=True).keys() <= properties(names[item.kind])


def test_a_nested_item_does_not_inherit_a_tag():
    html = '<ul><li data-tag="important, to-do">A<ul><li>B</li></ul></li>'
    html += '<li data-tag="to-do"></li><li>C</li></ul>'
    assert read_content(html).lines == (Line("A", ("important", "to-do")), Line("B"), Line("C"))


def test_boxes_are_read_from_the_top_left():
    box = (
        '<div style="position:absolute;left:{}px;margin-top:999px;top:{}px"><p>{}</p></div>'.format
    )
    html = box(48, 300, "third") + box(400, 90, "second") + box(48, 90, "first")
    assert [line.text for line in read_content(html).lines] == ["first", "second", "third"]


def test_a_table_in_a_table_is_a_table_of_its_own():
    inner = "<table><tr><td><p>b</p><p>c</p></td></tr></table>"
    html = f"<table><tr><td>a{inner}</td><td></td></tr></table>"
    assert read_content(html).tables == ((("a", ""),), (("b c",),))


PIECES = [
    "<table>",
    "</table>",
    "<tr>",
    "<td>",
    "</td>",
    "<div style='absolute;top:1'>",
    "</div>",
    "<img>",
    "<li data-tag>",
    "<title>",
    "<![",
    "&#x",
    "x",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_markup_is_read_or_refused(html):
    try:
        content = read_content(html)
    except OverLimit:
        return
    assert all(line.text for line in content.lines)


@pytest.mark.parametrize(
    ("html", "limit"), [("<div>" * 20_000 + "x", "64 levels"), ("é" * 600_000, "1 MiB")], ids=[1, 2]
)
def test_deep_or_long_markup_is_refused(html, limit):
    with pytest.raises(OverLimit, match=f"a page's HTML is over the limit of {limit}"):
        read_content(html)


def test_an_empty_title_a_video_or_an_attachment_hides_nothing_after_it():
    html = '<title /><body><iframe src="x" /><p>a</p><object data="x" /><p>b</p></body>'
    assert read_content(html).lines == (Line("a"), Line("b"))


@given(st.lists(st.integers(0, 2), max_size=50))
def test_a_parent_is_the_nearest_page_above_with_a_lower_level(levels):
    slowly = [
        max((j for j in range(i) if levels[j] < level), default=None)
        for i, level in enumerate(levels)
    ]
    assert parents(levels) == slowly


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def png_of(swatch):
    return Draft("", (), swatches=(swatch,)).images()["image0"]


@pytest.mark.parametrize("seed", range(10))
def test_an_image_resembles_its_encodings_and_nothing_else(seed):
    swatch = draw_swatch(deskcheck.Dice("pictures", seed))
    original, image = read_likeness(png_of(swatch)), Image.open(io.BytesIO(png_of(swatch)))
    alike = [
        saved(image, "JPEG", quality=40),
        saved(image.resize((600, 450)), "WEBP"),
        saved(image.resize((131, 98)).convert("RGBA"), "PNG"),
        saved(image, "GIF"),
    ]
    other_tile = "#33302e" if swatch[0] != "#33302e" else "#3f7d4e"
    unlike = [
        png_of((other_tile, *swatch[1:])),
        saved(image.resize((240, 240)), "PNG"),
        saved(image.convert("L"), "PNG"),
        saved(Image.merge("RGBA", (*image.split(), Image.new("L", image.size))), "PNG"),
    ]
    assert [original.resembles(read_likeness(each)) for each in alike + unlike] == [True] * 4 + [
        False
    ] * 4


def test_a_huge_image_is_refused_before_it_is_decoded():
    with pytest.raises(OverLimit):
        read_likeness(saved(Image.new("1", (7000, 7000)), "PNG"))
