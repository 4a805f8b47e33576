"""The command that starts a stand-in server."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click
import msgspec

from deskcheck_kit.web.pacing import Clock

if TYPE_CHECKING:
    from deskcheck_kit.web.server import StandIn


def stand_in_command(load: Callable[[], type[StandIn[Any]]]) -> click.Command:
    """Make the `stand-in` subcommand of the server that `load` imports."""

    @click.command("stand-in")
    @click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: a free one.")
    @click.option("--throttle", is_flag=True, help="Enforce the real service's rate limits.")
    @click.option("--json", "as_json", is_flag=True, help="Print the variables as one JSON line.")
    def command(port: int, throttle: bool, as_json: bool) -> None:
        """Serve a stand-in on 127.0.0.1, and print the variables that lead to it.

        It keeps everything in memory, until Ctrl-C stops it. POST /app/accounts gives the
        variables of a further account, which shares nothing with the others.
        """
        stand_in = load()(Clock(), throttled=throttle)
        with stand_in.serving(port), suppress(KeyboardInterrupt):
            settings = stand_in.open_account()
            exports = "\n".join(f"export {name}={value}" for name, value in settings.items())
            click.echo(msgspec.json.encode(settings).decode() if as_json else exports)
            click.echo(f"Standing in for {stand_in.service.name}. Ctrl-C stops it.", err=True)
            while True:
                time.sleep(3600)

    return command
