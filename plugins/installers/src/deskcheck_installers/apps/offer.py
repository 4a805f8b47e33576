"""What this part adds to the plugin. Every command imports it, so it stays light."""

from deskcheck import lazy_tasks
from deskcheck_installers.apps.views import VIEWS

__all__ = ["COMMANDS", "TASKS", "VIEWS"]

TASKS = lazy_tasks(
    "installers",
    "deskcheck_installers.apps.tasks",
    {
        "load-extension": "R01.03.01.01-T07",
        "add-grammar-checker": "R01.03.01.01-T08",
        "activate-app": "R01.03.01.01-T09",
        "update-firefox": "R01.03.01.01-T12",
        "install-vsix": "R01.03.01.01-T18",
    },
)
COMMANDS = {
    "testpro-server": "deskcheck_installers.apps.servers.commands:activation",
    "firefox-update-server": "deskcheck_installers.apps.servers.commands:updates",
}
