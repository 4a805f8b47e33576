"""Runs real rollouts in the subprocess runtime, with a mock model, and prints how each ended."""

import asyncio
import json
import sys

from aiohttp import web
from aiohttp.test_utils import TestServer
from verifiers.v1.clients import EvalClientConfig, ModelContext
from verifiers.v1.configs.cli.eval import EvalConfig
from verifiers.v1.utils.loaders import load_environment


async def rollout(command, **options):
    async def reply(request):
        message = {"role": "assistant", "content": command}
        choices = [{"index": 0, "finish_reason": "stop", "message": message}]
        head = {"id": "1", "object": "chat.completion", "created": 0, "model": "mock"}
        return web.json_response(head | {"choices": choices})

    model = web.Application()
    model.router.add_post("/v1/chat/completions", reply)
    agent = {"harness": {"id": "scripted-harness"}, "runtime": {"type": "subprocess"}}
    taskset = {"id": "deskcheck-harnesses", "tasks": ["writer/move-delivery"], "task": options}
    async with TestServer(model, host="127.0.0.1") as server:
        client = EvalClientConfig(base_url=str(server.make_url("/v1")), api_key_var="NO_KEY")
        config = EvalConfig(env={"taskset": taskset, "agent": agent}, client=client, push=False)
        env = load_environment(config.env)
        (task,) = env.taskset
        async with env.serving():
            episode = await env.run_episode(task, ModelContext("mock", client))
    (trace,) = episode.traces
    verdict = trace.info.get("deskcheck", {})
    return {
        "outcome": [episode.ok, trace.reward, trace.metrics.get("deskcheck_error")],
        "verdict": [verdict.get("status"), verdict.get("unconfined")],
        "error": trace.last_error and trace.last_error.message,
    }


async def main():
    wrecks = {"idle": "true", "empties": "rm -r ./*", "deletes": 'rm -r "$PWD"', "dies": "exit 9"}
    results = {name: await rollout(each, unconfined=True) for name, each in wrecks.items()}
    json.dump(results | {"refused": await rollout("true")}, sys.stdout)


if __name__ == "__main__":
    asyncio.run(main())
