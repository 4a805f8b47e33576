"""Calculator in a task: what it needs, how it starts, and taking and reading its state."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from deskcheck import (
    Absent,
    Case,
    Collector,
    Launch,
    Machine,
    Stage,
    Unavailable,
    limits,
    needs,
)
from deskcheck_kit.answers import mark_of
from deskcheck_stickies import board
from deskcheck_win_calculator import panels
from deskcheck_win_calculator.readers.model import Calculator, Mode, Visit
from deskcheck_win_calculator.readers.names import LANGUAGES
from deskcheck_win_calculator.readers.rates import PACKAGE_FOLDER
from deskcheck_win_calculator.readers.window import read_visit

T = TypeVar("T")

WHERE = "Calculator's UI Automation tree"
LANGUAGE_QUERY = (
    *("reg", "query", r"HKCU\Control Panel\International\User Profile"),
    *("/v", "Languages"),
)

_TREE = "calculator"
_VISIT = msgspec.json.Decoder(Visit)
_WINDOWS = limits.CANDIDATES.of("windows")


def _speaks_known_language(machine: Machine) -> bool | None:
    """Look at the first of the user's preferred languages, which is the one that apps take."""
    found = re.search(rb"REG_MULTI_SZ\s+([A-Za-z]+)", machine.run(LANGUAGE_QUERY).stdout)
    return found[1].decode().lower() in LANGUAGES if found else None


INSTALLED = needs.app(
    "Windows Calculator", PACKAGE_FOLDER, fix="Install it from the Microsoft Store."
)
READABLE = needs.Need(
    f"{' or '.join(LANGUAGES.values())} as the display language",
    "Calculator's state is read from what it tells screen readers, in no other language: put one "
    "of these first in Settings > Time & language > Language & region > Preferred languages.",
    _speaks_known_language,
)


def notepad(path: str) -> Launch:
    """Open the text file that has a task's figures."""
    return Launch("Notepad", ("notepad", path))


def spelt(path: str) -> str:
    """Spell a path for an instruction."""
    return board.spelt(path, "windows")


def close(stage: Stage[Any]) -> None:
    """Make sure that Calculator starts afresh. It keeps no memory, history or graph once closed."""
    if not stage.machine.live:
        return
    app, tree = panels.look(stage.machine)
    if tree is not None:
        stage.refuse("Calculator is open, and closing it would lose its memory and history")
        stage.machine.run(["taskkill", "/F", "/IM", f"{app.removesuffix('.exe')}.exe"])


def place(stage: Stage[Any], source: str, lines: Iterable[str]) -> None:
    """Empty the note board, and write the text file that has the task's figures."""
    board.seed(stage)
    stage.write(source, "".join(f"{line}\r\n" for line in lines))


def collect(evidence: Collector[Any], mode: Mode) -> None:
    """Record Calculator's windows, and the note board."""
    collect_windows(evidence, mode)
    board.collect(evidence)


def collect_windows(evidence: Collector[Any], mode: Mode) -> None:
    """Record each window as it was left, and at the end, with the panels of a mode opened."""
    tree = None
    with evidence.attempt(_TREE):
        app, tree = panels.look(evidence.machine)
        evidence.add(_TREE, msgspec.json.encode(tree))
    if tree is None or evidence.phase == "before" or len(tree.children) > _WINDOWS.most:
        return
    windows = tree.children
    for number in range(len(windows)):
        with evidence.attempt(name := f"{_TREE}/{number}"):
            window = panels.find_again(tree, windows, number)
            tour = panels.Tour(evidence.machine, app, tree, window)
            evidence.add(name, msgspec.json.encode(tour.run(mode)))
            tree = tour.tree


def window(case: Case[Any], mode: Mode, was_used: Callable[[Calculator], object]) -> Calculator:
    """Return the window that holds the agent's work. Of several, the worst is judged.

    It must be in `mode`. One that shows no work, by `was_used`, competes with none.
    """
    if (tree := case.after.ui(_TREE)) is None:
        raise Absent("Calculator is not open", where=WHERE)
    _WINDOWS.check(len(tree.children), "Calculator")
    visits = [case.after.item(name, _VISIT.decode) for name in case.after.names(f"{_TREE}/")]
    mark = mark_of(case.after.facts.locale)
    windows = [read_visit(visit, mark) for visit in visits or map(Visit.at_a_glance, tree.children)]
    fitting = [each for each in windows if each.mode == mode]
    if not fitting:
        modes = " and ".join(each.mode or "no" for each in windows)
        raise Absent(f"Calculator is in {modes} mode, not {mode}", where=WHERE)
    return case.one_of("Calculator window", [*filter(was_used, fitting)] or fitting)


def seen(state: T | None, what: str, calculator: Calculator) -> T:
    """Return a part of a window's state, or raise `Unavailable` if it was not captured."""
    if state is None:
        reason = calculator.failure or "its tree does not have the shape that is known"
        raise Unavailable(f"Calculator's {what} was not captured: {reason}", retry=True)
    return state
