from types import SimpleNamespace

import pytest
from msgspec.structs import replace

import deskcheck
import toy
from deskcheck import Family, GraderError, LazyTask, Registry, UsageError, View, hookimpl, needs
from deskcheck._machines.folder import FolderMachine
from deskcheck.testing import Attempt


def wrapper(policy):
    return (yield)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (toy.plugin(API_VERSION=2), "needs plugin API 2"),
        (toy.plugin(chek=hookimpl(lambda: None)), "unknown hook 'chek'"),
        (toy.plugin(check=hookimpl(lambda episode: None)), "episode"),
        (toy.plugin(score=hookimpl(wrapper=True)(wrapper)), "wraps a hook"),
        (toy.plugin(tasks=hookimpl(lambda: 1 / 0)), "could not list its tasks"),
        (toy.plugin(toy.TASK), "repeats the task id toy/answer, which stays with toy"),
        (toy.plugin(LazyTask("bad/x", None, "no_such_module:task")), "could not load bad/x"),
    ],
)
def test_a_bad_plugin_is_named_and_the_rest_keep_working(tmp_path, bad, reason):
    registry = Registry({"bad": bad, "toy": toy.plugin(toy.TASK)}, installed=False)
    assert [task.id for task in deskcheck.tasks(registry=registry)] == ["toy/answer"]
    problems = {each.name: each.problems for each in deskcheck.plugins(registry=registry)}
    assert problems["toy"] == ()
    assert reason in problems["bad"][0]
    assert Attempt("toy/answer", tmp_path, registry=registry).grade().status == "failed"


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("toy/anser", "did you mean toy/answer?"),
        ("answer", "did you mean toy/answer?"),
        ("toy/zzzzzzzzzzzz", "did you mean toy/answer?"),
        ("excel_charts/pie", "deskcheck-excel-charts"),
        ("old/x", "needs plugin API 0"),
    ],
)
def test_an_unknown_task_gets_a_next_step(name, hint):
    with pytest.raises(UsageError) as raised:
        deskcheck.show(name, registry=toy.registry({"old": toy.plugin(API_VERSION=0)}))
    assert hint in str(raised.value)


def test_a_repeated_catalog_id_costs_only_that_name():
    registry = toy.registry({"late": toy.plugin(replace(toy.TASK, id="late/x"))})
    assert len(deskcheck.tasks(registry=registry)) == 2
    assert deskcheck.show("TOY-1", registry=registry).id == "toy/answer"
    assert "late repeats the task id TOY-1" in str(registry.problems[0])


def test_a_lazy_task_is_imported_only_when_wanted():
    registry = toy.registry({"bad": toy.plugin(LazyTask("bad/x", None, "no_such_module:task"))})
    assert deskcheck.show("toy/answer", registry=registry).seed == 0
    assert registry.problems == []
    with pytest.raises(GraderError, match="no_such_module"):
        deskcheck.show("bad/x", registry=registry)


def test_a_task_file_stands_for_an_id_and_is_kept_in_the_episode(tmp_path):
    def load_task(source):
        return replace(toy.TASK, id="file/task", draw=lambda dice: int(source))

    registry = Registry({"files": toy.plugin(load_task=hookimpl(load_task))}, installed=False)
    (tmp_path / "task.txt").write_text("7")
    attempt = Attempt(str(tmp_path / "task.txt"), tmp_path, registry=registry)
    (tmp_path / "task.txt").unlink()
    (attempt.home / "answer.txt").write_text("7")
    assert attempt.grade().status == "passed"


def test_a_plugin_adds_a_kind_of_machine(tmp_path):
    def open_machine(spec):
        return FolderMachine(replace(spec, address=str(tmp_path / "vm")))

    with pytest.raises(UsageError, match="no installed plugin opens vm://"):
        deskcheck.setup("toy/answer", "vm://one", tmp_path / "e", registry=toy.registry())
    registry = toy.registry({"vm": toy.plugin(open_machine=hookimpl(open_machine))})
    deskcheck.setup("toy/answer", "vm://one", tmp_path / "e", registry=registry)
    (tmp_path / "vm/home/answer.txt").write_text("42")
    assert deskcheck.collect_and_grade(tmp_path / "e", registry=registry).status == "passed"


@pytest.mark.parametrize(
    ("change", "need"),
    [({"id": "Toy"}, "family/slug"), ({"criteria": toy.TASK.criteria[:1]}, "add up to 100")],
)
def test_a_task_that_breaks_the_rules_cannot_be_made(change, need):
    fields = {name: getattr(toy.TASK, name) for name in toy.TASK.__struct_fields__}
    with pytest.raises(ValueError, match=need):
        deskcheck.Task(**fields | change)


def test_tasks_are_filtered_by_label_platform_and_difficulty():
    registry = toy.registry(labels=deskcheck.Labels(gui_need="G2", primitives=("drag",)))

    def count(**filters):
        return len(deskcheck.tasks(registry=registry, **filters))

    assert count(labels=["drag", "gui_need=g2"], platforms=["macos"], difficulties=[1, 2]) == 1
    assert (
        count(labels=["drag", "type"]) == count(platforms=["ios"]) == count(difficulties=[2]) == 0
    )


def test_a_view_is_chosen_by_content_before_name_and_a_generic_one_last(tmp_path):
    views = [
        View(name="any", accepts=lambda file: True, read=lambda file: "any", generic=True),
        View(name="named", suffixes=(".x",), read=lambda file: "named"),
        View(name="magic", accepts=lambda f: f.head == b"!", read=lambda file: {"a/b": [1, 2]}),
    ]
    registry = Registry({"views": Family(views=views)}, installed=False)

    def view(name, content, *pointer, **options):
        (tmp_path / name).write_text(content)
        return deskcheck.view(tmp_path / name, *pointer, registry=registry, **options)

    assert [view("a.x", "!", "/a~1b/1"), view("a.X", "?"), view("a", "?")] == [2, "named", "any"]
    assert view("a.x", "!", kind="any") == "any"
    with pytest.raises(UsageError, match="no '2' in /a~1b, a list of 2"):
        view("a", "!", "/a~1b/2")


def test_doctor_tells_missing_from_unconfirmed(tmp_path):
    wants = [needs.app("Editor", "/opt/editor", fix="Install it."), needs.withheld(["Terminal"])]
    registry = toy.registry(needs=wants)
    (tmp_path / "home").mkdir()

    def diagnosis():
        return deskcheck.doctor(machine=tmp_path, registry=registry).tasks[0]

    assert (diagnosis().status, diagnosis().missing[0].fix) == ("blocked", "Install it.")
    (tmp_path / "opt/editor").mkdir(parents=True)
    assert diagnosis().status == "unconfirmed"
    assert [lack.what for lack in diagnosis().unconfirmed] == ["Terminal withheld"]


def test_a_plugin_that_cannot_be_hashed_costs_the_others_nothing(tmp_path):
    attempt = toy.solved(tmp_path, {"odd": SimpleNamespace()})
    assert "cannot be hashed" in str(attempt.registry.problems[0])
    assert attempt.grade().status == "passed"
