"""The Pareto chart, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import defect_pareto as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
