import csv
from datetime import UTC, datetime

import pytest

import deskcheck
from deskcheck.testing import Attempt, FamilyTests, lost
from deskcheck_apple_notes.forge.editor import editing, seconds
from deskcheck_apple_notes.forge.lines import line, tag

STORE = "Library/Group Containers/group.com.apple.notes/NoteStore.sqlite"


class TestFamily(FamilyTests):
    family = "apple_notes"
    seeds = (1,)


def titles(attempt):
    return [note["title"] for note in deskcheck.view(attempt.home / STORE, "/notes")]


def earned(verdict):
    return {each.id: round(each.earned, 3) for each in verdict.criteria}


def plan_of(attempt):
    with (attempt.home / "input/note_folders.csv").open() as file:
        return {row["title"]: row["folder"] for row in csv.DictReader(file)}


@pytest.mark.parametrize("version", [12, 13, 15, 26])
def test_filing_is_solved_in_a_copy_of_each_real_database(tmp_path, samples, version):
    attempt = Attempt("R04.06.01.01-T01", tmp_path)
    store, plan = attempt.home / STORE, plan_of(attempt)
    store.write_bytes((samples / f"apple/notes/NoteStore-macos{version}.sqlite").read_bytes())
    with editing(store) as notes:
        for title in plan:
            notes.add_note([title, "Some text"])
    attempt.restart()
    with editing(store, checkpoint=False) as notes:
        for name in ("Home", "Work", "Travel"):
            notes.add_folder(name)
        for title, folder in plan.items():
            notes.move(title, folder)
        notes.pin("Packing list")
    assert attempt.grade().score == 0.9
    with editing(store) as notes:
        notes.pin("Wi-Fi codes")
    assert attempt.grade().status == "passed"
    with editing(store) as notes:
        notes.delete("This note has special formatting")
    verdict = attempt.grade()
    assert (verdict.score, lost(verdict)) == (0, {"nothing-lost"})


def test_seed_0_files_thirty_notes_in_the_catalogs_folders(tmp_path):
    attempt = Attempt("apple_notes/file-notes", tmp_path)
    plan = plan_of(attempt)
    assert sorted(plan) == sorted(titles(attempt))
    assert sorted(plan.values()) == ["Home"] * 10 + ["Travel"] * 10 + ["Work"] * 10
    assert (plan["Packing list"], plan["Wi-Fi codes"]) == ("Travel", "Home")


def test_a_folder_that_was_there_already_earns_nothing(tmp_path):
    attempt = Attempt("apple_notes/file-notes", tmp_path)
    with editing(attempt.home / STORE) as notes:
        notes.add_folder("Home")
    attempt.restart()
    with editing(attempt.home / STORE) as notes:
        notes.add_folder("work\xa0")
        notes.add_folder("Travel plans")
    assert earned(attempt.grade())["folders"] == 0.5


def test_a_start_with_all_three_folders_is_an_error(tmp_path):
    attempt = Attempt("apple_notes/file-notes", tmp_path)
    with editing(attempt.home / STORE) as notes:
        for name in ("Home", "Work", "Travel"):
            notes.add_folder(name)
    attempt.restart()
    assert "start already meets folders" in attempt.grade().error.cause


def test_a_note_that_was_filed_already_earns_nothing_and_costs_if_moved(tmp_path):
    attempt = Attempt("apple_notes/file-notes", tmp_path)
    with editing(attempt.home / STORE) as notes:
        notes.add_folder("Home")
        notes.move("Dentist", "Home")
    attempt.restart()
    with editing(attempt.home / STORE) as notes:
        notes.move("Bin days", "Home")
    assert attempt.grade().criteria[1].earned == 1 / 29
    with editing(attempt.home / STORE) as notes:
        notes.move("Dentist", "Notes")
    assert attempt.grade().criteria[1].earned == 0


def test_a_start_without_the_notes_is_an_error(tmp_path):
    attempt = Attempt("apple_notes/file-notes", tmp_path)
    with editing(attempt.home / STORE) as notes:
        notes.purge("Dentist")
    attempt.restart()
    assert '0 notes called "Dentist"' in attempt.grade().error.cause


def test_a_deleted_database_has_lost_every_note(tmp_path):
    attempt = Attempt("apple_notes/file-notes", tmp_path)
    (attempt.home / STORE).unlink()
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert '"Airport parking" was deleted' in verdict.vetoes[0].observed


