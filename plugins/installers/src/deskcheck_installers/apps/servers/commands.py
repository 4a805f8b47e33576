"""The commands that start the servers."""

from __future__ import annotations

from collections.abc import Callable
from http.server import ThreadingHTTPServer
from pathlib import Path

import click

from deskcheck import BadEvidence, UsageError
from deskcheck_installers.apps.servers import ACTIVATION_PORT, UPDATE_PORT
from deskcheck_installers.apps.servers.serving import LOOPBACK, address_of

_PORT = click.IntRange(0, 65535)
_host = click.option("--host", default=LOOPBACK, show_default=True, help="Where to listen.")


@click.command("testpro-server")
@_host
@click.option("--port", type=_PORT, default=ACTIVATION_PORT, show_default=True)
def activation(host: str, port: int) -> None:
    """Run TestPro's activation server. Keep it running until the episode is collected."""
    from deskcheck_installers.apps.servers.activation import ActivationServer

    _serve(lambda: ActivationServer(host, port), f"{host}:{port}")


@click.command("firefox-update-server")
@click.argument("package", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--build-id", required=True, help="The BuildID in the new application.ini.")
@_host
@click.option("--port", type=_PORT, default=UPDATE_PORT, show_default=True)
def updates(package: Path, build_id: str, host: str, port: int) -> None:
    """Offer Firefox the update in PACKAGE, a complete .mar file from Mozilla."""
    from deskcheck_installers.apps.servers.updates import UpdateServer

    try:
        _serve(lambda: UpdateServer(package, build_id, host, port), f"{host}:{port}")
    except BadEvidence as error:
        raise UsageError(f"cannot offer {package}: {error}: give a .complete.mar file") from error


def _serve(make: Callable[[], ThreadingHTTPServer], address: str) -> None:
    try:
        server = make()
    except OSError as error:
        raise UsageError(
            f"cannot listen at {address} ({error}): check --host and --port"
        ) from error
    with server:
        click.echo(address_of(server))
        server.serve_forever()
