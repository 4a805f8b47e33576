"""`deskcheck notion`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from deskcheck_kit.web.command import stand_in_command

if TYPE_CHECKING:
    from deskcheck_notion.stand_in import NotionStandIn


def _stand_in() -> type[NotionStandIn]:
    from deskcheck_notion.stand_in import NotionStandIn

    return NotionStandIn


@click.group(commands=[stand_in_command(_stand_in)])
def notion() -> None:
    """Try the Notion tasks without an account."""
