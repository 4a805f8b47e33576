"""The Sheets task, against a stand-in on loopback and Google's own description of the API."""

import json
import re
from importlib.resources import files

import httplib2
import msgspec
import pytest
from google.oauth2 import service_account
from googleapiclient import discovery

import deskcheck
from deskcheck.testing import lost
from deskcheck_excel_charts import google
from deskcheck_excel_charts.proofs.making.stand_in import serving
from deskcheck_excel_charts.proofs.sheets_combo import add_combo
from deskcheck_excel_charts.readers.sheets import schemas as read

TOKEN = "made-up-token"


def described(api):
    documents = files("googleapiclient") / "discovery_cache/documents"
    return json.loads((documents / f"{api}.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def description():
    return described("sheets.v4")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv(google.TOKEN_VARIABLE, TOKEN)
    monkeypatch.delenv(google.FILE_VARIABLE, raising=False)
    monkeypatch.delenv(google.FOLDER_VARIABLE, raising=False)
    with serving() as stand_in:
        yield stand_in


@pytest.fixture
def sitting(sit, server):
    return sit(
        "sheets-combo", parameters={"endpoint": server.endpoint, "share_with": "a@example.org"}
    )


def strays(value, schema, schemas):
    """Yield each field or word that a schema does not allow."""
    schema = schemas.get(schema.get("$ref"), schema)
    if isinstance(value, dict):
        for key, each in value.items():
            yield from (
                strays(each, schema["properties"][key], schemas)
                if key in schema["properties"]
                else [key]
            )
    elif isinstance(value, list):
        yield from (stray for each in value for stray in strays(each, schema["items"], schemas))
    elif value not in schema.get("enum", [value]):
        yield value


def test_googles_own_client_can_solve_it_and_all_that_is_sent_fits_the_schema(
    sitting, server, description, tmp_path
):
    [key], schemas = server.spreadsheets, description["schemas"]
    assert key in sitting.prepared.instruction
    methods = description["resources"]["spreadsheets"]["methods"]
    # Without the schemas it writes no documentation for the method, which takes seconds.
    update = {name: each for name, each in methods["batchUpdate"].items() if name != "response"}
    brief = description | {
        "resources": {"spreadsheets": {"methods": {"batchUpdate": update}}},
        "schemas": {"BatchUpdateSpreadsheetRequest": {"type": "object"}},
    }
    options, http = {"api_endpoint": server.endpoint}, httplib2.Http(proxy_info=None)
    body = {"requests": add_combo(sitting.values)}
    with discovery.build_from_document(brief, http=http, client_options=options) as api:
        api.spreadsheets().batchUpdate(spreadsheetId=key, body=body).execute()
    assert sitting.grade().status == "passed"
    assert list(strays(body, methods["batchUpdate"]["request"], schemas)) == []
    for sent in (server.requests[1][3], server.requests[3][3]):
        assert list(strays(sent, methods["batchUpdate"]["request"], schemas)) == []
    assert list(strays(server.spreadsheets[key], methods["get"]["response"], schemas)) == []

    (tmp_path / "reply.json").write_text(json.dumps(server.spreadsheets[key]))
    line = deskcheck.view(tmp_path / "reply.json", "/charts/0/plots/1")
    assert (line["kind"], line["secondary"], line["value_axis"]["maximum"]) == ("line", True, 0.4)
    assert line["series"][0]["values"] == {"ref": "Summary!$C$2:$C$9"}


def test_every_field_that_is_read_is_in_the_schema(description):
    classes = [
        each
        for each in vars(read).values()
        if isinstance(each, type) and issubclass(each, read.Schema)
    ]
    assert len(classes) > 15
    for each in set(classes) - {read.Schema}:
        fields = {field.encode_name for field in msgspec.structs.fields(each)}
        assert fields <= description["schemas"][each.__name__]["properties"].keys()


@pytest.fixture
def solved(sitting, server):
    """The sheet as the stand-in holds it, once the right chart has been added."""
    [(key, spreadsheet)] = server.spreadsheets.items()
    requests = {"requests": add_combo(sitting.values, end=1000)}
    server.answer("POST", f"/v4/spreadsheets/{key}:batchUpdate", requests)
    return spreadsheet["sheets"][0]


def test_every_field_that_is_asked_for_is_in_the_schema(description):
    asked = set(re.findall(r"\w+", google._FIELDS))
    kinds = ("Spreadsheet", "Sheet", "GridData", "RowData", "CellData", "DimensionProperties")
    kinds += ("SpreadsheetProperties", "CellFormat", "TextFormat")
    assert asked <= {name for kind in kinds for name in description["schemas"][kind]["properties"]}


@pytest.mark.parametrize(
    ("lines", "index", "reason", "loses"),
    [
        ("rowMetadata", 8, "hiddenByUser", {"combo", "source-kept"}),
        ("rowMetadata", 1, "hiddenByFilter", {"combo", "source-kept"}),
        ("columnMetadata", 2, "hiddenByUser", {"combo", "source-kept"}),
        ("rowMetadata", 9, "hiddenByUser", set()),
        ("columnMetadata", 3, "hiddenByUser", set()),
    ],
)
def test_hidden_cells_are_not_drawn_unless_the_chart_says_so(
    sitting, solved, lines, index, reason, loses
):
    solved["data"][0][lines] = [*[{}] * index, {reason: True}]
    assert lost(sitting.grade()) == loses
    solved["charts"][0]["spec"]["hiddenDimensionStrategy"] = "SHOW_ALL"
    assert lost(sitting.grade()) == loses - {"combo"}


WHITE = {"rgbColor": {"red": 1, "green": 1, "blue": 1}}
NAVY = {"rgbColor": {"red": 0.1, "green": 0.2, "blue": 0.4}}
WHITE_TEXT = {"textFormat": {"foregroundColorStyle": WHITE}}
CELL = "data/0/rowData/3/values/2"
SPEC = "charts/0/spec"
COLUMNS, LINE = (f"{SPEC}/basicChart/series/{n}" for n in (0, 1))
PLACE = "charts/0/position/overlayPosition"


@pytest.mark.parametrize(
    ("pointer", "change", "loses"),
    [
        (CELL, {"effectiveFormat": WHITE_TEXT}, "source-kept"),
        (CELL, {"effectiveFormat": WHITE_TEXT | {"backgroundColorStyle": NAVY}}, ""),
        (CELL, {"effectiveFormat": {"textFormat": {"fontSize": 1}}}, "source-kept"),
        (CELL, {"effectiveFormat": {"numberFormat": {"pattern": ";;;"}}}, "source-kept"),
        (CELL, {"effectiveFormat": {"numberFormat": {"type": "DATE"}}}, "source-kept"),
        (CELL, {"effectiveFormat": {"numberFormat": {"type": "PERCENT"}}}, ""),
        ("data/0", {"columnMetadata": [{"pixelSize": 2}]}, "source-kept"),
        ("data/0", {"columnMetadata": [{"pixelSize": 60}]}, ""),
        (COLUMNS, {"colorStyle": WHITE}, "combo"),
        (COLUMNS, {"color": WHITE["rgbColor"], "colorStyle": NAVY}, ""),
        (COLUMNS, {"styleOverrides": [{"index": 3, "colorStyle": WHITE}]}, "combo"),
        (COLUMNS, {"styleOverrides": [{"index": 3, "colorStyle": NAVY}]}, ""),
        (LINE, {"colorStyle": {"themeColor": "BACKGROUND"}}, "combo"),
        (LINE, {"colorStyle": {"themeColor": "ACCENT3"}}, ""),
        (f"{LINE}/dataLabel", {"textFormat": {"fontSize": 1}}, "labels"),
        (f"{LINE}/dataLabel", {"textFormat": {"fontSize": 8, "foregroundColorStyle": NAVY}}, ""),
        (SPEC, {"backgroundColorStyle": NAVY}, ""),
        (f"{SPEC}/basicChart/domains/0", {"reversed": True}, "combo"),
        (PLACE, {"anchorCell": {"rowIndex": 900}}, "combo axis labels"),
        (PLACE, {"anchorCell": {"rowIndex": 30}, "offsetXPixels": 40}, ""),
    ],
)
def test_the_table_and_the_chart_must_be_seen(sitting, solved, pointer, change, loses):
    for key in pointer.split("/"):
        solved = solved[int(key) if key.isdigit() else key]
    solved.update(change)
    assert lost(sitting.grade()) == set(loses.split())


def test_a_second_right_chart_is_a_spare(sitting, solved):
    solved["charts"] *= 2
    assert lost(sitting.grade()) == {"combo"}


def test_the_spreadsheet_keeps_its_name(sitting, server, solved):
    [spreadsheet] = server.spreadsheets.values()
    spreadsheet["properties"]["title"] = "Untitled"
    assert lost(sitting.grade()) == {"source-kept"}


@pytest.mark.parametrize("low", [0, None])
def test_a_missing_minimum_passes_if_google_would_not_send_a_zero(sit, server, low):
    server.zeros.remove("viewWindowMin")
    sitting = sit("sheets-combo", parameters={"endpoint": server.endpoint})
    [key] = server.spreadsheets
    requests = {"requests": add_combo(sitting.values, low=low)}
    server.answer("POST", f"/v4/spreadsheets/{key}:batchUpdate", requests)
    assert sitting.grade().status == "passed"


@pytest.mark.parametrize(("column", "loses"), [(4, set()), (2, {"combo"})])
def test_a_long_range_ends_with_its_own_last_cell(sitting, solved, column, loses):
    note = {"values": [*[{}] * column, {"effectiveValue": {"stringValue": "See above"}}]}
    solved["data"][0]["rowData"] += [{}, {}, note]
    assert lost(sitting.grade()) == loses


def test_a_huge_spreadsheet_is_the_agents_zero(sitting, solved):
    solved["properties"]["padding"] = "x" * (17 << 20)
    verdict = sitting.grade()
    assert verdict.status == "failed"
    assert "over the limit of 16 MiB" in verdict.criteria[0].observed


def test_setup_makes_and_shares_the_sheet_and_reset_removes_it(sitting, server):
    assert [each["properties"]["title"] for each in server.spreadsheets.values()] == [
        "Quarterly PL"
    ]
    assert server.requests[4][3]["emailAddress"] == "a@example.org"
    deskcheck.reset(sitting.episode)
    assert server.spreadsheets == {}


def test_the_token_is_sent_and_never_kept(sitting, server):
    sitting.grade()
    assert {request[2] for request in server.requests} == {f"Bearer {TOKEN}"}
    kept = [path.read_bytes() for path in sitting.episode.rglob("*") if path.is_file()]
    assert not any(TOKEN.encode() in each for each in kept)


def flood(server):
    for each in server.spreadsheets.values():
        each["sheets"][0]["properties"]["gridProperties"] = {"rowCount": 90_000, "columnCount": 99}


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (lambda server: server.spreadsheets.clear(), "is gone"),
        (lambda server: server.trashed.update(server.spreadsheets), "is in the trash"),
        (lambda server: server.withheld.update(server.spreadsheets), "is gone"),
        (flood, "over the limit of 1,000,000 cells"),
    ],
)
def test_a_wrecked_sheet_is_the_agents_zero(sitting, server, solved, harm, says):
    harm(server)
    verdict = sitting.grade()
    assert verdict.status == "failed"
    assert says in verdict.criteria[0].observed
    assert deskcheck.reset(sitting.episode).set_aside == ()


