"""Scripts for the `sh` of Linux and macOS, using the tools that each comes with."""

from __future__ import annotations

import base64
import math
import re
import shlex
from collections.abc import Sequence
from datetime import UTC, datetime

from deskcheck_harnesses.helper.messages import FOLDER, SOCKET
from deskcheck_harnesses.machines.shell import CLOSING, NOTHING_THERE, OPENING, READ_BYTES, TOO_SLOW

# Only the message tells an absent file from one that may not be looked at.
_LOOK = f"""
look() {{
  e=$(stat "$1" 2>&1 >/dev/null) || case $e in
    *'No such file or directory'|*'Not a directory'|*'of symbolic links'|*'link loop')
      exit {NOTHING_THERE};;
    *) printf %s "$e"; exit 1;;
  esac
}}"""
# What root makes goes to the folder's owner, who otherwise could not save over it.
_FOLDER = """
own() { [ "$(id -u)" != 0 ] || chown -h "$(stat -L $flag %u:%g "${1%/*}/")" "$1" || :; }
folder() { [ -d "$1/" ] || { folder "${1%/*}" && mkdir "$1" && own "$1"; }; }"""
# A login without a terminal gets a short PATH. `command -v` would also name built-ins.
_FIND = f"""
found() {{
  case $1 in */*) [ -f "$1" ] && [ -x "$1" ] && program=$1 && return;; *)
    set -f; IFS=:
    for d in $PATH /usr/local/bin /opt/homebrew/bin /snap/bin; do
      [ -f "$d/$1" ] && [ -x "$d/$1" ] && program=$d/$1 && unset IFS && return
    done;;
  esac
  exit {NOTHING_THERE}
}}"""
# Linux has no standard tool for these.
_READ_ATTRIBUTES = """
import errno, os, sys
try: names = os.listxattr(sys.argv[1], follow_symlinks=False)
except OSError as error: names = [] if error.errno == errno.ENOTSUP else sys.exit(error.strerror)
for name in names:
    if name.startswith("user."):
        value = os.getxattr(sys.argv[1], name, follow_symlinks=False).hex()
        sys.stdout.buffer.write(os.fsencode(f"{name[5:]}\\0{value}\\0"))
"""
_SET_ATTRIBUTE = """
import os, sys
os.setxattr(sys.argv[1], "user." + sys.argv[2], bytes.fromhex(sys.argv[3]), follow_symlinks=False)
"""
_ASK = f"""
use IO::Socket::UNIX;
my $socket = IO::Socket::UNIX->new(Peer => "{SOCKET}") or exit {NOTHING_THERE};
$SIG{{PIPE}} = "IGNORE";
print $socket "$ARGV[0]\\n";
print scalar <$socket>;
"""


def quote(text: str) -> str:
    """Spell any text as one word, in ASCII. Undecodable bytes of a name come out as they were."""
    words = []
    for index, part in enumerate(re.split(r"([^\x20-\x7e\n]+)", text)):
        if index % 2:
            octal = "".join(f"\\{byte:03o}" for byte in part.encode(errors="surrogateescape"))
            words.append(f"\"$(printf '{octal}')\"")
        elif part:
            words.append(shlex.quote(part))
    return "".join(words) or "''"


