"""A workbook's defined names, and references that may go through them."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from deskcheck import limits
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.markup import NOTHING, Node
from deskcheck_excel_charts.readers.model import Data

_EXCELS_OWN: Final = ("_xlchart.", "_xlnm.", "_xlfn.", "_xlpm.")


class Names:
    """Looks names up as Excel does: in any case, and in a sheet before the workbook.

    Attributes:
        defined: The formula of each name that a person defined. A sheet's own is `Sheet!name`.
    """

    def __init__(self, workbook: Node = NOTHING) -> None:
        sheets = [each.get("name") or "" for each in (workbook / "sheets").children("sheet")]
        self.defined: dict[str, str] = {}
        self._sheets = {sheet.casefold(): sheet for sheet in sheets}
        self._formulas: dict[tuple[str, str], str] = {}
        scopes = dict(enumerate(sheets))
        for each in (workbook / "definedNames").children("definedName"):
            name = each.get("name") or ""
            scope = scopes.get(each.integer("localSheetId", default=-1), "")
            self._formulas[scope.casefold(), name.casefold()] = each.text.removeprefix("=")
            if not name.startswith(_EXCELS_OWN):
                self.defined[f"{scope}!{name}" if scope else name] = each.text

    def formula(self, name: str, sheet: str = "") -> str | None:
        """Return what `name`, `[0]!name`, `Sheet!name` or `Book.xlsx!name` means on a sheet."""
        qualifier, _, bare = name.casefold().rpartition("!")
        if qualifier.startswith("[") and not qualifier.startswith("[0]"):
            return None  # another workbook's
        scope = qualifier.strip("'").replace("''", "'") or sheet.casefold()
        return self._formulas.get((scope, bare)) or self._formulas.get(("", bare))

    def resolve(self, text: str) -> Data | None:
        """Return the cells that a chart's formula stands for, and the name that it uses."""
        if not (text := text.strip().removeprefix("=")):
            return None
        if ref := self._fixed(text):
            return Data(ref)
        name, formula = text.removeprefix("[0]!"), text
        for _ in range(limits.NESTING.most):
            if not (formula := self.formula(formula) or ""):
                break
            if ref := self._fixed(formula):
                return Data(ref, None if name.startswith(_EXCELS_OWN) else name)
        return Data(name=name)

    def _fixed(self, text: str) -> str | None:
        limits.PHRASE_LENGTH.check(len(text), "a reference")
        return ranges.spell(
            replace(area, sheet=self._sheets.get(area.sheet.casefold(), area.sheet))
            for area in ranges.parse(text)
        )
