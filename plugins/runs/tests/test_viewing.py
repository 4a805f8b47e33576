"""`play`, `host` and `watch`, through their page in a real Chromium."""

import http.client
import json
import re
import socket
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from queue import Queue
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import deskcheck
from deskcheck import UsageError
from deskcheck_desktop import Desktop
from deskcheck_runs import play, watch
from deskcheck_runs.viewing import requirements
from deskcheck_runs.viewing.hosting import host
from desktop import PATIENCE, require_desktop, wait_for

pytestmark = pytest.mark.live

TASK = "writer/move-delivery"
HOSTILE = "<img src=x onerror=document.title=1></p><script>document.title=1</script>"
# A task whose app is quick to start, and writes down the input that it gets.
XEV_PLUGIN = f"""
from msgspec.structs import replace
from deskcheck import Family, FirstStart, Launch
from deskcheck_writer.tasks import move_delivery

xev = ("sh", "-c", "exec xev -event keyboard -event button >> ~/events")
task = replace(
    move_delivery.task,
    id="test/xev",
    instruction=lambda _: {HOSTILE!r},
    launch=[Launch("xev", xev, first_start=FirstStart(window="Event Tester"))],
)
API_VERSION, family = 1, Family([task])
"""
PRESS = re.compile(r"Press event.*?root:\((\d+),(\d+)\).*?(?:keysym \w+, (\w+)|button)", re.DOTALL)
# A client that does not hold back as the page does: it presses Z on every desktop.
PRESS_Z = """async () => {
    const {default: RFB} = await import("./novnc/core/rfb.js");
    for (const name in (await (await fetch("state")).json()).desktops) {
        const address = `${location.href.replace("http", "ws")}screens/${name}`;
        const rfb = new RFB(document.createElement("div"), address);
        const once = (event) => new Promise((resolve) => rfb.addEventListener(event, resolve));
        await once("connect");
        rfb.sendKey(0x7a, "KeyZ");
        rfb.disconnect();
        await once("disconnect");
    }
}"""
SHADE = """() => document.querySelector("#screen canvas")
    .getContext("2d").getImageData(900, 600, 1, 1).data[0]"""
WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """The temporary folder, where only this test's desktops are. It must end empty and unused."""
    require_desktop("lowriter", "xev", str(requirements.X11VNC), str(requirements.NOVNC))
    (folder := tmp_path / "tmp").mkdir()
    (tmp_path / "project").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(tmp_path / "project")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    yield folder
    wait_for(lambda: not any(folder.iterdir()) and not processes_of(folder), "nothing to be left")


@pytest.fixture
def xev(tmp_path, monkeypatch):
    """The id of that task, which the commands of this test find installed."""
    (info := tmp_path / "site/test-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: test\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[deskcheck]\ntest = xev_plugin\n")
    (info.parent / "xev_plugin.py").write_text(XEV_PLUGIN)
    monkeypatch.setenv("PYTHONPATH", str(info.parent))
    return "test/xev"


