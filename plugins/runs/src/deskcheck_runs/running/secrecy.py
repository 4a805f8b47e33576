"""Keeping the keys in an agent's command line and environment out of what is stored."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

_NAME = "key|token|secret|pass|auth|credential"
_VALUE = r"""(?:'([^']+)'|"([^"]+)"|([^\s'";&|]+))"""
_KEYS = (
    rf"(?i)(?:(?:{_NAME})[\w-]*(?:=|: *)|-[\w-]*(?:{_NAME})[\w-]* +){_VALUE}",
    rf"(?i)\b(?:bearer|basic) +{_VALUE}",
    r"://[^\s/:@]*:([^\s/@]+)@",
    r"\b([sp]k[-_][\w-]+)",
    r"(?<![\w/.-])((?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{20,})(?![\w/.-])",
)
# Not a path, a short number or a plain word: `--max-tokens 100` must not blank every 100.
_KEY_LIKE = re.compile(r"(?![/~$])(?![A-Za-z]{,15}$).{6,}")
_BLANK = b"[removed]"


class Redactor:
    """Knows a key by the name that it is given under, or by its looks.

    Args:
        command: The agent's shell command.
        environment: The variables that it gets.
    """

    def __init__(self, command: str, environment: Mapping[str, str]) -> None:
        given = [each for key in _KEYS for m in re.finditer(key, command) for each in m.groups()]
        given += [
            value for name, value in environment.items() if re.search(_NAME, name, re.IGNORECASE)
        ]
        words = {word for value in filter(None, given) for word in value.split()}
        keys = filter(_KEY_LIKE.match, words)
        spelt = (re.escape(os.fsencode(key)) for key in sorted(keys, key=len, reverse=True))
        self._pattern = re.compile(b"|".join(spelt) or b"(?!)")

    def clean(self, text: bytes) -> bytes:
        """Return a text without the keys."""
        return self._pattern.sub(_BLANK, text)

    def clean_log(self, path: Path) -> None:
        """Take the keys out of the command lines in a process log of any length."""
        draft = path.with_suffix(".clean")
        with path.open("rb") as lines, draft.open("wb") as cleaned:
            cleaned.writelines(self.clean(line) if b"execve" in line else line for line in lines)
        draft.replace(path)


def leading_words(command: str) -> list[str]:
    """Return a command's words from its program on, or none if they cannot be told."""
    try:
        words = shlex.split(command, posix=os.name != "nt")
    except ValueError:
        return []
    while words and re.match(r"\w+=", words[0]):
        if re.search(r"\$\(|`|^PATH=", words.pop(0)):
            return []
    return words


def program_name(command: str) -> str:
    """Return the name of a command's program, if it is sure to be no more than that."""
    word = next(iter(leading_words(command)), "").strip("'\"")
    is_program = shutil.which(word) or re.fullmatch("[a-z]{1,8};?", word)  # such as `exit`
    return Path(word).name if is_program else "agent"
