"""Checks on files that real apps wrote, as stored and by their families' typed models."""

import shutil

import msgspec
import pytest

import deskcheck
from deskcheck import Registry
from deskcheck.testing import lost
from deskcheck_file_checks import plugin
from deskcheck_file_checks.learning import diff

NOTICE = "Documents/notice.odt"
NEW_DATE = "Delivery on Monday 24 November, 8am to 10am"
POINTER = (
    "/entries/[name=content.xml]/view/root/children/[name=office:body]/children"
    "/[name=office:text]/children/[name=text:p][@text:style-name={}]/children/0"
)
PARAGRAPHS = [
    ("new-date", "Subtitle", NEW_DATE),
    ("title-kept", "Title", "Delivery confirmation"),
    ("signature-kept", "Signature", "Jo Marsh, Orders, Corner Shop Ltd"),
]
LITERAL = [
    {"id": id, "kind": "value_equals", "file": NOTICE, "pointer": POINTER.format(s), "value": text}
    for id, s, text in PARAGRAPHS
]
BY_MODEL = [
    check | {"view": "document", "pointer": f"/paragraphs/[style={style}]/text"}
    for check, (_, style, _) in zip(LITERAL, PARAGRAPHS, strict=True)
]


@pytest.fixture
def saved(samples):
    return samples / "live/writer"


@pytest.mark.parametrize(
    ("checks", "end", "losses", "score"),
    [
        (LITERAL, "seed", {"new-date"}, 0),
        (LITERAL, "find_replace", set(), 1),
        (BY_MODEL, "whole_line", set(), 1),
        (BY_MODEL, "date_only", set(), 1),
        (BY_MODEL, "both_above", {"new-date"}, 0),
        (BY_MODEL, "wrong_date", {"new-date"}, 0),
    ],
)
def test_the_delivery_notice(attempt, with_writer, saved, checks, end, losses, score):
    run = attempt(with_writer, start={NOTICE: str(saved / "seed.odt")}, checks=checks)
    shutil.copyfile(saved / f"{end}.odt", run.home / NOTICE)
    verdict = run.grade()
    assert (lost(verdict), verdict.score) == (losses, score)


def test_view_takes_the_literal_pointer(with_writer, saved):
    pointer = LITERAL[0]["pointer"]
    assert (
        deskcheck.view(saved / "find_replace.odt", pointer, raw=True, registry=with_writer)
        == NEW_DATE
    )


def test_junk_fails_a_model_check_and_a_missing_plugin_is_an_error(attempt, with_writer, registry):
    run = attempt(with_writer, start={NOTICE: {"text": ""}}, checks=BY_MODEL)
    (run.home / NOTICE).write_bytes(b"PK\3\4junk")
    assert run.grade().status == "failed"
    assert "needs the plugin writer" in deskcheck.grade(run.episode, registry=registry).error.cause


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("end", ["find_replace", "date_only"])
def test_diff_finds_the_edit_alone(with_writer, saved, end, raw):
    (check,) = diff(saved / "seed.odt", saved / f"{end}.odt", raw=raw, registry=with_writer).checks
    assert (check.value, check.view) == (NEW_DATE, None if raw else "document")
    assert "Subtitle]" in msgspec.to_builtins(check)["pointer"]


@pytest.mark.parametrize(("title", "score"), [("Sales", 1), ("Costs", 0)])
def test_a_charts_title(attempt, title, score):
    charts = pytest.importorskip("deskcheck_excel_charts.plugin")
    xlsxwriter = pytest.importorskip("xlsxwriter")
    check = {"kind": "text_equals", "file": "a.xlsx", "view": "xlsx", "value": "Sales"}
    registry = Registry({"file_checks": plugin, "excel_charts": charts}, installed=False)
    run = attempt(registry, checks=[check | {"pointer": "/charts/0/title/text"}])
    with xlsxwriter.Workbook(run.home / "a.xlsx") as book:
        sheet, chart = book.add_worksheet(), book.add_chart({"type": "column"})
        sheet.write_column("A1", [1, 2])
        chart.add_series({"values": "=Sheet1!$A$1:$A$2"})
        chart.set_title({"name": title})
        sheet.insert_chart("C1", chart)
    assert run.grade().score == score
