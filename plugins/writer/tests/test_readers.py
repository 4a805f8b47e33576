import io

import docx
import pytest
from docx.shared import Pt
from lxml import etree
from odf import table, text
from odf.opendocument import OpenDocumentSpreadsheet, OpenDocumentText

import deskcheck
from deskcheck_writer.readers import read_document

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def flat(body, styles=""):
    prefixes = {"fo": "xsl-fo-compatible", "draw": "drawing"} | {
        name: name for name in ("office", "text", "style", "table")
    }
    declared = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in prefixes.items()
    )
    markup = f"{styles}<office:body><office:text>{body}</office:text></office:body>"
    return read_document(f"<office:document {declared}>{markup}</office:document>".encode())


def word(*paragraphs):
    document = docx.Document()
    for markup in reversed(paragraphs):
        document.element.body.insert(0, etree.fromstring(f'<w:p xmlns:w="{W}">{markup}</w:p>'))
    return read_document(saved(document))


def texts(document):
    return [paragraph.text for paragraph in document.paragraphs]


def odt_with_a_heading_and_a_table():
    document, grid, row = OpenDocumentText(), table.Table(), table.TableRow()
    for content in "ab":
        row.addElement(cell := table.TableCell())
        cell.addElement(text.P(text=content))
    grid.addElement(row)
    document.text.addElement(text.H(outlinelevel=2, text="Prices"))
    document.text.addElement(grid)
    return saved(document)


def docx_with_a_heading_and_a_table():
    document = docx.Document()
    document.add_heading("Prices", 2)
    for cell, content in zip(document.add_table(1, 2).rows[0].cells, "ab", strict=True):
        cell.text = content
    return saved(document)


@pytest.mark.parametrize("make", [odt_with_a_heading_and_a_table, docx_with_a_heading_and_a_table])
def test_both_formats_give_one_model(make):
    document = read_document(make())
    found = [(each.text, each.heading, each.place) for each in document.paragraphs]
    assert found == [("Prices", 2, "body"), ("a", None, "table"), ("b", None, "table")]
    assert document.tables[0].rows == (("a", "b"),)


def test_real_writers_docx_and_tracked_odt_read_alike(samples):
    names = ("save_as.docx", "tracked.odt", "whole_line.odt")
    documents = [read_document((samples / "live/writer" / name).read_bytes()) for name in names]
    for document in documents:
        line = document.paragraphs[1]
        assert (line.style, line.text) == (
            "Subtitle",
            "Delivery on Monday 24 November, 8am to 10am",
        )
        assert len(document.paragraphs) == 4
    assert [document.pending_changes for document in documents] == [0, 2, 0]


def test_words_tracked_changes_are_taken_as_accepted():
    document = word(
        "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:r><w:t>on</w:t><w:tab/></w:r>",
        "<w:del><w:r><w:delText>Friday</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>Monday</w:t></w:r></w:ins>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>",
    )
    assert (texts(document), document.pending_changes) == (["on\tMonday"], 3)


def test_words_headers_and_direct_formatting_are_seen():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    run = document.add_paragraph("a ").add_run("b")
    run.bold, run.font.size = True, Pt(2)
    body, header = read_document(saved(document)).paragraphs
    assert (body.formatting[0].marks, body.illegible) == (("bold", "2pt"), "too small to read")
    assert (header.text, header.place) == ("Draft", "header")


def test_odf_spaces_frames_notes_and_hidden_sections():
    document = flat(
        '<text:p>a\n  b<text:s text:c="2"/>c<text:line-break/>'
        "<draw:frame><draw:text-box><text:p>boxed</text:p></draw:text-box></draw:frame>"
        "<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>noted</text:p></text:note-body></text:note></text:p>"
        '<text:section text:display="none"><text:p>hidden</text:p></text:section>'
    )
    assert texts(document) == ["a b  c\n", "boxed", "noted"]
    assert document.drawings == 1


def test_a_style_inherits_from_its_parent():
    styles = (
        '<office:styles><style:style style:name="A" style:family="paragraph" '
        'style:parent-style-name="B"/><style:style style:name="B" style:family="paragraph">'
        '<style:text-properties fo:color="#fefefe"/></style:style></office:styles>'
    )
    (paragraph,) = flat('<text:p text:style-name="A">x</text:p>', styles).paragraphs
    assert (paragraph.style, paragraph.illegible) == ("A", "too faint to read")


def test_words_styles_have_the_names_that_it_shows():
    assert read_document(docx_with_a_heading_and_a_table()).paragraphs[0].style == "Heading 2"


@pytest.mark.parametrize(
    "data",
    [b"", b"text", b"<a/>", saved(OpenDocumentSpreadsheet())],
    ids=["empty", "text", "xml", "sheet"],
)
def test_anything_else_is_malformed(data):
    with pytest.raises(deskcheck.Malformed):
        read_document(data)
