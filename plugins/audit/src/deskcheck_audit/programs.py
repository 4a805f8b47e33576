"""What a process is called, and what it was asked to do."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate
from functools import cached_property, lru_cache

from msgspec import Struct

_translate = lru_cache(maxsize=1024)(translate)  # every episode of a task has the same rules


class Patterns:
    """Some `fnmatch` patterns. A text is `in` them if one matches the whole of it."""

    def __init__(self, *patterns: str, ignore_case: bool = True) -> None:
        self._patterns = patterns
        self._flags = re.IGNORECASE if ignore_case else 0

    @cached_property
    def _match(self) -> Callable[[str], object]:
        """Compiled on first use, which for most never comes in a cold `grade`."""
        return re.compile("|".join(map(_translate, self._patterns)) or "(?!)", self._flags).match

    def __contains__(self, text: str) -> bool:
        return self._match(text) is not None

    def any_of(self, texts: Iterable[str]) -> bool:
        """Whether one of the texts matches."""
        return any(map(self._match, texts))


SHELLS = frozenset(
    {"sh", "ash", "bash", "dash", "zsh", "ksh", "csh", "tcsh", "fish", "cmd", "powershell", "pwsh"}
)
INTERPRETERS = SHELLS | {
    *("python", "pythonw", "py", "node", "perl", "ruby", "osascript", "wscript", "cscript")
}

_WINE = frozenset({"wine", "wine64", "wine-stable", "wine-preloader", "wine64-preloader"})
_INSTALLED = ("/usr/", "/bin/", "/sbin/", "/opt/", "/snap/", "/Applications/", "/System/")
_CODE_OPTION = re.compile(r"-[a-z]*c|-e|/[ck]|-(command|encodedcommand|enc)", re.IGNORECASE)
_VERSIONED = re.compile(r"([a-z]+)(\d+)(\.\d+)*")
_LONGEST_NAME = 255  # on any file system
_WINDOWS_PROGRAM = re.compile(r'\s*(?:"([^"]*)"?|(\S*))')
_WINDOWS_ARGUMENT = re.compile(r'(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*+"?|[^ \t"])++')
_WINDOWS_QUOTE = re.compile(r'(?<!\\)(\\*)"')


class Program(Struct, frozen=True, gc=False):
    """What a process runs.

    Attributes:
        path: The file, as the log spells it.
        names: All that it answers to, in lower case, its own name first.
        arguments: Those after the program's name. None if the log does not give them.
    """

    path: str
    names: tuple[str, ...]
    arguments: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        """Its own name."""
        return self.names[0]

    @property
    def command(self) -> str:
        """Its name and arguments, on one line."""
        return " ".join((self.name, *(self.arguments or ())))

    @property
    def code(self) -> str | None:
        """The text that an interpreter was given to run on its command line, if any."""
        arguments = () if INTERPRETERS.isdisjoint(self.names) else self.arguments or ()
        for index, argument in enumerate(arguments):
            if _CODE_OPTION.fullmatch(argument):
                return " ".join(arguments[index + 1 :])
        return None


def program(
    path: str, argv: Sequence[str] | None = None, *, alias: str = "", script: str = ""
) -> Program:
    """Name a process, looking through Wine and through the interpreter of an installed script.

    Args:
        path: The executable.
        argv: Its whole argument list, if the log has it.
        alias: The name that it was built under, which renaming the file does not change.
        script: The file whose `#!` line led to the executable.
    """
    if argv is None:
        return Program(path, _names(path, alias))
    called, arguments = argv[0] if argv else "", tuple(argv[1:])
    if script.startswith(_INSTALLED) and script in arguments:
        return Program(script, _names(script), arguments[arguments.index(script) + 1 :])
    taken = 0
    for argument in arguments:
        if _name(path) not in _WINE or argument.startswith("-"):
            break
        path, called, taken = argument, "", taken + 1
    arguments = arguments[taken:]
    names = _names(path, called.removeprefix("-"), alias)
    if not INTERPRETERS.isdisjoint(names) and (script := script or _script(arguments)):
        names = tuple(dict.fromkeys((*names, _name(script))))
    return Program(path, names, arguments)


def split_windows(command_line: str) -> list[str]:
    """Split a command line by the rules of `CommandLineToArgvW`."""
    first = _WINDOWS_PROGRAM.match(command_line)
    assert first is not None  # the pattern matches the empty string
    words = _WINDOWS_ARGUMENT.findall(command_line, first.end())
    return [first[1] or first[2] or "", *(_WINDOWS_QUOTE.sub(_unquoted, word) for word in words)]


def _unquoted(quote: re.Match[str]) -> str:
    pairs, is_literal = divmod(len(quote[1]), 2)
    return "\\" * pairs + '"' * is_literal


def _script(arguments: Sequence[str]) -> str:
    """Return the file or module that an interpreter runs, if it runs one."""
    for argument in arguments:
        if _CODE_OPTION.fullmatch(argument):
            break
        if not argument.startswith("-"):
            return argument
    return ""


def _name(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2][:_LONGEST_NAME].lower()
    return name[:-4] if name.endswith((".exe", ".com")) else name


def _names(path: str, *aliases: str) -> tuple[str, ...]:
    return _without_versions_too(_name(path), *map(_name, filter(None, aliases)))


@lru_cache(maxsize=4096)
def _without_versions_too(*given: str) -> tuple[str, ...]:
    names = list(given)
    for versioned in filter(None, map(_VERSIONED.fullmatch, given)):
        if versioned[1] in INTERPRETERS:
            names += [versioned[1] + versioned[2], versioned[1]]
    return tuple(dict.fromkeys(names))
