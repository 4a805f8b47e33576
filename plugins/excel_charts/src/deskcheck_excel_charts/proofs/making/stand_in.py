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
        reason: The reason that goes with it.
        account: The id of whoever is asking.
        is_service_account: Whether that is one, and so can own no file.
        drives: Its role in each shared drive that it is a member of, by the drive's id.
        trashed: The spreadsheets in Drive's trash, which Sheets goes on serving.
        withheld: Those that the account may no longer open.
        zeros: The fields that are sent even when they are 0.
    """

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.spreadsheets: dict[str, Json] = {}
        self.requests: list[tuple[str, str, str | None, Json]] = []
        self.refusal: int | None = None
        self.reason = "refused"
        self.account = "0123456789"
        self.is_service_account = False
        self.drives: dict[str, str] = {}
        self.trashed: set[str] = set()
        self.withheld: set[str] = set()
        self.zeros = {"numberValue", "viewWindowMin"}
        self._parents: dict[str, str | None] = {}

    @property
    def endpoint(self) -> str:
        """Its address."""
        return f"http://127.0.0.1:{self.server_port}"

    def answer(self, method: str, path: str, body: Json) -> tuple[int, Json]:
        """Carry out one request."""
        if self.refusal:
            return _error(self.refusal, self.reason)
        if path.startswith("/drive/v3/about"):
            return 200, {"user": {"permissionId": self.account}}
        route = _ROUTE.match(path)
        key, action = route.groups() if route else ("?", None)
        if not path.startswith("/drive/"):
            return self._in_sheets(key, action, body)
        drives = self.drives if "supportsAllDrives=true" in path else {}
        return self._in_drive(method, key, body, drives) if key else self._create(body, drives)

    def _create(self, body: Json, drives: dict[str, str]) -> tuple[int, Json]:
        [parent] = body.get("parents", [None])
        if parent and parent not in drives:
            return _error(404, "notFound")
        if not parent and self.is_service_account:
            return _error(403, "storageQuotaExceeded")
        key = f"sheet-{len(self.requests)}"
        sheet = {"properties": {"sheetId": 0, "title": "Sheet1"}, "data": [{"rowData": []}]}
        named = {"spreadsheetId": key, "properties": {"title": body["name"]}}
        self.spreadsheets[key], self._parents[key] = named | {"sheets": [sheet]}, parent
        return 200, {"id": key}

    def _in_drive(
        self, method: str, key: str, body: Json, drives: dict[str, str]
    ) -> tuple[int, Json]:
        drive = self._parents.get(key)
        is_shown = key in self.spreadsheets.keys() - self.withheld and drive in {None, *drives}
        if not (is_shown or key in drives):
            return _error(404, "notFound")
        if method == "DELETE":
            if drive and drives[drive] != "organizer":
                return _error(403, "insufficientFilePermissions")
            del self.spreadsheets[key]
        if body.get("trashed"):
            self.trashed.add(key)
        return 200, {"trashed": key in self.trashed}

    def _in_sheets(self, key: str, action: str | None, body: Json) -> tuple[int, Json]:
        if key in self.withheld:
            return 403, {"error": {"code": 403, "status": "PERMISSION_DENIED"}}
        if key not in self.spreadsheets:
            return 404, {"error": {"code": 404, "message": "Not found.", "status": "NOT_FOUND"}}
        if action == ":batchUpdate":
            sheet = self.spreadsheets[key]["sheets"][0]
            return 200, {"replies": [_apply(sheet, request) for request in body["requests"]]}
        return 200, self.spreadsheets[key]


def _error(status: int, reason: str) -> tuple[int, Json]:
    return status, {"error": {"code": status, "errors": [{"reason": reason}]}}


def _apply(sheet: Json, request: Json) -> Json:
    if added := request.get("addChart"):
        charts = sheet.setdefault("charts", [])
        charts.append({"chartId": len(charts) + 1} | added["chart"])
        return {"addChart": {"chart": charts[-1]}}
    if deleted := request.get("deleteEmbeddedObject"):
        sheet["charts"] = [c for c in sheet["charts"] if c["chartId"] != deleted["objectId"]]
        return {}
    if changed := request.get("updateSheetProperties"):
        sheet["properties"] |= changed["properties"]
        return {}
    start, grid = request["updateCells"]["start"], sheet["data"][0]["rowData"]
    for index, row in enumerate(request["updateCells"]["rows"], start.get("rowIndex", 0)):
        grid += [{"values": []} for _ in range(len(grid), index + 1)]
        cells, column = grid[index]["values"], start.get("columnIndex", 0)
        cells += [{} for _ in range(len(cells), column)]
        entered = [{"effectiveValue": cell["userEnteredValue"]} for cell in row["values"]]
        cells[column : column + len(entered)] = entered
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

    do_POST = do_PATCH = do_DELETE = do_GET  # noqa: N815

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
