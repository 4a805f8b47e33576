"""A document that loops, or that a few bytes make huge, is refused and fails."""

import io
import zipfile

import docx
import pytest

from deskcheck.testing import Attempt
from deskcheck_writer.proofs.editing import edited, paragraph

NEW_DATE = {"Friday 21": "Monday 24"}
TABLES = 'xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0"'
TITLE = paragraph("Title", "Delivery confirmation")


@pytest.fixture
def attempt(tmp_path):
    attempt = Attempt("writer/move-delivery", tmp_path)
    attempt.notice = attempt.home / "Documents/notice.odt"
    attempt.notice.write_bytes(edited(attempt.notice.read_bytes(), NEW_DATE))
    return attempt


def refusal(attempt, package, changes):
    """Save a package with a text replaced in some of its parts, and say why that failed."""
    with zipfile.ZipFile(io.BytesIO(package)) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    for name, (old, new) in changes.items():
        assert old.encode() in parts[name]
        parts[name] = parts[name].replace(old.encode(), new.encode(), 1)
    with zipfile.ZipFile(attempt.notice, "w") as target:
        for name, content in parts.items():
            target.writestr(name, content)
    verdict = attempt.grade()
    assert verdict.status == "failed"
    return verdict.criteria[0].observed


def table(row="", cell="", text=""):
    cells = f"<t:table-cell {cell}><text:p>{text}</text:p></t:table-cell>"
    return f"<t:table {TABLES}><t:table-row {row}>{cells}</t:table-row></t:table>"


def added(markup):
    return {"content.xml": (TITLE, TITLE + markup)}


PADDING = "<!--" + " " * 9_000_000 + "-->"
ODT = {
    "a style that is its own parent": (
        {
            "styles.xml": (
                'style:name="Title"',
                'style:name="Title" style:parent-style-name="Title"',
            )
        },
        "64 levels",
    ),
    "entities": ({"content.xml": ("?>", '?><!DOCTYPE a [<!ENTITY b "c">]>')}, "entities"),
    "rows": (added(table(row='t:number-rows-repeated="999999999999"')), "2,000,000 repeats"),
    "cells": (added(table(cell='t:number-columns-repeated="999999999"')), "2,000,000 repeats"),
    "spaces": (added('<text:p><text:s text:c="999999999999"/></text:p>'), "2,000,000 repeats"),
    "a big part": (added(PADDING * 2), "16 MiB"),
}


@pytest.mark.parametrize(("changes", "cause"), ODT.values(), ids=ODT)
def test_a_hostile_odt_is_refused(attempt, changes, cause):
    assert cause in refusal(attempt, attempt.notice.read_bytes(), changes)


DOCX = {
    "a style based on itself": (
        {"word/styles.xml": ('<w:name w:val="Normal"/>', '<w:basedOn w:val="Normal"/>')},
        "64 levels",
    ),
    "a package that is its own document": (
        {"_rels/.rels": ("word/document.xml", "_rels/.rels")},
        "not a text document",
    ),
}


@pytest.mark.parametrize(("changes", "cause"), DOCX.values(), ids=DOCX)
def test_a_hostile_docx_is_refused(attempt, changes, cause):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("Delivery confirmation")
    document.save(saved)
    assert cause in refusal(attempt, saved.getvalue(), changes)
