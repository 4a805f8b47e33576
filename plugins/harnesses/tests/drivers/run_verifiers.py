"""Has verifiers score a task whose runtime was lost after setup, and prints its result row."""

import asyncio
import json
import sys

from verifiers.v1.cli.validate import _run_check
from verifiers.v1.configs.cli.validate import ValidateConfig

from deskcheck_harnesses.adapters.verifiers import Config, Task, Taskset


class Lost(Task):
    async def setup(self, trace, runtime):
        await super().setup(trace, runtime)
        await runtime.run(["sh", "-c", 'rm -r "$PWD"'], {})


if __name__ == "__main__":
    (task,) = Taskset(Config())
    config = ValidateConfig(runtime={"type": "subprocess"})
    json.dump(asyncio.run(_run_check(Lost(task.data, task.config), config, "noop")), sys.stdout)
