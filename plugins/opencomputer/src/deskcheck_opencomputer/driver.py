"""Runs in a desktop, on the system's Python: gives a verifier each of some commands.

Standard input has the verifier and the commands. Each runs as its own script would, in a fork, and
what it printed comes back on standard output. Only the standard library may be imported here.
"""

import json
import os
import signal
import sys
import tempfile
import traceback
from types import CodeType, ModuleType
from typing import IO


def _be_the_verifier(code: CodeType, words: list[str], notes: IO[bytes]) -> int:
    """Note any exception that ends it, even one that it turns into an exit status."""
    sys.argv = [code.co_filename, *words]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = code.co_filename
    try:
        exec(code, vars(main))
    except BaseException as error:  # noqa: BLE001
        status = error.code if isinstance(error, SystemExit) else 1
        cause = error.__context__ if isinstance(error, SystemExit) else error
        if cause is error:
            traceback.print_exc()
        if cause is not None:
            notes.write(type(cause).__name__.encode())
        return status if isinstance(status, int) else int(status is not None)
    return 0


def _ask(code: CodeType, words: list[str], seconds: int) -> dict[str, object]:
    files = [tempfile.TemporaryFile(buffering=0, dir="/dev/shm") for _ in range(3)]  # noqa: SIM115
    if not (child := os.fork()):
        os.dup2(files[0].fileno(), 1)
        os.dup2(files[1].fileno(), 2)
        signal.alarm(seconds)
        status = _be_the_verifier(code, words, files[2])
        sys.stdout.flush()
        os._exit(status)
    answer: dict[str, object] = {"status": os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}
    for name, file in zip(("stdout", "stderr", "raised"), files, strict=True):
        with file:
            file.seek(0)
            answer[name] = file.read().decode(errors="replace")
    return answer


if __name__ == "__main__":
    order = json.load(sys.stdin)
    verifier = compile(order["verifier"], "verifier.py", "exec")
    exec(verifier, {"__name__": "verifier", "__file__": "verifier.py"})  # imports, once for all
    json.dump([_ask(verifier, words, order["seconds"]) for words in order["commands"]], sys.stdout)
