"""From the bytes of a VNC client to events, and from events to actions."""

import json
import sys

import pytest

from deskcheck_runs.viewing.gestures import actions
from deskcheck_runs.viewing.rfb import Key, Parser, Pointer
from deskcheck_runs.viewing.scenes import Left, Pasted

GREETING = b"RFB 003.008\n\x01\x01"
# Laid out as in noVNC's `RFB.messages`. What follows a count is made of bytes that start a message.
MESSAGES = {
    "SetPixelFormat": ("00 000000 20180001 00ff00ff00ff 000810 000000", []),
    "SetEncodings": ("02 00 0002 04040404 05050505", []),
    "FramebufferUpdateRequest": ("03 01 0000 0000 0500 0320", []),
    "KeyEvent": ("04 01 0000 01008a9e", [Key(0x01008A9E, is_down=True)]),
    "PointerEvent": ("05 04 04ff 031f", [Pointer((1279, 799), buttons=4)]),
    "ClientCutText": ("06 000000 00000003 040506", []),
    "extended ClientCutText": ("06 000000 fffffffc 04000001", []),
    "EnableContinuousUpdates": ("96 01 0000 0000 0500 0320", []),
    "ClientFence": ("f8 000000 00000003 02 0405", []),
    "xvp": ("fa 00 01 04", []),
    "SetDesktopSize": ("fb 00 0500 0320 01 00 00000004 0000 0000 0500 0320 00000000", []),
    "QEMU's KeyEvent": ("ff 00 0000 00000061 0000001e", [Key(0x61, is_down=False)]),
}


@pytest.mark.parametrize("size", [1, 5, 1000])
@pytest.mark.parametrize("name", MESSAGES)
def test_a_message_is_read_however_the_stream_is_cut(name, size):
    message, events = MESSAGES[name]
    stream, parser = GREETING + bytes.fromhex(message * 2 + "05 00 0001 0002"), Parser()
    pieces = [stream[start : start + size] for start in range(0, len(stream), size)]
    read = [event for piece in pieces for event in parser.feed(piece)]
    assert read == [*events, *events, Pointer((1, 2))]


@pytest.mark.parametrize(
    ("sent", "parting"),
    [
        ("05 01 0001 0002", "05 00 0001 0002"),
        ("05 01 0001 0002 05 00 0001 0002", ""),
        ("05 01 0001 0002 04 01", ""),
    ],
)
def test_a_button_that_is_left_down_is_let_go_between_messages(sent, parting):
    (parser := Parser()).feed(GREETING + bytes.fromhex(sent))
    assert parser.parting() == bytes.fromhex(parting)


def test_a_message_of_no_known_type_is_refused():
    with pytest.raises(ValueError, match="type 99"):
        Parser().feed(GREETING + b"\x63")


SYMBOLS = {
    "ctrl": 0xFFE3,
    "rctrl": 0xFFE4,
    "shift": 0xFFE1,
    "alt": 0xFFE9,
    "altgr": 0xFE03,
    "caps": 0xFFE5,
    "enter": 0xFF0D,
    "tab": 0xFF09,
    "esc": 0xFF1B,
    "pgup": 0xFF55,
    "f11": 0xFFC8,
    "pad7": 0xFFB7,
    "space": 0x20,
    "euro": 0x20AC,
    "語": 0x01008A9E,
    "mute": 0x1008FF12,
}
BUTTONS = {"L": 1, "M": 2, "R": 4, "UP": 8, "DOWN": 16, "RIGHT": 64}


def events(script):
    """Read `X,Y` as a move, `2s` as a pause, and a key or button as a tap, or with + or - half."""
    now, point, buttons = 0.0, (0, 0), 0
    for word in script.split():
        now += 0.02
        if word[0].isdigit() and word.endswith("s"):
            now += float(word[:-1])
        elif "," in word:
            yield now, Pointer(point := tuple(map(int, word.split(","))), buttons)
        elif word == "reload" or word.startswith('"'):
            yield now, Left() if word == "reload" else Pasted(word.strip('"'))
        else:
            halves, name = (word[0], word[1:]) if word[1:] and word[0] in "+-" else ("+-", word)
            for half in halves:
                if bit := BUTTONS.get(name):
                    buttons = buttons | bit if half == "+" else buttons & ~bit
                    yield now, Pointer(point, buttons)
                else:
                    yield now, Key(SYMBOLS.get(name) or ord(name), is_down=half == "+")


def to(x, y):
    return [f"mouse_move [{x - short}, {y}]" for short in (2, 1, 0)]


def rest(x, y):
    return [*to(x, y), WAIT]


