"""What the page may ask for: its files, what there is to see, a screen, and the end of a game."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from aiohttp import WSMsgType, web

from deskcheck import Unavailable
from deskcheck_runs.viewing import rfb, vnc
from deskcheck_runs.viewing.requirements import NOVNC
from deskcheck_runs.viewing.scenes import Game, Left, Pasted, Scene

_PAGE = Path(__file__).with_name("page")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_CHUNK_BYTES = 1 << 16
_PARTING_SECONDS = 5


class Site:
    """Answers the requests that `server` lets through.

    Args:
        find: Returns the desktops to show. It may block.
        game: With one, they take input until the person is done. Without, they never do.
    """

    def __init__(self, find: Callable[[], Sequence[Scene]], game: Game | None = None) -> None:
        self._find, self._game = find, game
        self._is_playing = game is not None
        self._viewers: dict[web.WebSocketResponse, asyncio.Event] = {}
        self._typing = asyncio.Lock()
        self._files = {"": _PAGE / "index.html"} | {path.name: path for path in _PAGE.iterdir()}
        for folder in ("core", "vendor"):
            scripts = (NOVNC / folder).rglob("*.js")
            self._files |= {f"novnc/{path.relative_to(NOVNC)}": path for path in scripts}

    def routes(self, root: str) -> list[web.RouteDef]:
        """Return the handlers, below a path."""
        return [
            web.get(f"{root}/state", self._state),
            web.get(f"{root}/screens/{{name}}", self._screen),
            web.post(f"{root}/type", self._type),
            web.post(f"{root}/done", self._done),
            web.get(f"{root}/{{name:.*}}", self._file),
        ]

    async def hang_up(self) -> None:
        """Take no more input, and wait until the desktop has had all that came before."""
        self._is_playing = False
        viewers = dict(self._viewers)
        await asyncio.gather(*(page.close() for page in viewers))
        await asyncio.gather(*(ended.wait() for ended in viewers.values()))
        async with self._typing:
            pass

    async def _file(self, request: web.Request) -> web.Response:
        if (path := self._files.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        kind = _TYPES.get(path.suffix)
        return web.Response(body=path.read_bytes(), content_type=kind, charset="utf-8")

    async def _state(self, _: web.Request) -> web.Response:
        briefs = {scene.name: scene.brief for scene in await asyncio.to_thread(self._find)}
        mode, heading, result = "watching", None, None
        if self._game is not None:
            mode = "playing" if self._is_playing else "done"
            heading, result = self._game.heading, self._game.result
            if result is not None:
                self._game.shown.set()
        state = {"mode": mode, "desktops": briefs, "heading": heading, "result": result}
        return web.Response(body=msgspec.json.encode(state), content_type="application/json")

    async def _type(self, request: web.Request) -> web.Response:
        text, game = await _text(request), self._playing()
        async with self._typing:
            began, action = time.monotonic(), {"action": "type", "text": text}
            try:
                error = (await asyncio.to_thread(game.computer.step, action)).error
            except Unavailable as ended:
                error = str(ended)
            if not error:
                game.events.append((began, Pasted(text)))
        return web.Response(status=400 if error else 204, text=error)

    async def _done(self, request: web.Request) -> web.Response:
        message, game = await _text(request), self._playing()
        await self.hang_up()
        game.message.set_result(message)
        return web.Response(status=204)

    async def _screen(self, request: web.Request) -> web.WebSocketResponse:
        scenes = {scene.name: scene for scene in await asyncio.to_thread(self._find)}
        if (scene := scenes.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        page = web.WebSocketResponse(compress=False, timeout=_PARTING_SECONDS)
        await page.prepare(request)
        ended = self._viewers[page] = asyncio.Event()
        game = self._game if self._is_playing else None
        try:
            with suppress(FileNotFoundError):  # the desktop has just ended
                async with vnc.connected(scene.screen, takes_input=game is not None) as streams:
                    await _relay(page, *streams, game)
        finally:
            del self._viewers[page]
            ended.set()
        return page

    def _playing(self) -> Game:
        if self._game is None or not self._is_playing:
            raise web.HTTPConflict(text="there is no game in progress")
        return self._game


async def _text(request: web.Request) -> str:
    return (await request.read()).decode(errors="replace")


async def _relay(
    page: web.WebSocketResponse,
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
    game: Game | None,
) -> None:
    """Pass bytes both ways, and tell the game of the input among them.

    Once the page has gone, let the server finish what it was sent.
    """

    async def show() -> None:
        with suppress(ConnectionError):
            while chunk := await reader.read(_CHUNK_BYTES):
                with suppress(ConnectionError):
                    await page.send_bytes(chunk)
        await page.close()

    showing, parser = asyncio.create_task(show()), rfb.Parser()
    with suppress(ConnectionError):
        with suppress(ValueError):  # input that cannot be read is not passed on
            async for message in page:
                if message.type is WSMsgType.BINARY:
                    if game is not None:
                        game.note(*parser.feed(message.data))
                    writer.write(message.data)
                    await writer.drain()
        writer.write(parser.parting())
        writer.write_eof()
    if game is not None:
        game.note(Left())
    with suppress(TimeoutError):
        await asyncio.wait_for(showing, _PARTING_SECONDS)
