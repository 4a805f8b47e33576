"""Write `api.md` and `tasks.md` from the code. With `--check`, only compare."""

import importlib
import inspect
import json
import re
import sys
from collections.abc import Iterator
from itertools import groupby, takewhile
from pathlib import Path
from typing import get_origin

import deskcheck
from deskcheck.limits import Limit

JOBS = {
    "What most plugins need": """
        Task Family Dice Instance Stage Collector Case Snapshot Outcome goal guard pro_rata all_of
        reading.decode_text reading.parsing Malformed
        proofs.Proofs proofs.solution proofs.near_miss proofs.Scene""",
    "Describe a task": """
        lazy_tasks task_files LazyTask Labels Parameter Launch FirstStart System needs.*""",
    "Judge": "veto mean_of Criterion text.* sight.*",
    "Say whose fault it is": """
        Absent OverLimit BadEvidence Unavailable GraderError UsageError DeskcheckError""",
    "Read files": "reading.* View ViewedFile pointers.* limits.*",
    "Set rules on the route": """
        ForbiddenRun SoleWriters EvidenceRule Sighting Rule AttachedRule Disqualify Cap Scale Note
        Finding RouteSeen Track""",
    "Prove and test": "proofs.* prove ProofResult solve testing.*",
    "Add a machine": """
        Machine MachineSpec Facts FileInfo Completed UiNode UiQuery UiAction FolderMachine
        open_machine""",
    "Add a hook, a policy or a command": "hookimpl Scorecard Credit Registry cli.* writing.*",
    "Run and grade": """
        setup Prepared collect Collected collect_and_grade grade grade_all Verdict CriterionResult
        Fault reset Restored story Story KeptFile trajectory Trajectory Step secrets Secrets""",
    "Look around": """
        tasks TaskInfo show Briefing view picture doctor Checkup Diagnosis fit probe Probe Probed
        plugins PluginInfo demo Demonstration new NewPlugin""",
}
"""The sections of `api.md`. `module.*` stands for those of its names that have not come yet."""

NOTICE = "<!-- Written by docs/generate.py. -->"
PLAYABLE = """\
These {} run on [a private desktop](desktop.md), where each is proven through its real app. A twin
sets another task in an app that Linux has, with the same values and checks. Debian 12 has every
app but `install-vsix`'s [code-server](families/installers-apps.md). A desktop also runs
[the Obsidian tasks](families/obsidian.md), which are not proven in their app: one in a terminal,
and the rest where you have installed it.

Reset is the time from nothing to the first settled screenshot. Memory is the PSS of the whole
desktop, 2 s later. Both are from one run of `python benchmarks/playable.py`, on two idle
AMD EPYC cores under Debian 12."""


def signature(function: object) -> str:
    """Spell the parameters of a function or a struct, with their types and defaults."""
    declared, words = inspect.signature(function), []
    written = {}
    for base in reversed(getattr(function, "__mro__", [function])):
        written |= inspect.get_annotations(base)
    for name, each in declared.parameters.items():
        if name in {"self", "cls"}:
            continue
        if each.kind is each.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        default = "" if each.default is each.empty else f" = {each.default!r}"
        default = " = ..." if len(default) > 40 or "<" in default else default
        words.append(f"{stars}{name}: {written[name]}{default}".replace("deskcheck.", ""))
    returned = written.get("return", "None")
    return f"({', '.join(words)})" + ("" if returned == "None" else f" -> {returned}")


def prose(thing: object) -> str:
    """Turn a docstring's sections into lists."""
    text = inspect.cleandoc(thing.__doc__ or "")
    text = re.sub(r"^(Args|Attributes|Raises|Returns):$", r"\1:\n", text, flags=re.MULTILINE)
    text = re.sub(r"^    (\*{0,2}\w+): ", r"- `\1`: ", text, flags=re.MULTILINE)
    return re.sub(r"^ {4,}", "  ", text, flags=re.MULTILINE)


def members(kind: type) -> Iterator[str]:
    """Yield a line for each public method and property."""
    ours = (base for base in kind.__mro__ if base.__module__.startswith("deskcheck"))
    own = takewhile(lambda base: base is kind or base.__name__ not in deskcheck.__all__, ours)
    for base in reversed(list(own)):
        for name, member in vars(base).items():
            if name.startswith("_") or not member.__doc__:
                continue
            if inspect.isfunction(member):
                yield f"- `{name}{signature(member)}`: {prose(member)}".replace("\n", "\n  ")
            elif isinstance(member, property) or hasattr(member, "func"):
                yield f"- `{name}`: {prose(member)}".replace("\n", "\n  ")


