import csv
import json
import re
import subprocess
import sys
from typing import get_args, get_type_hints

import msgspec
import pytest

import deskcheck
from deskcheck import Labels
from deskcheck_runs import report
from deskcheck_runs.reporting import tables, words
from deskcheck_runs.reporting.headline import headlines
from deskcheck_runs.reporting.reasons import why
from verdicts import HOSTILE, verdict


def overall(summary):
    return [group for group in summary.groups if group.by == "agent"]


def by_heading(table):
    return [dict(zip(table.headings, row, strict=True)) for row in table.rows]


def figures(summary, by="agent"):
    return [by_heading(table) for table in tables.figures(summary, by)]


def finding(summary, title):
    return next(table for table in tables.findings(summary) if table.title == title)


def scoring(**scores):
    """Return each agent's verdicts on tasks 0, 1 and so on."""
    return [verdict(name, f"f/{n}", s) for name, each in scores.items() for n, s in enumerate(each)]


def printed(*words):
    command = [sys.executable, "-m", "deskcheck", "report", *words]
    return subprocess.check_output(command, encoding="utf-8")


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
    (shown,) = figures(report([saved(*rows)]))
    assert [(row["agent"], row["mean score"].partition(" [")[0]) for row in shown] == [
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


def test_agents_are_paired_on_shared_tasks_and_never_across_terms(saved):
    rows = [
        *(verdict("a", "f/1", 1), verdict("b", "f/1", 0.5), verdict("b", "f/1", 0, seed=1)),
        *(verdict("a", "f/2", 1), verdict("b", "f/2", 0)),
        *(verdict("a", "f/3", 0), verdict("b", "f/3", 1, seed=9)),
        *(verdict("a", "f/4", 0), verdict("b", "f/4", None), verdict("a", "f/5", 1)),
        *(verdict("b", "f/3", 1, track="open"), verdict("c", "f/1", 1, policy="strict")),
    ]
    summary = report([saved(*rows)])
    (paired,) = summary.comparisons
    assert (paired.cohort.agent, paired.other, paired.instances) == ("a", "b", 3)
    assert (paired.difference.value, paired.difference.tasks) == ((0.75 + 1 - 1 + 0) / 4, 4)
    ahead, behind = (group.mean.value for group in summary.shared if group.by == "agent")
    assert ahead - behind == paired.difference.value
    assert len(overall(summary)) == 4
    assert [text.partition(":")[0] for text in headlines(summary)] == [
        "On track gui, policy gated",
        "On track gui, policy strict",
        "On track open, policy gated",
    ]


@pytest.mark.parametrize("by", ["agent", "family"])
def test_an_agent_gains_nothing_by_running_only_the_easy_tasks(saved, by):
    summary = report([saved(*scoring(A=[1, 0.76, 0.24, 0, 0], B=[1, 0.76]))])
    shared, own = (
        [(row["agent"], row["tasks"], row["mean score"][:4]) for row in table]
        for table in figures(summary, by)
    )
    assert shared == [("A", "2", "0.88"), ("B", "2", "0.88")]
    assert own == [("A", "5", "0.40"), ("B", "2", "0.88")]
    assert "not comparable" in [*tables.figures(summary, by)][1].title


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (scoring(a=[1, 0.5]), "a scores 0.75 over 2 tasks (95% interval 0."),
        (scoring(A=[1, 0.5, 0], B=[1, 0.5]), "A and B are level on the 2 tasks that both ran (95%"),
        (
            scoring(a=[0.9] * 4, b=[1] * 4),
            "b is ahead of a by 0.10 on the 4 tasks that both ran, which could",
        ),
        (
            scoring(a=[0] * 9, b=[1] * 9),
            "by 1.00 on the 9 tasks that both ran, which is more than chance",
        ),
        (
            scoring(a=[1], b=[0]) * 20,
            "a is ahead of b by 1.00 on the one task that both ran, which says little",
        ),
        (scoring(a=[0] * 9, b=[1] * 9, c=[0.9] * 9), "b is ahead of c by 0.10"),
        (
            scoring(a=[0] * 9, b=[1] * 9, c=[0.9] * 9),
            "Of 1 other agent, b leads 1 by more than chance.",
        ),
        (
            scoring(a=[1, None], b=[1, 0.5]),
            "could not be graded count as 0: a has 1.",
        ),
        (scoring(a=[0.8] * 20, b=[1, 1] + [None] * 18), "could be chance, or down to errors"),
        (scoring(a=[1] * 30, b=[0] * 30, c=[1]), "a is ahead of b by 1.00 on the 30 tasks"),
        ([verdict("a", "g/1", 1), *scoring(b=[1], c=[0])], "and was not compared with 1."),
        ([verdict("a", "f/1", 1), verdict("b", "f/2", 0)], "ran no task in common"),
    ],
)
def test_the_result_is_said_in_a_sentence(saved, rows, said):
    (sentence,) = headlines(report([saved(*rows)]))
    assert said in sentence


