"""The process that keeps one desktop: it owns the sandbox, passes on input, and records it.

It lives outside both sandboxes, and ends the desktop when the grader ends, however that happens.
It does not import `deskcheck`, which would delay every desktop's start.
"""


class Trouble(Exception):
    """The desktop could not do as it was told. The message says why."""
