"""How LibreOffice starts on a private desktop."""

from deskcheck import FirstStart

_SETTINGS = {
    "/org.openoffice.Office.Common/Misc": {"ShowTipOfTheDay": "false", "FirstRun": "false"},
    # A macro would be a script that no process log shows.
    "/org.openoffice.Office.Common/Security/Scripting": {"DisableMacrosExecution": "true"},
    "/org.openoffice.Setup/Product": {"ooSetupLastVersion": "99.9"},  # or it tells what is new
}
_ITEMS = "".join(
    f'<item oor:path="{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>\n'
    for path, settings in _SETTINGS.items()
    for name, value in settings.items()
)

FIRST_START = FirstStart(
    window=" LibreOffice (Writer|Calc)$",
    options=("--nologo",),
    environment={"SAL_USE_VCLPLUGIN": "gen"},  # the same widgets, whichever toolkits are installed
    files={
        "~/.config/libreoffice/4/user/registrymodifications.xcu": (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">\n{_ITEMS}</oor:items>\n'
        )
    },
    reads=("/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice"),
)
