"""The assay's trendline, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import assay_trendline as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
