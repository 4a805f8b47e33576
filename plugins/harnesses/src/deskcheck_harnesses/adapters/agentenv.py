"""For agentenv: what an exported `verify.py` calls, inside the runner."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck import GraderError, Unavailable, Verdict
from deskcheck.limits import FILE_SIZE
from deskcheck_harnesses.draws import RETRY_SECONDS, explain, score_of
from deskcheck_harnesses.exports.frozen import Key
from deskcheck_harnesses.fetching import fetch_json
from deskcheck_harnesses.solutions import Tree

_RPC_PATH, _CARD_PATH = "/agentenv", "/.well-known/agent-env.json"
_PATH_KEY = "urn:agentenv:data-objects/v1"
_GET_DATA = {"jsonrpc": "2.0", "id": 1, "method": "data/get", "params": {}}
_READINGS, _PAUSE_SECONDS = 10, 1.0


class _Card(Struct):
    name: str = ""
    url: str = _RPC_PATH
    children_environments: list[_Card] | None = None


class _File(Struct):
    content: bytes | None = msgspec.field(name="bytes", default=None)


class _Part(Struct):
    file: _File | None = None
    metadata: dict[str, Any] | None = None


class _Result(Struct):
    parts: list[_Part]


class _Reply(Struct):
    result: _Result | None = None
    error: object = None


async def verify(
    key: str, app: str, mcp_url: str, env_url: str | None = None, run: Any = None
) -> list[dict[str, object]]:
    """Grade an env's files. A run that could not be graded earns 0, beside a row `error`.

    Args:
        key: The exported key.
        app: The env's name.
        mcp_url: Where its tools are served.
        env_url: Where its data is, from runners that say.
        run: The conversation, from runners that give it.
    """
    opened = Key.decode(key.encode())
    base = (env_url or mcp_url.rstrip("/").removesuffix("/mcp")).rstrip("/")
    try:
        files = await _obtained_files(base, app)
        verdict = await asyncio.to_thread(opened.grade_files, files, _final_message(run))
    except Exception as error:  # noqa: BLE001 - the runner would leave the run out
        verdict = opened.terms.ungraded(error)
    return rows(verdict)


def rows(verdict: Verdict) -> list[dict[str, object]]:
    """Put all the weight on one row, since no mean of criteria can gate, cap or veto."""
    score = score_of(verdict)
    whole = {"id": "deskcheck", "result": score == 1, "score": score, "weight": 1}
    mark = {"id": "error", "result": False, "weight": 0, "description": explain(verdict)}
    return [
        whole | {"description": explain(verdict)},
        *([mark] if verdict.score is None else []),
        *(
            {"id": each.id, "result": each.earned == 1, "weight": 0, "description": each.observed}
            for each in (*verdict.criteria, *verdict.vetoes)
        ),
    ]


async def _obtained_files(base: str, app: str) -> Tree:
    for pause in RETRY_SECONDS:
        with suppress(Unavailable):
            return await _settled_files(base, app)
        await asyncio.sleep(pause)
    return await _settled_files(base, app)


async def _settled_files(base: str, app: str) -> Tree:
    """Read until two readings agree, since apps save late. If none do, the last stands."""
    url = base + await asyncio.to_thread(_rpc_path, base, app)
    files = await asyncio.to_thread(_files, url)
    for _ in range(_READINGS - 1):
        await asyncio.sleep(_PAUSE_SECONDS)
        earlier, files = files, await asyncio.to_thread(_files, url)
        if files == earlier:
            break
    return files


def _rpc_path(base: str, app: str) -> str:
    """Find the env behind a gateway, or else take the address for the env itself."""
    children = fetch_json(base + _CARD_PATH, FILE_SIZE, _Card).children_environments or []
    paths = [child.url for child in children if child.name == app or len(children) == 1]
    if children and not (paths and paths[0].startswith("/")):
        raise GraderError(f"{base} serves no env called {app}: deploy it there")
    return paths[0] if paths else _RPC_PATH


def _files(url: str) -> Tree:
    reply = fetch_json(url, FILE_SIZE, _Reply, _GET_DATA)
    if reply.result is None:
        raise Unavailable(f"data/get failed ({reply.error})")
    files: Tree = {}
    for part in reply.result.parts:
        if part.file is None:
            continue
        place = (part.metadata or {}).get(_PATH_KEY)
        path = place.get("path") if isinstance(place, dict) else None
        if not isinstance(path, str) or {"", ".", ".."} & {*path.split("/")} or "\0" in path:
            raise GraderError(f"data/get gave a file the path {path!r}")
        if part.file.content is None:
            raise GraderError(f"data/get gave no bytes for {path}: send them")
        files[path] = part.file.content
    return files


def _final_message(run: Any) -> str | None:
    """Return the agent's last reply, or None if the runner cannot tell."""
    try:
        turns = () if run is None else run.turns
    except LookupError:
        return None
    if not turns:
        return None
    return "" if turns[-1].reply is None else str(turns[-1].reply.text)
