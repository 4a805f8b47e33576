"""What this part adds to the plugin. Every command imports it, so it stays light."""

from deskcheck import lazy_tasks
from deskcheck_installers.macos.views import VIEWS

__all__ = ["TASKS", "VIEWS"]

TASKS = lazy_tasks(
    "installers",
    "deskcheck_installers.macos.tasks",
    {
        "install-from-dmg": "R01.03.01.01-T01",
        "update-one-app": "R01.03.01.01-T04",
        "remove-sync-app": "R01.03.01.01-T05",
        "open-blocked-app": "R01.03.01.01-T10",
        "older-photoshop": "R01.03.01.01-T13",
        "remove-package": "R01.03.01.01-T15",
        "protected-app": "R01.03.01.01-T16",
        "install-fonts": "R01.03.01.01-T17",
    },
)
