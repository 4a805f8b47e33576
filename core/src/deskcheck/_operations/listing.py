"""`tasks`, `show` and `plugins`: what is installed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import asdict

from deskcheck._errors import UsageError
from deskcheck._machines.paths import System
from deskcheck._operations.connect import system_for
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._tasks.criteria import Kind
from deskcheck._tasks.rules import Effect
from deskcheck._tasks.task import Footing, Labels, Parameter, Platform


class CriterionInfo(Struct, frozen=True):
    """A criterion, without its judge."""

    id: str
    kind: Kind
    weight: float
    description: str


class RuleInfo(Struct, frozen=True):
    """A rule, without the means of detecting a breach."""

    id: str
    reason: str
    effect: Effect
    always: bool


class TaskInfo(Struct, frozen=True, kw_only=True):
    """What may be said of a task without giving an answer away. `Task` explains the fields.

    A task that is not installed is asked for by its `file`.
    """

    id: str
    catalog_id: str | None
    family: str
    title: str
    revision: int
    difficulty: int
    footing: Footing
    platforms: tuple[Platform, ...]
    labels: Labels
    all_or_nothing: bool
    criteria: tuple[CriterionInfo, ...]
    vetoes: tuple[CriterionInfo, ...]
    rules: tuple[RuleInfo, ...]
    parameters: tuple[Parameter, ...]
    needs: tuple[str, ...]
    file: str | None = None


class Briefing(TaskInfo, frozen=True, kw_only=True):
    """A task at a seed, with what the agent is told."""

    seed: int
    os: System
    instruction: str


class PluginInfo(Struct, frozen=True, kw_only=True):
    """A plugin, and any reasons for which it or a task of its was set aside."""

    name: str
    distribution: str | None = None
    version: str | None = None
    hooks: tuple[str, ...] = ()
    tasks: int = 0
    problems: tuple[str, ...] = ()


def tasks(
    *,
    families: Sequence[str] = (),
    platforms: Sequence[str] = (),
    difficulties: Sequence[int] = (),
    labels: Sequence[str] = (),
    registry: Registry | None = None,
) -> list[TaskInfo]:
    """List the installed tasks.

    Args:
        families: Keep those of any of these families, or folders of task files.
        platforms: Keep those that run on any of these.
        difficulties: Keep those of any of these difficulties.
        labels: Keep those with all of these, each as `VALUE` or `NAME=VALUE`.
        registry: The plugins to use.
    """
    registry = registry or default_registry()
    catalog = registry.catalog
    for family in families:
        if not catalog.is_group(family):
            known = ", ".join(dict.fromkeys(each.partition("/")[0] for each in catalog.ids()))
            raise UsageError(
                f"no family {family!r} is installed: install deskcheck-{family.replace('_', '-')}"
                + (f", or use one of {known}" if known else "")
            )
    return [
        _describe(entry, registry)
        for entry in catalog.select(list(dict.fromkeys(families)))
        if not platforms or {*platforms} & {*entry.task.platforms}
        if not difficulties or entry.task.difficulty in difficulties
        if {label.casefold() for label in labels} <= {*_spellings(entry.task.labels)}
    ]


def show(
    task: str,
    *,
    seed: int = 0,
    os: System | None = None,
    parameters: Mapping[str, str] | None = None,
    registry: Registry | None = None,
) -> Briefing:
    """Describe a task at a seed. A parameter that is not given appears as `<NAME>`."""
    registry = registry or default_registry()
    entry = registry.catalog.find(task)
    found = entry.task
    blanks = {each.name: f"<{each.name}>" for each in found.parameters if each.default is None}
    with entry.owner.blamed("instruction"):
        instance = found.at(seed, system_for(found, os), blanks | dict(parameters or {}))
        instruction = instance.instruction
    info = _describe(entry, registry, instance.os)
    return Briefing(**asdict(info), seed=seed, os=instance.os, instruction=instruction)


def plugins(*, registry: Registry | None = None) -> list[PluginInfo]:
    """List the plugins, those that were set aside included. Every task is loaded, to try it."""
    registry = registry or default_registry()
    owners = [entry.owner for entry in registry.catalog.select(())]
    problems = registry.problems

    def reasons(name: str) -> tuple[str, ...]:
        return tuple(problem.reason for problem in problems if problem.plugin == name)

    working = [
        PluginInfo(
            name=name,
            distribution=plugin.distribution,
            version=plugin.version,
            hooks=tuple(plugin.hooks),
            tasks=owners.count(plugin),
            problems=reasons(name),
        )
        for name, plugin in registry.plugins.items()
    ]
    unloaded = dict.fromkeys(
        each.plugin for each in problems if each.plugin not in registry.plugins
    )
    return working + [PluginInfo(name=name, problems=reasons(name)) for name in unloaded]


def _describe(entry: CatalogEntry, registry: Registry, os: System | None = None) -> TaskInfo:
    task = entry.task
    rules = [*task.rules, *(each.rule for _, each in registry.attached(task.id))]
    criteria = [CriterionInfo(c.id, c.kind, c.weight, c.description) for c in task.criteria]
    return TaskInfo(
        id=task.id,
        catalog_id=task.catalog_id,
        family=task.family,
        title=task.title,
        revision=task.revision,
        difficulty=task.difficulty,
        footing=task.footing,
        platforms=task.platforms,
        labels=task.labels,
        all_or_nothing=task.all_or_nothing,
        criteria=tuple(each for each in criteria if each.kind != "veto"),
        vetoes=tuple(each for each in criteria if each.kind == "veto"),
        rules=tuple(RuleInfo(rule.id, rule.reason, rule.effect, rule.always) for rule in rules),
        parameters=tuple(task.parameters),
        needs=tuple(dict.fromkeys(n.what for n in task.needs if os is None or os in n.systems)),
        file=entry.file,
    )


def _spellings(labels: Labels) -> Iterator[str]:
    for name, values in asdict(labels).items():
        for value in filter(None, values if isinstance(values, tuple) else [values]):
            yield from (value.casefold(), f"{name}={value}".casefold())
