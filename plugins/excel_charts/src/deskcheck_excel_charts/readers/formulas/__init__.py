"""Working out a workbook's formulas and defined names, with formualizer."""
