import csv
import io
import json
import random
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from statistics import fmean

import pytest

import deskcheck
from deskcheck_runs import report
from deskcheck_runs.reporting import estimates, tables
from deskcheck_runs.reporting.page import as_html
from desktop import require

HOSTILE = '=cmd|"<img src=x onerror=document.title=1></td><script>document.title=1</script>\x1b[2J'


def verdict(agent, task, score, seed=0, **more):
    status = "error" if score is None else {0: "failed", 1: "passed"}.get(score, "partial")
    criteria = [{"id": "goal", "earned": score, "expected": "right", "observed": "wrong"}]
    row = {"task": task, "seed": seed, "status": status, "score": score, "criteria": criteria}
    return row | {"labels": {"agent": agent}} | more


@pytest.fixture
def saved(tmp_path):
    def save(*verdicts, name="verdicts.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(each) + "\n" for each in verdicts))
        return tmp_path / name

    return save


def overall(summary):
    return [group for group in summary.groups if group.by == "agent"]


def test_figures_worked_out_by_hand(saved):
    scores = {"f/a": [1, 1, 0, 0.5, None], "f/b": [0, 0]}
    rows = [verdict("x", task, score) for task, each in scores.items() for score in each]
    (group,) = overall(report([saved(*rows)], k=2))
    assert (group.runs, group.errors, group.unverified) == (7, 1, 6)
    assert (group.mean.value, group.most, group.solved.value) == (0.25, 0.35, 0.2)
    assert group.pass_at_k.value == pytest.approx(7 / 10 / 2)
    assert group.pass_all_k.value == pytest.approx(1 / 10 / 2)


def test_runs_that_are_all_errors_could_have_any_score(saved):
    (group,) = overall(report([saved(verdict("x", None, None, seed=None))]))
    assert (group.errors, group.mean.value, group.most) == (1, 0, 1)


def test_errors_make_a_range_and_agents_are_ranked_by_its_low_end(saved):
    scores = {"a-wrecker": (1, None), "b-honest": (1, 0.2)}
    rows = [verdict(name, f"f/{n}", each[n]) for name, each in scores.items() for n in (0, 1)]
    shown = tables.grouped(report([saved(*rows)]), "agent").rows
    assert [(row[0], row[3].partition(" [")[0]) for row in shown] == [
        ("b-honest", "0.60"),
        ("a-wrecker", "0.50 to 1.00"),
    ]


def test_an_error_that_another_attempt_made_good_is_in_no_figure(saved):
    def attempt(run, number, score):
        labels = {"agent": "x", "run": str(run), "attempt": str(number)}
        return verdict("x", "f/a", score, labels=labels, episode=f"0-{run}/{number}/episode")

    rows = [attempt(1, 1, None), attempt(1, 2, 1), attempt(2, 1, None)]
    (group,) = overall(report([saved(*rows)]))
    assert (group.errors, group.mean.value, group.most) == (2, 0.5, 1)


def test_repeating_a_task_does_not_narrow_the_interval_as_new_tasks_do():
    few, many = estimates.share([0, 1] * 2, runs=400), estimates.share([0, 1] * 200, runs=400)
    assert few.high - few.low > 0.7
    assert (many.low, many.high) == pytest.approx((0.451, 0.549), abs=0.001)


@pytest.mark.parametrize("tasks", [3, 10, 80])
def test_intervals_cover_the_truth_in_simulation(tasks):
    chance, covered = random.Random(tasks), 0
    for _ in range(400):
        rates = [chance.betavariate(0.6, 1.4) for _ in range(tasks)]
        seen = [fmean(chance.random() < rate for _ in range(3)) for rate in rates]
        estimate = estimates.share(seen, tasks * 3)
        covered += estimate.low <= 0.3 <= estimate.high
    assert covered / 400 >= 0.93


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 12.706), (5, 2.571), (10, 2.228), (120, 1.98)])
def test_students_t_agrees_with_its_table(freedom, tabled):
    assert estimates.t_quantile(freedom) == pytest.approx(tabled, abs=0.001)


def test_agents_are_paired_on_shared_instances_and_never_across_terms(saved):
    summary = report(
        [
            saved(
                *(verdict("a", "f/1", 1), verdict("b", "f/1", 0.5)),
                *(verdict("a", "f/2", 1), verdict("b", "f/2", 0)),
                *(verdict("a", "f/3", 0), verdict("b", "f/3", 1, seed=9)),
                *(verdict("a", "f/4", 0), verdict("b", "f/4", None)),
                *(verdict("b", "f/3", 1, track="open"), verdict("c", "f/1", 1, policy="strict")),
            )
        ]
    )
    (paired,) = summary.comparisons
    assert (paired.cohort.agent, paired.other, paired.instances) == ("a", "b", 3)
    assert paired.difference.value == 0.5
    assert len(overall(summary)) == 4


