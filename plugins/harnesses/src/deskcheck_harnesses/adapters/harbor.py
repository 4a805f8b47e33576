"""For Harbor: the verifier of exported tasks. It runs on the host, where the key is."""

# Harbor is in an environment of its own, so its types are unknown here.
# mypy: disable-error-code="import-not-found, misc"

from __future__ import annotations

import asyncio
import shlex
from pathlib import Path

import msgspec
from harbor.models.verifier.result import VerifierResult
from harbor.verifier.base import BaseVerifier

from deskcheck import UsageError
from deskcheck_harnesses.draws import score_of
from deskcheck_harnesses.exports.frozen import Key
from deskcheck_harnesses.exports.harbor import KEY_FILE, final_message
from deskcheck_harnesses.machines.sandbox import lending


class Verifier(BaseVerifier):
    """Give it to Harbor as `--verifier deskcheck_harnesses.adapters.harbor:Verifier`."""

    async def verify(self) -> VerifierResult:
        """Grade the environment. A run that could not be graded earns 0, beside `error`."""
        source = Path(self.task.paths.task_dir, KEY_FILE)
        if not source.is_file():
            raise UsageError(f"there is no {source}: export the task with `deskcheck export`")
        key, trial = Key.decode(source.read_bytes()), self.trial_paths
        message = final_message(trial.agent_dir)
        # Beside the folders that Harbor mounts in the environment, and in none of them.
        episode = Path(trial.trial_dir, "deskcheck")
        # Harbor leaves out a trial whose verifier overruns, as a jammed environment would make it.
        deadline = asyncio.get_running_loop().time() + self.task.config.verifier.timeout_sec / 2

        async def execute(argv: list[str]) -> object:
            async with asyncio.timeout_at(deadline):
                return await self.environment.exec(shlex.join(argv), cwd="/")

        verdict = await lending(execute, key.home, lambda spec: key.grade(episode, spec, message))
        (episode / "verdict.json").write_bytes(msgspec.json.encode(verdict))
        mark = {"error": 1} if verdict.score is None else {}  # a second key turns pass@k off
        return VerifierResult(rewards={"reward": score_of(verdict), **mark})
