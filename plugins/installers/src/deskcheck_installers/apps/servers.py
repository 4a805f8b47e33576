"""Firefox's update server, and the commands that start it and TestPro's."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import partial
from html import escape
from http import HTTPStatus
from pathlib import Path

import click

from deskcheck import BadEvidence, UsageError
from deskcheck_installers.apps.evidence import firefox, testpro
from deskcheck_installers.apps.readers.firefox import read_package
from deskcheck_installers.apps.software.serving import LOOPBACK, Handler, Server
from deskcheck_installers.apps.software.testpro_server import ActivationServer

_DOWNLOAD = "/complete.mar"


class UpdateServer(Server):
    """Offers Firefox a MAR file that Mozilla signed. It is up to date once it has `build_id`."""

    def __init__(self, package: Path, build_id: str, host: str = LOOPBACK, port: int = 0) -> None:
        self.package, self.build_id = package.read_bytes(), build_id
        self.version = read_package(self.package).version
        super().__init__(host, port, _Updates)

    def offer(self, host: str) -> str:
        """Describe the update, for a Firefox that found the server as `host`."""
        return (
            f'<update type="minor" displayVersion="{self.version}" appVersion="{self.version}" '
            f'platformVersion="{self.version}" buildID="{escape(self.build_id)}">'
            f'<patch type="complete" URL="http://{escape(host)}{_DOWNLOAD}" '
            f'size="{len(self.package)}" hashFunction="sha512" '
            f'hashValue="{hashlib.sha512(self.package).hexdigest()}"/></update>'
        )


class _Updates(Handler):
    server: UpdateServer

    def do_GET(self) -> None:  # noqa: N802 - as http.server names it
        path = self.path.partition("?")[0]
        if path == "/update.xml":
            offer = self.server.offer(self.headers.get("Host", LOOPBACK))
            self.reply("text/xml", f"<updates>{offer}</updates>".encode())
        elif path == _DOWNLOAD:
            self.reply("application/octet-stream", self.server.package)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)


_PORT = click.IntRange(0, 65535)
_host = click.option("--host", default=LOOPBACK, show_default=True, help="Where to listen.")


@click.command("testpro-server")
@_host
@click.option("--port", type=_PORT, default=testpro.PORT, show_default=True)
def activation(host: str, port: int) -> None:
    """Run TestPro's activation server. Keep it running until the episode is collected."""
    _serve(ActivationServer, host, port)


@click.command("firefox-update-server")
@click.argument("package", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--build-id", required=True, help="The BuildID in the new application.ini.")
@_host
@click.option("--port", type=_PORT, default=firefox.PORT, show_default=True)
def updates(package: Path, build_id: str, host: str, port: int) -> None:
    """Offer Firefox the update in PACKAGE, a complete .mar file from Mozilla."""
    try:
        _serve(partial(UpdateServer, package, build_id), host, port)
    except BadEvidence as error:
        raise UsageError(f"cannot offer {package}: {error}: give a .complete.mar file") from error


def _serve(listen: Callable[[str, int], Server], host: str, port: int) -> None:
    """Print the URL, and serve until the process is stopped."""
    try:
        server = listen(host, port)
    except OSError as error:
        cause = f"cannot listen at {host}:{port} ({error}): check --host and --port"
        raise UsageError(cause) from error
    with server:
        click.echo(server.url)
        server.serve_forever()
