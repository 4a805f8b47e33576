"""Each action is sent to a real X server, where `xev` reports what arrives."""

import io
import re
import subprocess
import sys
from contextlib import ExitStack
from typing import get_args

import pytest
from PIL import Image

import deskcheck
from deskcheck import FirstStart, Launch
from deskcheck_desktop.desktop import Desktop
from deskcheck_desktop.machine import DesktopMachine
from deskcheck_runs import Rollout
from deskcheck_writer.readers import read_document
from desktop import require_desktop

pytestmark = pytest.mark.live

XEV = Launch(
    "xev",
    ("sh", "-c", "exec xev -event keyboard -event mouse >> ~/events"),
    first_start=FirstStart(window="Event Tester"),
)
EVENT = re.compile(
    r"(Key|Button)(Press|Release) event.*?root:\((\d+),(\d+)\)"
    r".*?(?:keysym \w+, (\w+)|button (\d+))",
    re.DOTALL,
)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    require_desktop("xev")
    with Desktop() as desktop:
        machine = DesktopMachine(deskcheck.MachineSpec(desktop.address))
        machine.attach(tmp_path_factory.mktemp("episode"), [XEV])
        machine.launch(XEV)
        yield desktop


@pytest.fixture
def send(desk):
    """Send an action. Return what is seen, and each press (+) and release (-) that arrived."""
    desk.computer.step({"action": "mouse_move", "coordinate": [500, 500]})
    log = desk.folder.home / "events"

    def step(action):
        log.write_text("")
        seen = desk.computer.step(action)
        events = [
            f"{'+' if how == 'Press' else '-'}{key or f'{button}@{x},{y}'}"
            for _, how, x, y, key, button in EVENT.findall(log.read_text())
        ]
        return seen, " ".join(events)

    return step


def clicks(button, place="300,200", times=1):
    return " ".join([f"+{button}@{place} -{button}@{place}"] * times)


AT, XY = {"coordinate": [300, 200]}, {"x": 300, "y": 200}
SHIFTED = "+Shift_L {} -Shift_L"
CASES = [
    ({"action": "key", "text": "ctrl+s"}, "+Control_L +s -s -Control_L"),
    ({"action": "key", "text": "CTRL+S"}, "+Control_L +s -s -Control_L"),
    ({"action": "key", "text": "ctrl++"}, "+Control_L +Shift_L +plus -plus -Shift_L -Control_L"),
    ({"action": "key", "text": "page_down", "repeat": 2}, "+Next -Next +Next -Next"),
    ({"action": "key", "text": "Home KP_0"}, "+Home -Home +KP_0 -KP_0"),
    ({"action": "hold_key", "text": "shift", "duration": 0.1}, "+Shift_L -Shift_L"),
    (
        {"action": "type", "text": "a\r\n<"},
        "+a -a +Return -Return " + SHIFTED.format("+less -less"),
    ),
    ({"action": "type", "text": "É😀"}, "+Eacute -Eacute +U0001F600 -U0001F600"),
    ({"action": "cursor_position"}, ""),
    ({"action": "mouse_move", **AT}, ""),
    (
        [
            {"action": "left_mouse_down"},
            {"action": "mouse_move", **AT},
            {"action": "left_mouse_up"},
        ],
        "+1@500,500 -1@300,200",
    ),
    ({"action": "left_click", "coordinate": None}, clicks(1, "500,500")),
    ({"action": "left_click", **AT, "text": "shift"}, SHIFTED.format(clicks(1))),
    ({"action": "right_click", **AT}, clicks(3)),
    ({"action": "middle_click", **AT}, clicks(2)),
    ({"action": "double_click", **AT}, clicks(1, times=2)),
    ({"action": "triple_click", **AT}, clicks(1, times=3)),
    ({"action": "left_click_drag", "start_coordinate": [90, 99], **AT}, "+1@90,99 -1@300,200"),
    (
        {"action": "scroll", "scroll_direction": "left", "scroll_amount": 2, **AT},
        clicks(6, times=2),
    ),
    ({"action": "wait", "duration": 0}, ""),
    ({"action": "screenshot"}, ""),
    ({"action": "zoom", "region": [0, 0, 1280, 800]}, ""),
    ({"type": "click", "button": "wheel", **XY}, clicks(2)),
    ({"type": "click", "button": "back", **XY, "keys": ["SHIFT"]}, SHIFTED.format(clicks(8))),
    ({"type": "double_click", **XY, "keys": None}, clicks(1, times=2)),
    ({"type": "drag", "path": [{"x": 90, "y": 99}, {"x": 9, "y": 99}, XY]}, "+1@90,99 -1@300,200"),
    ({"type": "keypress", "keys": ["ALT", "ARROWLEFT"]}, "+Alt_L +Left -Left -Alt_L"),
    ({"type": "move", **XY}, ""),
    ({"type": "screenshot"}, ""),
    (
        {"type": "scroll", **XY, "scroll_x": 10, "scroll_y": -200},
        f"{clicks(4, times=2)} {clicks(7)}",
    ),
    ({"type": "type", "text": "A"}, SHIFTED.format("+A -A")),
    ({"type": "wait"}, ""),
]


