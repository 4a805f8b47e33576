"""Names and colours that several tasks draw from."""

from __future__ import annotations

from typing import Final

MONTHS: Final = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

# Far apart from each other, and in none of Office's themes, so that no default can match.
COOL: Final = ("#14395B", "#00695C", "#4527A0", "#0277BD", "#33691E", "#37474F")
WARM: Final = ("#E65100", "#F9A825", "#AD1457", "#B71C1C", "#8D6E63", "#EC407A")