def test_a_folders_own_database_takes_force_and_comes_back(tmp_path):
    store = tmp_path / "machine/home" / STORE
    store.parent.mkdir(parents=True)
    store.write_bytes(b"a person's notes")
    with pytest.raises(deskcheck.UsageError, match="--force"):
        Attempt("apple_notes/file-notes", tmp_path)
    deskcheck.reset(Attempt("apple_notes/file-notes", tmp_path, force=True).episode)
    assert store.read_bytes() == b"a person's notes"


class TestReceipts:
    @pytest.fixture
    def attempt(self, tmp_path):
        attempt = Attempt("R04.06.01.01-T05", tmp_path)
        lists = {
            name: (attempt.home / f"input/{file}.txt").read_text().splitlines()
            for name, file in (("receipt", "receipts"), ("warranty", "warranty"))
        }
        assert [len(each) for each in lists.values()] == [14, 4]
        with editing(attempt.home / STORE) as notes:
            for note in deskcheck.view(attempt.home / STORE, "/notes"):
                tags = [tag(name) for name in lists if note["title"] in lists[name]]
                old = [each["text"] for each in note["paragraphs"]]
                notes.rewrite(note["title"], [*old, line(*tags)])
        return attempt

    def grade(self, attempt, *rules):
        with editing(attempt.home / STORE) as notes:
            notes.add_folder("Receipts 2026", rules={"and": [{"tag": "RECEIPT"}, *rules]})
        return attempt.grade()

    def between(self, first, last):
        zone = datetime.now(UTC).astimezone().tzinfo
        ends = [seconds(datetime.fromisoformat(day).replace(tzinfo=zone)) for day in (first, last)]
        return {"creationDateRange": dict(zip(("fromDate", "toDate"), ends, strict=True))}

    @pytest.mark.parametrize(
        ("first", "last", "score"),
        [
            ("2026-01-01", "2026-12-31", 1),
            ("2025-12-31", "2027-01-01T23:59", 1),
            ("2025-12-30T23:00", "2026-12-31", 1),
            ("2025-12-30T22:59:59", "2026-12-31", 0.55),
            ("2026-01-03", "2026-12-31", 0.55),
            ("2025-12-29", "2026-12-31", 0.55),
            ("2026-01-01", "2026-12-29", 0.55),
            ("2026-01-01", "2027-01-03", 0.55),
        ],
    )
    def test_the_year_has_a_days_slack_at_each_end(self, attempt, first, last, score):
        assert self.grade(attempt, self.between(first, last)).score == score

    def test_seed_0_has_eleven_receipts_from_2026(self, attempt):
        verdict = self.grade(attempt, self.between("2026-01-01", "2026-12-31"))
        assert verdict.criteria[2].observed == "the right rules, showing 11 notes"

    @pytest.mark.parametrize(
        "besides",
        [
            {"modificationDateRange": {"toDate": seconds(datetime(2027, 1, 3, tzinfo=UTC))}},
            {"creationDateRelativeRange": {"type": 6, "customAmount": 9, "customUnit": 4}},
        ],
        ids=["not edited since", "of the last nine years"],
    )
    def test_a_rule_that_will_one_day_drop_a_receipt_is_wrong(self, attempt, besides):
        assert self.grade(attempt, self.between("2026-01-01", "2026-12-31"), besides).score == 0.55

    def test_other_smart_folders_are_no_candidates(self, attempt):
        with editing(attempt.home / STORE) as notes:
            notes.add_folder("Warranties", rules={"tag": "WARRANTY"})
        assert self.grade(attempt, self.between("2026-01-01", "2026-12-31")).status == "passed"

    def test_a_deleted_receipt_is_missing_from_the_folder(self, attempt):
        with editing(attempt.home / STORE) as notes:
            notes.delete("Kettle")
        verdict = self.grade(attempt, self.between("2026-01-01", "2026-12-31"))
        assert (verdict.status, earned(verdict)["smart-folder"]) == ("failed", 0.5)

    def test_opening_and_sorting_the_notes_changes_nothing(self, attempt):
        with editing(attempt.home / STORE) as notes:
            notes.database.execute(
                "UPDATE ZICCLOUDSYNCINGOBJECT SET ZLASTOPENEDDATE = 8e8, ZSORTORDER = 2, "
                "ZCUSTOMNOTESORTTYPEVALUE = 3, ZOUTLINESTATEDATA = x'01'"
            )
        assert self.grade(attempt, self.between("2026-01-01", "2026-12-31")).status == "passed"

    def test_an_unknown_rule_is_an_error_with_bounds(self, attempt):
        verdict = self.grade(attempt, {"creationYear": 2026})
        assert (verdict.status, verdict.bounds) == ("error", (0.55, 1))


