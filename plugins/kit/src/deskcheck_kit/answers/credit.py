"""Credit for a note's form."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import Outcome


def if_any_right(form: Outcome, *results: Outcome) -> Outcome:
    """Pay for a note's form only if some result in it earns, since placeholders take no work."""
    if not form.earned or any(result.earned for result in results):
        return form
    return replace(form, earned=0, observed="no answer in the note is right")
