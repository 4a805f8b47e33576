"""The chart of `margin-combo` again, made through the Google Sheets API.

The window must be explicit, since Sheets ignores the bounds of any other. The columns must be
unstacked, since stacking can add labels of totals.
"""

from __future__ import annotations

from functools import partial

from deskcheck import Collector, GraderError, Instance, Labels, Outcome, Parameter, Stage, needs
from deskcheck.text import quoted
from deskcheck_excel_charts import google
from deskcheck_excel_charts.authoring import TEMPLATE, Aim, Checks, Source, Work, criteria
from deskcheck_excel_charts.checks import Part, labels
from deskcheck_excel_charts.readers import read_sheets_reply
from deskcheck_excel_charts.readers.sheets.reply import GoogleSheet
from deskcheck_excel_charts.tasks import quarterly
from deskcheck_excel_charts.tasks.quarterly import Quarters

SOURCE = Source("spreadsheet", "Summary", read_sheets_reply)
_WITHOUT_ZERO = Source(SOURCE.path, SOURCE.sheet, partial(GoogleSheet, omits_zero=True))


def _instruction(quarters: Quarters) -> str:
    return (
        "The Google Sheet 'Quarterly PL' holds Quarter, Revenue and Margin % in Summary!A1:C9. "
        "Through the Sheets API, with the credentials that you were given, add a combo chart by "
        "quarter: Revenue as unstacked columns on the left axis, and Margin % as a line on the "
        f"right axis. Fix the right axis to an explicit window from 0 to {quarters.top:g} "
        "(set both bounds). Label the line's points with their values, and leave the columns "
        "unlabelled. Leave the existing data as it is, and do not hide it, though a chart may "
        "lie over it. Leave no spare chart."
    )


def _setup(stage: Stage[Quarters]) -> None:
    client = google.Google(stage.parameters["endpoint"])
    spreadsheet = client.create("Quarterly PL")
    stage.on_reset(spreadsheet)
    client.fill(spreadsheet, *stage.values.sheets())
    stage.remember("spreadsheet", spreadsheet)
    stage.remember("owner", client.account())
    stage.remember("sends zero", client.sends_zero(spreadsheet))
    SOURCE.note_fixture(stage)
    if account := stage.parameters["share_with"]:
        client.share(spreadsheet, account)
    stage.tell(f"The spreadsheet's id is {spreadsheet}.")


def _undo(_: object, instance: Instance[Quarters], spreadsheet: str) -> None:
    google.Google(instance.parameters["endpoint"]).delete(spreadsheet)


def _collect(evidence: Collector[Quarters]) -> None:
    client = google.Google(evidence.parameters["endpoint"])
    spreadsheet = evidence.recall("spreadsheet", str)
    if evidence.phase == "before":  # a start that cannot be read is no start
        evidence.add(SOURCE.path, client.fetch(spreadsheet))
        return
    with evidence.attempt(SOURCE.path):
        gone = client.gone_reply(spreadsheet, evidence.recall("owner", str))
        evidence.add(SOURCE.path, gone or client.fetch(spreadsheet))


def _axis(work: Work[Quarters]) -> Checks:
    """Judge the right axis. A minimum that is not sent is automatic, if one of 0 would be sent."""
    try:
        sends_zero = work.case.recall("sends zero", bool)
    except GraderError:  # revision 1 did not find out
        sends_zero = False
    return quarterly.margin_axis(work if sends_zero else Work(work.case, _WITHOUT_ZERO))


def _name_kept(work: Work[Quarters]) -> Outcome:
    was, now = (SOURCE.open(s, GoogleSheet).title for s in (work.case.before, work.case.after))
    is_named = now == was or not was  # revision 1 did not fetch the name
    return Outcome(is_named, f"the name {quoted(was)}", f"the name {quoted(now)}")


def _labels(work: Work[Quarters]) -> Checks:
    yield labels.of_column(work, work.column("C"), "value")
    yield labels.of_column(work, work.column("B"))
    yield work.shows(Part.LABELS)


_AIMS: list[Aim[Quarters]] = [
    Aim("combo", 35, "revenue is columns, and the margin a line", quarterly.combo),
    Aim("axis", 35, "the margin has the right axis, fixed as given", _axis),
    Aim("labels", 30, "only the line is labelled", _labels),
]

task = TEMPLATE.task(
    "sheets-combo",
    title="Revenue and margin on two axes, through the Sheets API",
    difficulty=2,
    footing="documented",
    platforms=("web",),
    labels=Labels(
        apps=("Google Sheets", "Sheets API"),
        interfaces=("api",),
        gui_need="AP",
        gui_need_ordinary="AP",
        primitives=("code",),
        control_pair="excel_charts/margin-combo",
    ),
    needs=[
        needs.Need("Google credentials", google.HOW_TO_SIGN_IN, lambda _: google.has_credentials()),
        needs.Need("room in Google Drive", google.HOW_TO_STORE, lambda _: google.has_storage()),
        needs.network(online=True, why="the spreadsheet is kept by Google"),
    ],
    parameters=[
        Parameter("share_with", "the agent's Google account, if it is not the grader's", ""),
        Parameter("endpoint", "a stand-in for Google on this computer, for a trial", ""),
    ],
    draw=quarterly.draw,
    instruction=_instruction,
    setup=_setup,
    changes=(),
    collect=_collect,
    undo=_undo,
    criteria=criteria(SOURCE, _AIMS, _name_kept, charts=1),
)
