"""The Windows driver, against a stand-in that keeps the names of the real library.

The stand-in follows the source of uiautomation 2.0.29. It shows that the driver agrees with that
reading, not that it works on the real system.
"""

# ruff: noqa: N802, N803

import itertools
import sys
import threading
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

from deskcheck import UiNode, Unavailable
from deskcheck_accessibility import perform, read_tree, uia
from ui_trees import action, names

PATTERN_IDS = {
    "InvokePattern": 10000,
    "ValuePattern": 10002,
    "RangeValuePattern": 10003,
    "ExpandCollapsePattern": 10005,
    "GridPattern": 10006,
    "WindowPattern": 10009,
    "SelectionItemPattern": 10010,
    "TextPattern": 10014,
    "TogglePattern": 10015,
    "LegacyIAccessiblePattern": 10018,
}


class COMError(Exception):
    def __init__(self, code):
        self.hresult = code - 2**32  # ctypes gives it signed.


class Com:
    """An object whose properties are calls into another process, so that any may raise."""

    def __init__(self, **properties):
        self.properties = properties

    def __getattr__(self, name):
        if isinstance(value := self.properties[name], COMError):
            raise value
        return value


class Control(Com):
    def __init__(self, name, *children, **properties):
        rect = SimpleNamespace(left=10, top=20, width=lambda: 30, height=lambda: 40)
        defaults = dict.fromkeys(("AutomationId", "ClassName", "HelpText"))
        defaults |= dict.fromkeys(("IsPassword", "IsOffscreen", "HasKeyboardFocus"), False)
        defaults |= {"ControlTypeName": "PaneControl", "IsEnabled": True, "ProcessId": 1}
        super().__init__(Name=name, BoundingRectangle=rect, Element=self, **defaults | properties)
        self.inside, self.next = children, None
        for child, following in itertools.pairwise(children):
            child.next = following

    def GetChildren(self):
        return list(self.inside)

    def GetFirstChildControl(self):
        return self.inside[0] if self.inside else None

    def GetNextSiblingControl(self):
        return self.next

    def GetCurrentPattern(self, pattern_id):
        name = next(name for name, number in PATTERN_IDS.items() if number == pattern_id)
        return getattr(self, name) if name in self.properties else None


@dataclass(eq=False)
class FakeUia:
    """uiautomation, whose one COM client works only on the initialised thread that made it."""

    windows: list = field(default_factory=lambda: [Control("Taskbar")])
    initialised: set = field(default_factory=set)
    owner: threading.Thread | None = None
    cursor: tuple | None = None

    PatternId = SimpleNamespace(**PATTERN_IDS)
    ToggleState = SimpleNamespace(Off=0, On=1, Indeterminate=2)
    ExpandCollapseState = SimpleNamespace(Collapsed=0, Expanded=1, PartiallyExpanded=2, LeafNode=3)

    def InitializeUIAutomationInCurrentThread(self):
        self.initialised.add(threading.current_thread())

    def GetRootControl(self):
        thread = threading.current_thread()
        if thread not in self.initialised:
            raise OSError("CoInitialize has not been called")
        self.owner = self.owner or thread
        if thread is not self.owner:
            raise COMError(0x8001010E)  # RPC_E_WRONG_THREAD
        return Control("Desktop", *self.windows)

    def GetProcesses(self, detailedInfo=True):
        images = {1: "explorer.exe", 2: "ApplicationFrameHost.exe", 3: "CalculatorApp.exe"}
        return [SimpleNamespace(pid=pid, exeName=name) for pid, name in images.items()]

    def CreatePattern(self, patternId, pattern):
        return pattern

    def SetCursorPos(self, x, y):
        self.cursor = x, y
        return True


@pytest.fixture
def windows(monkeypatch):
    fake = FakeUia()
    monkeypatch.setitem(sys.modules, "uiautomation", fake)
    monkeypatch.setitem(sys.modules, "comtypes", SimpleNamespace(COMError=COMError))
    return fake


def calculator(*children, minimized=False):
    content = Control("content", *children, ClassName="Windows.UI.Core.CoreWindow", ProcessId=3)
    inside = [] if minimized else [content]
    return Control("Calculator", *inside, ClassName="ApplicationFrameWindow", ProcessId=2)


def test_a_windows_element_is_described_in_plain_values(windows):
    element = Control(
        "cut \ud83d",
        AutomationId="Results",
        ControlTypeName="CheckBoxControl",
        ClassName="CheckBox",
        IsEnabled=False,
        ValuePattern=Com(Value="12"),
        TogglePattern=Com(ToggleState=1),
        SelectionItemPattern=Com(IsSelected=True),
        ExpandCollapsePattern=Com(ExpandCollapseState=3),
        WindowPattern=Com(IsTopmost=True),
    )
    windows.windows.append(calculator(element))
    assert read_tree("windows", "Calculator").find(id="Results") == UiNode(
        role="CheckBox",
        name="cut \ufffd",
        id="Results",
        value="12",
        bounds=(10, 20, 30, 40),
        states=("checked", "selected", "disabled", "topmost"),
        extra={"class": "CheckBox"},
    )


