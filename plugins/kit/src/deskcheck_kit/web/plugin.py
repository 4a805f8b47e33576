"""What a family offers for its service. Each loads the `module:name` given only when it is used."""

from __future__ import annotations

import time
from contextlib import suppress
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import msgspec

from deskcheck import View
from deskcheck.reading import parse_json

if TYPE_CHECKING:
    import click


def tape_view(service: str, reader: str) -> View:
    """Make the view of a service's recorded replies, which a `Reader` turns into a model."""
    return View(
        name=service.lower(),
        accepts=lambda file: file.head.startswith(f'{{"replies_from":"{service}"'.encode()),
        read=lambda file: resolve_name(reader).replay(file.data),
        raw=lambda file: parse_json(file.data),
    )


def stand_in_command(server: str) -> click.Command:
    """Make the subcommand that starts a stand-in server."""
    import click

    from deskcheck_kit.web.pacing import Clock

    @click.command("stand-in")
    @click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: a free one.")
    @click.option("--throttle", is_flag=True, help="Enforce the real service's rate limits.")
    @click.option("--json", "as_json", is_flag=True, help="Print the variables as one JSON line.")
    def command(port: int, throttle: bool, as_json: bool) -> None:
        """Serve a stand-in on 127.0.0.1, and print the variables that lead to it.

        It keeps everything in memory, until Ctrl-C stops it. POST /app/accounts gives the
        variables of a further account, which shares nothing with the others.
        """
        stand_in = resolve_name(server)(Clock(), throttled=throttle)
        with stand_in.serving(port), suppress(KeyboardInterrupt):
            settings = stand_in.open_account()
            exports = "\n".join(f"export {name}={value}" for name, value in settings.items())
            click.echo(msgspec.json.encode(settings).decode() if as_json else exports)
            click.echo(f"Standing in for {stand_in.service.name}. Ctrl-C stops it.", err=True)
            while True:
                time.sleep(3600)

    return command
