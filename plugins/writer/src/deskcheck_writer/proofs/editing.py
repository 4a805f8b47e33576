"""Editing a saved .odt in the shapes that Writer 7.4 gives each kind of edit."""

from __future__ import annotations

from xml.sax.saxutils import escape

from deskcheck_writer.fixture import repacked

_TEXT_STYLES = {
    "typed": 'officeooo:rsid="0001957f"',
    "raised": 'style:text-position="super 58%"',
    "bold": 'fo:font-weight="bold"',
    "white": 'fo:color="#ffffff"',
    "struck": 'style:text-line-through-style="solid"',
    "hidden": 'text:display="none"',
}
_TEXT_STYLE = """<style:style style:name="{}" style:family="text">
  <style:text-properties {}/></style:style>"""
_AUTOMATIC_STYLES = f"""<office:automatic-styles
  xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
  xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"
  xmlns:officeooo="http://openoffice.org/2009/office">
<style:style style:name="P1" style:family="paragraph" style:parent-style-name="Subtitle">
  <style:text-properties officeooo:rsid="0001957f"/></style:style>
{"".join(_TEXT_STYLE.format(*each) for each in _TEXT_STYLES.items())}
</office:automatic-styles>"""

_CHANGE_INFO = """<office:change-info xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:creator>Unknown Author</dc:creator><dc:date>2025-01-01T10:00:00</dc:date>
</office:change-info>"""


def span(text: str, style: str = "typed") -> str:
    """Return text in a character style. Whatever is typed into a line gets one."""
    return f'<text:span text:style-name="{style}">{escape(text)}</text:span>'


def paragraph(style: str, markup: str) -> str:
    """Return a paragraph. The style `P1` is a Subtitle that has been retyped."""
    return f'<text:p text:style-name="{style.replace(" ", "_20_")}">{markup}</text:p>'


def tracked(old: str, new: str) -> dict[str, str]:
    """Return the replacements that retype some text with changes being recorded."""
    return {
        old: '<text:change text:change-id="out"/><text:change-start text:change-id="in"/>'
        f'{span(new)}<text:change-end text:change-id="in"/>',
        "<office:text>": "<office:text><text:tracked-changes>"
        f'<text:changed-region text:id="out"><text:deletion>{_CHANGE_INFO}'
        f"{paragraph('Subtitle', old)}</text:deletion></text:changed-region>"
        f'<text:changed-region text:id="in"><text:insertion>{_CHANGE_INFO}</text:insertion>'
        "</text:changed-region></text:tracked-changes>",
    }


def edited(package: bytes, replacements: dict[str, str]) -> bytes:
    """Return a fixture with some of its markup replaced, in the order given."""

    def edit(content: str) -> str:
        for old, new in (replacements | {"<office:automatic-styles/>": _AUTOMATIC_STYLES}).items():
            if old not in content:
                raise ValueError(f"the document has no {old!r} to replace")
            content = content.replace(old, new, 1)
        return content

    return repacked(package, edit)
