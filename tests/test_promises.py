"""What has been released keeps working: the public API, the JSON keys, and stored episodes.

`released.txt` pins what the manual shows of them. Run this file as a script to write it anew, and
give each word that it loses a step in `CHANGELOG.md`.
"""

import importlib
import inspect
import re
from pathlib import Path

import click
import msgspec
import pytest

import deskcheck
from deskcheck._cli.main import deskcheck as command_line

HERE = Path(__file__).parent
RELEASED = HERE / "released.txt"
MODULES = (
    "",
    ".cli",
    ".limits",
    ".needs",
    ".pointers",
    ".proofs",
    ".reading",
    ".sight",
    ".testing",
    ".text",
    ".writing",
)
STORED = sorted(path.parent for path in HERE.glob("format_*/*/verdict.json"))


def parameters(function):
    return " ".join(name for name in inspect.signature(function).parameters if name != "self")


def is_public(kind):
    return kind.__name__ in deskcheck.__all__


def described(name, thing):
    """Yield a name with its parameters or fields, which are the JSON keys too, and its methods."""
    if inspect.isfunction(thing):
        yield f"{name}: {parameters(thing)}"
        return
    yield f"{name}: {' '.join(getattr(thing, '__struct_fields__', ()))}"
    for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else ():
        if any(hasattr(base, member) for base in thing.__bases__ if is_public(base)):
            continue
        ours = inspect.isfunction(value) and value.__module__.startswith("deskcheck")
        if not member.startswith("_") and (ours or isinstance(value, property)):
            yield f"{name}.{member}: {parameters(value) if ours else ''}"


def commands(name, command):
    yield f"{name}: {' '.join(o for each in command.params for o in each.opts if o[0] == '-')}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            yield from commands(f"{name} {each}", command.get_command(context, each))


def surface():
    for module in map(
        importlib.import_module, [*(f"deskcheck{m}" for m in MODULES), "deskcheck_runs"]
    ):
        for name in module.__all__:
            yield from described(f"{module.__name__}.{name}", getattr(module, name))
    for name, spec in vars(deskcheck.hookspecs).items():
        if hasattr(spec, "deskcheck_spec"):
            yield f"hook {name}: {parameters(spec)}"
    yield from commands("$ deskcheck", command_line)
    for task in deskcheck.tasks():
        yield f"task {task.id}: {task.catalog_id} {' '.join(each.id for each in task.criteria)}"


def parsed(lines):
    return {name: words.split() for name, _, words in (line.partition(":") for line in lines)}


def in_the_manual(pinned):
    """Leave out each name, and each word of the rest, that no page shows.

    A task keeps its criteria, which stored verdicts name.
    """
    pages = [HERE.parent / "README.md", *HERE.parent.glob("docs/**/*.md")]
    shown = set(re.findall(r"[\w-]+", " ".join(page.read_text("utf-8") for page in pages)))

    def is_shown(word):
        return re.split(r"[ ./]", word)[-1] in shown

    return {
        name: words if name.startswith("task ") else [*filter(is_shown, words)]
        for name, words in pinned.items()
        if is_shown(name)
    }


def test_only_what_the_manual_shows_is_pinned():
    pinned = parsed(RELEASED.read_text().splitlines())
    assert in_the_manual(pinned) == pinned


def test_nothing_that_was_released_is_gone():
    now = parsed(surface())
    for name, words in parsed(RELEASED.read_text().splitlines()).items():
        assert [word for word in now[name] if word in words] == words, name


@pytest.mark.parametrize("episode", STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_stored_episode_gets_the_verdict_that_was_stored(episode):
    stored = msgspec.json.decode((episode / "verdict.json").read_bytes(), type=deskcheck.Verdict)
    verdict = deskcheck.grade(episode, track=stored.track)
    assert (verdict.status, verdict.score, verdict.evidence) == (
        stored.status,
        stored.score,
        stored.evidence,
    )
    assert [each.earned for each in verdict.criteria] == [each.earned for each in stored.criteria]


def test_every_family_has_such_an_episode():
    assert {path.name for path in STORED} == {task.family for task in deskcheck.tasks()}


if __name__ == "__main__":
    pinned = sorted(in_the_manual(parsed(surface())).items())
    lines = (f"{name}: {' '.join(words)}".rstrip() for name, words in pinned)
    RELEASED.write_text("\n".join(lines) + "\n")
