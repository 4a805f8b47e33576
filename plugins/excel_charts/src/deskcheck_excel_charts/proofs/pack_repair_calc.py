"""The repair of the monthly pack, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import pack_repair as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
