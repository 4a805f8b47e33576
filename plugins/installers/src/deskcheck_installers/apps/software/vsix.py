"""A small VS Code extension, which teaches the editor one file type."""

from __future__ import annotations

import json

from deskcheck_installers.apps.software.packing import zipped

_MANIFEST = """\
<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="{name}" Version="{version}" Publisher="{publisher}"/>
    <DisplayName>{displayName}</DisplayName>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json"/>
  </Assets>
</PackageManifest>
"""
_CONTENT_TYPES = """\
<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"""


def write_vsix(name: str, version: str) -> bytes:
    """Return the packed extension `example.<name>`."""
    package = {
        "name": name,
        "displayName": name.title(),
        "publisher": "example",
        "version": version,
        "engines": {"vscode": "^1.60.0"},
        "contributes": {"languages": [{"id": f"{name}rc", "extensions": [f".{name}rc"]}]},
    }
    return zipped(
        {
            "[Content_Types].xml": _CONTENT_TYPES,
            "extension.vsixmanifest": _MANIFEST.format_map(package),
            "extension/package.json": json.dumps(package, indent=2),
        }
    )
