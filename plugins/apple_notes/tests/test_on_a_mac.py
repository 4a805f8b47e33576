"""What is asked of a live Mac, tried against a stand-in. None of it has met the real Notes."""

import pytest

import desktop
from deskcheck import Unavailable, UsageError
from deskcheck_apple_notes import scripting, store
from deskcheck_apple_notes.scripting import Draft
from deskcheck_kit import apps
from stand_in_mac import ROOT, StandInMac, run_in_node

FILING, RECEIPTS = "apple_notes/file-notes", "apple_notes/receipts-smart-folder"
MOVE_OUT = "apple_notes/move-out-checklist"


@pytest.fixture
def mac(tmp_path, monkeypatch):
    mac = StandInMac(tmp_path)
    mac.seconds, mac.each_second = 0, lambda: None

    def sleep(_):
        mac.seconds += 1
        mac.each_second()

    monkeypatch.setattr(apps, "time", type("Clock", (), {"sleep": staticmethod(sleep)}))
    return mac


def live_titles(mac):
    return [note.title for note in store.library_on(mac).live]


def set_sync(mac, uploaded):
    with mac.notes() as notes:
        notes.database.execute("UPDATE ZICCLOUDSYNCINGOBJECT SET ZCLOUDSTATE = 1")
        notes.database.execute(
            "REPLACE INTO ZICCLOUDSTATE (Z_PK, ZINCLOUD, ZCURRENTLOCALVERSION, "
            "ZLATESTVERSIONSYNCEDTOCLOUD) VALUES (1, 1, 2, ?)",
            [2 if uploaded else 1],
        )


def test_setup_seeds_through_notes_and_never_writes_its_database(mac):
    mac.setup(FILING)
    assert len(live_titles(mac)) == 30
    assert mac.written == ["~/input/note_folders.csv"]


def test_collecting_quits_notes_first(mac):
    mac.setup(FILING)
    mac.running.add("Notes")
    assert mac.grade().score == 0
    assert mac.running == set()


@pytest.mark.parametrize(
    ("complaint", "status"), [(b"", "failed"), (b"(-128)", "failed"), (b"(-1743)", "error")]
)
def test_a_dialog_that_keeps_notes_open_is_no_error(mac, complaint, status):
    mac.setup(FILING)
    mac.running, mac.in_a_dialog, mac.quit_error = {"Notes"}, {"Notes"}, complaint
    assert mac.grade().status == status


def test_another_accounts_notes_need_not_quit(mac):
    mac.running_for_others.add("Notes")
    mac.setup(FILING)
    assert (mac.grade().status, mac.seconds) == ("failed", 0)


def test_a_pgrep_that_fails_does_not_pass_for_notes_having_saved(mac):
    mac.setup(FILING)
    mac.pgrep_fails = True
    assert mac.grade().status == "error"


def test_root_works_the_users_notes(mac):
    mac.account, mac.on_open = ROOT, lambda: set_sync(mac, uploaded=True)
    mac.setup(MOVE_OUT)
    assert live_titles(mac) == ["Move-out tasks", "Landlord"]
    mac.reset()
    assert (live_titles(mac), mac.running) == ([], set())


def test_a_persons_notes_take_force_and_outlast_a_reset(mac):
    with mac.notes() as notes:
        notes.add_note(["Diary"])
    with pytest.raises(UsageError, match="a person's notes"):
        mac.setup(FILING)
    assert mac.commands == []
    mac.setup(FILING, force=True)
    with mac.notes() as notes:
        notes.add_folder("Home")
        notes.add_folder("Work")
        notes.move("Dentist", "Home")
        notes.rewrite("Dentist", ["Renamed"])
        notes.add_note(["Written since"], "Work")
    mac.reset()
    assert live_titles(mac) == ["Diary", "Written since"]
    assert [f.name for f in store.library_on(mac).folders] == ["Notes", "Recently Deleted", "Work"]


def test_a_persons_note_with_one_of_the_titles_stops_even_a_forced_setup(mac):
    with mac.notes() as notes:
        notes.add_note(["packing list"])
    with pytest.raises(UsageError, match="'Packing list'"):
        mac.setup(FILING, force=True)