def processes_of(folder):
    """Return the command lines of the processes that use a folder, as a mount or a variable."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            about = (process / "environ").read_bytes() + (process / "mountinfo").read_bytes()
            found += [(process / "cmdline").read_text()] * (bytes(folder) in about)
    return found


@pytest.fixture
def start():
    """Start a command, and return its process and the address that it prints."""
    with ExitStack() as stack:

        def started(*words):
            command = [sys.executable, "-m", "deskcheck", *map(str, words)]
            pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
            process = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
            stack.callback(process.terminate)
            said = process.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\S+", said)
            assert address, said
            return process, address[0]

        yield started


def ask(address, method="GET", body=None, **headers):
    """Return the status, headers and body of the reply."""
    url = urlsplit(address)
    with closing(http.client.HTTPConnection(url.netloc, timeout=PATIENCE)) as connection:
        connection.request(method, url.path, body, headers)
        with connection.getresponse() as reply:
            return reply.status, reply.headers, reply.read()


def await_desktop(page):
    page.wait_for_selector("#status.live")
    wait_for(lambda: page.evaluate(SHADE), "the first picture")


def pressed(temporary):
    """Return the name of each key, and the place of each click, that reached an `xev`."""
    logs = "".join(path.read_text() for path in temporary.glob("*/root/home/user/events"))
    return [key or (int(x), int(y)) for x, y, key in PRESS.findall(logs)]


def test_a_person_does_a_task_and_passes(start, page):
    process, address = start("play", TASK, "--seed", 987654321, "--episode", "kept", "--json")
    page.goto(address)
    await_desktop(page)
    date = re.search(r"moved to (.+?)\.", page.inner_text("#instruction"))[1]
    for keys in ["Control+Home", "ArrowDown", "Home", *["Control+ArrowRight"] * 2]:
        page.keyboard.press(keys, delay=30)
    for _ in date.split():
        page.keyboard.press("Control+Shift+ArrowRight", delay=30)
    page.keyboard.type(date, delay=30)
    page.fill("#message", "Moved. ✓")
    told = ask(f"{address}state")[2].decode()

    page.reload()
    await_desktop(page)
    page.keyboard.press("Control+s")
    page.get_by_role("button", name="Done").click()

    expect(page.locator("#outcome")).to_have_text("passed 1.00")
    assert page.locator("#criteria .passed").count() == 4
    verdict = json.loads(process.communicate(timeout=PATIENCE)[0])
    assert (process.returncode, verdict["status"], verdict["route"]) == (0, "passed", "clean")
    assert verdict["labels"] == {"agent": "person", "player": "person"}
    assert str(verdict["seed"]) not in told
    assert verdict["criteria"][0]["expected"].strip('"') not in told
    manifest = json.loads(Path("kept/manifest.json").read_bytes())
    assert Path("kept/evidence", manifest["message"]).read_text("utf-8") == "Moved. ✓"
    turn = deskcheck.trajectory("kept")
    assert (turn.ending, turn.steps) == ("finished", ())


def test_input_arrives_from_a_small_window_and_text_stays_text(start, page, temporary, xev):
    process, address = start("play", xev)
    page.set_viewport_size({"width": 672, "height": 900})  # so the desktop is at half its size
    page.goto(address)
    await_desktop(page)
    page.click("#screen canvas", position={"x": 300, "y": 200})
    for _ in range(3):  # held down
        page.keyboard.down("x")
    page.keyboard.up("x")
    for chord in ("Control+s", "Shift+Tab", "<", ">"):
        page.keyboard.press(chord)
    page.context.new_cdp_session(page).send(
        "Input.dispatchKeyEvent", {"type": "keyDown", "key": "É"}
    )
    wait_for(lambda: "Eacute" in pressed(temporary))
    page.fill("#text", "ñ語")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_be_empty()
    page.evaluate(PRESS_Z)
    wait_for(lambda: "z" in pressed(temporary))

    click, *keys = pressed(temporary)
    assert click == pytest.approx((600, 400), abs=2)
    assert " ".join(key for key in keys if key != "Shift_L") == (
        "x x x Control_L s ISO_Left_Tab less greater Eacute ntilde U8A9E z"
    )

    (notice,) = temporary.glob("*/root/home/user/Documents/notice.odt")
    notice.rename(notice.with_name("<img src=x>.odt"))
    page.get_by_role("button", name="Done").click()
    expect(page.locator("#criteria")).to_contain_text("<img src=x>.odt")
    assert (page.inner_text("#instruction"), page.locator("img").count()) == (HOSTILE, 0)
    printed = process.communicate(timeout=PATIENCE)[0]
    assert re.match(r"FAILED 0.00  test/xev, seed \d{7,}\n  LOST +new-date", printed)
    assert process.returncode == 1


def saved_notice(desktop):
    """Return the notice's markup, less the random numbers by which Writer tells its edits apart."""
    desktop.computer.step({"action": "screenshot"})
    with zipfile.ZipFile(desktop.folder.root / "home/user/Documents/notice.odt") as file:
        return re.sub(r'rsid="\w+"', "", file.read("content.xml").decode())


