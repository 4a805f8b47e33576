"""Keep the desktop that standard input describes, for the process whose id is the argument."""

import sys

import msgspec

from deskcheck_desktop.keeper.server import keep
from deskcheck_desktop.wire import Plan

keep(msgspec.json.decode(sys.stdin.buffer.read(), type=Plan), owner=int(sys.argv[1]))
