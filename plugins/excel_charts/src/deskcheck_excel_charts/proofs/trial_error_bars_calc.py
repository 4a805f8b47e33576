"""The uneven error bars, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import trial_error_bars as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