def test_whoever_is_ahead_is_named_first(saved):
    summary = report([saved(*scoring(a=[0.9] * 4, b=[1] * 4))])
    (row,) = by_heading(finding(summary, "Head to head"))
    assert (row["agent"], row["compared with"], row["its lead"]) == (
        "b",
        "a",
        "+0.10 [-0.56, +0.64]",
    )


def test_many_agents_are_not_all_paired(saved):
    summary = report([saved(*scoring(**{f"{n:02}": [n / 50, 0] for n in range(50)}))])
    assert (summary.ranking[0].agent, len(summary.comparisons)) == ("49", 49 + 48)
    assert "neighbours" in finding(summary, "Head to head").notes[-1]


def test_other_seeds_are_not_repeats(saved):
    path = saved(*(verdict("x", "f/a", seed % 2, seed=seed) for seed in range(3)))
    assert (report([path]).k, "pass@" in printed(path)) == (1, False)
    assert overall(report([path], k=3))[0].pass_at_k is None


def test_a_figure_of_fewer_tasks_than_its_row_says_so(saved):
    ((row,),) = figures(report([saved(*scoring(a=[1, 0, 0]), *scoring(a=[1]) * 2)]))
    assert (row["solved"][:4], row["pass^3"]) == ("0.33", "1.00 on 1 of 3 tasks")


def test_an_agent_that_has_barely_begun_does_not_shrink_what_the_others_share(saved):
    shared, own = figures(report([saved(*scoring(a=[1] * 9, b=[0] * 8, c=[1]))]))
    assert [(row["agent"], row["tasks"]) for row in shared] == [("a", "8"), ("b", "8")]
    assert [row["tasks"] for row in own] == ["9", "8", "1"]


def test_a_run_counts_once_however_often_it_is_named(tmp_path):
    (attempt := tmp_path / "a/1").mkdir(parents=True)
    (attempt / "verdict.json").write_text(json.dumps(verdict("a", "f/1", 1), indent=1))
    assert len(report([attempt, tmp_path, attempt / "verdict.json", tmp_path]).verdicts) == 1


def test_each_agents_worst_losses_are_shown_and_the_rest_counted(saved):
    table = finding(report([saved(*scoring(a=[0] * 13, b=[0.998]))]), "Criteria that lose most")
    assert [row["agent"] for row in by_heading(table)].count("a") == 10
    assert {"agent": "b", "share lost": "0.2%"}.items() <= by_heading(table)[0].items()
    assert "3 more" in table.notes[0]


def test_nearly_all_is_not_shown_as_all(saved):
    summary = report([saved(verdict("x", "f/a", 0.998))])
    assert words.outcome(summary.verdicts[0]) == "partial 0.998"
    assert figures(summary)[0][0]["mean score"] == "0.998"


def test_steps_and_time_are_means_over_the_runs_that_have_them(saved):
    efforts = [{"steps": 10, "duration": 30}, {"steps": 15, "duration": 100}, {}]
    ((row,),) = figures(report([saved(*(verdict("x", "f/a", 1, **each) for each in efforts))]))
    assert (row["steps"], row["time"]) == ("12.5", "1 min 5 s")


