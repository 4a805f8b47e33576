"""Which rows a filter selects. Many filters mean the same, so checks compare rows, not filters."""

from __future__ import annotations

import calendar
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

from deskcheck import Malformed, Unavailable
from deskcheck_kit.web import Json
from deskcheck_kit.web.tape import understood
from deskcheck_notion.readers import model
from deskcheck_notion.readers.model import Database, Page, Property, Span, Value

_NEGATIONS = {
    "does_not_equal": "equals",
    "does_not_contain": "contains",
    "is_not_empty": "is_empty",
}
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "equals": operator.eq,
    "greater_than": operator.gt,
    "after": operator.gt,
    "less_than": operator.lt,
    "before": operator.lt,
    "greater_than_or_equal_to": operator.ge,
    "on_or_after": operator.ge,
    "less_than_or_equal_to": operator.le,
    "on_or_before": operator.le,
}
_TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "equals": operator.eq,
    "contains": operator.contains,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
# Months and days from today.
_RELATIVE_DAYS = {
    "today": (0, 0),
    "tomorrow": (0, 1),
    "yesterday": (0, -1),
    "one_week_ago": (0, -7),
    "one_week_from_now": (0, 7),
    "one_month_ago": (-1, 0),
    "one_month_from_now": (1, 0),
}
_WINDOWS = {
    "past_week": (0, -7),
    "past_month": (-1, 0),
    "past_year": (-12, 0),
    "next_week": (0, 7),
    "next_month": (1, 0),
    "next_year": (12, 0),
}
_TEXTS = {"title", "rich_text", "string", "email", "url", "phone_number"}
_DATES = {"date", "created_time", "last_edited_time"}
_IDS = {"people", "relation", "created_by", "last_edited_by"}


def selected(database: Database, condition: Json, today: date) -> list[Page]:
    """Return the rows that meet a filter. A condition that was left blank is ignored.

    Raises:
        Malformed: The rows depend on who is looking.
        Unavailable: The filter uses something that cannot be worked out here.
    """
    evaluator = _Evaluator(database, today)
    with understood("Notion"):
        return [row for row in database.rows if evaluator.meets(row, condition) is not False]


def _joined(results: Iterator[bool | None], combine: Callable[[list[bool]], bool]) -> bool | None:
    """Combine the results of the conditions that are not blank."""
    told = [result for result in results if result is not None]
    return combine(told) if told else None


def _unknown(what: str) -> Unavailable:
    return Unavailable(f"a filter uses {what}, which cannot be worked out: check the view by eye")


@dataclass
class _Evaluator:
    """Tests rows against conditions. Each method gives None for a condition that is blank."""

    database: Database
    today: date

    def meets(self, row: Page, condition: Json) -> bool | None:
        for word, combine in (("and", all), ("or", any)):
            if word in condition:
                return _joined((self.meets(row, part) for part in condition[word]), combine)
        tests = {kind: test for kind, test in condition.items() if isinstance(test, dict) and test}
        if not tests:
            return None
        if stamp := condition.get("timestamp"):
            return self._passes(Property(stamp, stamp, stamp), row.stamps.get(stamp), tests)
        reference = condition.get("property", "")
        if (column := self.database.column(reference)) is None:
            raise _unknown(f"the unknown property {reference!r}")
        return self._passes(column, row.values.get(column.name), tests)

    def _passes(self, column: Property, value: Value, tests: Json) -> bool | None:
        results = (
            self._one(column, kind, value, verb, operand)
            for kind, test in tests.items()
            for verb, operand in test.items()
        )
        return _joined(results, all)

    def _one(
        self, column: Property, kind: str, value: Value, verb: str, operand: Any
    ) -> bool | None:
        if operand in (None, "", []):
            return None
        if isinstance(value, model.Unread):
            raise _unknown(value.reason)
        if kind in {"formula", "rollup"}:
            return self._computed(column, value, verb, operand)
        if verb in _NEGATIONS:
            return not self._one(column, kind, value, _NEGATIONS[verb], operand)
        if verb == "is_empty":
            return value in model.EMPTY
        if kind in _DATES:
            return self._dated(value, verb, operand)
        if kind in _TEXTS and verb in _TEXT_TESTS:
            return _TEXT_TESTS[verb](str(value or "").casefold(), operand.casefold())
        if kind in {"number", "checkbox"} and verb in _ORDERINGS:
            return isinstance(value, int | float) and _ORDERINGS[verb](value, operand)
        if kind in {"select", "status", "multi_select", *_IDS} and verb in {"equals", "contains"}:
            held = value if isinstance(value, tuple) else (value,)
            return any(each in held for each in _wanted(column, kind, operand))
        raise _unknown(f"{kind} {verb}")

    def _computed(self, column: Property, value: Value, verb: str, operand: Json) -> bool | None:
        if verb not in {"any", "every", "none"}:
            return self._passes(column, value, {verb: operand})
        items = value if isinstance(value, tuple) else ()
        results = [self._passes(column, item, operand) is not False for item in items]
        if verb == "every":
            return bool(results) and all(results)
        return any(results) == (verb == "any")

    def _dated(self, value: Value, verb: str, operand: Any) -> bool:
        if not isinstance(value, Span):
            return False
        day = date.fromisoformat(value.start[:10])
        if verb == "this_week":
            return day.isocalendar()[:2] == self.today.isocalendar()[:2]
        if verb in _WINDOWS:
            first, last = sorted((self.today, _shifted(self.today, *_WINDOWS[verb])))
            return first <= day <= last
        if verb not in _ORDERINGS or not isinstance(operand, str):
            raise _unknown(f"date {verb}")
        if operand in _RELATIVE_DAYS:
            return _ORDERINGS[verb](day, _shifted(self.today, *_RELATIVE_DAYS[operand]))
        if "T" in operand:
            return _ORDERINGS[verb](_instant(value.start), _instant(operand))
        return _ORDERINGS[verb](value.start[:10], operand)


def _wanted(column: Property, kind: str, operand: str | list[str]) -> list[str]:
    names = [operand] if isinstance(operand, str) else operand
    if kind in _IDS and "me" in names:
        raise Malformed(f"the filter on {column.name} shows each member other rows")
    if kind in _IDS:
        return list(map(model.normal_id, names))
    # "In progress" names both an option and a group by default. The option is the narrower.
    groups = {name: each for name, each in column.groups.items() if name not in column.options}
    return [option for name in names for option in groups.get(name, (name,))]


def _shifted(day: date, months: int, days: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, min(day.day, last)) + timedelta(days)


def _instant(text: str) -> datetime:
    """Read a time as Notion does: to the minute."""
    moment = datetime.fromisoformat(text).replace(second=0, microsecond=0)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