def described(name: str, thing: object) -> Iterator[str]:
    """Yield the paragraphs on one public name."""
    if inspect.isclass(thing):
        if getattr(thing, "__struct_fields__", ()):
            yield f"`{name}{signature(thing)}`"
        bases = [
            f"`{base.__name__}`" for base in thing.__mro__ if base.__name__ in deskcheck.__all__
        ]
        parent = next((base for base in bases if base != f"`{name}`"), None)
        yield from filter(None, (prose(thing), parent and f"It is a kind of {parent}."))
        yield from filter(None, ["\n".join(members(thing))])
    elif inspect.isfunction(thing) and thing.__module__.startswith("deskcheck"):
        yield from (f"`{name}{signature(thing)}`", prose(thing))
    elif isinstance(thing, Limit):
        yield f"[{thing}](threat-model.md#hostile-evidence)"
    elif isinstance(thing, float):
        yield f"{thing:g}"
    elif get_origin(thing) is not None:
        yield "`{}`".format(re.sub(r"\b(?:\w+\.)+|~", "", str(thing)))
    else:
        yield "A decorator."


def examples() -> dict[str, str]:
    """Return the code of each example, by the name that it shows."""
    source = Path(__file__).with_name("api_examples.py").read_text("utf-8")
    _, *parts = re.split(r"^# Example: (\w+)\n", source, flags=re.MULTILINE)
    return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


def api() -> Iterator[str]:
    """Yield the paragraphs of the API reference."""
    yield from ("# API", NOTICE)
    yield (
        "Names are imported from `deskcheck`, unless another module is given. Anything that is not "
        "here may change.\nThe examples together are [one working plugin](api_examples.py)."
    )
    yield "\n".join(f"- [{job}](#{job.lower().replace(',', '').replace(' ', '-')})" for job in JOBS)
    shown, code = set(), examples()
    for job, wanted in JOBS.items():
        yield f"## {job}"
        for place, _, pattern in (f"deskcheck.{each}".rpartition(".") for each in wanted.split()):
            module = importlib.import_module(place)
            if pattern == "*":
                yield f"**`{place}`.** {prose(module)}"
            for name in module.__all__ if pattern == "*" else [pattern]:
                if name not in shown:
                    shown.add(name)
                    yield f"### `{name}`"
                    yield from [f"In `{place}`."] if module is not deskcheck else []
                    yield from described(name, getattr(module, name))
                    yield from [f"```python\n{code[name]}\n```"] if name in code else []
    if missing := sorted({*deskcheck.__all__} - shown):
        raise SystemExit(f"add {', '.join(missing)} to JOBS")


def playable() -> Iterator[str]:
    """Yield the paragraphs on the tasks that a private desktop can run."""
    figures = json.loads(Path(__file__).with_name("playable.json").read_bytes())

    def row(task: deskcheck.TaskInfo) -> str:
        original = f"`{task.labels.twin_of.partition('/')[2]}`" if task.labels.twin_of else ""
        measured = figures.get(task.id)
        cost = "{seconds} s | {megabytes} MB".format(**measured) if measured else " | "
        return f"| `{task.id}` | {', '.join(task.labels.apps)} | {original} | {cost} |"

    rows = [row(task) for task in deskcheck.tasks() if task.footing == "live"]
    yield from ("## Playable", PLAYABLE.format(len(rows)))
    yield "\n".join(["| Task | Apps | Twin of | Reset | Memory |", "|---" * 5 + "|", *rows])


def tasks() -> Iterator[str]:
    """Yield the paragraphs of the task table."""
    yield from ("# Tasks", NOTICE)
    yield "[Architecture](architecture.md#proofs) explains the footings."
    yield from playable()
    own = (task for task in deskcheck.tasks() if task.footing != "imported")
    for family, members in groupby(own, key=lambda task: task.family):
        rows = [
            f"| `{t.id}` | {t.catalog_id or 'a twin'} | {t.title} | {', '.join(t.platforms)} "
            f"| {t.difficulty} | `{t.footing}` |"
            for t in members
        ]
        heading = "| Task | Catalog id | Title | Platforms | Difficulty | Footing |"
        yield from (f"## {family}", "\n".join([heading, "|---" * 6 + "|", *rows]))


def main() -> None:
    """Write or compare the pages."""
    for name, paragraphs in (("api.md", api()), ("tasks.md", tasks())):
        path = Path(__file__).with_name(name)
        text = re.sub(r" +$", "", "\n\n".join(paragraphs), flags=re.MULTILINE) + "\n"
        if "--check" not in sys.argv:
            path.write_text(text, "utf-8")
        elif path.read_text("utf-8") != text:
            raise SystemExit(f"{name} is out of date: run docs/generate.py")


if __name__ == "__main__":
    main()
