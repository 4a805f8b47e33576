"""A command that `cmd.exe` could not start is told from one that it could."""

import pytest

from deskcheck_runs.running.windows_shell import missing_file


@pytest.mark.parametrize(
    ("command", "missing"),
    [
        ("agent --fast", None),
        ("agnet --fast", "agnet"),
        ("agent.exe>log", None),
        ('"my tools/agent" x', None),
        ("my tools/agent x", "my"),
        ("here.py", None),
        ("python here.py", None),
        ('python.exe "gone away.py"', "gone away.py"),
        ("python -m gone.py", None),
        ("agent new.py", None),
        ("python %DESKCHECK_HOME%/new.py", None),
        ("%AGENT% x", None),
        ("@(ECHO.& agent)", None),
        ("cd\\ && agent", None),
        ("d: && agent", None),
        ("2>log agent", None),
        ("echoes", "echoes"),
        ("'agent'", "'agent'"),
        ("KEY=1 agent", "KEY"),
    ],
)
def test_what_is_missing(tmp_path, monkeypatch, command, missing):
    (tools := tmp_path / "my tools").mkdir()
    for file in (tools / "agent.exe", tools / "python.exe", tmp_path / "here.py"):
        file.touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tools))
    monkeypatch.setenv("PATHEXT", ".bat;.exe")
    assert missing_file(command) == missing
