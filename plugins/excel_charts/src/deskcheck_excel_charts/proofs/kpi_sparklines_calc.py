"""The table's sparklines, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import kpi_sparklines as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
