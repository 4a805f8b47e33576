"""agentenv's bundles. An env holds only the starting files; the key is in the runner's verifier."""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib.resources import files

import msgspec

from deskcheck import limits
from deskcheck_harnesses.draws import Draw
from deskcheck_harnesses.exports.frozen import Export, Exported, Frozen
from deskcheck_harnesses.solutions import write_tree

USAGE = "agent-env run {}"

_REQUIREMENTS = "agentenv-framework-protocol==0.1.379\nmcp>=1.25,<2\n"
_DOCKERFILE = """FROM {image}
COPY requirements.txt server.py /app/
RUN pip install --no-cache-dir -r /app/requirements.txt
COPY start/ /app/start/
RUN mkdir -p {home} && chown 10001 {home}
USER 10001
ENV HOME={home}
CMD ["python", "-I", "/app/server.py", "{home}"]
"""
_VERIFY = '''"""Grades {task}. This file holds the answer, and needs deskcheck in the runner."""

from deskcheck_harnesses.adapters import agentenv

APP = {app!r}
KEY = {key!r}


async def verify(mcp_url, env_url=None, run=None):
    return await agentenv.verify(KEY, APP, mcp_url, env_url, run)
'''


def export(draws: Sequence[Draw], to: Export) -> list[Exported]:
    """Write a bundle, with an env and a task for each instance that can be graded from files."""
    frozen = to.freeze(draws, keeps_folders=False)
    server = files(__package__).joinpath("agentenv_server.py.in").read_text("utf-8")
    server = server.replace("@FILE_SIZE@", str(limits.FILE_SIZE.most))
    texts = {"tasks/smoke.json": _json([_deploy(each.name) for each in frozen])}
    families: dict[str, list[str]] = {}
    exported = []
    for each in frozen:
        name, key = each.name, msgspec.json.encode(each.key).decode()
        families.setdefault(each.task.partition("/")[0], []).append(name)
        write_tree(to.folder / "envs" / name / "start", each.start)
        texts |= {
            f"envs/{name}/Dockerfile": _DOCKERFILE.format(image=to.image, home=to.home),
            f"envs/{name}/requirements.txt": _REQUIREMENTS,
            f"envs/{name}/server.py": server.replace("@NAME@", name),
            f"tasks/{name}.json": _json(_steps(each)),
            f"artifacts/{name}-check/verify.py": _VERIFY.format(task=each.task, app=name, key=key),
        }
        exported.append(Exported(each.task, name, str(to.folder / "tasks" / f"{name}.json")))
    for family, names in families.items():
        texts[f"evals/{family}.toml"] = f"tasks = {_json(names)}"
    write_tree(to.folder, {path: text.encode() for path, text in texts.items()})
    return exported


def _steps(frozen: Frozen) -> list[dict[str, object]]:
    name = frozen.name
    return [
        _deploy(name),
        {"id": "agent", "type": "deploy_agent", "env_ids": [name]},
        {"id": "work", "type": "prompt_agent", "prompt": frozen.instruction},
        {
            "id": "check",
            "type": "env_outcome_verifier",
            "env_id": name,
            "file_artifact_id": f"{name}-check",
            "verifier_id": "deskcheck",
            "score_aggregator": "weighted_average",
        },
    ]


def _deploy(name: str) -> dict[str, object]:
    return {"id": f"deploy-{name}", "type": "deploy_env", "env_id": name}


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"