@pytest.mark.parametrize(("action", "arrives"), CASES, ids=lambda case: str(case)[:60])
def test_an_action_arrives(send, action, arrives):
    seen, events = send(action)
    assert (seen.error, events) == (None, arrives)


def test_the_cases_have_every_action_that_the_two_sdks_define():
    from anthropic.types import ComputerMemberName
    from openai.types.responses import ComputerAction

    tried = [each for case, _ in CASES for each in (case if isinstance(case, list) else [case])]
    theirs = [
        kind.model_fields["type"].annotation for kind in get_args(get_args(ComputerAction)[0])
    ]
    assert {each.get("action") for each in tried} - {None} == set(get_args(ComputerMemberName))
    assert {each.get("type") for each in tried} - {None} == {get_args(each)[0] for each in theirs}


def test_no_key_is_lost_after_the_window_switcher(send):
    send({"action": "key", "text": "alt+Tab"})
    assert send({"action": "type", "text": "ab"})[1] == "+a -a +b -b"


def test_a_held_key_repeats(send):
    assert send({"action": "hold_key", "text": "a", "duration": 1})[1].count("+a") > 1


def test_the_pointers_place_is_told_and_a_zoom_is_enlarged(send):
    seen, _ = send([{"action": "cursor_position"}, {"action": "zoom", "region": [0, 0, 100, 100]}])
    assert (seen.text, Image.open(io.BytesIO(seen.screen)).size) == ("X=500,Y=500", (800, 800))


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("click the button", "that is not JSON"),
        ("[" * 100_000, "that is not JSON"),
        ('"' + "a" * 2_000_000, "over 1 MiB"),
        ({"action": "type", "text": "\ud800"}, "that is not JSON"),
        ({}, 'has no "action" or "type"'),
        ({"action": "click"}, "use one of key, hold_key"),
        ({"action": "left_click", "coordinates": [1, 2]}, "left_click takes coordinate, text"),
        (
            {"action": "left_click", "coordinate": [1280, 9], "text": "ctrl"},
            "x runs from 0 to 1279",
        ),
        ({"type": "drag", "path": [[9, 99], [-1, 9]]}, "off the screen"),
        ({"action": "key", "text": "ctrl+sav"}, "there is no key 'sav'"),
        ({"action": "type", "text": "ab\x1b"}, "control character"),
        ({"action": "wait", "duration": 1e9}, "<= 300"),
        ({"action": "zoom", "region": [9, 9, 9, 20]}, "x0 below x1"),
    ],
    ids=lambda case: ascii(case)[:40],
)
def test_a_bad_action_does_nothing_and_the_episode_goes_on(send, action, words):
    seen, events = send(action)
    assert (words in seen.error, events, seen.screen[:4]) == (True, "", b"\x89PNG"), seen.error
    assert send({"action": "key", "text": "a"})[1] == "+a -a"


def test_a_list_stops_at_its_first_bad_action(send):
    seen, events = send([{"action": "key", "text": name} for name in ("a", "nope", "b")])
    assert (seen.error[:14], events) == ("action 2 of 3:", "+a -a")


def test_any_unicode_is_typed_and_no_key_is_lost_under_load():
    require_desktop("lowriter")
    scripts = [
        range(0x4E00, 0x4E40),
        range(0x3B1, 0x3C9),
        range(0xC0, 0xD6),
        range(0x1F600, 0x1F620),
    ]
    text = "".join(f"{chr(each)}{str(each % 10) * 2}" for script in scripts for each in script)
    spin = [
        sys.executable,
        "-c",
        "import select, sys\nwhile not select.select([0], [], [], 0)[0]: pass",
    ]
    with Rollout("writer/move-delivery", machine="desktop") as rollout, ExitStack() as stack:
        for _ in range(4):  # each spins until its input closes
            stack.enter_context(subprocess.Popen(spin, stdin=subprocess.PIPE))
        rollout.step({"action": "key", "text": "ctrl+End Return"})
        rollout.step({"action": "type", "text": text})
        rollout.step({"action": "key", "text": "ctrl+s"})
        machine = stack.enter_context(deskcheck.open_machine(rollout.machine))
        with machine.open("~/Documents/notice.odt") as saved:
            assert read_document(saved.read()).paragraphs[-1].text == text
