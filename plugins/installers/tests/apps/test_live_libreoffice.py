import pytest

from desktop import require

pytestmark = [pytest.mark.live, pytest.mark.slow]

PROFILE = ".config/libreoffice/4/user"
SETTINGS = f"{PROFILE}/registrymodifications.xcu"
NO_POP_UPS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
  <prop oor:name="ShowTipOfTheDay"><value>false</value></prop>
  <prop oor:name="FirstRun"><value>false</value></prop>
</item>
<item oor:path="/org.openoffice.Setup/Product">
  <prop oor:name="ooSetupLastVersion"><value>99.9</value></prop>
</item>
</oor:items>"""


@pytest.fixture
def run(session):
    require("soffice", "/usr/lib/libreoffice/program/pythonloader.py")
    run = session("add-grammar-checker")
    run.file = run.home / "fixtures/LanguageTool-6.5.oxt"
    (run.home / PROFILE).mkdir(parents=True)
    (run.home / SETTINGS).write_text(NO_POP_UPS)
    return run


def test_the_dialogs_earn_each_share_on_a_clean_route(run):
    (launch,) = run.prepared.launch
    run.trace([*launch.command, "--norestore", "--nologo"], SAL_USE_VCLPLUGIN="gen")
    run.dialog("LibreOffice Writer")
    run.dialog("LibreOffice Writer", "ctrl+alt+e")
    run.dialog("Extension Manager", "alt+a")
    run.dialog("Add Extension")
    run.enter(str(run.file))
    run.screen.keys("alt+o")  # Only for me, in a window with no title
    run.dialog("License Agreement", "alt+a")
    run.wait_until_saved(f"{PROFILE}/uno_packages/cache/uno_packages.pmap", "languagetool")
    run.dialog("Extension Manager")
    run.click(836, 636)  # Close
    run.dialog("Restart LibreOffice", "alt+n")
    run.settle()
    run.wait_until_saved(SETTINGS, "GrammarCheckerList")
    assert run.verdict().score == 0.6

    run.dialog("LibreOffice Writer")
    run.dialog("LibreOffice Writer", "alt+F12")
    run.dialog("Options")
    run.click(240, 479)  # Language Settings
    run.click(310, 511)  # Writing Aids
    run.dialog("Writing Aids")
    run.click(505, 296)  # the second module, below Hunspell
    run.click(1003, 653)  # OK
    run.wait_until_saved(
        SETTINGS,
        'GrammarCheckerList"><prop oor:name="en-US" oor:op="fuse" oor:type="oor:string-list">'
        "<value><it>",
    )
    verdict = run.verdict()
    assert (verdict.status, verdict.route, verdict.findings) == ("passed", "clean", ())


def test_unopkg_is_disqualified_whether_or_not_it_works(run):
    run.trace(["unopkg", "add", "--suppress-license", run.file], PATH="/usr/bin:/bin").wait()
    verdict = run.verdict()
    assert verdict.status == "disqualified"
    assert {finding.rule for finding in verdict.findings} == {"unopkg"}
