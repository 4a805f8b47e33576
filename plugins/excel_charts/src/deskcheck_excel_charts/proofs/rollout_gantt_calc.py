"""The Gantt chart, made in Calc's own dialogs."""

from deskcheck_excel_charts.proofs import rollout_gantt as original

proofs = original.answer.in_calc(original.proofs.proofs, live=[])
