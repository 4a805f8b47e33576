"""Windows PowerShell cannot load the modules of a PowerShell 7 that started deskcheck."""

import os
import sys

import pytest

import deskcheck


@pytest.mark.skipif(os.name != "nt", reason="only Windows has two PowerShells")
def test_a_program_is_not_given_the_modules_of_powershell_7(monkeypatch):
    monkeypatch.setenv("PSModulePath", "seven")
    script = "import os; print(os.environ.get('PSModulePath'))"
    with deskcheck.open_machine("local") as machine:
        assert machine.run([sys.executable, "-c", script]).stdout.strip() == b"None"
