"""The combo of revenue and margin, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import margin_combo as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
