"""The Linux driver against real GTK dialogs, on a display and a session bus of their own."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

import msgspec
import pytest

from deskcheck import UiAction, UiQuery, Unavailable
from deskcheck_accessibility import atspi_bus, perform, read_tree
from desktop import desktop, require, wait_for

pytestmark = pytest.mark.live


@pytest.fixture
def session(tmp_path, monkeypatch):
    """A desktop with a private session bus, which is the only one that the driver can find."""
    require("dbus-daemon", "zenity", "/usr/share/dbus-1/services/org.a11y.Bus.service")
    # A socket's path must be short, which one under tmp_path may not be.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as runtime:
        address = f"unix:path={runtime}/bus"
        for name in ("AT_SPI_BUS_ADDRESS", "WAYLAND_DISPLAY", "NO_AT_BRIDGE", "GTK_A11Y"):
            monkeypatch.delenv(name, raising=False)
        env = {"DBUS_SESSION_BUS_ADDRESS": address, "XDG_RUNTIME_DIR": runtime, "LC_ALL": "C.UTF-8"}
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        with desktop(tmp_path) as screen:
            screen.start(["dbus-daemon", "--session", "--nofork", f"--address={address}"], **env)
            wait_for(Path(runtime, "bus").exists)
            yield screen, env


@pytest.fixture
def zenity(session):
    """Open a dialog, and return its process once its window is showing."""
    screen, env = session

    def start(title, *arguments):
        def showing():
            tree = read_tree("linux", "zenity")
            window = tree and tree.find(name=title)
            return window and "offscreen" not in window.states

        process = screen.start(["zenity", f"--title={title}", *arguments], **env)
        wait_for(showing)
        return process

    return start


def find(**query):
    return read_tree("linux", "zenity").find(**query)


def act(verb, index=0, **query):
    perform("linux", "zenity", UiAction(verb, UiQuery(**query), index))


def test_a_dialog_is_read_with_its_text_bounds_and_states(zenity):
    zenity("Total", "--entry", "--text=How much?", "--entry-text=1 234,5 € 日本")

    tree = read_tree("linux", "zenity")

    assert (tree.role, [window.name for window in tree.children]) == ("application", ["Total"])
    assert tree.find(role="text").value == "1 234,5 € 日本"
    assert tree.find(role="label", name="How much?") is not None
    button = tree.find(name="OK")
    left, top, width, height = tree.children[0].bounds
    assert left < button.bounds[0] < left + width
    assert top < button.bounds[1] < top + height
    assert not {"disabled", "offscreen"} & set(button.states)
    assert msgspec.json.decode(msgspec.json.encode(tree), type=type(tree)) == tree


def test_a_slider_gives_its_number(zenity):
    zenity("Volume", "--scale", "--value=42")
    assert find(role="slider").value == "42"


def test_a_password_is_not_recorded(zenity):
    zenity("Login", "--entry", "--hide-text", "--entry-text=hunter2")
    assert find(role="password text").value is None


def test_pressing_a_button_answers_the_dialog_and_leaves_no_tree(zenity):
    process = zenity("Sure?", "--question", "--extra-button=Later")

    act("press", name="Yes")

    assert process.wait(10) == 0
    assert read_tree("linux", "zenity") is None


def test_a_disabled_button_is_refused_until_a_check_box_enables_it(zenity):
    zenity("Terms", "--text-info", f"--filename={__file__}", "--checkbox=I agree")
    with pytest.raises(Unavailable, match="it is disabled"):
        act("press", name="OK")

    act("press", name="I agree")

    assert "checked" in find(name="I agree").states
    assert "disabled" not in find(name="OK").states


def test_a_row_can_be_selected(zenity):
    zenity("Fruit", "--list", "--column=Name", "apple", "pear", "plum")
    assert "selected" not in find(name="pear").states

    act("select", name="pear")

    assert "selected" in find(name="pear").states


def test_a_label_cannot_be_pressed(zenity):
    zenity("Note", "--info", "--text=Hello")
    with pytest.raises(Unavailable, match="this label does not accept that"):
        act("press", name="Hello")


def test_hovering_puts_the_pointer_over_the_element(session, zenity):
    require("xdotool")
    zenity("Sure?", "--question")
    left, top, width, height = find(name="No").bounds

    act("hover", name="No")

    env = {**os.environ, **session[0].env}
    location = subprocess.check_output(["xdotool", "getmouselocation"], env=env, text=True)
    assert location.startswith(f"x:{int(left + width / 2)} y:{int(top + height / 2)} ")


def test_a_grid_of_very_many_cells_is_marked_and_not_entered(zenity):
    zenity("Long", "--list", "--column=N", *map(str, range(6_000)))
    table = find(role="table")
    assert (table.children, table.extra["children"]) == ((), "omitted")


def test_the_windows_of_every_instance_are_gathered(zenity):
    zenity("First", "--info")
    zenity("Second", "--info")
    assert {window.name for window in read_tree("linux", "zenity").children} == {"First", "Second"}


def test_an_app_that_is_not_running_has_no_tree(zenity):
    zenity("Other", "--info")
    assert read_tree("linux", "gedit") is None


@pytest.mark.parametrize("others", [0, 1])
def test_a_frozen_instance_is_an_error_to_retry_and_never_an_absence(zenity, monkeypatch, others):
    for _ in range(others):
        zenity("Lively", "--info")
    process = zenity("Frozen", "--info")
    monkeypatch.setattr(atspi_bus, "CALL_SECONDS", 1.0)
    process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(Unavailable, match=r"\(zenity\) did not answer") as caught:
            read_tree("linux", "zenity")
    finally:
        process.send_signal(signal.SIGCONT)
    assert caught.value.retry
