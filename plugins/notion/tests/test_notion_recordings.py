"""The stand-in and the client, against what the real API was recorded to say."""

import json
import re
from collections import namedtuple
from datetime import datetime
from functools import cache
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import httpx
import jsonschema
import pytest
import yaml

from deskcheck import Unavailable
from deskcheck.testing import Attempt
from deskcheck_kit.web.pacing import SkippingClock
from deskcheck_kit.web.server import Reply
from deskcheck_notion.access import NOTION, connect
from deskcheck_notion.readers.model import Span
from deskcheck_notion.readers.objects import read_block, read_property, read_row, read_view
from deskcheck_notion.readers.paging import is_missing, listed
from deskcheck_notion.readers.workspace import completed
from deskcheck_notion.stand_in import NotionStandIn

Exchange = namedtuple("Exchange", "method target headers body status reply")

# Each of these makes all that it then reads, so it can be played to an empty workspace.
REPLAYED = [
    *(
        f"v2025-09-03/test_{name}"
        for name in [
            "blocks_children_list",
            "build_request_error_integration",
            "data_sources_list_templates",
            "data_sources_query",
            "data_sources_retrieve",
            "databases_create",
            "databases_retrieve",
            "file_uploads_send",
            "iterate_paginated_api",
            "move_pages",
            "pages_delete",
            "pages_properties_retrieve",
            "views_list",
            "views_retrieve",
            "views_update",
        ]
    ),
    *(
        f"v2026-03-11/test_{name}"
        for name in [
            "create_basic_blocks",
            "create_column_blocks",
            "create_file_blocks",
            "create_sync_blocks",
            "create_table_blocks",
            "date_query",
            "db_inline",
            "delete_restore_page",
            "max_children_length",
            "more_than_max_page_size_pages",
            "more_than_max_refs_per_relation_property",
            "nested_blocks",
            "parent_subpages",
            "query_rollup",
            "select_query",
            "two_way_prop",
        ]
    ),
]
# What differs from one run to the next, and the decorations that the stand-in does not keep.
VOLATILE = re.compile(r"id|.*_(id|time|url|cursor)|url|color|name|message")
UNKEPT = {"icon", "cover", "description", "additional_data", "request_id"}


@cache
def recording(path):
    exchanges = []
    for each in yaml.load(path.read_text(), yaml.CSafeLoader)["interactions"]:
        asked, said = each["request"], each["response"]
        url = urlsplit(asked["uri"])
        headers = {name.lower(): values[0] for name, values in asked["headers"].items()}
        text = said["content"] if "content" in said else said["body"]["string"]
        status = said.get("status_code") or said["status"]["code"]
        target = f"{url.path}?{url.query}".removesuffix("?")
        exchanges.append(
            Exchange(asked["method"], target, headers, asked["body"] or "", status, text)
        )
    return exchanges


@pytest.fixture
def recorded(samples):
    return lambda name: recording(samples / "notes/notion" / f"{name}.yaml")


def differences(real, ours, ids, path=""):
    """Yield where two replies differ, and learn which of our ids stand for the real ones."""
    key = path.rpartition("/")[2]
    if isinstance(real, dict) and isinstance(ours, dict):
        for name in (real.keys() | ours.keys()) - UNKEPT:
            yield from differences(real.get(name, ...), ours.get(name, ...), ids, f"{path}/{name}")
    elif isinstance(real, list) and isinstance(ours, list) and len(real) == len(ours):
        if key in {"results", "relation"} and all(each.get("id") in ids for each in real):
            order = [ids[each["id"]] for each in real]
            if sorted(order) != sorted(each["id"] for each in ours):
                yield f"{path}: other items"
                return
            ours = sorted(ours, key=lambda each: order.index(each["id"]))
        for index, pair in enumerate(zip(real, ours, strict=True)):
            yield from differences(*pair, ids, f"{path}/{index}")
    elif isinstance(real, str) and isinstance(ours, str) and VOLATILE.fullmatch(key):
        if key.endswith("id"):
            ids.setdefault(real, ours)
    elif real != ours:
        yield f"{path}: {str(real)[:80]} became {str(ours)[:80]}"


def translated(text, ids, cursor):
    for real, ours in ids.items():
        if real != ours:
            text = text.replace(real, ours)
            text = text.replace(real.replace("-", ""), ours).replace(quote(real), quote(ours))
    return re.sub(r'(start_cursor(?:=|": ?"))[^&"]+', lambda match: match[1] + cursor, text)


@pytest.mark.parametrize("name", REPLAYED)
def test_the_stand_in_answers_recorded_requests_as_notion_did(recorded, name):
    exchanges, clock = recorded(name), SkippingClock()
    if stamp := re.findall(r'"created_time": ?"([^"]+)"', "".join(e.reply for e in exchanges)):
        clock.sleep(datetime.fromisoformat(max(stamp)).timestamp() - clock.now())
    server = NotionStandIn(clock, throttled=False)
    with (
        server.serving(),
        httpx.Client(base_url=server.origin, verify=False, trust_env=False) as http,
    ):
        _, token, parent = server.open_account().values()
        roots = ("00000000-0000-4000-8000-000000000001", "393abc1e-edcd-80f3-813b-e205934558c6")
        ids, cursor = dict.fromkeys(roots, parent), ""
        for each in exchanges:
            headers = {
                "Authorization": f"Bearer {token}",
                "Notion-Version": name.partition("/")[0].removeprefix("v"),
                "Content-Type": each.headers.get("content-type", ""),
            }
            target, body = (translated(text, ids, cursor) for text in (each.target, each.body))
            reply = http.request(each.method, target, content=body, headers=headers)
            assert reply.status_code == each.status, (each.target, each.body, reply.text)
            cursor = reply.json().get("next_cursor") or ""
            if not target.endswith(parent):
                found = list(differences(json.loads(each.reply), reply.json(), ids))
                assert found == [], (each.method, each.target, each.body[:300])