def test_another_account_s_token_is_the_graders_error(sitting, server):
    server.account = "9876543210"
    server.withheld.update(server.spreadsheets)
    assert "use the account that set it up" in sitting.grade().error.cause


@pytest.mark.parametrize(
    ("status", "retry"), [(401, True), (403, False), (404, False), (503, True)]
)
def test_a_refusal_is_the_graders_error(sitting, server, status, retry):
    server.refusal = status
    verdict = sitting.grade()
    assert (verdict.status, verdict.error.retry) == ("error", retry)


@pytest.mark.parametrize(
    ("reason", "says", "retry"),
    [
        ("userRateLimitExceeded", "limits the rate", True),
        ("rateLimitExceeded", "limits the rate", True),
        ("accessNotConfigured", "Enable the Drive API", False),
    ],
)
def test_a_403_is_not_always_about_the_token(sitting, server, reason, says, retry):
    server.refusal, server.reason = 403, reason
    error = sitting.grade().error
    assert (says in error.cause, error.retry) == (True, retry)


@pytest.fixture
def robot(server, monkeypatch):
    """The stand-in, asked by a service account that manages a shared drive."""
    server.is_service_account, server.drives = True, {"team": "organizer"}
    monkeypatch.setenv(google.FOLDER_VARIABLE, "team")
    return server


