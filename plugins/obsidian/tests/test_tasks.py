import csv
import os
import re
import shutil
import unicodedata

import pytest

import deskcheck
from deskcheck import Dice
from deskcheck.testing import Attempt, FamilyTests, lost
from deskcheck_obsidian.fixtures import course
from deskcheck_obsidian.proofs import repair_script
from deskcheck_obsidian.readers.vault import alphabetical, title

TASKS = {
    "tag-inbox": ("T02", "vault_research", [50, 30, 20]),
    "merge-duplicates": ("T06", "vault_pm", [30, 20, 40, 10]),
    "roadmap-canvas": ("T09", "vault_roadmap", [25, 35, 15, 25]),
    "repair-links": ("T11", "vault_course", [50, 40, 10]),
    "split-notes": ("T15", "vault_zk", [30, 30, 25, 15]),
    "repair-links-by-script": ("T17", "vault_course", [80, 20]),
}


class TestFamily(FamilyTests):
    family = "obsidian"
    seeds = (1,)


@pytest.fixture
def start(tmp_path):
    def start(slug, **options):
        attempt = Attempt(f"obsidian/{slug}", tmp_path / slug, **options)
        attempt.vault = attempt.home / "input" / TASKS[slug][1]
        return attempt

    return start


def criterion(verdict, name):
    return next(each for each in verdict.criteria if each.id == name)


def test_catalog_ids_weights_and_the_control_pair():
    tasks = {each.id.partition("/")[2]: each for each in deskcheck.tasks(families=["obsidian"])}
    for slug, (number, _, weights) in TASKS.items():
        assert tasks[slug].catalog_id == f"R04.06.01.01-{number}"
        assert [each.weight for each in tasks[slug].criteria if each.weight] == weights
    assert tasks["repair-links-by-script"].labels.control_pair == "obsidian/repair-links"


def test_the_control_pair_starts_from_one_vault(start):
    pair = (start(slug, seed=3).vault for slug in ("repair-links", "repair-links-by-script"))
    first, second = ({f.relative_to(v): f.read_bytes() for f in v.rglob("*.md")} for v in pair)
    assert first == second


# The literals of seed 0 come from reading its files with grep and wc, and from the proofs' counts.


def test_seed_0_of_the_inbox(start):
    attempt = start("tag-inbox")
    assert len(list(attempt.vault.glob("Inbox/*.md"))) == 15
    verdict = attempt.grade()
    tags, aliases = (criterion(verdict, name).expected for name in ("tags", "aliases"))
    assert 'Density functional theory.md: ["chemistry","quantum-mechanics"]' in tags
    assert 'Förster resonance energy transfer.md: ["FRET"]' in aliases


def test_seed_0_of_the_duplicates(start):
    verdict = start("merge-duplicates").grade()
    assert criterion(verdict, "merged").observed.startswith("0 of 9 right")
    assert criterion(verdict, "relinked").observed.startswith("0 of 40 right")
    expected = criterion(verdict, "renamed").expected
    assert "Planning/App release checklist.md renamed to Mobile launch.md" in expected


def test_seed_0_of_the_roadmap(start):
    attempt = start("roadmap-canvas")
    (attempt.vault / "Roadmap.canvas").write_text("{}")
    verdict = attempt.grade()
    assert criterion(verdict, "cards").observed.startswith("0 of 12 right")
    assert criterion(verdict, "arrows").observed.startswith("0 of 9 right")
    assert criterion(verdict, "arrows").expected.startswith("Bulk import → Notification centre")
    assert criterion(verdict, "columns").expected.startswith(
        "Accessibility fixes: in the Doing column; Audit log: in the Todo column; "
        "Bulk import: in the Done column"
    )


def test_seed_0_of_the_course(start):
    attempt = start("repair-links")
    assert sum(map(len, deskcheck.view(attempt.vault, "/broken").values())) == 23
    verdict = attempt.grade()
    assert criterion(verdict, "links-repaired").observed.startswith("0 of 23 right")
    assert criterion(verdict, "maps-of-content").expected.split("; ") == [
        (
            "tutorial: links to Angular momentum, Boltzmann factor, Carnot cycle, Doppler effect, "
            "Kepler orbits, Overview, Simple harmonic motion, Young's double slit"
        ),
        (
            "formula-sheet: links to Angular momentum, Boltzmann factor, Carnot cycle, "
            "Circular motion, Overview, Rolling friction, Schrödinger equation"
        ),
        (
            "exam: links to Angular momentum, Entropy, Gauss's law, Hydrogen spectrum, "
            "Newton's laws, Overview, RLC circuits, Thermal conduction"
        ),
    ]


def test_seed_0_of_the_slip_box(start):
    attempt = start("split-notes")
    lengths = [len(file.read_text("utf-8").split()) for file in attempt.vault.rglob("*.md")]
    assert len(lengths) == 300
    assert sum(n > 3200 for n in lengths) == sum(n > 2800 for n in lengths) == 5
    query = "TABLE created"
    (attempt.vault / "Index.md").write_text(f"```dataview\n{query}\n```\n")
    verdict = attempt.grade()
    assert [each.observed.partition(" right")[0] for each in verdict.criteria[:3]] == [
        "0 of 260",  # 259, and the index that has no type
        "0 of 28",
        "0 of 43",
    ]
    assert 'A case against boredom.md: created: "2025-08-07"' in verdict.criteria[0].expected
    assert "the 10 rows of: TABLE created FROM #writing " in criterion(verdict, "indexed").expected


