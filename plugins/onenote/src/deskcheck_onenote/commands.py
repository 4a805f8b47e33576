"""`deskcheck onenote`."""

import click

from deskcheck_kit.web.plugin import stand_in_command
from deskcheck_onenote import template
from deskcheck_onenote.access import connect, sign_in_file
from deskcheck_onenote.sign_in import sign_in


@click.group(commands=[stand_in_command("deskcheck_onenote.stand_in:GraphStandIn")])
def onenote() -> None:
    """Connect to OneNote, or try its tasks without an account."""


@onenote.command("sign-in")
@click.option(
    "--device-code", is_flag=True, help="Enter a code on another device, if the tenant allows that."
)
def sign_in_command(device_code: bool) -> None:
    """Sign in through a browser, so that later commands need no token.

    It takes $DESKCHECK_ONENOTE_CLIENT_ID, and keeps the sign-in in $DESKCHECK_ONENOTE_HOME.
    """
    sign_in(click.echo, device_code=device_code)
    click.echo(f"Signed in. Keep {sign_in_file()} out of the agent's reach.")


@onenote.command("template")
def template_command() -> None:
    """Make the section that onenote/split-section copies, for you to indent by hand."""
    with connect() as graph:
        template.create(graph)
    click.echo(template.INDENTING)
