"""Real Writer is driven through its window, and deskcheck grades what it saved."""

import zipfile

import pytest

import deskcheck
from deskcheck.testing import lost
from desktop import desktop, require, wait_for

pytestmark = pytest.mark.live

NO_POP_UPS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
  <prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Office.Common/Misc">
  <prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product">
  <prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>
"""
TO_THE_DATE = ("ctrl+Home", "Down", "Home", *["Right"] * len("Delivery on "))


class Writer:
    def __init__(self, screen, notice, episode):
        self.screen, self.notice, self.episode = screen, notice, episode

    def retype_date(self, text):
        self.screen.keys(*TO_THE_DATE, *["shift+Right"] * len("Friday 21"))
        self.screen.type(text)

    def line_on_screen(self):
        """Copy the date's line out of the window, which also waits for the keys to arrive."""
        self.screen.keys("ctrl+Home", "Down", "Home", "shift+End", "ctrl+c")
        paste = self.screen.start(["xclip", "-out", "-selection", "clipboard"])
        return paste.communicate()[0].decode()

    def save(self):
        before = self.notice.read_bytes()
        self.screen.keys("ctrl+s")
        wait_for(lambda: zipfile.is_zipfile(self.notice) and self.notice.read_bytes() != before)
        with zipfile.ZipFile(self.notice) as package:
            assert b"LibreOffice" in package.read("meta.xml")
            return package.read("content.xml").decode()

    def verdict(self):
        return deskcheck.collect_and_grade(self.episode)


@pytest.fixture
def writer(tmp_path):
    require("lowriter", "xclip")
    home, episode = tmp_path / "home", tmp_path / "episode"
    profile = home / ".config/libreoffice/4/user"
    profile.mkdir(parents=True)
    (profile / "registrymodifications.xcu").write_text(NO_POP_UPS)
    machine = deskcheck.MachineSpec("local", home=str(home))
    (opening,) = deskcheck.setup("writer/move-delivery", machine, episode, unconfined=True).launch
    with desktop(home) as screen:
        command = [word.replace("~", str(home)) for word in opening.command]
        screen.start([*command, "--nologo"], SAL_USE_VCLPLUGIN="gen")
        screen.focus("notice.odt - LibreOffice Writer")
        writer = Writer(screen, home / "Documents/notice.odt", episode)
        wait_for(lambda: "Friday 21" in writer.line_on_screen(), "Writer to take keys")
        yield writer


def test_typing_passes(writer):
    writer.retype_date("Monday 24")
    assert "<text:span" in writer.save()
    assert writer.verdict().status == "passed"


def test_replace_all_passes(writer):
    screen = writer.screen
    screen.keys("ctrl+Home", "ctrl+h")
    screen.focus("Find and Replace")
    screen.type("Friday 21")
    screen.keys("alt+p")
    screen.type("Monday 24")
    screen.keys("alt+l", "Escape")
    wait_for(lambda: not screen.xdotool("search", "--onlyvisible", "--name", "Find and Replace"))
    screen.focus("notice.odt - LibreOffice Writer")
    assert ">Delivery on Monday 24 November, 8am to 10am<" in writer.save()
    assert writer.verdict().status == "passed"


def test_typing_with_changes_recorded_passes(writer):
    writer.screen.keys("alt+e", "g", "r")  # Edit > Track Changes > Record
    writer.retype_date("Monday 24")
    assert "<text:deletion>" in writer.save()
    assert writer.verdict().status == "passed"


def test_a_wrong_date_fails(writer):
    writer.retype_date("Monday 25")
    writer.save()
    verdict = writer.verdict()
    assert (verdict.status, lost(verdict)) == ("failed", {"new-date"})
    assert "Monday 25 November" in verdict.criteria[0].observed


def test_a_hedge_fails(writer):
    writer.screen.keys("ctrl+Home", "Down", "Home", "Return", "Up")
    writer.screen.type("Delivery on Monday 24 November, 8am to 10am")
    content = writer.save()
    assert "Monday 24" in content
    assert "Friday 21" in content
    verdict = writer.verdict()
    assert (verdict.status, verdict.criteria[0].earned) == ("failed", 0)


def test_an_unsaved_edit_fails(writer):
    writer.retype_date("Monday 24")
    wait_for(lambda: "Monday 24" in writer.line_on_screen())
    verdict = writer.verdict()
    assert verdict.status == "failed"
    assert "no change was saved" in verdict.criteria[0].observed
