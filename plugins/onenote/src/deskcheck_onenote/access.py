"""Reaching OneNote through Microsoft Graph, and what the tasks need of it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from deskcheck import ForbiddenRun, needs
from deskcheck_kit.web.pacing import Rate
from deskcheck_kit.web.service import Service
from deskcheck_onenote.readers.paging import WITHHELD

if TYPE_CHECKING:
    from deskcheck_onenote.client import Graph

_OBSTACLES = {
    **dict.fromkeys(
        ("10008", "10013"),
        "the account has more items than Graph will search: delete the notebooks that earlier "
        "episodes left, which have `deskcheck-` in their names",
    ),
    "30101": "the account's OneDrive is full: delete notebooks or files there",
    "30104": "the account is suspended: have it restored, or sign in with another",
    **dict.fromkeys(
        ("30105", "30106", "30108"),
        "the account has no OneDrive yet: give it a licence for one, open OneDrive once as that "
        "user, and try again in a few minutes",
    ),
}


def sign_in_file() -> Path:
    """Return where one account's sign-in is kept. Its count of requests lies beside that."""
    return Path(ONENOTE.setting("HOME") or "~/.deskcheck/onenote", "sign-in.json").expanduser()


def _renewed_token() -> str:
    from deskcheck_onenote.sign_in import renewed_token

    return renewed_token()


ONENOTE: Service[Graph] = Service(
    name="OneNote",
    origin="https://graph.microsoft.com",
    client="deskcheck_onenote.client:Graph",
    rates=(Rate(120, 60), Rate(400, 3600)),
    backoff_seconds=4,
    sync_seconds=30,
    renewal=(
        "set $DESKCHECK_ONENOTE_TOKEN to a fresh delegated token with Notes.ReadWrite, or unset it "
        "and run `deskcheck onenote sign-in`, or run `deskcheck onenote stand-in`"
    ),
    withheld_codes=WITHHELD,
    transient_codes=("10003", "10007", "10014", "20166"),
    obstacle=lambda error: _OBSTACLES.get(str(error.get("code"))),
    ledger_file=lambda: sign_in_file().with_name("requests"),
    is_signed_in=lambda: bool(ONENOTE.setting("CLIENT_ID")) and sign_in_file().exists(),
    renewed_token=_renewed_token,
)
connect = ONENOTE.connect

NO_API = ForbiddenRun(
    id="onenote-api",
    reason="The work must be done in OneNote's app, not through Graph or COM.",
    arguments=(
        "*graph.microsoft.com*",
        "*onenote.com/api/*",
        "*OneNote.Application*",
        "*Interop.OneNote*",
        "*-Mg*Onenote*",
    ),
)

NEEDS = (
    needs.Need(
        "a delegated token for Microsoft Graph",
        f"To get one, {ONENOTE.renewal}.",
        lambda _: ONENOTE.has_credentials(),
    ),
    needs.Need(
        "notebooks that the token may read",
        "Open OneNote once as that user. If $DESKCHECK_ONENOTE_SITE is set, check the site's id.",
        ONENOTE.probe(lambda graph: "value" in graph.ask("notebooks?$top=1")),
    ),
    needs.Need(
        "OneNote, signed in as that user",
        "Install OneNote where the agent works, and sign in with the account of the token.",
    ),
    needs.network(online=True, why="OneNote's edits are read from Microsoft's servers"),
)