class LinuxScripts:
    """For GNU's tools or BusyBox. Every system's scripts print what these do.

    Paths are absolute, with forward slashes.
    """

    _flag, _format = "-c", "%f %s %.9Y"
    _name, _decode, _onto = "%n", "-d", "-T"
    _system_facts = """
        fact version "$(uname -r)"
        regional=${LC_ALL:-${LC_NUMERIC:-$LANG}}; fact locale "${regional%%.*}"
        fact display "$DISPLAY$WAYLAND_DISPLAY"
    """

    def framed(self, script: str) -> str:
        """Wrap a script in a subshell that cannot read the scripts after it."""
        return (
            f"echo '{OPENING}'; {{ (\n{script}\n) </dev/null 2>&1; printf '\\n%s' $?; }} | base64; "
            f"echo '{CLOSING}'"
        )

    def facts(self, home: str | None) -> str:
        """Print `name=value`, each ending in NUL. An absent home is `NOTHING_THERE`."""
        place = '"$HOME"' if home is None else quote(home)
        return f"""
            fact() {{ printf '%s=%s\\0' "$1" "$2"; }}
            fact now "$(date '+%s.%N %z')"
            CDPATH= cd {place} 2>/dev/null || exit {NOTHING_THERE}
            fact home "$PWD"; fact system "$(uname -s)"; fact scratch "${{TMPDIR:-/tmp}}"
            zone=${{TZ:-$(readlink /etc/localtime)}}; zone=${{zone#:}}
            fact time_zone "${{zone##*zoneinfo/}}"
            {self._system_facts}"""

    def info(self, path: str) -> str:
        """Print `st_mode` in hex, size, time in seconds, a line feed, and a link's target."""
        return f"""{self._at(path)}
            look "$p"; stat $flag '{self._format}' "$p" || exit
            if [ -L "$p" ]; then readlink -n "$p"; fi"""

    def listing(self, folder: str) -> str:
        """Print each `./name` and NUL; a NUL; then lines of mode, size, time and `./name/`."""
        # An entry that goes meanwhile has a name and no description.
        entries = "find . -mindepth 1 -maxdepth 1"
        described = f"stat $flag '{self._format} {self._name}/'"
        return f"""{self._at(folder)}
            look "$p/."; cd "$p" && {entries} -print0 || exit; printf '\\0'
            {entries} -exec {described} {{}} + 2>/dev/null; :"""

    def read(self, path: str, piece: int) -> str:
        """Print one of a file's pieces of `READ_BYTES`. A pipe in its place would never answer."""
        return f"""{self._at(path)}
            look "$p"; [ -f "$p" ] && [ ! -L "$p" ] || {{ echo not a regular file; exit 1; }}
            exec <"$p"; dd bs={READ_BYTES} skip={piece} count=1 2>/dev/null"""

    def append(self, draft: str, data: bytes) -> str:
        """Add to a file, making it and its folders if need be."""
        decoded = f"printf %s '{base64.b64encode(data).decode()}' | base64 {self._decode}"
        return f'{self._at(draft)}folder "${{p%/*}}" && {decoded} >>"$p" || exit'

    def publish(self, draft: str, path: str, mode: int | None, modified_ns: int | None) -> str:
        """Put a file in its place."""
        steps = ['own "$p"']
        if mode is not None:
            steps.append(f'chmod {mode:o} "$p"')
        if modified_ns is not None:
            seconds, fraction = divmod(modified_ns, 10**9)
            moment = datetime.fromtimestamp(seconds, UTC)
            steps.append(f'touch -d {moment:%Y-%m-%dT%H:%M:%S}.{fraction:09d}Z "$p"')
        steps += [
            f"t={quote(path)}",
            '{ [ -L "$t" ] || [ ! -d "$t" ] || ! echo a folder is there; }',
            f'mv -f {self._onto} "$p" "$t"',
        ]
        return f'{self._at(draft)}{" && ".join(steps)} || {{ rm -f "$p"; exit 1; }}'

    def attributes(self, path: str) -> str:
        """Print each `user.` attribute's name and its value in hex, all ending in NUL."""
        return f"python3 -I -c {quote(_READ_ATTRIBUTES)} {quote(path)}"

    def set_attribute(self, path: str, name: str, value: bytes) -> str:
        """Set a `user.` attribute."""
        return _words(["python3", "-I", "-c", _SET_ATTRIBUTE, path, name, value.hex()])

    def make_folder(self, path: str, mode: int | None) -> str:
        """Make a folder."""
        return self._at(path) + 'folder "$p"' + ("" if mode is None else f' && chmod {mode:o} "$p"')

    def make_link(self, path: str, target: str) -> str:
        """Make a link. Given a folder, `ln` would make it inside."""
        return f"""{self._at(path)}
            [ ! -e "$p" ] || {{ echo something is there; exit 1; }}
            folder "${{p%/*}}" && ln -s -- {quote(target)} "$p" && own "$p" """

    def remove(self, path: str) -> str:
        """Remove a path."""
        return self._at(path) + 'look "$p"; rm -rf "$p"'

    def which(self, program: str) -> str:
        """Find a program."""
        return f'{_FIND}\nfound {quote(program)}; printf %s "$program"'

    def run(self, argv: Sequence[str], scratch: str, timeout: float, home: str | None) -> str:
        """Run a program on the file `in` of a scratch folder, if there is one.

        Print its status and the sizes of its two outputs on a line. If they fit in one reply,
        print them too and remove the folder; otherwise leave them there as `out` and `err`.
        They go to files, since a daemon that the program leaves would hold a pipe open.
        """
        return f"""{_FIND}
            s={quote(scratch)}; keep=; trap '[ "$keep" ] || rm -rf "$s"' EXIT
            found {quote(argv[0])}; {_home(home)}
            (umask 077; mkdir -p "$s" && : >>"$s/in") || exit
            exec 2>/dev/null
            "$program" {_words(argv[1:])} <"$s/in" >"$s/out" 2>"$s/err" & child=$!
            (
              trap 'kill $!; exit' TERM; sleep {math.ceil(timeout)} &
              wait $! && : >"$s/late" && kill -9 $child
            ) >/dev/null & guard=$!
            wait $child; code=$?; kill $guard
            [ ! -e "$s/late" ] || exit {TOO_SLOW}
            out=$(($(wc -c <"$s/out"))); err=$(($(wc -c <"$s/err"))); echo $code $out $err
            if [ $((out + err)) -gt {READ_BYTES} ]; then keep=yes; exit 0; fi
            [ $out = 0 ] || head -c $out "$s/out"; [ $err = 0 ] || head -c $err "$s/err"
        """

    def start(self, argv: Sequence[str], home: str | None) -> str:
        """Start a program."""
        return f"""{_FIND}
            found {quote(argv[0])}; {_home(home)}
            nohup "$program" {_words(argv[1:])} >/dev/null 2>&1 &"""

    def ask_helper(self, home: str, request: bytes) -> str:
        """Ask through the system's Perl: the desktop's user could alter the helper's Python."""
        return f"""
            cd {quote(f"{home}/{FOLDER}")} 2>/dev/null && [ -S {SOCKET} ] || exit {NOTHING_THERE}
            LC_ALL=C perl -e {quote(_ASK)} {quote(request.decode())}"""

    def _at(self, path: str) -> str:
        """Begin a script that works on `$p`."""
        return f"export LC_ALL=C; flag={self._flag}; p={quote(path)}{_LOOK}{_FOLDER}\n"


