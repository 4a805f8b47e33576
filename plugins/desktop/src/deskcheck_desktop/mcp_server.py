"""A desktop as an MCP server on standard input and output, with the one tool `computer`."""

from __future__ import annotations

import asyncio
import base64
import io

from anyio import to_thread
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from PIL import Image

import deskcheck
from deskcheck import Unavailable
from deskcheck_desktop.client import Computer
from deskcheck_desktop.wire import Observation

_TOOL = "computer"
_PURPOSE = (
    "Work a Linux desktop with its mouse and keyboard. Each call takes one action, and returns a "
    "screenshot once the screen has settled. Give only the fields that the action needs."
)
_CLICK = "at `coordinate`, or else where the pointer is"
_ACTIONS = {
    "screenshot": "only look",
    "zoom": "look at `region`, enlarged; coordinates stay those of the whole screen",
    "left_click": _CLICK,
    "right_click": _CLICK,
    "middle_click": _CLICK,
    "double_click": _CLICK,
    "triple_click": _CLICK,
    "left_click_drag": "from `start_coordinate` to `coordinate`",
    "left_mouse_down": "press the left button, and keep it down",
    "left_mouse_up": "release it",
    "mouse_move": "to `coordinate`",
    "cursor_position": "say where the pointer is",
    "scroll": f"by `scroll_amount` in `scroll_direction`, {_CLICK}",
    "type": "type `text`, which may be any Unicode",
    "key": "press the keys in `text`, `repeat` times",
    "hold_key": "hold the keys in `text` for `duration`",
    "wait": "for `duration`",
}


def _pixels(count: int, description: str) -> dict[str, object]:
    size = {"minItems": count, "maxItems": count}
    return {"type": "array", "items": {"type": "integer"}, **size, "description": description}


_FIELDS = {
    "action": {"type": "string", "enum": list(_ACTIONS)},
    "coordinate": _pixels(2, "[x, y]"),
    "start_coordinate": _pixels(2, "[x, y] where a drag begins; by default, at the pointer"),
    "region": _pixels(4, "[left, top, right, bottom]"),
    "text": {
        "type": "string",
        "description": "What to type; or keys as xdotool names them, such as Return, Page_Down "
        "or ctrl+s, with spaces between those pressed in turn. "
        "For a click, a drag or a scroll, the keys to hold meanwhile, such as shift.",
    },
    "repeat": {"type": "integer", "minimum": 1, "maximum": 100, "description": "By default, 1"},
    "scroll_direction": {"type": "string", "enum": ["up", "down", "left", "right"]},
    "scroll_amount": {"type": "integer", "minimum": 0, "description": "Notches of the wheel"},
    "duration": {"type": "number", "minimum": 0, "maximum": 300, "description": "Seconds"},
}


def serve(computer: Computer) -> None:
    """Answer an MCP client until it closes standard input."""
    asyncio.run(_serve(computer))


async def _serve(computer: Computer) -> None:
    turn = asyncio.Lock()  # calls that a client sends at once are carried out in their order

    async def step(action: dict[str, object] | list[dict[str, object]]) -> Observation:
        async with turn:
            return await to_thread.run_sync(computer.step, action, abandon_on_cancel=True)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool])

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name != _TOOL:
            return _failure(f"there is no tool {params.name[:40]!r}: use {_TOOL}")
        try:
            return _result(await step(params.arguments or {}))
        except Unavailable as error:
            return _failure(str(error))

    try:
        tool = _tool(Image.open(io.BytesIO((await step([])).screen)).size)
    except Unavailable:  # each call will say so, where the model can read it
        tool = _tool(None)
    server = Server(
        "deskcheck", version=deskcheck.__version__, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


def _tool(size: tuple[int, int] | None) -> types.Tool:
    lines = [_PURPOSE, *(f"- {name}: {meaning}" for name, meaning in _ACTIONS.items())]
    if size is not None:
        lines.insert(1, "The screen is {}x{} pixels, and [0, 0] is its top left.".format(*size))
    schema = {"type": "object", "properties": _FIELDS, "required": ["action"]}
    return types.Tool(name=_TOOL, description="\n".join(lines), input_schema=schema)


def _result(seen: Observation) -> types.CallToolResult:
    if seen.error is not None:
        return _failure(seen.error)  # with no image: some models' APIs take none in an error
    screen = types.ImageContent(data=base64.b64encode(seen.screen).decode(), mime_type="image/png")
    remarks = [types.TextContent(text=each) for each in seen.remarks]
    return types.CallToolResult(content=[*remarks, screen])


def _failure(cause: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=cause)], is_error=True)
