"""The walk that all systems share. tests/test_live_atspi.py runs it on real windows."""

import itertools
import sys

import pytest

from deskcheck import OverLimit, UiNode, Unavailable
from deskcheck_accessibility import read_tree, walk
from deskcheck_accessibility.adapter import Vanished
from ui_trees import action, names


class Widget:
    def __init__(self, name, *children, virtual=0, gone=False, accepts=True, **fields):
        self.node = UiNode(role="widget", name=name, **fields)
        self.inside, self.virtual, self.gone, self.accepts = children, virtual, gone, accepts
        self.done = []

    def describe(self):
        if self.gone:
            raise Vanished
        return self.node

    def virtual_count(self):
        return self.virtual

    def children(self):
        return self.inside

    def press(self):
        self.done.append("press")
        return self.accepts

    def select(self):
        self.done.append("select")
        return self.accepts

    def point_at(self, x, y):
        self.done.append((x, y))
        return self.accepts


def read(*windows):
    return walk.read_tree("App", lambda: windows)


def nested(depth):
    return Widget("level", *([nested(depth - 1)] if depth > 1 else []))


def test_windows_hang_under_one_application_node_in_order():
    tree = read(Widget("a", Widget("b", Widget("c")), Widget("d")), Widget("e"))
    assert (tree.role, tree.name, len(tree.children)) == ("application", "App", 2)
    assert names(tree) == list("abcde")


def test_an_app_without_windows_has_no_tree():
    assert read() is None


def test_a_tree_may_have_20000_nodes_and_no_more():
    leaf = Widget("leaf")
    assert len(list(read(Widget("window", *[leaf] * 19_998)).walk())) == 20_000
    with pytest.raises(OverLimit, match="20,000 elements"):
        read(Widget("window", *[leaf] * 19_999))


def test_a_tree_may_be_64_deep_and_no_deeper():
    assert len(names(read(nested(64)))) == 64
    with pytest.raises(OverLimit, match="64 levels"):
        read(nested(65))


def test_an_endless_list_ends_at_the_limit():
    window = Widget("window")
    window.inside = itertools.repeat(Widget("dead", gone=True))
    with pytest.raises(OverLimit):
        read(window)


def test_a_huge_virtual_container_is_marked_and_a_small_one_is_read():
    tree = read(
        Widget("sheet", Widget("A1"), virtual=2**34), Widget("list", Widget("x"), virtual=1)
    )
    assert names(tree) == ["sheet", "list", "x"]
    assert [window.extra for window in tree.children] == [{"children": "omitted"}, {}]


def test_a_tree_that_changed_under_the_walk_is_read_again():
    passes = iter([[Widget("list", Widget("old", gone=True))], [Widget("list", Widget("new"))]])
    assert names(walk.read_tree("App", lambda: next(passes))) == ["list", "new"]


def test_an_element_that_stays_dead_is_left_out():
    assert names(read(Widget("list", Widget("dead", gone=True), Widget("x")))) == ["list", "x"]


def test_a_tree_that_never_settles_is_an_error_to_retry():
    passes = ([*[Widget("x")] * count, Widget("dead", gone=True)] for count in itertools.count())
    with pytest.raises(Unavailable, match="kept changing") as caught:
        walk.read_tree("App", lambda: next(passes))
    assert caught.value.retry


def test_a_walk_that_takes_too_long_is_an_error_to_retry(monkeypatch):
    monkeypatch.setattr(walk, "READ_SECONDS", -1)
    with pytest.raises(Unavailable, match="App did not answer") as caught:
        read(Widget("window"))
    assert caught.value.retry


@pytest.mark.parametrize(
    ("verb", "done"), [("press", "press"), ("select", "select"), ("hover", (25, 40))]
)
def test_an_action_reaches_only_the_match_at_its_index(verb, done):
    inner, last = Widget("App", bounds=(10, 20, 30, 40)), Widget("App")
    window = Widget("App", Widget("group", inner), last)
    walk.perform("App", lambda: [window], action(verb, 1, name="App"))
    assert (window.done, inner.done, last.done) == ([], [done], [])


@pytest.mark.parametrize(
    ("windows", "asked", "reason"),
    [
        ([], action("press", name="OK"), "not running"),
        ([Widget("No")], action("press", name="OK"), "there is none"),
        ([Widget("OK")], action("press", 1, name="OK"), "index 1 is not among the 1 found"),
        ([Widget("OK")], action("press", -1, name="OK"), "index -1 is not among"),
        ([Widget("OK", states=("disabled",))], action("press", name="OK"), "disabled"),
        ([Widget("OK", accepts=False)], action("select", name="OK"), "does not accept"),
        ([Widget("OK")], action("hover", name="OK"), "not on the screen"),
        (
            [Widget("OK", bounds=(0, 0, 9, 9), states=("offscreen",))],
            action("hover", name="OK"),
            "not on the screen",
        ),
    ],
)
def test_an_action_that_cannot_be_done_says_why(windows, asked, reason):
    with pytest.raises(Unavailable, match=f"name='OK' in App: .*{reason}"):
        walk.perform("App", lambda: windows, asked)


def test_an_unknown_system_is_named():
    with pytest.raises(Unavailable, match="on android"):
        read_tree("android", "App")


@pytest.mark.parametrize(
    ("system", "library"),
    [
        ("linux", "jeepney.io.blocking"),
        ("macos", "ApplicationServices"),
        ("windows", "uiautomation"),
    ],
)
def test_a_missing_library_says_what_to_install(system, library, monkeypatch, tmp_path):
    monkeypatch.setenv("AT_SPI_BUS_ADDRESS", f"unix:path={tmp_path}/bus")
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(Unavailable, match="Install deskcheck-accessibility"):
        read_tree(system, "App")


# Linux, without a bus. tests/test_live_atspi.py has the rest.


@pytest.mark.skipif(sys.platform != "linux", reason="needs jeepney")
@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("", "no D-Bus session bus"),
        ("unix:path={}/missing", "session bus at .* cannot be reached"),
        ("nonsense", "session bus at nonsense cannot be reached"),
    ],
)
def test_linux_without_a_session_bus_is_an_error(address, message, monkeypatch, tmp_path):
    monkeypatch.delenv("AT_SPI_BUS_ADDRESS", raising=False)
    monkeypatch.delenv("XDG_RUNTIME_DIR", raising=False)
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address.format(tmp_path))
    with pytest.raises(Unavailable, match=message):
        read_tree("linux", "App")
