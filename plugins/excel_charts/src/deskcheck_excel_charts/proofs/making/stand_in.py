"""A stand-in for the Sheets and Drive APIs on loopback, with just the calls that the task uses."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

Json = dict[str, Any]

_ROUTE = re.compile(r"/(?:v4/spreadsheets|drive/v3/files)/?([\w-]*)(:batchUpdate|/permissions)?")


class StandIn(HTTPServer):
    """Keeps spreadsheets in memory.

    Attributes:
        spreadsheets: Each one by its id, in the form that `spreadsheets.get` gives.
        requests: The method, path, authorisation and body of each request so far.
        refusal: A status with which to answer everything.
        account: The id of whoever is asking.
        trashed: The spreadsheets in Drive's trash, which Sheets goes on serving.
        withheld: Those that the account may no longer open.
        zeros: The fields that are sent even when they are 0.
    """

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.spreadsheets: dict[str, Json] = {}
        self.requests: list[tuple[str, str, str | None, Json]] = []
        self.refusal: int | None = None
        self.account = "0123456789"
        self.trashed: set[str] = set()
        self.withheld: set[str] = set()
        self.zeros = {"numberValue", "viewWindowMin"}

    @property
    def endpoint(self) -> str:
        """Its address."""
        return f"http://127.0.0.1:{self.server_port}"

    def answer(self, method: str, path: str, body: Json) -> tuple[int, Json]:
        """Carry out one request."""
        if self.refusal:
            return self.refusal, {"error": {"code": self.refusal, "message": "Refused."}}
        if path.startswith("/drive/v3/about"):
            return 200, {"user": {"permissionId": self.account}}
        route = _ROUTE.match(path)
        key, action = route.groups() if route else ("?", None)
        if method == "POST" and not key:
            return 200, self._create(body)
        return self._on_file(method, key, action, body, is_drive=path.startswith("/drive/"))

    def _on_file(
        self, method: str, key: str, action: str | None, body: Json, *, is_drive: bool
    ) -> tuple[int, Json]:
        if is_drive and (key not in self.spreadsheets or key in self.withheld):
            return 404, {"error": {"code": 404, "errors": [{"reason": "notFound"}]}}
        if key in self.withheld:
            return 403, {"error": {"code": 403, "status": "PERMISSION_DENIED"}}
        if key not in self.spreadsheets:
            return 404, {"error": {"code": 404, "message": "Not found.", "status": "NOT_FOUND"}}
        if is_drive and method == "GET":
            return 200, {"trashed": key in self.trashed}
        if action == ":batchUpdate":
            sheet = self.spreadsheets[key]["sheets"][0]
            return 200, {"replies": [_apply(sheet, request) for request in body["requests"]]}
        if method == "DELETE":
            del self.spreadsheets[key]
        return 200, self.spreadsheets[key] if method == "GET" else {}

    def _create(self, body: Json) -> Json:
        key = f"sheet-{len(self.requests)}"
        created: Json = json.loads(json.dumps(body).replace("userEnteredValue", "effectiveValue"))
        self.spreadsheets[key] = {"spreadsheetId": key} | created
        return self.spreadsheets[key]


def _apply(sheet: Json, request: Json) -> Json:
    if added := request.get("addChart"):
        charts = sheet.setdefault("charts", [])
        charts.append({"chartId": len(charts) + 1} | added["chart"])
        return {"addChart": {"chart": charts[-1]}}
    if deleted := request.get("deleteEmbeddedObject"):
        sheet["charts"] = [c for c in sheet["charts"] if c["chartId"] != deleted["objectId"]]
        return {}
    start, [row] = request["updateCells"]["start"], request["updateCells"]["rows"]
    cells = sheet["data"][0]["rowData"][start["rowIndex"]]["values"]
    for column, cell in enumerate(row["values"], start["columnIndex"]):
        cells[column] = {"effectiveValue": cell["userEnteredValue"]}
    return {}


def _without_zeros(value: Any, kept: set[str]) -> Any:
    """Leave out each field that is 0, as Google's replies do, but for some."""
    if isinstance(value, dict):
        return {k: _without_zeros(v, kept) for k, v in value.items() if v != 0 or k in kept}
    return [_without_zeros(each, kept) for each in value] if isinstance(value, list) else value


class _Handler(BaseHTTPRequestHandler):
    server: StandIn

    def do_GET(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.requests.append((self.command, self.path, self.headers["Authorization"], body))
        status, reply = self.server.answer(self.command, self.path, body)
        content = json.dumps(_without_zeros(reply, self.server.zeros)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_DELETE = do_GET  # noqa: N815

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[StandIn]:
    """Run a stand-in for the length of a block."""
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
