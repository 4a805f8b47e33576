"""A LibreOffice extension with a licence and a working grammar checker of one rule."""

from __future__ import annotations

from string import Template

from deskcheck_installers.apps.software.packing import zipped

_FILES = {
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
    return zipped({path: Template(text).substitute(fields) for path, text in _FILES.items()})
