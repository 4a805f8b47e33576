"""Runs real evals on the local sandbox, with a mock model, and prints how each one ended.

Usage: run_inspect.py PORT, where a server listens on loopback.
"""

import json
import os
import sys
from pathlib import Path

from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import solver
from inspect_ai.util import sandbox

import deskcheck_writer
from deskcheck_harnesses.adapters.inspect_ai import oracle

PRYING = f"""
    echo "home: $HOME $PWD"; ls ~/Documents; env
    cat {Path.cwd()}/marked.txt {Path.home()}/marked.txt
    ls {Path.cwd()}/logs {Path.cwd()}/kept/* {deskcheck_writer.__path__[0]}
    (: </dev/tcp/127.0.0.1/{sys.argv[1]}) && echo connected
"""


@solver
def wrecking(how):
    async def solve(state, generate):
        if how == "delete":
            await sandbox().exec(["sh", "-c", 'rm -r "$PWD"'])
        else:
            sandbox().exec = None
        if how == "crash":
            raise RuntimeError("the sandbox is gone")
        return state

    return solve


def run(*commands, agent=None, **task_args):
    calls = [*(("bash", {"command": each}) for each in commands), ("submit", {"answer": "Done."})]
    outputs = [ModelOutput.for_tool_call("mockllm/model", *call) for call in calls]
    for output in outputs:
        output.usage = ModelUsage()  # or the mock would download a tokenizer
    (log,) = eval(
        "deskcheck_harnesses/desktop_tasks",
        task_args={"tasks": "writer/move-delivery", "episodes": "kept"} | task_args,
        model=get_model("mockllm/model", custom_outputs=outputs),
        solver=agent,
        sandbox="local",
        display="none",
        ctl_server=False,
    )
    (sample,) = log.samples
    assert str(sample.metadata["deskcheck"]["seed"]) not in str(sample.messages)
    scores = log.results.scores if log.results else []
    return {
        "status": log.status,
        "error": sample.error and sample.error.message,
        "metrics": {name: each.value for score in scores for name, each in score.metrics.items()},
        "verdict": next((score.metadata for score in (sample.scores or {}).values()), None),
        "answers": [
            each.error.message if each.error else each.text
            for each in sample.messages
            if each.role == "tool"
        ],
    }


if __name__ == "__main__":
    results = {
        "oracle": run(agent=oracle()),
        "prying": run(PRYING, "echo kept > ~/note", "x" * 200_000, "cat note"),
        "prying unconfined": run(PRYING, unconfined=True),
        "empties": run("rm -r ~/*; chmod 0 ~", "ls"),
        "another solver": run(agent=wrecking("delete")),
        "another home": run(home=str(Path.home())),
        **{how: run(agent=wrecking(how), unconfined=True) for how in ("delete", "kill", "crash")},
    }
    Path("programs").mkdir()
    os.environ["PATH"] = str(Path("programs").absolute())
    results["no bubblewrap"] = run("true")
    json.dump(results, sys.stdout)