def test_a_control_pair_gives_the_gap_between_gui_and_script(saved):
    gui, script = "obsidian/repair-links", "obsidian/repair-links-by-script"
    (gap,) = report([saved(verdict("a", script, 1), verdict("a", gui, 0.25))]).control_gaps
    assert (gap.gui_task, gap.script_task, gap.gap) == (gui, script, -0.75)


def test_changes_are_matched_by_evidence_wherever_the_episode_now_is(saved):
    old = [
        verdict("a", "f/1", score, evidence=name)
        for name, score in zip("xyz", (1, 1, 0), strict=True)
    ]
    new = [old[0] | {"episode": "moved"}, verdict("a", "f/1", 0.5, evidence="y")]
    changes = report([saved(*new)], against=saved(*old, name="old.jsonl")).changes
    shown = [(tables.outcome(change.old), tables.outcome(change.new)) for change in changes]
    assert shown == [("passed 1.00", "partial 0.50"), ("failed 0.00", "absent")]


def test_a_folder_of_episodes_is_graded_and_grouped_by_its_tasks_labels(tmp_path):
    proved = list(deskcheck.prove(["writer"], keep=tmp_path))
    summary = report([tmp_path])
    assert overall(summary)[0].runs == len(proved)
    assert {("difficulty", "1"), ("product", "WP01")} <= {(g.by, g.value) for g in summary.groups}
    assert summary.losses[0].criterion == "new-date"


@pytest.mark.parametrize("line", ["{", '{"task": "a"}', json.dumps(verdict("a", "f/1", 2))])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "v").write_text(f"\n{line}\n")
    with pytest.raises(deskcheck.UsageError, match="line 2 of"):
        report([tmp_path / "v"])


def test_an_agents_text_stays_text_in_the_csv_and_the_terminal(saved):
    path = saved(verdict(HOSTILE, "f/1", 0))
    assert (
        next(csv.DictReader(io.StringIO(tables.as_csv(report([path])))))["agent"] == f"'{HOSTILE}"
    )
    shown = subprocess.check_output([sys.executable, "-m", "deskcheck", "report", path], text=True)
    assert "\\x1b[2J" in shown


def test_no_text_of_a_verdict_adds_markup_to_the_page(saved):
    def markup(text):
        judged = [dict.fromkeys(["id", "expected", "observed", "where"], text) | {"earned": 0}]
        more = dict.fromkeys(["episode", "policy", "route", "evidence"], text) | {
            "labels": {"agent": text, text: text},
            "findings": [{"rule": text, "message": text}],
        }
        lost = verdict(text, text, 0, criteria=judged, vetoes=judged, **more)
        path = saved(lost, lost | {"labels": {}}, verdict(text, text, None, error=text, **more))
        old = saved(verdict(text, text, 1, **more), name="old.jsonl")
        parser, tags = HTMLParser(), []
        parser.handle_starttag = lambda tag, attributes: tags.append((tag, *dict(attributes)))
        parser.feed(as_html(report([path], against=old)))
        return tags

    assert markup(HOSTILE + "' onclick='x\" onclick=\"x") == markup("=plain")


@pytest.mark.live
def test_the_page_works_in_chromium_and_runs_no_agents_text(saved, tmp_path):
    require("chromium")
    from playwright.sync_api import sync_playwright

    criteria = [{"id": HOSTILE, "earned": 0, "observed": HOSTILE}]
    rows = [verdict("good", "f/1", 1), verdict(HOSTILE, "g/2", 0, criteria=criteria)]
    (tmp_path / "page.html").write_text(as_html(report([saved(*rows)])), "utf-8")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.extend([request.url]))
        page.goto((tmp_path / "page.html").as_uri())
        page.select_option("select[name=status]", "failed")
        assert page.inner_text("output") == "1 of 2"
        page.click("details:visible summary")
        assert "<script>document.title=1" in page.inner_text("details:visible table")
        page.select_option("#by", "task")
        assert page.locator("section:visible circle").count() == 2
        assert "g/2" in page.inner_text("section:visible table")
        assert (page.title(), page.locator("img").count(), len(requests)) == (
            "deskcheck report",
            0,
            1,
        )
        browser.close()
