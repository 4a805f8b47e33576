"""A task file's runs as its proofs: their end states, and their actions in the real app."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec

from deskcheck import BadEvidence, UsageError
from deskcheck.proofs import Play, Player, Proof, ProofKind, Proofs, Scene
from deskcheck.reading import parse_json
from deskcheck_file_checks.tasks.fields import Run, TaskFile
from deskcheck_file_checks.tasks.loading import Template
from deskcheck_file_checks.tasks.states import read_end, read_start
from deskcheck_file_checks.tasks.values import Values, spelt, whole_word

Action = dict[str, Any]


def proofs(template: Template) -> Proofs[Any]:
    """Return the proofs. A right run must score 1, an idle one 0, and a wrong one must not pass."""
    ends, plays = [], []
    for kind, name, run in _runs(template.first):
        rules = [each for each in run.loses if each in {r.id for r in template.first.rules}]
        terms: dict[str, Any] = {
            "score": {"solution": 1, "untouched": 0}.get(kind),
            "loses": tuple(each for each in run.loses if each not in rules),
            "rule": next(iter(rules), None),
        }
        ends.append(
            Proof(kind, name, partial(_leave, template, kind, name), seed=run.seed, **terms)
        )
        if run.actions is not None:
            actions = read_actions(template, run.actions)
            is_general = kind == "solution" and _types_all(actions, template.first_values)
            seed = None if is_general or not template.first_values else 0
            replay = partial(_replay, actions, template.first_values)
            plays.append(Play(kind, name, replay, seed=seed, **terms))
    return Proofs(ends, systems=template.first.platforms[:1], live=plays, minimal=True)


def read_actions(template: Template, name: str) -> list[Action]:
    """Read a run's list of actions."""
    path = template.beside(name)
    try:
        return msgspec.convert(parse_json(path.read_bytes()), list[Action])
    except OSError as error:
        raise UsageError(f"{template.path}: cannot read {path}: {error.strerror}") from error
    except (BadEvidence, msgspec.ValidationError) as error:
        raise UsageError(f"{path} should be a JSON list of actions: {error}") from error


def _runs(file: TaskFile) -> Iterator[tuple[ProofKind, str, Run]]:
    groups: dict[ProofKind, dict[str, Run]] = {
        "solution": file.rights,
        "untouched": file.idle,
        "wrong": file.wrong,
    }
    for kind, runs in groups.items():
        yield from ((kind, name, run) for name, run in runs.items())


def _leave(template: Template, kind: ProofKind, name: str, scene: Scene[Values | None]) -> None:
    values = scene.values or {}
    run = next(run for *known, run in _runs(template.at(values)) if known == [kind, name])
    start, written = read_start(template, values), []
    for path, content in read_end(template, run.end, values).items():
        if content is None:
            scene.remove(path)
        elif content == "folder":
            scene.machine.make_folder(path)
        elif content != start.get(path):
            scene.write(path, content)
            written.append(path)
    for command in run.ran:
        scene.ran(*command, writes=written)


def _replay(actions: list[Action], recorded: Values, player: Player[Values | None]) -> None:
    """Take the actions again, typing this seed's values in place of those that were recorded."""
    pattern = re.compile("|".join(whole_word(value).pattern for value in recorded.values()))
    others = {spelt(value): spelt((player.values or {})[name]) for name, value in recorded.items()}
    for action in actions:
        if others and _is_typing(action):
            player.send(action | {"text": pattern.sub(lambda m: others[m[0]], action["text"])})
        else:
            player.send(action)


def _types_all(actions: list[Action], values: Values) -> bool:
    """Whether a run typed something of each drawn value, and so can be replayed at any seed."""
    typed = "\n".join(action["text"] for action in actions if _is_typing(action))
    found = {name.partition(".")[0] for name, v in values.items() if whole_word(v).search(typed)}
    return found == {name.partition(".")[0] for name in values}


def _is_typing(action: Action) -> bool:
    return "type" in {action.get("action"), action.get("type")} and "text" in action
