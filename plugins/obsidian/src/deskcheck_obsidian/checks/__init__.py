"""Comparisons of a vault before and after, which several tasks share."""
