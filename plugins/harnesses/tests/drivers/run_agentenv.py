"""Has the framework read a bundle, then grades its running env with the framework's own step."""

import asyncio
import json
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from agent_env.bundle.parse import parse_bundle
from agent_env.bundle.plan import check_bundle
from agent_env.bundle.resolve import build_step, resolve_bundle
from agent_env.task_step.context import TaskStepContext
from agentenv_protocol import client
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


async def score(bundle, name, url):
    step = build_step(json.loads((bundle / f"tasks/{name}.json").read_text())[-1])
    context = TaskStepContext()
    context.deployed_envs.append(SimpleNamespace(env_id=name, mcp_url=f"{url}/mcp"))
    artifact = SimpleNamespace(load=(bundle / f"artifacts/{name}-check/verify.py").read_bytes)
    with patch("agent_env.artifact.FileArtifact.get", return_value=artifact):
        await step.execute(context)
    return context.metadata["verifications"]["deskcheck"]["score"]


async def work(url, command):
    async with (
        streamable_http_client(f"{url}/mcp") as (read, write, _),
        ClientSession(read, write) as session,
    ):
        await session.initialize()
        await session.call_tool("run_command", {"command": command})


async def main(bundle, name, url, solve):
    check_bundle(resolve_bundle(parse_bundle(bundle)))
    scores = {"idle": await score(bundle, name, url)}
    await work(url, solve)
    scores["solution"] = await score(bundle, name, url)
    await client.reset_data(url)
    scores["reset"] = await score(bundle, name, url)
    await work(url, 'rm -r "$PWD"')
    scores["lost"] = await score(bundle, name, url)
    json.dump(scores, sys.stdout)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
