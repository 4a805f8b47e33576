"""The few calls that the Google Sheets task makes, through Google's own authorised session."""

# google-auth says that it is typed, and most of its functions are not.
# mypy: disable-error-code="no-untyped-call"

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Final, TypeVar
from urllib.parse import quote, urlsplit

import msgspec

from deskcheck import Unavailable, UsageError, limits
from deskcheck.text import quoted
from deskcheck_excel_charts.fixtures import Cell, Sheet
from deskcheck_excel_charts.readers.sheets.schemas import Schema, Spreadsheet

T = TypeVar("T")

TOKEN_VARIABLE: Final = "DESKCHECK_GOOGLE_TOKEN"
FILE_VARIABLE: Final = "GOOGLE_APPLICATION_CREDENTIALS"
FOLDER_VARIABLE: Final = "DESKCHECK_GOOGLE_FOLDER"
HOW_TO_SIGN_IN: Final = (
    f"Set ${TOKEN_VARIABLE} to an OAuth access token with the drive.file scope, or "
    f"${FILE_VARIABLE} to the JSON key of an authorised user or a service account."
)
HOW_TO_STORE: Final = (
    "A service account cannot own files: make it a manager of a shared drive, and set "
    f"${FOLDER_VARIABLE} to the id of that drive or of a folder in it."
)

# The narrower drive.file does not show a folder that someone else made.
_SCOPES: Final = ["https://www.googleapis.com/auth/drive"]
_SPREADSHEET: Final = "application/vnd.google-apps.spreadsheet"
# Without this, Drive says that a file in a shared drive does not exist.
_ALL_DRIVES: Final = "supportsAllDrives=true"
_LOOPBACK: Final = {"127.0.0.1", "::1", "localhost"}
_FIELDS: Final = (
    "spreadsheetId,properties(title,spreadsheetTheme),sheets(properties,charts,"
    "data(startRow,startColumn,rowData.values(effectiveValue,effectiveFormat(numberFormat,"
    "backgroundColorStyle,textFormat(foregroundColorStyle,fontSize))),"
    "rowMetadata(hiddenByFilter,hiddenByUser,pixelSize),"
    "columnMetadata(hiddenByFilter,hiddenByUser,pixelSize)))"
)
_TRIAL_CHART: Final = 1
_TIMEOUT_SECONDS: Final = 60
_GRID: Final = limits.Limit(1_000_000, "cells")
# By status, how Drive says that a file is not this account's. Any other 404 is some proxy's.
_GONE: Final = {404: b"notFound", 403: b"insufficientFilePermissions"}
# Drive gives these reasons the status 403, as it does a token that it refuses.
_THROTTLED: Final = (b"rateLimitExceeded", b"RateLimitExceeded")
_STEPS: Final = {
    b"storageQuotaExceeded": f"Make room in the account's Drive. {HOW_TO_STORE}",
    b"accessNotConfigured": "Enable the Drive API in the credentials' Cloud project.",
    b"SERVICE_DISABLED": "Enable the Sheets and Drive APIs in the credentials' Cloud project.",
}


def has_credentials() -> bool:
    """Whether the grader's environment names any."""
    return bool(os.environ.get(TOKEN_VARIABLE) or os.environ.get(FILE_VARIABLE))


def has_storage() -> bool:
    """Whether there is a place for a spreadsheet, as far as the environment shows."""
    if os.environ.get(TOKEN_VARIABLE) or _folder() or not has_credentials():
        return True
    return not hasattr(_from_key_file(), "service_account_email")


