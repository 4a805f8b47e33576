"""`deskcheck mcp`, with the SDK's own client on its standard input and output."""

import asyncio
import base64
import io
import sys
from contextlib import ExitStack

import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from deskcheck_runs import Rollout
from deskcheck_writer.tasks.move_delivery import task
from desktop import require
from keystrokes import retyping_the_date

pytestmark = pytest.mark.live


def client_of(episode):
    arguments = ["-m", "deskcheck", "mcp", "--episode", str(episode)]
    return Client(StdioServerParameters(command=sys.executable, args=arguments))


def error_of(result):
    assert result.is_error
    (said,) = result.content
    return said.text


@pytest.fixture(autouse=True)
def _programs():
    require("bwrap", "Xvfb", "openbox", "lowriter")


def test_a_client_solves_writer_after_bad_actions(tmp_path):
    async def work(instruction):
        async with client_of(tmp_path / "episode") as client:
            (tool,) = (await client.list_tools()).tools
            assert "1024x768" in tool.description

            unknown = error_of(await client.call_tool("computer", {"action": "fly"}))
            offered = tool.input_schema["properties"]["action"]["enum"]
            assert sorted(unknown.partition("use one of ")[2].split(", ")) == sorted(offered)
            bad_key = await client.call_tool("computer", {"action": "key", "text": "ctrl+nope"})
            assert "there is no key 'nope'" in error_of(bad_key)
            assert "use computer" in error_of(await client.call_tool("shell", {}))

            position = await client.call_tool("computer", {"action": "cursor_position"})
            assert position.content[0].text.startswith("X=")

            actions = retyping_the_date(instruction)
            for action in actions:
                jsonschema.validate(action, tool.input_schema)
            at_once = [client.call_tool("computer", action) for action in actions]
            for result in await asyncio.gather(*at_once):
                (image,) = result.content
                assert (result.is_error, image.mime_type) == (False, "image/png")
                assert Image.open(io.BytesIO(base64.b64decode(image.data))).size == (1024, 768)

    episode = tmp_path / "episode"
    with Rollout(task.id, machine="desktop", episode=episode, screen=(1024, 768)) as rollout:
        asyncio.run(work(rollout.instruction))
        assert rollout.reward().status == "passed"


def test_the_server_answers_during_an_action_and_after_the_desktop_has_gone(tmp_path):
    episode = tmp_path / "episode"

    async def work(end_the_desktop):
        async with client_of(episode) as client:
            action = {"action": "wait", "duration": 100}
            waiting = asyncio.create_task(client.call_tool("computer", action))
            await asyncio.sleep(0.2)
            assert "use computer" in error_of(await client.call_tool("shell", {}))
            assert not waiting.done()

            await asyncio.to_thread(end_the_desktop)
            assert "ended" in error_of(await waiting)
            look = await client.call_tool("computer", {"action": "screenshot"})
            assert "the desktop has ended" in error_of(look)

    with ExitStack() as held:
        held.enter_context(Rollout(task.id, machine="desktop", episode=episode))
        asyncio.run(work(held.close))
