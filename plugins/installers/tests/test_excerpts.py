"""An excerpt of a real file reads as the file does, and so does the excerpt's own excerpt."""

import pytest
from msgspec.structs import replace

from deskcheck._sqlite import excerpt_sqlite
from deskcheck.reading import open_sqlite
from deskcheck_installers.apps.readers import chrome, firefox, libreoffice, vscode
from deskcheck_installers.macos.readers import installs
from deskcheck_installers.windows.proofs.disk import shortcut
from deskcheck_installers.windows.readers import branches, installed, shortcuts, updates
from deskcheck_installers.windows.readers.branches import BRANCHES
from deskcheck_installers.windows.readers.hive import excerpt_hive, mount_of, read_hive
from deskcheck_installers.windows.readers.regfile import excerpt_regfile, read_regfiles
from hives import hive


def what_criteria_read(keys):
    folders = keys.get(branches.SHELL_FOLDERS)
    return (
        {replace(each, publisher="", uninstall="") for each in installed.programs(keys)},
        {(each.name, each.start) for each in installed.services(keys)},
        {*installed.packages(keys), *installed.packages(keys, branches.PROVISIONED)},
        {*installed.features(keys)},
        updates.update_settings(keys),
        folders and (folders.text("Desktop"), folders.text("Programs")),
    )


def in_text(data):
    return what_criteria_read(read_regfiles([data], BRANCHES))


def in_hive(data):
    return what_criteria_read(read_hive(data, mount_of(data), BRANCHES))


def bookmarks(data):
    with open_sqlite({"": data}) as database:
        return firefox.read_bookmarks(database)


def target(data):
    return shortcuts.read_shortcut(data).target


def of_keynote(data):
    return [each for each in installs.read_history(data) if each.name == "Keynote"]


@pytest.mark.parametrize(
    ("pattern", "excerpt", "read"),
    [
        ("**/*Preferences*", chrome.excerpt_preferences, chrome.read_preferences),
        ("**/extensions*.json", vscode.excerpt_extensions, vscode.read_extensions),
        ("installs/vscode/settings.json", vscode.excerpt_settings, vscode.read_settings),
        ("**/*.xcu", libreoffice.excerpt_settings, libreoffice.read_grammar_checkers),
        ("**/places*", lambda data: excerpt_sqlite({"": data}, firefox.excerpt_places), bookmarks),
        ("**/InstallHistory*", lambda data: installs.excerpt_history("Keynote", data), of_keynote),
        ("**/*.lnk", shortcuts.excerpt_shortcut, target),
        ("**/*.reg", excerpt_regfile, in_text),
    ],
)
def test_an_excerpt_reads_alike(samples, pattern, excerpt, read):
    files = [path.read_bytes() for path in samples.glob(pattern)]
    assert files
    for data in files:
        assert read(excerpt(excerpt(data))) == read(excerpt(data)) == read(data)


def test_a_hive_s_excerpt_reads_alike(samples):
    real = (samples / "windows/hives/win11" / name for name in ("NTUSER.DAT", "UsrClass.dat"))
    many = {rf"ControlSet002\Services\Dienst {n} é": {"Start": 2} for n in range(2500)}
    system = hive({"Select": {"Current": 2}, **many}, "SYSTEM")
    for data in (*(path.read_bytes() for path in real), system):
        excerpt = excerpt_hive(data, mount_of(data))
        assert in_hive(excerpt) == in_hive(data)
        assert excerpt_hive(excerpt, mount_of(data)) == excerpt


def test_a_shortcut_s_excerpt_keeps_an_accented_target():
    assert target(shortcuts.excerpt_shortcut(shortcut(r"C:\Café\é.exe"))) == r"C:\Café\é.exe"
