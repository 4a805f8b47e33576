"""Signing in to Microsoft. OneNote refuses a token that is not a user's."""

from __future__ import annotations

import re
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from deskcheck import Unavailable, UsageError
from deskcheck.writing import replacing
from deskcheck_kit.web import Json
from deskcheck_onenote.access import ONENOTE, sign_in_file
from deskcheck_onenote.redirect import Redirect

_AGAIN = "run `deskcheck onenote sign-in` again"
_TIMEOUT_SECONDS = 60
_PATIENCE_SECONDS = 600
_REGISTER = "give the app the redirect URI http://localhost, under Mobile and desktop applications"


def sign_in(show: Callable[[str], None], *, device_code: bool = False) -> None:
    """Show where to sign in, and wait until the user has done so."""
    if not ONENOTE.setting("CLIENT_ID"):
        raise UsageError(
            "$DESKCHECK_ONENOTE_CLIENT_ID is not set: register an app in Microsoft Entra, "
            f"{_REGISTER}, and set it to the app's id"
        )
    with _application() as app:
        earlier = app.get_accounts()
        result = _by_device_code(app, show) if device_code else _by_browser(app, show)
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


def _by_browser(app: Any, show: Callable[[str], None]) -> Json:
    """In a container, msal's own interactive sign-in would listen on every interface."""
    with Redirect() as redirect:
        flow = app.initiate_auth_code_flow(
            _scopes(),
            redirect_uri=redirect.uri,
            state=redirect.state,
            prompt="select_account",
            response_mode="form_post",
        )
        show(f"Sign in with a browser on this computer. If none opens, visit:\n{flow['auth_uri']}")
        webbrowser.open(flow["auth_uri"])
        if (form := redirect.wait(_PATIENCE_SECONDS)) is None:
            raise Unavailable(f"no sign-in came back from the browser: {_REGISTER}, and {_AGAIN}")
    result: Json = app.acquire_token_by_auth_code_flow(flow, form)
    if "access_token" not in result:
        raise _refused(result, f"{_REGISTER}, consent to its permission, and {_AGAIN}")
    return result


def _by_device_code(app: Any, show: Callable[[str], None]) -> Json:
    result: Json = app.initiate_device_flow(_scopes())
    if "user_code" in result:
        show(result["message"])
        result = app.acquire_token_by_device_flow(result)
    if "access_token" not in result:
        raise _refused(
            result,
            "a device code needs an app that allows public client flows, and a tenant without "
            f"security defaults: {_AGAIN}, without --device-code",
        )
    return result


def _scopes() -> list[str]:
    return ["Notes.ReadWrite.All" if ONENOTE.setting("SITE") else "Notes.ReadWrite"]


def _refused(result: Json, step: str) -> Unavailable:
    codes = re.findall(r"AADSTS[0-9]+", result.get("error_description", ""))
    cause = ", ".join([str(result.get("error")), *codes])
    return Unavailable(f"Microsoft refused the sign-in ({cause}): {step}")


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