class Google:
    """Sheets and Drive.

    Args:
        endpoint: A stand-in for both on this computer; empty for Google's own. An episode keeps
            this address, so no other host is accepted: it would be sent the credentials.
    """

    def __init__(self, endpoint: str = "") -> None:
        address = urlsplit(endpoint)
        if endpoint and (address.scheme != "http" or address.hostname not in _LOOPBACK):
            raise UsageError(
                f"the endpoint {endpoint!r} is not on this computer: give one such as "
                "http://127.0.0.1:8080, or leave it out to use Google's"
            )
        self._is_stand_in = bool(endpoint)
        self._sheets = f"{endpoint.rstrip('/') or 'https://sheets.googleapis.com'}/v4/spreadsheets"
        self._drive = f"{endpoint.rstrip('/') or 'https://www.googleapis.com'}/drive/v3"

    def create(self, title: str) -> str:
        """Make an empty spreadsheet, and return its id. Only Drive can put one in a folder."""
        self._require_folder()
        file = {"name": title, "mimeType": _SPREADSHEET}
        place = {"parents": [_folder()]} if _folder() else {}
        reply = self._call("POST", f"{self._drive}/files?{_ALL_DRIVES}", file | place)
        return _decoded(reply, _Created).id

    def fill(self, spreadsheet: str, sheet: Sheet) -> None:
        """Name a new spreadsheet's one sheet, and enter its cells."""
        rows = [{"values": [_entered(cell) for cell in row]} for row in sheet.rows]
        name = {"properties": {"sheetId": 0, "title": sheet.name}, "fields": "title"}
        cells = {"start": {"sheetId": 0}, "rows": rows, "fields": "userEnteredValue"}
        self._update(spreadsheet, {"updateSheetProperties": name}, {"updateCells": cells})

    def sends_zero(self, spreadsheet: str) -> bool:
        """Whether replies tell an axis' minimum of 0 from an automatic one.

        Google's reference does not say, so a chart is added and at once deleted.
        """
        cells = {"sourceRange": {"sources": [{"startColumnIndex": 1, "endColumnIndex": 2}]}}
        window = {"viewWindowMode": "EXPLICIT", "viewWindowMin": 0, "viewWindowMax": 1}
        basic = {
            "chartType": "LINE",
            "axis": [{"position": "RIGHT_AXIS", "viewWindowOptions": window}],
            "series": [{"series": cells, "targetAxis": "RIGHT_AXIS"}],
        }
        place = {"overlayPosition": {"anchorCell": {"sheetId": 0}}}
        chart = {"chartId": _TRIAL_CHART, "spec": {"basicChart": basic}, "position": place}
        steps = [
            {"addChart": {"chart": chart}},
            {"deleteEmbeddedObject": {"objectId": _TRIAL_CHART}},
        ]
        try:
            return b'"viewWindowMin"' in self._update(spreadsheet, *steps)
        except Unavailable as error:
            if error.retry:
                raise
            return False  # the task can do without knowing

    def account(self) -> str:
        """Return Drive's opaque id for whoever the credentials stand for."""
        reply = self._call("GET", f"{self._drive}/about?fields=user(permissionId)")
        return _decoded(reply, _About).user.permission_id

    def share(self, spreadsheet: str, account: str) -> None:
        """Let another account edit a spreadsheet."""
        url = f"{self._file(spreadsheet, '/permissions')}&sendNotificationEmail=false"
        self._call("POST", url, {"type": "user", "role": "writer", "emailAddress": account})

    def gone_reply(self, spreadsheet: str, owner: str) -> bytes | None:
        """Return Drive's reply, if it says that a spreadsheet is trashed or gone from `owner`."""
        file = _decoded(reply := self._look_up(spreadsheet), _File)
        if file.error is not None:
            if self.account() != owner:
                raise Unavailable("the spreadsheet cannot be found: use the account that set it up")
            self._require_folder()
        return reply if file.trashed or file.error is not None else None

    def fetch(self, spreadsheet: str) -> bytes:
        """Return a spreadsheet's charts, values and formats as the API sends them.

        Its size is asked for first: for a huge one, Google's failure would look like an outage.
        """
        url = f"{self._sheets}/{quote(spreadsheet)}?prettyPrint=false&fields="
        sizes = _decoded(self._call("GET", f"{url}sheets.properties.gridProperties"), Spreadsheet)
        grids = (sheet.properties.grid_properties for sheet in sizes.sheets)
        _GRID.check(sum(grid.row_count * grid.column_count for grid in grids), "the spreadsheet")
        return self._call("GET", url + _FIELDS)

    def delete(self, spreadsheet: str) -> None:
        """Remove a spreadsheet. In a shared drive, all but a manager can only trash it."""
        self._call("PATCH", self._file(spreadsheet), {"trashed": True}, may_be_gone=True)
        self._call("DELETE", self._file(spreadsheet), may_be_gone=True)

    def _file(self, file: str, part: str = "") -> str:
        return f"{self._drive}/files/{quote(file, safe='')}{part}?{_ALL_DRIVES}"

    def _look_up(self, file: str) -> bytes:
        return self._call("GET", f"{self._file(file)}&fields=trashed", may_be_gone=True)

    def _require_folder(self) -> None:
        if _folder() and _decoded(self._look_up(_folder()), _File) != _File():
            raise Unavailable(
                f"Drive does not show the folder {quoted(_folder())} to this account: check "
                f"${FOLDER_VARIABLE}, the drive's members, and that a token has the drive scope"
            )

    def _update(self, spreadsheet: str, *requests: object) -> bytes:
        url = f"{self._sheets}/{quote(spreadsheet)}:batchUpdate"
        return self._call("POST", url, {"requests": requests})

    def _call(
        self, method: str, url: str, body: object = None, *, may_be_gone: bool = False
    ) -> bytes:
        from google.auth.exceptions import GoogleAuthError, TransportError

        try:
            options = {"timeout": _TIMEOUT_SECONDS, "allow_redirects": False, "stream": True}
            with (
                self._session() as session,
                session.request(method, url, json=body, **options) as reply,
            ):
                status, content = reply.status_code, _content(reply)
        except (OSError, TransportError) as error:
            raise Unavailable(
                f"could not reach {urlsplit(url).netloc}: {error}", retry=True
            ) from error
        except GoogleAuthError as error:
            raise Unavailable(f"could not sign in to Google ({error}). {HOW_TO_SIGN_IN}") from error
        is_gone = status in _GONE and _GONE[status] in content
        if status < 300 or (may_be_gone and is_gone):
            return content
        raise _refusal(status, content)

    def _session(self) -> Any:
        """Sign in with what the environment names. Google's own search would probe the network."""
        from google.auth.credentials import AnonymousCredentials
        from google.auth.transport.requests import AuthorizedSession
        from google.oauth2.credentials import Credentials

        credentials: object
        if token := os.environ.get(TOKEN_VARIABLE):
            credentials = Credentials(token)
        else:
            credentials = AnonymousCredentials() if self._is_stand_in else _from_key_file()
        # With no status to refresh on, a refusal comes back as Google worded it.
        session = AuthorizedSession(credentials, refresh_status_codes=())
        session.trust_env = not self._is_stand_in  # no proxy stands before loopback
        return session


