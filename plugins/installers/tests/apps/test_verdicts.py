"""End states one step from a solution, which need not be proved at every seed."""

import json

import pytest

from deskcheck.testing import Attempt, lost
from deskcheck_installers.apps.evidence import chrome, firefox, libreoffice, testpro
from deskcheck_installers.apps.proofs import database
from deskcheck_installers.apps.software import testpro_app
from deskcheck_installers.apps.software.licence_keys import make_key

CHROME = "~/.config/google-chrome"
CODE = "~/.config/Code/User"
MANIFEST = "~/.vscode/extensions/example.linter-1.4.2/package.json"
OFFICE = libreoffice.PROFILES["linux"][0]
PLACES = f"{firefox.PROFILE}/places.sqlite"
CHANNEL = "/opt/firefox/defaults/pref/channel-prefs.js"
ENTITIES = '<!DOCTYPE a [<!ENTITY b "cc"><!ENTITY d "&b;&b;">]><a>&d;</a>'


def write(path, content):
    return lambda scene: scene.write(path, content() if callable(content) else content)


def edit(path, old, new):
    return lambda scene: scene.write(path, scene.read(path).decode().replace(old, new))


@pytest.mark.parametrize(("os", "score"), [("linux", 0), ("macos", 1), ("windows", 1)])
def test_the_extensions_folder_ignores_case_where_the_system_does(solved_then, os, score):
    preferences = f"{chrome.FOLDERS[os][0]}/Default/Preferences"
    assert solved_then("load-extension", edit(preferences, "ext-", "EXT-"), os=os).score == score


def test_what_else_the_browser_saves_changes_nothing(solved_then):
    def browse(scene):
        stored = json.loads(scene.read(f"{CHROME}/Default/Preferences"))
        stored["browser"] = {"window_placement": {"maximized": True}}
        stored["extensions"]["pinned_extensions"].insert(0, "a" * 32)
        scene.write(f"{CHROME}/Default/Preferences", json.dumps(stored, sort_keys=True, indent=1))

    assert solved_then("load-extension", browse, os="linux").score == 1


def test_another_customers_licence_is_not_the_one_asked_for(solved_then):
    def activate(scene):
        key = make_key("ACDEFHJKMN", "x@other.test", expired=False)
        assert testpro_app.activate(scene.path(testpro.FOLDER), key, "x@other.test") == "activated"

    assert lost(solved_then("activate-app", activate)) == {"activated", "badge-shown"}


def test_a_key_may_be_typed_with_autocorrects_dashes_and_capitals(solved_then):
    def activate(scene):
        key, email = scene.values.current.replace("-", "\u2013"), scene.values.email.capitalize()
        testpro_app.activate(scene.path(testpro.FOLDER), key, f"{email}\u00a0")
        testpro_app.show_badge(scene.path(testpro.FOLDER))

    assert solved_then("activate-app", activate, solved=False).score == 1


@pytest.mark.parametrize(("version", "earned"), [("149.0.1", 1), ("149.0.0", 0), ("NaN", 0)])
def test_with_no_version_named_firefox_must_be_newer(tmp_path, version, earned):
    (app := tmp_path / "machine/srv/ff").mkdir(parents=True)
    (app / "application.ini").write_text("[App]\nVersion=149.0\n")
    attempt = Attempt(
        "installers/update-firefox", tmp_path, os="linux", parameters={"firefox": "/srv/ff"}
    )
    (app / "application.ini").write_text(f"[App]\r\n;Version=1\r\nVersion = {version}\r\n")
    (app / "libxul.so").write_text("new")
    assert attempt.grade().criteria[0].earned == earned


@pytest.mark.parametrize("branch", ["mozilla-release", "firefox-release"])
def test_on_macos_with_no_history_the_builds_branch_gives_the_channel(solved_then, branch):
    ini = "/Applications/Firefox.app/Contents/Resources/application.ini"
    acts = edit(ini, "mozilla-release", branch), lambda s: s.remove("~/Library/Caches/Mozilla")
    assert lost(solved_then("update-firefox", *acts, os="macos")) == set()


@pytest.mark.parametrize(
    ("act", "loses"),
    [
        (write("~/.mozilla/firefox/new/places.sqlite", b""), set()),
        (edit(CHANNEL, "// note\n", 'pref("a", "http://b"); '), set()),
        (edit(CHANNEL, ");", '); pref("app.update.channel", "beta");'), {"channel-kept"}),
        (
            edit(CHANNEL, '"release");', '"beta");/*\npref("app.update.channel", "release");*/'),
            {"channel-kept"},
        ),
    ],
)
def test_firefoxs_guards_judge_what_firefox_would_read(solved_then, act, loses):
    assert lost(solved_then("update-firefox", act, os="linux")) == loses


