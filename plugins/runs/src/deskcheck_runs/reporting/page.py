"""A report as one HTML page that loads nothing. All text in it is escaped."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files

from deskcheck_runs.reporting import tables
from deskcheck_runs.reporting.rows import Row
from deskcheck_runs.reporting.summary import Group, Report

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
_FIRST = ("family", "difficulty", "task")
_CRITERION = ("criterion", "earned", "expected", "observed", "where")
_LABEL_WIDTH, _AXIS_WIDTH, _ROW_HEIGHT, _MOST_CHARACTERS = 380, 560, 24, 56


def as_html(report: Report) -> str:
    """Return the page."""
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            f"<title>deskcheck report</title><style>{style}</style><h1>deskcheck report</h1>",
            *_body(report),
            f"<script>{script}</script></html>",
        ]
    )


def _body(report: Report) -> Iterator[str]:
    terms = sorted({f"track {row.track}, policy {row.policy}" for row in report.verdicts})
    yield f"<p>{len(report.verdicts):,} runs; {escape('; '.join(terms))}. {tables.METHOD}</p>"
    yield f"<h2>By agent</h2>{_figures(report, 'agent')}"
    present = {group.by for group in report.groups} - {"agent"}
    traits = [*_FIRST, *sorted(present - {*_FIRST})]
    yield f'<h2>By <select id="by" aria-label="Group by">{_options(traits)}</select></h2>'
    for by in traits:
        hidden = "" if by == traits[0] else " hidden"
        yield f'<section data-by="{escape(by)}"{hidden}>{_figures(report, by)}</section>'
    for table in tables.findings(report):
        yield f"<h2>{escape(table.title)}</h2>{_table(table.headings, table.rows)}"
    yield '<h2>Episodes</h2><p id="filters">'
    for name in ("agent", "task", "status"):
        values = _options(sorted({getattr(row, name) or "" for row in report.verdicts}))
        yield f'<label>{name} <select name="{name}"><option value="">all{values}</select></label>'
    yield '<label>text <input type="search"></label> <output></output></p>'
    yield from map(_episode, report.verdicts)


def _figures(report: Report, by: str) -> str:
    table = tables.grouped(report, by)
    groups = [group for group in report.groups if group.by == by]
    return "".join(_plot(report, groups)) + _table(table.headings, table.rows)


def _plot(report: Report, groups: Sequence[Group]) -> Iterator[str]:
    """Draw each group's mean score as a dot on its interval."""
    cohorts = sorted({group.cohort for group in report.groups})
    bottom, width = len(groups) * _ROW_HEIGHT + 4, _LABEL_WIDTH + _AXIS_WIDTH + 20

    def x(score: float) -> str:
        return f"{_LABEL_WIDTH + score * _AXIS_WIDTH:.1f}"

    yield f'<svg viewBox="0 0 {width} {bottom + 36}" role="img" aria-label="Mean scores">'
    for tick in (0, 0.25, 0.5, 0.75, 1):
        yield f'<path class="grid" d="M{x(tick)} 0V{bottom}"/>'
        yield f'<text x="{x(tick)}" y="{bottom + 15}" text-anchor="middle">{tick:g}</text>'
    yield f'<text x="{x(0.5)}" y="{bottom + 32}" text-anchor="middle">mean score</text>'
    for index, group in enumerate(groups):
        y, name = (index + 0.5) * _ROW_HEIGHT, tables.named(group.cohort, report)
        label = name if group.by == "agent" else f"{group.value} · {name}"
        short = label if len(label) <= _MOST_CHARACTERS else f"{label[: _MOST_CHARACTERS - 1]}…"
        yield f'<text x="{_LABEL_WIDTH - 14}" y="{y + 4}" text-anchor="end">{escape(short)}</text>'
        if (mean := group.mean) is not None:
            colour = _COLOURS[cohorts.index(group.cohort) % len(_COLOURS)]
            yield f'<path d="M{x(mean.low)} {y}H{x(mean.high)}" stroke="{colour}"/>'
            yield f'<circle cx="{x(mean.value)}" cy="{y}" r="5" fill="{colour}"/>'
    yield "</svg>"


def _episode(row: Row) -> str:
    judged = [
        (c.id, "untold" if c.earned is None else f"{c.earned:.0%}", c.expected, c.observed, c.where)
        for c in (*row.criteria, *row.vetoes)
    ]
    waived = {True: " (waived)", False: ""}
    notes = [
        f"{f.get('rule')}{waived[bool(f.get('waived'))]}: {f.get('message')}" for f in row.findings
    ]
    labels = "".join(f", {name} {value}" for name, value in row.labels.items())
    labels += ", unconfined" * row.unconfined
    about = f"{row.episode}: track {row.track}, policy {row.policy}, route {row.route}{labels}"
    agent, task = escape(row.agent), escape(row.task or "")
    return (
        f'<details data-agent="{agent}" data-task="{task}" data-status="{row.status}"><summary>'
        f'<b class="{row.status}">{tables.outcome(row)}</b> '
        f"{task}, seed {row.seed} · {agent}</summary>"
        + (_table(_CRITERION, judged) if judged else "")
        + "".join(f"<p>{escape(text)}</p>" for text in (row.cause, *notes, about) if text)
        + "</details>"
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{line('th', headings)}{''.join(line('td', row) for row in rows)}</table>"


def _options(values: Iterable[str]) -> str:
    return "".join(f'<option value="{escape(value)}">{escape(value)}' for value in values if value)
