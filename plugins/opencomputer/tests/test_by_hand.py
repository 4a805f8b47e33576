"""Ten of their tasks, each done right and done wrong in its app, by screen and input alone.

These need a checkout, named in OPENCOMPUTER_CHECKOUT, and Debian 12's apps.
"""

import os

import pytest

import deskcheck
from deskcheck.proofs import Player
from deskcheck_desktop import connect
from deskcheck_kit.screen import awaiting
from desktop import require_desktop

pytestmark = [pytest.mark.slow, pytest.mark.live]


def calculate(player, keys):
    for key in f"{keys}\n":
        player.type(key)
        player.act("wait", duration=0.3)  # or galculator can miss a key that comes again


def replace_in_gedit(player, pairs):
    with awaiting(player, "the dialog"):
        player.press("ctrl+h")
    for old, new in pairs.items():
        player.press("alt+i")
        player.fill(old)
        player.press("alt+w")
        player.fill(new)
        player.act("wait", duration=0.5)
        player.press("alt+a")
    player.press("Escape")
    player.press("ctrl+s")


def add_departments(player, save):
    for ending in ("Department", "Engineering", "Marketing"):
        player.press("End")
        player.type(f",{ending}")
        player.press("Down")
    player.press("End")
    player.type(",Engineering\nDavid,28,55000,Sales")
    if save:
        player.press("ctrl+s")


def replace_in_writer(player, pairs):
    with awaiting(player, "the dialog"):
        player.press("ctrl+h")
    for old, new in pairs.items():
        player.press("alt+f")
        player.fill(old)
        player.press("alt+p")
        player.fill(new)
        player.press("alt+l")
        player.press("Return")
    player.press("Escape")
    player.press("ctrl+s")


def insert_pictures(player, names):
    for name in names:
        player.press("ctrl+End Return")
        player.press("alt+i")
        with awaiting(player, "the file dialog"):
            player.press("i")
        player.type(f"/home/user/Pictures/{name}\n")
        player.press("Escape")
    player.press("ctrl+s")


def go_to(player, cells):
    player.click((60, 106))  # the name box
    player.fill(f"{cells}\n")


def save_as_it_was(player):
    with awaiting(player, "the question about the format"):
        player.press("ctrl+s")
    player.press("Return")


def summarise(player, cells):
    player.press("alt+s")
    with awaiting(player, "the dialog"):
        player.click((320, 226))  # Insert Sheet at End
    player.fill("Summary\n")
    go_to(player, "$Summary.A1")
    player.type(f"Total Revenue\t=SUM(Sales.{cells})\nAverage Per Quarter\t=B1/4\n")
    go_to(player, "A1:A2")
    player.press("ctrl+b")
    save_as_it_was(player)


def value_and_sort(player, button):
    go_to(player, "E1")
    player.type("Total Value\n")
    go_to(player, "E1")
    player.press("ctrl+b")
    go_to(player, "E2:E21")
    player.type("=C2*D2")
    player.press("alt+Return")
    go_to(player, "E2")
    player.click(button)
    save_as_it_was(player)


def export(player, name):
    with awaiting(player, "the file dialog"):
        player.press("ctrl+shift+e")
    player.fill(name)
    with awaiting(player, "the format's options"):
        player.press("Return")
    player.act("wait", duration=2)
    player.press("alt+e")


def invert(player, times):
    for _ in range(times):
        player.press("alt+c")
        player.press("v Return")
    export(player, "inverted.bmp")


def scale(player, width):
    player.press("alt+i")
    with awaiting(player, "the dialog"):
        player.press("s")
    player.press("alt+w")
    player.fill(f"{width}\t")
    player.press("alt+s")
    export(player, "thumb.webp")


HOSTS = {"localhost": "192.168.1.100"}
COMPANY = {"ACME Corp": "GlobalTech Industries"}
ASCENDING, DESCENDING = (573, 49), (596, 49)
# Each task's steps, with what makes them right and what makes them wrong.
PLAYS = {
    "galculator_large_multiplication": (calculate, "9876*5432", "9876*5423"),
    "galculator_negative_result": (calculate, "37-89+14-62", "37-89-14-62"),
    "gedit_find_replace_config": (replace_in_gedit, HOSTS | {"=8080": "=9090"}, HOSTS),
    "gedit_edit_csv_data": (add_departments, True, False),
    "libreoffice_writer_find_replace": (replace_in_writer, COMPANY | {"2025": "2026"}, COMPANY),
    "libreoffice_writer_insert_images": (
        insert_pictures,
        ["photo1.png", "photo2.png"],
        ["photo1.png"],
    ),
    "calc_sales_summary_sheet": (summarise, "C2:F13", "C2:F12"),
    "calc_inventory_sort_filter": (value_and_sort, DESCENDING, ASCENDING),
    "gimp_color_invert_bmp": (invert, 1, 2),
    "gimp_scale_thumbnail_webp": (scale, 300, 600),
}


@pytest.mark.parametrize("is_right", [True, False], ids=["right", "wrong"])
@pytest.mark.parametrize("name", PLAYS)
def test_only_the_right_attempt_passes(name, is_right, tmp_path, monkeypatch):
    if not (checkout := os.environ.get("OPENCOMPUTER_CHECKOUT")):
        pytest.skip("needs a checkout of OpenComputer in OPENCOMPUTER_CHECKOUT")
    require_desktop()
    monkeypatch.setenv("DESKCHECK_OPENCOMPUTER", checkout)
    monkeypatch.setenv("DESKCHECK_DEBUG", "1")  # a worker keeps the tasks that it first listed
    registry, episode = deskcheck.Registry(), tmp_path / "episode"
    steps, right, wrong = PLAYS[name]
    prepared = deskcheck.setup(f"opencomputer/{name}", "desktop", episode, registry=registry)
    try:
        player = Player(prepared.instruction, None, connect(episode).step)
        steps(player, right if is_right else wrong)
    finally:
        verdict = deskcheck.collect_and_grade(episode, registry=registry)
        deskcheck.reset(episode, registry=registry)
    assert verdict.status in ({"passed"} if is_right else {"partial", "failed"}), verdict
    assert verdict.route == "clean"
    theirs = deskcheck.grade(episode, policy="catalog", registry=registry)
    checks = [each.earned for each in theirs.criteria]
    assert theirs.score == pytest.approx(sum(checks) / len(checks))
