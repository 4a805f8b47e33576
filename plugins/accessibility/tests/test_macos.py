"""The macOS driver, against a stand-in that keeps the names of the real library.

The stand-in follows the source of PyObjC 13.1. It shows that the driver agrees with that
reading, not that it works on the real system.
"""

# ruff: noqa: N802, N815

import sys
from types import SimpleNamespace

import msgspec
import pytest

from deskcheck import UiNode, Unavailable
from deskcheck_accessibility import perform, read_tree
from ui_trees import action, names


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