@pytest.mark.parametrize(
    ("properties", "value"),
    [
        ({"ValuePattern": Com(Value="")}, ""),
        (
            {"ValuePattern": Com(Value=COMError(0x80004001)), "RangeValuePattern": Com(Value=7.0)},
            "7",
        ),
        ({"TextPattern": Com(DocumentRange=Com(GetText=lambda maxLength: "note"))}, "note"),
        ({"ValuePattern": Com(Value="hunter2"), "IsPassword": True}, None),
    ],
)
def test_a_windows_value_comes_from_the_first_pattern_that_has_one(windows, properties, value):
    windows.windows.append(calculator(Control("box", **properties)))
    assert read_tree("windows", "Calculator").find(name="box").value == value


@pytest.mark.parametrize("app", ["Calculator", "CalculatorApp.exe", "calculatorapp"])
def test_every_frame_of_a_uwp_app_is_found_by_title_or_by_its_own_process(windows, app):
    windows.windows += [calculator(), calculator()]
    assert names(read_tree("windows", app)) == ["Calculator", "content"] * 2


def test_a_windows_app_that_is_not_running_has_no_tree(windows):
    windows.windows.append(calculator(minimized=True))
    assert read_tree("windows", "notepad.exe") is None


@pytest.mark.parametrize("app", ["Calculator", "CalculatorApp.exe"])
def test_a_minimized_uwp_app_is_an_error_and_not_an_empty_window(windows, app):
    windows.windows.append(calculator(minimized=True))
    with pytest.raises(Unavailable, match="'Calculator' is minimized"):
        read_tree("windows", app)


def test_a_windows_session_without_a_desktop_is_an_error(windows):
    windows.windows.clear()
    with pytest.raises(Unavailable, match="not as a service"):
        read_tree("windows", "Calculator")


@pytest.mark.parametrize("member", ["AutomationId", "ValuePattern"])
@pytest.mark.parametrize(
    ("code", "message", "retry"),
    [
        (0x80131505, "did not answer", True),
        (0x80070005, "elevated", False),
        (0x80004005, "0x80004005", True),
    ],
)
def test_a_com_error_never_passes_for_a_missing_value(windows, member, code, message, retry):
    windows.windows.append(calculator(Control("box", **{member: COMError(code)})))
    with pytest.raises(Unavailable, match=message) as caught:
        read_tree("windows", "Calculator")
    assert caught.value.retry is retry


def test_dead_windows_elements_and_the_cells_of_huge_grids_are_left_out(windows):
    grid = Control("sheet", Control("A1"), GridPattern=Com(RowCount=2**20, ColumnCount=2**14))
    windows.windows.append(calculator(Control(COMError(0x80040201)), grid))
    assert names(read_tree("windows", "Calculator")) == ["Calculator", "content", "sheet"]


@pytest.mark.parametrize(
    ("verb", "pattern", "method", "properties"),
    [
        ("press", "InvokePattern", "Invoke", {}),
        ("press", "TogglePattern", "Toggle", {"ToggleState": 0}),
        ("press", "ExpandCollapsePattern", "Expand", {"ExpandCollapseState": 0}),
        ("press", "ExpandCollapsePattern", "Collapse", {"ExpandCollapseState": 1}),
        ("press", "LegacyIAccessiblePattern", "DoDefaultAction", {"DefaultAction": "Press"}),
        ("select", "SelectionItemPattern", "Select", {"IsSelected": False}),
    ],
)
def test_a_windows_action_calls_the_pattern_once(windows, verb, pattern, method, properties):
    calls = []

    def record(waitTime=0.5):
        calls.append(method)
        return True

    target = Control("target", **{pattern: Com(**properties, **{method: record})})
    windows.windows.append(calculator(target))
    perform("windows", "Calculator", action(verb, name="target"))
    assert calls == [method]


@pytest.mark.parametrize("verb", ["press", "select"])
def test_a_windows_label_accepts_no_action(windows, verb):
    label = Control("label", LegacyIAccessiblePattern=Com(DefaultAction=""))
    windows.windows.append(calculator(label))
    with pytest.raises(Unavailable, match="does not accept"):
        perform("windows", "Calculator", action(verb, name="label"))


def test_a_target_that_vanishes_as_it_is_pressed_is_an_error_to_retry(windows):
    windows.windows.append(calculator(Control("OK", InvokePattern=COMError(0x80040201))))
    with pytest.raises(Unavailable, match="it disappeared") as caught:
        perform("windows", "Calculator", action("press", name="OK"))
    assert caught.value.retry


def test_hovering_on_windows_moves_the_cursor(windows):
    perform("windows", "Taskbar", action("hover", name="Taskbar"))
    assert windows.cursor == (25, 40)


def test_windows_can_be_read_from_any_thread(windows):
    trees = []
    caller = threading.Thread(target=lambda: trees.append(read_tree("windows", "Taskbar")))
    caller.start()
    caller.join()
    assert trees == [read_tree("windows", "Taskbar")]


def test_a_stuck_com_call_times_out_and_the_action_behind_it_is_dropped(windows, monkeypatch):
    release = threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(uia, "JOB_SECONDS", 0.5)
        with pytest.raises(Unavailable, match="did not answer"):
            uia.run("Taskbar", lambda windows: release.wait())
        with pytest.raises(Unavailable, match="did not answer") as caught:
            perform("windows", "Taskbar", action("hover", name="Taskbar"))

    release.set()
    assert caught.value.retry
    assert uia.run("Taskbar", lambda _: windows.cursor) is None
