"""The collector, against a Calculator that reacts to any action in any order."""

import json
from decimal import Decimal

import msgspec
import pytest

import deskcheck
from deskcheck import Completed, MachineSpec, UiNode, Unavailable, UsageError
from deskcheck.testing import Attempt
from deskcheck_win_calculator import app
from deskcheck_win_calculator.proofs.scripts import idle_window
from deskcheck_win_calculator.proofs.trees import Skin, flyout, listing, node

FOLDER = "deskcheck._machines.folder.FolderMachine"
TASK = "win_calculator/receipt-memory"


class Calculator:
    """A Standard window, whose memory is in its tree only while the panel is open."""

    def __init__(self):
        self.skin, self.others, self.broken = Skin(), [], None
        self.running = self.on_top = self.panel_open = self.in_front = False
        self.process, self.memory, self.actions = "CalculatorApp", [], []

    def solve(self):
        self.running = self.on_top = self.in_front = True
        self.memory = ["167.41", "13.65", "153.76"]

    def window(self):
        if self.on_top:
            return self.skin.frame(node("ExitAlwaysOnTopButton"), size=(320, 394))
        panel = listing("Memory", self.memory)
        shown = [panel if self.skin.wide else flyout(panel)] if self.panel_open else []
        switches = self.skin.list_switches(memory_is_empty=not self.memory)
        return self.skin.window("Standard", node("NormalAlwaysOnTopButton"), *switches, *shown)

    def tree(self, name):
        if name.removesuffix(".exe") != self.process:
            return None
        self.own = self.window()
        windows = (self.own, *self.others) if self.in_front else (*self.others, self.own)
        return UiNode(role="application", children=windows) if self.running else None

    def act(self, name, action):
        target = [*filter(action.target.matches, self.tree(name).walk())][action.index]
        assert any(each is target for each in self.own.walk()), "it acted on another window"
        if target.id == self.broken:
            raise Unavailable(f"cannot {action}")
        self.actions.append(target.id)
        self.in_front = not self.in_front
        self.on_top = target.id == "NormalAlwaysOnTopButton"
        self.panel_open = target.id in {"MemoryButton", "MemoryLabel"}


@pytest.fixture
def calculator(monkeypatch):
    calculator = Calculator()
    monkeypatch.setattr(f"{FOLDER}.ui_tree", staticmethod(calculator.tree))
    monkeypatch.setattr(f"{FOLDER}.ui_act", staticmethod(calculator.act))
    return calculator


@pytest.mark.parametrize(
    ("wide", "between"), [(False, ["MemoryButton", "Light Dismiss"]), (True, ["MemoryLabel"])]
)
def test_it_looks_then_leaves_the_overlay_and_goes_back(tmp_path, calculator, wide, between):
    attempt = Attempt(TASK, tmp_path)
    calculator.solve()
    calculator.skin = Skin(wide=wide)
    assert attempt.grade().status == "passed"
    assert calculator.actions == ["ExitAlwaysOnTopButton", *between, "NormalAlwaysOnTopButton"]
    assert attempt.grade().status == "passed"


def test_the_calculator_that_windows_10_comes_with_is_found(tmp_path, calculator):
    attempt = Attempt(TASK, tmp_path)
    calculator.solve()
    calculator.process = "Calculator"
    assert attempt.grade().status == "passed"


@pytest.mark.parametrize("in_front", [True, False])
def test_it_follows_its_window_among_others(tmp_path, calculator, in_front):
    attempt = Attempt(TASK, tmp_path)
    calculator.solve()
    calculator.others, calculator.in_front = [idle_window(), idle_window()], in_front
    assert attempt.grade().status == "passed"


def test_a_panel_that_will_not_open_is_an_error_with_bounds(tmp_path, calculator):
    attempt = Attempt(TASK, tmp_path)
    calculator.solve()
    calculator.broken = "MemoryButton"
    verdict = attempt.grade()
    assert (verdict.status, verdict.bounds, verdict.error.retry) == ("error", (0.15, 1), True)
    assert "MemoryButton" in verdict.error.cause
    calculator.broken = None
    assert attempt.grade().status == "passed"


def test_the_start_is_only_looked_at(tmp_path, calculator):
    calculator.running, calculator.memory = True, ["7"]
    Attempt(TASK, tmp_path)
    assert calculator.actions == []


def test_a_start_that_is_on_top_already_is_an_error(tmp_path, calculator):
    calculator.solve()
    assert "already meets on-top" in Attempt(TASK, tmp_path).grade().error.cause


def test_another_mode_fails_and_is_named(tmp_path, calculator):
    attempt = Attempt(TASK, tmp_path)
    calculator.running, calculator.window = True, lambda: Skin().window("Programmer")
    verdict = attempt.grade()
    assert (verdict.status, calculator.actions) == ("failed", [])
    assert verdict.criteria[0].observed == "Calculator is in programmer mode, not standard"


def test_a_huge_number_in_memory_is_only_wrong(tmp_path, calculator):
    attempt = Attempt(TASK, tmp_path)
    calculator.solve()
    calculator.memory[0] = f"{Decimal('9e9999'):e}"
    assert attempt.grade().score == 0.8


@pytest.mark.parametrize("process", ["CalculatorApp", "Calculator"])
def test_a_calculator_in_use_is_closed_only_by_force(tmp_path, calculator, monkeypatch, process):
    commands, calculator.process = [], process

    def run(argv, **_):
        commands.append(" ".join(argv))
        calculator.running = False
        return Completed(tuple(argv), 0, b"", b"")

    monkeypatch.setattr(f"{FOLDER}.live", True)
    monkeypatch.setattr(f"{FOLDER}.run", staticmethod(run))
    (tmp_path / "machine/home").mkdir(parents=True)
    calculator.solve()
    with pytest.raises(UsageError, match="would lose its memory"):
        Attempt(TASK, tmp_path)
    assert commands == []
    assert Attempt(TASK, tmp_path, force=True).grade().status == "failed"
    assert commands == [f"taskkill /F /IM {process}.exe"]


def test_a_folder_with_no_recording_cannot_tell_and_says_what_to_do(tmp_path):
    verdict = Attempt(TASK, tmp_path).grade()
    assert (verdict.status, verdict.bounds) == ("error", (0, 1))
    assert "use a live machine, or --recordings" in verdict.error.cause


@pytest.mark.parametrize(
    ("languages", "is_missing"),
    [(r"fr-FR\0en-US", True), (r"de-DE\0fr-FR", False), ("en-GB", False)],
)
def test_doctor_refuses_another_display_language(tmp_path, languages, is_missing):
    (tmp_path / "machine/home").mkdir(parents=True)
    printed = f"\r\nHKEY_CURRENT_USER\\...\r\n    Languages    REG_MULTI_SZ    {languages}\r\n"
    recording = {"commands": [{"argv": app.LANGUAGE_QUERY, "stdout": printed}]}
    (tmp_path / "before.json").write_text(json.dumps(recording))
    machine = MachineSpec(str(tmp_path / "machine"), "windows", recordings=str(tmp_path))
    (diagnosis,) = deskcheck.doctor([TASK], machine=machine).tasks
    missing = msgspec.json.encode(diagnosis.missing).decode()
    assert ("English or German as the display language" in missing) is is_missing
    assert not any("language" in lack.what for lack in diagnosis.unconfirmed)
