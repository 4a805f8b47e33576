"""A task small enough to read at a glance, for testing the core without any family."""

from types import ModuleType

from msgspec.structs import replace

from deskcheck import Family, Outcome, Registry, Task, goal, guard
from deskcheck.testing import Attempt

ANSWER, KEEP = "~/answer.txt", "~/keep.txt"


def holds(path, wanted):
    def judge(case):
        expected, found = str(wanted or case.values), case.after.read(path, bytes.decode)
        return Outcome(found == expected, expected, found, path)

    return judge


def _setup(stage):
    stage.write(ANSWER, "?")
    stage.write(KEEP, "keep")


def _collect(evidence):
    evidence.file(ANSWER)
    evidence.file(KEEP)


TASK = Task(
    id="toy/answer",
    catalog_id="TOY-1",
    title="Write a number",
    difficulty=1,
    footing="documented",
    platforms=("linux", "macos", "windows"),
    values=int,
    draw=lambda dice: dice.vary(42, range(100, 1000)),
    instruction="Write the number in answer.txt.",
    setup=_setup,
    collect=_collect,
    criteria=[
        goal("answer", 60, "the number is written", holds(ANSWER, None)),
        guard("kept", 40, "the other file is left alone", holds(KEEP, "keep")),
    ],
)


def plugin(*tasks, **members):
    module = ModuleType("plugin")
    vars(module).update(family=Family(tasks), **members)
    return module


def registry(others=None, **changes):
    """Return a registry of the toy task, with some fields changed, and of other plugins."""
    return Registry({"toy": plugin(replace(TASK, **changes)), **(others or {})}, installed=False)


def attempt(folder, others=None, os=None, seed=0, **changes):
    return Attempt(TASK.id, folder, os=os, seed=seed, registry=registry(others, **changes))


def solved(folder, others=None, **changes):
    done = attempt(folder, others, **changes)
    (done.home / "answer.txt").write_text("42")
    return done
