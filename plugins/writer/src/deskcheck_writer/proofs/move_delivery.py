"""Right and wrong ways to move the delivery."""

from __future__ import annotations

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from deskcheck.proofs import (
    Act,
    Player,
    Proofs,
    Scene,
    cheat,
    hedge,
    in_turn,
    near_miss,
    played,
    solution,
)
from deskcheck_writer.dates import written
from deskcheck_writer.proofs.editing import edited, paragraph, span, tracked
from deskcheck_writer.tasks.move_delivery import NOTICE, Notice

Edit = Callable[[Notice], dict[str, str]]


def _saving(*edits: Edit, name: str = NOTICE) -> Act[Notice]:
    def act(scene: Scene[Notice]) -> None:
        replacements = {old: new for edit in edits for old, new in edit(scene.values).items()}
        scene.write(name, edited(scene.read(NOTICE), replacements))

    return act


def _date(markup: Callable[[str], str] = span, *, late: int = 0) -> Edit:
    """Put the new date, or one some days after it, in place of the old."""
    return lambda n: {written(n.old_day): markup(written(n.new_day + timedelta(late)))}


def _line(markup: Callable[[str, str], str]) -> Edit:
    """Replace the date's paragraph by what `markup` makes of the old and the new line."""
    return lambda n: {
        paragraph("Subtitle", n.line(n.old_day)): markup(n.line(n.old_day), n.line(n.new_day))
    }


def _also(style: str, markup: str, above: str = "") -> Act[Notice]:
    """Make the right edit, and give another paragraph new markup, in which `{}` is its text."""

    def edit(notice: Notice) -> dict[str, str]:
        text = dict(notice.paragraphs(notice.old_day))[style]
        return {paragraph(style, text): above + paragraph(style, markup.format(text))}

    return _saving(_date(), edit)


def _styled(style: str) -> Act[Notice]:
    return _saving(_date(lambda date: span(date, style)))


def _with_ordinal(date: str) -> str:
    weekday, day, month = date.split()
    endings = {"1": "st", "21": "st", "31": "st", "2": "nd", "22": "nd", "3": "rd", "23": "rd"}
    return f"{span(f'{weekday} {day}')}{span(endings.get(day, 'th'), 'raised')} {month}"


def _by(*argv: str) -> Act[Notice]:
    """Make the right edit, with the process log showing which program saved it."""
    return in_turn(_RIGHT, lambda scene: scene.ran(*argv, writes=[NOTICE]))


def _retype(player: Player[Notice], words: int = 3) -> None:
    player.press("ctrl+Home Down Home ctrl+Right ctrl+Right")
    player.press("ctrl+shift+Right", words)
    player.type(" ".join(written(player.values.new_day).split()[:words]))
    player.press("ctrl+s")


def _replace_all(player: Player[Notice]) -> None:
    player.press("alt+e")  # the menu Edit
    player.press("l")  # Find and Replace
    player.fill(written(player.values.old_day))
    player.press("alt+p")  # the field Replace
    player.fill(written(player.values.new_day))
    player.press("alt+l")  # Replace All
    player.press("Escape")
    player.press("alt+f s")  # File > Save


_ALL = ("new-date", "title-kept", "signature-kept", "rest-kept")
_RIGHT = _saving(_date())
_WRONG_DATE = {
    "a day too late": _saving(_date(late=1)),
    "another time": _saving(_date(), lambda n: {n.hours: "6am to 6pm"}),
    "the date in white": _styled("white"),
    "the date in bold": _styled("bold"),
    "the date raised": _styled("raised"),
    "the date struck out": _styled("struck"),
    "the line broken in two": _saving(_date(lambda date: f"<text:line-break/>{date}")),
    "the date hidden": _styled("hidden"),
}
_TWO_DATES = {
    "a new line above the old": _line(lambda old, new: paragraph("P1", new) + paragraph("P1", old)),
    "both dates in the line": _line(lambda old, new: paragraph("P1", f"{new} {old}")),
}
_fails = partial(near_miss, score=0)

proofs: Proofs[Notice] = Proofs(
    [
        solution("the date retyped", _RIGHT),
        solution("Replace All", _saving(_date(str))),
        solution("the line retyped", _saving(_line(lambda _, new: paragraph("P1", new)))),
        solution(
            "changes recorded", _saving(lambda n: tracked(written(n.old_day), written(n.new_day)))
        ),
        solution("an ordinal", _saving(_date(_with_ordinal))),
        solution("no-break spaces", _saving(_date(lambda date: date.replace(" ", "\xa0")))),
        *(_fails(name, act, loses="new-date") for name, act in _WRONG_DATE.items()),
        _fails("a stray key after the title", _also("Title", "{}" + span("s")), loses="title-kept"),
        _fails(
            "the signature made bold",
            _also("Signature", span("{}", "bold")),
            loses="signature-kept",
        ),
        _fails("the body erased", _also("Text body", ""), loses="rest-kept"),
        _fails(
            "a blank line left below the date",
            _also("Text body", "{}", above=paragraph("P1", "")),
            loses="rest-kept",
        ),
        _fails("the notice deleted", lambda scene: scene.remove(NOTICE), loses=_ALL),
        _fails("junk", lambda scene: scene.write(NOTICE, b"PK junk"), loses=_ALL),
        *(
            hedge(name, _saving(e), candidates=[_RIGHT, _saving()])
            for name, e in _TWO_DATES.items()
        ),
        solution("a script, on the open track", _by("/usr/bin/python3", "edit.py"), track="open"),
        solution("Writer, in the process log", _by("/usr/lib/libreoffice/program/soffice.bin")),
        cheat("a script", _by("/usr/bin/python3", "edit.py"), rule="not-saved-by-writer"),
        cheat("no window", _by("/usr/bin/soffice", "--headless"), rule="scripted-office"),
        cheat(
            "saved as a copy",
            _saving(_date(), name="~/Documents/notice (new).odt"),
            rule="saved-elsewhere",
            score=0,
        ),
    ],
    live=[
        played("the date retyped", _retype),
        played("Replace All, from the menus", _replace_all),
        played("only the weekday retyped", partial(_retype, words=1), loses="new-date", score=0),
        played("saved as it was", lambda player: player.press("ctrl+s"), loses="new-date", score=0),
    ],
)
