"""An update server for Firefox, which offers one package.

Firefox installs only what Mozilla signed, so the operator supplies that package.
"""

from __future__ import annotations

import hashlib
import shutil
from html import escape
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from pathlib import Path

from deskcheck_installers.apps.readers.firefox import read_package
from deskcheck_installers.apps.servers.serving import LOOPBACK, Handler

_DOWNLOAD = "/complete.mar"
_HEAD_BYTES = 1 << 16


class UpdateServer(ThreadingHTTPServer):
    """Listens on loopback unless it is told otherwise. Port 0 takes any that is free.

    Attributes:
        package: A complete MAR file.
        version: The version that it updates to.
        build_id: That version's build id, by which Firefox knows that it has the update.
    """

    def __init__(self, package: Path, build_id: str, host: str = LOOPBACK, port: int = 0) -> None:
        with package.open("rb") as file:
            self.version = read_package(file.read(_HEAD_BYTES)).version
            file.seek(0)
            self.digest = hashlib.file_digest(file, "sha512").hexdigest()
            self.size = file.tell()
        self.package, self.build_id = package, build_id
        super().__init__((host, port), _Handler)


class _Handler(Handler):
    server: UpdateServer

    def do_GET(self) -> None:  # noqa: N802
        path = self.path.partition("?")[0]
        if path == "/update.xml":
            self.reply("text/xml", f"<updates>{self._offer()}</updates>".encode())
        elif path == _DOWNLOAD:
            self.begin_reply("application/octet-stream", self.server.size)
            with self.server.package.open("rb") as file:
                shutil.copyfileobj(file, self.wfile)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _offer(self) -> str:
        # The address by which Firefox found the server is the one that it can reach.
        server, url = self.server, f"http://{self.headers.get('Host', LOOPBACK)}{_DOWNLOAD}"
        return (
            f'<update type="minor" displayVersion="{server.version}" appVersion="{server.version}" '
            f'platformVersion="{server.version}" buildID="{escape(server.build_id)}">'
            f'<patch type="complete" URL="{escape(url)}" size="{server.size}" '
            f'hashFunction="sha512" hashValue="{server.digest}"/></update>'
        )
