"""Runs real evals on private desktops, with a mock model, and prints what their samples did."""

import json
import sys
from pathlib import Path
from tempfile import gettempdir

from inspect_ai import eval
from inspect_ai.model import ContentImage, ModelOutput, ModelUsage, get_model
from inspect_ai.tool._tools._computer import is_computer_tool_info

from deskcheck_harnesses.adapters.inspect_ai import oracle
from deskcheck_writer.tasks.move_delivery import task
from keystrokes import retyping_the_date


def solving(instruction):
    *selecting, typing, saving = retyping_the_date(instruction)
    yield {"action": "navigate", "text": "about:blank"}
    yield {"action": "back_click"}
    yield {"action": "back_click", "coordinate": [600, 400]}
    yield {"action": "type", "text": "x", "coordinate": [600, 400], "press_enter": True}
    yield {"actions": [{"action": "key", "text": "ctrl+z", "repeat": 5}, *selecting]}
    yield typing | {"press_enter": False}
    yield saving


def idling(instruction):
    yield from ()


def dithering(instruction):
    yield from [{"action": "screenshot"}] * 20


def crashing(instruction):
    yield {"action": "screenshot"}
    raise RuntimeError("the model is down")


def model_that(plays):
    def reply(messages, tools, *_):
        assert [is_computer_tool_info(tool) for tool in tools] == [True, False]
        parts = [part for each in messages if each.role == "tool" for part in each.content]
        assert sum(isinstance(part, ContentImage) for part in parts) <= 1
        calls = plays(next(each.text for each in messages if each.role == "user"))
        for _ in range(1 + sum(each.role == "assistant" for each in messages)):
            arguments = next(calls, None)
        call = ("computer", arguments) if arguments else ("submit", {"answer": "Done."})
        output = ModelOutput.for_tool_call("mockllm/model", *call)
        output.usage = ModelUsage()  # or the mock would download a tokenizer
        return output

    return get_model("mockllm/model", custom_outputs=reply)


def run(plays, task_args=None, **options):
    (log,) = eval(
        "deskcheck_harnesses/desktop_tasks",
        task_args={"tasks": task.id, "machine": "desktop"} | (task_args or {}),
        model=model_that(plays),
        display="none",
        ctl_server=False,
        **options,
    )
    assert list(Path(gettempdir()).glob("deskcheck-desktop-*")) == []
    return [
        {
            "error": sample.error and sample.error.message,
            "scores": [score.value for score in (sample.scores or {}).values()],
            "verdicts": [score.metadata for score in (sample.scores or {}).values()],
            "answers": [
                each.error.message if each.error else each.text
                for each in sample.messages
                if each.role == "tool"
            ],
        }
        for sample in log.samples
    ]


if __name__ == "__main__":
    results = {
        "solving": run(solving, {"seeds": 2, "episodes": "kept"}),
        "idling": run(idling),
        "oracle": run(idling, solver=oracle()),
        "dithering": run(dithering, {"max_steps": 2}),
        "crashing": run(crashing),
    }
    json.dump(results, sys.stdout)
