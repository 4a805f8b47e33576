"""Pictures of documents, which LibreOffice draws in a sandbox since an agent wrote them."""

from __future__ import annotations

import io
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from deskcheck import DeskcheckError, limits
from deskcheck.reading import parsing
from deskcheck.writing import write_whole
from deskcheck_desktop import sandbox

_PAGES = "pdf"
_WHOLE_SHEETS = 'pdf:calc_pdf_Export:{"SinglePageSheets":{"type":"boolean","value":"true"}}'
_FILTERS = {
    **dict.fromkeys((".odt", ".docx", ".doc", ".odp", ".pptx", ".ppt", ".odg"), _PAGES),
    **dict.fromkeys((".ods", ".xlsx", ".xlsm", ".xls"), _WHOLE_SHEETS),
}
_OFFICE = Path("/usr/bin/soffice")
_OFFICE_READS = ("/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice")
_CAPPED = 'ulimit -d 4194304; ulimit -f 524288; exec "$@"'  # 4 GiB of memory, files of 256 MiB
_START_SECONDS, _FILE_SECONDS = 60, 3
_MOST_DOCUMENTS, _MOST_PAGES = 200, 6
_MOST_POINTS, _PIXELS_PER_POINT, _MARGIN = 1600, 96 / 72, 12


class Document(NamedTuple):
    """An episode's copy of a file, which is named by its hash, and the file's own suffix."""

    copy: Path
    suffix: str

    @classmethod
    def of(cls, copy: str | None, path: str) -> Document | None:
        """Return it, if there is a copy and it is of a kind that can be drawn."""
        suffix = PurePosixPath(path).suffix.lower()
        return cls(Path(copy), suffix) if copy and suffix in _FILTERS else None


class Drawings:
    """A folder of pictures of documents' first pages. What is there is not drawn again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tried: set[str] = set()

    def draw(self, documents: Iterable[Document]) -> None:
        """Draw some documents, together since LibreOffice is slow to start."""
        new = {
            each.copy.name: each
            for each in documents
            if each.copy.name not in self._tried and not self.pages(each)
        }
        wanted = list(islice(new.values(), _MOST_DOCUMENTS - len(self._tried)))
        if wanted and self._can_draw:
            self._tried |= {each.copy.name for each in wanted}
            with TemporaryDirectory(prefix="deskcheck-") as scratch:
                for pdf in _as_pdfs(wanted, Path(scratch)):
                    with suppress(DeskcheckError):
                        for number, png in enumerate(limits.capped(_pictures, pdf)):
                            write_whole(self._folder / f"{pdf.stem}-{number}.png", png)

    def pages(self, document: Document) -> list[Path]:
        """Return the pictures that there are of a document."""
        names = (self._folder / f"{document.copy.name}-{n}.png" for n in range(_MOST_PAGES))
        return [path for path in names if path.exists()]

    def excuse(self, document: Document) -> str:
        """Say why there are none."""
        if not self._can_draw:
            return "Drawing it needs Linux, with LibreOffice and bubblewrap."
        if document.copy.name in self._tried:
            return "LibreOffice could not draw it."
        return f"A report draws {_MOST_DOCUMENTS} documents at a time. `deskcheck view` draws this."

    @cached_property
    def _can_draw(self) -> bool:
        from deskcheck_desktop.requirements import is_unblocked

        return _OFFICE.exists() and bool(shutil.which("bwrap")) and is_unblocked()


def _as_pdfs(documents: Sequence[Document], scratch: Path) -> list[Path]:
    """Convert documents. One that stops LibreOffice is left out, and the rest are tried again."""
    (scratch / "passwd").write_text(sandbox.accounts("/out")["/etc/passwd"])
    (scratch / "out").mkdir()
    pdfs = {each: scratch / f"out/{each.copy.name}.pdf" for each in documents}
    for kind in (_PAGES, _WHOLE_SHEETS):
        left = [each for each in documents if _FILTERS[each.suffix] == kind]
        while left:
            _convert(left, kind, scratch)
            left = [each for each in left if not pdfs[each].exists()][1:]
    return [pdf for pdf in pdfs.values() if pdf.is_file() and not pdf.is_symlink()]


def _convert(documents: Sequence[Document], kind: str, scratch: Path) -> None:
    inputs = {f"/in/{each.copy.name}{each.suffix}": each.copy.resolve() for each in documents}
    command = [
        *("bwrap", *sandbox.ISOLATION, "--new-session", *sandbox.KERNEL, "--tmpfs", "/tmp"),
        *chain(*sandbox.lend([*sandbox.SYSTEM, *_OFFICE_READS])),
        *chain(*(("--ro-bind", str(copy), place) for place, copy in inputs.items())),
        *("--ro-bind", str(scratch / "passwd"), "/etc/passwd"),
        *("--bind", str(scratch / "out"), "/out", "--clearenv", "--setenv", "HOME", "/out"),
        *("--setenv", "PATH", "/usr/bin:/bin", "--setenv", "LANG", "C.UTF-8"),
        *("sh", "-c", _CAPPED, "sh", str(_OFFICE), "--headless", "--norestore"),
        *("--convert-to", kind, "--outdir", "/out", *inputs),
    ]
    patience = _START_SECONDS + _FILE_SECONDS * len(documents)
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(command, input=b"", capture_output=True, timeout=patience, check=False)


def _pictures(pdf: Path) -> list[bytes]:
    """Return the top left of each of the first pages as a PNG, without its empty margins."""
    import pypdfium2  # type: ignore[import-untyped]
    from PIL import ImageOps

    pngs: list[bytes] = []
    with parsing("PDF"):
        for page in islice(pypdfium2.PdfDocument(pdf.read_bytes()), _MOST_PAGES):
            right, bottom = (max(side - _MOST_POINTS, 0) for side in page.get_size())
            image = page.render(_PIXELS_PER_POINT, crop=(0, bottom, right, 0)).to_pil()
            if (used := ImageOps.invert(image.convert("L")).getbbox()) or not pngs:
                ImageOps.expand(image.crop(used), _MARGIN, "white").save(png := io.BytesIO(), "PNG")
                pngs.append(png.getvalue())
    return pngs
