"""Run a command that cannot connect to abstract sockets made outside it.

The agent shares the computer's network, and with it those sockets, through which the operator's own
X server may be reached. This is a script, run with no site packages. Before Linux 6.12 the kernel
cannot do this, and the command just runs.
"""

import ctypes
import os
import signal
import struct
import sys

_CREATE_RULESET, _RESTRICT_SELF = 444, 446  # the same on every architecture
_NO_NEW_PRIVILEGES = 38
_ABSTRACT_SOCKETS = 1

if __name__ == "__main__":
    libc = ctypes.CDLL(None)
    rules = struct.pack("QQQ", 0, 0, _ABSTRACT_SOCKETS)
    if (ruleset := libc.syscall(_CREATE_RULESET, rules, len(rules), 0)) >= 0:
        libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        libc.syscall(_RESTRICT_SELF, ruleset, 0)
    for ignored in ("SIGPIPE", "SIGXFSZ"):  # by Python, and so by all that it starts
        signal.signal(getattr(signal, ignored), signal.SIG_DFL)
    os.execvp(sys.argv[1], sys.argv[1:])
