"""Drawing a workbook's charts with LibreOffice, for a person to look at. No verdict uses it."""

from __future__ import annotations

import io
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from PIL import Image, ImageOps

from deskcheck import UsageError
from deskcheck.reading import Archive

_PLACES: Final = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.com",
)
_PATIENCE_SECONDS: Final = 180
_MOST_CHARTS: Final = 24
_ACROSS: Final = 3
_GAP: Final = 16


def draw_charts(data: bytes, suffix: str) -> bytes:
    """Return a PNG of a workbook's charts, side by side.

    Converting a workbook straight to PNG draws its first page, which often misses the chart.
    So Calc saves it as .ods, which keeps a metafile of each chart, and Draw converts those.
    """
    if (office := next(filter(None, map(shutil.which, _PLACES)), None)) is None:
        raise UsageError("drawing a chart needs LibreOffice: install its Calc and Draw")
    with TemporaryDirectory(prefix="deskcheck-", ignore_cleanup_errors=True) as scratch:
        source = Path(scratch, f"book{suffix}")
        source.write_bytes(data)
        [saved] = _convert(office, [source], "ods", needs="Calc")
        archive = Archive(saved.read_bytes())
        names = [name for name in archive if name.startswith("ObjectReplacements/")]
        names.sort(key=lambda name: (len(name), name))
        if not names:
            raise UsageError(
                "LibreOffice finds no chart that it can draw, and it draws no waterfall, treemap "
                "or box and whisker: leave out --picture to see the model"
            )
        metafiles = [Path(scratch, f"{index}.svm") for index in range(len(names[:_MOST_CHARTS]))]
        for name, path in zip(names, metafiles, strict=False):
            path.write_bytes(archive.read(name))
        pictures = _convert(office, metafiles, "png", needs="Draw")
        return _side_by_side([_trimmed(path) for path in pictures])


def _convert(office: str, files: list[Path], kind: str, *, needs: str) -> list[Path]:
    scratch = files[0].parent
    # With a profile of its own, it does not hand the job to a LibreOffice that is already open.
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", kind, "--outdir", scratch / kind]
    try:
        subprocess.run(
            [*map(str, command), *files],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_PATIENCE_SECONDS,
            check=False,  # it exits with 0 even when it has converted nothing
        )
    except subprocess.TimeoutExpired as error:
        raise UsageError(f"LibreOffice took over {_PATIENCE_SECONDS} s: try again") from error
    results = [scratch / kind / f"{file.stem}.{kind}" for file in files]
    if not all(result.is_file() for result in results):
        raise UsageError(f"LibreOffice wrote no {kind}: check that its {needs} is installed")
    return results


def _trimmed(path: Path) -> Image.Image:
    """Cut away the white page that Draw puts a chart on."""
    with Image.open(path) as page:
        picture = page.convert("RGB")
    return picture.crop(ImageOps.invert(picture).getbbox())


def _side_by_side(pictures: list[Image.Image]) -> bytes:
    width = max(picture.width for picture in pictures) + _GAP
    height = max(picture.height for picture in pictures) + _GAP
    across, down = min(len(pictures), _ACROSS), -(-len(pictures) // _ACROSS)
    sheet = Image.new("RGB", (across * width + _GAP, down * height + _GAP), "white")
    for index, picture in enumerate(pictures):
        row, column = divmod(index, _ACROSS)
        sheet.paste(picture, (_GAP + column * width, _GAP + row * height))
    png = io.BytesIO()
    sheet.save(png, "PNG")
    return png.getvalue()
