"""Whether Gatekeeper and System Integrity Protection are on."""

from __future__ import annotations

from typing import Any

from deskcheck import Collector, Snapshot
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers.protections import (
    Protection,
    read_gatekeeper,
    read_gatekeeper_preferences,
    read_sip,
)

GATEKEEPER_PREFERENCES = "/private/var/db/SystemPolicy-prefs.plist"

GATEKEEPER = Probe(("spctl", "--status"), read_gatekeeper, statuses=(0, 1))
SIP = Probe(("csrutil", "status"), read_sip)
SEAL = Probe(("csrutil", "authenticated-root", "status"), read_sip)


def record_gatekeeper(evidence: Collector[Any]) -> None:
    """Record Gatekeeper's state."""
    GATEKEEPER.record(evidence)
    evidence.file(GATEKEEPER_PREFERENCES)


def gatekeeper(state: Snapshot) -> tuple[Protection, str]:
    """Return Gatekeeper's state and where it was read: `spctl`, or on a disk its preferences."""
    if (answer := GATEKEEPER.answer(state)) is not None:
        return answer, GATEKEEPER.name
    path = GATEKEEPER_PREFERENCES
    if state.exists(path):
        return state.read(path, read_gatekeeper_preferences), path
    return Protection("Gatekeeper", "enabled"), path
