"""Microsoft's device-code sign-in. OneNote refuses a token that is not a user's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from deskcheck import Unavailable, UsageError
from deskcheck.writing import replacing
from deskcheck_onenote.access import ONENOTE, sign_in_file

_AGAIN = "run `deskcheck onenote sign-in` again"
_TIMEOUT_SECONDS = 60


def sign_in(show: Callable[[str], None]) -> None:
    """Show a code, and wait until the user has entered it."""
    if not ONENOTE.setting("CLIENT_ID"):
        raise UsageError(
            "$DESKCHECK_ONENOTE_CLIENT_ID is not set: register an app in Microsoft Entra, allow "
            "public client flows, and set it to the app's id"
        )
    with _application() as app:
        flow = app.initiate_device_flow(_scopes())
        if "user_code" not in flow:
            raise _refused(flow, "check the app's id, and that it allows public client flows")
        show(flow["message"])
        earlier = app.get_accounts()
        if "access_token" not in (result := app.acquire_token_by_device_flow(flow)):
            raise _refused(result, _AGAIN)
        user = result.get("id_token_claims", {}).get("preferred_username")
        for account in earlier:
            if account["username"] != user:
                app.remove_account(account)


def renewed_token() -> str:
    """Return a token from the kept sign-in."""
    with _application() as app:
        account = next(iter(app.get_accounts()), None)
        result = account and app.acquire_token_silent_with_error(_scopes(), account)
        if not result or "access_token" not in result:
            raise _refused(result or {"error": "it has expired"}, _AGAIN)
        return str(result["access_token"])


def _scopes() -> list[str]:
    return ["Notes.ReadWrite.All" if ONENOTE.setting("SITE") else "Notes.ReadWrite"]


def _refused(result: dict[str, Any], step: str) -> Unavailable:
    return Unavailable(f"Microsoft refused the sign-in ({result.get('error')}): {step}")


@contextmanager
def _application() -> Iterator[Any]:
    import msal  # type: ignore[import-untyped]

    path, tenant = sign_in_file(), ONENOTE.setting("TENANT") or "common"
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", tenant):
        raise UsageError("$DESKCHECK_ONENOTE_TENANT is no tenant: set it to an id or a domain")
    cache = msal.SerializableTokenCache()
    try:
        if path.exists():
            cache.deserialize(path.read_text("utf-8"))
        yield msal.PublicClientApplication(
            ONENOTE.setting("CLIENT_ID"),
            authority=f"https://login.microsoftonline.com/{tenant}",
            token_cache=cache,
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, ValueError) as error:
        # The library's messages may quote a reply, and so a token.
        raise Unavailable(
            f"the sign-in could not be used ({type(error).__name__}): check the network and the "
            f"tenant, or delete {path} and {_AGAIN}",
            retry=True,
        ) from None
    if cache.has_state_changed:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path, private=True) as file:
            file.write(cache.serialize().encode())
