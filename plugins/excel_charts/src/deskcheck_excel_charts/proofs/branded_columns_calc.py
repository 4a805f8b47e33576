"""The branded columns, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import branded_columns as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