class Playback(NotionStandIn):
    """Gives the last recorded reply to the same request."""

    exchanges = ()

    def answer(self, account, request):
        options = {**request.query, **request.json}
        for each in reversed(self.exchanges):
            url = urlsplit(each.target)
            asked = {**dict(parse_qsl(url.query)), **json.loads(each.body or "{}")}
            is_same = (each.method, unquote(url.path)) == (request.method, unquote(request.path))
            if is_same and asked.get("start_cursor") == options.get("start_cursor"):
                return Reply(each.status, each.reply.encode())
        raise AssertionError(f"{request.method} {request.path} was never recorded")


@pytest.fixture
def played(recorded):
    """Give the real client a recording, and the path of its last request that fits a pattern."""
    with Playback.in_use(socket=True) as server, connect() as notion:

        def play(name, pattern):
            server.exchanges = recorded(name)
            paths = [
                each.target.partition("?")[0].removeprefix("/v1/") for each in server.exchanges
            ]
            return notion, [path for path in paths if re.search(pattern, path)][-1]

        yield play


def test_the_client_follows_a_recorded_cursor_past_100_rows(played):
    notion, path = played("v2026-03-11/test_more_than_max_page_size_pages", "/query$")
    rows = [read_row(row, "") for row in listed(notion.ask, path)]
    assert len({row.id for row in rows}) == len({row.title for row in rows}) == 110


def test_the_client_fetches_a_recorded_relation_past_25(played):
    notion, path = played(
        "v2026-03-11/test_more_than_max_refs_per_relation_property", "pages/[^/]+$"
    )
    page = notion.ask(path)
    cut, whole = (read_row(each, "").values for each in (page, completed(notion.ask, page)))
    assert [len(v) for values in (cut, whole) for v in values.values() if isinstance(v, tuple)] == [
        25,
        30,
    ]


def test_the_client_reads_recorded_views_and_templates(played):
    notion, path = played("v2025-09-03/test_views_retrieve", "views/")
    view = read_view(notion.ask(path), "")
    assert (view.name, view.type, view.filter) == ("Test View", "table", {"and": []})
    notion, path = played("v2025-09-03/test_data_sources_list_templates", "templates")
    assert listed(notion.ask, path, key="templates") == []


def test_the_client_tells_recorded_errors_apart(played):
    notion, path = played("v2025-09-03/test_build_request_error_integration", "pages")
    assert is_missing(notion.ask(path))
    notion, path = played("v2025-09-03/test_api_response_error", "users")
    with pytest.raises(Unavailable, match=r"refused the token .*API token is invalid"):
        notion.ask(path)
    with pytest.raises(Unavailable, match="invalid_request_url"):
        notion.ask("invalid")


def objects(exchanges, kind):
    replies = [json.loads(each.reply) for each in exchanges]
    found = [item for reply in replies for item in (reply, *reply.get("results", ()))]
    return [item for item in found if item.get("object") == kind]


def test_recorded_values_and_blocks_are_read(recorded):
    rows = [
        read_row(each, "") for each in objects(recorded("v2026-03-11/test_query_rollup"), "page")
    ]
    values = next(row.values for row in rows if row.values.get("Rollup Number") == 72)
    assert values["Rollup Number Array"] == (42, 72)
    assert values["Rollup Date"] == Span("1981-11-23T07:02:00.000+00:00")

    sources = objects(recorded("v2026-03-11/mod_task_db"), "data_source")
    status = read_property(
        next(s["properties"]["Status"] for s in sources if "Status" in s["properties"])
    )
    assert status.groups["To-do"] == ("Backlog", "Blocked", "In Progress", "Done")

    blocks = objects(recorded("v2026-03-11/test_create_sync_blocks"), "block")
    original, mirror = (read_block(each) for each in blocks[:2])
    assert original.id == original.original == mirror.original != mirror.id


def test_requests_and_replies_fit_the_openapi_file(samples, server, tmp_path, monkeypatch):
    spec = json.loads((samples / "notes/notion/notion-openapi.json").read_text())
    seen, handle = [], server.handle
    monkeypatch.setattr(
        server, "handle", lambda asked: seen.append((asked, handle(asked))) or seen[-1][1]
    )
    Attempt("notion/task-views", tmp_path).grade()
    with connect() as notion:
        notion.ask("users/me")
        with pytest.raises(Unavailable):
            notion.call("PATCH", f"pages/{NOTION.setting('PARENT')}", {"properties": {"No": {}}})

    checked, undescribed = set(), set()
    for request, reply in seen:
        path = re.sub(r"[0-9a-f-]{36}", "{}", request.path)
        described = (v for k, v in spec["paths"].items() if re.sub(r"{\w+}", "{}", k) == path)
        if not (operation := next(described, {}).get(request.method.lower())):
            undescribed.add(f"{request.method} {path}")
            continue
        schema = operation["responses"][str(reply.status)]["content"]["application/json"]["schema"]
        jsonschema.validate(reply.body, {**schema, "components": spec["components"]})
        if path.endswith("query"):
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            jsonschema.validate(request.json, {**schema, "components": spec["components"]})
        checked.add((request.method, path, reply.status))
    assert len(checked) == 10
    # The file leaves these out. The recordings cover them.
    assert undescribed == {"POST /v1/databases", "GET /v1/views", "GET /v1/views/{}"}
