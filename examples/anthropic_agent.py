"""An agent on Anthropic's computer toolset. It needs `pip install anthropic`, and an API key.

deskcheck run writer --machine desktop --agent "python examples/anthropic_agent.py [MODEL]"
"""

import base64
import sys

from anthropic import Anthropic
from anthropic.types import MessageParam, ToolResultBlockParam, ToolUseBlock

from deskcheck_desktop import Computer, connect

MODEL = "claude-sonnet-5-6"
SYSTEM = "You work a Linux desktop. Nobody can answer questions. End by saying what you did."
SKIPPED = "Not executed: an earlier computer action in this turn failed."


def carry_out(computer: Computer, calls: list[ToolUseBlock]) -> list[ToolResultBlockParam]:
    """Answer each call of a turn. After one has failed, the rest are not carried out."""
    results: list[ToolResultBlockParam] = []
    for call in calls:
        result = ToolResultBlockParam(
            type="tool_result", tool_use_id=call.id, toolset_name=call.toolset_name
        )
        if any(earlier.get("is_error") for earlier in results):
            result["content"], result["is_error"] = SKIPPED, True
        elif (seen := computer.step({**call.input, "action": call.name})).error is not None:
            result["content"], result["is_error"] = seen.error, True
        elif call.name in {"screenshot", "zoom"}:
            data = base64.b64encode(seen.screen).decode()
            result["content"] = [
                {
                    "type": "image",
                    "source": {"type": "base64", "media_type": "image/png", "data": data},
                }
            ]
        else:
            result["content"] = seen.text or "OK"
        results.append(result)
    return results


def work(instruction: str, model: str = MODEL) -> str:
    """Let the model act until it stops, and return its final message."""
    client, computer = Anthropic(), connect()
    messages: list[MessageParam] = [{"role": "user", "content": instruction}]
    while True:
        reply = client.messages.create(
            model=model,
            max_tokens=16_000,
            system=SYSTEM,
            tools=[{"type": "computer_toolset_20260801"}],
            messages=messages,
            cache_control={"type": "ephemeral"},
        )
        if not (calls := [block for block in reply.content if block.type == "tool_use"]):
            return "".join(block.text for block in reply.content if block.type == "text")
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": carry_out(computer, calls)})


if __name__ == "__main__":
    print(work(sys.stdin.read(), *sys.argv[1:]))
