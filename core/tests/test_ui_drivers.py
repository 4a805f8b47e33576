"""The shared walk, and each system's adapter.

The macOS and Windows libraries are stand-ins, written from the signatures and error behaviour in
the source of PyObjC 13.1 and uiautomation 2.0.29. They show that the adapters agree with that
reading, not that they work on those systems.
"""

# The stand-ins keep the names of the libraries.
# ruff: noqa: N802, N803, N815

import itertools
import sys
import threading
from dataclasses import dataclass, field
from types import SimpleNamespace

import msgspec
import pytest

from deskcheck._errors import OverLimit, Unavailable
from deskcheck._machines.drivers import perform, read_tree, uia, walk
from deskcheck._machines.drivers.adapter import Vanished
from deskcheck._machines.drivers.com_thread import ComThread
from deskcheck._machines.ui import UiAction, UiNode, UiQuery


@pytest.fixture(autouse=True)
def no_settling(monkeypatch):
    monkeypatch.setattr(walk, "SETTLE_SECONDS", 0)


def action(verb, index=0, **query):
    return UiAction(verb, UiQuery(**query), index)


def names(tree):
    return [node.name for node in tree.walk()][1:]


# The shared walk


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
def test_a_missing_library_points_to_the_ui_extra(system, library, monkeypatch, tmp_path):
    monkeypatch.setenv("AT_SPI_BUS_ADDRESS", f"unix:path={tmp_path}/bus")
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(Unavailable, match="`ui` extra of deskcheck-core"):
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


# macOS


class ObjcString(str):
    """PyObjC returns strings as a subclass, which msgspec does not encode."""


class AxError(int):
    """An attribute that gives this error code in place of a value."""


def ax(role, *children, **attributes):
    given = {f"AX{name}": value for name, value in attributes.items()}
    return {"AXRole": ObjcString(role), "AXChildren": children, **given}


class FakeMac:
    """ApplicationServices, Quartz and AppKit. An out parameter is passed as None and returned."""

    kAXErrorSuccess = 0
    kAXErrorInvalidUIElement = -25202
    kAXErrorCannotComplete = -25204
    kAXErrorAttributeUnsupported = -25205
    kAXErrorAPIDisabled = -25211
    kAXErrorNoValue = -25212
    kAXValueTypeCGPoint, kAXValueTypeCGSize = 1, 2
    kCGWindowListOptionAll = kCGNullWindowID = kCGHIDEventTap = kCGMouseButtonLeft = 0
    kCGEventMouseMoved = 5
    kCGWindowOwnerPID = "kCGWindowOwnerPID"

    def __init__(self):
        self.trusted, self.session, self.apps, self.events = True, {}, {}, []
        self.NSRunningApplication = self

    def launch(self, *windows, bundle="com.apple.calculator", **attributes):
        process = SimpleNamespace(
            bundleIdentifier=lambda: bundle,
            localizedName=lambda: "Rechner",
            bundleURL=lambda: SimpleNamespace(lastPathComponent=lambda: "Calculator.app"),
        )
        element = ax("AXApplication", **{"Windows": windows, **attributes})
        self.apps[100 + len(self.apps)] = process, element

    def runningApplicationWithProcessIdentifier_(self, pid):
        return self.apps[pid][0] if pid in self.apps else None

    def CGWindowListCopyWindowInfo(self, option, window):
        return [{"kCGWindowOwnerPID": pid} for pid in (1, *self.apps, *self.apps)]

    def CGSessionCopyCurrentDictionary(self):
        return self.session

    def CGEventCreateMouseEvent(self, source, kind, point, button):
        return kind, point

    def CGEventPost(self, tap, event):
        self.events.append(event)

    def AXIsProcessTrusted(self):
        return self.trusted

    def AXUIElementCreateSystemWide(self):
        return {}

    def AXUIElementSetMessagingTimeout(self, element, seconds):
        return 0

    def AXUIElementCreateApplication(self, pid):
        return self.apps[pid][1]

    def AXUIElementCopyAttributeValue(self, element, name, out):
        value = element.get(name, AxError(-25205))
        return (int(value), None) if isinstance(value, AxError) else (0, value)

    def AXUIElementGetAttributeValueCount(self, element, name, out):
        return 0, len(element[name])

    def AXUIElementIsAttributeSettable(self, element, name, out):
        return (0, True) if name in element else (-25205, False)

    def AXUIElementSetAttributeValue(self, element, name, value):
        element[name] = value
        return 0

    def AXUIElementPerformAction(self, element, name):
        if name != "AXPress" or element["AXRole"] not in ("AXCheckBox", "AXRadioButton"):
            return -25206
        element["AXValue"] = 1
        return 0

    def AXValueGetValue(self, value, kind, out):
        fields = {1: ("x", "y"), 2: ("width", "height")}[kind]
        return True, SimpleNamespace(**dict(zip(fields, value, strict=True)))


@pytest.fixture
def mac(monkeypatch):
    fake = FakeMac()
    for name in ("ApplicationServices", "Quartz", "AppKit"):
        monkeypatch.setitem(sys.modules, name, fake)
    return fake


