"""Microsoft's device-code sign-in. OneNote refuses a token that is not a user's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from deskcheck import Unavailable, UsageError
from deskcheck.writing import replacing

_AGAIN = "run `deskcheck onenote sign-in` again"
_TIMEOUT_SECONDS = 60


class SignIn(Struct, frozen=True, kw_only=True):
    """How to sign in.

    Attributes:
        client_id: The id of an app registration that allows public client flows.
        tenant: A tenant's id or domain, or `common`.
        scope: The permission to ask for.
        cache: Where the sign-in is kept, readable only by its owner.
    """

    client_id: str
    tenant: str
    scope: str
    cache: Path

    @property
    def is_kept(self) -> bool:
        """Whether there is an earlier sign-in to get a token from."""
        return bool(self.client_id) and self.cache.exists()


def sign_in(settings: SignIn, show: Callable[[str], None]) -> None:
    """Show a code, and wait until the user has entered it."""
    if not settings.client_id:
        raise UsageError(
            "$DESKCHECK_ONENOTE_CLIENT_ID is not set: register an app in Microsoft Entra, allow "
            "public client flows, and set it to the app's id"
        )
    with _application(settings) as app:
        flow = app.initiate_device_flow([settings.scope])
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


def renewed_token(settings: SignIn) -> str:
    """Return a token from the kept sign-in, or an empty string if there is none."""
    if not settings.is_kept:
        return ""
    with _application(settings) as app:
        account = next(iter(app.get_accounts()), None)
        result = account and app.acquire_token_silent_with_error([settings.scope], account)
        if not result or "access_token" not in result:
            raise _refused(result or {"error": "it has expired"}, _AGAIN)
        return str(result["access_token"])


def _refused(result: dict[str, Any], step: str) -> Unavailable:
    return Unavailable(f"Microsoft refused the sign-in ({result.get('error')}): {step}")


@contextmanager
def _application(settings: SignIn) -> Iterator[Any]:
    import msal  # type: ignore[import-untyped]

    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", settings.tenant):
        raise UsageError("$DESKCHECK_ONENOTE_TENANT is no tenant: set it to an id or a domain")
    cache = msal.SerializableTokenCache()
    try:
        if settings.cache.exists():
            cache.deserialize(settings.cache.read_text("utf-8"))
        yield msal.PublicClientApplication(
            settings.client_id,
            authority=f"https://login.microsoftonline.com/{settings.tenant}",
            token_cache=cache,
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, ValueError) as error:
        # The library's messages may quote a reply, and so a token.
        raise Unavailable(
            f"the sign-in could not be used ({type(error).__name__}): check the network and the "
            f"tenant, or delete {settings.cache} and {_AGAIN}",
            retry=True,
        ) from None
    if cache.has_state_changed:
        settings.cache.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(settings.cache, private=True) as file:
            file.write(cache.serialize().encode())