WAIT = "wait 0.5"
GESTURES = {
    "nothing": ("", []),
    "text": ("+shift H -shift i 5s space é 語 pad7", ["type Hi é語7"]),
    "keys that overlap": ("+a +b -a -b", ["type ab"]),
    "locks and AltGr": ("caps A caps +altgr @ -altgr", ["type A@"]),
    "text round a key": ("a enter b", ["type a", "key Return", "type b"]),
    "pasted text": ('a 9,799 3s "ñ語" b', ["type a", "type ñ語b"]),
    "named keys": ("pgup f11 euro mute", ["key Page_Up", "key F11", "key EuroSign"]),
    "a repeated key": ("tab tab tab 2s tab", ["key Tab 3", "key Tab"]),
    "more repeats than one action takes": ("tab " * 102, ["key Tab 100", "key Tab 2"]),
    "chords": ("+ctrl a c -ctrl v", ["key ctrl+a", "key ctrl+c", "type v"]),
    "a shifted letter": ("+shift +rctrl S", ["key ctrl+shift+s"]),
    "a shifted sign": ("+ctrl +shift + -shift space", ["key ctrl++", "key ctrl+space"]),
    "a shifted key": ("+shift tab", ["key shift+Tab"]),
    "modifiers alone": ("shift ctrl alt +alt f -alt +ctrl alt", ["key alt", "key alt+f"]),
    "a reload with a key down": ("+ctrl reload s", ["type s"]),
    "a click that slips": ("5,5 50,50 +L 52,51 -L", ["left_click [50, 50]"]),
    "other buttons": ("5,5 R M", ["right_click [5, 5]", "middle_click [5, 5]"]),
    "a click with keys": ("5,5 +shift +ctrl L", ["left_click [5, 5] ctrl+shift"]),
    "a click with Alt": ("5,5 +alt L -alt", ["left_click [5, 5] alt"]),
    "a double click": ("5,5 L 6,6 0.2s L", ["double_click [5, 5]"]),
    "four clicks": ("5,5 L L L L", ["triple_click [5, 5]", "left_click [5, 5]"]),
    "two places": ("5,5 L 50,5 L", ["left_click [5, 5]", "left_click [50, 5]"]),
    "two slow clicks": ("5,5 L 1s L", ["left_click [5, 5]", WAIT, "left_click [5, 5]"]),
    "two slow clicks round a key": (
        "5,5 L a 1s L",
        ["left_click [5, 5]", "type a", WAIT, "left_click [5, 5]"],
    ),
    "a long press": ("5,5 +L 2s -L", ["left_mouse_down [5, 5]", "wait 2.0", "left_mouse_up"]),
    "scrolls": (
        "5,5 DOWN 6,6 DOWN UP +ctrl UP -ctrl 90,90 RIGHT",
        ["scroll [5, 5] down 2", "scroll [5, 5] up 1", "scroll [5, 5] up ctrl 1"],
    ),
    "a drag that wobbles, and pauses at its ends": (
        "10,10 +L 0.5s 50,18 150,5 205,10 0.5s 200,10 0.5s -L",
        ["left_click_drag [10, 10] [200, 10]"],
    ),
    "a drag round a corner": (
        "10,10 +L 50,10 100,10 100,50 100,100 -L",
        ["left_mouse_down [10, 10]", "mouse_move [100, 10]", *to(100, 100), "left_mouse_up"],
    ),
    "a drag there and back": (
        "10,10 +L 90,10 10,10 -L",
        ["left_mouse_down [10, 10]", "mouse_move [90, 10]", *to(10, 10), "left_mouse_up"],
    ),
    "a drag that takes up a key": (
        "10,10 +L 100,10 +ctrl 100,100 -L -ctrl",
        ["left_click_drag [10, 10] [100, 100] ctrl"],
    ),
    "a drag that is called off": (
        "10,10 +L 90,10 esc -L",
        ["left_mouse_down [10, 10]", *to(90, 10), "key Escape", "left_mouse_up"],
    ),
    "a reload with the button down": (
        "10,10 +L 90,10 reload 5,5 L",
        ["left_click_drag [10, 10] [90, 10]", "left_click [5, 5]"],
    ),
    "a menu with the button held": (
        "10,10 +L 10,50 0.5s 10,90 -L",
        ["left_mouse_down [10, 10]", *rest(10, 50), *to(10, 90), "left_mouse_up"],
    ),
    "a menu with the right button held": (
        "10,10 +R 30,50 0.5s 200,60 -R",
        ["right_click [10, 10]", *rest(30, 50), "left_click [200, 60]"],
    ),
    "a submenu": (
        "10,10 L 1s 12,30 20,50 0.1s 21,51 0.2s 22,53 90,52 200,60 1s L",
        ["left_click [10, 10]", *rest(21, 51), "left_click [200, 60]"],
    ),
    "a rest, then keys": ("alt 20,50 1s enter", ["key alt", *rest(20, 50), "key Return"]),
    "rests with no menu open": ("9,9 1s 5,50 a 9,9 1s 50,50 L", ["type a", "left_click [50, 50]"]),
    "a pointer put out of the way": ("5,5 L 90,90 1s a", ["left_click [5, 5]", "type a"]),
    "moves that lead to nothing": ("a 5,5 50,50 1s b 90,90 9s 0,400 9s reload", ["type ab"]),
}


@pytest.mark.skipif(sys.platform != "linux", reason="X's library names the keys")
@pytest.mark.parametrize("name", GESTURES)
def test_a_gesture_becomes_actions_that_a_desktop_takes(name):
    from deskcheck_desktop.keeper import keys
    from deskcheck_desktop.keeper.actions import parse

    script, expected = GESTURES[name]
    done = actions(events(script))
    assert [" ".join(map(str, action.values())) for action in done] == expected
    for action in done:
        assert parse(json.dumps(action).encode()).fields.keys() == action.keys()
        if action["action"] != "type" and "text" in action:
            assert len(keys.of_chords(action["text"])) == 1
