"""An agent on OpenAI's computer tool. It needs `pip install openai`, and an API key.

deskcheck run writer --machine desktop --agent "python examples/openai_agent.py [MODEL]"
"""

import base64
import sys
from typing import Any

from openai import OpenAI, omit
from openai.types.responses import ResponseComputerToolCall

from deskcheck_desktop import Computer, connect

MODEL = "gpt-5.5"
SYSTEM = "You work a Linux desktop. Nobody can answer questions. End by saying what you did."


def carry_out(computer: Computer, calls: list[ResponseComputerToolCall]) -> list[Any]:
    """Answer each call with the screen after its actions. Errors follow, as messages."""
    outputs, errors = [], []
    for call in calls:
        seen = computer.step([action.to_dict() for action in call.actions or []])
        url = f"data:image/png;base64,{base64.b64encode(seen.screen).decode()}"
        output: dict[str, object] = {
            "type": "computer_call_output",
            "call_id": call.call_id,
            "output": {"type": "computer_screenshot", "image_url": url, "detail": "original"},
        }
        # The desktop is disposable and has no network. On a real computer, ask a person first.
        if checks := call.pending_safety_checks:
            output["acknowledged_safety_checks"] = [check.to_dict() for check in checks]
        outputs.append(output)
        if seen.error is not None:  # a call's output has room only for a screenshot
            errors.append({"role": "user", "content": f"The computer stopped at: {seen.error}"})
    return [*outputs, *errors]


def work(instruction: str, model: str = MODEL) -> str:
    """Let the model act until it stops, and return its final message."""
    client, computer = OpenAI(), connect()
    news: list[Any] = [{"role": "user", "content": instruction}]
    previous = None
    while True:
        reply = client.responses.create(
            model=model,
            instructions=SYSTEM,
            tools=[{"type": "computer"}],
            input=news,
            previous_response_id=previous or omit,
        )
        if not (calls := [item for item in reply.output if item.type == "computer_call"]):
            return reply.output_text
        news, previous = carry_out(computer, calls), reply.id


if __name__ == "__main__":
    print(work(sys.stdin.read(), *sys.argv[1:]))
