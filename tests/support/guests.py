"""Guests on loopback: a real sshd with keys of its own, and a stand-in for OSWorld's server."""

import getpass
import json
import os
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from desktop import require, wait_for

SSHD = "/usr/sbin/sshd"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 5):
        return True
    return False


class Sshd:
    """Logs the tests' own account in, with `folder/home` as its home and `bin` first on PATH."""

    def __init__(self, folder):
        require(SSHD, "ssh", "ssh-keygen")
        self.folder, self.port, self._process = folder, free_port(), None
        for name in ("home", "bin"):
            (folder / name).mkdir()
        for name in ("host", "user"):
            keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name]
            subprocess.run(keygen, check=True)
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host\nPidFile none\n"
            f"AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nUsePAM no\nPermitUserRC no\n"
            "PasswordAuthentication no\nKbdInteractiveAuthentication no\n"
            f"SetEnv HOME={folder}/home PATH={folder}/bin:/usr/bin:/bin TMPDIR={folder}\n"
        )
        known = f"[127.0.0.1]:{self.port} {(folder / 'host.pub').read_text()}"
        (folder / "known").write_text(known)
        self.address = self.address_with("user")

    def address_with(self, key):
        config = self.folder / f"{key}.config"
        config.write_text(
            f"IdentityFile {self.folder}/{key}\nIdentitiesOnly yes\nIdentityAgent none\n"
            f"UserKnownHostsFile {self.folder}/known\nGlobalKnownHostsFile /dev/null\n"
        )
        return f"ssh://{getpass.getuser()}@127.0.0.1:{self.port}?config={config}"

    def start(self):
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # root's sshd needs it
        command = [SSHD, "-D", "-f", self.folder / "sshd_config", "-E", self.folder / "log"]
        self._process = subprocess.Popen(command)
        wait_for(lambda: self._process.poll() is not None or listening(self.port), "sshd")
        assert self._process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def logins(self):
        return (self.folder / "log").read_text().count("Accepted publickey")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class _OsWorld(BaseHTTPRequestHandler):
    """Like the real one, it says `success` whatever the status, and fails on bytes not UTF-8."""

    def do_GET(self):
        server = self.server
        answers = {"/platform": server.platform, "/accessibility": json.dumps({"AT": server.tree})}
        self._answer(200 if self.path in answers else 404, answers.get(self.path, ""))

    def do_POST(self):
        command = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["command"]
        self.server.commands.append(command)
        try:
            if self.server.is_broken:
                raise OSError("broken")
            env = self.server.env
            done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        except (OSError, UnicodeDecodeError) as error:
            self._answer(500, json.dumps({"status": "error", "message": str(error)}))
        else:
            reply = {"output": done.stdout, "error": done.stderr, "returncode": done.returncode}
            self._answer(200, json.dumps({"status": "success", **reply}))

    def _answer(self, status, text):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(handler, **attributes):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(attributes)
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


@contextmanager
def osworld(home, platform="Linux", path="/usr/bin:/bin"):
    env = {"HOME": str(home), "PATH": path, "DISPLAY": "stand-in", "TMPDIR": str(home.parent)}
    with serving(_OsWorld, env=env, platform=platform, tree="", commands=[]) as server:
        server.address, server.is_broken = f"osworld://127.0.0.1:{server.server_port}", False
        yield server