def edit_by_hand(page, desktop):
    """Change the notice in many ways, on a page that shows the desktop at its own size."""
    corner, mouse = page.locator("#screen canvas").bounding_box(), page.mouse

    def at(x, y):
        return corner["x"] + x, corner["y"] + y

    def look(seconds=0.2):
        desktop.computer.step({"action": "wait", "duration": seconds})

    mouse.dblclick(*at(600, 235))
    mouse.click(*at(170, 26))  # Format
    look()
    for x in range(180, 220, 5):  # along Text
        mouse.move(*at(x, 46))
        page.wait_for_timeout(50)
    look(0.6)
    mouse.click(*at(430, 300))  # UPPERCASE
    look()
    mouse.move(*at(646, 281))
    mouse.down()
    mouse.move(*at(800, 281), steps=5)
    look(0.1)
    mouse.up()
    for keys in ["Shift+N", "o", "o", "n", "Shift+Digit1", "Control+Shift+ArrowLeft", "Control+b"]:
        page.keyboard.press(keys, delay=30)
    page.reload()
    await_desktop(page)
    mouse.click(*at(920, 315))
    look()
    page.fill("#text", " ñ語")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_be_empty()
    page.keyboard.press("Control+s")


def test_what_a_person_did_gives_the_same_file_on_a_fresh_desktop(page):
    page.set_viewport_size({"width": 1648, "height": 960})
    with ThreadPoolExecutor() as pool, Desktop() as desktop:
        deskcheck.setup(TASK, desktop.address, "by-hand", seed=0)
        said = Queue()
        hosting = pool.submit(host, desktop, Path("by-hand"), heading=HOSTILE, announce=said.put)
        address = said.get(timeout=PATIENCE)
        try:
            page.goto(address)
            await_desktop(page)
            assert page.inner_text("#heading") == HOSTILE
            assert not re.search("(?i)grad|message", page.inner_text("body"))
            edit_by_hand(page, desktop)
            page.get_by_role("button", name="Done").click()
            expect(page.get_by_text("Go back to the terminal")).to_be_visible()
        except BaseException:
            ask(f"{address}done", "POST")  # or the pool would wait for ever
            raise
        actions, by_hand = hosting.result(PATIENCE), saved_notice(desktop)
    with Desktop() as desktop:
        deskcheck.setup(TASK, desktop.address, "replayed", seed=0)
        assert desktop.computer.step(actions).error is None
        assert saved_notice(desktop) == by_hand

    text = re.sub("<.*?>", "", by_hand)
    assert re.search("Delivery CONFIRMATION.*November, Noon!Our.*order. ñ語", text)
    assert 'font-weight="bold"' in by_hand
    assert {"double_click", "left_click_drag", "mouse_move"} <= {each["action"] for each in actions}


def test_a_watcher_follows_a_run_and_can_send_nothing(start, page, temporary, xev, tmp_path):
    (cues := tmp_path / "cues").mkdir()

    def agent(name):
        cue = f"until [ -e {cues}/{name}-{{}} ]; do sleep 0.1; done"
        close = """deskcheck act '{"action": "key", "text": "alt+F4"}'"""
        steps = [f"touch {cues}/{name}", cue.format("acts"), close, cue.format("ends")]
        return "--name", name, "--agent", "; ".join(steps)

    options = ["--machine", "desktop", "--out", "runs", "-k", 1, "-j", 2, "--share", cues]
    process, address = start("run", xev, "--watch", *options, *agent("ann"), *agent("bob"))
    wait_for(lambda: len(list(cues.iterdir())) == 2, "both agents")
    page.goto(address)
    page.select_option("#desktops", label="test/xev · ann · run 1")
    await_desktop(page)
    assert not page.get_by_role("button", name="Done").is_visible()
    page.evaluate(PRESS_Z)
    assert [ask(address + path, "POST", "z")[0] for path in ("type", "done")] == [409, 409]
    with watch(tmp_path / "cues") as elsewhere, watch() as everywhere:
        found = [json.loads(ask(f"{each}state")[2])["desktops"] for each in (elsewhere, everywhere)]
    assert list(map(len, found)) == [0, 2]
    assert pressed(temporary) == []

    (cues / "ann-acts").touch()
    wait_for(lambda: page.evaluate(SHADE) < 128, "the white window to close")
    (cues / "ann-ends").touch()
    expect(page.locator("h1")).to_have_text("test/xev · bob · run 1")
    await_desktop(page)
    assert "z" not in pressed(temporary)
    (cues / "bob-acts").touch()
    (cues / "bob-ends").touch()

    process.communicate(timeout=PATIENCE)
    routes = [json.loads(path.read_bytes())["route"] for path in Path().rglob("verdict.json")]
    assert (process.returncode, routes) == (1, ["clean", "clean"])


