"""A notebook, and what is on its pages."""

from __future__ import annotations

from msgspec import Struct

from deskcheck.text import plain, quoted

TO_DO = "to-do"
DONE = "to-do:completed"
IMPORTANT = "important"


class Line(Struct, frozen=True, omit_defaults=True):
    """A paragraph, a heading or a list item, or one line of it. A ticked tag ends `:completed`."""

    text: str
    tags: tuple[str, ...] = ()
    in_table: bool = False


class Image(Struct, frozen=True, omit_defaults=True):
    """A picture, by the id of its original, if OneNote keeps one."""

    resource: str | None
    description: str = ""
    tags: tuple[str, ...] = ()


class Content(Struct, frozen=True, omit_defaults=True):
    """What is on a page, from top to bottom. A table is its rows, and a row its cells' texts.

    Text that cannot be read is left out of the lines and tables, and is `unseen`, line by line.
    """

    title: str
    lines: tuple[Line, ...]
    tables: tuple[tuple[tuple[str, ...], ...], ...]
    images: tuple[Image, ...]
    unseen: tuple[str, ...] = ()


class Page(Struct, frozen=True):
    """A page.

    Attributes:
        id: Its id, which changes when it moves to another section.
        section: Its section's name.
        level: 0, or how far it is indented.
        parent: The title of the nearest page above it that is indented less.
    """

    id: str
    title: str
    section: str
    level: int
    parent: str | None
    content: Content

    @property
    def lines(self) -> tuple[Line, ...]:
        """The lines on it."""
        return self.content.lines

    @property
    def texts(self) -> list[str]:
        """What its lines say, without typography."""
        return [*filter(None, (plain(line.text) for line in self.lines))]

    @property
    def place(self) -> str:
        """Where it is, for a verdict."""
        return f"OneNote page {quoted(self.title)} in {quoted(self.section)}"


class Section(Struct, frozen=True):
    """A section, with the section groups around it from the outermost, and its pages in order."""

    id: str
    name: str
    groups: tuple[str, ...]
    pages: tuple[Page, ...]


class Notebook(Struct, frozen=True):
    """A notebook, apart from its recycle bin. Each section group is given with those around it."""

    name: str
    groups: tuple[tuple[str, ...], ...]
    sections: tuple[Section, ...]

    @property
    def pages(self) -> list[Page]:
        """The pages of all its sections."""
        return [page for section in self.sections for page in section.pages]
