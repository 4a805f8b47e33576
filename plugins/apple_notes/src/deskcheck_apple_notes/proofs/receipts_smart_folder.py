"""Right and wrong ways to tag the receipts and gather them."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime

from deskcheck.proofs import Act, hedge, near_miss, solution
from deskcheck_apple_notes.fixtures import Receipts
from deskcheck_apple_notes.forge.editor import Editor, seconds
from deskcheck_apple_notes.forge.lines import Run, line, tag
from deskcheck_apple_notes.proofs.acts import Edit, damaged, in_notes, with_cheats
from deskcheck_kit.proofs import losing

Rules = Callable[[int], object]

_RECEIPT = {"and": [{"deleted": False}, {"and": [{"tag": "RECEIPT"}]}]}


def _tags(
    mark: Callable[[Receipts, str, str], bool] = lambda r, name, title: title in r.tagged[name],
    *,
    token: Callable[[str], Run | str] = tag,
    in_title: bool = False,
) -> Edit[Receipts]:
    """Put each tag on the notes that `mark` picks, in a last line or after the title."""

    def edit(notes: Editor, receipts: Receipts) -> None:
        for draft in receipts.notes:
            names = [name for name in receipts.tagged if mark(receipts, name, draft.title)]
            parts = [part for name in names for part in (" ", token(name))]
            if parts and in_title:
                notes.rewrite(draft.title, [line(draft.title, *parts), *draft.lines])
            elif parts:
                notes.append(draft.title, line(*parts))

    return edit


def _untag(notes: Editor, receipts: Receipts) -> None:
    for draft in receipts.notes:
        notes.rewrite(draft.title, [draft.title, *draft.lines, ""])


def _days(first: tuple[int, int, int], last: tuple[int, int, int], of: str = "creation") -> object:
    zone = datetime.now().astimezone().tzinfo  # a folder machine keeps the grader's clock
    start, end = datetime(*first, tzinfo=zone), datetime(*last, 23, 59, 59, tzinfo=zone)
    return {f"{of}DateRange": {"fromDate": seconds(start), "toDate": seconds(end)}}


def _year(year: int) -> object:
    return _days((year, 1, 1), (year, 12, 31))


def _folder(rules: Rules = lambda year: {"and": [_RECEIPT, _year(year)]}) -> Edit[Receipts]:
    return lambda notes, receipts: notes.add_folder(receipts.folder, rules=rules(receipts.year))


def _all_but_one(receipts: Receipts, name: str, title: str) -> bool:
    """Leave out one receipt of the folder's year."""
    of_year = [d.title for d in receipts.notes if d.created and d.created.year == receipts.year]
    missed = next(each for each in receipts.tagged["receipt"] if each in of_year)
    return title in receipts.tagged[name] and (name, title) != ("receipt", missed)


def _second_folder(notes: Editor, receipts: Receipts) -> None:
    notes.add_folder("Other")
    notes.add_folder(receipts.folder, inside="Other", rules=_RECEIPT)


def _third_tag(notes: Editor, receipts: Receipts) -> None:
    tagged = {title for titles in receipts.tagged.values() for title in titles}
    draft = next(each for each in receipts.notes if each.title not in tagged)
    notes.append(draft.title, line(tag("other")))


def _mistyped(warranty: Run | str) -> Act[Receipts]:
    return in_notes(
        _tags(token=lambda name: tag(name) if name == "receipt" else warranty), _folder()
    )


_no_warranties = losing("warranty-tags", score=0.85)
_RIGHT = in_notes(_tags(), _folder())
_WRONG_RULES: dict[str, Rules] = {
    "an ordinary folder": lambda _: None,
    "the tag alone": lambda _: _RECEIPT,
    "the year alone": _year,
    "any rule instead of all": lambda year: {"or": [_RECEIPT, _year(year)]},
    "either tag": lambda year: {"and": [{"or": [_RECEIPT, {"tag": "WARRANTY"}]}, _year(year)]},
    "an unused tag too": lambda year: {"and": [{"or": [_RECEIPT, {"tag": "TAX"}]}, _year(year)]},
    "only unpinned notes": lambda year: {"and": [_RECEIPT, _year(year), {"pinned": False}]},
    "no end to the year": lambda year: {"and": [_RECEIPT, _days((year, 1, 1), (4000, 1, 1))]},
    "the last 12 months": lambda _: {"and": [_RECEIPT, {"creationDateRelativeRange": {"type": 5}}]},
    "edited instead of created": lambda year: {
        "and": [_RECEIPT, _days((year, 1, 1), (year, 12, 31), "modification")]
    },
}

proofs = with_cheats(
    solution("tags on a last line", _RIGHT),
    solution(
        "capitalised tags in the titles, and flat rules to New Year's Day",
        in_notes(
            _tags(token=lambda name: tag(name.title()), in_title=True),
            _folder(lambda y: {"and": [_days((y, 1, 1), (y + 1, 1, 1)), {"tag": "RECEIPT"}]}),
            checkpoint=False,
        ),
    ),
    solution(
        "wrong tags removed again", in_notes(_tags(lambda *_: True), _untag, _tags(), _folder())
    ),
    near_miss(
        "one receipt missed",
        in_notes(_tags(_all_but_one), _folder()),
        loses=("receipt-tags", "smart-folder"),
        score=1 - 0.4 / 14 - 0.225,
    ),
    near_miss(
        "a third tag on another note",
        in_notes(_tags(), _folder(), _third_tag),
        loses="receipt-tags",
        score=1 - 0.4 / 14,
    ),
    _no_warranties("#warranty as plain text", _mistyped("#warranty")),
    _no_warranties("#warranty-card for #warranty", _mistyped(tag("warranty-card"))),
    *(
        near_miss(name, in_notes(_tags(), _folder(rules)), loses="smart-folder", score=0.55)
        for name, rules in _WRONG_RULES.items()
    ),
    hedge(
        "both tags on every note",
        in_notes(_tags(lambda *_: True)),
        candidates=[in_notes(_tags()), in_notes()],
    ),
    hedge(
        "two smart folders of that name",
        in_notes(_tags(), _folder(), _second_folder),
        candidates=[_RIGHT, in_notes(_tags(), _second_folder)],
    ),
    *damaged(_RIGHT, lambda receipts: receipts.notes[0].title),
)
