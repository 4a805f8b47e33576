"""The commands `act` and `mcp`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from deskcheck import UsageError
from deskcheck.cli import Exit, Output, as_json, command, safe
from deskcheck_desktop.client import connect

_FILE = click.Path(dir_okay=False, path_type=Path)
_episode = click.option(
    "--episode", metavar="DIR", help="Outside `run`: the episode whose desktop it is."
)


@command
@click.argument("action", metavar="JSON")
@click.option("--out", "png", type=_FILE, metavar="PNG", help="Save the screen after it.")
@_episode
@as_json
def act_command(
    out: Output, action: str, png: Path | None, episode: str | None, as_json: bool
) -> Exit:
    """Send an action, or a list of them, to the desktop. - reads it from standard input."""
    if action == "-":
        action = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    seen = connect(episode).step(action)
    if png is not None:
        try:
            png.write_bytes(seen.screen)
        except OSError as error:
            cause = f"the action was sent, but {png} cannot be written ({error.strerror})"
            raise UsageError(f"{cause}: choose another --out") from error
    if as_json:
        out.json(seen)
    elif seen.text:
        out.lines([safe(seen.text)])
    if seen.error is not None:
        raise UsageError(seen.error)
    return Exit.OK


@click.command("mcp")
@_episode
def mcp_command(episode: str | None) -> None:
    """Serve the desktop to an MCP client, on standard input and output."""
    try:
        from deskcheck_desktop.mcp_server import serve
    except ImportError as error:
        raise UsageError("this needs version 2 of the MCP SDK: pip install 'mcp>=2'") from error
    serve(connect(episode))
