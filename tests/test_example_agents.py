"""The two example agents, each with its real SDK, against a stand-in for its API on loopback."""

import base64
import io
import json
import os
import shlex
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import get_args

import pytest
from PIL import Image

from deskcheck import MachineSpec
from deskcheck_runs import Agent, Settings, run
from deskcheck_writer.tasks.move_delivery import task
from desktop import require
from keystrokes import retyping_the_date

pytestmark = pytest.mark.live

EXAMPLES = Path(__file__).parent.parent / "examples"
KEY, MESSAGE = "made-up-key", "I moved the delivery."


@contextmanager
def stand_in(conversation):
    """Serve a generator that is sent each request and yields each reply. Yield the address."""
    faults = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                status, reply = 200, conversation.send((self.path, self.headers, body))
            except Exception as fault:  # noqa: BLE001 - it is raised again in the test
                faults.append(fault)
                status, reply = 400, {}
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    next(conversation)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
    if faults:
        raise faults[0]


def size_of(png):
    return Image.open(io.BytesIO(base64.b64decode(png)), formats=["PNG"]).size


def anthropics_api():
    from anthropic.types import Model

    path, headers, body = yield
    assert (path, headers["Authorization"]) == ("/v1/messages", f"Bearer {KEY}")
    assert body["model"] in get_args(get_args(Model)[0])
    history = body["messages"]

    def reply(content, stop_reason):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": stop_reason,
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }

    def turn(*actions):
        calls = [
            {
                "type": "tool_use",
                "id": f"toolu_{len(history)}_{number}",
                "toolset_name": "computer",
                "name": action["action"],
                "input": {field: value for field, value in action.items() if field != "action"},
            }
            for number, action in enumerate(actions)
        ]
        _, _, sent = yield reply(calls, "tool_use")
        assert sent["tools"] == [{"type": "computer_toolset_20260801"}]
        *earlier, answer = sent["messages"]
        assert earlier == [*history, {"role": "assistant", "content": calls}]
        assert answer["role"] == "user"
        pairs = [(r["type"], r["tool_use_id"], r["toolset_name"]) for r in answer["content"]]
        assert pairs == [("tool_result", call["id"], "computer") for call in calls]
        history[:] = sent["messages"]
        return answer["content"]

    bad = {"action": "key", "text": "ctrl+nope"}
    look, refused, skipped = yield from turn(
        {"action": "screenshot"}, bad, {"action": "type", "text": "never typed"}
    )
    (image,) = look["content"]
    assert (image["type"], image["source"]["media_type"]) == ("image", "image/png")
    assert size_of(image["source"]["data"]) == (1280, 800)
    assert (refused["is_error"], skipped["is_error"]) == (True, True)
    assert "there is no key 'nope'" in refused["content"]
    assert skipped["content"].startswith("Not executed")

    results = yield from turn(*retyping_the_date(history[0]["content"]))
    assert not any(result.get("is_error") for result in results)
    yield reply([{"type": "text", "text": MESSAGE}], "end_turn")


def openais_api():
    from openai.types import ChatModel

    path, headers, body = yield
    assert (path, headers["Authorization"]) == ("/v1/responses", f"Bearer {KEY}")
    assert body["model"] in get_args(ChatModel)
    assert "previous_response_id" not in body

    def reply(name, item):
        return {"id": name, "object": "response", "model": body["model"], "output": [item]}

    def turn(name, actions, checks=()):
        call = {"type": "computer_call", "id": f"cu_{name}", "call_id": f"call_{name}"}
        call |= {"status": "completed", "actions": actions, "pending_safety_checks": checks}
        _, _, sent = yield reply(name, call)
        assert (sent["tools"], sent["previous_response_id"]) == ([{"type": "computer"}], name)
        output, *messages = sent["input"]
        assert (output["type"], output["call_id"]) == ("computer_call_output", call["call_id"])
        assert output.get("acknowledged_safety_checks", ()) == checks
        assert output["output"]["type"] == "computer_screenshot"
        png = output["output"]["image_url"].removeprefix("data:image/png;base64,")
        assert size_of(png) == (1280, 800)
        return messages

    bad = [{"type": "screenshot"}, {"type": "keypress", "keys": ["CTRL", "NOPE"]}]
    (message,) = yield from turn("first", bad, [{"id": "check_1", "code": "irrelevant_domain"}])
    assert message["role"] == "user"
    assert "action 2 of 2: there is no key 'NOPE'" in message["content"]

    solution = [{"type": "click", "x": 600, "y": 400, "button": "left", "keys": None}]
    for action in retyping_the_date(body["input"][0]["content"]):
        if action["action"] == "type":
            solution.append({"type": "type", "text": action["text"]})
        else:
            chords = action["text"].upper().split() * action.get("repeat", 1)
            solution += [{"type": "keypress", "keys": chord.split("+")} for chord in chords]
    assert (yield from turn("second", solution)) == []
    text = {"type": "output_text", "text": MESSAGE, "annotations": []}
    yield reply("last", {"type": "message", "id": "msg_1", "role": "assistant", "content": [text]})


@pytest.mark.parametrize(
    ("sdk", "api", "prefix"), [("anthropic", anthropics_api, ""), ("openai", openais_api, "/v1")]
)
def test_an_example_agent_solves_writer(sdk, api, prefix, tmp_path, monkeypatch):
    require("bwrap", "Xvfb", "openbox", "lowriter")
    agent = Agent(shlex.join([sys.executable, str(EXAMPLES / f"{sdk}_agent.py")]))
    settings = Settings(repeats=1, machines=[MachineSpec("desktop")], time_limit=120)
    for name in [name for name in os.environ if name.startswith(f"{sdk.upper()}_")]:
        monkeypatch.delenv(name)
    with stand_in(api()) as address:
        monkeypatch.setenv(f"{sdk.upper()}_BASE_URL", address + prefix)
        monkeypatch.setenv(f"{sdk.upper()}_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        (verdict,) = run([task.id], [agent], tmp_path / "out", settings)
    assert (verdict.status, verdict.route) == ("passed", "clean")
    evidence = [path for path in Path(verdict.episode).rglob("*") if path.is_file()]
    assert any(path.read_bytes().strip() == MESSAGE.encode() for path in evidence)