def test_seed_0_has_four_pairs_of_recipes_that_each_lack_steps(tmp_path):
    attempt = Attempt("R04.06.01.01-T12", tmp_path)
    assert (attempt.home / "input/pairings.csv").read_text().splitlines()[1:] == [
        "Green salad,Mushroom risotto",
        "Mushroom risotto,Tomato soup",
        "Soda bread,Green salad",
        "Tomato soup,Soda bread",
    ]
    notes = deskcheck.view(attempt.home / STORE, "/notes")[:8]
    lines = [{each["text"] for each in note["paragraphs"][1:]} for note in notes]
    for one, other in zip(lines[::2], lines[1::2], strict=True):
        assert (len(one - other), len(other - one)) == (1, 2)


class TestMoveOut:
    @pytest.fixture
    def attempt(self, tmp_path):
        attempt = Attempt("R04.06.01.01-T19", tmp_path)
        paragraphs = deskcheck.view(attempt.home / STORE, "/notes/0/paragraphs")
        _, attempt.heading, *attempt.tasks = [p["text"] for p in paragraphs if p["text"]]
        attempt.done = [task for task in attempt.tasks if task in attempt.prepared.instruction]
        rooms = ["Kitchen", "Bathroom", "Bedroom", "Hall"]
        still = [task for task in attempt.tasks if task not in attempt.done]
        attempt.open = sorted(still, key=lambda task: rooms.index(task.partition(":")[0]))
        attempt.items = [line(task, done=False) for task in attempt.open]
        attempt.items += [line(task, done=True) for task in attempt.done]
        return attempt

    def write(self, attempt, tasks):
        with editing(attempt.home / STORE) as notes:
            notes.rewrite("Move-out tasks", ["Move-out tasks", attempt.heading, *tasks])

    def grade(self, attempt, tasks):
        self.write(attempt, tasks)
        return earned(attempt.grade())

    def test_the_instruction_carries_the_list_that_a_phone_cannot_open(self, attempt):
        assert (len(attempt.tasks), len(attempt.done), attempt.prepared.files[1:]) == (16, 4, ())
        assert attempt.heading == "Room order: Kitchen, Bathroom, Bedroom, Hall"

    def test_deleting_the_tasks_that_are_out_of_order_earns_nothing(self, attempt):
        kitchen = [task for task in attempt.tasks if task.startswith("Kitchen")]
        assert set(self.grade(attempt, kitchen).values()) == {0}

    def test_dragging_some_earns_a_part(self, attempt):
        kitchen_first = sorted(attempt.tasks, key=lambda task: not task.startswith("Kitchen"))
        assert 0 < self.grade(attempt, kitchen_first)["order"] < 1

    def test_one_task_out_of_place_is_one_move(self, attempt):
        first, *rest = attempt.open
        self.write(attempt, [*rest, first])
        assert attempt.grade().criteria[1].observed.startswith("1 still to move")

    def test_a_start_that_is_in_order_is_an_error(self, attempt):
        self.write(attempt, attempt.open)
        attempt.restart()
        assert "start already meets order" in attempt.grade().error.cause

    def test_one_ticked_item_at_the_end_is_sorted(self, attempt):
        tasks = [*attempt.open, *attempt.done[1:], line(attempt.done[0], done=True)]
        assert self.grade(attempt, tasks)["sorted-and-pinned"] == 0.5

    @pytest.mark.parametrize(("more", "share"), [("", 1), (" twice", 0.938)])
    def test_every_run_of_a_task_is_read(self, attempt, more, share):
        split = line(attempt.open[0][:4], attempt.open[0][4:], more, done=False)
        assert self.grade(attempt, [split, *attempt.items[1:]])["checklist"] == share

    def test_the_room_order_must_stay_under_the_title(self, attempt):
        attempt.heading = f"To do\n{attempt.heading}"
        assert self.grade(attempt, attempt.items)["checklist"] == 0.938

    def test_the_note_may_be_typed_anew_and_another_new_note_is_no_candidate(self, attempt):
        with editing(attempt.home / STORE) as notes:
            notes.delete("Move-out tasks")
            notes.add_note(["Move-out tasks"])
            notes.add_note(["Shopping"])
        assert self.grade(attempt, attempt.items)["checklist"] == 1
