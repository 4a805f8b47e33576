"""Writing end states in the shapes that the real apps save."""

from deskcheck_excel_charts.fixtures.xlsx import Writer
from deskcheck_excel_charts.proofs.making.answer import Answer

__all__ = ["Answer", "Writer"]