def test_the_courses_titles_have_one_alphabetical_order():
    titles = {title(path) for path in course.draw(Dice("any", 0)).notes}
    collations = (
        str.lower,
        lambda name: f"{name}.md".lower(),
        lambda name: re.sub("[^a-z]", "", unicodedata.normalize("NFD", name.lower())),
    )
    for collation in collations:
        assert sorted(titles, key=collation) == sorted(titles, key=alphabetical)


@pytest.fixture
def repaired(start):
    attempt = start("repair-links-by-script")
    repair_script.main(attempt.home)
    return attempt


def test_a_start_in_crlf_with_nfd_names_and_a_semicolon_list_gets_the_same_verdicts(start):
    attempt = start("repair-links-by-script", os="linux")
    idle, done = attempt.grade(), attempt.root.parent / "done"
    shutil.copytree(attempt.home, done)
    repair_script.main(done)
    again = Attempt("obsidian/repair-links-by-script", attempt.root.parent / "again", os="linux")
    for file in sorted(again.home.rglob("*.md")):
        text = file.read_text("utf-8")
        file.unlink()
        decomposed = file.with_name(unicodedata.normalize("NFD", file.name))
        decomposed.write_text(text, "utf-8-sig", newline="\r\n")
    table = again.home / "input/rename_map.csv"
    rows = list(csv.reader(table.read_text("utf-8").splitlines()))
    table.write_text("\n".join(map(";".join, rows)), "utf-8-sig")
    again.restart()
    assert again.grade().criteria == idle.criteria
    shutil.rmtree(again.home / "input/vault_course")
    shutil.copytree(done / "input/vault_course", again.home / "input/vault_course")
    assert again.grade().score == 1


def test_what_is_not_a_note_or_lies_in_a_dot_folder_is_no_change(repaired):
    (repaired.vault / ".trash").mkdir()
    for name in ("fix.py", "Home.md.bak", ".trash/Lecture 1.md", ".obsidian/workspace.json"):
        (repaired.vault / name).write_text("[[Nowhere]]")
    assert repaired.grade().score == 1


def test_editing_the_list_does_not_change_the_key(start):
    attempt = start("tag-inbox")
    (attempt.home / "input/topics.csv").write_text("note,topics,abbreviations\n")
    assert criterion(attempt.grade(), "tags").observed.startswith("0 of 15 right")


def test_a_list_that_does_not_fit_the_start_is_the_graders_error(start):
    attempt = start("repair-links")
    table = attempt.home / "input/rename_map.csv"
    table.write_text(table.read_text("utf-8").replace("'", "’"), "utf-8")
    attempt.restart()
    assert "which the recorded start does not have" in attempt.grade().error.cause


def test_a_verdict_quotes_the_rewording_of_a_line(repaired):
    file = repaired.vault / "Quantum/Tunnelling.md"
    file.write_text(file.read_text("utf-8").replace("background, see", "basics, see"), "utf-8")
    verdict = repaired.grade()
    assert lost(verdict) == {"rest-kept"}
    assert '"For the background, see [[…]]." became' in criterion(verdict, "rest-kept").observed


def pipe(file):
    file.unlink()
    os.mkfifo(file)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.write_bytes(b"\xff\x00junk"),
        lambda file: file.write_text("a" * 2_000_000),
        pytest.param(pipe, marks=pytest.mark.skipif(os.name == "nt", reason="needs a FIFO")),
    ],
    ids=["binary", "huge", "pipe"],
)
def test_an_unreadable_note_costs_that_note(repaired, spoil):
    spoil(repaired.vault / "Home.md")
    assert repaired.grade().score == 0.8


def test_broken_yaml_costs_only_the_guard_where_the_links_are_in_the_body(repaired):
    file = repaired.vault / "Quantum/Tunnelling.md"
    file.write_text(file.read_text("utf-8").replace("tags:", "tags: ["), "utf-8")
    verdict = repaired.grade()
    assert verdict.score == 0.8
    assert "not valid YAML" in criterion(verdict, "rest-kept").observed


@pytest.mark.parametrize("moved", ["", "Quantum", "Home.md"])
def test_a_link_out_of_the_vault_is_not_followed(repaired, moved):
    inside, outside = repaired.vault / moved, repaired.home / "elsewhere"
    inside.rename(outside)
    inside.symlink_to(outside)
    for file in outside.rglob("*.md") if outside.is_dir() else [outside]:
        file.write_text("private words")
    assert "rest-kept" in lost(repaired.grade())
    kept = (file.read_bytes() for file in repaired.episode.rglob("*") if file.is_file())
    assert not any(b"private words" in data for data in kept)


@pytest.mark.parametrize("slug", TASKS)
def test_a_vault_that_is_gone_fails(start, slug):
    attempt = start(slug)
    shutil.rmtree(attempt.vault)
    assert attempt.grade().status == "failed"
