import re
from contextlib import suppress
from datetime import date
from functools import cache

import msgspec

from deskcheck import BadEvidence, GraderError, Unavailable
from deskcheck.reading import parse_json
from deskcheck_kit.wording import item_key, words
from deskcheck_notion import checks, payloads
from deskcheck_notion.access import connect, parent_id
from deskcheck_notion.building import Builder
from deskcheck_notion.readers.filters import selected
from deskcheck_notion.readers.model import flattened, lines
from deskcheck_notion.readers.workspace import READER, Survey
from deskcheck_notion.stand_in import NotionStandIn
from fuzzing import Target, as_text

TODAY = date(2026, 1, 31)
TEXT = payloads.block("to_do", "Pay", checked=True)
CONDITIONS = [
    {"property": "Name", "title": {"contains": "a"}},
    {"property": "Due", "date": {"on_or_after": "2026-01-02T10:00:00"}},
    {"or": [{"property": "Status", "status": {"equals": ["Done"]}}]},
    {"timestamp": "created_time", "created_time": {"past_week": {}}},
]
WRITES = {
    "views": {
        "data_source_id": "SOURCE",
        "database_id": "CONTAINER",
        "name": "Board",
        "type": "board",
        "filter": {"and": CONDITIONS},
        "quick_filters": {"Size": {"number": {"less_than": 3}}},
        "sorts": [{"property": "Due", "direction": "ascending"}],
        "configuration": {"group_by": {"property_id": "Status"}, "date_property_id": "Due"},
    },
    "pages": {
        "parent": {"page_id": "ROOT"},
        "properties": {"title": payloads.value("title", "Notes")},
        "children": [
            {"synced_block": {"synced_from": None, "children": [TEXT]}},
            {"table": {"table_width": 1, "children": [{"table_row": {"cells": [[]]}}]}},
            {"image": {"external": {"url": "never-fetched"}}},
        ],
    },
}
WORDS = [
    f'"{word}"'.encode()
    for word in (
        *("and", "or", "any", "every", "is_empty", "does_not_equal", "me", "today", "this_week"),
        *("formula", "rollup", "relation", "people", "checkbox", "select", "rich_text", "cells"),
        *("child_page", "child_database", "synced_from", "file", "file_upload", "expiry_time"),
    )
]


def recorded(writes):
    """Send some requests to a small workspace, as an API agent may, and collect what results."""
    with NotionStandIn.in_use(), connect() as notion:
        builder = Builder(notion, parent_id({}))
        columns = payloads.columns(Name="title", Due="date", Size="number", Status="status")
        table = builder.database("Tasks", columns)
        builder.row(
            table, {"Name": payloads.value("title", "Plan"), "Due": payloads.value("date", TODAY)}
        )
        ids = {b"ROOT": builder.root, b"SOURCE": table.id, b"CONTAINER": table.container}
        for path, body in writes:
            content = re.sub(b"|".join(ids), lambda name: ids[name[0]].encode(), body)
            notion.send("POST", path, content=content, allow=(400, 404))
        return READER.record(notion, Survey(builder.root))[0]


@cache
def tape():
    return recorded((path, msgspec.json.encode(body)) for path, body in WRITES.items())


def judged(workspace):
    for page in workspace.pages.values():
        words(" ".join([page.title, *lines(page.blocks)]))
        words(" ".join(cell for block in flattened(page.blocks) for cell in block.cells))
        checks.shown(tuple(page.values.values()))
    for view in workspace.views:
        words(view.place)
        for reference in (view.group_by, view.date_by, *(sort.key for sort in view.sorts)):
            workspace.databases[view.database].column(reference or "")
        selected(workspace.databases[view.database], view.filter, TODAY)


def filtered(data):
    (database,) = READER.replay(tape()).databases.values()
    with suppress(Unavailable):  # the criterion is untold
        selected(database, {"and": parse_json(data)}, TODAY)


def written(path):
    """Whatever the stand-in accepts must be graded, and never be the grader's error."""
    return Target(
        lambda body: judged(READER.replay(recorded([(path, body)]))),
        lambda: [msgspec.json.encode(WRITES[path])],
        WORDS,
    )


TARGETS = {
    # Notion chooses the shape of its replies, so one that is not understood is the grader's error.
    "replies": Target(READER.replay, lambda: [tape()], WORDS, (BadEvidence, GraderError)),
    "filter": Target(filtered, lambda: [msgspec.json.encode(CONDITIONS)], WORDS),
    "written-view": written("views"),
    "written-page": written("pages"),
    "wording": Target(
        as_text(lambda text: (words(text), item_key(text))),
        lambda: ["12) Wants a demo.Met at O'Neill's café, 1,230 days:".encode()],
    ),
}
