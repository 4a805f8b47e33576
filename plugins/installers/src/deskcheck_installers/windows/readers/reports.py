"""What a running Windows is asked, and its answers: packages, features and processes."""

from __future__ import annotations

import re
from typing import TypeVar

import msgspec
from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import decode_text, parse_json, parsing
from deskcheck_installers.windows.readers.installed import Feature, Package, newest_packages

T = TypeVar("T")


def _query(source: str, columns: str, enumeration: str) -> tuple[str, ...]:
    """Return what prints objects as JSON in UTF-8, with an enumeration as text, or else fails."""
    as_text = f"@{{n='{enumeration}'; e={{[string]$_.{enumeration}}}}}"
    script = (
        "$ErrorActionPreference = 'Stop'; [Console]::OutputEncoding = [Text.Encoding]::UTF8; "
        f"ConvertTo-Json -Compress -InputObject @({source} | Select {columns}, {as_text})"
    )
    return ("powershell", "-NoProfile", "-NonInteractive", "-Command", script)


LIST_FEATURES = _query("Get-WindowsOptionalFeature -Online", "FeatureName", "State")
LIST_PROCESSES = ("tasklist", "/FO", "CSV", "/NH")


def list_packages(home: str) -> tuple[str, ...]:
    """Return what lists the packages of a home folder's owner, whoever runs it."""
    literal = re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", home)  # curly quotes end a string too
    profile = f"Get-CimInstance Win32_UserProfile | Where LocalPath -eq '{literal}'"
    source = f"Get-AppxPackage -User ({profile}).SID"
    return _query(source, "PackageFullName, IsFramework", "SignatureKind")


class _Package(Struct, rename="pascal"):
    package_full_name: str
    is_framework: bool = False
    signature_kind: str | int = ""


def read_packages(data: bytes) -> list[Package]:
    """Read the output of Get-AppxPackage as JSON."""
    return newest_packages(
        (row.package_full_name, row.is_framework or row.signature_kind in {"System", 4})
        for row in _objects(data, _Package)
    )


class _Feature(Struct, rename="pascal"):
    feature_name: str
    state: str | int


def read_features(data: bytes) -> list[Feature]:
    """Read the output of Get-WindowsOptionalFeature as JSON, with its states as text."""
    rows = _objects(data, _Feature)
    if any(isinstance(row.state, int) for row in rows):
        raise Malformed("states are numbers, which DISM and WMI use differently: select [string]")
    return [Feature(row.feature_name, str(row.state)) for row in rows]


def _objects(data: bytes, kind: type[T]) -> list[T]:
    """Read the output of ConvertTo-Json, which gives a single object with no list around it."""
    found = parse_json(data)
    with parsing("PowerShell's JSON"):
        return [msgspec.convert(each, kind) for each in (found if type(found) is list else [found])]


class Process(Struct, frozen=True):
    """A process, by the name of its program's file."""

    name: str
    pid: int


def read_processes(data: bytes) -> list[Process]:
    """Read the first two columns, which no language changes."""
    if not (rows := re.findall(r'(?m)^"([^"\n]+)","(\d{1,10})"', decode_text(data))):
        raise Malformed("it lists no process, so it is not the output of `tasklist /FO CSV`")
    return [Process(name, int(pid)) for name, pid in rows]