@pytest.mark.parametrize(("how", "status"), [("terminate", 130), ("kill", -9)])
def test_no_command_line_has_the_token_and_nothing_outlives_a_game(
    start, page, temporary, xev, tmp_path, monkeypatch, how, status
):
    opened, opener = tmp_path / "opened", tmp_path / "opener"
    opener.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}')
    opener.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(opener))
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "no-such-screen"))
    process, address = start("play", xev)
    wait_for(opened.exists, "the browser")
    page.goto(given := opened.read_text().strip(), wait_until="commit")
    await_desktop(page)

    commands = [given, *processes_of(temporary)]
    assert page.url == address
    assert any("x11vnc" in command for command in commands)
    assert not any(urlsplit(address).path.strip("/") in command for command in commands)
    assert {path.stat().st_mode & 0o777 for path in temporary.iterdir()} == {0o700}
    getattr(process, how)()
    assert process.wait(PATIENCE) == status
    expect(page.locator("#status")).to_contain_text("has ended")


def test_only_the_page_at_its_own_address_is_answered():
    with watch() as address:
        url = urlsplit(address)
        root, token = f"http://{url.netloc}", url.path.strip("/")
        status, headers, _ = ask(address)
        assert (status, headers["Referrer-Policy"]) == (200, "no-referrer")
        assert ask(address, Host="localhost:8000", Origin="http://localhost:8000")[0] == 200
        assert ask(f"{address}novnc/core/../../../../../etc/hostname")[0] == 404
        assert ask(f"{address}screens/none", **WEBSOCKET)[0] == 404
        strangers = [
            *((f"{root}/{wrong}", {}) for wrong in ("", f"{token[:-1]}/", "%ff%C3%A9/")),
            *((address, {"Host": host}) for host in ("other.test", "127.0.0.1.other.test")),
            *((address, {"Origin": each}) for each in ("null", "http://other.test", f"{root}0")),
        ]
        requests = [("", "GET"), ("state", "GET"), ("novnc/core/rfb.js", "GET"), ("done", "POST")]
        for base, more in strangers:
            statuses = {ask(base + path, method, **more)[0] for path, method in requests}
            statuses.add(ask(f"{base}screens/none", **WEBSOCKET, **more)[0])
            assert statuses == {403}, (base, more)


def test_a_port_in_use_is_refused_before_any_work():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UsageError, match="in use"):
        play(TASK, episode="kept", port=taken.getsockname()[1])
    assert not Path("kept").exists()


def test_a_missing_viewer_is_named_before_any_work_and_blocks_no_task(tmp_path, monkeypatch):
    monkeypatch.setitem(requirements._FILES, "novnc", tmp_path / "absent")
    with pytest.raises(UsageError, match=r"needs novnc\.\nRun: .*apt-get install .* novnc$"):
        play(TASK, episode="kept")
    assert not Path("kept").exists()
    checkup = deskcheck.doctor([TASK], machine="desktop")
    assert (checkup.tasks[0].status, checkup.install) == ("ready", None)
    assert any(lack.fix.endswith("novnc x11vnc") for lack in checkup.advice)


@pytest.mark.parametrize(
    ("words", "said"),
    [([], "name a task"), ([TASK, "--watch"], "only a desktop can be watched")],
)
def test_a_run_that_needs_a_desktop_says_so(words, said):
    command = [sys.executable, "-m", "deskcheck", "run", "--agent", "true", "--out", "runs", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, said in done.stderr, [*Path().iterdir()]) == (2, True, [])
