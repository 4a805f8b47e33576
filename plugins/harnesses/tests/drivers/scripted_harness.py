"""A verifiers harness that runs, with the system's Python, the one command that its model gives."""

import verifiers.v1 as vf

__all__ = ["Scripted"]

PROGRAM = """
import json, os, sys, urllib.request
endpoint, secret = sys.argv[1:]
body = json.dumps({"model": "mock", "messages": [{"role": "user", "content": "go"}]}).encode()
headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
request = urllib.request.Request(f"{endpoint}/chat/completions", body, headers)
reply = urllib.request.urlopen(request)
os.execvp("sh", ["sh", "-c", json.load(reply)["choices"][0]["message"]["content"]])
"""


class Scripted(vf.Harness[vf.HarnessConfig]):
    NEEDS_CONTAINER = False

    async def launch(self, ctx, trace, runtime, endpoint, secret, mcp_urls, data):
        return await runtime.run(["python3", "-c", PROGRAM, endpoint, secret], {})
