"""Folders and servers that the operator names."""

from __future__ import annotations

import re
from collections.abc import Mapping

from deskcheck import UsageError


def given_folder(parameters: Mapping[str, str], name: str) -> str:
    """Return the machine path that a parameter holds, which is empty if none was given."""
    path = parameters[name].replace("\\", "/").rstrip("/")
    if path and (not re.match(r"(~|[A-Za-z]:)?/", path) or ".." in path.split("/")):
        raise UsageError(f"--set {name}={path} is not a full path: start it with ~, / or a drive")
    return path


def given_server(parameters: Mapping[str, str]) -> str:
    """Return the URL that the parameter `server` holds."""
    url = parameters["server"].rstrip("/")
    if not re.fullmatch(r"https?://[\w.\[\]:-]+", url):
        raise UsageError(f"--set server={url} is not a server's URL: write it as http://HOST:PORT")
    return url
