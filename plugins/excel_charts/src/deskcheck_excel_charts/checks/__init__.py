"""What the tasks' criteria are made of. Each check compares one visible thing with its aim."""

from deskcheck_excel_charts.checks.sight import DATA, Part
from deskcheck_excel_charts.checks.work import Column, attempt, best_of, present

__all__ = ["DATA", "Column", "Part", "attempt", "best_of", "present"]