def test_a_service_account_works_in_a_shared_drive(robot, sitting, solved):
    assert sitting.grade().status == "passed"
    deskcheck.reset(sitting.episode)
    assert robot.spreadsheets == {}
    [created] = (body for *_, body in robot.requests if "parents" in body)
    assert list(strays(created, {"$ref": "File"}, described("drive.v3")["schemas"])) == []


def test_a_member_who_may_not_delete_leaves_the_sheet_in_the_trash(robot, sitting):
    robot.drives["team"] = "fileOrganizer"
    deskcheck.reset(sitting.episode)
    assert [*robot.trashed] == [*robot.spreadsheets] != []


def test_a_sheet_gone_from_its_drive_is_a_zero_and_a_lost_drive_an_error(robot, sitting):
    robot.spreadsheets.clear()
    assert sitting.grade().status == "failed"
    robot.drives.clear()
    assert "does not show the folder" in sitting.grade().error.cause


@pytest.mark.parametrize(
    ("folder", "says"), [("", "cannot own files"), ("typo", 'does not show the folder "typo"')]
)
def test_a_service_account_without_a_drive_is_told_what_to_do(
    robot, sit, monkeypatch, folder, says
):
    monkeypatch.setenv(google.FOLDER_VARIABLE, folder)
    with pytest.raises(deskcheck.Unavailable, match=says):
        sit("sheets-combo", parameters={"endpoint": robot.endpoint})


