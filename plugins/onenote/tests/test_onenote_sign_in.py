"""The real msal, with objects in place of its HTTP client and of the browser."""

import base64
import hashlib
import json
import sys
import time
import webbrowser
from functools import partial
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import httpx
import msal
import pytest
from click.testing import CliRunner

from deskcheck import Unavailable, UsageError
from deskcheck_onenote.access import ONENOTE, sign_in_file
from deskcheck_onenote.commands import onenote
from deskcheck_onenote.redirect import Redirect

AUTHORITY = "https://login.microsoftonline.com/common"
CLIENT = "00000000-1111-2222-3333-444444444444"


def packed(**claims):
    return base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")


def post_back(uri, **form):
    address = f"http://127.0.0.1:{urlsplit(uri).port}"
    return httpx.post(address, data=form, trust_env=False, verify=False).status_code


class Identity:
    """Answers as a new tenant of Microsoft's identity platform does."""

    def __init__(self):
        self.lifetime = 3600
        self.user = "ann"
        self.refusal = None
        self.scopes = set()
        self.security_defaults = True
        self.outcome = {"code": "granted"}
        self.asked = {}

    def browse(self, url):
        self.asked = asked = dict(parse_qsl(urlsplit(url).query))
        self.scopes = set(asked["scope"].split())
        assert urlsplit(asked["redirect_uri"]).hostname == "localhost"
        assert asked["response_mode"] == "form_post"
        post_back(asked["redirect_uri"], state=asked["state"], **self.outcome)

    def get(self, url, **_):
        names = {
            "authorization": "authorize",
            "token": "token",
            "device_authorization": "devicecode",
        }
        endpoints = {
            f"{name}_endpoint": f"{AUTHORITY}/oauth2/v2.0/{end}" for name, end in names.items()
        }
        return self.reply({**endpoints, "issuer": f"{AUTHORITY}/v2.0", "metadata": []})

    def post(self, url, data, **_):
        if url.endswith("devicecode"):
            self.scopes = set(data["scope"].split())
            return self.reply(
                {
                    "user_code": "K7",
                    "device_code": "d",
                    "expires_in": 60,
                    "interval": 0,
                    "message": "Enter K7.",
                }
            )
        if self.refusal:
            return self.reply({"error": self.refusal}, 400)
        if "device_code" in data["grant_type"] and self.security_defaults:
            blocked = {"error": "invalid_grant", "error_description": "AADSTS530035: Blocked."}
            return self.reply(blocked, 400)
        if data["grant_type"] == "authorization_code":
            proof = base64.urlsafe_b64encode(
                hashlib.sha256(data["code_verifier"].encode()).digest()
            )
            assert proof.decode().rstrip("=") == self.asked["code_challenge"]
            assert data["code"] == "granted"
        now = int(time.time())
        claims = packed(
            aud=CLIENT,
            iss=f"{AUTHORITY}/v2.0",
            sub=self.user,
            nonce=self.asked.get("nonce"),
            iat=now,
            exp=now + 60,
            preferred_username=self.user,
        )
        way = "renewed" if data["grant_type"] == "refresh_token" else "first"
        return self.reply(
            {
                "access_token": f"{way}-{self.user}",
                "refresh_token": "kept-secret",
                "token_type": "Bearer",
                "scope": " ".join(self.scopes),
                "expires_in": self.lifetime,
                "id_token": f"{packed(alg='none')}.{claims}.",
                "client_info": packed(uid=self.user, utid="tenant"),
            }
        )

    def reply(self, body, status=200):
        return SimpleNamespace(
            status_code=status, text=json.dumps(body), headers={}, raise_for_status=lambda: None
        )


@pytest.fixture
def identity(monkeypatch):
    identity = Identity()
    offline = partial(msal.PublicClientApplication, http_client=identity)
    monkeypatch.setattr(msal, "PublicClientApplication", offline)
    monkeypatch.setattr(webbrowser, "open", identity.browse)
    monkeypatch.setenv("DESKCHECK_ONENOTE_CLIENT_ID", CLIENT)
    return identity


def sign_in(*options):
    return CliRunner().invoke(onenote, ["sign-in", *options], catch_exceptions=False).output


def test_a_sign_in_shows_the_address_and_no_token_and_is_kept_private(identity):
    output = sign_in()
    assert f"\n{AUTHORITY}/oauth2/v2.0/authorize?" in output
    assert "first-ann" not in output
    assert "Notes.ReadWrite" in identity.scopes
    assert ONENOTE.credentials()[1] == "first-ann"
    assert sys.platform == "win32" or sign_in_file().stat().st_mode & 0o077 == 0


def test_a_device_code_works_only_without_security_defaults(identity):
    with pytest.raises(Unavailable, match=r"AADSTS530035.*without --device-code"):
        sign_in("--device-code")
    identity.security_defaults = False
    assert sign_in("--device-code").startswith("Enter K7.\n")
    assert ONENOTE.credentials()[1] == "first-ann"


def test_a_refusal_in_the_browser_is_named_and_nothing_is_kept(identity):
    identity.outcome = {"error": "access_denied", "error_description": "AADSTS65004: Declined."}
    with pytest.raises(Unavailable, match=r"access_denied, AADSTS65004.*consent"):
        sign_in()
    assert not sign_in_file().exists()


def test_a_browser_that_never_comes_back_points_to_the_redirect_uri(identity, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda _: False)
    monkeypatch.setattr("deskcheck_onenote.sign_in._PATIENCE_SECONDS", 0)
    with pytest.raises(Unavailable, match="redirect URI http://localhost"):
        sign_in()


def test_the_redirect_is_on_loopback_and_takes_only_its_own_sign_in():
    with Redirect() as redirect:
        assert redirect.socket.getsockname()[0] == "127.0.0.1"
        assert post_back(redirect.uri, state="an earlier one", code="stale") == 400
        assert redirect.wait(0) is None
        assert post_back(redirect.uri, state=redirect.state, code="fresh") == 200
        assert redirect.wait(10)["code"] == "fresh"


def test_an_old_token_is_renewed_and_a_revoked_one_says_what_to_do(identity):
    identity.lifetime = 1
    sign_in()
    assert ONENOTE.credentials()[1] == "renewed-ann"
    identity.refusal = "invalid_grant"
    with pytest.raises(Unavailable, match=r"invalid_grant.*sign-in` again"):
        ONENOTE.credentials()


def test_the_last_user_to_sign_in_is_the_one(identity):
    sign_in()
    identity.user = "bo"
    sign_in()
    assert ONENOTE.credentials()[1] == "first-bo"


def test_a_stand_in_is_never_given_the_signed_in_token(identity, monkeypatch):
    sign_in()
    monkeypatch.setenv("DESKCHECK_ONENOTE_URL", "http://127.0.0.1:9")
    with pytest.raises(Unavailable, match="TOKEN is not set"):
        ONENOTE.credentials()


def test_a_damaged_sign_in_says_what_to_do(identity):
    sign_in()
    sign_in_file().write_text("{")
    with pytest.raises(Unavailable, match=r"delete .*sign-in\.json"):
        ONENOTE.credentials()


@pytest.mark.parametrize(("name", "value"), [("CLIENT_ID", ""), ("TENANT", "../elsewhere")])
def test_bad_settings_are_named(identity, monkeypatch, name, value):
    monkeypatch.setenv(ONENOTE.variable(name), value)
    with pytest.raises(UsageError, match=name):
        sign_in()
