"""A private desktop with Writer, beside a bare sandbox that does no more than show the app.

The bare one has no session bus, process log, trajectory or settling. Times are medians, by the
clock, of runs taken in turns.
"""

import io
import os
import shlex
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import xcffib
import xcffib.xproto
from PIL import Image

import deskcheck
from deskcheck_desktop.keeper.watch import QUIET_SECONDS
from deskcheck_kit.libreoffice import FIRST_START, SETTINGS
from deskcheck_runs import Agent, Rollout, Settings, run

T = TypeVar("T")

TASK = "writer/move-delivery"
SIZE = (1280, 800)
RUNS, CLICKS, EPISODES = 9, 30, 16
AGENT = [sys.executable, str(Path(__file__).parent.parent / "examples/scripted_gui_agent.py")]
BARE = """bwrap --unshare-all --uid 1000 --gid 1000 --die-with-parent --new-session --clearenv
--ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64
--ro-bind /etc /etc --ro-bind /var/lib/libreoffice /var/lib/libreoffice
--ro-bind /var/cache/fontconfig /var/cache/fontconfig --proc /proc --dev /dev --tmpfs /tmp
--bind {0}/sockets /tmp/.X11-unix --bind {0}/machine/home /home/user --setenv HOME /home/user
--setenv DISPLAY :0 --setenv PATH /usr/bin --setenv LANG C.UTF-8 --setenv SAL_USE_VCLPLUGIN gen
sh -c 'Xvfb :0 -screen 0 1280x800x24 -nolisten tcp -noreset &
until [ -e /tmp/.X11-unix/X0 ]; do sleep 0.01; done
openbox & soffice --norestore --nologo --writer /home/user/Documents/notice.odt'"""
_SILENT = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)


def until(probe: Callable[[], T]) -> T:
    """Return a probe's first true answer."""
    deadline = time.monotonic() + 60
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise SystemExit("the bare sandbox did not start")
        time.sleep(0.01)
    return found


def timed(work: Callable[[], object]) -> float:
    """Return the seconds that some work takes."""
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


class Bare:
    """The X server of a bare sandbox."""

    def __init__(self, path: Path) -> None:
        with socket.socket(socket.AF_UNIX) as connection:
            until(lambda: connection.connect_ex(str(path)) == 0)
            self.x: Any = xcffib.connect(fd=connection.detach())
        self.root = self.x.setup.roots[0].root

    def has_a_window(self) -> bool:
        """Whether the window manager lists one, though it may be blank."""
        atom = self.x.core.InternAtom(False, 16, "_NET_CLIENT_LIST").reply().atom
        return bool(self.x.core.GetProperty(False, self.root, atom, 0, 0, 1).reply().value_len)

    def grab(self) -> Image.Image:
        """Grab the screen, straight from the reply's memory."""
        cookie = self.x.core.GetImage(2, self.root, 0, 0, *SIZE, 0xFFFFFFFF)
        reply = self.x.wait_for_reply(cookie.sequence)
        pixels = xcffib.ffi.buffer(reply.cdata, 32 + SIZE[0] * SIZE[1] * 4)[32:]
        return Image.frombuffer("RGB", SIZE, pixels, "raw", "BGRX", 0, 1)

    def screenshot(self) -> None:
        """Grab the screen and encode it."""
        self.grab().save(io.BytesIO(), "PNG", compress_level=1)


def shows_the_page(screen: Image.Image) -> bool:
    """Whether a quarter of the screen is white, as it is only once the document is painted."""
    return screen.convert("L").histogram()[255] > SIZE[0] * SIZE[1] / 4


@contextmanager
def bare() -> Iterator[tuple[Bare, float, float]]:
    """Yield a bare sandbox, and the seconds until it lists a window, and shows the document."""
    with TemporaryDirectory() as scratch:
        deskcheck.setup(TASK, f"{scratch}/machine", f"{scratch}/episode")
        Path(scratch, "sockets").mkdir()
        with deskcheck.open_machine(f"{scratch}/machine") as machine:
            machine.write(SETTINGS, FIRST_START.files[SETTINGS].encode())
        began = time.perf_counter()
        with subprocess.Popen(shlex.split(BARE.format(scratch)), **_SILENT) as box:
            try:
                screen = Bare(Path(scratch, "sockets/X0"))
                until(screen.has_a_window)
                blank = time.perf_counter() - began
                until(lambda: shows_the_page(screen.grab()))
                screen.screenshot()
                yield screen, blank, time.perf_counter() - began
            finally:
                box.kill()
        until(lambda: not megabytes())


def megabytes(parent: int = os.getpid()) -> float:
    """Return the proportional set size of all that a process has started."""
    total = 0.0
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                usage = Path(f"/proc/{child}/smaps_rollup").read_text().partition("\nPss:")[2]
                total += int(usage.split()[0]) * 1024 / 1e6 + megabytes(child)
    return total


def one_round() -> list[float]:
    """Return the bare sandbox's two starts, memory and screenshot, and then a desktop's."""
    with bare() as (screen, *starts):
        time.sleep(3)  # for the work that it does when idle
        figures = [*starts, megabytes(), median(timed(screen.screenshot) for _ in range(CLICKS))]
    began = time.perf_counter()
    with Rollout(TASK, machine="desktop") as rollout:
        first = rollout.observe().screen
        figures.append(time.perf_counter() - began)
        if not shows_the_page(Image.open(io.BytesIO(first))):
            raise SystemExit("the desktop's first screenshot was not painted")
        time.sleep(3)
        # Each click moves the caret, and is too far from the last to make a double click.
        clicks = ({"type": "click", "x": 300 + 90 * (n % 6), "y": 315} for n in range(CLICKS))
        step = median(timed(lambda click=click: rollout.step(click)) for click in clicks)
        return [*figures, megabytes(), step]


def episodes_a_minute(jobs: int) -> float:
    """Return how fast `run` takes the scripted agent through whole episodes."""
    settings = Settings(
        repeats=1, seeds=EPISODES, jobs=jobs, machines=[deskcheck.MachineSpec("desktop")]
    )
    with TemporaryDirectory() as out:
        began = time.perf_counter()
        verdicts = list(run([TASK], [Agent(shlex.join(AGENT))], out, settings))
        took = time.perf_counter() - began
    if [(each.status, each.route) for each in verdicts] != [("passed", "clean")] * EPISODES:
        raise SystemExit(f"not every episode passed at -j {jobs}")
    return EPISODES * 60 / took


def main() -> None:
    """Print the figures, and exit with 1 if one misses its aim."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as after an install
    one_round()  # fills the caches
    blank, bare_start, bare_size, grab, start, size, step = map(
        median, zip(*(one_round() for _ in range(RUNS)), strict=True)
    )
    print(f"the bare sandbox lists a window, still blank, after {blank:.2f} s")
    aims = {
        "reset to a screenshot of the document, s": (bare_start, start, 2 * bare_start),
        "memory, MB": (bare_size, size, 300),
        "click and screenshot, ms": (1000 * grab, 1000 * step, 1000 * (2 * grab + QUIET_SECONDS)),
    }
    for name, (theirs, ours, most) in aims.items():
        print(f"{name}: bare {theirs:.3g}, desktop {ours:.3g} (at most {most:.3g})", flush=True)
    for jobs in (1, 2, 4, 8):
        print(f"-j {jobs}: {episodes_a_minute(jobs):.1f} episodes a minute", flush=True)
    if missed := [name for name, (_, ours, most) in aims.items() if ours > most]:
        raise SystemExit(f"missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