def test_doctor_asks_a_service_account_for_a_drive(monkeypatch, tmp_path):
    def missing():
        [task] = deskcheck.doctor(["excel_charts/sheets-combo"], machine=str(tmp_path)).tasks
        return [lack.what for lack in task.missing]

    (tmp_path / "home").mkdir()
    monkeypatch.delenv(google.TOKEN_VARIABLE, raising=False)
    monkeypatch.delenv(google.FOLDER_VARIABLE, raising=False)
    monkeypatch.setenv(google.FILE_VARIABLE, str(key := tmp_path / "key.json"))
    key.write_text('{"refresh_token": "r", "client_id": "i", "client_secret": "s"}')
    assert missing() == []
    account = service_account.Credentials(None, "robot@example.org", "http://127.0.0.1:0")
    monkeypatch.setattr(google, "_from_key_file", lambda: account)
    assert missing() == ["room in Google Drive"]
    monkeypatch.setenv(google.FOLDER_VARIABLE, "team")
    assert missing() == []


def test_no_other_host_may_stand_in():
    with pytest.raises(deskcheck.UsageError, match="not on this computer"):
        google.Google("https://sheets.invalid")


def test_missing_or_unusable_credentials_name_the_fix(monkeypatch, tmp_path):
    monkeypatch.delenv(google.FILE_VARIABLE, raising=False)
    with pytest.raises(deskcheck.Unavailable, match=r"no credentials.*DESKCHECK_GOOGLE_TOKEN"):
        google._from_key_file()
    monkeypatch.setenv(google.FILE_VARIABLE, str(key := tmp_path / "key.json"))
    key.write_text('{"type": "service_account"}')
    with pytest.raises(deskcheck.Unavailable, match="cannot use"):
        google._from_key_file()
    key.write_text('{"refresh_token": "r", "client_id": "i", "client_secret": "s"}')
    assert google._from_key_file().refresh_token == "r"