class MacScripts(LinuxScripts):
    """For the BSD tools of macOS, from their manual pages. These have not been run on a Mac."""

    _flag, _format = "-f", "%Xp %z %Fm"
    _name, _decode, _onto = "%N", "-D", "-h"
    _system_facts = """
        fact version "$(sw_vers -productVersion)"
        fact locale "$(defaults read "$PWD/Library/Preferences/.GlobalPreferences" AppleLocale \
            2>/dev/null)"
        if [ "$(launchctl managername 2>/dev/null)" = Aqua ]; then fact display yes; fi
    """

    def attributes(self, path: str) -> str:
        """Read every attribute."""
        return f"""
            p={quote(path)}; names=$(xattr -s "$p") || exit
            printf '%s\\n' "$names" | while IFS= read -r name; do
              [ "$name" ] || continue
              value=$(xattr -spx -- "$name" "$p") || exit
              printf '%s\\0%s\\0' "$name" "$value"
            done"""

    def set_attribute(self, path: str, name: str, value: bytes) -> str:
        """Set an attribute."""
        return _words(["xattr", "-swx", "--", name, value.hex(), path])


def _words(argv: Sequence[str]) -> str:
    return " ".join(map(quote, argv))


def _home(home: str | None) -> str:
    return "" if home is None else f"export HOME={quote(home)}"
