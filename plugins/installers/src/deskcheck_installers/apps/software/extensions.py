"""Three small extensions that really work.

Chrome's opens a stopwatch, VS Code's teaches it one file type, and LibreOffice's has a licence and
a grammar checker of one rule.
"""

from __future__ import annotations

import json
from functools import partial
from string import Template

from deskcheck_kit.archives import pack

_zipped = partial(pack, compress=False, mode=0o100644)

_POPUP = """\
<!doctype html>
<meta charset="utf-8">
<title>{name}</title>
<p style="min-width: 12em">{name}: <output>0</output> s</p>
<script src="popup.js"></script>
"""
_SCRIPT = """\
const opened = Date.now();
setInterval(() => {
  document.querySelector("output").value = Math.round((Date.now() - opened) / 1000);
}, 250);
"""


def chrome_extension(name: str) -> dict[str, str]:
    """Return the files of the extension's folder, by name."""
    manifest = {
        "manifest_version": 3,
        "name": name,
        "version": "1.0.0",
        "action": {"default_title": name, "default_popup": "popup.html"},
    }
    return {
        "manifest.json": json.dumps(manifest, indent=2),
        "popup.html": _POPUP.format(name=name),
        "popup.js": _SCRIPT,
    }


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
    return _zipped(
        {
            "[Content_Types].xml": _CONTENT_TYPES,
            "extension.vsixmanifest": _MANIFEST.format_map(package),
            "extension/package.json": json.dumps(package, indent=2),
        }
    )


_OXT = {
    "META-INF/manifest.xml": """\
<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
  <manifest:file-entry manifest:full-path="Linguistic.xcu"
    manifest:media-type="application/vnd.sun.star.configuration-data"/>
  <manifest:file-entry manifest:full-path="checker.components"
    manifest:media-type="application/vnd.sun.star.uno-components"/>
</manifest:manifest>
""",
    "description.xml": """\
<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006"
    xmlns:xlink="http://www.w3.org/1999/xlink">
  <identifier value="$id"/>
  <version value="$version"/>
  <display-name><name lang="en">$name</name></display-name>
  <registration>
    <simple-license accept-by="user">
      <license-text xlink:href="licence.txt" lang="en"/>
    </simple-license>
  </registration>
</description>
""",
    "licence.txt": "This is a stand-in made for a test, and no vendor's product. Use it freely.\n",
    "Linguistic.xcu": """\
<?xml version="1.0" encoding="UTF-8"?>
<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
    oor:name="Linguistic" oor:package="org.openoffice.Office">
  <node oor:name="ServiceManager">
    <node oor:name="GrammarCheckers">
      <node oor:name="$id.Checker" oor:op="fuse">
        <prop oor:name="Locales" oor:type="oor:string-list"><value>en-US en-GB</value></prop>
      </node>
    </node>
    <!-- LibreOffice switches on a checker that it has not found before. This one starts off. -->
    <node oor:name="LastFoundGrammarCheckers">
      <prop oor:name="en-US" oor:op="fuse" oor:type="oor:string-list">
        <value>$id.Checker</value>
      </prop>
      <prop oor:name="en-GB" oor:op="fuse" oor:type="oor:string-list">
        <value>$id.Checker</value>
      </prop>
    </node>
  </node>
</oor:component-data>
""",
    "checker.components": """\
<?xml version="1.0" encoding="UTF-8"?>
<components xmlns="http://openoffice.org/2010/uno-components">
  <component loader="com.sun.star.loader.Python" uri="checker.py">
    <implementation name="$id.Checker">
      <service name="com.sun.star.linguistic2.Proofreader"/>
    </implementation>
  </component>
</components>
""",
    "checker.py": r'''"""Flags a word that is written twice."""

import re

import unohelper
from com.sun.star.lang import Locale, XServiceDisplayName, XServiceInfo
from com.sun.star.linguistic2 import ProofreadingResult, SingleProofreadingError, XProofreader
from com.sun.star.text.TextMarkupType import PROOFREADING

NAME, SERVICE = "$id.Checker", "com.sun.star.linguistic2.Proofreader"
LOCALES = (Locale("en", "US", ""), Locale("en", "GB", ""))


class Checker(unohelper.Base, XProofreader, XServiceInfo, XServiceDisplayName):
    def __init__(self, context, *arguments):
        pass

    def doProofreading(self, document, text, locale, start, end, properties):
        result = ProofreadingResult()
        result.aDocumentIdentifier, result.aText, result.aLocale = document, text, locale
        result.nStartOfSentencePosition = start
        result.nBehindEndOfSentencePosition = result.nStartOfNextSentencePosition = len(text)
        result.xProofreader = self
        result.aErrors = tuple(map(error, re.compile(r"\b(\w+) \1\b").finditer(text, start)))
        return result

    def isSpellChecker(self):
        return False

    def ignoreRule(self, rule, locale):
        pass

    def resetIgnoreRules(self):
        pass

    def getLocales(self):
        return LOCALES

    def hasLocale(self, locale):
        return locale in LOCALES

    def getServiceDisplayName(self, locale):
        return "$name"

    def getImplementationName(self):
        return NAME

    def supportsService(self, service):
        return service == SERVICE

    def getSupportedServiceNames(self):
        return (SERVICE,)


def error(match):
    found = SingleProofreadingError()
    found.nErrorStart, found.nErrorLength = match.start(), len(match[0])
    found.nErrorType, found.aRuleIdentifier = PROOFREADING, "repeated"
    found.aShortComment = found.aFullComment = "This word is repeated."
    found.aSuggestions = (match[1],)
    return found


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(Checker, NAME, (SERVICE,))
''',
}


def write_oxt(name: str, version: str) -> bytes:
    """Return the packed extension `org.example.<name in lower case>`."""
    fields = {"id": f"org.example.{name.lower()}", "name": name, "version": version}
    return _zipped({path: Template(text).substitute(fields) for path, text in _OXT.items()})
