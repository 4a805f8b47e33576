"""The entry point: what this plugin offers."""

from deskcheck import Family
from deskcheck_installers.android import offer as android
from deskcheck_installers.apps import offer as apps
from deskcheck_installers.macos import offer as macos
from deskcheck_installers.windows import offer as windows

API_VERSION = 1

_PARTS = (windows, macos, apps, android)

family = Family(
    sorted((task for part in _PARTS for task in part.TASKS), key=lambda t: t.catalog_id or t.id),
    views=[view for part in _PARTS for view in part.VIEWS],
    commands=apps.COMMANDS,
)
