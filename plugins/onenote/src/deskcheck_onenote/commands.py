"""`deskcheck onenote`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from deskcheck_kit.web.command import stand_in_command
from deskcheck_onenote import template
from deskcheck_onenote.access import connect, sign_in_settings

if TYPE_CHECKING:
    from deskcheck_onenote.stand_in import GraphStandIn


def _stand_in() -> type[GraphStandIn]:
    from deskcheck_onenote.stand_in import GraphStandIn

    return GraphStandIn


@click.group(commands=[stand_in_command(_stand_in)])
def onenote() -> None:
    """Connect to OneNote, or try its tasks without an account."""


@onenote.command("sign-in")
def sign_in_command() -> None:
    """Sign in with a device code, so that later commands need no token.

    It takes $DESKCHECK_ONENOTE_CLIENT_ID, and keeps the sign-in in $DESKCHECK_ONENOTE_HOME.
    """
    from deskcheck_onenote.sign_in import sign_in

    settings = sign_in_settings()
    sign_in(settings, click.echo)
    click.echo(f"Signed in. Keep {settings.cache} out of the agent's reach.")


@onenote.command("template")
def template_command() -> None:
    """Make the section that onenote/split-section copies, for you to indent by hand."""
    with connect() as graph:
        template.create(graph)
    click.echo(template.INDENTING)
