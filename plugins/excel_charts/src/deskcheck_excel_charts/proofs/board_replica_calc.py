"""The board's chart rebuilt from its picture, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import board_replica as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
