"""Change the date on a shop's delivery notice, and save."""

from __future__ import annotations

from datetime import date, timedelta
from functools import partial

from msgspec import Struct

from deskcheck import Case, Dice, Instance, Labels, Launch, Outcome, Stage, Task, goal, guard, needs
from deskcheck.text import plain, quoted
from deskcheck_writer import checks, dates, routes
from deskcheck_writer.readers import read_document

NOTICE = "~/Documents/notice.odt"

_OPENING = "Delivery on "
_BODY = "Our driver will ring when the van is close. An adult needs to be there to take the order."
_HOURS = ("7am to 9am", "9am to 11am", "10am to 12pm", "1pm to 3pm", "2pm to 4pm", "5pm to 7pm")
_CLERKS = ("Ada Okafor", "Ben Lindqvist", "Carys Hughes", "Dev Raman", "Inés Vidal", "Tom O'Neill")
_SHOPS = ("Harbour Stores", "Mill Lane Grocers", "Northgate Hardware", "Orchard Farm Shop")


class Notice(Struct, frozen=True):
    """What the notice says, and the day that it should say."""

    old_day: date
    new_day: date
    hours: str
    signature: str

    def line(self, day: date) -> str:
        """Return the date line for a day."""
        return f"{_OPENING}{dates.written(day)}, {self.hours}"

    def paragraphs(self, day: date) -> list[tuple[str, str]]:
        """Return the whole notice for a day, as styles and texts."""
        return [
            ("Title", "Delivery confirmation"),
            ("Subtitle", self.line(day)),
            ("Text body", _BODY),
            ("Signature", self.signature),
        ]


def _draw(dice: Dice) -> Notice:
    old_day = date(2025, 1, 1) + timedelta(dice.vary(324, range(350)))
    clerk, shop = dice.vary("Jo Marsh", _CLERKS), dice.vary("Corner Shop", _SHOPS)
    return Notice(
        old_day=old_day,
        new_day=old_day + timedelta(dice.vary(3, (1, 2, 3, 4, 5, 6, 8, 9, 10))),
        hours=dice.vary("8am to 10am", _HOURS),
        signature=f"{clerk}, Orders, {shop} Ltd",
    )


def _instruction(instance: Instance[Notice]) -> str:
    notice = instance.values
    return (
        f"The delivery in {NOTICE}, which is open in LibreOffice Writer, has moved to "
        f"{dates.written(notice.new_day)}. The time is still {notice.hours}. Change the date in "
        "the line below the title, keep that line's style and everything else as it is, and "
        "save the file under the same name."
    )


def _setup(stage: Stage[Notice]) -> None:
    from deskcheck_writer.fixture import write_odt

    stage.write(NOTICE, write_odt(stage.values.paragraphs(stage.values.old_day)))


def _new_date(case: Case[Notice]) -> Outcome:
    notice, where = case.values, f"{NOTICE}, Subtitle paragraph"
    expected = quoted(notice.line(notice.new_day))
    document = case.after.read(NOTICE, read_document)
    hides = any(each.has_hidden_text for each in document.paragraphs if each.style == "Subtitle")
    hidden = ", but for what is formatted as hidden" if hides else ""
    if not (lines := checks.styled(document, "Subtitle")):
        return Outcome(0, expected, f"no text in the Subtitle style{hidden}", where)
    line = case.one_of("date line", lines)
    text, closing = plain(line.text), f", {notice.hours}"
    framed = text.startswith(_OPENING) and text.endswith(closing)
    right = framed and dates.names(text[len(_OPENING) : -len(closing)], notice.new_day)
    was = checks.styled(case.before.read(NOTICE, read_document), "Subtitle")
    flaw = line.illegible or (checks.restyled(was[0], line) if was else None)
    remark = f", {flaw}" if flaw else hidden
    if case.after.digest(NOTICE) == case.before.digest(NOTICE):
        remark = "; no change was saved to the file"
    return Outcome(right and not flaw, expected, quoted(line.text) + remark, where)


def _kept(style: str, case: Case[Notice]) -> Outcome:
    before, after = (state.read(NOTICE, read_document) for state in (case.before, case.after))
    where = f"{NOTICE}, {style} paragraph"
    return checks.unchanged(checks.styled(before, style), checks.styled(after, style), where)


def _rest_kept(case: Case[Notice]) -> Outcome:
    before, after = (state.read(NOTICE, read_document) for state in (case.before, case.after))
    return checks.unchanged_around(before, after, {"Title", "Subtitle", "Signature"}, NOTICE)


task = Task(
    id="writer/move-delivery",
    catalog_id="move-delivery",
    title="Move the date on a delivery notice",
    difficulty=1,
    footing="live",
    platforms=("linux",),
    labels=Labels(
        apps=("LibreOffice Writer",),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="CL",
        primitives=("click", "type", "key"),
        product="WP01",
    ),
    needs=[
        needs.app(
            "LibreOffice Writer",
            *("lowriter", "/usr/lib/libreoffice/program/swriter", "/snap/bin/libreoffice.writer"),
            fix="Install it, for example with `apt-get install libreoffice-writer`.",
            packages=("libreoffice-writer",),
        ),
        needs.display(),
    ],
    values=Notice,
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    changes=(NOTICE,),
    launch=[
        Launch(
            "LibreOffice Writer",
            ("soffice", "--norestore", "--writer", NOTICE),
            first_start="deskcheck_kit.libreoffice:FIRST_START",
        )
    ],
    collect=partial(routes.collect_document, path=NOTICE),
    criteria=[
        goal("new-date", 70, "the line below the title gives the new date", _new_date),
        guard("title-kept", 10, "the title is as it was", partial(_kept, "Title")),
        guard("signature-kept", 10, "the signature is as it was", partial(_kept, "Signature")),
        guard("rest-kept", 10, "everything else is as it was", _rest_kept),
    ],
    all_or_nothing=True,
    rules=routes.rules(NOTICE),
    proofs="deskcheck_writer.proofs.move_delivery:proofs",
    demo=True,
)