def test_a_mac_element_is_described_in_plain_values(mac):
    display = ax(
        "AXStaticText",
        Value=ObjcString("\u200e1,234"),
        Identifier=ObjcString("Input;value:1,234"),
        Description="main display",
        Position=(-5.5, 20),
        Size=(30, 40),
        Enabled=False,
        Help=AxError(-25200),
    )
    mac.launch(ax("AXWindow", display, Title="Rechner", Minimized=True))

    window = read_tree("macos", "Calculator").children[0]

    assert (window.name, window.states) == ("Rechner", ("offscreen",))
    assert msgspec.json.decode(msgspec.json.encode(window.children[0]), type=UiNode) == UiNode(
        role="AXStaticText",
        name="main display",
        id="Input;value:1,234",
        value="\u200e1,234",
        bounds=(-5.5, 20, 30, 40),
        states=("disabled",),
        extra={"description": "main display"},
    )


@pytest.mark.parametrize(
    ("element", "value"),
    [
        (ax("AXSlider", Value=0.5), "0.5"),
        (ax("AXCheckBox", Value=True), "1"),
        (ax("AXTabGroup", Value=ax("AXRadioButton")), None),
        (ax("AXTextField", Subrole="AXSecureTextField", Value="hunter2"), None),
    ],
)
def test_a_mac_value_is_text_unless_it_is_an_element_or_a_password(mac, element, value):
    mac.launch(element)
    assert read_tree("macos", "Calculator").children[0].value == value


@pytest.mark.parametrize("app", ["com.apple.Calculator", "Rechner", "Calculator"])
def test_every_instance_of_a_mac_app_is_found_by_bundle_id_or_name(mac, app):
    first = ax("AXWindow", Title="first")
    mac.launch(first, MainWindow=first)
    mac.launch(MainWindow=ax("AXWindow", Title="on another Space"))
    assert names(read_tree("macos", app)) == ["first", "on another Space"]


def test_a_mac_app_that_is_closed_or_windowless_has_no_tree(mac):
    mac.launch()
    mac.launch(ax("AXWindow"), bundle=None)
    assert read_tree("macos", "com.apple.Notes") is None
    assert read_tree("macos", "com.apple.calculator") is None


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("trusted", False, "Privacy & Security > Accessibility"),
        ("session", None, "no desktop session"),
        ("session", {"CGSSessionScreenIsLocked": True}, "screen is locked"),
    ],
)
def test_a_mac_that_hides_its_apps_is_an_error(mac, setting, value, message):
    setattr(mac, setting, value)
    with pytest.raises(Unavailable, match=message):
        read_tree("macos", "Calculator")


@pytest.mark.parametrize(
    ("code", "message", "retry"),
    [(-25204, "did not answer", True), (-25211, "Accessibility", False), (-25200, "-25200", True)],
)
def test_a_mac_error_never_passes_for_an_app_without_windows(mac, code, message, retry):
    mac.launch(Windows=AxError(code))
    with pytest.raises(Unavailable, match=message) as caught:
        read_tree("macos", "Calculator")
    assert caught.value.retry is retry


def test_dead_mac_elements_and_the_rows_of_huge_tables_are_left_out(mac):
    table = ax("AXTable", *[ax("AXRow")] * 50_000, Title="sheet")
    mac.launch(ax("AXWindow", ax("AXButton", Title=AxError(-25202)), table, Title="window"))
    assert names(read_tree("macos", "Calculator")) == ["window", "sheet"]


@pytest.mark.parametrize(
    ("verb", "role", "attributes", "state"),
    [
        ("press", "AXCheckBox", {}, "checked"),
        ("select", "AXRadioButton", {}, "checked"),
        ("select", "AXRow", {"Selected": False}, "selected"),
    ],
)
def test_a_mac_action_changes_the_element(mac, verb, role, attributes, state):
    mac.launch(ax("AXWindow", ax(role, **attributes)))
    perform("macos", "Calculator", action(verb, role=role))
    assert read_tree("macos", "Calculator").find(role=role).states == (state,)


@pytest.mark.parametrize("verb", ["press", "select"])
def test_a_mac_label_accepts_no_action(mac, verb):
    mac.launch(ax("AXWindow", ax("AXStaticText")))
    with pytest.raises(Unavailable, match="this AXStaticText does not accept"):
        perform("macos", "Calculator", action(verb, role="AXStaticText"))


def test_hovering_on_a_mac_posts_a_mouse_move(mac):
    mac.launch(ax("AXWindow", Position=(10, 20), Size=(30, 40)))
    perform("macos", "Calculator", action("hover", role="AXWindow"))
    assert mac.events == [(5, (25, 40))]


# Windows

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
    thread, release = ComThread(), threading.Event()
    monkeypatch.setattr(uia, "_THREAD", thread)
    monkeypatch.setattr(uia, "JOB_SECONDS", 0.05)
    with pytest.raises(TimeoutError):
        thread.run(release.wait, 0.5)

    with pytest.raises(Unavailable, match="did not answer") as caught:
        perform("windows", "Taskbar", action("hover", name="Taskbar"))

    release.set()
    assert caught.value.retry
    assert thread.run(lambda: windows.cursor, 30) is None
