"""How LibreOffice starts on a private desktop."""

import re

from deskcheck import FirstStart, Machine

_PROFILE = "~/.config/libreoffice/4/user"
_VERSION = "/usr/lib/libreoffice/program/versionrc"
SETTINGS = f"{_PROFILE}/registrymodifications.xcu"

_SETTINGS = {
    "/org.openoffice.Office.Common/Misc": {"ShowTipOfTheDay": "false", "FirstRun": "false"},
    # A macro would be a script that no process log shows.
    "/org.openoffice.Office.Common/Security/Scripting": {"DisableMacrosExecution": "true"},
    "/org.openoffice.Office.Impress/Misc/NewDoc": {"AutoPilot": "false"},  # asks for a template
    "/org.openoffice.Setup/Product": {"ooSetupLastVersion": "99.9"},  # or it tells what is new
}
_ITEMS = "".join(
    f'<item oor:path="{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>\n'
    for path, settings in _SETTINGS.items()
    for name, value in settings.items()
)


def _build(machine: Machine) -> str:
    """Return the installed build's id. Unless the profile has it, LibreOffice starts twice."""
    if machine.info(_VERSION) is None:
        return ""
    with machine.open(_VERSION) as file:
        return "".join(re.findall("(?m)^buildid=(.*)", file.read().decode()))


FIRST_START = FirstStart(
    window=" LibreOffice (Writer|Calc|Impress|Draw)$",
    options=("--nologo",),
    environment={"SAL_USE_VCLPLUGIN": "gen"},  # the same widgets, whichever toolkits are installed
    files={
        f"{_PROFILE}/extensions/buildid": _build,
        SETTINGS: (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">\n{_ITEMS}</oor:items>\n'
        ),
    },
    reads=("/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice"),
)
