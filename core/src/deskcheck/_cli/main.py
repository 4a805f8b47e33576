"""The command group: built-in and plugin commands, and how failures end."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any, NoReturn

import click

from deskcheck._cli import browsing, episodes, proving
from deskcheck._cli.options import Exit
from deskcheck._cli.output import reserved_stdout, safe
from deskcheck._errors import DeskcheckError, GraderError, describe, log
from deskcheck._plugins.registry import default_registry
from deskcheck._tasks.task import import_named
from deskcheck._version import VERSION

_INTERRUPTED = 130


class _Commands(click.Group):
    """Asks plugins for a command only when it is not built in."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*self.commands, *sorted(_offered())]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or cmd_name not in (offered := _offered()):
            return self.commands.get(cmd_name)
        try:
            with redirect_stdout(sys.stderr):
                found = import_named(offered[cmd_name])
        except (Exception, SystemExit) as error:  # noqa: BLE001
            log.warning("the command %s failed to load (%s)", cmd_name, describe(error))
            return None
        return found if isinstance(found, click.Command) else None


def _offered() -> dict[str, str]:
    with reserved_stdout():
        answers = [answer for _, answer in default_registry().gather("commands")]
    return {name: source for answer in reversed(answers) for name, source in answer.items()}


@click.group(
    cls=_Commands,
    commands=[
        proving.demo_command,
        browsing.tasks_command,
        browsing.show_command,
        episodes.setup_command,
        episodes.collect_command,
        episodes.grade_command,
        episodes.reset_command,
        browsing.view_command,
        proving.prove_command,
        browsing.doctor_command,
        browsing.plugins_command,
        proving.new_command,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 passed, 1 not passed, 2 wrong usage or input, 3 grader error.",
)
@click.version_option(VERSION, prog_name="deskcheck")
def deskcheck() -> None:
    """Grade computer-use agents from the state that their apps leave behind."""


class _Warnings(logging.Handler):
    """Prints each warning once, however many episodes or proofs give rise to it."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._printed: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._printed:
            self._printed.add(message)
            click.echo(f"warning: {safe(message)}", err=True)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command line, and exit. Set `DESKCHECK_DEBUG` to see a failure's traceback."""
    warnings = _Warnings()
    log.addHandler(warnings)
    try:
        status: Any = deskcheck.main(arguments, "deskcheck", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = Exit.USAGE
    except click.Abort:
        status = _INTERRUPTED
    except Exception as error:  # or Python's own status would read as "graded, and not passed"
        if os.environ.get("DESKCHECK_DEBUG"):
            raise
        ours = isinstance(error, DeskcheckError)
        step = "" if ours else ". Run it again with DESKCHECK_DEBUG=1, and report what that prints"
        click.echo(f"error: {safe(describe(error))}{step}", err=True)
        status = Exit.USAGE if ours and not isinstance(error, GraderError) else Exit.GRADER
    finally:
        log.removeHandler(warnings)
    sys.exit(int(status or 0))
