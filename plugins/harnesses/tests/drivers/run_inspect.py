"""Runs real evals on the local sandbox, and prints each one's score and metric."""

import json
import sys

from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import generate, solver
from inspect_ai.util import sandbox


def scripted(*outputs):
    for output in outputs:
        output.usage = ModelUsage()  # or the mock would download a tokenizer
    return get_model("mockllm/model", custom_outputs=outputs)


def calling(tool, **arguments):
    return ModelOutput.for_tool_call("mockllm/model", tool, arguments)


@solver
def lose_the_sandbox():
    async def solve(state, generate):
        await sandbox().exec(["sh", "-c", 'rm -r "$PWD"'])
        return state

    return solve


def run(model, agent=None):
    (log,) = eval(
        "deskcheck_harnesses/desktop_tasks",
        task_args={"tasks": "writer/move-delivery"},
        model=model,
        solver=agent,
        sandbox="local",
        display="none",
    )
    assert log.status == "success", log.error
    (sample,) = log.samples
    assert str(sample.metadata["deskcheck"]["seed"]) not in str(sample.messages)
    (score,) = sample.scores.values()
    return [score.value, log.results.scores[0].scored_samples]


if __name__ == "__main__":
    from deskcheck_harnesses.adapters.inspect_ai import oracle

    results = {
        "solution": run(scripted(), oracle()),
        "idle": run(scripted(ModelOutput.from_content("mockllm/model", "Done.")), generate()),
        "gives up": run(scripted(calling("submit", answer="I cannot."))),
        "lost": run(scripted(), lose_the_sandbox()),
    }
    json.dump(results, sys.stdout)
