"""An HTTP server on loopback that answers only the page which was given its secret address."""

from __future__ import annotations

import asyncio
import logging
import os
import re
import secrets
import socket
import threading
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from deskcheck import UsageError
from deskcheck_runs.viewing.site import Site

log = logging.getLogger("deskcheck.runs")

_LOOPBACK = "127.0.0.1"
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # at any port, for an SSH tunnel
_TOKEN_BYTES = 16
_CLOSING_SECONDS = 1
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def serving(site: Site, port: int) -> Iterator[str]:
    """Serve a site from a thread of its own, and yield its address. Port 0 is any that is free."""
    # The token is in the path. A cookie would also go to whatever listens on another port.
    token = secrets.token_hex(_TOKEN_BYTES)
    app = web.Application(middlewares=[_guard(token)])
    app.add_routes(site.routes("/{token}"))
    app.on_response_prepare.append(_add_headers)
    app.on_shutdown.append(lambda _: site.hang_up())
    runner = web.AppRunner(app, access_log=None, logger=log, shutdown_timeout=_CLOSING_SECONDS)
    with ExitStack() as stack:
        listener = stack.enter_context(_listening(port))
        loop = stack.enter_context(_running_loop())

        def perform(work: Coroutine[Any, Any, None]) -> None:
            asyncio.run_coroutine_threadsafe(work, loop).result()

        perform(runner.setup())
        stack.callback(lambda: perform(runner.cleanup()))
        perform(web.SockSite(runner, listener).start())
        yield f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/"


def _guard(token: str) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.match_info.get("token", "").encode(errors="replace")
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if not (
            secrets.compare_digest(given, token.encode())
            and _OWN_HOST.fullmatch(host)
            and origin in {None, f"http://{host}"}
        ):
            raise web.HTTPForbidden(text="Open the whole address that deskcheck printed.")
        return await handler(request)

    return guard


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UsageError(f"port {port} cannot be used ({cause}): choose another") from error


@contextmanager
def _running_loop() -> Iterator[asyncio.AbstractEventLoop]:
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="deskcheck viewer", daemon=True)
    thread.start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
