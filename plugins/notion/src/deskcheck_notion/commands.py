"""`deskcheck notion`."""

import click

from deskcheck_kit.web.plugin import stand_in_command


@click.group(commands=[stand_in_command("deskcheck_notion.stand_in:NotionStandIn")])
def notion() -> None:
    """Try the Notion tasks without an account."""
