"""The small multiples, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import small_multiples as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
