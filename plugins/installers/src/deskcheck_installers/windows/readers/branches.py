"""The parts of the registry that the readers look at. A file is read once, for all of them."""

from deskcheck_installers.windows.readers import (
    features,
    packages,
    programs,
    services,
    shortcuts,
    updates,
)

BRANCHES = (
    *programs.BRANCHES,
    packages.REPOSITORY,
    packages.PROVISIONED,
    services.BRANCH,
    *features.BRANCHES,
    updates.BRANCH,
    shortcuts.SHELL_FOLDERS,
)