def test_every_code_of_a_label_is_explained(saved):
    hints = get_type_hints(Labels)
    for label in ("gui_need", "gui_need_ordinary", "product", "conditions"):
        assert {*words.CODES[label]} == {*get_args(get_args(hints[label])[0])}
    ((row,),) = figures(report([saved(verdict("x", "writer/move-delivery", 1))]), "product")
    assert row["product"] == "WP01 (a document)"


def judged(goal, guard=1):
    return [
        {"id": "done", "kind": "goal", "weight": 70, "earned": goal},
        {"id": "kept", "kind": "guard", "weight": 30, "earned": guard},
    ]


def found(effect, **more):
    return {"findings": [{"rule": "no-scripts", "effect": effect} | more], "criteria": judged(0.5)}


@pytest.mark.parametrize(
    ("score", "more", "said"),
    [
        (0, {"criteria": judged(0)}, "guards 30 of 30. Until every goal is met, guards count for"),
        (0.7, {"criteria": judged(1, 0)}, "earned 70 of 70 points, and its guards 0 of 30.$"),
        (0, {"criteria": judged(1, 0), "policy": "strict"}, "0 of 30. The score is all or nothing"),
        (0, {"vetoes": [{"id": "source-kept", "earned": 0}]}, "^It lost the veto source-kept"),
        (0, found({"kind": "disqualify"}), "^It broke the rule no-scripts"),
        (0.65, found({"kind": "disqualify"}, waived=True), "^Its goals earned 35 of 70[^.]*.$"),
        (0.5, found({"kind": "cap", "score": 0.5}), "no-scripts caps the score at 0.50"),
        (None, {"error": "no token", "bounds": [0, 0.7]}, "no token. .* between 0.00 and 0.70"),
    ],
)
def test_a_score_is_explained(saved, score, more, said):
    (row,) = report([saved(verdict("x", "f/a", score, **more))]).verdicts
    assert re.search(said, why(row))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    lines = [json.dumps(verdict(name, "f/a", 1), ensure_ascii=False) for name in ("Zoë", "“x”")]
    (tmp_path / "v").write_bytes(ending.join(lines).encode(encoding))
    assert [row.agent for row in report([tmp_path / "v"]).verdicts] == ["Zoë", "“x”"]


def test_the_json_is_the_whole_report(saved):
    path = saved(*scoring(a=[1, 0], **{"b\u2028": [0.5]}))
    (line,) = printed(path, "--json").splitlines()
    assert json.loads(line) == json.loads(msgspec.json.encode(report([path])))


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
    shown = [(words.outcome(change.old), words.outcome(change.new)) for change in changes]
    assert shown == [("passed 1.00", "partial 0.50"), ("failed 0.00", "absent")]


def test_a_folder_of_episodes_is_graded_and_grouped_by_its_tasks_labels(tmp_path):
    proved = list(deskcheck.prove(["writer"], keep=tmp_path, mutants=0))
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
    shown = printed(path, "--csv", table := path.with_suffix(".csv"))
    with table.open(newline="", encoding="utf-8") as file:
        assert next(csv.DictReader(file))["agent"] == f"'{HOSTILE}"
    assert "\\x1b[2J" in shown


def test_imported_tasks_are_kept_apart_from_the_rest(saved):
    ours = scoring(x=[1, 1], y=[0, 0])
    theirs = [verdict(a, "other/0", s, imported=True) for a, s in (("x", 0), ("y", 1))]
    alone, mixed = report([saved(*ours)]), report([saved(*ours, *theirs)])
    assert [each for each in mixed.groups if not each.cohort.imported] == alone.groups
    assert mixed.comparisons[:1] == alone.comparisons
    first, second = headlines(mixed)
    assert [first] == list(headlines(alone))
    assert second.startswith("On imported, unproven tasks: y is ahead of x by 1")
    own, imported = tables.figures(mixed, "agent")
    assert (own.title, imported.title) == ("By agent", "Imported tasks, by agent")
    assert [row["agent"] for row in by_heading(imported)] == ["y (imported)", "x (imported)"]


def test_an_error_that_does_not_say_so_still_counts_with_its_imported_task(saved):
    rows = verdict("x", "other/0", 1, imported=True), verdict("x", "other/0", None, seed=1)
    (group,) = overall(report([saved(*rows)]))
    assert (group.cohort.imported, group.runs) == (True, 2)
