"""`deskcheck ocr`."""

from __future__ import annotations

from pathlib import Path

import click
import msgspec

from deskcheck import BadEvidence, UsageError, ViewedFile


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def ocr(file: Path) -> None:
    """Print the lines of text in a screenshot, as JSON."""
    from deskcheck_screens.ocr import read_lines

    try:
        click.echo(msgspec.json.encode(read_lines(ViewedFile(file).data)))
    except BadEvidence as error:
        raise UsageError(f"cannot read {file}: {error}") from error
