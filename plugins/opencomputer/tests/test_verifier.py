import json

import pytest

import deskcheck
from deskcheck import Unavailable
from deskcheck_opencomputer.apps import PYTHON
from deskcheck_opencomputer.checkout import sources
from deskcheck_opencomputer.verifier import Answer, ask, read_answers
from desktop import require


@pytest.fixture
def asked(checkout):
    """Put a command to our own verifier, which may run on this computer."""
    require(PYTHON)

    def answer(command):
        file = checkout / "task_generator/tasks/share_out/task.json"
        checks = [{"command": command, "eval": "True"}]
        file.write_text(json.dumps(json.loads(file.read_text()) | {"verification": checks}))
        source = next(each for each in sources() if each.spec.id == "share_out")
        with deskcheck.open_machine("local") as machine:
            return read_answers(ask(machine, source))[0].result(is_start=False)

    return answer


def test_a_missing_or_malformed_file_is_an_answer(asked, tmp_path):
    assert "No such file" in asked(f"read '{tmp_path}/a b'")["error"]
    (tmp_path / "junk").write_bytes(b"\xff\xfe\xff")
    assert "decode" in asked(f"read {tmp_path}/junk")["error"]


@pytest.mark.parametrize(
    ("command", "cause"), [("die", "no JSON"), ("fly", "Unknown command"), ("a b c", "TypeError")]
)
def test_a_verifier_that_fails_is_no_answer(asked, command, cause):
    with pytest.raises(Unavailable, match=cause):
        asked(command)


@pytest.mark.parametrize("error", ["UNO connection failed", "getMarks"])
def test_an_app_out_of_reach_is_our_fault_at_the_start_and_the_agents_at_the_end(error):
    answer = Answer(0, json.dumps({"error": error}), "", "")
    assert answer.result(is_start=False) == {"error": error}
    with pytest.raises(Unavailable, match="could not look"):
        answer.result(is_start=True)