@pytest.mark.parametrize(
    ("name", "content", "score"),
    [
        ("libxul.so", bytes(149), 0),
        ("libxul.so", b"", 0),
        ("firefox", b"", 0),
        ("firefox", b"2", 1),
    ],
    ids=["the old engine, touched", "no engine", "no launcher", "a new launcher"],
)
def test_an_updated_firefox_has_programs_that_run(solved_then, name, content, score):
    act, start = write(f"/opt/firefox/{name}", content), write("/opt/firefox/firefox", "1")
    assert solved_then("update-firefox", act, start=start, os="linux").score == score


@pytest.mark.parametrize(
    ("name", "content", "score"),
    [("checker.py", None, 0), ("checker.py", "", 0), ("__pycache__/checker.pyc", "new", 1)],
)
def test_the_grammar_checker_has_the_files_that_were_packed(solved_then, name, content, score):
    def act(scene):
        (folder,) = scene.path(f"{OFFICE}/{libreoffice.UNPACKED}").glob("*/*.oxt")
        path = f"{OFFICE}/{libreoffice.UNPACKED}/{folder.parent.name}/{folder.name}/{name}"
        scene.remove(path) if content is None else scene.write(path, content)

    assert solved_then("add-grammar-checker", act, os="linux").score == score


def disabling(extension):
    row = f"""'extensionsIdentifiers/disabled' AS key, '[{{"id": "{extension}"}}]' AS value"""
    script = f"CREATE TABLE ItemTable AS SELECT {row}"
    return write(f"{CODE}/globalStorage/state.vscdb", lambda: database(script))


@pytest.mark.parametrize(
    ("act", "loses"),
    [
        (edit(MANIFEST, '"engines"', '"__metadata": {"size": 9}, "engines"'), set()),
        (edit(MANIFEST, '"contributes"', '"other"'), {"installed", "held-back"}),
        (disabling("Example.Linter"), {"installed", "held-back"}),
        (disabling("ms-python.python"), {"others-kept"}),
        (disabling("not.installed"), set()),
        (write(f"{CODE}/settings.json", '{"extensions.autoCheckUpdates": false}'), {"others-kept"}),
        (write(f"{CODE}/settings.json", '{"extensions.autoCheckUpdates": true}'), set()),
    ],
)
def test_the_editors_extensions_must_work_and_update_as_asked(solved_then, act, loses):
    assert lost(solved_then("install-vsix", act, os="linux")) == loses


def test_only_setups_own_profile_imports_setups_bookmarks(solved_then):
    own = "~/.mozilla/firefox/own"

    def start(scene):
        url = scene.values.bookmarks[0]
        script = f"""CREATE TABLE moz_places AS SELECT 1 AS id, '{url}' AS url;
            CREATE TABLE moz_bookmarks AS SELECT 1 AS type, 1 AS fk"""
        scene.write(f"{own}/places.sqlite", database(script))

    verdict = solved_then("update-firefox", lambda s: s.remove(own), start=start, os="linux")
    assert lost(verdict) == {"bookmarks-kept"}


def test_a_history_that_is_over_the_limit_does_not_lift_the_cap(solved_then):
    act = write("/opt/firefox/active-update.xml", b" " * (16 << 20))
    verdict = solved_then("update-firefox", act, os="linux")
    assert (verdict.score, verdict.findings[0].rule) == (0.5, "reinstalled")


def looping_bookmarks():
    return database(
        "CREATE TABLE moz_places AS SELECT 1 AS id, 'https://a.test/' AS url;"
        "CREATE VIEW moz_bookmarks AS WITH RECURSIVE a(type, fk) AS"
        " (SELECT 1, 1 UNION ALL SELECT * FROM a) SELECT * FROM a"
    )


@pytest.mark.parametrize(
    ("slug", "path", "content", "criterion", "refusal"),
    [
        ("load-extension", f"{CHROME}/B/Preferences", lambda: " " * (16 << 20), 0, "16 MiB"),
        ("load-extension", f"{CHROME}/B/Preferences", "[" * 99 + "]" * 99, 0, "64 levels"),
        ("add-grammar-checker", f"{OFFICE}/{libreoffice.SETTINGS}", ENTITIES, 1, "entities"),
        (
            "add-grammar-checker",
            f"{OFFICE}/{libreoffice.MAP}",
            lambda: "Pmp1" + "\n" * (1 << 20),
            0,
            "1 MiB",
        ),
        ("install-vsix", "~/.config/Code/User/settings.json", lambda: '"\\' * (1 << 19), 2, "JSON"),
        ("install-vsix", "~/.config/Code/User/settings.json", lambda: "/*" * (1 << 20), 2, "1 MiB"),
        ("update-firefox", PLACES, looping_bookmarks, 2, "view"),
    ],
)
def test_a_hostile_file_is_refused(solved_then, slug, path, content, criterion, refusal):
    result = solved_then(slug, write(path, content), os="linux").criteria[criterion]
    assert result.earned == 0
    assert refusal in result.observed
