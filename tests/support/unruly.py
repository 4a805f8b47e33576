"""Work that only a guard can survive. A worker can import it, as a function or as a plugin."""

import faulthandler
import logging
import os
import re
import tempfile
import time

from msgspec.structs import replace

import toy
from deskcheck import Family, Malformed, Outcome, goal


def spin(seconds=1e9):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def backtrack():
    re.match(r"(a+)+b", "a" * 99)


def hoard():
    hoarded = []
    while True:
        hoarded.append(bytearray(1 << 24))


def segfault():
    faulthandler._sigsegv()


def litter(folder):
    with tempfile.TemporaryDirectory(dir=folder), tempfile.NamedTemporaryFile(dir=folder):
        spin()


def refuse():
    raise Malformed("it is torn", where="page 2")


def warn():
    os.write(1, b"not a reply")
    print("nor is 東京")  # noqa: T201
    logging.getLogger("deskcheck").warning("mind the %s", "gap")
    return os.getcwd(), os.environ.get("MARK")  # noqa: PTH109


def _does_as_told(case):
    """The answer names a function of this module to call."""
    told = case.after.read(toy.ANSWER, bytes.decode)
    globals().get(told, str)()
    return Outcome(told == "42", "42", told)


family = Family([replace(toy.TASK, criteria=[goal("answer", 100, "it is 42", _does_as_told)])])
