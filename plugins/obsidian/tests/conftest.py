from importlib import import_module
from types import ModuleType

import pytest
from msgspec.structs import replace

from deskcheck import Family, Registry
from deskcheck.testing import Attempt


@pytest.fixture
def grade(tmp_path):
    """Grade a task on a small vault of the test's own.

    `end` is the whole vault as the agent left it. Each of `changes` gives one of its files another
    content, or a pair of an old and a new text, or None to remove it.
    """

    def grade(slug, start, end, changes):
        module = import_module(f"deskcheck_obsidian.tasks.{slug.replace('-', '_')}")
        plugin = ModuleType("obsidian")
        plugin.family = Family([replace(module.task, draw=lambda _: start)])
        registry = Registry({"obsidian": plugin}, installed=False)
        attempt = Attempt(module.task.id, tmp_path, os="linux", registry=registry)
        [vault] = (attempt.home / "input").glob("vault_*")
        files = dict.fromkeys(start.notes) | end
        for path, change in changes.items():
            if isinstance(change, tuple):
                assert change[0] in files[path]
            files[path] = files[path].replace(*change, 1) if isinstance(change, tuple) else change
        for path, content in files.items():
            (vault / path).parent.mkdir(parents=True, exist_ok=True)
            (vault / path).unlink(missing_ok=True)
            if content is not None:
                (vault / path).write_bytes(content.encode())
        return attempt.grade()

    return grade


@pytest.fixture
def losses(grade):
    """Do the same, and return what each criterion earned that did not earn in full."""

    def losses(*arguments):
        verdict = grade(*arguments)
        assert verdict.error is None
        results = (*verdict.criteria, *verdict.vetoes)
        return pytest.approx({each.id: each.earned for each in results if each.earned != 1})

    return losses
