"""GNOME Calculator 43 on a private desktop.

It saves each variable as it is set, its settings only as it closes, and its display and history
never. So a task asks for a result in a variable, and for Calculator to be closed.
"""