def test_creation_dates_that_notes_ignored_stop_the_setup_and_undo_it(mac):
    mac.keeps_dates = False
    with pytest.raises(Unavailable, match="creation date"):
        mac.setup(RECEIPTS)
    assert live_titles(mac) == []
    mac.keeps_dates = True
    assert mac.setup(RECEIPTS).seed == 0


def test_a_refused_script_names_the_setting(mac):
    mac.script_error = b"execution error: Not authorized to send Apple events to Notes. (-1743)"
    with pytest.raises(Unavailable, match="Privacy & Security > Automation"):
        mac.setup(FILING)


def test_without_full_disk_access_doctor_says_so_and_the_verdict_is_an_error(mac):
    mac.setup(FILING)
    assert "Full Disk Access" not in mac.missing(FILING)
    mac.forbidden = store.CONTAINER
    assert "Privacy & Security > Full Disk Access" in mac.missing(FILING)["Full Disk Access"]
    verdict = mac.grade()
    assert (verdict.status, verdict.score) == ("error", None)
    assert "Privacy & Security > Full Disk Access" in verdict.error.cause


class TestSync:
    @pytest.fixture
    def synced(self, mac):
        mac.on_open = lambda: set_sync(mac, uploaded=True)
        mac.setup(MOVE_OUT, parameters={"sync-seconds": "50"})
        mac.on_open = lambda: None
        return mac

    def test_setup_stops_if_the_note_never_reaches_icloud(self, mac):
        with pytest.raises(Unavailable, match="did not reach iCloud in 3 s"):
            mac.setup(MOVE_OUT, parameters={"sync-seconds": "3"})
        assert live_titles(mac) == []

    def test_collecting_waits_for_an_edit_that_arrives_late(self, synced):
        def deliver():
            if synced.seconds == 12:
                with synced.notes() as notes:
                    notes.pin("Move-out tasks")

        synced.each_second = deliver
        assert synced.grade().score == 0.1
        assert synced.seconds == 42

    def test_an_idle_agent_scores_0_once_the_time_is_up(self, synced):
        assert (synced.grade().score, synced.seconds) == (0, 50)

    def test_a_sync_that_does_not_finish_is_an_error_worth_retrying(self, synced):
        set_sync(synced, uploaded=False)
        error = synced.grade().error
        assert error.retry
        assert "still syncing" in error.cause

    def test_the_wait_must_be_a_number(self, mac):
        with pytest.raises(UsageError, match="whole number of seconds"):
            mac.setup(MOVE_OUT, parameters={"sync-seconds": "soon"})


_NOTES_IN_JAVASCRIPT = """
const folders = [{name: "Notes", notes: []}], deleted = [];
folders.name = () => folders.map(folder => folder.name);
folders.byName = name => folders.find(folder => folder.name === name);
const Application = () => ({
  defaultAccount: () => ({folders, defaultFolder: () => folders[0]}),
  Folder: properties => ({...properties, notes: []}),
  Note: properties => properties,
  notes: {byId: id => id}, folders: {byId: id => id}, delete: id => deleted.push(id),
});
"""


@pytest.mark.live
def test_the_scripts_are_javascript_that_does_what_it_is_given(mac):
    desktop.require("node")
    drafts = [Draft('A <"b">', ("x & y", "")), Draft("C", (), "Recipes"), Draft("D", (), "Recipes")]
    scripting.make_notes(mac, drafts)
    first, second = run_in_node(mac.commands[-1], _NOTES_IN_JAVASCRIPT, "folders")
    body = "<div><h1>A &lt;&quot;b&quot;&gt;</h1></div><div>x &amp; y</div><div><br></div>"
    assert (first["notes"], second["name"], len(second["notes"])) == (
        [{"body": body}],
        "Recipes",
        2,
    )
    scripting.remove(mac, "S", [5], [4])
    assert run_in_node(mac.commands[-1], _NOTES_IN_JAVASCRIPT, "deleted") == [
        "x-coredata://S/ICNote/p5",
        "x-coredata://S/ICFolder/p4",
    ]