def _folder() -> str:
    return os.environ.get(FOLDER_VARIABLE, "").strip()


def _refusal(status: int, content: bytes) -> Unavailable:
    said = " ".join(content.decode(errors="replace").split())
    message = f"Google answered {status}: {quoted(said, most=300)}"
    if status == 429 or any(reason in content for reason in _THROTTLED):
        return Unavailable(f"{message}. It limits the rate: try again later.", retry=True)
    usual = HOW_TO_SIGN_IN if status in {401, 403} else "Try again."
    step = next((step for reason, step in _STEPS.items() if reason in content), usual)
    return Unavailable(f"{message}. {step}", retry=status == 401 or status >= 500)


def _content(reply: Any) -> bytes:
    """Read a reply a piece at a time: the agent can make a spreadsheet of any size."""
    content = bytearray()
    for piece in reply.iter_content(1 << 16):
        content += piece
        limits.DOCUMENT_SIZE.check(len(content), "the spreadsheet")
    return bytes(content)


def _from_key_file() -> Any:
    from google.oauth2 import credentials, service_account

    if not (path := os.environ.get(FILE_VARIABLE)):
        raise Unavailable(f"there are no credentials for Google. {HOW_TO_SIGN_IN}")
    try:
        key = msgspec.json.decode(Path(path).read_bytes(), type=dict[str, object])
        if key.get("type") == "service_account":
            return service_account.Credentials.from_service_account_info(key, scopes=_SCOPES)
        return credentials.Credentials.from_authorized_user_info(key)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise Unavailable(f"cannot use ${FILE_VARIABLE} ({error}). {HOW_TO_SIGN_IN}") from error


class _Created(Schema, frozen=True):
    id: str


class _User(Schema, frozen=True):
    permission_id: str


class _About(Schema, frozen=True):
    user: _User


class _File(Schema, frozen=True):
    trashed: bool = False
    error: object = None


def _decoded(reply: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(reply, type=kind)
    except msgspec.DecodeError as error:
        raise Unavailable(f"Google's reply is not understood ({error})") from error


def _entered(cell: Cell) -> dict[str, object]:
    return {"userEnteredValue": {"stringValue" if isinstance(cell, str) else "numberValue": cell}}
