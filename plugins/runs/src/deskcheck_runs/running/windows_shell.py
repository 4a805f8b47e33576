"""What `cmd.exe` would not find of a command.

It cannot be asked: it has no way to only read a command, and for a missing program it exits with
1, as any program may.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

_BUILT_IN = re.compile(
    r"(assoc|break|call|cd|chdir|cls|color|copy|date|del|dir|dpath|echo|endlocal|erase|exit|for"
    r"|ftype|goto|if|md|mkdir|mklink|move|path|pause|popd|prompt|pushd|rd|rem|ren|rename|rmdir|set"
    r"|setlocal|shift|start|time|title|type|ver|verify|vol)($|[./\\:])|[a-z]:$",
    re.IGNORECASE,
)
_WORD = r'((?:"[^"]*"|[^\s"&|<>(),;=])+)'
_LEADING_WORDS = re.compile(rf"[\s@(]*(?!\d[<>]){_WORD}(?:[ \t]+{_WORD})?")
_INTERPRETER = re.compile(r"\b(py|python[\d.]*|node|ruby|perl)(\.exe)?$", re.IGNORECASE)
_SCRIPT = re.compile(r"[^-].*\.(py|js|mjs|ts|rb|pl)", re.IGNORECASE)


def missing_file(command: str) -> str | None:
    """Return the command's program, or the script that it gives an interpreter, if not there."""
    if not (words := _LEADING_WORDS.match(command)):
        return None
    program, script = (word.replace('"', "") for word in words.groups(""))
    if _BUILT_IN.match(program) or _is_computed(program):
        return None
    folders = [os.curdir, *(folder.strip('"') for folder in os.get_exec_path())]
    suffixes = ["", *os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").split(";")]
    # A link is not followed: the aliases of Store apps, such as Python, lead nowhere.
    if not any(os.path.lexists(Path(each, program + end)) for each in folders for end in suffixes):
        return program
    is_script = _INTERPRETER.search(program) and _SCRIPT.fullmatch(script)
    return script if is_script and not (_is_computed(script) or os.path.lexists(script)) else None


def _is_computed(word: str) -> bool:
    """Whether only the shell knows what a word stands for."""
    return not {"%", "!", "^"}.isdisjoint(word)
