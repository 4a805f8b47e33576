"""What a task file launches and needs, and its rules, as the core's own types."""

from __future__ import annotations

import pkgutil
import re
from pathlib import PurePath

from deskcheck import (
    Cap,
    Disqualify,
    FirstStart,
    ForbiddenRun,
    Launch,
    Registry,
    Rule,
    SoleWriters,
    UsageError,
    needs,
)
from deskcheck_file_checks.checks.base import machine_path
from deskcheck_file_checks.tasks.fields import App, Program, RouteRule, TaskFile


def name_of(app: App) -> str:
    """Return what an app is called."""
    return app.name or PurePath(app.command[0]).name


def launch_of(app: App) -> Launch:
    """Return how an app is opened."""
    known = FirstStart() if app.like is None else _first_start_in(app.like)
    first_start = FirstStart(
        window=re.escape(app.window),
        maximised=app.maximised,
        options=known.options,
        environment={**known.environment, **app.environment},
        files={**known.files, **{machine_path(name): text for name, text in app.files.items()}},
        reads=(*known.reads, *app.reads),
    )
    return Launch(name_of(app), app.command, app.systems, first_start)


def _first_start_in(task: str) -> FirstStart:
    catalog = Registry().catalog
    launches = catalog.find(task).task.launch if task in catalog.ids() else ()
    if (found := next((each.first_start for each in launches if each.first_start), None)) is None:
        raise UsageError(f"launch.like: install {task}, or name another task that opens the app")
    first_start: FirstStart = pkgutil.resolve_name(found) if isinstance(found, str) else found
    return first_start


def needs_of(file: TaskFile) -> list[needs.Need]:
    """Return what `doctor` looks for: the apps that are launched, and what else is named."""
    launched = (
        Program(program=a.command[0], package=a.package, systems=a.systems) for a in file.apps
    )
    programs = [
        needs.app(
            each.program,
            each.program,
            fix=f"Install {each.package or each.program}.",
            systems=each.systems,
            packages=(each.package,) if each.package else (),
        )
        for each in (*launched, *file.needs)
        if not each.program.startswith("~")  # one of the starting files
    ]
    return [*programs, needs.display()] if file.apps else programs


def rule_of(rule: RouteRule) -> Rule:
    """Return a rule on the route."""
    effect = Disqualify() if rule.cap is None else Cap(rule.cap)
    if rule.paths:
        return SoleWriters(
            id=rule.id,
            reason=rule.reason,
            effect=effect,
            always=rule.always,
            programs=rule.programs,
            paths=tuple(map(machine_path, rule.paths)),
        )
    return ForbiddenRun(
        id=rule.id,
        reason=rule.reason,
        effect=effect,
        always=rule.always,
        programs=rule.programs,
        arguments=rule.arguments,
        unless_under=rule.unless_under,
    )
